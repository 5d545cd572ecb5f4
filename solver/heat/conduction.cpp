#include "solver/heat/conduction.hpp"

#include <limits>

#include "solver/model/face_values.hpp"

namespace rackflow {
namespace {

constexpr double adiabatic = std::numeric_limits<double>::infinity();

double package_contact(const Block& block, const TwoResistor& package, int side, const Placement& grid) {
    if (axis_of(side) != axis_of(package.board_side)) return adiabatic;
    const double area = grid.box_of(grid.cells_of(block)).area(axis_of(side));
    return area * (side == package.board_side ? package.junction_to_board : package.junction_to_case);
}

/// In a gap of one cell, heat that the fluid carries away meets Nu = 7.9, between the values for walls of uniform
/// temperature and of uniform flux, while heat that crosses from wall to wall meets Nu = 4. With Nu = 4 + 3.9 a, this
/// measure a of the fluid's share gives both, and Nu = 5 where one wall is adiabatic (Shah and London: 4.86 to 5.39).
Real absorption_of(const std::array<Real, 2>& fluxes) {
    const Real larger_flux = std::max(std::abs(fluxes[0]), std::abs(fluxes[1]));
    const Real share = larger_flux > 0 ? (fluxes[0] + fluxes[1]) / (2 * larger_flux) : 1;
    return share * share;
}

}  // namespace

double Conduction::solid_resistance(const Cell& cell, int side) const {
    const Block& block = *model_.block_at(cell.c);
    const int axis = axis_of(side);
    const double half = model_.metrics.width[axis][cell[axis]] / 2.0;
    if (block.temperature) return 0;
    if (block.package) {
        // The whole body is the junction: it conducts so well that crossing it costs a thousandth of the lesser path.
        const TwoResistor& paths = *block.package;
        const Box body = model_.placed_box(block);
        const double least = std::max(std::min(paths.junction_to_case, paths.junction_to_board), 1e-4);
        return 1e-3 * least * body.area(axis) * half / body.size(axis);
    }
    const double conductivity = solids_.half_cell_conductivity(cell, side);
    return conductivity > 0 ? half / conductivity : adiabatic;
}

double Conduction::resistance_to_face(const Cell& cell, int side) const {
    const auto layer = layers_.find(face_layer_key(cell.c, side));
    return own_resistance(cell, side) + (layer != layers_.end() ? layer->second : 0);
}

double Conduction::own_resistance(const Cell& cell, int side) const {
    if (model_.part[cell.c] < 0) {
        const Boundary* wall = model_.boundary_at(cell.c);
        if (wall != nullptr && wall->fields && model_.part[model_.neighbour(cell.c, side)] > 0) return 0;
        if (wall == nullptr || wall->type != Boundary::Type::wall || !wall->temperature) return adiabatic;
        return wall->htc ? 1 / *wall->htc : 0;
    }
    // The cut of a zoom runs through the solid, and so meets no contact.
    if (const Boundary* cut = model_.boundary_at(model_.neighbour(cell.c, side)); cut != nullptr && cut->fields)
        return solid_resistance(cell, side);
    const Block& block = *model_.block_at(cell.c);
    double resistance = solid_resistance(cell, side) + solids_.contact(cell, side);
    if (block.package && !block.network && model_.part[model_.neighbour(cell.c, side)] != model_.part[cell.c]) {
        resistance += package_contact(block, *block.package, side, model_.whole);
    }
    return resistance;
}

Conduction::Conduction(const Model& model, const WallLaw& law)
    : model_(model),
      law_(law),
      solids_(model),
      conductivity_(model.domain.fluid, &FluidProperties::conductivity),
      flat_plate_squared_(static_cast<Real>(std::pow(0.664 * std::cbrt(model.fluid.prandtl()), 2))),
      absorption_(model.gaps.size()) {
    FaceLayers layers;
    for (HeatNetwork* network : heat_networks(model)) network->connect(*this, layers);
    layers_ = std::move(layers);
    AxisFields dry = make_axis_fields(model.sub.size());
    for (int axis = 0; axis < 3; ++axis) {
        if (model.varies_along(axis)) find_faces(axis, dry[axis]);
    }
    remove_baffled_faces(dry);
    for (int axis = 0; axis < 3; ++axis) dry_[axis] = SparseField(dry[axis]);
    wetted_.shrink_to_fit();
    find_slits();
}

void Conduction::find_faces(int axis, RealField& dry) {
    const auto is_held = [&](Index c) {
        const Block* block = model_.block_at(c);
        return block == nullptr || block->temperature;
    };
    const Index back = model_.sub.stride(axis);
    visit_cells(model_.sub, model_.sub.touching_faces(axis), [&](Cell above) {
        const bool wet_above = model_.part[above.c] == 0;
        const bool wet_below = model_.part[above.c - back] == 0;
        if (wet_above && wet_below) return;
        const Cell below = model_.beside(above, axis, -1);
        if (has(model_.flags[above.c], flag::seam(axis))) {
            if (wet_above || wet_below) return;
            // Within one solid.
            const Cell& own = model_.part[above.c] > 0 ? above : below;
            const double per_length =
                2 * solid_resistance(own, side_of(axis, false)) / model_.metrics.width[axis][own[axis]];
            if (per_length > 0)
                dry[above.c] = static_cast<Real>(model_.metrics.area(axis, above) *
                                                 model_.metrics.inverse_gap[axis][above[axis]] / per_length);
            return;
        }
        const double resistance = (wet_above ? 0 : resistance_to_face(above, side_of(axis, false))) +
                                  (wet_below ? 0 : resistance_to_face(below, side_of(axis, true)));
        if (resistance == adiabatic) return;
        if (wet_above || wet_below) {
            const Cell& fluid = wet_above ? above : below;
            wetted_.push_back(
                {fluid, side_of(axis, wet_below), static_cast<Real>(resistance), model_.gaps.find(fluid.c, axis)});
        } else if (resistance > 0 || !is_held(above.c) || !is_held(below.c)) {
            dry[above.c] = static_cast<Real>(model_.metrics.area(axis, above) / resistance);
        }
    });
}

void Conduction::find_slits() {
    for (int gap = 0; gap < static_cast<int>(model_.gaps.size()); ++gap) {
        const NarrowGap& narrow = model_.gaps[gap];
        if (!narrow.is_one_cell || !has(model_.flags[narrow.cell.c], flag::moving)) continue;
        Slit& slit = slits_.emplace_back(Slit{gap});
        for (const bool high : {false, true}) {
            const Cell wall = model_.beside(narrow.cell, narrow.axis, high ? 1 : -1);
            slit.resistance_behind[high ? 1 : 0] = static_cast<Real>(
                model_.part[wall.c] == 0 ? adiabatic : resistance_to_face(wall, side_of(narrow.axis, !high)));
        }
        absorption_[gap] = 1;
    }
}

void Conduction::remove_baffled_faces(AxisFields& dry) {
    const Model& model = model_;
    // A baffle is adiabatic also where it lies on a solid or cuts through one.
    std::vector<bool> baffled(model.content.baffles.empty() ? 0 : 3 * model.sub.size());
    for (const Baffle& baffle : model.content.baffles) {
        const int axis = baffle.box.normal();
        const int count = model.grid.cells(axis);
        for (const int shift : {0, -count, count}) {
            if (shift != 0 && !model.grid.periodic[axis]) continue;
            IndexBox faces = model_.grid.cells_of(baffle);
            faces.hi[axis] = (faces.lo[axis] += shift) + 1;
            visit_cells(model.sub, model.sub.to_local(faces).clipped_to(model.sub.touching_faces(axis)),
                        [&](Cell face) {
                            dry[axis][face.c] = 0;
                            baffled[3 * face.c + axis] = true;
                        });
        }
    }
    if (baffled.empty()) return;
    std::erase_if(wetted_, [&](const WettedFace& face) {
        return static_cast<bool>(baffled[3 * model.face_of(face.fluid.c, face.side) + axis_of(face.side)]);
    });
}

Real Conduction::film_resistance(const Cell& cell, int side, int gap, const FlowState& flow, Real conductivity) const {
    const int axis = axis_of(side);
    const CentreVelocity velocity(model_.sub, flow);
    const Real speed = velocity.slip(cell.c, axis, wall_velocity_at(model_, model_.neighbour(cell.c, side)));
    const Real inverse_kinematic = static_cast<Real>(model_.fluid.density) / flow.molecular_viscosity[cell.c];
    if (gap < 0) {
        const Real distance = model_.metrics.width[axis][cell[axis]] / 2;
        return distance / (conductivity * law_.wall_conductivity(speed * distance * inverse_kinematic));
    }
    const NarrowGap& narrow = model_.gaps[gap];
    const Real distance = 2 * narrow.cell_width / (4 + 3.9_r * absorption_[gap]);
    const Real developed = law_.wall_conductivity(speed * narrow.stretch * distance * inverse_kinematic);
    // From three cells on, the grid soon holds the growing thermal layers by itself.
    const Real unresolved = narrow.coarseness * narrow.coarseness * narrow.coarseness * narrow.coarseness;
    const Real rate =
        unresolved * narrow.flushing_rate(velocity((axis + 1) % 3, cell.c), velocity((axis + 2) % 3, cell.c));
    // Eddies carry more near the mouth, by Gnielinski's factor 1 + (D / L)^(2/3).
    const Real shortness = smaller(2 * narrow.width * rate / (narrow.stretch * speed + 1e-20_r), 1.0_r);
    const Real turbulent = developed + (developed - 1) * (developed > 1.01_r ? std::cbrt(shortness * shortness) : 0);
    return 1 / (conductivity *
                NarrowGap::with_entrance(1 / distance, turbulent, flat_plate_squared_ * rate * inverse_kinematic));
}

double Conduction::inner_resistance(const Cell& cell, int side, const FlowState& flow,
                                    const Field<double>& temperature) const {
    if (model_.part[cell.c] != 0) return solid_resistance(cell, side);
    return film_resistance(cell, side, model_.gaps.find(cell.c, axis_of(side)), flow,
                           conductivity_(temperature[cell.c]));
}

std::array<Real, 2> Conduction::wall_fluxes(const Slit& slit, const Field<double>& temperature) const {
    const NarrowGap& narrow = model_.gaps[slit.gap];
    const Index c = narrow.cell.c;
    const Real film = narrow.cell_width / (3 * conductivity_(temperature[c]));
    std::array<Real, 2> fluxes{};
    for (int end = 0; end < 2; ++end) {
        const Index wall = model_.neighbour(c, side_of(narrow.axis, end == 1));
        const Boundary* boundary = model_.boundary_at(wall);
        fluxes[end] =
            boundary != nullptr && boundary->heat_flux
                ? static_cast<Real>(boundary->heat_flux->at(0))
                : static_cast<Real>(temperature[wall] - temperature[c]) / (slit.resistance_behind[end] + film);
    }
    return fluxes;
}

double Conduction::staleness(const Field<double>& temperature, const Stencil& matrix) const {
    std::array<double, 4> sums{};  // of heat, and of heat times the change: at all walls, and in slits
    if (model_.domain.fluid.law != Fluid::Law::constant) {
        for (const WettedFace& face : wetted_) {
            const Index c = face.fluid.c;
            const double heat = matrix.lower[axis_of(face.side)][model_.face_of(c, face.side)] *
                                std::abs(temperature[model_.neighbour(c, face.side)] - temperature[c]);
            sums[0] += heat;
            sums[1] += heat * std::abs(conductivity_(temperature[c]) / face.conductivity - 1);
        }
    }
    for (const Slit& slit : slits_) {
        const NarrowGap& narrow = model_.gaps[slit.gap];
        const std::array<Real, 2> fluxes = wall_fluxes(slit, temperature);
        const double heat = (std::abs(fluxes[0]) + std::abs(fluxes[1])) * model_.metrics.area(narrow.axis, narrow.cell);
        sums[2] += heat;
        sums[3] += heat * std::abs(absorption_of(fluxes) - absorption_[slit.gap]) / 2;
    }
    model_.sub.ranks().sum(sums);
    // Slits that pass next to nothing, and whose walls' fluxes are rounding, do not count.
    return std::max(sums[1] / (sums[0] + 1e-9), sums[3] / (sums[2] + 0.01 * sums[0] + 1e-6));
}

void Conduction::assemble(const FlowState& flow, const Field<double>& temperature, Stencil& matrix,
                          RealField& scratch) {
    const Subdomain& sub = model_.sub;
    const Metrics& metrics = model_.metrics;
    const bool is_constant = model_.domain.fluid.law == Fluid::Law::constant;
    const auto ambient = static_cast<Real>(model_.fluid.conductivity);
    const auto molecular = [&](Index c)
                               RACKFLOW_INLINE { return is_constant ? ambient : conductivity_(temperature[c]); };
    const auto per_eddy_viscosity = static_cast<Real>(model_.fluid.specific_heat / turbulent_prandtl);
    IndexBox with_ghosts = sub.cells();
    for (int axis = 0; axis < 3; ++axis) {
        --with_ghosts.lo[axis];
        ++with_ghosts.hi[axis];
    }
    Real* conductivity = scratch.data();
    for_each_cell(sub, with_ghosts, [&](Cell cell) {
        const Index c = cell.c;
        conductivity[c] =
            molecular(c) + per_eddy_viscosity * larger(flow.viscosity[c] - flow.molecular_viscosity[c], 0.0_r);
    });
    const auto capacity = static_cast<Real>(model_.fluid.density * model_.fluid.specific_heat);
    for_each_axis([&](auto axis) {
        Real* lower = matrix.lower[axis].data();
        Real* upper = matrix.upper(axis).data();
        const Real varies = model_.varies_along(axis) ? 1 : 0;
        for_each_cell(sub, sub.touching_faces(axis),
                      [=, &metrics, flags = model_.flags.data(), u = flow.velocity[axis].data(),
                       back = sub.stride(axis)](Cell cell) {
                          const Index c = cell.c;
                          const Real area = varies * metrics.area(axis, cell);
                          const Real fluid = face_mean(conductivity[c - back], conductivity[c]) *
                                             metrics.inverse_gap[axis][cell[axis]];
                          const Real conductance = where(flags[c], flag::joined(axis), area * fluid);
                          lower[c] = conductance + larger(capacity * area * u[c], 0.0_r);
                          upper[c] = conductance + larger(-capacity * area * u[c], 0.0_r);
                      });
        dry_[axis].add_to(matrix.lower[axis]);
        dry_[axis].add_to(matrix.upper(axis));
    });

    for (const Slit& slit : slits_) absorption_[slit.gap] = absorption_of(wall_fluxes(slit, temperature));
    const auto count = static_cast<Index>(wetted_.size());
    for_each_index(
        count, 8 * count, [&](Index n) __attribute__((flatten)) {
            auto& [cell, side, behind, gap, own_conductivity] = wetted_[n];
            const int axis = axis_of(side);
            const Index face = model_.face_of(cell.c, side);
            own_conductivity = molecular(cell.c);
            matrix.lower[axis][face] = matrix.upper(axis)[face] =
                metrics.area(axis, cell) / (behind + film_resistance(cell, side, gap, flow, own_conductivity));
        });
    // Where an inlet sucks, its temperature does not reach the fluid.
    for (std::size_t n = 0; n < model_.content.boundaries.size(); ++n) {
        const Boundary& inlet = model_.content.boundaries[n];
        if (inlet.type != Boundary::Type::inlet || inlet.fields) continue;
        const int axis = axis_of(inlet.side);
        model_.visit_surface(n, [&](const SurfaceFace& face) {
            if (static_cast<Real>(inward(inlet.side)) * flow.velocity[axis][face.face] >= 0) return;
            matrix.lower[axis][face.face] = matrix.upper(axis)[face.face] = 0;
        });
    }
}

}  // namespace rackflow
