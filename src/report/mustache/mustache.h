/* Mustache over the document tree: the core of its specification, without lambdas or inheritance.
 */
#pragma once

#include "base/finding.h"
#include "document/node.h"

typedef struct Template Template;

/* It lives in the findings' arena. NULL after a finding. */
const Template *mustache_parse(const Source *source, Findings *findings);

typedef struct {
    void (*escape)(GString *out, const char *text); /* for {{name}} */
    /* The partial of that name, or NULL. */
    const Template *(*partial)(Arena *arena, const char *name, const void *context);
    const void *context;
    bool strict; /* a name or a partial that does not exist is an error, not nothing */
    /* What to use in place of such a name, or NULL. May be NULL. */
    const char *(*successor)(const char *name, bool is_partial);
} MustacheOptions;

/* False after a finding at the template's line. */
bool mustache_render(GString *out, const Template *template, const Node *view,
                     const MustacheOptions *options, Findings *findings);
