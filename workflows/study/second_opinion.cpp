#include "workflows/study/second_opinion.hpp"

#include "postprocess/summary/own_files.hpp"
#include "workflows/study/run_summary.hpp"

namespace rackflow::study {

bool add_second_opinions(const std::filesystem::path& folder, std::map<std::string, double>& shares) {
    Run zoom;
    if (!read_summary(folder / output_names::summary_name, zoom) || zoom.status != "converged" ||
        !whole_number(zoom, std::string("totals.") + key_of(Quantity::averaged_s)))
        return false;
    bool has_any = false;
    for (const ObjectResult& part : zoom.objects) {
        const double* steady = part.find(Quantity::t_max_steady_c);
        const double* own = part.find(Quantity::t_max_c);
        if (steady == nullptr || own == nullptr || part.find(Quantity::t_max_run_c) == nullptr ||
            *steady <= zoom.coldest_c)
            continue;
        shares[part.name] = (*own - *steady) / (*steady - zoom.coldest_c);
        has_any = true;
    }
    return has_any;
}

}  // namespace rackflow::study
