#include "solver/flow/flow_solver.hpp"

#include "solver/flow/boundary_values.hpp"

namespace rackflow {
namespace {

constexpr int startup_iterations = 10;
constexpr int settled_iterations = 20;  // by when the start from rest is forgotten

bool draws_fluid_out(const Boundary& boundary) {
    if (boundary.type != Boundary::Type::inlet || boundary.fields) return false;
    const auto leaves = [&](const Vec3& velocity) {
        return inward(boundary.side) * velocity[axis_of(boundary.side)] < 0;
    };
    const auto is_negative = [](const CurvePoint& point) { return point.y < 0; };
    return (boundary.velocity && leaves(*boundary.velocity)) ||
           (boundary.flow && std::ranges::any_of(boundary.flow->points(), is_negative)) ||
           (boundary.profile && std::ranges::any_of(boundary.profile->points, leaves, &InletProfile::Point::velocity));
}

}  // namespace

FlowSolver::FlowSolver(const Model& model, const Spaces& spaces, const WallLaw& law, MakeTurbulence make_turbulence,
                       Workspace& work, StageClock& clock)
    : model_(model),
      spaces_(spaces),
      clock_(clock),
      state_(model.sub.size()),
      forces_(model, law),
      face_laws_(model),
      transport_(model, work),
      momentum_(model, transport_, work, forces_, face_laws_),
      pressure_(model, spaces, work),
      turbulence_(spaces.any_moving ? make_turbulence(turbulence_inputs(law, work))
                                    : std::make_unique<TurbulenceModel>()),
      viscosity_(model.domain.fluid, &FluidProperties::viscosity),
      driving_speed_(rackflow::driving_speed(model, 0)),
      sucks_gas_(model.is_gas() && std::ranges::any_of(model.content.boundaries, draws_fluid_out)) {
    set_ambient_properties();
}

void FlowSolver::set_ambient_properties() {
    state_.molecular_viscosity.fill(static_cast<Real>(model_.fluid.viscosity));
    if (!model_.is_gas()) return;
    state_.volume_ratio = RealField(model_.sub.size());
    state_.volume_ratio.fill(1);
}

void FlowSolver::impose_boundaries(double time) {
    impose_boundary_values(model_, time, state_);
    balance_closed_spaces(model_, spaces_, state_);
}

bool FlowSolver::depends_on_temperature() const {
    const bool buoyant = model_.domain.gravity.value_or(Vec3{}) != Vec3{} && model_.fluid.expansion != 0;
    return spaces_.any_moving && (buoyant || model_.domain.fluid.is_liquid());
}

void FlowSolver::start(double relaxation) {
    if (iterations_ > 0) state_ = FlowState(model_.sub.size());
    set_ambient_properties();
    state_.viscosity.copy_from(state_.molecular_viscosity);
    stepping_ = {.relaxation = static_cast<Real>(relaxation)};
    iterations_ = 0;
    fastest_ = 0;
    impose_boundaries(0);
    if (!spaces_.any_moving) return;
    pressure_.couple_evenly();
    pressure_.project(state_, 1e-2, false);
    turbulence_->start(state_, driving_speed_);
    spread_viscosity(model_, state_);
}

void FlowSolver::start_from(const std::function<RealField(const std::string&, int)>& read,
                            const Field<double>& temperature) {
    if (!spaces_.any_moving) return;
    const Subdomain& sub = model_.sub;
    const Flags* flags = model_.flags.data();
    follow(temperature, state_);
    for_each_axis([&](auto axis) {
        RealField centres = read("velocity", axis);
        if (centres.empty()) return;
        visit_cells(sub, sub.cells(), [&](Cell cell) { centres[cell.c] /= volume_ratio_at(state_, cell.c); });
        sub.exchange(centres);
        model_.seam_values.share(centres);
        const AxisValues& width = model_.metrics.width[axis];
        Real* u = state_.velocity[axis].data();
        for_each_cell(sub, sub.faces(axis), [&, back = sub.stride(axis)](Cell cell) {
            const int at = cell[axis];
            const Real mean =
                (centres[cell.c - back] * width[at - 1] + centres[cell.c] * width[at]) / (width[at - 1] + width[at]);
            u[cell.c] = select(has(flags[cell.c], flag::solved(axis)), mean, u[cell.c]);
        });
        spread_velocity(model_, state_, axis);
    });
    const auto take = [&](const std::string& name, RealField& field, const auto& convert) {
        const RealField values = read(name, 0);
        if (values.empty()) return;
        visit_cells(sub, sub.cells(), [&](Cell cell) {
            field[cell.c] = select(has(flags[cell.c], flag::moving), convert(cell.c, values[cell.c]), field[cell.c]);
        });
        sub.exchange(field);
        model_.seam_values.share(field);
    };
    take("pressure", state_.pressure,
         [&](Index /*c*/, Real value) { return value - static_cast<Real>(state_.pressure_datum); });
    take("viscosity_ratio", state_.viscosity,
         [&](Index c, Real ratio) { return state_.molecular_viscosity[c] * (1 + larger(ratio, 0.0_r)); });
    turbulence_->for_each_field([&](const TurbulenceField& field) {
        take(field.name, field.values, [&](Index c, Real value) {
            return value > 0 ? value / field.true_over_held(state_, c) : field.values[c];
        });
    });
    spread_viscosity(model_, state_);
    spread_pressure(model_, state_);
    fastest_ = pressure_.project(state_, 0.1, false);
    iterations_ = settled_iterations;
    if (!has_unbalanced_pressure(temperature)) return;
    for_each_cell(sub, sub.cells(), [&](Cell cell) { state_.pressure[cell.c] = 0; });
    spread_pressure(model_, state_);
    iterations_ = 1;
}

void FlowSolver::take_as_settled() {
    impose_boundaries(0);
    iterations_ = settled_iterations;
    pressure_.couple_evenly();
    fastest_ = pressure_.project(state_, 0.1, false);
}

double FlowSolver::try_momentum_step(const Field<double>& temperature) {
    const Subdomain& sub = model_.sub;
    set_stepping();
    forces_.update(state_, stepping_);
    face_laws_.update(state_, stepping_);
    RealField kept(sub.size());
    double fastest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (!spaces_.moves_along[axis]) continue;
        RealField& u = state_.velocity[axis];
        kept.copy_from(u);
        momentum_.predict(axis, state_, temperature, stepping_, pressure_.coupling(axis));
        fastest =
            std::max(fastest, max_over_cells(sub, sub.faces(axis), [&](Cell cell) { return std::abs(u[cell.c]); }));
        u.copy_from(kept);
        if (!model_.varies_along(axis)) pressure_.coupling(axis).fill(0);
    }
    return fastest;
}

