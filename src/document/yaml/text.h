/* What libyaml would misread in a file's text. Private to document/. */
#pragma once

#include "base/finding.h"

/* The text to give libyaml, or NULL after a finding. */
const Source *yaml_prepare_text(const Source *source, Findings *findings);

/* Warns of `title: fix #12`, whose end YAML drops as a comment. `ends` are the places, in order,
 * where unquoted words end. */
void yaml_warn_of_cut_values(const Source *source, const Span *ends, size_t count,
                             Findings *findings);
