#pragma once

#include "solver/control/feedback.hpp"
#include "solver/flow/flow_solver.hpp"
#include "solver/heat/energy_solver.hpp"
#include "solver/run/continuation.hpp"

namespace rackflow {

class Eddies;

/// The fluid and the solids of a case on one rank, with the coolant loop that they may be joined to.
struct System {
    /// Collective. `loop` may be null. Throws InputError.
    System(const Case& content, const Placement& grid, const OperatingPoint& operating, Subdomain sub,
           CoolantLoop* loop, StageClock& stages);
    ~System();

    /// After FlowSolver::start.
    void start_from(const StartingFields& fields);
    /// Takes over the flow and the temperatures of a system on the same cells. After FlowSolver::start.
    void copy_state_of(System& other);
    void copy_fan_losses_of(const System& other);
    /// Gives the fluid the properties of the last solve of energy. Returns the relative change in its density.
    double follow_temperature();
    /// After a feedback has changed the operating point.
    void refresh_sources();
    /// A steady run solves forced flow and heat in long turns. Each gives back its working memory for the other's.
    enum class Turn : std::uint8_t { flow, heat };
    void begin_turn(Turn next);
    void persist(Archive& archive);

    StageClock& clock;
    Model model;
    Spaces spaces;
    WallLaw law;
    Workspace work;
    FlowSolver flow;
    EnergyEquation energy;
    EnergySolver heat;
    Feedbacks feedbacks;
    FlowState mean_flow;             // of a swinging flow; empty otherwise
    std::unique_ptr<Eddies> eddies;  // null unless a run resolves them
    std::optional<Turn> turn;

    /// The flow that the results are about.
    FlowState& reported_flow() { return mean_flow.pressure.empty() ? flow.state() : mean_flow; }
    const FlowState& reported_flow() const { return mean_flow.pressure.empty() ? flow.state() : mean_flow; }
};

inline bool resolves_eddies(const System& system) {
    return system.model.domain.turbulence == Turbulence::les && system.spaces.any_moving;
}

}  // namespace rackflow
