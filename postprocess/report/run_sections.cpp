// What every run has to say: its verdicts, margins, dams and heat, and its inputs.
#include <algorithm>
#include <map>

#include "postprocess/report/parameter_values.hpp"
#include "postprocess/report/sections.hpp"
#include "postprocess/summary/dams_text.hpp"
#include "postprocess/summary/quantity_text.hpp"
#include "postprocess/summary/result_text.hpp"
#include "postprocess/summary/table.hpp"

namespace rackflow::report {
namespace {

Html card(const char* topic, const Html& finding, const Html& detail, const char* tone) {
    return markup("<div class='card {}'><span>{}</span><strong>{}</strong><p>{}</p></div>\n", tone, topic, finding,
                  detail);
}

Html status_card(const Run& run) {
    const Data& summary = run.summary;
    const std::string& status = summary.text("status");
    Html detail = markup("Mass closes to {:.1g} and heat to {:.1g}.", summary["balance"].number("mass"),
                         summary["balance"].number("energy"));
    if (status == "oscillating") detail = "The flow swings, so the values are means. " + detail;
    if (summary["time"].exists())
        detail = markup("The values are those at {} s. ", brief(summary.number("time"))) + detail;
    if (!is_answer(run)) detail = "This page shows the last good state, which is not an answer.";
    return card("Solution", status, detail, is_answer(run) ? "good" : "bad");
}

Html temperature_cards(const Run& run) {
    const std::vector<const Data*> parts = critical_parts(run);
    if (parts.empty()) return {};
    const Data* hottest = std::ranges::max(parts, {}, peak_of);
    Html heat = card("Hottest part", markup("{} °C", fixed(peak_of(hottest), 1)),
                     hottest->name() + (hottest->number(Quantity::limit_c) > -HUGE_VAL
                                            ? ", whose limit is " + brief(hottest->number(Quantity::limit_c)) + " °C"
                                            : ""),
                     "");
    const auto limited =
        std::ranges::count_if(parts, [](const Data* part) { return (*part)[Quantity::margin_k].exists(); });
    const auto over =
        std::ranges::count_if(parts, [](const Data* part) { return part->number(Quantity::margin_k) < 0; });
    if (limited == 0) {
        if ((*hottest)[Quantity::grid_error_k].exists() || !(run.summary.number("cells") > 0)) return heat;
        return heat + card("The grid's error", "unknown", std::string("--grid-tolerance measures it."), "");
    }
    const Data& worst = *parts.front();
    const auto unsure = std::ranges::count_if(parts, [](const Data* part) {
        return part->number(Quantity::margin_k) >= 0 &&
               part->number(Quantity::margin_k) < part->number(Quantity::margin_error_k);
    });
    std::string finding = limited > 1 ? "all " + grouped(limited) + " kept" : "kept";
    if (unsure > 0) finding = fmt::format("{} of {} within their error", grouped(unsure), grouped(limited));
    if (over > 0) finding = fmt::format("{} of {} exceeded", grouped(over), grouped(limited));
    Html detail = markup("The least margin is {} K, at {}.", fixed(worst.number(Quantity::margin_k), 1), worst.name());
    if (worst[Quantity::margin_error_k].exists()) {
        detail += markup(" Its error is {} K{}.", fixed(worst.number(Quantity::margin_error_k), 1),
                         worst[Quantity::grid_error_k].exists() ? "" : ", besides the grid's");
    }
    if (!worst[Quantity::grid_error_k].exists() && run.summary.number("cells") > 0)
        detail += markup(" The grid's error is unknown without --grid-tolerance.");
    const std::size_t coarse = run.summary["coarse_parts"].size();
    if (coarse > 0) {
        detail += markup(" It is plainly too coarse at {}{}.", run.summary["coarse_parts"].begin()->text(),
                         coarse > 1 ? fmt::format(" and {} more", coarse - 1) : "");
    }
    return card("Limits", finding, detail,
                !is_answer(run) ? "" : (over == 0 && unsure > 0 ? "unsure" : margin_tone(worst))) +
           heat;
}

Html dam_card(const Data& dams) {
    const Data& obstacle = largest_dam(dams);
    if (!obstacle.exists()) return {};
    return card("Largest dam", obstacle.text("name"),
                markup("It causes {} % of the flow loss. {} % of the fluid stands still or runs backwards.",
                       fixed(100 * obstacle.number("share"), 0),
                       fixed(100 * dams.number("still_volume_m3") / dams.number("fluid_volume_m3"), 0)),
                "");
}

/// Fans, controllers, pipes and whatever else has a state that calls for attention.
Html states_card(const Run& run) {
    constexpr std::array troubles{"stall", "off_curve", "failed", "saturated", "too_fast"};
    std::map<std::string, std::vector<std::string>> names;
    std::int64_t count = 0;
    for (const Data& object : run.summary["objects"]) {
        std::string state = object.text(Quantity::state) + object.text(Quantity::fan_state);
        if (object.text("kind") == "throttle" && object.number(Quantity::pace) < 1) state = "throttled";
        if (state != "throttled" && std::ranges::find(troubles, state) == troubles.end()) continue;
        names[state].push_back(object.name());
        ++count;
    }
    Html detail;
    for (const auto& [state, those] : names) detail += markup("{}: {}. ", state, families_text(those, 3));
    return count > 0 ? card("In trouble", counted(count, "object"), detail, "unsure") : Html();
}

std::string place_text(const Data& point, const Run& run) {
    const double metres = run.views["length_unit_m"].exists() ? run.views.number("length_unit_m") : 1;
    std::string text;
    for (const double value : point.numbers(1 / metres))
        text += (text.empty() ? "" : ", ") + (metres < 0.005 ? fixed(value, 0) : fixed(value, 3));
    return text;
}

Html zones_table(const Run& run) {
    const Data& dams = run.summary["dams"];
    const std::string unit = run.views["length_unit"].exists() ? run.views.text("length_unit") : "m";
    HtmlTable table({"Zone", "<Kind", "% of fluid", "Centre, " + unit, "Speed, m/s", "Age, s", "Mean °C", "Max °C",
                     "<Beside", "<Parts in it"});
    int number = 0;
    for (const Data& zone : dams["zones"]) {
        std::vector<std::string> names;
        for (const Data& part : zone["parts"]) names.push_back(part.name());
        table.add({std::to_string(++number), zone.text("kind"),
                   fixed(100 * zone.number("volume_m3") / dams.number("fluid_volume_m3"), 2),
                   place_text(zone["centre_m"], run), fmt::format("{:.2g}", zone.number("mean_speed_m_s")),
                   brief(zone.number("mean_age_s")), fixed(zone.number("t_mean_c"), 1),
                   fixed(zone.number("t_max_c"), 1), zone.text("beside"), families_text(names, 5)});
    }
    Html note = markup("{} % of the fluid stands still or runs backwards. Its mean speed is {} m/s",
                       fixed(100 * dams.number("still_volume_m3") / dams.number("fluid_volume_m3"), 1),
                       brief(dams.number("mean_speed_m_s")));
    if (dams["exit_age_s"].exists())
        note += markup(", and it leaves at a mean age of {} s", brief(dams.number("exit_age_s")));
    return paragraph(note + ".") + table.html(6);
}

std::string value_text(const Data& value) {
    std::string text = value.is_text() ? value.text() : brief(value.number());
    for (const Data& item : value) text += (text.empty() ? "" : ", ") + value_text(item);
    return text;
}

}  // namespace

Html warnings_list(const Data& warnings) {
    constexpr std::size_t shown = 4;
    std::array<Html, 2> lists;
    for (std::size_t n = 0; n < warnings.size(); ++n)
        lists[n < shown ? 0 : 1] += paragraph(warnings.at(n).text(), "warning");
    return lists[0] + folded(fmt::format("{} more", std::max(warnings.size(), shown) - shown), lists[1]);
}

Html verdict_cards(const Run& run) {
    return markup("<div class='cards'>{}</div>\n",
                  status_card(run) + temperature_cards(run) + dam_card(run.summary["dams"]) + states_card(run));
}

Html verdicts_section(const Run& run) {
    const Html warnings = warnings_list(run.summary["warnings"]);
    return verdict_cards(run) + (run.title.empty() ? warnings : folded("Warnings", warnings));
}

Html margins_section(const Run& run) {
    const std::vector<const Data*> parts = critical_parts(run);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const Data* part : parts) {
        low = std::fmin(std::fmin(low, run.summary.number("t_min_c")), peak_of(part) - 10);
        high = std::fmax(std::fmax(high, part->number(Quantity::limit_c)), peak_of(part));
    }
    HtmlTable table({"<Part (worst copy)", "Copies", "Max °C", "Swing, K", "Limit °C", "Margin, K", "Error, K",
                     fmt::format("<From {} to {} °C; the tick is the limit", fixed(low, 0), fixed(high, 0))});
    const auto percent = [&](double celsius) { return high > low ? 100 * (celsius - low) / (high - low) : 0; };
    for (const std::vector<const Data*>& copies : by_family(parts)) {
        const Data& part = *copies.front();
        const double limit = peak_of(&part) + part.number(Quantity::margin_k);
        const Html tick = std::isnan(limit) ? Html() : markup("<u style='left:{:.1f}%'></u>", percent(limit));
        table.add({part.name(), copies.size() > 1 ? std::to_string(copies.size()) : "", fixed(peak_of(&part), 1),
                   part.number(Quantity::t_swing_k) >= 0.05 ? fixed(part.number(Quantity::t_swing_k), 1) : "",
                   brief(limit), pill(fixed(part.number(Quantity::margin_k), 1), margin_tone(part)),
                   fixed(part.number(Quantity::margin_error_k), 1),
                   markup("<span class='gauge {}'><i style='width:{:.1f}%'></i>{}</span>", margin_tone(part),
                          percent(peak_of(&part)), tick)});
    }
    return table.html(14);
}

