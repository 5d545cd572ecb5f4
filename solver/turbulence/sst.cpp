#include "solver/turbulence/sst.hpp"

#include "solver/model/boundary_fields.hpp"
#include "solver/model/fin_channels.hpp"
#include "solver/model/inlet.hpp"
#include "solver/turbulence/wall_distance.hpp"

namespace rackflow {
namespace {

/// A constant of the model near walls and far from them.
struct Blended {
    Real inner;
    Real outer;
    RACKFLOW_INLINE Real operator()(Real inner_share) const { return outer + inner_share * (inner - outer); }
};
constexpr Blended sigma_k{0.85_r, 1};
constexpr Blended sigma_omega{0.5_r, 0.856_r};
constexpr Blended beta{0.075_r, 0.0828_r};
constexpr Blended gamma{5.0_r / 9, 0.44_r};
constexpr Real beta_star = 0.09_r;
constexpr Real a1 = 0.31_r;
constexpr Real production_limit = 10;
constexpr Real kappa = static_cast<Real>(Sst::traits.wall->kappa);
constexpr Real mixing_slope = 0.5477_r * kappa;  // beta*^1/4 kappa
constexpr Real least_k = 1e-20_r;

/// tanh of x >= 0 to 1e-4, by a Pade approximant that vectorises.
RACKFLOW_INLINE inline Real quick_tanh(Real argument) {
    const Real x = smaller(argument, 4.97_r);
    const Real square = x * x;
    return x * (135135 + square * (17325 + square * (378 + square))) /
           (135135 + square * (62370 + square * (3150 + 28 * square)));
}

/// F2, which confines the limit on the shear stress to boundary layers.
RACKFLOW_INLINE inline Real boundary_layer_share(Real k, Real omega, Real kinematic_viscosity, Real inverse_distance) {
    const Real reach =
        larger(2 / beta_star * std::sqrt(k), 500 * kinematic_viscosity * inverse_distance) * inverse_distance / omega;
    const Real argument = smaller(reach, 10.0_r);
    return quick_tanh(argument * argument);
}

void spread(const Model& model, RealField& field) {
    model.sub.exchange(field);
    model.seam_values.share(field);
}

}  // namespace

/// What the two equations share. They are written per unit density.
struct Sst::Equation {
    static constexpr bool has_explicit_flux = false;

    const Sst& owner;
    const FlowState& flow;
    const Stepping& stepping;
    const Real* value;
    const History<Real>& history;
    Blended sigma;

    const Model& model = owner.model_;
    const Metrics& metrics = model.metrics;
    const Real* total = flow.viscosity.data();
    const Real* molecular = flow.molecular_viscosity.data();
    const Real* share = owner.inner_share().data();
    const Real* strain = owner.strain().data();
    Real inverse_density = static_cast<Real>(1 / model.fluid.density);
    Real inertia_share = stepping.inertia_share();

    RACKFLOW_INLINE Real diffusivity(Index c) const {
        return molecular[c] + sigma(share[c]) * (total[c] - molecular[c]);
    }
    RACKFLOW_INLINE Crossing side(int axis, const Cell& cell) const {
        const Real area = metrics.area(axis, cell);
        const Real mean = (diffusivity(cell.c - model.sub.stride(axis)) + diffusivity(cell.c)) * (inverse_density / 2);
        return {area * flow.velocity[axis][cell.c],
                where(model.flags[cell.c], flag::joined(axis), area * mean * metrics.inverse_gap[axis][cell[axis]])};
    }
    /// A positive production and a positive rate of decay keep the value positive.
    RACKFLOW_INLINE SourceTerm balance(const Cell& cell, Real couplings, Real production, Real decay) const {
        const Real volume = metrics.volume(cell);
        return {volume * (production - decay * value[cell.c]),
                volume * decay + inertia_share * (volume * decay + couplings)};
    }
    void add_history(int j, int k, const RowTerms& row) const {
        if (stepping.step.is_steady()) return;
        along_row(model.sub, model.sub.cells(), j, k, [&, rate = RateOfChange(stepping.step, history)](Cell cell) {
            const Real volume = metrics.volume(cell);
            row.add(cell.i, -volume * smaller(rate(cell.c, value[cell.c]), rate.present * value[cell.c]),
                    volume * rate.present);
        });
    }
    /// What enters a cell from an object that stirs has that object's turbulence, and not that of the cell before.
    void add_stirring(int j, int k, const RowTerms& row, double InflowTurbulence::*own) const {
        for (const std::int32_t n : owner.stirred_rows_(j, k)) {
            const auto& [cell, side, turbulence] = owner.stirred_[n];
            const double speed = 1.0 * inward(side) * flow.velocity[axis_of(side)][model.face_of(cell.c, side)];
            if (speed <= 0) continue;
            const auto entering = static_cast<Real>(speed * metrics.area(axis_of(side), cell));
            const Real given = static_cast<Real>(turbulence_of(turbulence->intensity * speed, turbulence->length).*own);
            const Real before = value[model.neighbour(cell.c, side)];
            row.add(cell.i, entering * (given - before),
                    entering * select(before > given, before / (value[cell.c] + 1e-30_r), 0.0_r));
        }
    }
    RACKFLOW_INLINE static void note(const Cell& /*cell*/, Real /*slope*/) {}
    RACKFLOW_INLINE static Real corrected(Real before, Real correction) {
        return larger(before + correction, before / 100);
    }
};

struct Sst::OmegaEquation : Equation {
    const Real* cross = owner.cross_diffusion().data();
    const Real* energy = owner.k_.data();
    const Real* inverse_wall_distance = owner.inverse_distance_.data();

