/* A JSON object, cut into its members so that each can be parsed alone. As one tree, the header or
 * the index of a model with 100,000 tensors would take over 100 MB. */
#pragma once

#include "base/finding.h"
#include "document/node.h"

enum { LIMIT_MEMBER_BYTES = 64 * 1024 };

/* Bytes of a mapped file. No NUL follows them. */
typedef struct {
    const char *start, *end;
} Slice;

typedef struct {
    const char *key;
    Slice value;
    Arena *scratch; /* holds the key, and is freed after the visit */
    const Source *file;
    Findings *findings;
} Member;

/* Visits each member until `visit` returns false. `what` names the object in a finding, such as
 * "the header". False after a finding. */
bool members_visit(Slice object, const char *what, const Source *file, Findings *findings,
                   bool (*visit)(const Member *member, void *context), void *context);

/* The member's value, in its scratch arena. NULL after a finding that names the key. */
const Node *member_parse(const Member *member);

/* Parses a value that is of no use, to see that it is JSON. A long one is taken on trust. */
bool member_skip(const Member *member);
