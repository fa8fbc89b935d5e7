/* Numbers as a spreadsheet writes them in its locale: 0,433 and 1.200,5 and 1,200.5.
 *
 * One cell cannot tell whether 1,200 is 1.2 or 1200. It is read as the former, and once the whole
 * file has been seen that reading is either borne out or reported. */
#pragma once

#include "base/finding.h"

typedef enum { MARK_POINT, MARK_COMMA, MARK_KINDS } DecimalMark;

/* What the numbers of one column have shown. Starts as zeros. */
typedef struct {
    bool sure[MARK_KINDS];   /* this mark was seen where it cannot separate thousands */
    Span unsure[MARK_KINDS]; /* the first place where it could; the source is NULL if none */
    bool whole;              /* a number had no mark */
} NumberHabits;

/* Whether they show that this is the decimal mark, and the other one is not. */
static inline bool habits_show(const NumberHabits *habits, DecimalMark mark) {
    return habits->sure[mark] && !habits->sure[!mark];
}

/* Appends `text` with a decimal point, and no thousands separators, in each of its numbers. */
void csv_number_normalise(GString *out, const char *text, Span span, NumberHabits *habits);

/* False after a finding for each column where a number could be read in two ways. */
bool csv_number_settle(const NumberHabits *columns, size_t count, char delimiter,
                       Findings *findings);
