#include "workflows/study/study_files.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "postprocess/summary/own_files.hpp"
#include "workflows/study/study_folder.hpp"
#include "workflows/study/verdicts_markdown.hpp"

namespace rackflow::study {
namespace {

using Json = nlohmann::ordered_json;  // writes NaN as null

constexpr int study_output_format = 1;
constexpr std::string_view csv_start = "run,case,status,refine,cells,seconds,folder";
constexpr std::string_view claims_start = "[\n  {\n    \"id\": ";

std::string dumped(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

template <class Items, class Convert>
Json array_of(const Items& items, const Convert& convert) {
    Json array = Json::array();
    for (const auto& item : items) array.push_back(std::invoke(convert, item));
    return array;
}

Json spread_json(const Spread& spread) {
    Json json;
    json["name"] = spread.name;
    json["minus"] = spread.minus;
    json["plus"] = spread.plus;
    json["share"] = spread.share;
    if (!spread.range.empty()) json["range"] = spread.range;
    return json;
}

void add_interval(const Finding& finding, Json& json) {
    json["value"] = finding.estimate.value;
    json["low"] = finding.estimate.low;
    json["high"] = finding.estimate.high;
    json["unit"] = finding.assertion->unit.text;
}

void add_finding(const Finding& finding, Json& json) {
    const Assertion& assertion = *finding.assertion;
    json["statement"] = assertion.statement;
    json["verdict"] = finding.verdict ? Json(verdict_name(*finding.verdict)) : Json();
    json["basis"] = basis_name(finding);
    json["quantity"] = assertion.quantity;
    add_interval(finding, json);
    json["probability"] = finding.probability;
    json["calibrated"] = finding.estimate.is_calibrated;
    Json& claimed = json["claimed"];
    if (assertion.has_range()) {
        claimed["low"] = assertion.low.value_or(NAN);
        claimed["high"] = assertion.high.value_or(NAN);
        claimed["text"] = claimed_text(assertion);
    }
    json["parts"] = array_of(finding.estimate.parts, spread_json);
    json["inputs"] = array_of(finding.estimate.inputs, spread_json);
    json["caveats"] = finding.estimate.caveats;
}

Json claim_json(const Judgement& judgement) {
    Json json;
    json["id"] = judgement.claim->id;
    add_finding(judgement.main, json);
    json["verdict"] = verdict_name(judgement.verdict);
    json["probability"] = judgement.probability;
    json["condition"] = judgement.claim->condition;
    Json& decider = json["to_decide"];
    if (judgement.decider) {
        decider["measure"] = judgement.decider->what;
        decider["accuracy"] = judgement.decider->accuracy;
        decider["unit"] = judgement.decider->unit;
    }
    json["decided_by"] = judgement.decided_by;
    json["assumption"] = judgement.assumption;
    json["measurement"] = judgement.measurement;
    json["note"] = judgement.claim->note;
    json["checks"] = array_of(judgement.checks, [](const Finding& finding) {
        Json check;
        add_finding(finding, check);
        check["decides"] = finding.assertion->decides;
        return check;
    });
    return json;
}

Json short_claim_json(const Judgement& judgement) {
    Json json;
    json["id"] = judgement.claim->id;
    json["verdict"] = verdict_name(judgement.verdict);
    add_interval(judgement.main, json);
    json["probability"] = judgement.probability;
    return json;
}

Json found_json(const FoundValue& found) {
    Json json;
    json["value"] = found.value;
    json["low"] = found.low;
    json["high"] = found.high;
    json["unit"] = found.unit.text;
    return json;
}

Json threshold_json(const Threshold& threshold) {
    Json json;
    json["name"] = threshold.search;
    json["parameter"] = threshold.name;
    json.update(found_json(threshold));
    json["part"] = threshold.part;
    json["scenario"] = threshold.scenario;
    return json;
}

Json optimum_json(const BestDesign& best) {
    Json json;
    json["name"] = best.name;
    json["folder"] = best.run != nullptr ? Json(best.run->folder) : Json();
    Json& parameters = json["parameters"] = Json::object();
    for (const FoundValue& parameter : best.parameters) {
        parameters[parameter.name]["value"] = parameter.value;
        parameters[parameter.name]["unit"] = parameter.unit.text;
    }
    json["objective"] = found_json(best.objective);
    return json;
}

Json calibration_json(const std::vector<FittedInput>& inputs) {
    Json table = Json::object();
    for (const FittedInput& input : inputs) {
        Json& json = table[input.name];
        json["value"] = input.unit.quantity(input.value).value;
        json["low"] = input.unit.quantity(input.low).value;
        json["high"] = input.unit.quantity(input.high).value;
        json["confounded_with"] = input.confounded_with;
    }
    return table;
}

/// A study's own parameters are left as comments, since no case has them.
std::string calibrated_toml(const std::vector<FittedInput>& inputs) {
    std::string text = fmt::format(
        "# {}: inputs fitted to readings, each with its 95 % interval as its range.\n"
        "# Include this ahead of the case: include = [{{ file = \"calibrated.toml\" }}, {{ file = \"CASE.toml\" "
        "}}]\n\n[parameters]\n",
        own_mark);
    for (const FittedInput& input : inputs) {
        const auto written = [&](double number) {
            const std::string typed = input.unit.typed(std::stod(fmt::format("{:.6g}", number)));
            return input.unit.text.empty() ? typed : escaped(typed);
        };
        text += fmt::format("{}{} = {{ value = {}, grade = \"estimate\", range = [{}, {}], note = \"calibrated\" }}\n",
                            input.is_of_study ? "# of the study: " : "", input.name, written(input.value),
                            written(input.low), written(input.high));
    }
    return text;
}

Json heading_json(const Heading& heading) {
    Json json;
    json["label"] = heading.label;
    json["unit"] = heading.unit;
    return json;
}

Json chart_json(const Chart& chart) {
    Json json;
    json["title"] = chart.title;
    json["note"] = chart.note;
    json["x"] = heading_json(chart.x);
    json["y"] = heading_json(chart.y);
    json["series"] = array_of(chart.series, [](const Chart::Series& series) {
        Json line;
        line["label"] = series.label;
        line["style"] = series.style;
        line["x"] = array_of(series.points, &CurvePoint::x);
        line["y"] = array_of(series.points, &CurvePoint::y);
        return line;
    });
    return json;
}

Json listing_json(const Listing& table) {
    const auto cell_json = [](const Listing::Cell& cell) {
        return std::visit([](const auto& value) { return Json(value); }, cell);
    };
    Json json;
    json["title"] = table.title;
    json["note"] = table.note;
    json["columns"] = array_of(table.columns, heading_json);
    json["rows"] = array_of(table.rows, [&](const auto& row) { return array_of(row, cell_json); });
    return json;
}

void add_parameters(const std::vector<ParameterNote>& parameters, Json& table) {
    for (const ParameterNote& parameter : parameters) {
        if (table.contains(parameter.name)) continue;
        Json& json = table[parameter.name];
        json["value"] = parameter.value;
        json["grade"] = parameter.grade.empty() ? Json() : Json(parameter.grade);
        if (parameter.range) json["range"] = *parameter.range;
        if (!parameter.note.empty()) json["note"] = parameter.note;
    }
}

/// A run with each of the study's outputs, NaN where it has none.
struct RunRow {
    const Run* run = nullptr;
    std::vector<double> outputs;
};

std::vector<RunRow> run_rows(const Study& study, Runs& runs) {
    Evaluator evaluator(study, runs);
    std::vector<RunRow> rows;
    for (const Run& run : runs.all()) rows.push_back({&run});
    for (RunRow& row : rows) {
        for (const Output& output : study.outputs)
            row.outputs.push_back(evaluator.value_if_any(output, {row.run->family, row.run}).value_or(NAN));
    }
    return rows;
}

Json run_json(const Study& study, const RunRow& row) {
    const Run& run = *row.run;
    Json json;
    json["label"] = run.label;
    json["case"] = run.point.case_file;
    json["folder"] = run.folder;
    json["status"] = run.status;
    json["refine"] = run.point.refine;
    json["cells"] = std::isnan(run.cells) ? Json() : Json(std::llround(run.cells));
    json["seconds"] = run.seconds;
    json["solved"] = !run.domain ? "loop" : run.solved_flow ? "flow" : "heat";
    json["message"] = run.message;
    json["warnings"] = run.warnings;
    json["set"] = run.point.set;
    Json& outputs = json["outputs"] = Json::object();
    for (std::size_t n = 0; n < row.outputs.size(); ++n) {
        if (!std::isnan(row.outputs[n])) outputs[study.outputs[n].name] = row.outputs[n];
    }
    return json;
}

Json cost_json(const Runs& runs) {
    int flows = 0, heats = 0, failed = 0;
    double seconds = 0;
    for (const Run& run : runs.all()) {
        if (run.state != Run::State::solved && !run.is_check) ++failed;
        if (run.state == Run::State::solved && run.domain) ++(run.solved_flow ? flows : heats);
        seconds += run.seconds;
    }
    Json json;
    json["runs"] = runs.all().size();
    json["flow_solves"] = flows;
    json["heat_solves"] = heats;
    json["failed"] = failed;
    json["seconds"] = seconds;
    return json;
}

std::string study_json(const Study& study, const Runs& runs, const std::vector<RunRow>& rows, const Findings& findings,
                       const Resolution& resolution, const std::filesystem::path& folder) {
    const Json cost = cost_json(runs);
    Json json;
    json["format"] = study_output_format;
    json[std::string(own_mark)] = true;
    json["kind"] = "study";
    json["name"] = study.name;
    json["file"] = path_from(folder, study);
    json["note"] = study.note;
    json["refine"] = resolution.refine;
    json["tolerance"] = resolution.tolerance;
    for (const TurbulenceTraits& model : turbulence_models()) {
        if (model.error.heat > 0) json["model_error"][std::string(model.name)] = model.error.heat;
    }
    json["status"] = cost["failed"].get<int>() > 0 ? "incomplete" : "complete";
    json["cost"] = cost;
    json["warnings"] = findings.warnings;
    json["claims"] = array_of(findings.judgements, claim_json);
    json["searches"] = array_of(findings.thresholds, threshold_json);
    json["optima"] = array_of(findings.optima, optimum_json);
    json["calibration"] = calibration_json(findings.calibration);
    json["unexplained"] = findings.unexplained;
    json["charts"] = array_of(findings.charts, chart_json);
    json["tables"] = array_of(findings.tables, listing_json);
    Json featured = Json::array();
    for (const Run& run : runs.all()) {
        if (run.featured.empty() || run.state != Run::State::solved) continue;
        Json& entry = featured.emplace_back();
        entry["title"] = run.featured;
        entry["folder"] = run.folder;
    }
    json["featured"] = featured;
    Json parameters = Json::object();
    add_parameters(study.parameters, parameters);
    for (const NamedRun& named : study.runs) add_parameters(runs.unsolved(named).parameters, parameters);
    json["parameters"] = parameters;
    json["runs"] = array_of(rows, [&](const RunRow& row) { return run_json(study, row); });
    return dumped(json);
}

std::string csv_number(double value) { return std::isnan(value) ? "," : fmt::format(",{:.9g}", value); }

std::string study_csv(const Study& study, const std::vector<RunRow>& rows) {
    std::set<std::string> varied;
    for (const RunRow& row : rows) {
        for (const auto& setting : row.run->point.set) varied.insert(setting.first);
    }
    std::string text(csv_start);
    for (const std::string& name : varied) text += "," + csv_cell(name);
    for (const Output& output : study.outputs)
        text += "," + csv_cell(output.name + (output.unit.text.empty() ? "" : " (" + output.unit.text + ")"));
    for (const RunRow& row : rows) {
        const Run& run = *row.run;
        text += fmt::format("\n{},{},{}{}{}{},{}", csv_cell(run.label), csv_cell(run.point.case_file), run.status,
                            csv_number(run.point.refine), csv_number(run.cells), csv_number(run.seconds),
                            csv_cell(run.folder));
        for (const std::string& name : varied) {
            const ParameterNote* parameter = find_named(run.parameters, name);
            const auto given = run.point.set.find(name);
            const std::string value = given != run.point.set.end() ? given->second
                                      : parameter != nullptr       ? parameter->value
                                                                   : "";
            std::size_t end = 0;
            const bool is_number = scan_number(value, end) && end == value.size();
            text += "," + (is_number || value.empty() ? value : csv_cell(value));
        }
        for (const double value : row.outputs) text += csv_number(value);
    }
    return text + "\n";
}

}  // namespace

void require_own_study_files(const std::filesystem::path& folder) {
    // Two of the files have no room for a mark. They are known by how they start, beside a study.json.
    std::vector<std::filesystem::path> files{folder / "study.json", folder / "verdicts.md", folder / "report.html",
                                             folder / calibrated_name};
    const bool is_study = file_start(files.front(), 1).has_value();
    const std::string csv = file_start(folder / "study.csv", csv_start.size()).value_or("");
    const std::string claims = file_start(folder / "claims.json", claims_start.size()).value_or("");
    if (!is_study || csv != csv_start) files.push_back(folder / "study.csv");
    if (!is_study || (claims != claims_start && claims != "[]\n")) files.push_back(folder / "claims.json");
    require_own(files);
}

void write_study_files(const std::filesystem::path& folder, const Study& study, Runs& runs, const Findings& findings,
                       const Resolution& resolution) {
    require_own_folder(folder, study);
    const std::vector<RunRow> rows = run_rows(study, runs);
    write_whole_file(folder / "study.json", study_json(study, runs, rows, findings, resolution, folder));
    write_whole_file(folder / "study.csv", study_csv(study, rows));
    write_whole_file(folder / "claims.json", dumped(array_of(findings.judgements, short_claim_json)));
    write_whole_file(folder / "verdicts.md", verdicts_markdown(findings));
    // An earlier one stays, since a case may include it.
    if (!findings.calibration.empty())
        write_whole_file(folder / calibrated_name, calibrated_toml(findings.calibration));
}

}  // namespace rackflow::study
