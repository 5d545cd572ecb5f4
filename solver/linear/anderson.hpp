#pragma once

#include <vector>

#include "mesh/loops.hpp"

namespace rackflow {

/// Anderson mixing of the iteration x <- x + f(x) (Walker and Ni 2011): each step is the combination of the last few
/// that has the smallest f. On a linear problem this is GMRES over a sliding window, and it also takes the limiter and
/// the coolant in its stride.
class AndersonMixer {
public:
    AndersonMixer(const Subdomain& sub, int depth);

    void restart() { steps_ = 0; }
    /// Restarts, and gives back its memory until the next step.
    void release();
    /// Replaces the plain correction f by the step to take.
    void mix(RealField& correction);

private:
    std::vector<double> weights(int count, const std::vector<double>& projections) const;

    const Subdomain& sub_;
    int depth_;
    int steps_ = 0;
    // Slot `steps_ % slots` holds the last correction and step until the next call turns them into differences.
    std::vector<RealField> correction_changes_;
    std::vector<RealField> result_changes_;  // of x + f
    std::vector<double> products_;           // of the correction changes with one another
};

}  // namespace rackflow
