/* What a section calls variants, formats and hardware. All results are plain text. */
#pragma once

#include "gate/judgement.h"

/* The labels of the candidates with that outcome. Several go by their number formats instead, as in
 * "NVFP4", if each label holds its format and no other variant's does. */
Words name_outcome(Arena *arena, const Judgement *judgement, Verdict outcome);

/* Its label, in quotes if that could be read as part of the sentence. */
const char *name_in_sentence(Arena *arena, const Variant *variant);

/* "FP8 E4M3" for fp8-e4m3. A format that is not spelt like that stays as typed. */
const char *name_format(Arena *arena, const char *format);

/* The software that all this hardware has, with short versions: "TensorRT 11.4". Else NULL. */
const char *name_common_software(Arena *arena, Selection hardware);

/* Names of which the same is said, so that it is said once. */
typedef struct {
    const char *text;
    Words names;
} Saying;

/* In the order in which they were first said. Starts as {0}. */
typedef struct {
    Saying *items;
    size_t count;
    GHashTable *places; /* from a text to its index, and one more */
} Sayings;

void sayings_add(Arena *arena, Sayings *sayings, const char *text, const char *name);

/* For texts that are Markdown, items of a list: "fp8 and nvfp4: text". */
Words sayings_as_items(Arena *arena, Sayings sayings);
