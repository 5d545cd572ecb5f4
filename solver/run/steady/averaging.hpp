#pragma once

#include "solver/run/batch_means.hpp"
#include "solver/run/steady/steady_heat.hpp"

namespace rackflow {

/// Builds System::mean_flow from a swinging flow, and measures the swing. Every member function is collective.
class Averaging {
public:
    Averaging(System& system, const Gauges& gauges, SteadyHeat& heat) : system_(system), gauges_(gauges), heat_(heat) {}

    bool has_begun() const { return next_check > 0; }
    /// Adds the present flow to the mean, without beginning to judge it.
    void gather();
    /// Adds the present flow to the mean. Now and then, returns the standard errors of its values.
    std::optional<Errors> add(int iteration, double typical_speed);
    /// Sets each part's `t_swing_k` to half the range of its mean temperature over the snapshots.
    void report_swings(std::vector<ObjectResult>& objects) const;

    void forget();
    void persist(Archive& archive);

    int count = 0;       // of iterations in the mean
    int next_check = 0;  // the count at which it is next judged

private:
    void take_snapshot();
    std::optional<Errors> check_mean(double typical_speed);

    System& system_;
    const Gauges& gauges_;
    SteadyHeat& heat_;
    BatchMeans batches_;
    int begun_at_ = 0;  // the count at the first `add`
    int next_snapshot_ = 0;
    std::vector<double> coldest_;  // by object, over the snapshots
    std::vector<double> hottest_;
};

}  // namespace rackflow
