#include "solver/run/simulation.hpp"

#include <deque>

#include "base/flush_denormals.hpp"
#include "mesh/nested_rank.hpp"
#include "solver/control/alarms.hpp"
#include "solver/control/fan_control.hpp"
#include "solver/control/power_control.hpp"
#include "solver/run/checkpoint/piece_checkpoints.hpp"
#include "solver/run/domain_run.hpp"
#include "solver/run/les/les_grid.hpp"
#include "solver/run/loop_run.hpp"
#include "solver/run/output_fields.hpp"
#include "solver/run/time_steps.hpp"
#include "solver/turbulence/models.hpp"

namespace rackflow {
namespace {

double load_watts(const Case& content) {
    double sum = 0;
    if (!content.loop) return sum;
    for (const LoopLink& link : content.loop->links) {
        if (const auto* load = std::get_if<Load>(&link.element)) sum += load->power.at(0);
        const auto* plate = std::get_if<ColdPlate>(&link.element);
        if (plate != nullptr && plate->lumped) sum += plate->lumped->power.at(0);
    }
    return sum;
}

void refuse_unfit_frozen_flow(const Case& content) {
    const auto fan_varies = [](const Fan& fan) { return !fan.speed.is_constant(); };
    const auto flow_varies = [](const Boundary& boundary) { return boundary.flow && !boundary.flow->is_constant(); };
    if (content.transient && content.transient->frozen_flow && content.domain &&
        content.domain->turbulence == Turbulence::les) {
        throw InputError(
            content.transient->origin,
            "resolved eddies cannot be frozen; write `flow = \"solved\"`, or choose a steady `turbulence`");
    }
    if (content.transient && content.transient->frozen_flow &&
        (std::ranges::any_of(content.fans, fan_varies) || std::ranges::any_of(content.boundaries, flow_varies))) {
        throw InputError(content.transient->origin,
                         "a fan's speed or an inlet's flow follows a schedule, which `flow = \"frozen\"` cannot; write "
                         "`flow = \"solved\"`");
    }
}

void append(std::vector<std::string>& all, const std::vector<std::string>& more) {
    all.insert(all.end(), more.begin(), more.end());
}

}  // namespace

std::vector<std::string> warnings_of(const Case& content, const std::optional<Placement>& grid) {
    std::vector<std::string> warnings = content.warnings;
    if (grid) append(warnings, grid->warnings);
    return warnings;
}

int usable_ranks(const std::optional<Placement>& grid, int available) {
    int ranks = grid ? available : 1;
    while (ranks > 1 && !Partition::of(grid->root(), ranks)) --ranks;
    return ranks;
}

double estimated_memory_bytes(const Case& content, const std::optional<Placement>& grid, int ranks) {
    constexpr double program_bytes = 70e6;
    if (!grid || !content.domain || !Partition::of(grid->root(), ranks)) return program_bytes * ranks;
    GridBlocks blocks = grid->blocks;
    if (blocks.empty()) add_block(blocks, "", -1, grid->root());
    double stored_cells = 0;
    for (const BlockShare& share : share_blocks(blocks, ranks)) {
        const auto stored = [&](int axis) {
            return share.partition.all().size(axis) + 4.0 * share.partition.boxes(axis);
        };
        stored_cells += stored(0) * stored(1) * stored(2);
    }
    const Domain& domain = *content.domain;
    // Only in steady forced gas do the flow and the heat take turns with the same working memory.
    const bool solved_together =
        content.transient || domain.gravity.value_or(Vec3{}) != Vec3{} || domain.fluid.is_liquid();
    // Fields of Real, as measured on the tray with its many walls and its mean flow; a plain case needs a third less.
    const int fields = 80 + traits_of(domain.turbulence).fields + (domain.fluid.law == Fluid::Law::air ? 2 : 0) +
                       (solved_together ? 20 : 0);
    return program_bytes * ranks + stored_cells * fields * sizeof(Real);
}

/// What a rank holds for its share of a single grid, or for each of its pieces of a nested one.
struct Simulation::Piece {
    explicit Piece(const Case& whole_case) : content(whole_case) {}

