/* Real output of the tools, against a table of what each file holds. */
#include "base/limits.h"
#include "document/json/json.h"
#include "project/file.h"
#include "support.h"
#include "support_evidence.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *file, *name, *field, *unit, *count, *value, *note;
} Expected;

static const char *escaped(Arena *arena, const char *text) {
    return arena_adopt(arena, g_regex_escape_string(text, -1), g_free);
}

static const char *llama_name(Arena *arena, const char *name) {
    g_auto(GStrv) parts = g_strsplit_set(name, "= ", -1);
    bool prompt = strcmp(parts[1], "0") != 0, deep = strcmp(parts[5], "0") != 0;
    return arena_printf(arena, "%s%s%s%s", prompt ? "pp" : "tg", parts[prompt ? 1 : 3],
                        deep ? "@d" : "", deep ? parts[5] : "");
}

static const char *go_pattern(Arena *arena, const Expected *row) {
    g_auto(GStrv) parts = g_strsplit_set(row->name, " )", -1);
    return arena_printf(arena, "%s%s%s^%s\\s.*?\\s([0-9.]+) %s", parts[1] ? "^pkg: .*" : "",
                        parts[1] ? parts[2] : "", parts[1] ? "\\n(?:.*\\n)*?" : "",
                        escaped(arena, parts[0]), row->field);
}

/* `column` takes all the rows, and the table asks for one. */
static const char *row_pattern(Arena *arena, const Expected *row, const char *text) {
    g_autofree char *header = g_strndup(text, strcspn(text, "\r\n"));
    g_auto(GStrv) columns = g_strsplit(header, ",", -1);
    GString *pattern = g_string_append_c(arena_string(arena), '^');
    for (char **column = columns; *column && strcmp(*column, row->field) != 0; column++) {
        const char *setting = strstr(row->name, arena_printf(arena, "%s=", *column));
        const char *value = setting ? strchr(setting, '=') + 1 : "[^,\\n]*";
        g_string_append_printf(pattern, "%.*s,", (int)strcspn(value, " "), value);
    }
    return g_string_append(pattern, "([0-9.]+)")->str;
}

/* For the formats and figures that no tool's description has. */
static const char *pattern_for(Arena *arena, const Expected *row, const char *text) {
    if (g_str_has_prefix(row->file, "mlperf"))
        return arena_printf(arena, "\\A(?=(?s:.*)Result is : VALID)(?s:.*?)^%s\\s*: ([0-9.]+)",
                            escaped(arena, row->field));
    if (g_str_has_prefix(row->file, "go-bench"))
        return go_pattern(arena, row);
    if (g_str_has_prefix(row->file, "perf-analyzer"))
        return row_pattern(arena, row, text);
    return strstr(row->field, "percentile") ? "\\] Latency: .*percentile\\(99%\\) = ([0-9.]+)"
                                            : NULL;
}

static void describe_tool(Arena *arena, Node *map, const Expected *row) {
    const char *tool = arena_strndup(arena, row->file, strcspn(row->file, "/"));
    bool trtexec = g_str_has_prefix(tool, "trtexec");
    char *field =
        arena_strdup(arena, row->field + (g_str_has_prefix(row->field, "stats.") ? 6 : 0));
    char *remark = strstr(field, trtexec ? " median" : " of the");
    if (remark)
        *remark = '\0';
    node_put_text(arena, map, "tool", trtexec ? "trtexec" : tool);
    node_put_text(arena, map, "field", field);
    if (g_str_has_prefix(row->note, "all rows"))
        node_put_number(arena, map, "warmup", 0);
    if (strcmp(tool, "llama-bench") == 0)
        node_put_text(arena, map, "name", llama_name(arena, row->name));
    else if (!trtexec && strcmp(row->name, "-") != 0)
        node_put_text(arena, map, "name", row->name);
}

static void check_row(const char *folder, const Expected *row, bool refused) {
    g_autoptr(Arena) arena = arena_new();
    const Source *source = file_read(arena_printf(arena, "%s/%s", folder, row->file), MEBIBYTE,
                                     "a sample", &(Findings){.arena = arena});
    assert_non_null(source);
    Node *map = node_new(arena, NODE_MAP);
    const char *pattern = pattern_for(arena, row, source->text);
    if (pattern)
        node_put_text(arena, map, "match", pattern);
    else
        describe_tool(arena, map, row);
    GString *selector = arena_string(arena);
    json_write(selector, map);
    const char *unit = strcmp(row->unit, "-") != 0 ? row->unit : "ms";
    Outcome outcome = test_read_evidence(arena, source, selector->str, unit);
    double centre = outcome.samples.count ? samples_centre(&outcome.samples) : NAN;
    double value = g_ascii_strtod(row->value, NULL);
    if (refused ? isfinite(centre)
                : !(fabs(centre - value) <= 1e-12 * fabs(value)) ||
                      outcome.samples.count != g_ascii_strtoull(row->count, NULL, 10))
        fail_msg("%s %s: expected %s, and got %s", row->file, selector->str,
                 refused ? "no number" : row->value, test_describe_outcome(arena, outcome));
}

static void every_expected_value_is_read_or_refused(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const char *folder = test_shared_path(arena, "benchmarks");
    if (!folder)
        return;
    g_autofree char *table = NULL;
    assert_true(
        g_file_get_contents(arena_printf(arena, "%s/expected.tsv", folder), &table, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(table, "\n", -1);
    size_t counts[2] = {0, 0};
    for (char **line = lines + 1; *line && **line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", 7);
        Expected row = {cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]};
        bool refused = strcmp(row.value, "NONE") == 0 || strstr(row.note, "should be refused") ||
                       strstr(row.note, "ambiguous");
        check_row(folder, &row, refused);
        counts[refused]++;
    }
    assert_true(counts[false] > 0 && counts[true] > 0);
    printf("note: %zu values read, %zu refused\n", counts[false], counts[true]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_expected_value_is_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
