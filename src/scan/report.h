/* A scan as a table, as JSON, and as lines of a recipe. */
#pragma once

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
