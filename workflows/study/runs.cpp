#include "workflows/study/runs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/words.hpp"
#include "input/read_case.hpp"
#include "input/text/document.hpp"
#include "postprocess/summary/own_files.hpp"
#include "solver/objects/placement/placement.hpp"
#include "solver/objects/registry.hpp"
#include "workflows/study/run_facts.hpp"
#include "workflows/study/run_summary.hpp"
#include "workflows/study/shared_grid.hpp"

namespace rackflow::study {
namespace {

namespace fs = std::filesystem;

constexpr const char* failure_name = "failure.txt";

/// Numbers are apart by their relative difference, and words by 1.
double distance(const Run& a, const Run& b) {
    double sum = a.amendment.failed_fan != b.amendment.failed_fan ? 1 : 0;
    for (std::size_t n = 0; n < a.parameters.size() && n < b.parameters.size(); ++n) {
        if (a.parameters[n].value == b.parameters[n].value) continue;
        std::size_t a_end = 0;
        std::size_t b_end = 0;
        const std::optional<double> x = scan_number(a.parameters[n].value, a_end);
        const std::optional<double> y = scan_number(b.parameters[n].value, b_end);
        sum += x && y ? std::abs(*x - *y) / std::max({std::abs(*x), std::abs(*y), 1e-30}) : 1;
    }
    return sum;
}

}  // namespace

const Measurement& Run::measure(const Output& output) const {
    static const Measurement unknown;
    if (state != State::solved) return unknown;
    const auto [place, is_new] = measured.try_emplace(&output);
    if (is_new) place->second = measurement_of(*this, output);
    return place->second;
}

const ParameterNote& Run::parameter(const std::string& name, const Origin& origin) const {
    if (const ParameterNote* found = find_named(parameters, name)) return *found;
    std::vector<std::string> known;
    for (const ParameterNote& other : parameters) known.push_back(other.name);
    throw InputError(origin,
                     fmt::format("{} has no parameter {}; {}", point.case_file, shown(name), suggestion(name, known)));
}

std::vector<std::string> Run::overrides() const {
    std::vector<std::string> words;
    for (const auto& [name, value] : point.set) {
        if (name != failed_fan_key) words.push_back(name + "=" + value);
    }
    return words;
}

double Run::speed_ratio_to(const Run& other) const {
    if (!has_passive_heat || !other.has_passive_heat || has_imposed_flow || fans.empty() ||
        fans.size() != other.fans.size())
        return 1;
    const double ratio = fans.front().speed.at(0) / other.fans.front().speed.at(0);
    for (std::size_t n = 0; n < fans.size(); ++n) {
        if (!(std::abs(fans[n].speed.at(0) / other.fans[n].speed.at(0) / ratio - 1) < 1e-9)) return 1;
    }
    return ratio;
}

Index3 Run::grid_shape() const {
    if (shape) return *shape;
    try {
        Case content = read_case(point.case_file, overrides()).content;
        const Placement grid = place_on_grid(content, point.refine);
        shape = {grid.cells(0), grid.cells(1), grid.cells(2)};
    } catch (const InputError&) {
        shape = Index3{};
    }
    return *shape;
}

Runs::Runs(const Study& study, fs::path folder, double refine, std::string solver)
    : study_(study), folder_(std::move(folder)), refine_(refine), solver_(std::move(solver)) {
    for (const NamedRun& named : study.runs) {
        if (parameters_.contains(named.case_file)) continue;
        if (std::error_code absent; !fs::is_regular_file(named.case_file, absent))
            throw InputError(named.origin, fmt::format("there is no case file {}", escaped(named.case_file)));
        parameters_[named.case_file] = read_case(named.case_file).content.parameters;
    }
    check_names();
    for (const NamedRun& named : study.runs) {
        const Run& run = *(unsolved_[&named] = &peek(named, {}));
        if (!run.is_readable)
            throw InputError(named.origin, fmt::format("the run `{}` cannot be set up: {}", named.name, run.message));
        for (const std::string& input : named.unaffected_by) run.parameter(input, named.origin);
    }
    share_grids();
}

void Runs::check_names() const {
    std::vector<std::string> known;
    for (const auto& of_case : parameters_) {
        for (const ParameterNote& parameter : of_case.second) known.push_back(parameter.name);
    }
    const auto require = [&](const std::string& name, const Origin& origin, const char* purpose) {
        if (std::ranges::count(known, name) > 0) return;
        throw InputError(origin, fmt::format("no case of the study has a parameter {} to {}; {}", shown(name), purpose,
                                             suggestion(name, known)));
    };
    for (const auto& setting : study_.set) require(setting.first, study_.origin, "set");
    for (const ParameterNote& parameter : study_.parameters) known.push_back(parameter.name);
    for (const CalibratedInput& input : study_.calibrated) require(input.name, input.origin, "calibrate");
    for (const StatedDistribution& input : study_.distributions)
        require(input.name, input.origin, "give a distribution");
    for (const Claim& claim : study_.claims) {
        for (const Claim& conditioned : claim.conditions) {
            for (const auto& setting : conditioned.condition)
                require(setting.first, claim.value.origin, "set as a condition");
        }
    }
}

/// The designs of a case are its named runs, also under the claims' conditions, and the points of its sweeps and
/// searches. Runs that differ in their nests are meant to differ in their grids.
void Runs::share_grids() {
    constexpr std::size_t most_designs = 64;
    std::map<GridFamily, std::map<std::string, const Run*>> designs;  // by their geometry
    const auto add_design = [&](const NamedRun& named, const Settings& changes) {
        if (unsolved(named).geometry.empty()) return;
        const Run& run = peek(named, changes);
        if (!run.geometry.empty()) designs[{named.case_file, run.nests}].try_emplace(run.geometry, &run);
    };
    const auto add_points = [&](const Experiment& experiment) {
        const std::vector<Settings> points = combinations(experiment.vary);
        for (std::size_t n = 0; n < points.size() && points.size() <= most_designs; ++n)
            add_design(study_.runs[experiment.run], points[n]);
    };
    for (const NamedRun& named : study_.runs) {
        add_design(named, {});
        for (const Claim& claim : study_.claims) {
            for (const Claim& conditioned : claim.conditions)
                add_design(named, changes_for(named, &conditioned.condition));
        }
    }
    std::ranges::for_each(study_.sweeps, add_points);
    std::ranges::for_each(study_.searches, add_points);
    for (const auto& [family, by_geometry] : designs) {
        if (by_geometry.size() < 2) continue;
        std::vector<Case> cases;
        for (const auto& design : by_geometry)
            cases.push_back(read_case(family.first, design.second->overrides()).content);
        shared_regions_[family] = shared_regions(cases, refine_);
    }
}

const Run& Runs::unsolved(const NamedRun& named) const { return *unsolved_.at(&named); }

const Run& Runs::peek(const NamedRun& named, const Settings& changes) { return read_run(point_of(named, changes, 1)); }

Settings Runs::changes_for(const NamedRun& named, const Settings* condition) const {
    Settings changes = condition != nullptr ? *condition : Settings{};
    std::erase_if(changes, [&](const auto& setting) {
        return find_named(parameters_.at(named.case_file), setting.first) == nullptr;
    });
    return changes;
}

bool Runs::takes_whole_numbers(const NamedRun& named, const std::string& parameter, double low, double high,
                               const DisplayUnit& unit) {
    if (!unit.text.empty() || low != std::round(low) || high != std::round(high)) return false;
    return !peek(named, {{parameter, unit.typed(std::floor((low + high) / 2) + 0.5)}}).is_readable;
}

Point Runs::point_of(const NamedRun& named, const Settings& changes, double refine) const {
    Point point{named.case_file, changes, tidy(std::min(refine_ * named.refine, named.most_refine) * refine)};
    point.set.insert(named.set.begin(), named.set.end());
    for (const auto& setting : study_.set) {
        if (find_named(parameters_.at(named.case_file), setting.first) != nullptr) point.set.insert(setting);
    }
    return point;
}

Run& Runs::at(const NamedRun& named, const Settings& changes, double refine) {
    const Point point = point_of(named, changes, refine);
    const auto known = by_point_.find(point);
    std::string label = settings_text(changes);
    if (refine != 1) label += fmt::format("{}refine {:.3g}", label.empty() ? "" : ", ", point.refine);
    Run& run = known != by_point_.end() ? *known->second
                                        : add(point, named.name + (label.empty() ? "" : ": " + label), &named);
    run.is_check = false;
    return run;
}

const Run& Runs::check_run(const NamedRun& named, const Settings& changes, int number) {
    const Point point = point_of(named, changes, 1);
    if (const auto known = by_point_.find(point); known != by_point_.end()) return *known->second;
    const std::size_t before = runs_.size();
    Run& run = add(point, fmt::format("{}: all inputs moved, {}", named.name, number), &named);
    if (runs_.size() > before) run.is_check = true;
    return run;
}

const Run* Runs::with_model_error(const Run& run) {
    if (!run.domain || run.has_compact_trays || run.domain->fluid.is_liquid()) return nullptr;
    Point point = run.point;
    point.convection = 1 / (1 + run.errors.heat.total());
    const auto known = by_point_.find(point);
    return known != by_point_.end() ? known->second : &add(point, run.label + " (model error)", run.family);
}

const Run& Runs::read_run(const Point& point) {
    Settings parameters = point.set;
    parameters.erase(failed_fan_key);
    const auto [place, is_new] = read_.try_emplace({point.case_file, parameters}, Run{{point.case_file, parameters}});
    Run& run = place->second;
    if (!is_new) return run;
    try {
        describe(run, read_case(point.case_file, run.overrides()));
    } catch (const InputError& fault) {
        run.is_readable = false;
        run.state = Run::State::failed;
        run.status = "failed";
        run.message = fault.what();
    }
    return run;
}

/// Names the run's folder and its flow after all that they depend on.
void Runs::name_folder(Run& run) const {
    const Point& point = run.point;
    const auto failed = point.set.find(failed_fan_key);
    const auto regions = shared_regions_.find({point.case_file, run.nests});
    run.amendment = {point.convection, failed != point.set.end() ? failed->second : "",
                     regions != shared_regions_.end() ? regions->second : std::vector<MeshRegion>{}};
    for (Fan& fan : run.fans) fan.failed = fan.failed || fan.name == run.amendment.failed_fan;
    std::string solver = fmt::format("{} {} {}\n", solver_, run.domain ? point.refine : 1, run.amendment.failed_fan);
    for (const MeshRegion& region : run.amendment.regions) {
        for (const Vec3& three : {region.box.lo, region.box.hi, region.max_cell})
            solver += fmt::format("{} {} {} ", three[0], three[1], three[2]);
    }
    const std::string key = checksum(fmt::format("{}{}\n{}", solver, point.convection, run.inputs_key));
    run.folder = fmt::format("runs/{}-{}", fs::path(point.case_file).stem().string(), key);
    run.flow_key = run.has_passive_heat ? checksum(solver + run.flow_key) : key;
}

Run& Runs::add(const Point& point, const std::string& label, const NamedRun* family) {
    Run run = read_run(point);
    run.point = point;
    run.label = label;
    run.family = family;
    if (run.is_readable) name_folder(run);
    const auto same = run.is_readable ? std::ranges::find(runs_, run.folder, &Run::folder) : runs_.end();
    return *(by_point_[point] = same != runs_.end() ? &*same : &runs_.emplace_back(std::move(run)));
}

void Runs::load(Run& run, bool keeps_failure) const {
    if (run.state != Run::State::pending) return;
    const bool has_summary = read_summary(folder_of(run) / output_names::summary_name, run);
    if (has_summary && (run.status == "converged" || run.status == "oscillating" || run.status == "finished")) {
        run.state = Run::State::solved;
        return find_error_scales(run);
    }
    const std::optional<std::string> note = file_start(folder_of(run) / failure_name, 1 << 16);
    if (!keeps_failure || !note) return;
    run.state = Run::State::failed;
    run.message = note->substr(note->find('\n') + 1);
    if (!has_summary || run.status == "stopped") run.status = "failed";
}

void Runs::note_failure(const Run& run, const std::string& message) const {
    const fs::path file = folder_of(run) / failure_name;
    require_own({file});
    if (message.empty()) return static_cast<void>(fs::remove(file));
    fs::create_directories(file.parent_path());
    write_whole_file(file, fmt::format("{}\n{}", own_mark, message));
}

const Run* Runs::nearest_solved(const Run& run) const {
    const Run* nearest = nullptr;
    // A coarser grid serves only where no run on its own does, or where it solved the very same case.
    const auto remoteness = [&](const Run& other) {
        const double apart = distance(run, other);
        const double coarser = 1 - other.point.refine / run.point.refine;
        return apart + (coarser == 0 ? 0 : apart == 0 ? 0.1 * coarser : 1e6 + coarser);
    };
    for (const Run& other : runs_) {
        if (other.state != Run::State::solved || other.point.case_file != run.point.case_file ||
            other.point.refine > run.point.refine || other.is_transient)
            continue;
        if (nearest != nullptr && remoteness(other) >= remoteness(*nearest)) continue;
        if (std::error_code absent; fs::exists(folder_of(other) / output_names::hdf5_name, absent)) nearest = &other;
    }
    return nearest;
}

}  // namespace rackflow::study
