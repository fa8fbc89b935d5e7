/* What `gate` prints: the reviewer's items, the findings, and one closing line. */
#include "cli/gate.h"
#include "document/json/json.h"
#include "markdown/markdown.h"
#include "report/check/findings.h"

static void summarise(GString *out, const Finding *finding) {
    g_string_append(out, "- ");
    if (finding->span.source) {
        markdown_append_code_span(out, finding->span.source->path);
        g_string_append(out, ": ");
    }
    markdown_append_text(out, finding->message);
    g_string_append_printf(out, " (`%s`)\n", code_name(finding->code));
}

static bool is_no_file(Code code) {
    return code == CODE_BAD_DESCRIPTION || code == CODE_TITLE_MISMATCH || code == CODE_NO_BASE ||
           code == CODE_UNCHECKED;
}

void gate_log_add(GateLog *log, Findings *findings, Level least) {
    OutputFormat format = log->output->format;
    findings_sort(findings);
    log->code = MAX(log->code, findings_exit_code(findings, false));
    Findings shown = {.arena = findings->arena};
    EACH (finding, *findings) {
        /* The description, the title and the checkout are no files to point into. */
        if (format != OUTPUT_JSON && is_no_file(finding->code))
            finding->span.source = NULL;
        log->errors += finding->level >= LEVEL_ERROR;
        log->warnings += finding->level == LEVEL_WARNING;
        if (format == OUTPUT_JSON)
            json_write_item(log->findings, report_finding_json(shown.arena, finding));
        else if (finding->level >= least)
            *LIST_PUSH(shown.arena, shown) = *finding;
        if (finding->level >= LEVEL_ERROR)
            summarise(log->summary, finding);
    }
    if (format == OUTPUT_GITHUB)
        report_findings_github(log->findings, &shown);
    else
        report_findings_text(log->findings, &shown, output_has_colour(stderr));
    *findings = (Findings){.arena = findings->arena};
}

/* "Failed: 2 errors, 2 to review; 4 of 200 studies touched." */
static const char *tally(const GateLog *log, const ChangeSet *changes) {
    static const char *const results[] = {"Passed", "Failed", "No answer"};
    Arena *arena = changes->options->arena;
    Words counts = {.arena = arena}, studies = counts;
    tally_add(&counts, log->errors, "error", "errors");
    tally_add(&counts, log->warnings, "warning", "warnings");
    tally_add(&counts, changes->report.review.count, "to review", "to review");
    const char *noun = log->records == 1 ? "study" : "studies";
    words_add(&studies,
              changes->options->since && !(changes->options->about & ABOUT_ALL)
                  ? arena_printf(arena, "%zu of %zu %s touched", log->touched, log->records, noun)
                  : arena_printf(arena, "%zu %s checked", log->records, noun));
    tally_add(&studies, changes->report.by_status[STUDY_REMOVED], "removed", "removed");
    return arena_printf(arena, "%s: %s%s%s.", results[log->code], words_join(&counts, ", ", ", "),
                        counts.count ? "; " : "", words_join(&studies, ", ", ", "));
}

static void print_json(const GateLog *log, const ChangeSet *changes) {
    static const char *const results[] = {"passed", "failed", "no-answer"};
    const Since *since = changes->options->since;
    Arena *arena = changes->options->arena;
    GString *out = arena_string(arena);
    g_string_printf(out, "{\"format\": 1, \"result\": \"%s\", \"base\": ", results[log->code]);
    json_write(out, node_new_text(arena, since ? since->snapshot->commit : NULL));
    g_string_append_printf(out,
                           ", \"records\": %zu, \"touched\": %zu, \"description_checked\": %s,\n"
                           " \"review\": ",
                           log->records, log->touched, log->has_description ? "true" : "false");
    json_write(out, diff_review_json(arena, changes->report.review));
    g_string_append_printf(out, ",\n \"findings\": [%s]}\n", log->findings->str);
    output_result(out);
}

/* GitHub cuts a long summary, so the tables come last. */
static void write_summary(const GateLog *log, const ChangeSet *changes) {
    const Since *since = changes->options->since;
    GString *out = log->output->summary;
    diff_append_review(out, changes->report.review, DIFF_MARKDOWN);
    g_string_append_printf(out, "### %s\n\n%s%s", tally(log, changes), log->summary->str,
                           log->summary->len ? "\n" : "");
    if (since)
        diff_append_studies(out, &changes->report, since->snapshot->commit);
}

ExitCode gate_log_finish(const GateLog *log, const ChangeSet *changes) {
    if (log->output->format == OUTPUT_JSON) {
        print_json(log, changes);
        return log->code;
    }
    g_autoptr(GString) review = g_string_new(NULL);
    diff_append_review(review, changes->report.review, DIFF_TEXT);
    output_result(review);
    if (log->output->format == OUTPUT_GITHUB) {
        output_result(log->findings);
        write_summary(log, changes);
    } else {
        output_diagnostics(log->findings);
    }
    printf("%s%s\n", log->has_description ? "" : "No description was checked.\n",
           tally(log, changes));
    return output_close(log->output, log->code);
}
