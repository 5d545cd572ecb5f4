// A study's verdicts as a table in Markdown.
#pragma once

#include "workflows/study/findings.hpp"

namespace rackflow::study {

std::string verdicts_markdown(const Findings& findings);

}  // namespace rackflow::study
