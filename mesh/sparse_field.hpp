#pragma once

#include <vector>

#include "mesh/field.hpp"

namespace rackflow {

/// A field that is zero in most cells, such as one of the solids alone. It keeps only the runs of other values.
class SparseField {
public:
    SparseField() = default;
    explicit SparseField(const RealField& dense);

    void add_to(RealField& field) const;

private:
    struct Run {
        Index begin;        // in the field
        Index first_value;  // the next run's marks its end
    };
    std::vector<Run> runs_;
    std::vector<Real> values_;
};

}  // namespace rackflow