Html dams_section(const Run& run) {
    const Data& dams = run.summary["dams"];
    if (!dams.exists()) {
        const bool moves = run.views["slices"].at(0)["fields"]["speed"].number("high") > 0;
        return paragraph(moves ? "Not looked for: the run had --fields none, or it stopped or diverged." : "", "note");
    }
    HtmlTable table({"<Obstacle", "<Kind", "Copies", "Flow loss, W", "% of all"});
    for (const Data& obstacle : dams["obstacles"]) {
        const std::string& kind = obstacle.text("kind");
        table.add({obstacle.text("name"), kind == "exit" ? "exit loss" : kind,
                   obstacle.number("copies") > 1 ? brief(obstacle.number("copies")) : "",
                   brief(obstacle.number("power_w")),
                   barred(fixed(100 * obstacle.number("share"), 1),
                          obstacle.number("share") / dams["obstacles"].at(0).number("share"))});
    }
    return paragraph(markup("Fans supply {} W of flow power, boundaries {} W and heat {} W. The flow loss is {} W, "
                            "which is {} % of that.",
                            brief(dams.number("fans_w")), brief(dams.number("boundaries_w")),
                            brief(dams.number("buoyancy_w")), brief(dams.number("wasted_w")),
                            fixed(100 * dams.number("wasted_w") / dams.number("supplied_w"), 1))) +
           table.html(12) + zones_table(run);
}

