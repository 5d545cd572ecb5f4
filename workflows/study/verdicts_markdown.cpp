#include "workflows/study/verdicts_markdown.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace rackflow::study {
namespace {

std::string markdown_cell(std::string_view text) {
    std::string cell;
    for (const char letter : replaced(printable(text), "\n", " ")) {
        if (std::string_view("\\|<>&*`[]").find(letter) != std::string_view::npos) cell += '\\';
        cell += letter;
    }
    return cell;
}

std::string markdown_row(const std::string& id, const Finding& finding, const std::string& verdict, double probability,
                         std::vector<std::string>& caveats) {
    const Assertion& assertion = *finding.assertion;
    const std::string& quantity = assertion.quantity;
    return fmt::format("| {} | {} | {} | {}{} | {} | {} | {} | {} |\n", markdown_cell(id),
                       markdown_cell(assertion.statement), verdict,
                       markdown_cell(quantity.empty() ? "" : quantity + ": "), markdown_cell(found_text(finding)),
                       markdown_cell(claimed_text(assertion)), basis_name(finding), probability_text(probability),
                       caveat_marks(finding.estimate, caveats));
}

}  // namespace

std::string verdicts_markdown(const Findings& findings) {
    std::string text = fmt::format(
        "<!-- {} -->\n\n| Id | Claim | Verdict | Found | Claimed | From | Holds | Caveats "
        "|\n|---|---|---|---|---|---|---|---|\n",
        own_mark);
    std::vector<std::string> caveats;
    for (const Judgement& judgement : findings.judgements) {
        text += markdown_row(judgement.claim->id, judgement.main,
                             fmt::format("**{}**", verdict_name(judgement.verdict)), judgement.probability, caveats);
        for (const Finding& check : judgement.checks) {
            const std::string verdict = check.verdict ? verdict_name(*check.verdict) : "";
            text += markdown_row("", check, check.assertion->decides || verdict.empty() ? verdict : "(" + verdict + ")",
                                 check.probability, caveats);
        }
    }
    for (std::size_t n = 0; n < caveats.size(); ++n)
        text += fmt::format("{}{}. {}\n", n == 0 ? "\n" : "", n + 1, markdown_cell(caveats[n]));
    return text;
}

}  // namespace rackflow::study
