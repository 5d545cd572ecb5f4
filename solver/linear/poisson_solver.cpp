#include "solver/linear/poisson_solver.hpp"

#include <cmath>
#include <utility>

namespace rackflow {
namespace {

constexpr int most_steps = 150;
constexpr int most_sweeps = 16;
constexpr int most_idle_steps = 4;    // empirical: conjugate gradients may raise the residual, but not for long
constexpr int steps_to_forget = 100;  // empirical: after so many without a stall, half the sweeps are tried

std::unique_ptr<PetscSolver> boomer_amg(const Subdomain& sub, const std::string& prefix) {
    return std::make_unique<PetscSolver>(sub, PetscSolver::Method{prefix, "cg", "hypre"});
}

}  // namespace

PoissonSolver::PoissonSolver(const Grid& grid, const Subdomain& sub, std::string prefix, const Barriers& barriers)
    : sub_(sub),
      prefix_(std::move(prefix)),
      matrix_(sub.size(), Stencil::Kind::symmetric),
      multigrid_(grid, sub, Stencil::Kind::symmetric, barriers) {
    if (sub.seams() == nullptr && PetscSolver::is_requested(prefix_)) petsc_ = boomer_amg(sub, prefix_);
}

void PoissonSolver::update(bool keep_coarse_levels) {
    fold_seams(sub_, matrix_);
    invert_diagonal(sub_, matrix_);
    const bool is_released = std::exchange(is_released_, false);
    if (petsc_) {
        // Its levels cost as much to build as many solves, so of the renewals between kept ones it skips three in four.
        petsc_->update(matrix_, keep_coarse_levels || (levels_are_stale_ && ++renewals_asked_ % 4 != 0));
        levels_are_stale_ = keep_coarse_levels;
        return;
    }
    levels_are_stale_ = keep_coarse_levels && !is_released;
    if (!levels_are_stale_) multigrid_.update(matrix_);
}

void PoissonSolver::release() {
    matrix_ = Stencil(sub_.size(), Stencil::Kind::symmetric);
    multigrid_.release();
    is_released_ = true;
}

bool PoissonSolver::iterate(Workspace& work, double tolerance) {
    const StencilRows rows(sub_, matrix_);
    const IndexBox cells = sub_.cells();
    Real* residual = work.rhs.data();
    Real* x = work.vectors[0].data();
    const Real* previous = work.vectors[3].data();  // the last residual, on a nested grid
    const bool is_nested = sub_.seams() != nullptr;
    RealField* direction = &work.vectors[1];
    RealField* improved = &work.vectors[2];
    const auto sum = [&](const auto& kernel) { return sub_.ranks().sum(sum_over_cells(sub_, cells, kernel)); };

    // Products are taken in double, where the squares of tiny residuals do not vanish.
    const double start = sum([=](Cell cell) { return 1.0 * residual[cell.c] * residual[cell.c]; });
    if (least_sweeps_ > 1 && steps_ > stalled_at_ + steps_to_forget) {
        least_sweeps_ /= 2;
        stalled_at_ = steps_;
    }
    // A loose solve ends after a step or two whatever its cycle; in a long one, stronger cycles save steps.
    int sweeps = std::max(least_sweeps_, tolerance < 5e-4 ? 4 : 1);
    double previous_energy = 0;  // 0 starts a new search direction
    double least_left = HUGE_VAL;
    int idle_steps = 0;
    bool is_indefinite = false;
    for (int step = 0; step < most_steps; ++step) {
        multigrid_.cycle(work.rhs, *improved, sweeps);
        const double energy = sum([=, z = improved->data()](Cell cell) { return 1.0 * residual[cell.c] * z[cell.c]; });
        if (previous_energy != 0) {
            // The cycle over several blocks is not quite symmetric, which Polak and Ribiere's form of this allows for.
            const double repeated =
                is_nested ? sum([=, z = improved->data()](Cell cell) { return 1.0 * previous[cell.c] * z[cell.c]; })
                          : 0;
            const auto keep = static_cast<Real>((energy - repeated) / previous_energy);
            for_each_cell(sub_, cells, [=, z = improved->data(), p = direction->data()](Cell cell) {
                z[cell.c] += keep * p[cell.c];
            });
        }
        std::swap(direction, improved);
        previous_energy = energy;
        sub_.exchange(*direction);
        const Real* p = direction->data();
        Real* product = improved->data();
        const auto along = [=](Cell cell) { return 1.0 * product[cell.c] * p[cell.c]; };
        if (is_nested) {
            for_each_cell(sub_, cells, [=](Cell cell) { product[cell.c] = rows.times(p, cell.c); });
            add_seam_product(sub_, matrix_, *direction, -1, *improved);
            work.vectors[3].copy_from(work.rhs);
        }
        const double curvature = is_nested ? sum(along) : sum([=](Cell cell) {
            product[cell.c] = rows.times(p, cell.c);
            return along(cell);
        });
        const auto length = static_cast<Real>(curvature > 0 ? energy / curvature : 0);
        ++steps_;

        const double left = sum([=, kept = step > 0 ? 1.0_r : 0.0_r](Cell cell) {
            x[cell.c] = kept * x[cell.c] + length * p[cell.c];
            residual[cell.c] -= length * product[cell.c];
            return 1.0 * residual[cell.c] * residual[cell.c];
        });
        idle_steps = left < 0.9 * least_left ? 0 : idle_steps + 1;
        least_left = std::min(least_left, left);
        is_indefinite = is_indefinite || energy < 0;
        const bool stalls =
            is_nested ? energy < 0 || idle_steps == most_idle_steps : is_indefinite && idle_steps == most_idle_steps;
        if (energy < 0 && !is_nested && std::exchange(levels_are_stale_, false)) {
            // Levels that were made for weaker couplings overshoot, which makes the cycle indefinite.
            multigrid_.update(matrix_);
            previous_energy = 0;
        } else if (stalls && sweeps < most_sweeps) {
            // A coarse correction leaves a jump at each seam and cut. Among thin cells one sweep may not smooth it,
            // and an unsymmetric cycle can then be indefinite.
            least_sweeps_ = sweeps *= 2;
            stalled_at_ = steps_;
            previous_energy = 0;
            idle_steps = 0;
        }
        if (curvature > 0 && left > tolerance * tolerance * start) continue;
        // Halving the residual takes a step or two. PETSc does it for the cost of about 30, which pays if this goes on.
        if (tolerance >= 0.5) slow_solves_ = std::max(0, slow_solves_ + (step >= 30 ? 2 : -1));
        return slow_solves_ < 10;
    }
    return false;
}

const RealField& PoissonSolver::solve(Workspace& work, double tolerance) {
    RealField& x = work.vectors[0];
    const IndexBox cells = sub_.cells();
    clear_rows_around(sub_, cells, x);
    for_each_row(cells, [&](int j, int k) { x[sub_.index({-1, j, k})] = x[sub_.index({cells.hi[0], j, k})] = 0; });
    if (!petsc_ && !iterate(work, tolerance) && PetscSolver::can_take(sub_)) {
        fell_back_ = true;
        petsc_ = boomer_amg(sub_, prefix_);
        petsc_->update(matrix_);
        // PETSc starts from zero, so the residual becomes the right-hand side again.
        sub_.exchange(x);
        for_each_cell(sub_, cells, [&, rows = StencilRows(sub_, matrix_)](Cell cell) {
            work.rhs[cell.c] += rows.times(x.data(), cell.c);
        });
    }
    if (petsc_) steps_ += petsc_->solve(work.rhs, x, tolerance);
    sub_.exchange(x);
    return x;
}

}  // namespace rackflow
