/* A pull request's title and description, as views of the judgement. Both end in a line break, and
 * live in the arena of the (first) study's findings. */
#pragma once

#include "pr/pieces.h"

const char *pr_title(const Judgement *judgement, Findings *findings);

/* False after a finding: pr.categories or pr.risk names an option that the template lacks. */
bool pr_check_choices(const Study *study, const PrTemplate *template, Findings *findings);

/* Within GitHub's limit, even once its line ends are CRLF. NULL after a finding. */
const char *pr_body(PrStudies studies, const PrTemplate *template, bool self_reviewed);