    void start_loop() {
        if (!content.loop) return;
        loop.emplace(*content.loop);
        for (const auto& [link, watts] : operating.link_powers) loop->set_power(link, watts);
        loop->solve_flow();
    }
    void require_steady_state() {
        if (!needs_steady_heat(content, system ? &*system : nullptr)) return;
        try {
            if (loop) loop->require_steady_state();
            if (system) system->energy.require_steady_state(system->flow.state());
        } catch (const InputError& fault) {
            throw NoSteadyState(fault.what());
        }
    }
    void add_controls(Feedbacks& feedbacks) {
        feedbacks.add(std::make_unique<FanControl>(content, operating));
        feedbacks.add(std::make_unique<PowerControl>(content, operating, loop));
        if (content.transient) feedbacks.add(std::make_unique<Alarms>(content));
    }

    const Case& content;
    Placement block;  // on a nested grid
    OperatingPoint operating;
    StageClock clock;
    std::optional<CoolantLoop> loop;
    std::optional<System> system;
    std::unique_ptr<Feedback> joined;  // until the system takes it
};

struct Simulation::Parts {
    Parts(Communicator group, Case placed, std::optional<Placement> own_grid)
        : ranks(std::move(group)), content(std::move(placed)), grid(std::move(own_grid)) {
        if (grid && !Partition::of(grid->root(), ranks.size()))
            throw std::invalid_argument("the grid cannot be cut among so many ranks");
        if (grid && !grid->blocks.empty()) nested.emplace(ranks, grid->blocks);
        for (int n = 0; n < (nested ? nested->pieces() : 1); ++n) pieces.emplace_back(content);
    }

    Communicator ranks;
    const Case content;
    const std::optional<Placement> grid;
    std::optional<NestedRank> nested;
    std::deque<Piece> pieces;
    Piece& first() { return pieces.front(); }
    bool is_coupled = false;
    Results solved;
    double tolerance = 0;  // that `solved` met

