#include "solver/run/steady/steady_run.hpp"

namespace rackflow {
namespace {

// What the manual promises of a solved run, as shares of the gross flow and the gross heat.
constexpr double most_mass_error = 1e-4;
constexpr double most_energy_error = 1e-3;
constexpr double last_projection_tolerance = 1e-3;  // empirical: enough to keep the first promise
constexpr double overflow_kelvin = 1e6;             // a change in one iteration that no real case makes

/// Empirical: a budget of cells times iterations, and time for the flow to cross the grid many times. Controllers
/// settle the flow about three times over.
int default_iteration_limit(const System& system) {
    const Model& model = system.model;
    const std::int64_t affordable = std::clamp<std::int64_t>(2'000'000'000 / model.cell_count, 3000, 50'000);
    return (static_cast<int>(affordable) + 10 * model.most_cells_in_line) * (system.feedbacks.sets_speeds() ? 3 : 1);
}

/// Empirical: a guess need not be good, and only a small grid can afford to go on while it converges slowly.
int rough_iteration_limit(const Model& model) {
    const std::int64_t affordable = std::min<std::int64_t>(50'000'000 / model.cell_count, 2000);
    return std::max(earliest_swing(model), static_cast<int>(affordable));
}

}  // namespace

SteadyRun::SteadyRun(System& system, const Gauges& gauges, const SolveOptions& options, Observer& observer,
                     std::function<bool()> must_stop)
    : system_(system),
      gauges_(gauges),
      options_(options),
      observer_(observer),
      must_stop_(std::move(must_stop)),
      most_iterations_(options.max_iterations > 0 ? options.max_iterations : default_iteration_limit(system)) {}

// ---- The run: settle the flow, solve its heat, and do so again while the controllers change a speed.

void SteadyRun::solve(bool with_heat, Results& results) {
    heat_.is_wanted = with_heat;
    const std::size_t own_warnings = results.warnings.size();
    while (true) {
        finish(settle_flow(results), results);
        if (!is_solved(results.status) || !with_heat || !control_.change_speeds(results)) return;
        results.warnings.resize(own_warnings);
        forget_history();
        follow_guess(0);
    }
}

Status SteadyRun::settle_flow(Results& results) {
    if (!system_.spaces.any_moving) return Status::converged;
    while (true) {
        const Status status = accept_nearly_settled_means(attempt());
        stopping_.warn(status, iteration_, averaging_.count, results.warnings);
        if (status != Status::diverged) return status;
        forget_history();
        if (!retries_.start_again(total_iterations_, results.warnings)) return status;
    }
}

Status SteadyRun::attempt() {
    retries_.begin_attempt();
    while (total_iterations_ < most_iterations_) {
        if (!advance()) return Status::diverged;
        if (control_.is_seeking()) {
            seek_speeds();
        } else if (const std::optional<Status> verdict = judge()) {
            return *verdict;
        }
        if (must_stop_()) return Status::stopped;
    }
    if (!stopping_.awaits_instruments()) return Status::not_converged;
    system_.mean_flow = {};
    return Status::converged;
}

std::optional<Status> SteadyRun::judge() {
    if (!averaging_.has_begun() && !stopping_.has_judged_heat()) heat_.guess_density(iteration_);
    const auto [is_recorded, monitors] = stopping_.observe(iteration_);
    if (is_recorded && !averaging_.has_begun() && !stopping_.awaits_instruments()) error_ = stopping_.flow_error();
    report_progress(averaging_.has_begun() ? "averaging" : "flow", monitors);

    if (is_recorded && stopping_.has_converged(iteration_, error_)) {
        system_.mean_flow = {};
        return Status::converged;
    }
    if (stopping_.awaits_instruments()) return std::nullopt;
    if (notes_.is_due(total_iterations_)) {
        const Holdup holdup = stopping_.holdup(iteration_, averaging_.count);
        if (holdup.error.size > options_.tolerance) notes_.tell(total_iterations_, holdup);
    }
    const bool swings = averaging_.has_begun() || (is_recorded && stopping_.is_swinging(iteration_));
    if (!swings) {
        // It takes half a run to see a swing. A mean that is begun on suspicion need not wait as long again.
        if (is_recorded && stopping_.is_calming()) averaging_.forget();
        if (!is_rough_ && (averaging_.count > 0 || (is_recorded && stopping_.may_swing(iteration_))))
            averaging_.gather();
        return std::nullopt;
    }
    if (is_rough_) return Status::oscillating;
    const std::optional<Errors> errors = averaging_.add(iteration_, stopping_.typical_speed);
    if (!errors) return std::nullopt;
    error_ = errors->answer.size;
    return stopping_.accepts_mean(*errors, averaging_.count) ? std::optional(Status::oscillating) : std::nullopt;
}

// ---- Its stages.

bool SteadyRun::advance() {
    ++iteration_;
    ++total_iterations_;
    double fastest = 0;
    {
        const auto timed = system_.clock.start("flow");
        system_.begin_turn(System::Turn::flow);
        fastest = system_.flow.iterate(system_.energy.temperature);
    }
    if (system_.flow.has_blown_up()) return false;
    if (system_.flow.depends_on_temperature()) {
        const auto timed = system_.clock.start("heat");
        if (system_.heat.relax(system_.flow.state(), system_.flow.least_rate()) > overflow_kelvin) return false;
    }
    retries_.keep_if_plausible(fastest);
    return true;
}

void SteadyRun::seek_speeds() {
    report_progress("control", gauges_.flow_values(system_.flow.state(), system_.flow.driving_speed()).monitors);
    control_.seek(iteration_);
    if (control_.is_seeking()) return;
    forget_history();
    follow_guess(0);
}

Status SteadyRun::accept_nearly_settled_means(Status status) const {
    // The estimate is itself good only to a factor of two (empirical), so means that are that close are an answer.
    const bool ran_out = status == Status::not_converged && options_.max_iterations == 0;
    return ran_out && averaging_.has_begun() && error_ <= 2 * options_.tolerance ? Status::oscillating : status;
}

double SteadyRun::finish(Status status, Results& results) {
    if (!averaging_.has_begun()) averaging_.forget();
    FlowState& flow = system_.reported_flow();
    {
        const auto timed = system_.clock.start("flow");
        system_.begin_turn(System::Turn::flow);
        system_.flow.conserve_mass(flow, last_projection_tolerance);
    }
    results.status = status;
    results.iterations = total_iterations_;
    if (std::isfinite(error_)) results.error_estimate = error_;
    if (!heat_.is_wanted) {
        if (is_solved(status)) return 0;
        system_.energy.assemble(flow);
        gauges_.report(results);
        return 0;
    }

    const auto timed = system_.clock.start("heat");
    const bool heat_settled = heat_.solve(flow, options_.tolerance, EnergySolver::Aim::ledger);
    const double density_change = system_.follow_temperature();
    gauges_.report(results);
    heat_.hottest_c = results.t_max_c.value_or(NAN);
    if (status != Status::converged) averaging_.report_swings(results.objects);
    report_progress("heat", gauges_.flow_values(flow, stopping_.typical_speed).monitors);

    const bool closed = results.balance.mass <= most_mass_error && results.balance.energy <= most_energy_error;
    if (is_solved(status) && !(heat_settled && closed)) {
        results.status = Status::not_converged;
        results.warnings.emplace_back(heat_settled ? "the balances of mass and heat did not close"
                                                   : "the temperatures did not settle");
    }
    return density_change;
}

void SteadyRun::forget_history() {
    iteration_ = 0;
    error_ = NAN;
    stopping_.forget();
    averaging_.forget();
}

void SteadyRun::report_progress(const char* stage, std::vector<NamedValue> monitors) {
    monitors.push_back({key_of(Quantity::t_max_c), heat_.hottest_c});
    fallback_notes_.tell(system_, observer_);
    observer_.on_progress({total_iterations_, {}, stage, error_, std::move(monitors)});
}

// ---- Other ways in.

double SteadyRun::solve_heat_alone(Status status, Results& results) {
    heat_.is_wanted = true;
    return finish(status, results);
}

std::optional<int> SteadyRun::solve_roughly() {
    most_iterations_ = rough_iteration_limit(system_.model);
    is_rough_ = true;
    return attempt() == Status::diverged ? std::nullopt : std::optional(total_iterations_);
}

void SteadyRun::persist(Archive& archive) {
    int unused = 0;  // released checkpoints fix the order of this record
    archive.scalars("steady", total_iterations_, retries_.count, iteration_, stopping_.typical_speed, error_, unused,
                    averaging_.count, averaging_.next_check, heat_.hottest_c);
    averaging_.persist(archive);
    stopping_.persist(archive);
    control_.persist(archive);
}

}  // namespace rackflow
