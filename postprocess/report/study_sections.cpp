// What a study adds to the page: its claims with their verdicts, and its charts, tables and runs.
#include <algorithm>
#include <map>

#include "postprocess/report/sections.hpp"

namespace rackflow::report {
namespace {

const char* verdict_tone(const std::string& verdict) {
    return verdict == "supported" ? "good" : (verdict == "refuted" ? "bad" : "unsure");
}

std::string with_unit(const std::string& text, const std::string& unit, const char* joint = " ") {
    return text.empty() || unit.empty() ? text : text + joint + (unit == "degC" ? "°C" : unit);
}

std::string label_of(const Data& axis) { return with_unit(axis.text("label"), axis.text("unit"), ", "); }

/// The model's interval over the claimed range, which is shaded.
Html interval_figure(const Data& claim) {
    constexpr double width = 190;
    const Data& claimed = claim["claimed"];
    double low = NAN;
    double high = NAN;
    for (const double value : {claim.number("value"), claim.number("low"), claim.number("high"), claimed.number("low"),
                               claimed.number("high")}) {
        low = std::fmin(low, value);
        high = std::fmax(high, value);
    }
    if (!claim["value"].exists() || !claimed.exists()) return {};
    const auto x = [&](const Data& value, double otherwise) {
        if (std::isnan(value.number())) return otherwise;
        return high > low ? width * (0.12 + 0.76 * (value.number() - low) / (high - low)) : width / 2;
    };
    const double start = x(claimed["low"], 0);
    const double middle = x(claim["value"], 0);
    return markup(
        "<svg class='interval' viewBox='0 0 {} 22' role='img'><rect x='{:.1f}' width='{:.1f}' height='22'/>"
        "<path d='M{:.1f} 6v10m0-5H{:.1f}m0-5v10'/><circle cx='{:.1f}' cy='11' r='4'/></svg>",
        width, start - 1, x(claimed["high"], width) - start + 2, x(claim["low"], middle), x(claim["high"], middle),
        middle);
}

Html finding_of(const Data& claim) {
    const std::string value = with_unit(brief(claim.number("value")), claim.text("unit"));
    const bool has_interval = claim.number("low") < claim.number("high");
    return markup("<b>{}</b>", value.empty() ? "no value" : value) +
           (has_interval ? markup("<br>({} to {})", brief(claim.number("low")), brief(claim.number("high"))) : Html());
}

/// "grid ±8.1 (40 %); inputs ...", with each one's share of the variance
std::string spreads_text(const Data& spreads, std::size_t most) {
    std::string text;
    for (const Data& spread : spreads) {
        const std::string minus = brief(spread.number("minus"));
        const std::string plus = brief(spread.number("plus"));
        if ((minus == "0" && plus == "0") || most-- == 0) continue;
        text += (text.empty() ? "" : "; ") + spread.text("name");
        text += spread.text("range").empty() ? " " : " (" + spread.text("range") + ") ";
        text += minus == plus ? "±" + plus : fmt::format("−{} +{}", minus, plus);
        if (spread["share"].exists()) text += fmt::format(" ({:.0f} %)", 100 * spread.number("share"));
        if (most == 0) break;
    }
    return text;
}

Html claim_row(const Data& claim, const Html& heading) {
    const std::string& verdict = claim.text("verdict");
    const double probability = claim.number("probability");
    const bool is_doubtful = probability > 0 && probability < 1;
    const Html odds = is_doubtful ? markup("<br><em>holds with {:.1f} %</em>", 100 * probability) : Html();
    return markup(
        "<span class='row'><span>{}</span><span>{}</span><span>{}</span><span>{}</span><span>{}</span></span>",
        pill(verdict, verdict_tone(verdict)) + odds, heading, claim["claimed"].text("text"), finding_of(claim),
        interval_figure(claim));
}

Html check_row(const Data& check) {
    Html heading = check.text(check.text("statement").empty() ? "quantity" : "statement");
    if (check.number("decides") == 1) heading += markup(" <em>{}</em>", "(must hold too)");
    for (const Data& caveat : check["caveats"]) heading += markup(" <em>{}</em>", caveat.text());
    return markup("<span class='check'>{}</span>", claim_row(check, heading));
}

/// Such a check stays in view, since the claim's own interval may not explain the verdict.
bool gives_verdict(const Data& check, const Data& claim) {
    return !claim.text("decided_by").empty() && check.number("decides") == 1 &&
           check.text("verdict") == claim.text("verdict");
}

Html claim_details(const Data& claim) {
    Html facts;
    const auto add = [&](const char* term, const std::string& text) {
        if (!text.empty()) facts += markup("<dt>{}</dt><dd>{}</dd>", term, text);
    };
    add("Basis", claim.text("basis") == "arithmetic" ? "plain arithmetic" : claim.text("basis"));
    add("Interval from", spreads_text(claim["parts"], 10));
    add("Inputs by effect", spreads_text(claim["inputs"], 5));
    add("Assumption that matters most", claim.text("assumption"));
    add("Measurement that would settle it", claim.text("measurement"));
    add("Note", claim.text("note"));
    Html checks;
    for (const Data& check : claim["checks"]) checks += gives_verdict(check, claim) ? Html() : check_row(check);
    return markup("<div class='more'><dl>{}</dl>{}</div>", facts, checks);
}

Html cell_of(const Data& value) { return value.is_text() ? value.text() : brief(value.number()); }

}  // namespace

Html claims_section(const Data& study) {
    std::map<std::string, int> counts;
    std::string whole_id;
    Html rows;
    for (const Data& claim : study["claims"]) {
        // The conditions of a claim follow it, as ID.CONDITION, and are no claims of their own.
        if (whole_id.empty() || !claim.text("id").starts_with(whole_id + ".")) {
            whole_id = claim.text("id");
            ++counts[claim.text("verdict")];
        }
        Html heading =
            markup("<b>{}</b> {}<br><em>{}{}</em>", claim.text("id"), claim.text("statement"), claim.text("quantity"),
                   claim.text("basis") == "model" ? "" : " (" + claim.text("basis") + ")");
        if (const std::string& check = claim.text("decided_by"); !check.empty())
            heading += markup("<br><em>Decided by the check: {}</em>", check);
        for (const Data& caveat : claim["caveats"]) heading += markup("<br><em>Caveat: {}</em>", caveat.text());
        Html lines = claim_row(claim, heading);
        for (const Data& check : claim["checks"]) lines += gives_verdict(check, claim) ? check_row(check) : Html();
        rows += markup("<details class='claim'><summary>{}</summary>{}</details>\n", lines, claim_details(claim));
    }
    Html all = paragraph(study.text("note"));
    if (study.text("status") == "incomplete")
        all +=
            paragraph(markup("The study is incomplete: {} of its runs failed.", brief(study["cost"].number("failed"))),
                      "warning");
    if (!rows.empty()) {
        Html tally;
        for (const char* verdict : {"supported", "refuted", "undecidable"})
            tally += pill(fmt::format("{} {}", counts[verdict], verdict), verdict_tone(verdict)) + " ";
        all +=
            paragraph(tally + markup("<span class='note'>{}</span>",
                                     "Open a row for its reasons. The shading is the claimed range, and the bar the "
                                     "model's 95 % interval.")) +
            markup(
                "<div class='claims'><span class='row head'><span>Verdict</span><span>Claim</span><span>Claimed</span>"
                "<span>Found</span><span></span></span>\n{}</div>\n",
                rows);
    }
    return all + warnings_list(study["warnings"]);
}

Html study_charts_section(const Data& study) {
    Html charts;
    for (const Data& given : study["charts"]) {
        Chart chart{given.text("title"), label_of(given["x"]), label_of(given["y"]), {}, given.text("note")};
        for (const Data& line : given["series"])
            chart.series.push_back({line.text("label"), line["x"].numbers(), line["y"].numbers(), line.text("style")});
        charts += chart.html();
    }
    return charts.empty() ? charts : markup("<div class='figures'>{}</div>\n", charts);
}

Html study_tables_section(const Data& study) {
    Html all;
    for (const Data& given : study["tables"]) {
        const Data& rows = given["rows"];
        std::vector<std::string> headings;
        for (const Data& column : given["columns"]) {
            const bool is_text = std::any_of(rows.begin(), rows.end(),
                                             [&](const Data& row) { return row.at(headings.size()).is_text(); });
            headings.push_back((is_text ? "<" : " ") + label_of(column));
        }
        HtmlTable table(headings);
        for (const Data& row : rows) {
            std::vector<Html> cells;
            for (const Data& value : row) cells.push_back(cell_of(value));
            table.add(std::move(cells));
        }
        all += titled(given.text("title"), paragraph(given.text("note"), "note") + table.html(15));
    }
    return all;
}

Html study_runs_section(const Data& study) {
    HtmlTable table({"<Run", "<Case", "<Status", "<Solved", "Refine", "Cells", "Seconds", "<Folder", "<Message"});
    for (const Data& run : study["runs"]) {
        const std::string& status = run.text("status");
        const bool is_solved = status == "converged" || status == "oscillating" || status == "finished";
        table.add({run.text("label"), run.text("case"), pill(status, is_solved ? "good" : "bad"), run.text("solved"),
                   cell_of(run["refine"]), cell_of(run["cells"]), cell_of(run["seconds"]), run.text("folder"),
                   run.text("message")});
    }
    return table.html(10);
}

}  // namespace rackflow::report