bool FlowSolver::has_unbalanced_pressure(const Field<double>& temperature) {
    const double fastest = try_momentum_step(temperature);
    pressure_.couple_evenly();
    return model_.sub.ranks().max(fastest) > 3 * std::max(fastest_, driving_speed_);
}

void FlowSolver::persist(Archive& archive) {
    state_.persist(archive, model_.sub, "");
    for (int axis = 0; axis < 3; ++axis)
        archive.field(std::string("old_velocity_") + "xyz"[axis], model_.sub, momentum_.history[axis].old);
    turbulence_->persist(archive);
    archive.scalars("flow_pace", iterations_, fastest_, driving_speed_, stepping_.relaxation);
}

void FlowSolver::begin_step(const TimeStep& step) {
    stepping_.step = step;
    driving_speed_ = std::max(driving_speed_, rackflow::driving_speed(model_, step.time));
    for (int axis = 0; axis < 3; ++axis) momentum_.history[axis].push(state_.velocity[axis]);
    turbulence_->begin_step();
    impose_boundaries(step.time);
}

void FlowSolver::set_stepping() {
    const bool starting = stepping_.step.is_steady() && iterations_ < startup_iterations;
    stepping_.startup_speed = starting ? static_cast<Real>(driving_speed_ * std::pow(0.5, iterations_)) : 0;
    // A step in pseudo-time lets the fluid cross the domain a few times at most.
    const double speed = std::max({0.2 * fastest_, 3 * driving_speed_ * std::pow(0.8, iterations_), 1e-9});
    stepping_.least_rate = stepping_.step.is_steady() ? static_cast<Real>(speed / model_.longest_side()) : 0;
}

double FlowSolver::set_density(const Field<double>& temperature, FlowState& flow) const {
    const Subdomain& sub = model_.sub;
    const auto [coldest, hottest] = model_.domain.fluid.valid_range();
    const auto ratio_at = [low = coldest, high = hottest, celsius = temperature.data(),
                           per_kelvin = model_.fluid.expansion](Index c) RACKFLOW_INLINE {
        return static_cast<Real>((smaller(larger(celsius[c], low), high) + zero_celsius) * per_kelvin);
    };
    if (flow.volume_ratio.empty()) flow.volume_ratio.copy_from(state_.volume_ratio);
    Real* ratio = flow.volume_ratio.data();
    std::array<double, 2> sums{};
    if (lags_temperature()) {
        const CentreVelocity velocity(sub, flow);
        const auto weight = [&](Cell cell)
                                RACKFLOW_INLINE { return velocity.speed(cell.c) * model_.metrics.volume(cell); };
        sums = {
            sum_over_cells(sub, sub.cells(),
                           [&](Cell cell) { return weight(cell) * std::abs(ratio_at(cell.c) / ratio[cell.c] - 1); }),
            sum_over_cells(sub, sub.cells(), weight)};
        sub.ranks().sum(sums);
    }
    for_each_index(sub.size(), sub.size(), [=](Index c) { ratio[c] = ratio_at(c); });
    return sums[1] > 0 ? sums[0] / sums[1] : 0;
}

