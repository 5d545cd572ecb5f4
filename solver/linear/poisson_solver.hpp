#pragma once

#include "solver/linear/multigrid.hpp"
#include "solver/linear/petsc_solver.hpp"
#include "solver/linear/workspace.hpp"

namespace rackflow {

/// Conjugate gradients under the stencil multigrid, for a symmetric matrix. PETSc takes over when the command line has
/// options with the `prefix`, or when this stalls.
class PoissonSolver {
public:
    PoissonSolver(const Grid& grid, const Subdomain& sub, std::string prefix, const Barriers& barriers = {});

    Stencil& matrix() { return matrix_; }
    const Stencil& matrix() const { return matrix_; }
    /// Call after changing the couplings or the sink. The coarse levels may be kept while the matrix changes little.
    void update(bool keep_coarse_levels = false);
    /// Gives back the memory of the matrix and its levels. It must then be filled and updated before a solve.
    void release();
    bool is_released() const { return is_released_; }

    /// Solves for `work.rhs` from zero until the residual has fallen by `tolerance`, overwriting the workspace's
    /// vectors. Returns the solution, with its ghosts filled.
    const RealField& solve(Workspace& work, double tolerance);

    std::int64_t steps() const { return steps_; }
    bool fell_back() const { return fell_back_; }

private:
    bool iterate(Workspace& work, double tolerance);

    const Subdomain& sub_;
    std::string prefix_;
    Stencil matrix_;
    Multigrid multigrid_;
    std::unique_ptr<PetscSolver> petsc_;
    std::int64_t steps_ = 0;
    int least_sweeps_ = 1;         // doubled by each stall
    std::int64_t stalled_at_ = 0;  // in steps
    int slow_solves_ = 0;          // two for each, less the quick ones since
    int renewals_asked_ = 0;       // of PETSc's levels
    bool is_released_ = false;
    bool levels_are_stale_ = false;
    bool fell_back_ = false;
};

}  // namespace rackflow
