#include "cli/options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "case/reference.hpp"
#include "cli/installation.hpp"
#include "solver/objects/registry.hpp"
#include "solver/run/checkpoint/timetable.hpp"
#include "solver/turbulence/models.hpp"

namespace rackflow {
namespace {

constexpr const char* program_examples = R"(Examples:
  rackflow check cases/nvl72/tray.toml           cells, memory and watts, without solving
  mpirun -n 8 rackflow run cases/nvl72/tray.toml
  rackflow run --help                            the options of a command

A path under cases/ that is not in the working folder means the shipped case of that name.)";

constexpr const char* run_examples = R"(Examples:
  rackflow run tray.toml --refine 0.5 -o coarse
  rackflow run tray.toml --start-from coarse --set "gpu_power=1400 W"
  srun rackflow run tray.toml --restart --max-time 3h50m
  rackflow run tray.toml -- -pressure_pc_type hypre      words after -- go to PETSc

Exit status: 0 solved, 1 the machine failed, 2 bad input, 3 not converged, 4 stopped with a checkpoint.)";

/// CLI11's own PositiveNumber lets NaN through.
CLI::Validator above_zero() {
    const auto fault = [](const std::string& word) {
        const double value = std::strtod(word.c_str(), nullptr);
        return std::isfinite(value) && value > 0 ? "" : "give a number above 0, not " + word;
    };
    return {fault, ""};
}

/// An option that takes one of a few words; the first is what `target` holds already.
template <class Value>
void add_choice(CLI::App& command, const std::string& name, Value& target,
                const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
    std::string words;
    for (const auto& choice : choices) words += (words.empty() ? "" : "|") + choice.first;
    const auto choose = [=, &target](const std::string& word) {
        const auto found = std::ranges::find(choices, word, &std::pair<std::string, Value>::first);
        if (found == choices.end()) throw CLI::ValidationError(name, "give one of " + words + ", not " + word);
        target = found->second;
    };
    command.add_option_function<std::string>(name, choose, help + " (default: " + choices.front().first + ")")
        ->option_text(words);
}

void add_duration(CLI::App& command, const std::string& name, double& target, const std::string& help) {
    const auto read = [=, &target](const std::string& word) {
        target = word == "never" ? HUGE_VAL : parse_duration(word).value_or(0);
        if (target <= 0) throw CLI::ValidationError(name, "give a time such as 90s, 3h50m or 03:50:00, not " + word);
    };
    command.add_option_function<std::string>(name, read, help)->option_text("TIME");
}

void add_case_options(CLI::App& command, Options& options, const std::string& kind = "case") {
    command.add_option(kind, options.case_file, "The " + kind + " file")
        ->required()
        ->option_text(kind == "case" ? "CASE.toml" : "STUDY.toml");
    command.add_option("-o,--output", options.output, "The output folder (default: results/CASE)")->option_text("DIR");
    command.add_option("--set", options.overrides, "Override an entry of [parameters]; may be repeated")
        ->allow_extra_args(false)
        ->option_text("NAME=VALUE");
    command.add_option("--refine", options.refine, "Multiply the cells on each axis by F; 0.5 coarsens")
        ->check(above_zero())
        ->option_text("F");
}

void add_cache_option(CLI::App& command, Options& options) {
    command.add_option("--cache", options.cache, "The folder of a rack's compact trays (default: ~/.cache/rackflow)")
        ->option_text("DIR");
}

void add_solve_options(CLI::App& command, Options& options) {
    add_choice<FieldFormats>(
        command, "--fields", options.formats,
        {{"both", {true, true}}, {"hdf5", {true, false}}, {"vtk", {false, true}}, {"none", {false, false}}},
        "The formats of the cell fields");
    command
        .add_option("--tolerance", options.solve.tolerance, "The relative error left in the results of a steady run")
        ->check(above_zero())
        ->type_name("X")
        ->capture_default_str();
    command.add_option("--max-iterations", options.solve.max_iterations, "Give up after N (default: from the grid)")
        ->check(above_zero())
        ->option_text("N");
    add_choice<ProgressStyle>(command, "--progress", options.progress,
                              {{"auto", ProgressStyle::automatic},
                               {"live", ProgressStyle::live},
                               {"plain", ProgressStyle::plain},
                               {"none", ProgressStyle::none}},
                              "One rewritten line, or lines for a log");
}

void add_run_options(CLI::App& command, Options& options) {
    add_solve_options(command, options);
    add_cache_option(command, options);
    command.add_flag("--restart", options.restart, "Resume from the output folder's checkpoint, if it has one");
    add_duration(command, "--max-time", options.max_seconds,
                 "Stop with a checkpoint so as to end within TIME, as in 3h50m");
    add_duration(command, "--checkpoint-every", options.checkpoint_seconds,
                 "The time between checkpoints, or never (default: 15m)");
    command.add_option("--start-from", options.start_from, "Start from the fields in another run's output folder")
        ->option_text("DIR");
    command.add_flag("--timings", options.timings, "Print the seconds spent in each stage");
    command.footer(run_examples);
}

