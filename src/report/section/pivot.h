/* Figures that have three keys, laid out as the smallest table that fits. */
#pragma once

#include "report/section/sheet.h"

/* One key runs across a table, and the others down. */
typedef enum { KEY_METRIC, KEY_PLACE, KEY_VARIANT, KEYS } Key;

typedef struct {
    size_t rank;
    const char *text;
} Label;

typedef struct {
    Label keys[KEYS];
    const char *text;
} Datum;

typedef LIST_OF(Datum) Data;

typedef LIST_OF(Label) Labels;

typedef struct {
    Arena *arena;
    Data data;
    const char *headings[KEYS];
    bool variants_stay_down;
    Labels labels[KEYS]; /* pivot_lay_out fills these in: each key's distinct labels, */
    Key across;          /* and the key that it chose */
} Pivot;

Sheet pivot_lay_out(Pivot *pivot);
