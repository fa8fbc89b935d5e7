/* Tools that print "label : figure", turned into one map for each run. */
#include "base/number.h"
#include "evidence/reading.h"

#include <string.h>

enum { LONGEST_LINE = 400, MOST_LABELS = 200 };

typedef struct {
    Arena *arena;
    const Source *log;
    size_t next;
    uint32_t number;
    char text[LONGEST_LINE + 1]; /* the start of the line at hand */
    Node *runs, *run, *figures;
} Lines;

static Lines lines_of(Reading *reading) {
    const Source *log = reading_log(reading, false);
    return (Lines){.arena = reading->arena,
                   .log = log,
                   .next = source_bom_length(log),
                   .runs = node_new(reading->arena, NODE_LIST)};
}

static bool next_line(Lines *lines) {
    size_t start = lines->next;
    if (start >= lines->log->length)
        return false;
    size_t length = MIN(source_line_end(lines->log, start) - start, LONGEST_LINE);
    memcpy(lines->text, lines->log->text + start, length);
    lines->text[length] = '\0';
    lines->next = source_next_line(lines->log, start);
    lines->number++;
    return true;
}

static void start_run(Lines *lines) {
    lines->run = node_append_new(lines->arena, lines->runs, NODE_MAP);
    lines->figures = node_put_new(lines->arena, lines->run, "figures", NODE_MAP);
}

/* `value` lies in the line, and ends at the first of `ends`. A label that comes twice keeps its
 * first value. */
static void put(Lines *lines, Node *map, const char *label, const char *value, const char *ends) {
    if (node_find(map, label) || map->count == MOST_LABELS)
        return;
    value += strspn(value, " \t");
    char *text = g_strchomp(arena_strndup(lines->arena, value, strcspn(value, ends)));
    Node *node = node_new_text(lines->arena, text);
    node->kind = number_parse(NULL, text) ? NODE_NUMBER : NODE_STRING;
    node->span = (Span){lines->log, lines->number, (uint32_t)(value - lines->text) + 1, 1};
    node_put(lines->arena, map, arena_strdup(lines->arena, label), node);
}

/* Ends the line at its last colon, and gives what followed. The label's spaces become single. */
static const char *split_label(Lines *lines) {
    char *colon = strrchr(lines->text, ':'), *to = lines->text;
    for (const char *at = lines->text; colon && at < colon; at++)
        if (*at != ' ' || (to > lines->text && to[-1] != ' '))
            *to++ = *at;
    if (!colon)
        return NULL;
    *to = '\0';
    g_strchomp(lines->text);
    return colon + 1;
}

static const char *after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? found + strlen(label) : NULL;
}

static const Node *finished_runs(Reading *reading, const Lines *lines, const char *help) {
    if (node_pair_count(lines->figures) > 0)
        return lines->runs;
    reading_fail(reading, CODE_NO_VALUE, "there is no summary of %s in it%s",
                 reading->selector->tool->name, reading_encoding_remark(reading));
    findings_help(&reading->faults, "%s", help);
    return NULL;
}

/* The "± 0.29" after a figure is one standard error, and is not read. */
const Node *parse_llama_perplexity(Reading *reading) {
    Lines lines = lines_of(reading);
    bool in_statistics = false;
    while (next_line(&lines)) {
        const char *chunks =
            strstr(lines.text, " chunks, n_ctx=") ? after(lines.text, " over ") : NULL;
        const char *final = after(lines.text, "Final estimate: PPL = "), *value = NULL;
        bool opens_statistics = strstr(lines.text, "====== Perplexity statistics");
        if (chunks || ((final || opens_statistics) && (!lines.run || lines.figures->count > 0)))
            start_run(&lines);
        in_statistics = opens_statistics || (in_statistics && !chunks);
        if (chunks) {
            put(&lines, lines.run, "chunks", chunks, " ");
            put(&lines, lines.run, "n_ctx", after(lines.text, "n_ctx="), ",");
        } else if (final) {
            put(&lines, lines.figures, "PPL", final, " ");
        } else if (lines.run && strstr(lines.text, "Unexpected negative standard deviation")) {
            node_put_boolean(lines.arena, lines.run, "failed", true);
            put(&lines, lines.figures, "PPL", lines.text, " ");
        } else if (in_statistics && (value = split_label(&lines)) &&
                   (strstr(lines.text, "PPL") || strstr(lines.text, "KLD") ||
                    strstr(lines.text, "\u0394p") || g_str_equal(lines.text, "Same top p"))) {
            put(&lines, lines.figures, lines.text, value, " %");
            if (g_str_equal(lines.text, "Mean PPL(Q)"))
                put(&lines, lines.figures, "PPL", value, " ");
        }
    }
    return finished_runs(
        reading, &lines,
        "the run was cut short, or only one of its two streams was kept (add 2>&1)");
}

/* What follows "Test Parameters Used" are settings, and no results. */
const Node *parse_mlperf(Reading *reading) {
    Lines lines = lines_of(reading);
    bool in_results = false;
    while (next_line(&lines)) {
        if (strstr(lines.text, "MLPerf Results Summary")) {
            start_run(&lines);
            in_results = true;
        }
        in_results &= !strstr(lines.text, "Test Parameters Used");
        if (lines.run && strstr(lines.text, " ERROR") && strstr(lines.text, " encountered"))
            put(&lines, lines.run, "errors", lines.text, " ");
        const char *value = in_results ? split_label(&lines) : NULL;
        const char *label = lines.text + strspn(lines.text, "* ");
        if (value && (g_str_equal(label, "Scenario") || g_str_equal(label, "Mode") ||
                      g_str_equal(label, "Result is") || g_str_equal(label, "SUT name")))
            put(&lines, lines.run, label, value, "");
        else if (value && g_ascii_isdigit(value[strspn(value, " ")]))
            put(&lines, lines.figures, label, value, "");
    }
    return finished_runs(reading, &lines,
                         "name mlperf_log_summary.txt of a performance run that finished");
}

/* "DIGEST  NAME", with a * before the name of a file that was read as binary. */
const Node *parse_sha256sum(Reading *reading) {
    Lines lines = lines_of(reading);
    while (next_line(&lines)) {
        size_t digits = strspn(lines.text, "0123456789abcdefABCDEF");
        const char *name = lines.text + digits;
        if (digits < 32 || *name != ' ')
            continue;
        start_run(&lines);
        put(&lines, lines.run, "name", name + strspn(name, " *"), "");
        put(&lines, lines.figures, "digest", lines.text, " ");
    }
    return finished_runs(reading, &lines, "each line needs a digest, a space and a name");
}
