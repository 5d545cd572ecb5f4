#include "solver/run/steady/stopping_test.hpp"

#include <fmt/core.h>

#include "solver/run/batch_means.hpp"

namespace rackflow {

StoppingTest::Observation StoppingTest::observe(int iteration) {
    const bool is_recorded = flow_history_.wants(iteration);
    Gauges::Sample sample = is_recorded ? gauges_.sample() : Gauges::Sample{.typical_speed = typical_speed};
    typical_speed = sample.typical_speed;
    Gauges::FlowValues values = gauges_.flow_values(system_.flow.state(), typical_speed);
    if (is_recorded) flow_history_.add(iteration, std::move(sample.values), std::move(sample.weights), values.watched);
    return {is_recorded, std::move(values.monitors)};
}

std::optional<Errors> StoppingTest::errors_with_heat(int iteration, double tolerance) {
    // All empirical.
    constexpr double at_rest = 20;      // a flow this many times within the tolerance moves no temperature
    constexpr double close = 2;         // tolerances, from where on solves of energy are worth their cost
    constexpr int solves_in_a_run = 5;  // they are this part of the run apart, or half that near the end
    constexpr double loose = 0.01;
    constexpr double density_weight = 2;  // the flow has yet to answer the last change in density

    std::optional<Errors> left = flow_history_.errors();
    const bool is_at_rest = flow_error() <= tolerance / at_rest;
    const bool lags = system_.flow.lags_temperature();
    // A loose run may well end at its first estimate, if it has earlier temperatures to compare with by then.
    if (!left && heat_.is_wanted && tolerance >= loose && heat_history_.empty() && flow_history_.has_two_spans()) {
        heat_history_.add(iteration, heat_.trial(system_.flow.state()).watched);
        if (lags) system_.follow_temperature();
    }
    if (!left || !heat_.is_wanted || (is_at_rest && !lags)) return left;
    const bool is_near = of_heat_.answer.size > 0 && of_heat_.answer.size < close * tolerance;
    const int interval = std::max(flow_history_.span(), iteration / solves_in_a_run) / (is_near ? 2 : 1);
    const int due = heat_history_.last_iteration() + interval;
    if (flow_error() > close * tolerance || iteration < due) return std::nullopt;
    heat_history_.add(iteration, heat_.trial(system_.flow.state()).watched);
    const std::optional<Errors> heat = is_at_rest ? Errors{} : heat_history_.errors(flow_history_.slowing());
    of_heat_ = heat.value_or(Errors{});
    if (lags) of_heat_.answer.include(density_weight * system_.follow_temperature(), "the air's density");
    left->include(of_heat_);
    return heat ? left : std::nullopt;
}

bool StoppingTest::has_converged(int iteration, double& error) {
    constexpr double rounding = 100 * std::numeric_limits<Real>::epsilon();  // below which changes are noise
    const double tolerance = std::max(tolerance_, rounding);
    if (!awaits_instruments()) {
        const std::optional<Errors> left = errors_with_heat(iteration, tolerance);
        if (!left || left->answer.size > tolerance) return false;
        converged_at_ = iteration;
        converged_error_ = left->answer.size;
    }
    error = converged_error_;
    // Probes and meters may lengthen a run by a quarter.
    const Errors flow = flow_history_.errors().value_or(Errors{});
    if (std::max(flow.instruments.size, of_heat_.instruments.size) <= tolerance) return true;
    if (4 * (iteration + flow_history_.spacing()) <= 5 * converged_at_) return false;
    if (of_heat_.instruments.size > tolerance) {
        heat_history_.add(iteration, heat_.trial(system_.flow.state()).watched);
        of_heat_.instruments = heat_history_.errors(flow_history_.slowing()).value_or(of_heat_).instruments;
    }
    return true;
}

double StoppingTest::allowed_mean_error(double count) const {
    // Halving a standard error takes four times the iterations, and a mean over iterations is no mean over time. So
    // past an empirical count the test asks ever less, and the run says what it reached.
    constexpr double most_tolerances = 4;
    const double patience = std::max(500.0, 3.5 / tolerance_);
    return tolerance_ * std::clamp(count / patience, 1.0, most_tolerances);
}

bool StoppingTest::accepts_mean(const Errors& errors, int count) {
    of_mean_ = errors;
    // A swing that is dying away is left to converge.
    return errors.answer.size <= allowed_mean_error(count) && !is_calming();
}

Holdup StoppingTest::holdup(int iteration, int count) const {
    if (of_mean_.answer.size > 0) {
        double needed = BatchMeans::end_of_next_batch(count);
        while (of_mean_.answer.size * std::sqrt(count / needed) > allowed_mean_error(needed) && needed < 1e9)
            needed *= 1.05;
        return {of_mean_.answer, needed - count};
    }
    Errors left = flow_history_.errors().value_or(Errors{});
    left.include(of_heat_);
    // Each quarter of the run so far has shrunk the error by this factor.
    const double slowing = flow_history_.slowing();
    if (left.answer.size == 0 || slowing > 0.95) return {left.answer};
    return {left.answer, iteration / 4.0 * std::max(1.0, std::log(tolerance_ / left.answer.size) / std::log(slowing))};
}

void StoppingTest::warn(Status status, int iteration, int count, std::vector<std::string>& warnings) const {
    if (status == Status::not_converged) {
        const Holdup left = holdup(iteration, count);
        if (left.error.size > tolerance_)
            warnings.push_back(fmt::format("the iterations ran out while {}; {}", left.cause(), left.outlook()));
    }
    if (status != Status::converged && status != Status::oscillating) return;
    Errors left = of_mean_;
    if (status == Status::converged) {
        left = flow_history_.errors().value_or(Errors{});
        left.include(of_heat_);
    } else if (left.answer.size > tolerance_) {
        warnings.push_back(fmt::format("the means of the swinging flow settled only to {:.2g}: {}", left.answer.size,
                                       Holdup{left.answer}.cause()));
    }
    if (left.instruments.size > 2 * tolerance_) {  // the factor to which any estimate here is good
        warnings.push_back(
            fmt::format("the run does not wait for its probes and meters, and {}", Holdup{left.instruments}.cause()));
    }
}

void StoppingTest::follow_guess(int iterations) {
    // Empirical: a start from scratch takes about one iteration for every two cells in a line.
    flow_history_.expect_iterations(iterations > 0 ? iterations : system_.model.most_cells_in_line / 2);
}

void StoppingTest::forget() {
    flow_history_ = {};
    heat_history_ = {};
    of_heat_ = of_mean_ = {};
    converged_at_ = 0;
    typical_speed = 0;
}

void StoppingTest::persist(Archive& archive) {
    flow_history_.persist(archive);
    heat_history_.persist(archive);
    if (archive.holds("converged_at"))
        archive.scalars("converged_at", converged_at_, converged_error_, of_heat_.instruments.size);
}

}  // namespace rackflow
