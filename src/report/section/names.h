/* What the section calls variants, formats and hardware. All results are plain text. */
#pragma once

#include "gate/judgement.h"

/* Its label, in quotes if that could be read as part of the sentence. */
const char *name_in_sentence(Arena *arena, const Variant *variant);

/* The label, and what a candidate is compared with unless that is the baseline. */
const char *name_with_partner(Arena *arena, const Variant *variant);

/* "FP8 E4M3" for fp8-e4m3. A format that is not spelt like that stays as typed. */
const char *name_format(Arena *arena, const char *format);

/* "speed, quality or agreement between builds": what has neither a rule nor a waiver. */
const char *name_missing_kinds(Arena *arena, const CandidateResult *candidate, const char *last);

/* "seven", or "21". */
const char *name_count(Arena *arena, size_t count);

/* With a capital, for text that does not start with a label. */
const char *name_capital(Arena *arena, const char *text);

/* Each hardware's software by its index, or NULL where it states none. */
typedef const char **Stacks;

/* With the shortest versions that tell the stacks apart: "TensorRT 11.4". */
Stacks name_stacks(Arena *arena, const Study *study);

/* The device, with its software unless that is `usual`: "B200 with TensorRT 11.1". */
const char *name_device(Arena *arena, Stacks stacks, const Hardware *hardware, const char *usual);

/* "B200 and B300 with TensorRT 11.4; H100". NULL for none. */
const char *name_devices(Arena *arena, Stacks stacks, Selection hardware);

/* A row's devices as name_device gives them, and its workloads. NULL if it names none. */
const char *name_hardware_of(Arena *arena, Stacks stacks, const Row *row, const char *usual);
const char *name_workload_of(Arena *arena, const Row *row);

/* More candidates than this are not all named. */
enum { NAME_MOST_CANDIDATES = 4 };

/* " for fp8 and nvfp4", or "" if those are all the candidates. */
const char *name_for_whom(const Judgement *judgement, const Words *labels);

/* In the order that people count: NULL, 2, 10. */
int name_compare(const char *a, const char *b);

/* Names of which the same is said, so that it is said once. */
typedef struct {
    const char *text;
    Words names;
} Remark;

/* In the order in which they were first made. Starts as {0}. */
typedef struct {
    Remark *items;
    size_t count;
    GHashTable *places; /* from a text to its index, and one more */
} Remarks;

void remark(Arena *arena, Remarks *remarks, const char *text, const char *name);

/* For texts that are Markdown, items of a list: "fp8 and nvfp4: text", but "fp8 failed...". */
Words remarks_as_items(Arena *arena, Remarks remarks);
