#include "solver/run/steady/averaging.hpp"

namespace rackflow {

void Averaging::gather() {
    const auto timed = system_.clock.start("flow");
    system_.mean_flow.move_towards(system_.flow.state(), BatchMeans::share_of_newest(++count));
}

std::optional<Errors> Averaging::add(int iteration, double typical_speed) {
    constexpr int least_count = 70;  // empirical: the batches of a shorter mean miss the usual swings
    if (!has_begun()) {
        begun_at_ = count;
        next_check = std::max(iteration / 2, least_count);  // empirical: the half in which the swing was seen
    }
    gather();
    // Arbitrary but uneven, so that the snapshots do not all fall on one phase of the swing.
    if (count - begun_at_ == 7 || count - begun_at_ == 24) take_snapshot();
    if (count < next_check) return std::nullopt;
    next_check = BatchMeans::end_of_next_batch(count);
    if (count >= next_snapshot_) {
        take_snapshot();
        next_snapshot_ = next_check + 1;  // with every other batch
    }
    return check_mean(typical_speed);
}

std::optional<Errors> Averaging::check_mean(double typical_speed) {
    Watched mean = gauges_.flow_values(system_.mean_flow, typical_speed).watched;
    const Watched heat = heat_.trial(system_.mean_flow).watched;
    const double density_change = heat_.is_wanted && system_.flow.lags_temperature() ? system_.follow_temperature() : 0;
    for (std::size_t n = 0; n < heat.values.size(); ++n)
        mean.add(heat.values[n], std::max(heat.scales[n], heat.labels[n].least_scale_of_mean), heat.labels[n]);
    std::optional<Errors> errors = batches_.add(count, mean);
    if (errors) errors->answer.include(density_change, "the air's density");
    return errors;
}

void Averaging::take_snapshot() {
    constexpr double least_tolerance = 0.005;  // a run's default: a few snapshots give the swing only roughly anyway
    const std::vector<ObjectResult> objects = heat_.trial(system_.flow.state(), least_tolerance).objects;
    coldest_.resize(objects.size(), HUGE_VAL);
    hottest_.resize(objects.size(), -HUGE_VAL);
    for (std::size_t n = 0; n < objects.size(); ++n) {
        const double* celsius = objects[n].find(Quantity::t_mean_c);
        if (celsius == nullptr) continue;
        coldest_[n] = std::min(coldest_[n], *celsius);
        hottest_[n] = std::max(hottest_[n], *celsius);
    }
}

void Averaging::report_swings(std::vector<ObjectResult>& objects) const {
    for (std::size_t n = 0; n < hottest_.size(); ++n) {
        for (ObjectResult::Entry& entry : objects[n].entries) {
            if (entry.key == Quantity::t_swing_k && hottest_[n] >= coldest_[n])
                entry.value = (hottest_[n] - coldest_[n]) / 2;
        }
    }
}

void Averaging::forget() {
    system_.mean_flow = {};
    count = next_check = next_snapshot_ = begun_at_ = 0;
    batches_ = {};
    coldest_ = hottest_ = {};
}

void Averaging::persist(Archive& archive) {
    batches_.persist(archive);
    if (archive.holds("next_snapshot")) archive.scalars("next_snapshot", next_snapshot_);
    if (archive.holds("averaging_begun_at")) archive.scalars("averaging_begun_at", begun_at_);
    archive.numbers("steady_coldest", coldest_);
    archive.numbers("steady_hottest", hottest_);
}

}  // namespace rackflow
