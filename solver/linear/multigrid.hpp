#pragma once

#include <memory>
#include <utility>

#include "solver/linear/coarsening.hpp"
#include "solver/linear/composite.hpp"
#include "solver/linear/covered_cells.hpp"

namespace rackflow {

/// The coarse levels under a seven-point matrix. They stay on the ranks' own boxes until a level is small; from there
/// every rank holds the whole of it, and PETSc factors the last. On a nested grid each block has levels of its own. The
/// root's correct all blocks together, and then the nests' correct what is finer, one depth after another.
class Multigrid {
public:
    Multigrid(const Grid& grid, const Subdomain& sub, Stencil::Kind kind, const Barriers& barriers = {});
    ~Multigrid();

    /// Rebuilds the coarse matrices. With a `weight` (ghosts filled, and 1 outside the domain) they stand only for the
    /// cells where it is 1. Both must outlive the calls below.
    void update(Stencil& matrix, const RealField* weight = nullptr);
    /// Gives back the memory of the coarse levels until the next update.
    void release();

    /// From the next update on, uses Galerkin's coarse matrices, which take more cycles but do not overshoot. Returns
    /// false if it does so already.
    bool become_cautious() { return std::exchange(boost_, 0) > 0; }

    /// Adds to x the coarse levels' estimate of its error. The ghosts of x, and the seams' inflow in b, are current
    /// before and after.
    void correct(RealField& b, RealField& x);

    /// x = an approximate inverse times b. On each level: some sweeps, a correction, and the same sweeps in reverse,
    /// which keeps symmetry.
    void cycle(RealField& b, RealField& x, int sweeps);

private:
    struct Level;
    void correct_from(std::size_t depth, const Subdomain& sub, const Stencil& matrix, const RealField& b, RealField& x,
                      int sweeps);
    void improve(std::size_t depth, const Subdomain& sub, const Stencil& matrix, const RealField& b, RealField& x,
                 int sweeps, bool from_zero);

    void correct_blocks(RealField& b, RealField& x, int sweeps);

    const Subdomain& sub_;
    Real boost_;  // see Coarsening::restrict_matrix
    std::optional<CoveredCells> covered_;
    Stencil* matrix_ = nullptr;
    const RealField* weight_ = nullptr;
    std::vector<std::unique_ptr<Level>> levels_;
};

}  // namespace rackflow
