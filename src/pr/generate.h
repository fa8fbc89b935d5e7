/* A pull request's title and description, as views of the judgement. Both end in a line break, and
 * live in the findings' arena. */
#pragma once

#include "gate/judgement.h"
#include "pr/template.h"

const char *pr_title(const Judgement *judgement, Findings *findings);

/* Within GitHub's limit, even once its line ends are CRLF. NULL after a finding. */
const char *pr_body(const Judgement *judgement, const PrTemplate *template, bool self_reviewed,
                    Findings *findings);
