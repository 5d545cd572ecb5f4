#include "solver/flow/cell_forces.hpp"

#include <utility>

namespace rackflow {
namespace {

/// A wall's stress over the viscosity and the cell's speed, in a narrow gap.
RACKFLOW_INLINE inline Real gap_gradient(const NarrowGap& gap, const WallLaw& law, const CentreVelocity& velocity,
                                         Real speed, Real inverse_kinematic) {
    constexpr Real apparent_friction = 3.44_r / 2;  // Fanning's f Re = 3.44 sqrt(Re D / L) near the mouth
    const Real turbulent = law.wall_viscosity(speed * gap.stretch * gap.mean_distance * inverse_kinematic);
    const Real rate =
        gap.flushing_rate(velocity((gap.axis + 1) % 3, gap.cell.c), velocity((gap.axis + 2) % 3, gap.cell.c));
    const Real entrance = apparent_friction * apparent_friction * rate * inverse_kinematic;
    // In a gap that snapping has widened, the fluid is really faster, and its walls act on less of it.
    return gap.stretch * gap.stretch * NarrowGap::with_entrance(gap.corners / gap.mean_distance, turbulent, entrance);
}

}  // namespace

CellForces::CellForces(const Model& model, const WallLaw& law)
    : model_(model), law_(law), drag_(make_axis_fields(model.sub.size())) {
    find_wall_cells();
    const auto moves = [](const Boundary& wall) { return wall.type == Boundary::Type::wall && wall.velocity; };
    if (model.is_pushed || std::ranges::any_of(model.content.boundaries, moves))
        push_ = make_axis_fields(model.sub.size());
}

void CellForces::find_wall_cells() {
    // The friction of a heat sink's outer fins on the fluid between the fins is in the sink's own resistance.
    // A measured curve holds that of all the walls.
    Field<std::int32_t> fin_axes(model_.content.fin_fields.empty() ? 0 : model_.sub.size());
    for (const FinField& fins : model_.content.fin_fields) {
        const std::int32_t axes = fins.curves ? 7 : (fins.pins ? 0 : 1 << across_fins(fins));
        visit_cells(model_.sub, model_.own_cells(fins), [&](Cell cell) { fin_axes[cell.c] = axes; });
    }
    visit_cells(model_.sub, model_.sub.cells(), [&](Cell cell) {
        if (!has(model_.flags[cell.c], flag::moving)) return;
        WallCell found{cell};
        for (int side = 0; side < 6; ++side) {
            const int axis = axis_of(side);
            if (!has(model_.flags[model_.face_of(cell.c, side)], flag::wall(axis))) continue;
            if (has(model_.flags[cell.c], flag::finned) && (fin_axes[cell.c] & (1 << axis)) != 0) continue;
            found.sides |= 1U << side;
            found.has_moving_wall |= wall_velocity_at(model_, model_.neighbour(cell.c, side)) != nullptr;
            found.inverse_distance += 2 * model_.metrics.inverse_width[axis][cell[axis]];
        }
        if (found.sides == 0) return;
        found.inverse_distance /= static_cast<Real>(std::popcount(found.sides));
        const NarrowGaps& gaps = model_.gaps;
        if (const std::array narrow{gaps.find(cell.c, 0), gaps.find(cell.c, 1), gaps.find(cell.c, 2)};
            std::ranges::max(narrow) >= 0) {
            found.gaps = static_cast<std::int32_t>(wall_gaps_.size());
            wall_gaps_.push_back(narrow);
        }
        wall_cells_.push_back(found);
    });
    wall_cells_.shrink_to_fit();
    std::vector<bool> has_drag(model_.sub.size());
    for (const IndexBox& zone : model_.drag_zones)
        visit_cells(model_.sub, zone, [&](Cell cell) { has_drag[cell.c] = true; });
    for (std::int32_t n = 0; n < std::ssize(wall_cells_); ++n) {
        if (wall_cells_[n].has_moving_wall || has_drag[wall_cells_[n].cell.c]) cleared_walls_.push_back(n);
    }
}

void CellForces::release() {
    drag_ = make_axis_fields(model_.sub.size());
    has_friction_ = false;
}

void CellForces::clear() {
    for (const IndexBox& zone : model_.drag_zones) {
        for (RealField& drag : drag_) for_each_cell(model_.sub, zone, [&](Cell cell) { drag[cell.c] = 0; });
    }
    for (RealField& push : push_) push.fill(0);
}

RACKFLOW_INLINE inline void CellForces::add_wall(const FlowState& flow, WallCell& wall) {
    const CentreVelocity velocity(model_.sub, flow);
    const Metrics& metrics = model_.metrics;
    const Cell& cell = wall.cell;
    const Real viscosity = flow.molecular_viscosity[cell.c];
    const Real inverse_kinematic = static_cast<Real>(model_.fluid.density) / viscosity;
    std::array<Real, 3> drag{};
    Real stress = 0;
    Real shear_rate = 0;
    const auto add_side = [&](auto axis, int side) RACKFLOW_INLINE {
        if ((wall.sides & (1U << side)) == 0) return;
        const Vec3* moving = wall.has_moving_wall ? wall_velocity_at(model_, model_.neighbour(cell.c, side)) : nullptr;
        const Real speed = velocity.slip(cell.c, axis, moving);
        const Real reynolds = speed * metrics.width[axis][cell[axis]] / 2 * inverse_kinematic;
        const int gap = wall.gaps < 0 ? -1 : wall_gaps_[wall.gaps][axis];
        const Real gradient = gap < 0 ? law_.wall_viscosity(reynolds) * 2 * metrics.inverse_width[axis][cell[axis]]
                                      : gap_gradient(model_.gaps[gap], law_, velocity, speed, inverse_kinematic);
        const Real friction = viscosity * gradient * metrics.area(axis, cell);
        stress += gradient * speed;
        shear_rate += gradient * speed / law_.local_viscosity(reynolds);
        for (const int along : {(axis + 1) % 3, (axis + 2) % 3}) {
            drag[along] += friction;
            if (moving != nullptr) push_[along][cell.c] += friction * static_cast<Real>((*moving)[along]);
        }
    };
    for_each_axis([&](auto axis) RACKFLOW_INLINE {
        add_side(axis, side_of(axis, false));
        add_side(axis, side_of(axis, true));
    });
    const Real share = 1 / static_cast<Real>(std::popcount(wall.sides));
    wall.stress = stress * share / inverse_kinematic;
    wall.shear_rate = shear_rate * share;
    for (int axis = 0; axis < 3; ++axis) drag_[axis][cell.c] = drag[axis];
}

void CellForces::update(const FlowState& flow, const Stepping& stepping, bool keep_walls) {
    clear();
    const bool all = !std::exchange(has_friction_, true) || !keep_walls;
    const Index count = all ? std::ssize(wall_cells_) : std::ssize(cleared_walls_);
    for_each_index(count, 8 * count, [&](Index n) { add_wall(flow, wall_cells_[all ? n : cleared_walls_[n]]); });
    for (const auto& objects : model_.objects) objects->add_cell_forces(flow, stepping.instant(), drag_, push_);
    for (int axis = 0; axis < 3; ++axis) {
        model_.sub.exchange_along(axis, drag_[axis]);
        model_.seam_values.share_amount(axis, drag_[axis]);
        if (push_[axis].empty()) continue;
        model_.sub.exchange_along(axis, push_[axis]);
        model_.seam_values.share_amount(axis, push_[axis]);
    }
}

}  // namespace rackflow
