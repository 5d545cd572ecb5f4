#include "solver/linear/petsc_solver.hpp"

#include <petscksp.h>

#include <stdexcept>

#include "solver/linear/petsc.hpp"

namespace rackflow {

namespace {

/// hypre is an optional part of PETSc. Without it, PETSc's own algebraic multigrid serves.
void choose_preconditioner(KSP solver, const PetscSolver::Method& method) {
    PC preconditioner = nullptr;
    petsc_check(KSPGetPC(solver, &preconditioner));
    PetscBool has_hypre = PETSC_FALSE;
    petsc_check(PetscHasExternalPackage("hypre", &has_hypre));
    if (method.preconditioner != "hypre" || has_hypre == PETSC_TRUE)
        return petsc_check(PCSetType(preconditioner, method.preconditioner.c_str()));
    petsc_check(PCSetType(preconditioner, PCGAMG));
    if (method.krylov == KSPCG) return;
    // Its smoothed aggregates and Chebyshev's smoother suit only a symmetric matrix, which convection does not give.
    // Only options reach the smoothers, and ours must not pass for a request of the user's.
    const std::string prefix = (PetscSolver::is_requested(method.prefix) ? "" : "fallback_") + method.prefix;
    petsc_check(KSPSetOptionsPrefix(solver, prefix.c_str()));
    for (const auto& [name, value] :
         {std::pair{"pc_gamg_agg_nsmooths", "0"}, {"mg_levels_ksp_type", "richardson"}, {"mg_levels_pc_type", "sor"}}) {
        const std::string option = "-" + prefix + name;
        PetscBool is_given = PETSC_FALSE;
        petsc_check(PetscOptionsHasName(nullptr, nullptr, option.c_str(), &is_given));
        if (is_given == PETSC_FALSE) petsc_check(PetscOptionsSetValue(nullptr, option.c_str(), value));
    }
}

}  // namespace

struct PetscSolver::Objects {
    Field<PetscInt> row_of;  // -1 outside the domain
    PetscOwned<Mat, MatDestroy> matrix;
    PetscOwned<Vec, VecDestroy> b;
    PetscOwned<Vec, VecDestroy> x;
    PetscOwned<KSP, KSPDestroy> solver;
};

bool PetscSolver::is_requested(const std::string& prefix) {
    char* options = nullptr;
    petsc_check(PetscOptionsGetAll(nullptr, &options));
    const bool found = (std::string(" ") + options).find(" -" + prefix) != std::string::npos;
    petsc_check(PetscFree(options));
    return found;
}

PetscSolver::PetscSolver(const Subdomain& sub, const Method& method) : sub_(sub), petsc_(std::make_unique<Objects>()) {
    if (sub.partition().all().count() > PETSC_MAX_INT) {
        throw std::runtime_error("this build of PETSc cannot index the grid; leave out the -" + method.prefix +
                                 " options");
    }
    MPI_Comm ranks = sub.block_ranks().handle();
    const auto rows = static_cast<PetscInt>(sub.owned().count());
    petsc_check(MatCreateAIJ(ranks, rows, rows, PETSC_DETERMINE, PETSC_DETERMINE, std::min<PetscInt>(7, rows), nullptr,
                             6, nullptr, petsc_->matrix.place()));
    petsc_check(MatCreateVecs(petsc_->matrix.get(), petsc_->x.place(), petsc_->b.place()));

    PetscInt row = 0;
    petsc_check(VecGetOwnershipRange(petsc_->x.get(), &row, nullptr));
    petsc_->row_of = Field<PetscInt>(sub.size());
    petsc_->row_of.fill(-1);
    visit_cells(sub, sub.cells(), [&](Cell cell) { petsc_->row_of[cell.c] = row++; });
    sub.exchange(petsc_->row_of);

    petsc_check(KSPCreate(ranks, petsc_->solver.place()));
    KSP solver = petsc_->solver.get();
    petsc_check(KSPSetOptionsPrefix(solver, method.prefix.c_str()));
    petsc_check(KSPSetType(solver, method.krylov.c_str()));
    if (method.krylov != KSPPREONLY) petsc_check(KSPSetNormType(solver, KSP_NORM_UNPRECONDITIONED));
    choose_preconditioner(solver, method);
    petsc_check(KSPSetFromOptions(solver));
}

PetscSolver::~PetscSolver() = default;

void PetscSolver::update(const Stencil& matrix, bool keep_preconditioner) {
    // Keeps a region without any sink from being singular, far below what single precision can see.
    constexpr double shift = 1 + 1e-12;
    matrix_ = &matrix;
    const StencilRows rows(sub_, matrix);
    const Field<PetscInt>& row_of = petsc_->row_of;
    Mat assembled = petsc_->matrix.get();
    petsc_check(MatZeroEntries(assembled));
    visit_cells(sub_, sub_.cells(), [&](Cell cell) {
        const bool solved = rows.inverse_diagonal[cell.c] > 0;
        std::array<PetscInt, 7> columns{};
        std::array<PetscScalar, 7> values{};
        double diagonal = rows.sink[cell.c];
        for (int side = 0; side < 6; ++side) {
            const int axis = axis_of(side);
            const double coupling = (is_high(side) ? rows.upper : rows.lower)[axis][cell.c];
            columns[side] = row_of[cell.c + (is_high(side) ? 1 : -1) * rows.stride[axis]];
            values[side] = solved ? -coupling : 0;
            diagonal += coupling;
        }
        columns[6] = row_of[cell.c];
        values[6] = solved ? diagonal * shift : 1;
        petsc_check(MatSetValues(assembled, 1, &columns[6], 7, columns.data(), values.data(), ADD_VALUES));
    });
    petsc_check(MatAssemblyBegin(assembled, MAT_FINAL_ASSEMBLY));
    petsc_check(MatAssemblyEnd(assembled, MAT_FINAL_ASSEMBLY));
    petsc_check(KSPSetOperators(petsc_->solver.get(), assembled, assembled));
    petsc_check(KSPSetReusePreconditioner(petsc_->solver.get(), keep_preconditioner ? PETSC_TRUE : PETSC_FALSE));
}

int PetscSolver::solve(const RealField& b, RealField& x, double tolerance) {
    const RealField& solved = matrix_->inverse_diagonal;
    PetscScalar* entries = nullptr;
    petsc_check(VecGetArrayWrite(petsc_->b.get(), &entries));
    visit_cells(sub_, sub_.cells(),
                [&, next = entries](Cell cell) mutable { *next++ = solved[cell.c] > 0 ? b[cell.c] : 0; });
    petsc_check(VecRestoreArrayWrite(petsc_->b.get(), &entries));

    KSP solver = petsc_->solver.get();
    petsc_check(KSPSetTolerances(solver, tolerance, PETSC_DEFAULT, PETSC_DEFAULT, most_steps));
    petsc_check(KSPSolve(solver, petsc_->b.get(), petsc_->x.get()));

    petsc_check(VecGetArray(petsc_->x.get(), &entries));
    visit_cells(sub_, sub_.cells(), [&, next = entries](Cell cell) mutable {
        const auto value = static_cast<Real>(*next++);
        x[cell.c] = solved[cell.c] > 0 ? value : 0;
    });
    petsc_check(VecRestoreArray(petsc_->x.get(), &entries));
    PetscInt steps = 0;
    petsc_check(KSPGetIterationNumber(solver, &steps));
    return static_cast<int>(steps);
}

}  // namespace rackflow
