#pragma once

#include "solver/run/steady/holdup.hpp"
#include "solver/run/steady/steady_heat.hpp"

namespace rackflow {

/// Empirical: an iteration carries a disturbance some twenty cells. Until the start's have left, a swing proves
/// nothing.
inline int earliest_swing(const Model& model) { return std::max(80, 2 * model.most_cells_in_line / 3); }

/// Decides whether a flow has converged or swings, by the estimates of convergence.hpp. Collective throughout.
class StoppingTest {
public:
    StoppingTest(System& system, const Gauges& gauges, SteadyHeat& heat, double tolerance)
        : system_(system), gauges_(gauges), heat_(heat), tolerance_(tolerance) {}

    struct Observation {
        bool is_recorded;  // the history keeps only some iterations, and only those can be judged
        std::vector<NamedValue> monitors;
    };
    Observation observe(int iteration);
    double flow_error() const { return flow_history_.errors() ? flow_history_.errors()->answer.size : NAN; }
    /// Solves energy when the flow is close. Sets `error` if the answer is yes.
    bool has_converged(int iteration, double& error);
    /// Whether the answer has converged, and the run goes on only for its probes and meters.
    bool awaits_instruments() const { return converged_at_ > 0; }
    bool has_judged_heat() const { return !heat_history_.empty(); }
    bool is_swinging(int iteration) const {
        return iteration >= earliest_swing(system_.model) && flow_history_.is_swinging();
    }
    bool may_swing(int iteration) const {
        return 2 * iteration >= earliest_swing(system_.model) && flow_error() > 2 * tolerance_ &&
               flow_history_.may_swing();
    }
    bool is_calming() const { return flow_history_.is_calming(); }
    /// Takes the standard errors of a mean over `count` iterations.
    bool accepts_mean(const Errors& errors, int count);

    /// From the latest estimate. `count` is that of the mean, if there is one.
    Holdup holdup(int iteration, int count) const;
    /// Names what a run that ends now leaves less settled than the tolerance suggests.
    void warn(Status status, int iteration, int count, std::vector<std::string>& warnings) const;

    /// As SteadyRun::follow_guess.
    void follow_guess(int iterations);
    void forget();
    void persist(Archive& archive);

    double typical_speed = 0;  // against which flows and pressures near 0 are judged

private:
    std::optional<Errors> errors_with_heat(int iteration, double tolerance);
    double allowed_mean_error(double count) const;

    System& system_;
    const Gauges& gauges_;
    SteadyHeat& heat_;
    double tolerance_;
    ConvergenceHistory flow_history_;
    HeatHistory heat_history_;
    Errors of_heat_;  // at its last solve, with the density
    Errors of_mean_;
    int converged_at_ = 0;
    double converged_error_ = 0;
};

}  // namespace rackflow
