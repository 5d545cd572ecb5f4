// Walls and objects, reduced to two coefficients in each cell for each component:
//     force on the cell's fluid = push - drag * velocity.
#pragma once

#include "solver/flow/stepping.hpp"
#include "solver/model/flow_state.hpp"
#include "solver/model/wall_law.hpp"

namespace rackflow {

/// A cell of moving fluid beside one or more walls, and what the wall law says there, as means over those walls.
struct WallCell {
    Cell cell;
    std::uint8_t sides = 0;  // a bit for each
    bool has_moving_wall = false;
    std::int32_t gaps = -1;  // its place in the list of narrow gaps by axis; -1 if it has none
    Real inverse_distance = 0;
    Real stress = 0;      // over the density
    Real shear_rate = 0;  // at the cell's centre
};

class CellForces {
public:
    CellForces(const Model& model, const WallLaw& law);

    /// Fills the ghost below each rank's first cell too. `keep_walls` lets the walls' friction be that of the last
    /// call.
    void update(const FlowState& flow, const Stepping& stepping, bool keep_walls = false);
    /// Gives back the memory of the drag until the next update.
    void release();

    const std::vector<WallCell>& wall_cells() const { return wall_cells_; }
    const RealField& drag(int axis) const { return drag_[axis]; }
    /// Empty unless a wall moves or a fan swirls.
    const RealField& push(int axis) const { return push_[axis]; }

private:
    void find_wall_cells();
    void clear();
    void add_wall(const FlowState& flow, WallCell& wall);

    const Model& model_;
    const WallLaw& law_;
    std::vector<WallCell> wall_cells_;
    std::vector<std::int32_t> cleared_walls_;  // those whose forces `clear` wipes
    std::vector<std::array<int, 3>> wall_gaps_;
    bool has_friction_ = false;
    AxisFields drag_;
    AxisFields push_;
};

}  // namespace rackflow
