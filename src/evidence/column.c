/* `column`: every cell under one name of a CSV file's header. */
#include "base/limits.h"
#include "document/csv/number.h"
#include "document/csv/table.h"
#include "evidence/reading.h"

/* A spreadsheet's last rows often sum up the others, and are no samples. */
static bool is_summary(const CsvLine *row) {
    static const char *const labels[] = {"total", "sum", "average", "mean", "median"};
    const char *first = row->items[0].text;
    for (size_t i = 0; g_ascii_isalpha(*first) && i < G_N_ELEMENTS(labels); i++)
        if (g_ascii_strcasecmp(first, labels[i]) == 0)
            return true;
    return false;
}

static bool read_cell(Reading *reading, const CsvLine *row, const CsvCell *cell, GString *buffer,
                      NumberHabits *habits) {
    if (reading->values->len > 0 && is_summary(row))
        return reading_fail_at(reading, "bad-value", row->items[0].span,
                               "this row sums up the others, and is no sample; delete it");
    csv_number_normalise(g_string_truncate(buffer, 0), cell->text, cell->span, habits);
    if (reading_add_text(reading, buffer->str))
        return true;
    return reading->faults.count == 0 &&
           reading_fail_at(reading, "bad-value", cell->span,
                           "this cell is not a number in a unit that converts to the metric's");
}

/* Reading so many cells would take longer than a refusal may. */
static bool has_too_many_lines(const char *text) {
    size_t count = 0;
    for (; *text && count <= LIMIT_EVIDENCE_SAMPLES; text++)
        count += *text != '\r' && *text != '\n' && (!text[1] || text[1] == '\r' || text[1] == '\n');
    return count > LIMIT_EVIDENCE_SAMPLES;
}

bool column_read(Reading *reading) {
    Words keys = {.arena = reading->arena};
    words_add(&keys, reading->selector->column);
    CsvTable *table =
        csv_table_open(reading->evidence->source, &keys, keys.items[0], &reading->faults);
    if (!table)
        return false;
    if (has_too_many_lines(reading->evidence->source->text + table->header_next))
        return reading_fail(reading, "limit", "more rows than the limit of 10,000,000 samples");
    size_t column = 0;
    while (!table->columns.items[column].key)
        column++;
    g_autoptr(GString) buffer = g_string_new(NULL);
    NumberHabits habits = {0};
    for (const CsvLine *row = NULL; (row = csv_table_next(table));) {
        const CsvCell *cell = csv_table_cell(row, column);
        if (cell && !read_cell(reading, row, cell, buffer, &habits))
            return false;
    }
    reading->is_single = reading->values->len == 1;
    return reading->faults.count == 0 &&
           csv_number_settle(&habits, 1, table->delimiter, &reading->faults);
}