Html heat_section(const Run& run) {
    const Data& balance = run.summary["balance"];
    const auto cell = [](double watts) { return watts == 0 ? "" : fixed(watts, 2); };
    constexpr std::array<std::array<const char*, 2>, 6> lines{{{"power_w", "Released"},
                                                               {"to_coolant_w", "To the coolant"},
                                                               {"to_air_w", "To the air"},
                                                               {"to_walls_w", "To walls"},
                                                               {"radiated_w", "of which radiated"},
                                                               {"stored_w", "Stored"}}};
    double most = 0;
    for (const auto& [key, label] : lines) most = std::fmax(most, std::abs(balance.number(key)));
    HtmlTable totals({"<Heat", "W", "% of released"});
    for (const auto& [key, label] : lines) {
        const double watts = balance.number(key);
        if (!(std::abs(watts) > 0)) continue;
        totals.add({label, barred(cell(watts), std::abs(watts) / most),
                    balance.number("power_w") > 0 ? fixed(100 * watts / balance.number("power_w"), 1) : ""});
    }

    std::vector<const Data*> members;
    for (const Data& object : run.summary["objects"]) {
        if (object[Quantity::power_w].exists() || object.text("kind") == "load") members.push_back(&object);
    }
    constexpr std::array keys{Quantity::power_w, Quantity::to_air_w, Quantity::to_solids_w, Quantity::to_coolant_w,
                              Quantity::to_walls_w};
    std::vector<std::pair<double, std::vector<Html>>> rows;
    double listed = 0;
    for (const std::vector<const Data*>& copies : by_family(members)) {
        std::array<double, keys.size()> sums{};
        for (const Data* copy : copies) {
            for (std::size_t n = 0; n < keys.size(); ++n) {
                const double watts = copy->number(n == 0 && copy->text("kind") == "load" ? Quantity::heat_w : keys[n]);
                sums[n] += std::isnan(watts) ? 0 : watts;
            }
        }
        listed += sums[0];
        const double size = std::abs(std::ranges::max(sums, {}, [](double watts) { return std::abs(watts); }));
        if (size == 0) continue;
        rows.push_back(
            {size, {family_of(copies.front()->name()), copies.size() > 1 ? std::to_string(copies.size()) : ""}});
        for (const double watts : sums) rows.back().second.emplace_back(cell(watts));
    }
    std::ranges::stable_sort(rows, std::greater(), [](const auto& row) { return row.first; });
    HtmlTable parts({"<Parts", "Copies", "Release, W", "To air", "To solids", "To coolant", "To walls"});
    for (const auto& row : rows) parts.add(row.second);
    const double unlisted = balance.number("power_w") - listed;
    return totals.html() + parts.html(10) +
           paragraph(std::abs(unlisted) > 1e-4 * most
                         ? markup("Another {} W are released in what reports no power by part, "
                                  "such as compact slots and pumps.",
                                  cell(unlisted))
                         : Html(),
                     "note");
}

