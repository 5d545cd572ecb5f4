#include "solver/heat/energy_solver.hpp"

#include <limits>

#include "solver/heat/heat_ledger.hpp"

namespace rackflow {
namespace {

constexpr int mixing_depth = 3;

std::unique_ptr<PetscSolver> boomer_amg(const Subdomain& sub) {
    return std::make_unique<PetscSolver>(sub, PetscSolver::Method{"energy_", "bcgs", "hypre"});
}

}  // namespace

EnergySolver::EnergySolver(EnergyEquation& equation)
    : equation_(equation),
      sub_(equation.model.sub),
      work_(equation.work),
      whole_parts_(equation.model),
      all_cells_(equation.model.grid, sub_, Stencil::Kind::general),
      mixer_(sub_, mixing_depth) {
    const Model& model = equation.model;
    if (sub_.seams() == nullptr && PetscSolver::is_requested("energy_")) petsc_ = boomer_amg(sub_);
    const auto count = [&](bool fluid) {
        return sub_.ranks().sum(sum_over_cells(sub_, sub_.cells(), [&](Cell cell) {
            return select((model.part[cell.c] == 0) == fluid, equation.solved[cell.c], 0.0_r);
        }));
    };
    if (count(true) == 0 || count(false) == 0) return;
    solids_ = std::make_unique<Multigrid>(model.grid, sub_, Stencil::Kind::general);
}

const RealField& EnergySolver::mark_solids() {
    RealField& marks = work_.vectors[3];
    for_each_index(sub_.size(), sub_.size(),
                   [mark = marks.data(), part = equation_.model.part.data(),
                    solved = equation_.solved.data()](Index c) { mark[c] = select(part[c] == 0, 0.0_r, solved[c]); });
    return marks;
}

void EnergySolver::prepare(bool keep_coarse_levels) {
    invert_diagonal(sub_, work_.matrix, &equation_.solved);
    if (petsc_) return petsc_->update(work_.matrix);
    whole_parts_.update(work_.matrix);
    if (keep_coarse_levels) return;
    levels_uses_ = 0;
    all_cells_.update(work_.matrix, &equation_.solved);
    if (solids_) solids_->update(work_.matrix, &mark_solids());
}

void EnergySolver::precondition() {
    RealField& correction = work_.vectors[0];
    RealField& residual = work_.rhs;
    ++cycles_;
    if (equation_.radiation && equation_.radiation->has_radiators())
        equation_.radiation->add_returned_heat(whole_parts_.totals(residual), residual);
    if (petsc_) {
        is_hopeless_ = petsc_->solve(residual, correction, 0.01) == PetscSolver::most_steps && fell_back_;
        return;
    }
    const auto smooth = [&](Sweep order) {
        sweep(sub_, sub_.cells(), work_.matrix, residual, correction, order);
        sub_.exchange(correction);
        update_seam_inflow(sub_, work_.matrix, correction, residual);
    };
    smooth(Sweep::forward_from_zero);

    // A coarse cell that mixes a solid with the air around it cannot warm the solid alone, so solids get their own.
    if (solids_) {
        equation_.parts.pass_to_bases(correction, residual);
        mark_solids();
        solids_->correct(residual, correction);
        equation_.parts.pass_to_fluid(correction, residual);
        smooth(Sweep::forward);
    }
    all_cells_.correct(residual, correction);
    smooth(Sweep::backward);
    whole_parts_.correct(work_.matrix, residual, correction);
    update_seam_inflow(sub_, work_.matrix, correction, residual);
    smooth(Sweep::forward);
    withdraw_seam_inflow(sub_, work_.matrix, residual);
}

bool EnergySolver::shorten_overshoot() {
    // The best length of a correction z for the residual r is z.r / z.Az. Beyond twice that, the error grows.
    const StencilRows rows(sub_, work_.matrix);
    Real* z = work_.vectors[0].data();
    Real* product = work_.vectors[1].data();
    for_each_cell(sub_, sub_.cells(), [=](Cell cell) { product[cell.c] = rows.times(z, cell.c); });
    add_seam_product(sub_, work_.matrix, work_.vectors[0], -1, work_.vectors[1]);
    const auto along = [&](const Real* vector) {
        return sum_over_cells(sub_, sub_.cells(), [=](Cell cell) { return z[cell.c] * vector[cell.c]; });
    };
    std::array sums{along(work_.rhs.data()), along(product)};
    sub_.ranks().sum(sums);
    if (sums[1] <= 2 * sums[0]) return false;
    const auto length = static_cast<Real>(sums[0] > 0 ? sums[0] / sums[1] : 0);
    for_each_cell(sub_, sub_.cells(), [=](Cell cell) { z[cell.c] *= length; });
    return true;
}

bool EnergySolver::fall_back() {
    if (petsc_) return false;
    overshoots_ = levels_uses_ = 0;
    if (solids_) solids_->become_cautious();
    if (all_cells_.become_cautious()) return true;
    if (!PetscSolver::can_take(sub_)) return false;
    fell_back_ = true;
    petsc_ = boomer_amg(sub_);
    return true;
}

double EnergySolver::apply_correction() {
    constexpr Real overflow = std::numeric_limits<Real>::max();
    // No single cell of fluid is reported, and those in eddies are the last to settle.
    constexpr Real fluid_weight = 0.1_r;
    if (equation_.radiation) equation_.radiation->limit(equation_.temperature, work_.vectors[0]);
    const double largest =
        max_over_cells(sub_, sub_.cells(),
                       [=, part = equation_.model.part.data(), temperature = equation_.temperature.data(),
                        correction = work_.vectors[0].data()](Cell cell) {
                           temperature[cell.c] += correction[cell.c];
                           return smaller(std::abs(correction[cell.c]) * select(part[cell.c] == 0, fluid_weight, 1.0_r),
                                          overflow);  // a NaN counts as an overflow
                       });
    equation_.spread_temperature();
    return sub_.ranks().max(largest);
}

std::array<double, 2> EnergySolver::extremes() const {
    constexpr double offset = 1e4;  // makes every term positive
    const auto most = [&](double sign) {
        return max_over_cells(sub_, sub_.cells(), [&](Cell cell) {
            return equation_.solved[cell.c] * (offset + sign * equation_.temperature[cell.c]);
        });
    };
    std::array found{most(-1), most(1)};
    sub_.ranks().max(found);
    return {offset - found[0], found[1] - offset};
}

void EnergySolver::refresh_coolant() {
    if (equation_.loop != nullptr) coolant_change_ = equation_.loop->solve_flow();
}

bool EnergySolver::balances(double imbalance, double tolerance, Aim aim) {
    constexpr double rounding = 50 * std::numeric_limits<Real>::epsilon();
    const double gross = heat_ledger(equation_).gross_w + 1e-12;
    if (imbalance > std::clamp(0.2 * tolerance, rounding, 2e-4) * gross) return false;
    if (aim == Aim::temperatures) return true;
    const Model& model = equation_.model;
    const std::vector<double>& residuals = whole_parts_.totals(work_.rhs);
    for (std::size_t n = 0; n < residuals.size(); ++n) {
        const double power = std::abs(model.operating.watts(model.content.blocks[n], equation_.step.time));
        if (std::abs(residuals[n]) > std::max(tolerance * (power > 0 ? power : 0.01 * gross), rounding * gross))
            return false;
    }
    return true;
}

bool EnergySolver::iterate(double tolerance, Aim aim) {
    constexpr int most_cycles = 200;
    const double ambient = equation_.model.domain.temperature;
    prepare();
    mixer_.restart();
    int settled_cycles = 0;
    double scale = 0;
    for (int cycle = 0; cycle < most_cycles; ++cycle) {
        double imbalance = std::abs(equation_.residual());
        if (equation_.radiation && equation_.radiation->has_drifted()) {
            equation_.assemble(*equation_.flow);
            prepare();
            mixer_.restart();
            imbalance = std::abs(equation_.residual());
        }
        if (settled_cycles >= 2 && coolant_change_ <= 0.1 * tolerance && balances(imbalance, tolerance, aim)) {
            return true;
        }
        precondition();
        mixer_.mix(work_.vectors[0]);
        const double change = apply_correction();
        if (change > 1e6 || is_hopeless_) return false;
        refresh_coolant();
        if (cycle < 2 || cycle % 4 == 0) {
            const auto [low, high] = extremes();
            scale = std::max(
                {high - low, 0.01 * std::abs(high - ambient), 0.01 * equation_.heating.largest_held_rise(), 1e-6});
        }

        settled_cycles = change <= 0.3 * tolerance * scale ? settled_cycles + (change == 0 ? 2 : 1) : 0;
    }
    return false;
}

bool EnergySolver::solve(const FlowState& flow, double tolerance, Aim aim) {
    constexpr int most_rounds = 12;
    for (int round = 0; round < most_rounds; ++round) {
        if (!solve_once(flow, tolerance, aim)) return false;
        if (equation_.conduction.staleness(equation_.temperature, work_.matrix) <= std::max(tolerance, 1e-4)) break;
    }
    return true;
}

void EnergySolver::guess(const FlowState& flow) {
    constexpr int cycles = 5;
    equation_.assemble(flow);
    prepare();
    mixer_.restart();
    for (int cycle = 0; cycle < cycles; ++cycle) {
        equation_.residual();
        precondition();
        mixer_.mix(work_.vectors[0]);
        if (apply_correction() < 1e4) continue;
        work_.clear();
        return equation_.reset_temperature();
    }
}

bool EnergySolver::solve_once(const FlowState& flow, double tolerance, Aim aim) {
    while (true) {
        equation_.assemble(flow);
        if (iterate(tolerance, aim)) return true;
        if (!fall_back()) return false;
        if (const auto [low, high] = extremes(); !(high - low < 1e4)) {
            work_.clear();
            equation_.reset_temperature();
        }
    }
}

double EnergySolver::relax(const FlowState& flow, Real least_rate) {
    equation_.assemble(flow, equation_.step.is_steady() ? std::optional(least_rate) : std::nullopt);
    // Once a steady run is under way, its matrix changes little from one correction to the next.
    constexpr int under_way = 20;
    prepare(equation_.step.is_steady() && ++relaxations_ > under_way && levels_uses_ % 4 != 0 && overshoots_ == 0);
    ++levels_uses_;
    equation_.residual();
    precondition();
    // Coarse cells that straddle many thin fins can make the cycle unstable, and here no mixing holds it.
    constexpr int most_overshoots = 4;
    if (!petsc_) overshoots_ = std::max(0, overshoots_ + (shorten_overshoot() ? 1 : -1));
    if (overshoots_ == most_overshoots) fall_back();
    refresh_coolant();
    return apply_correction();
}

}  // namespace rackflow
