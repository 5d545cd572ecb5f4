// Solves the energy equation, coolant and limiter included, by defect correction under Anderson mixing.
#pragma once

#include "solver/heat/energy_equation.hpp"
#include "solver/heat/part_correction.hpp"
#include "solver/linear/anderson.hpp"
#include "solver/linear/multigrid.hpp"
#include "solver/linear/petsc_solver.hpp"

namespace rackflow {

/// Every member function is collective. PETSc preconditions when the command line has options with the prefix
/// `energy_`, or when the multigrid stalls.
class EnergySolver {
public:
    enum class Aim : std::uint8_t { temperatures, ledger };

    explicit EnergySolver(EnergyEquation& equation);

    /// Iterates until temperatures move by less than `tolerance` of their range, and the heat balances.
    /// Returns whether that was reached. The workspace then still holds the matrix.
    /// With `Aim::ledger`, each solid's own heat balances to the tolerance too.
    bool solve(const FlowState& flow, double tolerance, Aim aim = Aim::temperatures);
    /// A few cycles towards the temperatures of a flow that is itself far from settled.
    void guess(const FlowState& flow);
    /// One correction, taken in turn with the flow's. Returns its largest change of a temperature.
    double relax(const FlowState& flow, Real least_rate);
    /// Over the cells that carry heat: the lowest and the highest temperature; low > high if there is none.
    std::array<double, 2> extremes() const;

    /// For another equation to borrow between solves.
    Multigrid& multigrid() { return all_cells_; }
    AndersonMixer& mixer() { return mixer_; }

    std::int64_t cycles() const { return cycles_; }
    bool fell_back() const { return fell_back_; }

private:
    void prepare(bool keep_coarse_levels = false);
    /// 1 in the solids' solved cells. It borrows a vector that each residual overwrites.
    const RealField& mark_solids();
    void precondition();
    /// Returns whether the correction would have made the error grow.
    bool shorten_overshoot();
    /// Makes the multigrids cautious, and the next time hands over to BoomerAMG. Returns false if neither is left.
    bool fall_back();
    double apply_correction();
    bool iterate(double tolerance, Aim aim);
    bool solve_once(const FlowState& flow, double tolerance, Aim aim);
    bool balances(double imbalance, double tolerance, Aim aim);
    void refresh_coolant();

    EnergyEquation& equation_;
    const Subdomain& sub_;
    Workspace& work_;
    PartCorrection whole_parts_;
    Multigrid all_cells_;
    std::unique_ptr<Multigrid> solids_;
    std::unique_ptr<PetscSolver> petsc_;
    AndersonMixer mixer_;
    double coolant_change_ = 0;
    std::int64_t cycles_ = 0;
    int relaxations_ = 0;
    int levels_uses_ = 0;  // relaxations on the present coarse levels
    int overshoots_ = 0;   // less the good corrections since
    bool fell_back_ = false;
    bool is_hopeless_ = false;  // the last cycle stalled even under BoomerAMG
};

}  // namespace rackflow
