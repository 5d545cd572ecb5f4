#include "workflows/study/run_summary.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

namespace rackflow::study {
namespace {

using Json = nlohmann::ordered_json;

/// None for what an output cannot read: a word, a table or a list.
std::optional<ObjectResult::Value> output_value(const Json& value) {
    if (value.is_number()) return value.get<double>();
    if (value.is_null()) return std::monostate();
    if (value.is_array() && value.size() == 3 && std::all_of(value.begin(), value.end(), std::mem_fn(&Json::is_number)))
        return value.get<Vec3>();
    return std::nullopt;
}

/// Adds the numbers of a table, and those of the tables in it under their dotted paths.
void add_numbers(const Json& table, const std::string& prefix, Run& run) {
    for (const auto& [key, value] : table.items()) {
        if (const auto number = output_value(value)) run.whole[prefix + key] = *number;
        if (value.is_object() && key != "objects" && key != "parameters") add_numbers(value, prefix + key + ".", run);
    }
}

void add_quantities(const Json& table, ObjectResult& object) {
    for (const auto& [key, value] : table.items()) {
        const std::optional<Quantity> quantity = quantity_named(key);
        const auto number = output_value(value);
        if (!quantity || !number) continue;
        object.add(*quantity, *number);
        if (quantity == Quantity::hottest_TITLE_c) object.entries.back().title = column_title(key);
    }
}

}  // namespace

bool read_summary(const std::filesystem::path& file, Run& run) {
    std::ifstream stream(file);
    const Json summary = Json::parse(stream, nullptr, false);
    if (!summary.is_object() || !summary.contains("objects") || !summary.value("status", Json()).is_string())
        return false;
    run.status = summary["status"].get<std::string>();
    run.whole = {};
    add_numbers(summary, "", run);
    const auto number = [&](const char* path) { return whole_number(run, path).value_or(0); };
    run.cells = number("cells");
    run.seconds = number("seconds.total");
    run.solved_flow = number("iterations") > 0;
    run.coldest_c = number("t_min_c");
    run.error_estimate = number("error_estimate");
    run.warnings.clear();
    for (const Json& warning : summary.value("warnings", Json::array())) {
        if (warning.is_string()) run.warnings.push_back(warning.get<std::string>());
    }
    run.objects.clear();
    for (const auto& [name, table] : summary["objects"].items()) {
        if (!table.is_object() || !table.value("kind", Json()).is_string()) return false;
        add_quantities(table, run.objects.emplace_back(ObjectResult{name, table["kind"].get<std::string>()}));
    }
    return true;
}

}  // namespace rackflow::study
