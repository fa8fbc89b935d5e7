#include "scan/report.h"

#include "base/text.h"
#include "scan/keep.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef enum {
    COLUMN_KEEP,
    COLUMN_RELATIVE_ERROR,
    COLUMN_MAX_ERROR,
    COLUMN_AMAX,
    COLUMN_OUT_OF_RANGE,
    COLUMN_NON_FINITE,
    COLUMN_SAVED,
    COLUMNS
} Column;

/* The tensor's name, which can be of any length, follows these. */
typedef struct {
    NumberText cells[COLUMNS];
} Line;

static const Line heading = {{{"keep"},
                              {"relative error"},
                              {"max error"},
                              {"amax"},
                              {"out of range"},
                              {"non-finite"},
                              {"saved"}}};

static double stored_bytes(const Tensor *tensor) {
    return (double)tensor->count * tensor->type->bits / 8;
}

/* Scales count: four bytes for a tensor or a channel, and one for a block. */
static double saved_bytes(const Tensor *tensor, const Format *format) {
    if (tensor->keep != KEEP_NONE || tensor->count == 0)
        return 0;
    double bytes = ceil((double)tensor->count * format->element->bits / 8);
    if (format->scaling == SCALING_TENSOR || format->scaling == SCALING_TWO_LEVEL)
        bytes += 4;
    if (format->scaling == SCALING_CHANNEL)
        bytes += 4 * (tensor->rank ? (double)tensor->shape[0] : 1);
    if (format->block) {
        double row = tensor->rank ? (double)tensor->shape[tensor->rank - 1] : 1;
        bytes += (double)tensor->count / row * ceil(row / (double)format->block);
    }
    return stored_bytes(tensor) - bytes;
}

G_GNUC_PRINTF(1, 2) static NumberText cell(const char *format, ...) {
    NumberText text;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    return text;
}

/* GLib's g_format_size depends on the locale, and takes no negative size. */
static NumberText size_text(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; fabs(bytes) >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    return cell("%s %s", number_fixed(bytes, unit > 0).text, units[unit]);
}

static Line line_for(const Tensor *tensor, const Format *format) {
    return (Line){{cell("%s", tensor->keep ? keep_name(tensor->keep) : "-"),
                   cell("%s%%", scan_figure(100 * tensor->relative_error).text),
                   scan_figure(tensor->max_error), scan_figure(tensor->amax),
                   cell("%" PRIu64, tensor->out_of_range), cell("%" PRIu64, tensor->non_finite),
                   size_text(saved_bytes(tensor, format))}};
}

static void append_line(GString *out, const Line *line, const int *widths) {
    for (Column column = 0; column < COLUMNS; column++)
        g_string_append_printf(out, "%*s  ",
                               column == COLUMN_KEEP ? -widths[column] : widths[column],
                               line->cells[column].text);
}

static void append_tensor(GString *out, const Tensor *tensor) {
    text_append_safe(out, tensor->name);
    text_append_safe(g_string_append_c(out, ' '), tensor->type->name);
    g_string_append(out, " [");
    for (uint32_t axis = 0; axis < tensor->rank; axis++)
        g_string_append_printf(out, "%s%" PRIu64, axis ? ", " : "", tensor->shape[axis]);
    g_string_append(out, "]\n");
}

static int compare_worst_first(const void *left, const void *right) {
    const Tensor *a = *(Tensor *const *)left, *b = *(Tensor *const *)right;
    int order = COMPARE(b->keep != KEEP_NONE, a->keep != KEEP_NONE);
    return order ? order : COMPARE(b->relative_error, a->relative_error);
}

static void write_table(const ScanReport *report, GString *out, Tensors tensors) {
    int widths[COLUMNS];
    for (Column column = 0; column < COLUMNS; column++)
        widths[column] = (int)strlen(heading.cells[column].text);
    EACH (tensor, tensors) {
        Line line = line_for(*tensor, report->format);
        for (Column column = 0; column < COLUMNS; column++)
            widths[column] = MAX(widths[column], (int)strlen(line.cells[column].text));
    }
    append_line(out, &heading, widths);
    g_string_append(out, "tensor\n");
    EACH (tensor, tensors) {
        Line line = line_for(*tensor, report->format);
        append_line(out, &line, widths);
        append_tensor(out, *tensor);
        scan_report_flush(report, out);
    }
}

static void append_summary(GString *out, Tensors tensors, const Format *format) {
    double stored = 0, saved = 0;
    size_t kept = 0;
    EACH (tensor, tensors) {
        stored += stored_bytes(*tensor);
        saved += saved_bytes(*tensor, format);
        kept += (*tensor)->keep != KEEP_NONE;
    }
    g_string_append(out, format->name);
    if (format->scaling != SCALING_NONE)
        g_string_append_printf(out, ", %s", scaling_name(format->scaling));
    g_string_append_printf(out, ": keep %zu of ", kept);
    scan_append_count(out, tensors.count, "tensor");
    g_string_append_printf(out, " in higher precision; %s becomes %s", size_text(stored).text,
                           size_text(stored - saved).text);
    if (saved > 0)
        g_string_append_printf(out, " (%s saved, %s%%)", size_text(saved).text,
                               number_fixed(100 * saved / stored, 1).text);
    g_string_append_c(out, '\n');
}

void scan_report_text(const ScanReport *report) {
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GPtrArray) sorted = g_ptr_array_sized_new((guint)report->tensors.count);
    EACH (tensor, report->tensors)
        if (tensor_is_scanned(*tensor))
            g_ptr_array_add(sorted, *tensor);
    g_ptr_array_sort(sorted, compare_worst_first); /* which is stable */
    Tensors scanned = {(Tensor **)sorted->pdata, sorted->len};
    if (scanned.count > 0)
        write_table(report, out, scanned);
    EACH (tensor, report->tensors)
        if (!tensor_is_scanned(*tensor)) {
            append_tensor(g_string_append(out, "skipped: "), *tensor);
            scan_report_flush(report, out);
        }
    append_summary(out, scanned, report->format);
    scan_report_flush(report, out);
}
