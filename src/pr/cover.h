/* HTML that is left open, and so folds, hides or strikes out the Markdown below it. */
#pragma once

#include "markdown/outline.h"

/* What is still open where that line starts, such as "<details>"; NULL if nothing is. */
const char *pr_cover_at(Arena *arena, const Outline *outline, size_t line);
