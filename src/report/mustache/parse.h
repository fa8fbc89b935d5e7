/* A template as a flat list of tags. Private to the Mustache renderer. */
#pragma once

#include "report/mustache/mustache.h"

typedef enum { TAG_TEXT, TAG_ESCAPED, TAG_RAW, TAG_SECTION, TAG_INVERTED, TAG_PARTIAL } TagKind;

typedef struct {
    TagKind kind;
    const char *text;   /* a name, or at most one line of literal text, which may be empty */
    bool starts_line;   /* text that a partial's indentation goes before */
    const char *indent; /* of a partial that is alone on its line */
    size_t end;         /* of a section: the index of the first tag after it */
    size_t offset, length;
} Tag;

struct Template {
    const Source *source;
    LIST_OF(Tag) tags;
};

Span mustache_span(const Source *source, const Tag *tag);
