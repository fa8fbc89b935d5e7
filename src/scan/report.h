/* A scan as a table, as JSON, and as lines of a recipe. */
#pragma once

#include "base/number.h"
#include "scan/format.h"
#include "scan/tensor.h"

typedef struct {
    Tensors tensors; /* measured and decided */
    const Format *format;
    /* Takes the output a tensor at a time, since all of it can be tens of megabytes. */
    void (*write)(const GString *text);
} ScanReport;

void scan_report_text(const ScanReport *report);
void scan_report_json(const ScanReport *report);
void scan_report_recipe(const ScanReport *report);

/* For the three above. */

/* Writes the text, and empties it. */
void scan_report_flush(const ScanReport *report, GString *text);

/* "341 values", "1 value". */
void scan_append_count(GString *out, uint64_t count, const char *noun);

/* With three significant digits. */
NumberText scan_figure(double value);
