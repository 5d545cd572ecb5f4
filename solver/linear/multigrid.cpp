#include "solver/linear/multigrid.hpp"

#include <limits>

#include "mesh/seams.hpp"
#include "solver/linear/petsc_solver.hpp"

namespace rackflow {
namespace {

constexpr std::int64_t direct_cells = 200;
constexpr std::int64_t gathered_cells = 2000;
// Empirical. Where a coarse cell mixes metal and air, full corrections overshoot, more so with each level. Conjugate
// gradients bear that, and the defect correction of heat does not.
constexpr Real general_boost = 0.5_r;

LevelGrid finest_grid(const Grid& grid, const Subdomain& sub) {
    LevelGrid level{{}, sub.partition()};
    for (int axis = 0; axis < 3; ++axis) {
        for (int cell = 0; cell < grid.cells(axis); ++cell) level.widths[axis].push_back(grid.width(axis, cell));
    }
    return level;
}

double thinnest_cell(const LevelGrid& grid) {
    double thinnest = std::numeric_limits<double>::max() / 8;
    for (const auto& widths : grid.widths) {
        if (widths.size() > 1) thinnest = std::min(thinnest, *std::min_element(widths.begin(), widths.end()));
    }
    return thinnest;
}

/// Raises the threshold until a level is worth its cost, or as small as the cuts allow.
Coarsening coarsen(LevelGrid fine, double& threshold) {
    constexpr double least_reduction = 1.5;
    const auto fewest = [&] {
        return Coarsening(fine, std::numeric_limits<double>::infinity()).coarse_grid().cell_count();
    };
    auto wanted = static_cast<std::int64_t>(static_cast<double>(fine.cell_count()) / least_reduction);
    if (fewest() > wanted) fine.barriers = {};
    wanted = std::max(wanted, fewest());
    while (Coarsening(fine, threshold).coarse_grid().cell_count() > wanted) threshold *= 1.2;
    return {fine, threshold};
}

Partition undivided(Partition partition) {
    for (auto& cuts : partition.cuts) cuts = {0, cuts.back()};
    return partition;
}

/// Some sweeps, a correction, and the same sweeps in reverse. `after_exchange` follows each change of the ghosts.
template <class Correct, class After>
void smooth_around(const Subdomain& sub, const Stencil& matrix, const RealField& b, RealField& x, int sweeps,
                   bool from_zero, const Correct& correct, const After& after_exchange) {
    for (int n = 0; n < sweeps; ++n) {
        const Sweep order = n % 2 == 0 ? Sweep::forward : Sweep::backward;
        sweep(sub, sub.cells(), matrix, b, x, n == 0 && from_zero ? Sweep::forward_from_zero : order);
        sub.exchange(x);
        after_exchange();
    }
    correct();
    for (int n = sweeps - 1; n >= 0; --n) {
        sweep(sub, sub.cells(), matrix, b, x, n % 2 == 0 ? Sweep::backward : Sweep::forward);
        if (n == 0) break;
        sub.exchange(x);
        after_exchange();
    }
}

}  // namespace

struct Multigrid::Level {
    Level(Coarsening step, const Subdomain& finer, bool whole, Stencil::Kind kind)
        : coarsening(std::move(step)),
          sub(whole ? Communicator::self() : finer.block_ranks(),
              whole ? undivided(coarsening.coarse_grid().partition) : coarsening.coarse_grid().partition),
          matrix(sub.size(), kind),
          b(sub.size()),
          x(sub.size()) {
        coarsening.connect(finer, sub);
    }

