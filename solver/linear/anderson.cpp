#include "solver/linear/anderson.hpp"

#include <algorithm>

#include "base/numerics.hpp"

namespace rackflow {

AndersonMixer::AndersonMixer(const Subdomain& sub, int depth)
    : sub_(sub), depth_(depth), products_(static_cast<std::size_t>(depth) * depth) {
    release();
}

void AndersonMixer::release() {
    restart();
    correction_changes_.clear();
    result_changes_.clear();
    for (int slot = 0; slot < depth_; ++slot) {
        correction_changes_.emplace_back(sub_.size());
        result_changes_.emplace_back(sub_.size());
    }
}

std::vector<double> AndersonMixer::weights(int count, const std::vector<double>& projections) const {
    // The normal equations; the raised diagonal covers the rounding of the stored differences.
    constexpr double raised = 1 + 1e-5;
    std::vector<double> matrix;
    for (int row = 0; row < count; ++row) {
        for (int column = 0; column < count; ++column)
            matrix.push_back(products_[row * depth_ + column] * (row == column ? raised : 1));
    }
    return solve_symmetric(matrix, {projections.begin(), projections.begin() + count});
}

void AndersonMixer::mix(RealField& correction) {
    const IndexBox cells = sub_.cells();
    Real* f = correction.data();
    const int count = std::min(steps_, depth_);
    std::vector<double> sums(2 * static_cast<std::size_t>(count));
    if (count > 0) {
        const int newest = (steps_ - 1) % depth_;
        Real* change = correction_changes_[newest].data();
        for_each_cell(sub_, cells, [=, result = result_changes_[newest].data()](Cell cell) {
            change[cell.c] = f[cell.c] - change[cell.c];
            result[cell.c] += change[cell.c];
        });
        for (int slot = 0; slot < count; ++slot) {
            const Real* other = correction_changes_[slot].data();
            sums[slot] = sum_over_cells(sub_, cells, [=](Cell cell) { return other[cell.c] * f[cell.c]; });
            sums[count + slot] = sum_over_cells(sub_, cells, [=](Cell cell) { return other[cell.c] * change[cell.c]; });
        }
        sub_.ranks().sum(sums);
        for (int slot = 0; slot < count; ++slot) {
            products_[slot * depth_ + newest] = products_[newest * depth_ + slot] = sums[count + slot];
        }
    }

    const std::vector<double> shares = weights(count, sums);
    const int next = steps_++ % depth_;
    for_each_row(cells, [&](int j, int k) {
        const Index begin = sub_.index({0, j, k});
        const Index end = begin + cells.size(0);
        std::copy(f + begin, f + end, &correction_changes_[next][begin]);
        for (int slot = 0; slot < count; ++slot) {
            const auto share = static_cast<Real>(shares[slot]);
            const Real* result = result_changes_[slot].data();
            for (Index c = begin; c < end; ++c) f[c] -= share * result[c];
        }
        std::copy(f + begin, f + end, &result_changes_[next][begin]);
    });
}

}  // namespace rackflow
