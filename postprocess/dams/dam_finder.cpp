#include "postprocess/dams/dam_finder.hpp"

#include "base/flush_denormals.hpp"
#include "postprocess/dams/flow_power.hpp"
#include "postprocess/dams/still_air.hpp"
#include "solver/flow/static_pressure.hpp"
#include "solver/run/cell_field.hpp"

namespace rackflow {
namespace {

enum DamVector : std::uint8_t { age_vector = 1, watts_vector, zone_vector };  // of the workspace

void add_dam_fields(const System& system, FieldSet& set) {
    const Model& model = system.model;
    const FlowState& flow = system.reported_flow();
    const auto& vectors = system.work.vectors;
    const auto add = [&](const char* name, auto value) {
        set.fields.push_back(cell_field<float>(
            model.sub, name, 1,
            [&model, value](const Cell& cell, int /*component*/) { return model.part[cell.c] == 0 ? value(cell) : 0; },
            true));
    };
    add("total_pressure", [&model, pressure = StaticPressure(model, system.spaces, flow),
                           velocity = CentreVelocity(model.sub, flow)](const Cell& cell) {
        const double speed = velocity.speed(cell.c);
        return pressure.at(cell) + model.fluid.density * speed * speed / 2;
    });
    add("pressure_loss", [&](const Cell& cell) { return vectors[watts_vector][cell.c] / model.metrics.volume(cell); });
    add("age", [&](const Cell& cell) { return vectors[age_vector][cell.c]; });
    set.fields.push_back(cell_field<std::int32_t>(
        model.sub, "zone", 1, [&](const Cell& cell, int /*component*/) { return vectors[zone_vector][cell.c]; }));
}

}  // namespace

void find_dams(System& system, Results& results, FieldSet& fields) {
    if (results.status == Status::stopped || results.status == Status::diverged) return;
    const auto timed = system.clock.start("dams");
    if (!system.spaces.any_moving) return;
    const FlushDenormals flush;
    auto& vectors = system.work.vectors;
    Dams dams;
    const int cycles = solve_age(system, vectors[age_vector], vectors[zone_vector], dams);
    system.heat.mixer().release();
    results.work.push_back({"age_cycles", std::abs(1.0 * cycles)});
    if (cycles < 0) results.warnings.emplace_back("the age of the air did not converge; no other result depends on it");
    trace_flow_power(system, results.time.value_or(0), vectors[watts_vector], dams);
    find_zones(system, vectors[age_vector], vectors[zone_vector], dams);
    results.dams = std::make_shared<const Dams>(std::move(dams));
    add_dam_fields(system, fields);
}

}  // namespace rackflow
