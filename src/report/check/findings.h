/* Findings as a terminal, GitHub Actions and JSON show them. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

/* Each finding as `path:line:column: severity: message [code]`, its source line, an underline and
 * its help. Sorted findings take one pass over their source. */
void report_findings_text(GString *out, const Findings *findings, bool colour);

/* One workflow command a finding. */
void report_findings_github(GString *out, const Findings *findings);

/* One workflow command. Without a source in `span` it is tied to no file. */
void report_annotation(GString *out, Level level, Span span, const char *title,
                       const char *message);

const Node *report_finding_json(Arena *arena, const Finding *finding);
