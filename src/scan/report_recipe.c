#include "scan/report.h"

#include "base/text.h"
#include "document/json/json.h"
#include "scan/keep.h"

#include <inttypes.h>
#include <string.h>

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
        g_string_append_printf(out, "%" PRIu64 " of ", tensor->out_of_range);
        scan_append_count(out, tensor->count, "value");
    } else if (tensor->keep == KEEP_ROUND_TRIP) {
        g_string_append_printf(out, "off by up to %s", scan_figure(tensor->max_error).text);
    } else {
        g_string_append_printf(out, "amax %s, median of its kind %s",
                               scan_figure(tensor->amax).text, scan_figure(tensor->kind_amax).text);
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

/* What no rule keeps, but the author should know before `kept` stands as the whole story. */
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
        g_string_append_printf(out, ", scaling: %s", scaling_name(format->scaling));
    if (format->block)
        g_string_append_printf(out, ", block: %zu", format->block);
    g_string_append(out, "}\n  kept:");
    size_t kept = 0, skipped = 0;
    EACH (tensor, report->tensors) {
        skipped += !tensor_is_scanned(*tensor);
        if ((*tensor)->keep != KEEP_NONE) {
            append_kept(out, *tensor);
            scan_report_flush(report, out);
            kept++;
        }
    }
    g_string_append(out, kept ? "\n" : " []\n");
    EACH (tensor, report->tensors) {
        append_caution(out, *tensor, format);
        scan_report_flush(report, out);
    }
    if (skipped) {
        scan_append_count(g_string_append(out, "  # skipped: "), skipped, "tensor");
        g_string_append(out, " of a type other than F64, F32, F16 and BF16\n");
    }
    scan_report_flush(report, out);
}
