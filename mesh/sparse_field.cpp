#include "mesh/sparse_field.hpp"

#include "mesh/loops.hpp"

namespace rackflow {

SparseField::SparseField(const RealField& dense) {
    values_.reserve(dense.size() - std::count(dense.data(), dense.data() + dense.size(), 0));
    for (Index c = 0; c < dense.size(); ++c) {
        if (dense[c] == 0) continue;
        if (c == 0 || dense[c - 1] == 0) runs_.push_back({c, std::ssize(values_)});
        values_.push_back(dense[c]);
    }
    runs_.push_back({dense.size(), std::ssize(values_)});
    runs_.shrink_to_fit();
}

void SparseField::add_to(RealField& field) const {
    if (values_.empty()) return;
    for_each_index(std::ssize(runs_) - 1, std::ssize(values_), [&](Index n) {
        const Real* values = &values_[runs_[n].first_value];
        Real* sums = &field[runs_[n].begin];
        const Index count = runs_[n + 1].first_value - runs_[n].first_value;
        for (Index i = 0; i < count; ++i) sums[i] += values[i];
    });
}

}  // namespace rackflow