void add_study_options(CLI::App& command, Options& options) {
    add_case_options(command, options, "study");
    add_solve_options(command, options);
    add_cache_option(command, options);
    const auto read_task = [&options](const std::string& word) {
        int length = 0;
        const int found = std::sscanf(word.c_str(), "%9d/%9d%n", &options.task, &options.tasks, &length);
        if (found != 2 || length != std::ssize(word) || options.task < 1 || options.task > options.tasks)
            throw CLI::ValidationError("--task", "give I/N with I from 1 to N, as in 2/8, not " + word);
    };
    command.add_option_function<std::string>("--task", read_task, "Do the Ith of N shares of the runs, from 1")
        ->option_text("I/N");
    command.add_flag("--dry-run", options.dry_run, "Read the study and its cases, and list the runs without solving");
    add_duration(command, "--max-time", options.max_seconds, "Stop so as to end within TIME; the next call goes on");
    command.footer("Example:\n  mpirun -n 8 rackflow study cases/nvl72/claims.toml --refine 0.5");
}

void add_import_options(CLI::App& command, Options& options) {
    command
        .add_option("model", options.case_file,
                    "An ECXML model, a STEP assembly, or an IDF board (.emn, .bdf) with its library beside it")
        ->required()
        ->option_text("MODEL");
    command.add_option("--powers", options.power_table, "A table of a board's powers by reference designator")
        ->option_text("TABLE.csv");
    command.add_option("-o,--output", options.output, "The case file to write")->required()->option_text("CASE.toml");
    add_choice<bool>(command, "--loss-velocity", options.loss_on_holes, {{"approach", false}, {"holes", true}},
                     "The velocity that loss coefficients refer to");
    add_choice<bool>(command, "--hub-size", options.hub_is_radius, {{"diameter", false}, {"radius", true}},
                     "What a fan's hubSize is");
    command.footer(
        "Examples:\n  rackflow import server.ecxml -o server.toml\n  rackflow import card.emn --powers card.csv -o "
        "card.toml");
}

void add_zoom_options(CLI::App& command, Options& options) {
    command.add_option("run", options.case_file, "A finished run's output folder")->required()->option_text("DIR");
    command.add_option("-o,--output", options.output, "The output folder (default: DIR-zoom)")->option_text("DIR");
    command.add_option("--part", options.zoom_parts, "Zoom in on this part, or on all its copies; may be repeated")
        ->allow_extra_args(false)
        ->option_text("NAME");
    command.add_option("--margin", options.zoom_margin, "The room to leave round the parts")->option_text("LENGTH");
    command.add_option("--box", options.zoom_box, "Or this box: its low corner and its size")
        ->delimiter(',')
        ->expected(6)
        ->option_text("X,Y,Z,DX,DY,DZ");
    command.add_option("--refine", options.refine, "Multiply the run's cells on each axis by F (default: 3)")
        ->check(above_zero())
        ->option_text("F");
    std::vector<std::string> models;
    for (const TurbulenceTraits& model : turbulence_models()) models.emplace_back(model.name);
    const auto choose = [&options, models](const std::string& name) {
        options.zoom_turbulence = static_cast<Turbulence>(std::ranges::find(models, name) - models.begin());
    };
    command.add_option_function<std::string>("--turbulence", choose, "A second opinion by another model, such as les")
        ->check(CLI::IsMember(models))
        ->option_text("MODEL");
    add_run_options(command, options);
    command.footer("Example:\n  rackflow zoom results/tray --part board.1/gpu.1/vrm-rear --refine 3");
}

void add_new_options(CLI::App& command, Options& options) {
    command.add_option("folder", options.output, "A new or empty folder")->required()->option_text("DIR");
    command.add_option("--template", options.template_name, "server (the default) or card")->option_text("NAME");
    command.footer("Example:\n  rackflow new my-card --template card");
}

void add_compare_options(CLI::App& command, Options& options) {
    command.add_option("first", options.case_file, "A run's output folder")->required()->option_text("A");
    command.add_option("second", options.other_run, "Another's")->required()->option_text("B");
    command.add_option("-o,--output", options.output, "The folder for compare.html (default: B-vs-A)")
        ->option_text("DIR");
    command.footer("Example:\n  rackflow compare results/tray results/open");
}

