#include "solver/run/convergence.hpp"

#include <algorithm>
#include <cmath>

namespace rackflow {
namespace {

// These are all empirical: they were chosen by trial on the shipped cases.
constexpr std::size_t most_records = 48;  // bounds the memory, and the size of a checkpoint
constexpr int shortest_span = 4;          // records
constexpr int spans_in_a_run = 6;         // so the two spans that are compared are the last third
constexpr double field_weight = 0.4;      // reported values are sums, whose errors are this share of the fields' own
constexpr double straight_path = 1.5;     // a sample that bends more than this is circling, which sums hardly feel
constexpr double least_field_share = 0.3;
constexpr double least_heat_share = 0.2;  // of the temperatures' whole excursion, in case they only rest at a turn
constexpr double most_left = 30;          // times the latest change, for a path too straight to extrapolate
constexpr double span_before_weight = 0.25;
constexpr double early_swing_ratio = 0.7;
constexpr double least_swing_ratio = 0.8;  // a swing keeps this share of its speed from one quarter to the next
constexpr double most_swing_drift = 0.4;   // and ends no farther than this share of its path from where it began

/// Empirical: the least error that is taken to be left, over the latest change. In the first iterations quick changes
/// pass for the whole, while slow ones have hardly begun.
double earliness(int iteration) { return std::min(std::pow(80.0 / iteration, 2), 7.5); }
double least_left(int iteration) { return 0.5 + earliness(iteration); }

float squared(float value) { return value * value; }

}  // namespace

void HeatHistory::add(int iteration, const Watched& watched) {
    while (records_.size() > 1 && 10 * records_[1].iteration <= 6 * iteration) records_.pop_front();
    records_.push_back({iteration, watched.values});
    const std::size_t middle = records_.size() / 2;
    excursion_ = late_excursion_ = {};
    for (std::size_t n = 0; n < records_.size(); ++n) {
        const Errors distances = watched.distances_to(records_[n].values);
        excursion_.include(distances);
        late_excursion_.include(distances, n >= middle ? 1 : (records_.size() == 2 ? 0.5 : 0));
    }
    const auto speed = [&](const Record& from, const Record& to) {
        const auto change = [&](std::size_t n) { return std::abs(to.values[n] - from.values[n]); };
        return watched.largest(change).answer.size / (to.iteration - from.iteration);
    };
    slowing_.reset();
    if (records_.size() >= 3 && records_[middle].iteration < iteration)
        slowing_ = speed(records_[middle], records_.back()) / (speed(records_.front(), records_[middle]) + 1e-30);
}

std::optional<Errors> HeatHistory::errors(double flow_slowing) const {
    if (records_.empty() || 10 * records_.front().iteration > 7 * last_iteration()) return std::nullopt;
    // The tail of a geometric series over halves of the run, capped (empirical) at the excursion itself.
    const double square = std::min(std::pow(slowing_.value_or(flow_slowing), 2), 0.5);
    Errors left;
    left.include(excursion_, std::max({square / (1 - square), least_heat_share, earliness(last_iteration())}));
    left.include(late_excursion_, least_left(last_iteration()));
    return left;
}

void HeatHistory::persist(Archive& archive) {
    if (!archive.holds("heat_history")) return;
    std::vector<double> table{static_cast<double>(records_.size())};
    for (const Record& record : records_) {
        table.push_back(record.iteration);
        table.insert(table.end(), record.values.begin(), record.values.end());
    }
    archive.numbers("heat_history", table);
    if (!archive.is_loading()) return;
    records_.resize(static_cast<std::size_t>(table.at(0)));
    const double* row = &table[1];
    for (Record& record : records_) {
        const std::size_t width = (table.size() - 1) / records_.size();
        record = {static_cast<int>(row[0]), {row + 1, row + width}};
        row += width;
    }
}

void ConvergenceHistory::add(int iteration, std::vector<float> sample, std::vector<float> weights,
                             const Watched& watched) {
    records_.push_back({iteration, std::move(sample), watched.values});
    weights_ = std::move(weights);
    while (records_.size() > 1 && records_[1].iteration <= std::min(iteration / 2, iteration - 3 * span()))
        records_.pop_front();
    estimate(watched);
    if (records_.size() <= most_records) return;
    spacing_ *= 2;
    std::erase_if(records_, [&](const Record& record) { return !wants(record.iteration); });
}

double ConvergenceHistory::distance(const Record& a, const Record& b) const {
    double square = 0;
    for (std::size_t n = 0; n < weights_.size(); ++n) square += squared(weights_[n] * (a.sample[n] - b.sample[n]));
    return std::sqrt(square);
}

int ConvergenceHistory::span() const {
    return spacing_ *
           std::max(shortest_span, std::max(records_.back().iteration / spans_in_a_run, expected_ / 4) / spacing_);
}

void ConvergenceHistory::estimate(const Watched& watched) {
    const std::size_t span = this->span() / spacing_;
    if (records_.size() < 3 * span) return;  // the first span holds the start
    const auto last = records_.rbegin();
    const Record& middle = last[static_cast<std::ptrdiff_t>(span)];
    const Record& first = last[static_cast<std::ptrdiff_t>(2 * span)];
    double bend = 0;
    for (std::size_t n = 0; n < weights_.size(); ++n) {
        bend += squared(weights_[n] * ((last->sample[n] - middle.sample[n]) - (middle.sample[n] - first.sample[n])));
    }
    const double moved = distance(*last, middle);
    const double straightness = moved / (std::sqrt(bend) + 1e-30);
    const double still_to_move = std::clamp(straightness, least_left(last->iteration), most_left);
    const double weight = field_weight * std::clamp(straightness / straight_path, least_field_share, 1.0);
    // The largest excursion within the span counts, so that a swing cannot hide by returning to its start.
    Errors& left = errors_.emplace();
    for (auto record = last + 1; record != last + static_cast<std::ptrdiff_t>(span) + 1; ++record) {
        left.answer.include(still_to_move * weight * distance(*last, *record), "the flow field");
        left.include(watched.distances_to(record->watched), still_to_move);
    }
    // A single value can rest for a whole span at the turn of a slow swing, so a share of the span before counts too.
    left.include(watched.distances_to(first.watched), span_before_weight);
}

void ConvergenceHistory::persist(Archive& archive) {
    std::size_t count = records_.size();
    std::size_t sampled = records_.empty() ? 0 : records_.front().sample.size();
    std::size_t watched = records_.empty() ? 0 : records_.front().watched.size();
    archive.scalars("history_shape", spacing_, expected_, count, sampled, watched);
    std::vector<double> table;
    for (const Record& record : records_) {
        table.push_back(record.iteration);
        table.insert(table.end(), record.sample.begin(), record.sample.end());
        table.insert(table.end(), record.watched.begin(), record.watched.end());
    }
    archive.numbers("history", table);
    if (!archive.is_loading()) return;
    records_.clear();
    const std::size_t width = 1 + sampled + watched;
    for (std::size_t first = 0; first + width <= table.size(); first += width) {
        const double* row = &table[first];
        records_.push_back({static_cast<int>(row[0]), {row + 1, row + 1 + sampled}, {row + 1 + sampled, row + width}});
    }
}

std::array<double, 2> ConvergenceHistory::paths() const {
    if (records_.empty()) return {};
    const std::size_t half = (records_.size() - 1) / 2;
    const std::size_t start = records_.size() - 1 - 2 * half;
    std::array<double, 2> lengths{};
    for (std::size_t n = 0; n < 2 * half; ++n)
        lengths[n / half] += distance(records_[start + n], records_[start + n + 1]);
    return lengths;
}

bool ConvergenceHistory::may_swing() const {
    return records_.size() >= most_records / 4 && slowing() > early_swing_ratio;
}

bool ConvergenceHistory::is_swinging() const {
    if (records_.size() < most_records / 4) return false;
    const auto [earlier, later] = paths();
    return later > least_swing_ratio * earlier &&
           distance(records_.front(), records_.back()) < most_swing_drift * (earlier + later);
}

double ConvergenceHistory::slowing() const {
    const auto [earlier, later] = paths();
    return earlier > 0 ? later / earlier : 1;
}

}  // namespace rackflow