    void for_each_piece(const std::function<void(int)>& work) const { nested ? nested->run(work) : work(0); }
    void set_up(int number);
    std::vector<std::string> setup_warnings();
    bool can_use_flow_of(Parts& donor);
    void solve_system(int number, SolveOptions options, Observer& observer, Results& results);
};

void Simulation::Parts::set_up(int number) {
    Piece& piece = pieces[number];
    piece.system.reset();
    piece.start_loop();
    if (nested) piece.block = grid->of_block(grid->blocks, nested->block_of(number));
    if (grid) {
        piece.system.emplace(
            content, nested ? piece.block : *grid, piece.operating,
            nested ? nested->subdomain(number) : Subdomain(ranks, Partition::of(*grid, ranks.size()).value()),
            piece.loop ? &*piece.loop : nullptr, piece.clock);
    }
    piece.require_steady_state();
}

Simulation::Simulation(const Communicator& ranks, Case content, std::optional<Placement> grid)
    : parts_(std::make_unique<Parts>(ranks, std::move(content), std::move(grid))) {
    for (const char* stage : {"flow", "heat"}) static_cast<void>(parts_->first().clock.start(stage));
    refuse_unfit_frozen_flow(parts_->content);
    rebuild();
}

Simulation::~Simulation() = default;

const Case& Simulation::content() const { return parts_->content; }

void Simulation::for_each_piece(const std::function<void(int)>& work) const { parts_->for_each_piece(work); }

OperatingPoint& Simulation::operating_point(int piece) { return parts_->pieces[piece].operating; }

System& Simulation::system(int piece) { return parts_->pieces[piece].system.value(); }

void Simulation::rebuild() {
    const FlushDenormals flush;
    parts_->for_each_piece([&](int number) { parts_->set_up(number); });
}

void Simulation::join(int piece, std::unique_ptr<Feedback> feedback) {
    parts_->pieces[piece].joined = std::move(feedback);
    parts_->is_coupled = true;
}

std::vector<std::string> Simulation::Parts::setup_warnings() {
    std::vector<std::string> warnings = warnings_of(content, grid);
    if (first().system) append(warnings, first().system->model.warnings);
    if (grid && resolves_eddies(*first().system)) warn_of_eddy_domain(content, grid->root(), warnings);
    const auto varies = [](const Schedule* schedule) { return !schedule->is_constant(); };
    if (!content.transient && std::ranges::any_of(schedules_of(content), varies)) {
        warnings.push_back(located(content.origin, "the case has no [transient], so its schedules are read at time 0"));
    }
    if (nested && (PetscSolver::is_requested("pressure_") || PetscSolver::is_requested("energy_")))
        warnings.emplace_back(
            "PETSc's solvers take no nested grid, so their options are not used; see `nests = \"flat\"`");
    return warnings;
}

Survey Simulation::survey() const {
    Survey survey{.warnings = parts_->setup_warnings()};
    survey.watts_asked = survey.watts_applied = load_watts(parts_->content);
    if (!parts_->grid) return survey;
    const System& system = *parts_->first().system;
    survey.fluid_cells = system.spaces.fluid_cells;
    if (resolves_eddies(system)) survey.eddy_cost = eddy_cost(system);
    for (const Spaces::Pocket& pocket : system.spaces.sealed)
        survey.sealed_pockets.push_back({pocket.bounds, pocket.cells, pocket.volume});
    survey.watts_asked += system.energy.heating.watts_asked();
    parts_->for_each_piece([&](int number) {
        const double applied = parts_->pieces[number].system->energy.heating.watts_applied();
        if (number == 0) survey.watts_applied += applied;
    });
    return survey;
}

bool Simulation::Parts::can_use_flow_of(Parts& donor) {
    const auto is_plain = [](Parts& parts) {
        return parts.grid && !parts.content.transient && !parts.is_coupled && parts.content.controllers.empty() &&
               !resolves_eddies(*parts.first().system) && !parts.first().system->flow.depends_on_temperature();
    };
    const auto is_same = [](const GridBlock& a, const GridBlock& b) { return a.grid.lines == b.grid.lines; };
    return is_plain(*this) && is_plain(donor) && grid->lines == donor.grid->lines &&
           std::ranges::equal(grid->blocks, donor.grid->blocks, is_same) && ranks.size() == donor.ranks.size();
}

void Simulation::Parts::solve_system(int number, SolveOptions options, Observer& observer, Results& results) {
    Piece& piece = pieces[number];
    System& system = *piece.system;
    std::optional<PieceCheckpoints> checkpoints;
    if (nested && options.checkpoints != nullptr)
        options.checkpoints = &checkpoints.emplace(system.model.sub, *options.checkpoints);
    piece.add_controls(system.feedbacks);
    if (piece.joined) system.feedbacks.add(std::move(piece.joined));
    system.energy.heating.set_time(0);
    if (Parts* donor = options.same_flow != nullptr ? options.same_flow->parts_.get() : nullptr;
        donor != nullptr && can_use_flow_of(*donor)) {
        solve_heat_on_flow_of(*donor->pieces[number].system, donor->solved, donor->tolerance, system, options, observer,
                              results);
    } else {
        solve_domain(
            system, options, observer, [&] { piece.start_loop(); }, results);
    }
    system.feedbacks.report(results);
}

Results Simulation::unsolved() const {
    return {.cells = parts_->grid ? parts_->grid->solved_cells() : 0, .warnings = parts_->setup_warnings()};
}

Results Simulation::solve(const SolveOptions& options, Observer& observer, Results results) {
    const FlushDenormals flush;
    Parts& parts = *parts_;
    std::optional<CoolantLoop>& loop = parts.first().loop;
    if (parts.grid) {
        std::vector<Results> of_others(parts.pieces.size() - 1, results);  // all come out alike
        Observer silent;
        parts.for_each_piece([&](int number) {
            parts.solve_system(number, options, number == 0 ? observer : silent,
                               number == 0 ? results : of_others[number - 1]);
        });
    } else if (loop) {
        const auto timed = parts.first().clock.start("heat");
        Feedbacks feedbacks;
        parts.first().add_controls(feedbacks);
        solve_loop_alone(parts.content, *loop, feedbacks, options.checkpoints, observer, results);
        feedbacks.report(results);
    }
    if (loop) append(results.warnings, loop->warnings());
    if (loop && !loop->converged() && results.status != Status::diverged && results.status != Status::stopped)
        results.status = Status::not_converged;
    parts.tolerance = options.tolerance;
    return parts.solved = results;
}

std::optional<FieldSet> Simulation::fields(const AddFields& add) const {
    std::optional<FieldSet> found;
    if (!parts_->grid) return found;
    parts_->for_each_piece([&](int number) {
        System& system = *parts_->pieces[number].system;
        FieldSet own = output_fields(system);
        if (add) add(system, own);
        own = joined_fields(system.model, std::move(own));
        if (number == 0) found = std::move(own);
    });
    return found;
}

std::vector<NamedValue> Simulation::seconds() const {
    std::vector<NamedValue> seconds;
    for (const StageClock::Stage& stage : parts_->first().clock.stages())
        seconds.push_back({stage.name, stage.seconds});
    return seconds;
}

}  // namespace rackflow
