/* libyaml's positions and errors, in the user's terms. Private to document/. */
#pragma once

#include "base/finding.h"

#include <yaml.h>

static inline Span yaml_span(const Source *source, yaml_mark_t start, yaml_mark_t end) {
    size_t width = end.line == start.line ? end.column - start.column : UINT16_MAX;
    return (Span){source, (uint32_t)start.line + 1, (uint32_t)start.column + 1, (uint32_t)width};
}

/* Reports a key or a line that a no-break space starts, or parts from its value. */
bool yaml_report_no_break_space(const char *text, Span span, Findings *findings);

/* Adds the finding for a parser that has failed. */
void yaml_report_error(const yaml_parser_t *parser, const Source *source, Findings *findings);