Html other_results_section(const Run& run) {
    constexpr std::size_t most_rows = 200;
    std::map<std::string, std::vector<const Data*>> kinds;
    for (const Data& object : run.summary["objects"]) kinds[object.text("kind")].push_back(&object);
    HtmlTable totals({"<Total", "Value"});
    for (const Data& total : run.summary["totals"]) totals.add({heading_of(total.name()), value_text(total)});
    Html all = totals.html();
    for (const auto& [kind, objects] : kinds) {
        const std::size_t shown = std::min(objects.size(), most_rows);
        std::vector<std::string> keys{"<Name"};
        for (std::size_t n = 0; n < shown; ++n) {
            for (const Data& entry : *objects[n]) {
                if (entry.name() != "kind" && std::ranges::find(keys, entry.name()) == keys.end())
                    keys.push_back(entry.name());
            }
        }
        std::vector<std::string> headings;
        for (const std::string& key : keys) headings.push_back(heading_of(key));
        HtmlTable table(headings);
        for (std::size_t n = 0; n < shown; ++n) {
            std::vector<Html> row{objects[n]->name()};
            for (std::size_t key = 1; key < keys.size(); ++key) row.emplace_back(value_text((*objects[n])[keys[key]]));
            table.add(std::move(row));
        }
        const std::string title = fmt::format("{} ({})", kind_title(kind), objects.size());
        const Html listed =
            table.html() + paragraph(shown < objects.size() ? "The rest are in summary.json." : "", "note");
        all = has_own_layout(kind) ? all + folded(title, listed) : titled(title, listed) + all;
    }
    return all;
}

Html inputs_section(const Data& parameters, const Data& views) {
    const std::map<std::string, std::string> worked_out = formula_values(parameters, views);
    HtmlTable table({"<Parameter", "<Value", "<Grade", "<Plausible range", "<Note"});
    std::map<std::string, int> grades;
    for (const Data& parameter : parameters) {
        const std::string& grade = parameter.text("grade");
        const Data& range = parameter["range"];
        ++grades[grade.empty() ? "ungraded" : grade];
        const auto found = worked_out.find(parameter.name());
        const std::string written = value_text(parameter["value"]);
        table.add({parameter.name(),
                   found != worked_out.end() ? markup("{} <em>{}</em>", found->second, written) : written,
                   pill(grade, grade == "maker" ? "good" : (grade == "estimate" ? "unsure" : "")),
                   range.size() == 2 ? value_text(range.at(0)) + " to " + value_text(range.at(1)) : "",
                   parameter.text("note")});
    }
    std::string counts;
    for (const auto& [grade, count] : grades)
        counts += fmt::format("{}{} {}", counts.empty() ? "By grade: " : ", ", count, grade);
    return paragraph(counts.empty() ? counts : counts + ".") + table.html();
}

}  // namespace rackflow::report
