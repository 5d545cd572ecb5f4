#pragma once

#include <limits>
#include <memory>
#include <string>

#include "solver/linear/stencil.hpp"

namespace rackflow {

/// A stencil assembled as a PETSc matrix and solved by any of PETSc's methods: the coarsest multigrid level, the
/// fallback when the fast path stalls, and the oracle of the tests.
class PetscSolver {
public:
    /// The defaults, which command-line options that start with `prefix` override.
    struct Method {
        std::string prefix;
        std::string krylov;
        std::string preconditioner;
    };
    static constexpr int most_steps = 500;
    static Method direct() { return {"coarse_", "preonly", "lu"}; }
    /// Whether the command line holds an option with this prefix.
    static bool is_requested(const std::string& prefix);

    /// Whether a grid is a single one, with few enough cells for PETSc's indices.
    static bool can_take(const Subdomain& sub) {
        return sub.seams() == nullptr && sub.partition().all().count() < std::numeric_limits<int>::max();
    }

    PetscSolver(const Subdomain& sub, const Method& method);
    ~PetscSolver();

    /// The preconditioner may be kept while the matrix changes little.
    void update(const Stencil& matrix, bool keep_preconditioner = false);
    /// Reduces the residual by `tolerance` from x = 0, and returns the number of steps. Writes only owned cells.
    int solve(const RealField& b, RealField& x, double tolerance);

private:
    struct Objects;
    const Subdomain& sub_;
    const Stencil* matrix_ = nullptr;
    std::unique_ptr<Objects> petsc_;
};

}  // namespace rackflow
