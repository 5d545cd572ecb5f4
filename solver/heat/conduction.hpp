// The conductance of every face, in W/K: two half cells in series, with a contact, a film or a wall law between.
#pragma once

#include "mesh/sparse_field.hpp"
#include "solver/heat/heat_network.hpp"
#include "solver/heat/solids.hpp"
#include "solver/linear/stencil.hpp"
#include "solver/model/flow_state.hpp"
#include "solver/model/fluid_table.hpp"
#include "solver/model/wall_law.hpp"

namespace rackflow {

class Conduction {
public:
    Conduction(const Model& model, const WallLaw& law);

    /// Sets the matrix's couplings: conduction, and upwind convection. `scratch` is overwritten.
    void assemble(const FlowState& flow, const Field<double>& temperature, Stencil& matrix, RealField& scratch);
    /// The conductances at walls follow the temperatures. This is the share by which they are out of date. Collective.
    double staleness(const Field<double>& temperature, const Stencil& matrix) const;
    const Solids& solids() const { return solids_; }
    const WallLaw& wall_law() const { return law_; }

    /// From the centre of a cell to its own surface on one side, in K m^2/W.
    double inner_resistance(const Cell& cell, int side, const FlowState& flow, const Field<double>& temperature) const;
    /// From the centre of a solid's cell, or from beyond a wall, to the outside of its contact on one side.
    double resistance_to_face(const Cell& cell, int side) const;

private:
    /// A face between fluid and a solid or a wall. The fluid's cell may be a ghost.
    struct WettedFace {
        Cell fluid;
        int side;
        Real resistance_behind;
        int gap;                // its number among the narrow gaps, or -1
        Real conductivity = 0;  // of the fluid, at the last assembly
    };
    /// Moving fluid in a gap of one cell, with the resistance behind each of its two walls.
    struct Slit {
        int gap;
        std::array<Real, 2> resistance_behind;
    };

    void find_faces(int axis, RealField& dry);
    void remove_baffled_faces(AxisFields& dry);
    void find_slits();
    double own_resistance(const Cell& cell, int side) const;
    double solid_resistance(const Cell& cell, int side) const;
    Real film_resistance(const Cell& cell, int side, int gap, const FlowState& flow, Real conductivity) const;
    /// The heat flux into a slit through each wall.
    std::array<Real, 2> wall_fluxes(const Slit& slit, const Field<double>& temperature) const;

    const Model& model_;
    const WallLaw& law_;
    Solids solids_;
    FluidTable conductivity_;
    Real flat_plate_squared_;  // Nu^2 / Re of a laminar boundary layer
    FaceLayers layers_;
    std::array<SparseField, 3> dry_;  // of faces that no fluid touches, which never change
    std::vector<WettedFace> wetted_;
    std::vector<Slit> slits_;
    std::vector<Real> absorption_;  // by narrow gap; see absorption_of
};

}  // namespace rackflow