/// Without a closing slash, and with a name even where it is given as "." or "..".
std::filesystem::path named_folder(const std::filesystem::path& folder) {
    const std::filesystem::path plain = (folder / "").lexically_normal().parent_path();
    const bool has_name = plain.has_filename() && plain.filename() != "." && plain.filename() != "..";
    return has_name ? plain : (std::filesystem::absolute(folder / ".")).lexically_normal().parent_path();
}

}  // namespace

Options parse_options(std::vector<std::string> words) {
    Options options;
    const auto separator = std::ranges::find(words, "--");
    if (separator != words.end()) options.petsc.assign(separator + 1, words.end());
    words.erase(separator, words.end());

    CLI::App program("Airflow, heat and coolant in liquid-cooled servers. Runs alone or under mpirun or srun.",
                     "rackflow");
    program.set_version_flag("--version", version_text, "Print the version, the commit and the libraries");
    program.require_subcommand(0, 1);
    CLI::App& run = *program.add_subcommand("run", "Solve a case and write its output folder");
    add_case_options(run, options);
    add_run_options(run, options);
    run.add_option("--grid-tolerance", options.grid_tolerance,
                   "Refine until the grid's error in the rise of each part with a limit is below X")
        ->check(above_zero())
        ->option_text("X");
    CLI::App& check = *program.add_subcommand("check", "Read and mesh a case without solving it");
    add_case_options(check, options);
    check.add_flag("--timings", options.timings, "Print the seconds spent in reading and meshing");
    check.footer("Example:\n  rackflow check tray.toml --refine 2");
    CLI::App& study = *program.add_subcommand("study", "Run a case many times, and judge claims about it");
    add_study_options(study, options);
    CLI::App& report = *program.add_subcommand("report", "Write the HTML page of a run or a study again");
    report.add_option("folder", options.case_file, "Its output folder")->required()->option_text("DIR");
    report.footer("Example:\n  rackflow report results/tray");
    CLI::App& compare = *program.add_subcommand("compare", "Print and draw what changed between two runs");
    add_compare_options(compare, options);
    CLI::App& import =
        *program.add_subcommand("import", "Turn a Flotherm or Icepak model, an IDF board or STEP into a case file");
    add_import_options(import, options);
    CLI::App& zoom = *program.add_subcommand("zoom", "Solve a box of a finished run again, on a finer grid");
    add_zoom_options(zoom, options);
    CLI::App& new_case = *program.add_subcommand("new", "Start a case from a template, with the library of parts");
    add_new_options(new_case, options);
    CLI::App& schema = *program.add_subcommand("schema", "Print the JSON Schema of a case file, for editors");
    schema.footer("Example:\n  rackflow schema > rackflow.schema.json");
    CLI::App& data =
        *program.add_subcommand("data-dir", "Print the folder of the shipped cases, documents and scripts");
    data.footer(R"(Example:
  cp -r "$(rackflow data-dir)/cases/nvl72" .)");
    program.footer(program_examples);

    try {
        program.parse(std::vector<std::string>(words.rbegin(), words.rend()));
        if (schema) return {.text = case_json_schema(case_grammar().schema)};
        if (data) return {.text = data_folder().string() + "\n"};
        if (program.get_subcommands().empty()) throw CLI::RequiredError("A command, such as run or check,");
    } catch (const CLI::CallForVersion& version) {
        return {.text = version.what()};
    } catch (const CLI::Success&) {
        return {.text = program.help()};
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> given = program.get_subcommands();
        const std::string command = given.empty() ? "" : given.front()->get_name() + " ";
        throw InputError(std::string("rackflow: ") + error.what() + "; see rackflow " + command + "--help");
    }
    using Command = Options::Command;
    for (const auto& [given, command] : {std::pair{&run, Command::run},
                                         {&check, Command::check},
                                         {&study, Command::study},
                                         {&report, Command::report},
                                         {&compare, Command::compare},
                                         {&import, Command::import},
                                         {&zoom, Command::zoom},
                                         {&new_case, Command::new_case}}) {
        if (*given) options.command = command;
    }
    options.gives_tolerance = study.count("--tolerance") + run.count("--tolerance") + zoom.count("--tolerance") > 0;
    options.release = release_text();
    if (options.cache.empty()) options.cache = user_cache_folder();
    options.gives_output = !options.output.empty();
    if (compare && !options.gives_output)
        options.output =
            named_folder(options.other_run).string() + "-vs-" + named_folder(options.case_file).filename().string();
    if (zoom && zoom.count("--refine") == 0) options.refine = 3;
    if (zoom && options.output.empty())
        options.output = (options.case_file / "").lexically_normal().parent_path().string() + "-zoom";
    if (report || compare || import || zoom || new_case) return options;
    if (options.output.empty()) options.output = "results" / options.case_file.stem();
    options.case_file = locate_case(options.case_file);
    return options;
}

}  // namespace rackflow
