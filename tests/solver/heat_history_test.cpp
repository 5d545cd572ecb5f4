#include <gtest/gtest.h>

#include <cmath>

#include "solver/run/convergence.hpp"

namespace rackflow {
namespace {

/// The error that is estimated at iteration 240 for a value that tends to 0, solved for at every fifth of the run.
template <class Value>
double estimate_for(const Value& value) {
    HeatHistory history;
    for (const int iteration : {79, 98, 123, 154, 192, 240})
        history.add(iteration, {{value(iteration)}, {1}, {{"value"}}});
    return history.errors(1).value_or(Errors{}).answer.size;
}

TEST(HeatHistory, KnowsTheTailOfADecayToAFactorOfTwo) {
    for (const double time_constant : {60, 100, 200}) {
        const auto decay = [&](int iteration) { return std::exp(-iteration / time_constant); };
        EXPECT_GT(estimate_for(decay), decay(240) / 2) << time_constant;
        EXPECT_LT(estimate_for(decay), 2 * decay(240)) << time_constant;
    }
}

TEST(HeatHistory, DoesNotTakeTheTurnOfASwingForItsEnd) {
    for (int phase = 0; phase < 12; ++phase) {
        const auto swing = [&](int iteration) { return std::sin(iteration / 22.0 + phase / 2.0); };
        EXPECT_GT(estimate_for(swing), std::abs(swing(240)) / 2) << phase;
    }
}

}  // namespace
}  // namespace rackflow