    RACKFLOW_INLINE Real in_sublayer(Index c, Real inverse_distance) const {
        return 6 / beta.inner * molecular[c] * inverse_density * inverse_distance * inverse_distance;
    }
    RACKFLOW_INLINE SourceTerm source(const Cell& cell, Real couplings) const {
        const Index c = cell.c;
        const Real omega = larger(value[c], owner.least_omega_);
        // The limited production of k over the eddy viscosity
        const Real f2 =
            boundary_layer_share(energy[c], omega, molecular[c] * inverse_density, inverse_wall_distance[c]);
        const Real most = production_limit * beta_star / a1 * omega * larger(a1 * omega, f2 * strain[c]);
        const Real decay = beta(share[c]) * omega;  // Newton's linearisation of beta omega^2
        return balance(cell, couplings,
                       gamma(share[c]) * smaller(strain[c] * strain[c], most) + decay * omega + larger(cross[c], 0.0_r),
                       2 * decay + larger(-cross[c], 0.0_r) / omega);
    }
    void amend(int j, int k, const RowTerms& row) const {
        add_history(j, k, row);
        add_stirring(j, k, row, &InflowTurbulence::omega);
        if (!model.content.fin_fields.empty()) {
            visit_cells(model.sub, {{0, j, k}, {model.sub.cells().hi[0], j + 1, k + 1}}, [&](Cell cell) {
                if (has(model.flags[cell.c], flag::finned))
                    row.fix(cell.i, in_sublayer(cell.c, owner.inverse_distance_[cell.c]) - value[cell.c]);
            });
        }
        for (const std::int32_t n : owner.wall_rows_(j, k)) {
            const WallCell& wall = owner.forces_.wall_cells()[n];
            const Index c = wall.cell.c;
            const Real viscous = in_sublayer(c, wall.inverse_distance);
            const Real inverse_length = wall.inverse_distance * (1 / mixing_slope);
            row.fix(wall.cell.i,
                    std::sqrt(viscous * viscous + owner.k_[c] * inverse_length * inverse_length) - value[c]);
        }
    }
};

struct Sst::KEquation : Equation {
    const Real* omega = owner.omega_.data();

