/* What `measure` writes in a row beside its figures, for the loader and for `measure` itself. */
#pragma once

#include "study/study.h"

/* A command under `measure` whose output is read. */
typedef struct {
    const Node *keys; /* the map that holds "command", "output" and "metrics" */
    bool is_evaluation;
    const char *stamp;
} MeasureStep;

typedef LIST_OF(MeasureStep) MeasureSteps;

/* The timed command, if there is one, and then each evaluation. */
MeasureSteps measure_steps(Arena *arena, const Node *root);

/* A digest of the record's build command and of `command`, which may be NULL. */
const char *stamp_of(Arena *arena, const Node *root, const Node *command);

/* The row key "stamp" or "unfinished", with as many "_" as it takes to be no metric's id. */
const char *stamp_key(Arena *arena, const Study *study, const char *key);

/* Whether a step scores the same thing for every build. */
bool step_ignores_build(const Node *root, const MeasureStep *step);

/* The text of a cell such as `retired`; NULL if it only says "nothing", as 0 and NA do. */
const char *cell_said(const char *text);

/* Whether a row's `software` cell, which may be NULL, is that of the hardware. */
bool software_is_current(const char *cell, const Hardware *hardware);

/* That cell for a new row, or NULL. */
const char *software_cell(Arena *arena, const Hardware *hardware);
