/* The process's streams. Results go to stdout; findings in text form, and errors, to stderr. */
#pragma once

#include "base/finding.h"

#include <stdio.h>

void output_start(void);

/* Flushes stdout, and turns `code` into EXIT_NO_ANSWER if any write failed. */
ExitCode output_finish(ExitCode code);

/* Whether `stream` is a terminal, and NO_COLOR is not set. */
bool output_has_colour(FILE *stream);

void output_result(const GString *text);
void output_diagnostics(const GString *text);

/* Into a file, as it is. Elsewhere a backslash breaks what a CI log would take for a command;
 * inside code, only in GitHub Actions. */
void output_markdown(const char *markdown);

/* As it is. If a line would be a command to GitHub's runner, the runner is told to ignore it. */
void output_patch(const char *patch, bool annotations);

/* "studygate: error: ...", neutralised. Returns EXIT_NO_ANSWER. */
ExitCode output_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sorts and prints findings, as text on stderr or as annotations on stdout. Returns their exit
 * code. */
ExitCode output_findings(Findings *findings, bool annotations);
