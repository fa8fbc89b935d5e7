/* libyaml's positions and errors, in the user's terms. Private to document/. */
#pragma once

#include "base/finding.h"

#include <yaml.h>

Span yaml_span(const Source *source, yaml_mark_t start, yaml_mark_t end);

/* Adds the finding for a parser that has failed. */
void yaml_report_error(const yaml_parser_t *parser, const Source *source, Findings *findings);
