// The files of a study's folder. Nothing here is collective.
#pragma once

#include "workflows/study/findings.hpp"

namespace rackflow::study {

inline constexpr const char* calibrated_name = "calibrated.toml";

/// Throws InputError if somebody else's file bears one of the names that a study writes.
void require_own_study_files(const std::filesystem::path& folder);

struct Resolution {
    double refine = 1;
    double tolerance = 0;
};

/// Writes study.json, study.csv, claims.json and verdicts.md, and after a calibration its parameters.
void write_study_files(const std::filesystem::path& folder, const Study& study, Runs& runs, const Findings& findings,
                       const Resolution& resolution);

}  // namespace rackflow::study