double FlowSolver::follow(const Field<double>& temperature, FlowState& flow) {
    if (model_.domain.fluid.law == Fluid::Law::constant) return 0;
    Real* molecular = flow.molecular_viscosity.data();
    Real* total = flow.viscosity.data();
    for_each_cell(model_.sub, model_.sub.cells(), [&](Cell cell) {
        const Real present = viscosity_(temperature[cell.c]);
        total[cell.c] = present + larger(total[cell.c] - molecular[cell.c], 0.0_r);
        molecular[cell.c] = present;
    });
    model_.sub.exchange(flow.molecular_viscosity);
    spread_viscosity(model_, flow);
    return model_.is_gas() ? set_density(temperature, flow) : 0;
}

bool FlowSolver::hold_periodic_flow(int component, const RealField& coupling) {
    const auto side = std::ranges::find_if(model_.content.boundaries, [&](const Boundary& boundary) {
        return boundary.type == Boundary::Type::periodic && axis_of(boundary.side) == component && boundary.flow;
    });
    if (side == model_.content.boundaries.end()) return false;
    const double wanted = inward(side->side) * side->flow.value_or(0).at(stepping_.step.time);
    // The drive is a uniform pressure gradient, so the pressure equation's couplings say how each face responds.
    const Subdomain& sub = model_.sub;
    Real* u = state_.velocity[component].data();
    const auto volume = [&](const Cell& cell) {
        const auto half = [&](int back) {
            return model_.part[cell.c - back * sub.stride(component)] >= 0
                       ? model_.metrics.width[component][cell[component] - back] / 2
                       : 0;
        };
        return (half(1) + half(0)) * model_.metrics.area(component, cell);
    };
    const auto response = [&](const Cell& cell) {
        return coupling[cell.c] * model_.metrics.gap[component][cell[component]] / model_.metrics.area(component, cell);
    };
    std::array sums{
        sum_over_cells(sub, sub.cells(),
                       [&](Cell cell) { return u[cell.c] * volume_ratio_at(state_, cell.c) * volume(cell); }),
        sum_over_cells(sub, sub.cells(), [&](Cell cell) { return response(cell) * volume(cell); })};
    sub.ranks().sum(sums);
    const double change = (wanted * model_.domain.box.size(component) - sums[0]) / sums[1];
    state_.drive[component] += change;
    for_each_cell(sub, sub.cells(), [&](Cell cell) { u[cell.c] += static_cast<Real>(change) * response(cell); });
    spread_velocity(model_, state_, component);
    return true;
}

void FlowSolver::predict(int component, const Field<double>& temperature) {
    momentum_.predict(component, state_, temperature, stepping_, pressure_.coupling(component));
    hold_periodic_flow(component, pressure_.coupling(component));
    if (!model_.varies_along(component)) pressure_.coupling(component).fill(0);
}

double FlowSolver::iterate(const Field<double>& temperature) {
    if (!spaces_.any_moving) return 0;
    set_stepping();
    // Once under way, coefficients change slowly: the turbulence and the walls' friction are renewed every second
    // iteration, and the pressure's coarse levels every fourth. The next iteration mends what a rough projection
    // leaves.
    const bool under_way = stepping_.step.is_steady() && iterations_ >= settled_iterations;
    {
        const auto timed = clock_.start("turbulence");
        if (depends_on_temperature()) follow(temperature, state_);
        if (sucks_gas_) impose_boundaries(stepping_.step.time);
        const bool keep_turbulence = under_way && iterations_ % 2 != 0;
        forces_.update(state_, stepping_, keep_turbulence);
        if (!keep_turbulence) {
            if (iterations_ > 0) turbulence_->update(state_, stepping_);
            spread_viscosity(model_, state_);
        }
    }
    {
        const auto timed = clock_.start("momentum");
        face_laws_.update(state_, stepping_);
        for (int component = 0; component < 3; ++component) {
            if (spaces_.moves_along[component]) predict(component, temperature);
        }
    }
    const auto timed = clock_.start("pressure");
    pressure_.update(under_way && iterations_ % 4 != 0);
    fastest_ = pressure_.project(state_, under_way ? 0.5 : (iterations_ < 3 ? 0.02 : 0.2), true);
    ++iterations_;
    return fastest_;
}

Vec3 FlowSolver::fastest_place() const {
    struct Place {
        double speed = -1;
        Vec3 at{};
    } own;
    const CentreVelocity velocity(model_.sub, state_);
    visit_cells(model_.sub, model_.sub.cells(), [&](Cell cell) {
        if (model_.part[cell.c] >= 0 && velocity.speed(cell.c) > own.speed)
            own = {velocity.speed(cell.c), centre_of(model_, cell)};
    });
    return std::ranges::max(model_.sub.ranks().gather_all(std::vector{own}), {}, &Place::speed).at;
}

void FlowSolver::conserve_mass(FlowState& flow, double tolerance) {
    if (!spaces_.any_moving) return;
    if (pressure_.solver().is_released()) {
        try_momentum_step({});
        pressure_.update();
    }
    pressure_.project(flow, tolerance, false);
}

void FlowSolver::release_coefficients() {
    forces_.release();
    pressure_.solver().release();
}

}  // namespace rackflow
