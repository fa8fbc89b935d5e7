/* What the files of the YAML reader share. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

#include <yaml.h>

static inline Span yaml_span(const Source *source, yaml_mark_t start, yaml_mark_t end) {
    size_t width = end.line == start.line ? end.column - start.column : UINT16_MAX;
    return (Span){source, (uint32_t)start.line + 1, (uint32_t)start.column + 1, (uint32_t)width};
}

/* Reports a no-break space at the start of the text or after a colon. Returns whether it did. */
bool yaml_report_no_break_space(const char *text, Span span, Findings *findings);

/* Adds the finding for a parser that has failed. */
void yaml_report_error(const yaml_parser_t *parser, const Source *source, Findings *findings);

/* The text to give libyaml, or NULL after a finding. */
const Source *yaml_prepare_text(const Source *source, Findings *findings);

/* Warns of `title: fix #12`, whose end YAML drops as a comment. `ends` are the places, in order,
 * where unquoted words end. */
void yaml_warn_of_cut_values(const Source *source, const Span *ends, size_t count,
                             Findings *findings);

/* Check the children and put them in place. A map's alternate between key and value. */
void yaml_finish_map(Node *map, Node **children, size_t count, bool flow, Findings *findings);
void yaml_finish_list(Node *list, Node **children, size_t count, bool flow, Findings *findings);

/* While it is on, this thread reuses the small blocks that libyaml frees. */
void yaml_keep_spare_blocks(bool keeps);
