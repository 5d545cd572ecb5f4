// Reads the summary.json of one of a study's runs.
#pragma once

#include "workflows/study/runs.hpp"

namespace rackflow::study {

/// Fills in the results of `run`; false if there is no whole summary.
bool read_summary(const std::filesystem::path& file, Run& run);

}  // namespace rackflow::study
