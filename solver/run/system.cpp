#include "solver/run/system.hpp"

#include "solver/objects/fan/fans.hpp"
#include "solver/radiation/radiant_heat.hpp"
#include "solver/run/les/eddies.hpp"
#include "solver/turbulence/models.hpp"

namespace rackflow {

System::System(const Case& content, const Placement& grid, const OperatingPoint& operating, Subdomain sub,
               CoolantLoop* loop, StageClock& stages)
    : clock(stages),
      model(content, grid, operating, std::move(sub), place_objects),
      spaces(model),
      law(traits_of(model.domain.turbulence).wall, model.fluid.prandtl()),
      work(model.sub.size()),
      flow(model, spaces, law, traits_of(model.domain.turbulence).make, work, clock),
      energy(model, law, loop, work),
      heat(energy) {
    if (!content.radiation) return;
    energy.radiation =
        std::make_unique<RadiantHeat>(model, *content.radiation, energy.heating, energy.conduction, energy.parts);
}

System::~System() = default;

void System::start_from(const StartingFields& fields) {
    const auto read = [&](const std::string& name, int component) {
        return fields.read(name, component, model.grid, model.sub, model.part);
    };
    energy.start_from(read("temperature", 0));
    flow.start_from(read, energy.temperature);
}

void System::copy_state_of(System& other) {
    flow.state().move_towards(other.reported_flow(), 1);
    copy_fan_losses_of(other);
    other.flow.turbulence().for_each_field([&](const TurbulenceField& given) {
        flow.turbulence().for_each_field([&](const TurbulenceField& own) {
            if (own.name == given.name) own.values.copy_from(given.values);
        });
    });
    visit_cells(model.sub, model.sub.cells(), [&](Cell cell) {
        if (energy.solved[cell.c] > 0) energy.temperature[cell.c] = other.energy.temperature[cell.c];
    });
    energy.spread_temperature();
}

void System::copy_fan_losses_of(const System& other) {
    if (model.content.fans.empty() || model.content.fans.size() != other.model.content.fans.size()) return;
    model.objects_of<Fans>()->own_losses = other.model.objects_of<Fans>()->own_losses;
}

double System::follow_temperature() {
    if (!model.is_gas()) return 0;
    if (!mean_flow.pressure.empty()) flow.follow(energy.temperature, mean_flow);
    return flow.follow(energy.temperature, flow.state());
}

void System::refresh_sources() {
    energy.heating.set_time(energy.step.time);
    if (energy.loop != nullptr) energy.loop->solve_flow();
}

void System::begin_turn(Turn next) {
    if (eddies || flow.depends_on_temperature() || std::exchange(turn, next) == next) return;
    if (next == Turn::heat) return flow.release_coefficients();
    work.clear();
    heat.mixer().release();
}

void System::persist(Archive& archive) {
    feedbacks.persist(archive);
    if (archive.is_loading()) energy.heating.set_time(energy.step.time);
    flow.persist(archive);
    mean_flow.persist(archive, model.sub, "mean_");
    energy.persist(archive);
    if (eddies) eddies->persist(archive);
    if (energy.loop == nullptr) return;
    energy.loop->persist(
        [&](const std::string& name, std::vector<double>& values) { archive.numbers("loop_" + name, values); });
}

}  // namespace rackflow
