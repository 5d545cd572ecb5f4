// How far an iteration still is from its answer, judged from its own history. Nothing here knows about ranks.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "solver/model/archive.hpp"
#include "solver/run/watched.hpp"

namespace rackflow {

/// The temperatures and heats of the solves of energy over the last two fifths or more of a run. They answer slow
/// changes in the wakes and the turbulence, which the quick ones in the velocities hide, and they may rest at a turning
/// point.
class HeatHistory {
public:
    void add(int iteration, const Watched& watched);
    int last_iteration() const { return records_.empty() ? 0 : records_.back().iteration; }
    bool empty() const { return records_.empty(); }
    /// The relative error left, if the values go on slowing as they have. Two records do not show that, and the flow's
    /// ConvergenceHistory::slowing then stands in. Nothing until the records span the last third of the run.
    std::optional<Errors> errors(double flow_slowing) const;

    void persist(Archive& archive);

private:
    struct Record {
        int iteration;
        std::vector<double> values;
    };
    std::deque<Record> records_;
    Errors excursion_;               // from the latest values
    Errors late_excursion_;          // the same, over the later half of the records
    std::optional<double> slowing_;  // the values' speed in that half over their speed before
};

/// A thinned history of the state: a sample of its fields, and the watched values.
class ConvergenceHistory {
public:
    struct Record {
        int iteration = 0;
        std::vector<float> sample;
        std::vector<double> watched;
    };

    /// After a good first guess, quick local changes hide the slow ones. This says how many iterations a start from
    /// scratch is thought to take, which makes the spans long enough to see them.
    void expect_iterations(int iterations) { expected_ = iterations; }

    /// Whether this iteration's state is wanted. The spacing grows, so that the history stays small.
    bool wants(int iteration) const { return iteration % spacing_ == 0; }
    /// `weights` scale each entry of the sample so that the sample's length is about 1.
    void add(int iteration, std::vector<float> sample, std::vector<float> weights, const Watched& watched);

    /// The relative error left. Over two equal spans of iterations the state moves by d0 and then by d1; if each span
    /// shrinks the error by the same factor, turning it or not, |d1|^2 / |d1 - d0| is left. Nothing while too early.
    const std::optional<Errors>& errors() const { return errors_; }
    int spacing() const { return spacing_; }
    int span() const;
    /// Of the three that an estimate needs. False after a start from rest, whose first iterations say nothing.
    bool has_two_spans() const { return expected_ > 0 && std::ssize(records_) * spacing_ >= 2 * span(); }
    /// Whether the state keeps moving as much as it did, without getting anywhere.
    bool is_swinging() const;
    /// Whether it slows so little that it may prove to.
    bool may_swing() const;
    /// Whether it moves clearly less than it did; the ratio is empirical.
    bool is_calming() const { return slowing() < 0.6; }
    /// How far it moved in the last quarter of the run, over how far in the quarter before.
    double slowing() const;

    void persist(Archive& archive);

private:
    double distance(const Record& a, const Record& b) const;
    /// The length of the path through the earlier and the later half of the records.
    std::array<double, 2> paths() const;
    void estimate(const Watched& watched);

    std::deque<Record> records_;
    int spacing_ = 1;
    int expected_ = 0;
    std::vector<float> weights_;
    std::optional<Errors> errors_;
};

}  // namespace rackflow
