#include "workflows/study/run_facts.hpp"

#include <algorithm>
#include <set>

#include "base/files.hpp"
#include "base/words.hpp"
#include "input/rack_case.hpp"
#include "input/text/document.hpp"
#include "postprocess/summary/margin_errors.hpp"
#include "workflows/study/shared_grid.hpp"

namespace rackflow::study {
namespace {

/// The tables and keys of a resolved case that are known to bear on heat alone. Any other may change the flow.
bool is_heat_alone(std::string_view table, std::string_view key) {
    const auto is_among = [&](std::initializer_list<std::string_view> keys) {
        return std::ranges::count(keys, key) > 0;
    };
    if (table.empty())
        return is_among({"name", "parameters", "material", "loop", "vias", "pour", "source", "throttle", "radiation"});
    if (table == "boundary") return is_among({"temperature", "heat_flux", "htc", "emissivity"});
    if (table == "board" && key == "layers") return true;
    if (table == "fan") return is_among({"rated_power", "idle_power", "rated_noise"});
    return (table == "block" || table == "board" || table == "package" || table == "heat_sink") &&
           is_among({"power", "power_growth", "power_temperature", "limit", "temperature", "contact_resistance",
                     "theta_jc", "theta_jb", "emissivity"});
}

void append_flow_inputs(const Node& node, std::string_view table, std::string& text) {
    text += node.key + (node.is_single_value() ? "=" + node.typed() : "") + "(";
    for (const Node& child : node.children) {
        const bool has_coil = table.empty() && child.key == "loop" && child.find("coil") != nullptr;
        if (has_coil || !is_heat_alone(table, child.key))
            append_flow_inputs(child, table.empty() ? child.key : table, text);
    }
    text += ")";
}

/// The resolved case without its parameters, and without the materials that nothing is made of.
std::string model_text(std::string text) {
    const auto erase_table = [&](std::size_t start) { text.erase(start, text.find("\n\n", start) - start); };
    if (const std::size_t start = text.find("\n[parameters]\n"); start != std::string::npos) erase_table(start);
    constexpr std::string_view heading = "\n[material.";
    for (std::size_t start = text.find(heading); start != std::string::npos; start = text.find(heading, start + 1)) {
        const std::size_t name = start + heading.size();
        if (text.find("= " + text.substr(name, text.find("]\n", name) - name)) == std::string::npos) erase_table(start);
    }
    return text;
}

void find_keys(Run& run, const CaseFile& file) {
    run.model_key = checksum(model_text(file.resolved_toml));
    std::string inputs = run.model_key;  // without the grades and notes of the parameters, which change no result
    for (const ParameterNote& parameter : file.content.parameters)
        inputs += "\n" + parameter.name + "=" + parameter.value;
    run.inputs_key = checksum(inputs);
    run.geometry = geometry_key(file.content);
    run.nests = file.content.mesh.nests.size();
    if (!run.has_passive_heat) return;
    std::string flow;
    append_flow_inputs(parse_document(file.resolved_toml, run.point.case_file), "", flow);
    run.flow_key = checksum(flow);
}

double number_or(const ObjectResult& object, Quantity key, double otherwise) {
    return object.find(key) != nullptr ? *object.find(key) : otherwise;
}

/// Where a fan's curve falls as Q^-n and the losses rise as K Q^2, the flow goes as K^(-1 / (2 + n)). A fixed pressure
/// has n = 0, and buoyancy from a fixed heat n = 1.
double flow_elasticity(const Run& run) {
    if (!run.domain || run.has_inlet) return 0;
    double sum = 0;
    int count = 0;
    for (const ObjectResult& object : run.objects) {
        const Fan* fan = object.kind == "fan" ? find_named(run.fans, object.name) : nullptr;
        if (fan == nullptr || fan->failed || !(number_or(object, Quantity::speed_rpm, 0) > 0)) continue;
        const double flow =
            number_or(object, Quantity::flow_m3_s, 0) * fan->rated_speed / number_or(object, Quantity::speed_rpm, 0);
        if (fan->curve(flow) > 0) sum -= 1 / (2 + std::max(-fan->curve.slope(flow) * flow / fan->curve(flow), 0.0));
        ++count;
    }
    return count > 0 ? sum / count : run.domain->gravity && run.fans.empty() ? -1.0 / 3 : -0.5;
}

}  // namespace

void describe(Run& run, const CaseFile& file) {
    const Case& content = file.content;
    run.is_readable = true;
    run.parameters = content.parameters;
    run.length_unit = content.length_unit;
    run.domain = content.domain;
    run.fans = content.fans;
    run.has_imposed_flow = std::ranges::any_of(content.boundaries, [](const Boundary& boundary) {
        return boundary.velocity || boundary.flow || boundary.profile || boundary.pressure != 0;
    });
    run.has_inlet = std::ranges::any_of(content.boundaries, [](const Boundary& boundary) {
        return boundary.type == Boundary::Type::inlet || boundary.flow;
    });
    run.errors = model_errors(content);
    run.modelled_plates = modelled_plates(content);
    run.is_transient = content.transient.has_value();
    run.has_compact_trays = content.rack && !content.rack->trays.empty();
    run.has_passive_heat = content.domain && !content.domain->gravity && !content.transient && !content.rack &&
                           !content.domain->fluid.is_liquid() && content.controllers.empty();
    find_keys(run, file);
}

void find_error_scales(Run& run) {
    run.flow_elasticity = flow_elasticity(run);
    run.plate_rise = largest_plate_rise(run.objects, run.modelled_plates);
    const std::set<std::string_view> plates(run.modelled_plates.begin(), run.modelled_plates.end());
    run.lowest_pressure = HUGE_VAL;
    for (const ObjectResult& object : run.objects) {
        if (plates.contains(object.name))
            run.plate_drop = std::max(run.plate_drop, std::abs(number_or(object, Quantity::pressure_drop_pa, 0)));
        if (object.kind == "loop_node")
            run.lowest_pressure = std::min(run.lowest_pressure, number_or(object, Quantity::pressure_pa, HUGE_VAL));
        if (object.kind == "slot_check") run.tray_error_k = std::abs(number_or(object, Quantity::mean_part_error_k, 0));
    }
}

}  // namespace rackflow::study
