/* Does a description show a study's current results? */
#pragma once

#include "base/text.h"
#include "markdown/outline.h"

/* Each marked region of `expected`, which `pr body` wrote for the record at `path`, must stand in
 * `body` line for line, and in plain sight. Adds one message if not. */
void pr_check_results(Words *errors, const Outline *body, const char *expected, const char *path);
