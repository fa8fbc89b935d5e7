/* The faults that make GitHub show a Markdown file otherwise than its author meant. */
#pragma once

#include "base/finding.h"
#include "markdown/outline.h"

/* Adds every fault, as an error. */
void lint_markdown(const Outline *outline, Findings *findings);

/* Adds the finding, at that level, for a block that is `unclosed`. */
void lint_unclosed(const Outline *outline, const Block *block, Level level, Findings *findings);

/* Whether git could have written the line in a conflict. "=======" may also underline a heading. */
bool lint_is_conflict_marker(const char *line);
