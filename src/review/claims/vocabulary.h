/* The words by which prose can name a record's devices, software and workloads. Private to review/.
 */
#pragma once

#include "review/claims/tokens.h"
#include "study/study.h"

typedef enum { NAME_DEVICE, NAME_STACK, NAME_WORKLOAD, NAME_KINDS } NameKind;

typedef struct {
    /* What it may mean, by kind: hardware, hardware again, and workloads. */
    Selection meanings[NAME_KINDS];
    bool is_whole;    /* more than the start of a name, as "batch" is of "Batch 8" */
    bool is_software; /* without a version */
    bool is_distinct; /* letters with digits, which no sentence holds by chance */
} Name;

typedef struct Vocabulary Vocabulary;

const Vocabulary *vocabulary_new(Arena *arena, const Study *study);

/* The longest name that starts with `token`, or NULL. `*rest` is the text after the token, and is
 * moved past the name. */
const Name *vocabulary_match(const Vocabulary *vocabulary, Token token, const char **rest);
