#include "mesh/sparse_field.hpp"

#include <gtest/gtest.h>

namespace rackflow {
namespace {

TEST(SparseField, AddsWhatItWasMadeOf) {
    for (const std::vector<Real>& values :
         std::vector<std::vector<Real>>{{0, 0, 0}, {1, 2, 3}, {1, 0, 0, -2, 3, 0, 4}, {0, 5, 0}}) {
        RealField field(std::ssize(values));
        std::ranges::copy(values, field.data());
        const SparseField sparse(field);
        field.fill(10);
        sparse.add_to(field);
        for (Index c = 0; c < field.size(); ++c) EXPECT_EQ(field[c], 10 + values[c]);
    }
}

}  // namespace
}  // namespace rackflow
