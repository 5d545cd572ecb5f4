// What a study needs to know about a run: from its case before the solve, and from its results after.
#pragma once

#include "input/read_case.hpp"
#include "workflows/study/runs.hpp"

namespace rackflow::study {

/// Also sets the keys by which runs share a folder, a grid or a flow.
void describe(Run& run, const CaseFile& file);

/// What the errors of the models need to know of a solved run.
void find_error_scales(Run& run);

}  // namespace rackflow::study
