// How a run settled, drawn from its monitors.csv.
#include <algorithm>
#include <fstream>
#include <map>

#include "postprocess/report/sections.hpp"
#include "postprocess/summary/own_files.hpp"
#include "postprocess/summary/quantity_text.hpp"
#include "postprocess/summary/table.hpp"

namespace rackflow::report {
namespace {

struct Monitors {
    std::vector<std::string> names;
    std::vector<std::vector<double>> columns;
};

/// A quoted cell may hold commas, doubled quotes and line ends.
std::vector<std::string> read_csv_header(std::istream& file) {
    std::vector<std::string> names(1);
    bool is_quoted = false;
    for (char letter = 0; file.get(letter) && (is_quoted || letter != '\n');) {
        if (letter == '"' && (!is_quoted || file.peek() != '"')) {
            is_quoted = !is_quoted;
        } else if (letter == ',' && !is_quoted) {
            names.emplace_back();
        } else {
            names.back() += letter == '"' ? static_cast<char>(file.get()) : letter;
        }
    }
    for (std::string& name : names) {
        if (name.starts_with('\'') && name.find_first_of("=+-@") == name.find_first_not_of(' ', 1)) name.erase(0, 1);
    }
    return names;
}

/// Evenly spaced rows of monitors.csv, and its last.
Monitors read_monitors(const std::filesystem::path& path) {
    constexpr std::size_t most_rows = 400;
    std::ifstream file(path, std::ios::binary);
    Monitors monitors{read_csv_header(file)};
    std::vector<std::string> rows;
    std::string last;
    std::size_t stride = 1;
    std::size_t count = 0;
    for (std::string line; std::getline(file, line); ++count) {
        if (count % stride == 0) rows.push_back(line);
        last = std::move(line);
        if (rows.size() < most_rows) continue;
        for (std::size_t n = 1; n < most_rows / 2; ++n) rows[n] = std::move(rows[2 * n]);
        rows.resize(most_rows / 2);
        stride *= 2;
    }
    if (count > 0 && rows.back() != last) rows.push_back(last);
    monitors.columns.resize(monitors.names.size());
    for (const std::string& row : rows) {
        std::size_t at = 0;
        for (std::vector<double>& column : monitors.columns) {
            char* end = nullptr;
            const double value = std::strtod(row.c_str() + at, &end);
            column.push_back(end != row.c_str() + at ? value : NAN);
            at = std::min(row.find(',', at), row.size());
            at += at < row.size() ? 1 : 0;
        }
    }
    return monitors;
}

/// The monitors whose names end in `suffix` and that move most, one of each family.
Chart monitor_chart(const Monitors& monitors, bool over_time, std::string_view suffix, const char* title,
                    const char* unit) {
    constexpr std::size_t most_series = 6;
    std::vector<std::pair<double, std::size_t>> spans;
    for (std::size_t n = 0; n < monitors.names.size(); ++n) {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        for (const double value : monitors.columns[n]) {
            low = std::fmin(low, value);
            high = std::fmax(high, value);
        }
        if (monitors.names[n].ends_with(suffix) && high > low) spans.emplace_back(low - high, n);
    }
    std::ranges::sort(spans);
    Chart chart{title, over_time ? "Time, s" : "Iteration", unit};
    std::map<std::string, int> families;
    for (const auto& [span, n] : spans) {
        const std::string& name = monitors.names[n];
        if (chart.series.size() == most_series || ++families[family_of(name.substr(0, name.rfind(':')))] > 1) continue;
        chart.series.push_back({name, monitors.columns[over_time ? 1 : 0], monitors.columns[n]});
    }
    if (spans.size() > chart.series.size())
        chart.note = fmt::format("{} of the {} in monitors.csv that change.", chart.series.size(), spans.size());
    return chart;
}

}  // namespace

Html convergence_section(const Run& run) {
    const Data& summary = run.summary;
    const Monitors monitors = read_monitors(run.folder / output_names::monitors_name);
    const bool over_time = summary["time"].exists();
    Html charts;
    if (monitors.columns.size() >= 4 && monitors.columns[0].size() > 1) {
        if (!over_time)
            charts += Chart{"Estimated error",
                            "Iteration",
                            "Relative",
                            {{"", monitors.columns[0], monitors.columns[3]}},
                            "",
                            true}
                          .html();
        charts += monitor_chart(monitors, over_time, "_c", "Temperatures", "°C").html() +
                  monitor_chart(monitors, over_time, "_m3_s", "Flows", "m³/s").html() +
                  monitor_chart(monitors, over_time, "_pa", "Pressures", "Pa").html();
    }
    Html text = markup("The run ended {}", summary.text("status"));
    if (summary.number("iterations") > 0) text += markup(" after {} iterations", brief(summary.number("iterations")));
    if (summary["error_estimate"].exists())
        text += markup(", with an estimated error of {:.1e}", summary.number("error_estimate"));
    return paragraph(text + ".") + (charts.empty() ? charts : markup("<div class='figures'>{}</div>\n", charts));
}

}  // namespace rackflow::report
