#include "solver/run/domain_run.hpp"

#include <utility>

#include "solver/objects/fan/fan_bench.hpp"
#include "solver/run/coarse_start.hpp"
#include "solver/run/les/les_run.hpp"
#include "solver/run/steady/steady_run.hpp"
#include "solver/run/transient_run.hpp"
#include "solver/turbulence/models.hpp"

namespace rackflow {
namespace {

/// Asks for checkpoints between iterations, and remembers a request to stop.
class Interruptions {
public:
    explicit Interruptions(Checkpoints* checkpoints) : checkpoints_(checkpoints) {}

    bool stop_is_wanted() {
        if (checkpoints_ != nullptr) wanted_ = std::max(wanted_, checkpoints_->poll());
        return wanted_ == Checkpoints::Request::save_and_stop;
    }
    bool save_or_stop(const Checkpoints::Persist& persist) {
        const bool stop = stop_is_wanted();
        if (std::exchange(wanted_, Checkpoints::Request::go_on) != Checkpoints::Request::go_on)
            checkpoints_->save(persist);
        return stop;
    }

private:
    Checkpoints* checkpoints_;
    Checkpoints::Request wanted_ = Checkpoints::Request::go_on;
};

/// Starts a system from a rough solve on a coarser grid, which starts from a coarser one still.
void start_from_coarser_grids(System& system, SteadyRun& run, Interruptions& interruptions) {
    if (!system.spaces.any_moving) return;
    system.work.clear();  // leaves its memory to the coarser grids
    const std::unique_ptr<CoarseCase> coarse = CoarseCase::of(system);
    if (!coarse) return;
    System& rough = coarse->system();
    rough.flow.start(Retries::relaxations.front());

    const Gauges gauges(rough);
    const SolveOptions options{.tolerance = 0.002};  // empirical; the coarse grid's own error is far larger
    Observer silent;
    SteadyRun rough_run(rough, gauges, options, silent, [&] { return interruptions.stop_is_wanted(); });
    start_from_coarser_grids(rough, rough_run, interruptions);
    const std::optional<int> iterations = rough_run.solve_roughly();
    if (!iterations) return;
    run.follow_guess(*iterations);
    rough.work.clear();
    rough.flow.release_coefficients();
    system.start_from(*coarse);
    system.flow.state().drive = rough.flow.state().drive;
}

void average_eddies(SteadyRun& steady, LesRun& les, const Eddies& eddies, Results& results) {
    if (!eddies.has_started) {
        Results rough = results;
        steady.solve(true, rough);
        if (rough.status == Status::diverged || rough.status == Status::stopped) {
            results = rough;
            return;
        }
    }
    les.solve(results);
}

}  // namespace

bool needs_steady_heat(const Case& content, const System* system) {
    if (!content.transient || content.transient->start_from_steady) return true;
    return content.transient->frozen_flow && system != nullptr && system->flow.depends_on_temperature();
}

void solve_heat_on_flow_of(System& donor, const Results& donors, double donors_tolerance, System& system,
                           const SolveOptions& options, Observer& observer, Results& results) {
    const Gauges gauges(system);
    const Results before = results;
    system.flow.start(Retries::relaxations.front());
    system.copy_state_of(donor);
    const auto never = [] { return false; };
    const double density_change =
        SteadyRun(system, gauges, options, observer, never).solve_heat_alone(donors.status, results);
    if (density_change > std::max(options.tolerance, donors_tolerance)) {
        // This case heats the air so differently that its flow is not the donor's.
        SolveOptions looser = options;
        looser.tolerance = std::max(options.tolerance, donors_tolerance);
        SteadyRun steady(system, gauges, looser, observer, never);
        system.flow.take_as_settled();
        steady.follow_guess(0);
        return steady.solve(true, results = before);
    }
    results.error_estimate = donors.error_estimate;
    const Readings earlier(donors.objects);
    for (ObjectResult& object : results.objects) {
        for (ObjectResult::Entry& entry : object.entries) {
            const double swing = entry.key == Quantity::t_swing_k ? earlier.number(object.name, entry.key) : NAN;
            if (!std::isnan(swing)) entry.value = swing;
        }
    }
}

void solve_domain(System& system, const SolveOptions& options, Observer& observer,
                  const std::function<void()>& restart_loop, Results& results) {
    const Case& content = system.model.content;
    const Gauges gauges(system);
    Interruptions interruptions(options.checkpoints);
    Checkpoints::Persist persist;
    const auto must_stop = [&] { return interruptions.save_or_stop(persist); };

    Observer silent;  // the rows of a transient's monitors are its time steps
    Observer& steady_observer = content.transient ? silent : observer;
    std::optional<LesRun> les;
    if (resolves_eddies(system)) {
        system.eddies = std::make_unique<Eddies>(system);
        les.emplace(system, gauges, options, steady_observer, must_stop);
    }
    const SolveOptions ahead_of_eddies{.tolerance = 0.03, .max_iterations = 300};  // empirical: they forget it anyway
    SteadyRun steady(system, gauges, les ? ahead_of_eddies : options, les ? silent : steady_observer, must_stop);
    std::optional<TransientRun> transient;
    if (content.transient) transient.emplace(system, gauges, *content.transient, options, observer, must_stop);
    bool seeks_steady = !content.transient || content.transient->start_from_steady || content.transient->frozen_flow;
    persist = [&](Archive& archive) {
        archive.scalars("run", seeks_steady, results.iterations);
        system.persist(archive);
        if (seeks_steady) steady.persist(archive);
        if (seeks_steady && les) les->persist(archive);
        if (!seeks_steady && transient) transient->persist(archive);
    };

    {
        const auto timed = system.clock.start("first_guess");
        measure_own_losses(system.model, system.law, traits_of(system.model.domain.turbulence).make, options.tolerance);
        system.flow.start(Retries::relaxations.front());
        const bool resumed = options.checkpoints != nullptr && options.checkpoints->load(persist);
        if (!resumed && options.start_from != nullptr) {
            system.start_from(*options.start_from);
            steady.follow_guess(0);
        }
        if (!resumed && options.start_from == nullptr && seeks_steady)
            start_from_coarser_grids(system, steady, interruptions);
    }
    if (seeks_steady) {
        if (les) {
            average_eddies(steady, *les, *system.eddies, results);
        } else {
            steady.solve(needs_steady_heat(content, &system), results);
        }
        if (is_solved(results.status) && options.checkpoints != nullptr && options.saves_when_solved)
            options.checkpoints->save(persist);
        if (!content.transient || results.status == Status::stopped) return;
        if (!is_solved(results.status)) {
            results.warnings.emplace_back("the steady state that the transient starts from was not found");
            return;
        }
        seeks_steady = false;
        if (!content.transient->frozen_flow && !les) system.mean_flow = {};
        if (!content.transient->start_from_steady) {
            system.energy.reset_temperature();
            system.follow_temperature();
            restart_loop();
        } else {
            system.feedbacks.observe(Readings(results.objects), 0);
        }
    }
    if (transient) transient->solve(results);
}

}  // namespace rackflow
