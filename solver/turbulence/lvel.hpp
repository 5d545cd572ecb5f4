// The LVEL model of Agonafer, Gan-Li and Spalding (1996), which solves no equation of its own:
//     viscosity / molecular viscosity = dy+/du+ of the wall law, at the local speed and distance to the walls.
#pragma once

#include "solver/flow/turbulence.hpp"
#include "solver/turbulence/models.hpp"
#include "solver/turbulence/wall_distance.hpp"

namespace rackflow {

class Lvel : public TurbulenceModel {
public:
    /// It knows only the turbulence that walls make, so a flow without walls is laminar.
    static std::unique_ptr<TurbulenceModel> make(const TurbulenceInputs& inputs) {
        if (!inputs.model.sub.ranks().any(!inputs.forces.wall_cells().empty())) return TurbulenceModel::make(inputs);
        return std::make_unique<Lvel>(inputs);
    }
    static constexpr TurbulenceTraits traits{
        .name = "lvel",
        .wall = WallConstants{.kappa = 0.417, .roughness = 8.6, .terms = 5},  // its authors'
        .error = {.heat = 0.32, .heat_bias = 0.18, .loss_bias = 0.04, .loss_scatter = 0.10},
        .make = make};

    explicit Lvel(const TurbulenceInputs& inputs)
        : model_(inputs.model), law_(inputs.law), distance_(wall_distance(inputs, WallScale::eddy_size)) {}

    void start(FlowState& flow, double /*speed*/) override { relax(flow, 1); }
    void update(FlowState& flow, const Stepping& stepping) override {
        relax(flow, stepping.relaxation * 0.75_r);  // empirical: more gently than the velocities
    }

private:
    void relax(FlowState& flow, Real share) const {
        const CentreVelocity velocity(model_.sub, flow);
        const auto density = static_cast<Real>(model_.fluid.density);
        Real* viscosity = flow.viscosity.data();
        const Real* molecular = flow.molecular_viscosity.data();
        for_each_cell(model_.sub, model_.sub.cells(), [&](Cell cell) {
            const Index c = cell.c;
            const Real reynolds = density * velocity.speed(c) * distance_[c] / molecular[c];
            viscosity[c] += share * (molecular[c] * law_.local_viscosity(reynolds) - viscosity[c]);
        });
    }

    const Model& model_;
    const WallLaw& law_;
    RealField distance_;
};

}  // namespace rackflow
