#include "solver/run/steady/steady_heat.hpp"

namespace rackflow {

bool SteadyHeat::solve(const FlowState& flow, double tolerance, EnergySolver::Aim aim) {
    constexpr int most_rounds = 60;      // empirical: powers that still move by then are running away
    const double least = tolerance / 2;  // the powers and the temperatures share the tolerance
    system_.begin_turn(System::Turn::heat);
    for (int round = 0; round < most_rounds; ++round) {
        const bool settled = system_.heat.solve(flow, tolerance, aim);
        if (!settled || !system_.feedbacks.sets_powers()) return settled;
        const std::vector<ObjectResult> objects = gauges_.objects();
        if (system_.feedbacks.adjust_powers(Readings(objects), least) <= least) return true;
        system_.refresh_sources();
    }
    system_.heat.solve(flow, tolerance, aim);
    return false;
}

void SteadyHeat::guess_density(int iteration) {
    constexpr std::array iterations{10, 20, 40, 80};  // empirical: ever rarer, as the flow changes ever less
    if (!is_wanted || !system_.flow.lags_temperature() || std::ranges::count(iterations, iteration) == 0) return;
    const auto timed = system_.clock.start("heat");
    system_.begin_turn(System::Turn::heat);
    system_.heat.guess(system_.flow.state());
    system_.follow_temperature();
}

SteadyHeat::Trial SteadyHeat::trial(const FlowState& flow, double least_tolerance) {
    if (!is_wanted) return {};
    const auto timed = system_.clock.start("heat");
    // Temperatures that drive the flow go on from where they were.
    const bool restore = system_.flow.depends_on_temperature();
    if (restore) kept_temperature_.copy_from(system_.energy.temperature);
    solve(flow, std::max(tolerance_, least_tolerance));
    Trial found{gauges_.objects()};
    found.watched = gauges_.heat_values(found.objects);
    hottest_c = system_.heat.extremes()[1];
    if (restore) system_.energy.temperature.copy_from(kept_temperature_);
    return found;
}

}  // namespace rackflow
