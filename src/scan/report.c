/* A scan as a table, as JSON, and as lines of a recipe. */
#include "scan/scan.h"

#include "base/number.h"
#include "base/text.h"
#include "document/json/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Writes the text, and empties it. */
static void flush(const ScanReport *report, GString *text) {
    report->write(text);
    g_string_truncate(text, 0);
}

static void append_count(GString *out, uint64_t count, const char *noun) {
    g_string_append_printf(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/* With three significant digits. */
static NumberText figure_text(double value) {
    if (value != 0 && value < 1e7)
        return number_fixed(value, number_decimals_for(value, 3));
    NumberText figure;
    g_ascii_formatd(figure.text, sizeof figure.text, "%.3g", value);
    return figure;
}

static const char *scaling_text(const Format *format) {
    return format->scale_rounds_up ? "per-block rounded up" : scaling_name(format->scaling);
}

typedef enum {
    COLUMN_KEEP,
    COLUMN_RELATIVE_ERROR,
    COLUMN_MAX_ERROR,
    COLUMN_AMAX,
    COLUMN_OUT_OF_RANGE,
    COLUMN_UNDERFLOW, /* left out when no tensor has any */
    COLUMN_NON_FINITE,
    COLUMN_SAVED,
    COLUMNS
} ScanColumn;

/* The tensor's name, which can be of any length, follows these. */
typedef struct {
    NumberText cells[COLUMNS];
} ScanLine;

static const ScanLine heading = {{{"keep"},
                                  {"relative error"},
                                  {"max error"},
                                  {"amax"},
                                  {"out of range"},
                                  {"underflow"},
                                  {"non-finite"},
                                  {"saved"}}};

static double stored_bytes(const Tensor *tensor) {
    return (double)tensor->count * tensor->type->bits / 8;
}

/* Scales count: four bytes for a tensor, a channel or a group, and one for a block. */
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
        double blocks = (double)tensor->count / row * ceil(row / (double)format->block);
        bytes += blocks * (format->scaling == SCALING_GROUP ? 4 : 1);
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

static ScanLine line_for(const Tensor *tensor, const Format *format) {
    return (ScanLine){{cell("%s", tensor->keep ? keep_name(tensor->keep) : "-"),
                       cell("%s%%", figure_text(100 * tensor->relative_error).text),
                       figure_text(tensor->max_error), figure_text(tensor->amax),
                       cell("%" PRIu64, tensor->out_of_range), cell("%" PRIu64, tensor->underflow),
                       cell("%" PRIu64, tensor->non_finite),
                       size_text(saved_bytes(tensor, format))}};
}

static void append_line(GString *out, const ScanLine *line, const int *widths) {
    for (ScanColumn column = 0; column < COLUMNS; column++)
        if (widths[column] > 0)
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
    for (ScanColumn column = 0; column < COLUMNS; column++)
        widths[column] = (int)strlen(heading.cells[column].text);
    bool has_underflow = false;
    EACH (tensor, tensors) {
        has_underflow |= (*tensor)->underflow > 0;
        ScanLine line = line_for(*tensor, report->format);
        for (ScanColumn column = 0; column < COLUMNS; column++)
            widths[column] = MAX(widths[column], (int)strlen(line.cells[column].text));
    }
    if (!has_underflow)
        widths[COLUMN_UNDERFLOW] = 0;
    append_line(out, &heading, widths);
    g_string_append(out, "tensor\n");
    EACH (tensor, tensors) {
        ScanLine line = line_for(*tensor, report->format);
        append_line(out, &line, widths);
        append_tensor(out, *tensor);
        flush(report, out);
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
        g_string_append_printf(out, ", %s", scaling_text(format));
    if (format->scaling == SCALING_GROUP)
        g_string_append_printf(out, " of %zu", format->block);
    g_string_append_printf(out, ": keep %zu of ", kept);
    append_count(out, tensors.count, "tensor");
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
            flush(report, out);
        }
    append_summary(out, scanned, report->format);
    flush(report, out);
}

static void put_tensor(JsonWriter *json, const Tensor *tensor) {
    json_begin(json, NULL, '{');
    json_put_text(json, "name", tensor->name);
    json_put_text(json, "dtype", tensor->type->name);
    json_begin(json, "shape", '[');
    for (uint32_t axis = 0; axis < tensor->rank; axis++)
        json_put_number(json, NULL, (double)tensor->shape[axis]);
    json_end(json, ']');
    if (tensor_is_scanned(tensor)) {
        json_put_number(json, "amax", tensor->amax);
        json_put_number(json, "max_error", tensor->max_error);
        json_put_number(json, "relative_error", tensor->relative_error);
        json_put_number(json, "out_of_range", (double)tensor->out_of_range);
        json_put_number(json, "underflow", (double)tensor->underflow);
        json_put_number(json, "non_finite", (double)tensor->non_finite);
        json_put_text(json, "keep", keep_name(tensor->keep));
    }
    json_end(json, '}');
}

static void put_list(const ScanReport *report, JsonWriter *json, const char *key, bool scanned) {
    json->breaks_line = true;
    json_begin(json, key, '[');
    EACH (tensor, report->tensors)
        if (tensor_is_scanned(*tensor) == scanned) {
            json->breaks_line = true;
            put_tensor(json, *tensor);
            flush(report, json->out);
        }
    json_end(json, ']');
}

void scan_report_json(const ScanReport *report) {
    const Format *format = report->format;
    g_autoptr(GString) out = g_string_new(NULL);
    JsonWriter json = {.out = out};
    json_begin(&json, NULL, '{');
    json_put_number(&json, "format", 1);
    json_put_text(&json, "to", format->name);
    json_put_text(&json, "scaling", scaling_name(format->scaling));
    if (format->block)
        json_put_number(&json, "block", (double)format->block);
    if (format->scaling == SCALING_POWER_OF_TWO)
        json_put_text(&json, "scale_rounding", format->scale_rounds_up ? "up" : "down");
    put_list(report, &json, "tensors", true);
    put_list(report, &json, "skipped", false);
    json_end(&json, '}');
    flush(report, g_string_append_c(out, '\n'));
}

/* The name as one line that can stand in YAML, which has no room for U+FFFE and U+FFFF. */
static void append_name(GString *out, const char *name) {
    g_autoptr(GString) text = g_string_new(NULL);
    text_append_safe(text, name);
    g_string_replace(text, "\xEF\xBF\xBE", "\\uFFFE", 0);
    g_string_replace(text, "\xEF\xBF\xBF", "\\uFFFF", 0);
    g_string_append(out, text->str);
}

/* `kept` is prose, so a name is a Markdown code span, between more backticks than it holds. */
static void append_code_span(GString *out, const char *name) {
    size_t longest = 0;
    for (const char *at = name; (at = strchr(at, '`')); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    g_autofree char *ticks = g_strnfill(longest + 1, '`');
    const char *padding = longest || *name == ' ' || !*name ? " " : "";
    append_name(g_string_append(g_string_append(out, ticks), padding), name);
    g_string_append(g_string_append(out, padding), ticks);
}

static void append_evidence(GString *out, const Tensor *tensor) {
    if (tensor->keep == KEEP_OUT_OF_RANGE) {
        g_string_append_printf(out, "%" PRIu64 " of ", tensor->out_of_range + tensor->underflow);
        append_count(out, tensor->count, "value");
        if (tensor->underflow > 0)
            g_string_append_printf(out, ", %" PRIu64 " of them too small", tensor->underflow);
    } else if (tensor->keep == KEEP_ROUND_TRIP) {
        g_string_append_printf(out, "off by up to %s", figure_text(tensor->max_error).text);
    } else {
        g_string_append_printf(out, "amax %s, median of its kind %s",
                               figure_text(tensor->amax).text, figure_text(tensor->kind_amax).text);
    }
}

static void append_kept(GString *out, const Tensor *tensor) {
    g_autoptr(Arena) arena = arena_new();
    GString *prose = arena_string(arena);
    append_code_span(prose, tensor->name);
    g_string_append_printf(prose, " (%s: ", keep_name(tensor->keep));
    append_evidence(prose, tensor);
    g_string_append(out, "\n    - ");
    json_write(out, node_new_text(arena, g_string_append_c(prose, ')')->str));
}

/* Names a tensor that no rule keeps, but that has clamped or non-finite values. */
static void append_caution(GString *out, const Tensor *tensor, const Format *format) {
    bool clamped = format->scaling == SCALING_NONE && tensor->out_of_range > 0;
    if (tensor->keep != KEEP_NONE || !(clamped || tensor->non_finite > 0))
        return;
    g_string_append_printf(
        out, "  # not kept, with %" PRIu64 " out of range and %" PRIu64 " non-finite: ",
        tensor->out_of_range, tensor->non_finite);
    append_name(out, tensor->name);
    g_string_append_c(out, '\n');
}

/* Indented as the keys under a record's `recipe:` are. */
void scan_report_recipe(const ScanReport *report) {
    const Format *format = report->format;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "  weights: {format: %s", format->name);
    if (format->scaling != SCALING_NONE)
        g_string_append_printf(out, ", scaling: %s", scaling_text(format));
    if (format->block)
        g_string_append_printf(out, ", block: %zu", format->block);
    g_string_append(out, "}\n  kept:");
    size_t kept = 0, skipped = 0;
    EACH (tensor, report->tensors) {
        skipped += !tensor_is_scanned(*tensor);
        if ((*tensor)->keep != KEEP_NONE) {
            append_kept(out, *tensor);
            flush(report, out);
            kept++;
        }
    }
    g_string_append(out, kept ? "\n" : " []\n");
    EACH (tensor, report->tensors) {
        append_caution(out, *tensor, format);
        flush(report, out);
    }
    if (skipped) {
        append_count(g_string_append(out, "  # skipped: "), skipped, "tensor");
        g_string_append(out, " of a type other than F64, F32, F16 and BF16\n");
    }
    flush(report, out);
}
