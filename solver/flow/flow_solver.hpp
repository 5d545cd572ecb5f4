// One outer iteration of the flow: SIMPLEC on a staggered grid.
#pragma once

#include "solver/flow/face_laws.hpp"
#include "solver/flow/momentum.hpp"
#include "solver/flow/pressure.hpp"
#include "solver/flow/turbulence.hpp"
#include "solver/linear/stage_clock.hpp"
#include "solver/model/fluid_table.hpp"

namespace rackflow {

/// Every member function is collective.
class FlowSolver {
public:
    FlowSolver(const Model& model, const Spaces& spaces, const WallLaw& law, MakeTurbulence make_turbulence,
               Workspace& work, StageClock& clock);

    /// Starts from potential flow between the inlets and the openings.
    void start(double relaxation);
    /// Then takes over the output fields of another run, which `read` gives by name and component.
    /// A pressure that does not fit this case is left out.
    void start_from(const std::function<RealField(const std::string&, int)>& read, const Field<double>& temperature);
    /// Says that the state has been replaced by a settled one, so that it needs no gentle start.
    void take_as_settled();
    void persist(Archive& archive);
    /// Starts a time step from the present state.
    void begin_step(const TimeStep& step);
    /// Gives the fluid the density and the viscosity of its temperature, whose ghosts are current. Returns the
    /// relative change in density, as a mean by mass flow.
    double follow(const Field<double>& temperature, FlowState& flow);
    /// Where the flow `depends_on_temperature`, it follows `temperature` first.
    /// Returns the largest speed through a face, which is huge after an overflow.
    double iterate(const Field<double>& temperature);
    /// Removes what the iterations left of the imbalance of mass.
    void conserve_mass(FlowState& flow, double tolerance);
    /// Gives back the memory of the coefficients, which are found anew from the state when they are next needed.
    /// `conserve_mass` finds them without a temperature, so it cannot follow if the flow `depends_on_temperature`.
    void release_coefficients();

    FlowState& state() { return state_; }
    const FlowState& state() const { return state_; }
    CellForces& forces() { return forces_; }
    const CellForces& forces() const { return forces_; }
    TurbulenceInputs turbulence_inputs(const WallLaw& law, Workspace& work) {
        return {model_, law, forces_, transport_, pressure_.solver(), work};
    }
    TurbulenceModel& turbulence() { return *turbulence_; }
    const PoissonSolver& pressure_solver() const { return pressure_.solver(); }
    /// Whether it does so strongly enough that flow and heat take turns: through buoyancy, or a liquid's viscosity.
    bool depends_on_temperature() const;
    /// Whether it is forced gas, whose density need follow the temperature only now and then.
    bool lags_temperature() const { return model_.is_gas() && spaces_.any_moving && !depends_on_temperature(); }
    /// The speed that the case suggests, at any of its times.
    double driving_speed() const { return driving_speed_; }
    /// Whether the last iteration left a speed that nothing in the case can explain.
    bool has_blown_up() const { return fastest_ > 1e4 * driving_speed_ && fastest_ > 0; }
    /// The centre of the cell with the largest speed.
    Vec3 fastest_place() const;
    Real least_rate() const { return stepping_.least_rate; }

private:
    friend class Projection;  // the other way to advance the same state

    /// Whether a first guess holds a jump of pressure where this case has no wall or fan. The next momentum step would
    /// then multiply the speed.
    bool has_unbalanced_pressure(const Field<double>& temperature);
    /// Fills the pressure's couplings by a step of momentum that is then taken back. Returns its largest speed here.
    double try_momentum_step(const Field<double>& temperature);
    void set_stepping();
    void set_ambient_properties();
    void impose_boundaries(double time);
    double set_density(const Field<double>& temperature, FlowState& flow) const;
    void predict(int component, const Field<double>& temperature);
    /// Returns false if no flow is held along the component.
    bool hold_periodic_flow(int component, const RealField& coupling);

    const Model& model_;
    const Spaces& spaces_;

    StageClock& clock_;
    FlowState state_;
    CellForces forces_;
    FaceLaws face_laws_;
    Transport transport_;
    Momentum momentum_;
    PressureCorrection pressure_;
    std::unique_ptr<TurbulenceModel> turbulence_;

    FluidTable viscosity_;

    Stepping stepping_;
    double driving_speed_;
    double fastest_ = 0;
    int iterations_ = 0;
    bool sucks_gas_ = false;  // an inlet draws a volume out, whose mass follows the density
};

}  // namespace rackflow
