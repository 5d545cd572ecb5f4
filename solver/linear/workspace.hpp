#pragma once

#include "solver/linear/stencil.hpp"

namespace rackflow {

/// The matrix and vectors that the equations take turns to use. Nothing in it lasts from one equation to the next.
struct Workspace {
    explicit Workspace(Index size) : matrix(size, Stencil::Kind::general), rhs(size) {
        for (RealField& vector : vectors) vector = RealField(size);
    }

    /// Kernels multiply what is left in it by 0, so after an overflow it has to be wiped. That also gives back its
    /// memory, since a field takes none until it is written.
    void clear() { *this = Workspace(rhs.size()); }

    Stencil matrix;
    RealField rhs;
    std::array<RealField, 4> vectors;
};

}  // namespace rackflow