    Coarsening coarsening;
    Subdomain sub;
    Stencil matrix;
    RealField b;
    RealField x;
    int visits = 1;
    std::unique_ptr<PetscSolver> direct;
};

Multigrid::Multigrid(const Grid& grid, const Subdomain& sub, Stencil::Kind kind, const Barriers& barriers)
    : sub_(sub), boost_(kind == Stencil::Kind::symmetric ? 1 : general_boost) {
    if (sub.seams() != nullptr) covered_.emplace(grid, sub);
    LevelGrid fine = finest_grid(grid, sub);
    fine.barriers = barriers;
    // Pressure lives on its coarse levels. Heat is mostly carried by its sweeps, so its levels can be smaller.
    double threshold = (kind == Stencil::Kind::symmetric ? 3.01 : 4.01) * thinnest_cell(fine);
    std::int64_t cells_at_last_revisit = fine.cell_count();
    while (levels_.empty() || levels_.back()->sub.block_ranks().size() > 1 || fine.cell_count() > direct_cells) {
        const Subdomain& finer = levels_.empty() ? sub : levels_.back()->sub;
        Coarsening step = coarsen(fine, threshold);
        threshold *= 2;
        const std::int64_t cells = step.coarse_grid().cell_count();
        const bool whole = cells <= std::max<std::int64_t>(gathered_cells, 8L * finer.block_ranks().size());
        fine = step.coarse_grid();

        levels_.push_back(std::make_unique<Level>(std::move(step), finer, whole, kind));
        fine.partition = levels_.back()->sub.partition();
        // A W-cycle, but only between levels far enough apart that the second visit is cheap.
        if (cells * 6 <= cells_at_last_revisit) {
            levels_.back()->visits = 2;
            cells_at_last_revisit = cells;
        }
    }
    levels_.back()->direct = std::make_unique<PetscSolver>(levels_.back()->sub, PetscSolver::direct());
}

Multigrid::~Multigrid() = default;

void Multigrid::update(Stencil& matrix, const RealField* weight) {
    matrix_ = &matrix;
    weight_ = covered_ ? covered_->update(matrix, weight, boost_) : weight;
    Stencil* finer = &matrix;
    for (auto& level : levels_) {
        level->coarsening.restrict_matrix(*finer, finer == &matrix ? weight_ : nullptr, boost_, level->matrix);
        finer = &level->matrix;
    }
    levels_.back()->direct->update(*finer);
}

void Multigrid::release() {
    for (auto& level : levels_) {
        level->matrix = Stencil(level->sub.size(), level->matrix.kind());
        level->b = RealField(level->sub.size());
        level->x = RealField(level->sub.size());
    }
}

void Multigrid::correct_from(std::size_t depth, const Subdomain& sub, const Stencil& matrix, const RealField& b,
                             RealField& x, int sweeps) {
    Level& coarse = *levels_[depth];
    const RealField* weight = depth == 0 ? weight_ : nullptr;
    coarse.coarsening.restrict_residual(matrix, b, x, weight, coarse.b);
    if (coarse.direct) coarse.direct->solve(coarse.b, coarse.x, 0);
    for (int visit = 0; visit < coarse.visits && !coarse.direct; ++visit) {
        if (visit > 0) coarse.sub.exchange(coarse.x);
        improve(depth + 1, coarse.sub, coarse.matrix, coarse.b, coarse.x, sweeps, visit == 0);
    }
    coarse.coarsening.add_prolonged(coarse.x, weight, x);
    sub.exchange(x);
}

void Multigrid::improve(std::size_t depth, const Subdomain& sub, const Stencil& matrix, const RealField& b,
                        RealField& x, int sweeps, bool from_zero) {
    smooth_around(
        sub, matrix, b, x, sweeps, from_zero, [&] { correct_from(depth, sub, matrix, b, x, sweeps); }, [] {});
}

void Multigrid::correct_blocks(RealField& b, RealField& x, int sweeps) {
    if (!covered_) return correct_from(0, sub_, *matrix_, b, x, sweeps);
    const Seams& seams = *sub_.seams();
    const auto smooth = [&](Sweep order) {
        sweep(sub_, sub_.cells(), *matrix_, b, x, order);
        sub_.exchange(x);
    };
    covered_->take_up(*matrix_, b, x);
    for (int depth = 0; depth <= seams.deepest(); ++depth) {
        if (depth > 0) {
            covered_->hand_down(depth, *matrix_, x);
            update_seam_inflow(sub_, *matrix_, x, b);
        }
        if (seams.block().depth != depth) continue;
        if (depth > 0) smooth(Sweep::forward);
        correct_from(0, sub_, *matrix_, b, x, sweeps);
        if (!seams.covered_boxes().empty()) smooth(Sweep::backward);
    }
    update_seam_inflow(sub_, *matrix_, x, b);
}

void Multigrid::correct(RealField& b, RealField& x) { correct_blocks(b, x, 1); }

void Multigrid::cycle(RealField& b, RealField& x, int sweeps) {
    smooth_around(
        sub_, *matrix_, b, x, sweeps, true, [&] { correct_blocks(b, x, sweeps); },
        [&] { update_seam_inflow(sub_, *matrix_, x, b); });
    withdraw_seam_inflow(sub_, *matrix_, b);
}

}  // namespace rackflow