    RACKFLOW_INLINE Real limited(Index c, Real production) const {
        return smaller(production, production_limit * beta_star * omega[c] * value[c]);
    }
    RACKFLOW_INLINE Real production(Index c) const {
        return limited(c, (total[c] - molecular[c]) * inverse_density * strain[c] * strain[c]);
    }
    RACKFLOW_INLINE SourceTerm source(const Cell& cell, Real couplings) const {
        const Real decay = beta_star * larger(omega[cell.c], owner.least_omega_);
        const Real made = production(cell.c);
        SourceTerm term = balance(cell, couplings, made + decay * least_k, decay);
        // Production grows with k, so a slope of the decay alone makes k creep in wakes, where the two nearly balance.
        constexpr Real newton_share = 0.7_r;  // empirical; at 1 no slope would be left there
        term.slope -= newton_share * metrics.volume(cell) * smaller(made / (value[cell.c] + least_k), decay);
        return term;
    }
    void amend(int j, int k, const RowTerms& row) const {
        add_history(j, k, row);
        add_stirring(j, k, row, &InflowTurbulence::k);
        // The wall's stress works against the shear of the logarithmic layer.
        for (const std::int32_t n : owner.wall_rows_(j, k)) {
            const WallCell& wall = owner.forces_.wall_cells()[n];
            const Index c = wall.cell.c;
            const Real shear = std::sqrt(value[c]) * wall.inverse_distance * (mixing_slope / (kappa * kappa));
            row.residual[wall.cell.i] += metrics.volume(wall.cell) * (limited(c, wall.stress * shear) - production(c));
        }
    }
};

Sst::Sst(const TurbulenceInputs& inputs)
    : model_(inputs.model),
      forces_(inputs.forces),
      transport_(inputs.transport),
      work_(inputs.work),
      inverse_distance_(wall_distance(inputs, WallScale::distance)),
      k_(model_.sub.size()),
      omega_(model_.sub.size()) {
    const auto nearest = static_cast<Real>(1e-7 * model_.longest_side());
    for_each_cell(model_.sub, model_.sub.cells(),
                  [&](Cell cell) { inverse_distance_[cell.c] = 1 / larger(inverse_distance_[cell.c], nearest); });
    for (std::size_t n = 0; n < model_.content.fin_fields.size(); ++n) {
        const auto inverse = static_cast<Real>(2 / FinChannels(model_, model_.content.fin_fields[n]).gap());
        visit_cells(model_.sub, model_.own_cells(model_.content.fin_fields[n]),
                    [&](Cell cell) { inverse_distance_[cell.c] = inverse; });
    }
    std::vector<Cell> cells;
    for (const WallCell& wall : forces_.wall_cells()) cells.push_back(wall.cell);
    wall_rows_ = RowIndex(model_.sub, cells);
    for (const auto& objects : model_.objects) objects->add_stirred_cells(stirred_);
    cells.clear();
    for (const StirredCell& stirred : stirred_) cells.push_back(stirred.cell);
    stirred_rows_ = RowIndex(model_.sub, cells);
}

void Sst::for_each_field(const FieldVisitor& visit) {
    visit({"k", k_, 2});
    visit({"omega", omega_, 1});
}

void Sst::persist(Archive& archive) {
    archive.field("k", model_.sub, k_);
    archive.field("omega", model_.sub, omega_);
    archive.field("old_k", model_.sub, k_history_.old);
    archive.field("old_omega", model_.sub, omega_history_.old);
}

void Sst::begin_step() {
    k_history_.push(k_);
    omega_history_.push(omega_);
}

void Sst::start(FlowState& flow, double speed) {
    // A tenth of the speed, in eddies as large as the distance to the walls allows.
    const auto fluctuation = static_cast<Real>(0.1 * speed);
    const auto density = static_cast<Real>(model_.fluid.density);
    const auto least_inverse = static_cast<Real>(1 / model_.longest_side());
    least_omega_ = std::max(1e-6_r * fluctuation * least_inverse, 1e-12_r);
    for_each_cell(model_.sub, model_.sub.cells(), [&](Cell cell) {
        const Index c = cell.c;
        const Real inverse = larger(inverse_distance_[c], 10 * least_inverse);
        const Real sublayer = 6 * flow.molecular_viscosity[c] / (density * beta.inner) * inverse * inverse;
        k_[c] = where(model_.flags[c], flag::moving, fluctuation * fluctuation + least_k);
        omega_[c] = where(model_.flags[c], flag::moving, larger(fluctuation * inverse / mixing_slope, sublayer));
        flow.viscosity[c] = flow.molecular_viscosity[c] + density * k_[c] / larger(omega_[c], least_omega_);
    });
    for (std::size_t n = 0; n < model_.content.boundaries.size(); ++n) {
        const BoundaryFields* fields = model_.content.boundaries[n].fields.get();
        if (fields == nullptr) continue;
        model_.visit_surface(n, [&](const SurfaceFace& face) {
            if (model_.part[face.inner.c] != 0) return;
            const BoundaryFields::Values given = fields->at(centre_of(model_, face.inner), 0);
            const double ratio = volume_ratio_at(flow, face.ghost);
            k_[face.ghost] = static_cast<Real>(given.k / (ratio * ratio));
            omega_[face.ghost] = static_cast<Real>(given.omega / ratio);
        });
    }
    spread(model_, k_);
    spread(model_, omega_);
}

void Sst::set_inflow(const FlowState& flow) {
    for (std::size_t n = 0; n < model_.content.boundaries.size(); ++n) {
        const Boundary& boundary = model_.content.boundaries[n];
        if (boundary.type != Boundary::Type::inlet && boundary.type != Boundary::Type::opening) continue;
        model_.visit_surface(n, [&](const SurfaceFace& face) {
            inner_share()[face.ghost] = 0;
            if (boundary.fields) return;  // set once, at the start
            const double ratio = volume_ratio_at(flow, face.ghost);
            const double speed = ratio * std::abs(flow.velocity[axis_of(boundary.side)][face.face]);
            const InflowTurbulence inflow = inflow_turbulence(boundary, centre_of(model_, face.inner), speed);
            k_[face.ghost] = static_cast<Real>(inflow.k / (ratio * ratio));
            omega_[face.ghost] = static_cast<Real>(inflow.omega / ratio);
        });
    }
}

void Sst::measure_gradients(const FlowState& flow) {
    const Subdomain& sub = model_.sub;
    const Metrics& metrics = model_.metrics;
    const CentreVelocity velocity(sub, flow);
    const Real* k = k_.data();
    const Real* omega = omega_.data();
    // The mean of the slopes on a cell's two faces, of which a closed one has none.
    const auto slope = [&, flags = model_.flags.data()](int axis, const Cell& cell, const auto& value) RACKFLOW_INLINE {
        const Index c = cell.c;
        const Index step = sub.stride(axis);
        const Real below = where(flags[c], flag::joined(axis), metrics.inverse_gap[axis][cell[axis]]);
        const Real above = where(flags[c + step], flag::joined(axis), metrics.inverse_gap[axis][cell[axis] + 1]);
        return (below * (value(c) - value(c - step)) + above * (value(c + step) - value(c))) / 2;
    };
    const auto measure_strain = [&, rate = strain().data()](Cell cell) {
        Real square = 0;
        for_each_axis([&](auto axis) {
            constexpr int next = (axis + 1) % 3;
            const Real* u = velocity.faces[axis];
            const Real stretch = (u[cell.c + sub.stride(axis)] - u[cell.c]) * metrics.inverse_width[axis][cell[axis]];
            const Real shear = slope(next, cell, [&](Index c) { return velocity(axis, c); }) +
                               slope(axis, cell, [&](Index c) { return velocity(next, c); });
            square += 2 * stretch * stretch + shear * shear;
        });
        rate[cell.c] = std::sqrt(square);
    };
    const auto blend = [&, inverse_density = static_cast<Real>(1 / model_.fluid.density), share = inner_share().data(),
                        cross = cross_diffusion().data()](Cell cell) {
        const Index c = cell.c;
        Real product = 0;
        for_each_axis([&](auto axis) {
            product += slope(axis, cell, [=](Index at) { return k[at]; }) *
                       slope(axis, cell, [=](Index at) { return omega[at]; });
        });
        const Real inverse_omega = 1 / larger(omega[c], least_omega_);
        const Real inverse = inverse_distance_[c];
        const Real diffusion = 2 * sigma_omega.outer * product * inverse_omega;
        const Real eddy = std::sqrt(k[c]) * inverse_omega * inverse * (1 / beta_star);
        const Real sublayer = 500 * flow.molecular_viscosity[c] * inverse_density * inverse * inverse * inverse_omega;
        const Real edge = 4 * sigma_omega.outer * k[c] * inverse * inverse / larger(diffusion, 1e-10_r);
        const Real argument = smaller(smaller(larger(eddy, sublayer), edge), 10.0_r);
        share[c] = quick_tanh(argument * argument * argument * argument);
        cross[c] = (1 - share[c]) * diffusion;
    };
    const IndexBox cells = sub.cells();
    for_each_row(cells, [&](int j, int plane) {
        along_row(sub, cells, j, plane, measure_strain);
        along_row(sub, cells, j, plane, blend);
        for (const std::int32_t n : wall_rows_(j, plane))
            strain()[forces_.wall_cells()[n].cell.c] = forces_.wall_cells()[n].shear_rate;
    });
    spread(model_, inner_share());
}

void Sst::set_viscosity(FlowState& flow) {
    const auto density = static_cast<Real>(model_.fluid.density);
    const Real inverse_density = 1 / density;
    const Real* rate = strain().data();
    Real* viscosity = flow.viscosity.data();
    const Real* molecular = flow.molecular_viscosity.data();
    for_each_cell(model_.sub, model_.sub.cells(), [&](Cell cell) {
        const Index c = cell.c;
        const Real omega = larger(omega_[c], least_omega_);
        const Real f2 = boundary_layer_share(k_[c], omega, molecular[c] * inverse_density, inverse_distance_[c]);
        const Real eddy = density * a1 * k_[c] / larger(a1 * omega, f2 * rate[c]);
        viscosity[c] = molecular[c] + select(has(model_.flags[c], flag::finned), 0.0_r, eddy);
    });
}

void Sst::update(FlowState& flow, const Stepping& stepping) {
    set_inflow(flow);
    measure_gradients(flow);
    const IndexBox cells = model_.sub.cells();
    transport_.relax(cells, flag::moving,
                     OmegaEquation{{*this, flow, stepping, omega_.data(), omega_history_, sigma_omega}}, omega_);
    spread(model_, omega_);
    transport_.relax(cells, flag::moving, KEquation{{*this, flow, stepping, k_.data(), k_history_, sigma_k}}, k_);
    spread(model_, k_);
    set_viscosity(flow);
}

}  // namespace rackflow
