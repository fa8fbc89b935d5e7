/* `gate`: every check of a change or of a branch, in one pass over the records. */
#include "base/limits.h"
#include "cli/gate.h"
#include "cli/pr.h"
#include "markdown/markdown.h"
#include "pr/pr.h"
#include "upkeep/readmes.h"

extern const Command gate_command;

/* Each in the order of its flag's words. */
enum { SCOPE_TOUCHED, SCOPE_ALL };
enum { DESCRIPTION_RESULTS, DESCRIPTION_TEMPLATE, DESCRIPTION_OFF };
enum { STALE_NAMED, STALE_STRICT, STALE_ALLOW_UNKNOWN, STALE_OFF };
enum { LINT_CHANGED, LINT_OFF };

enum { SETTING_SCOPE, SETTING_DESCRIPTION, SETTING_STALE, SETTING_LINT, SETTINGS };

typedef struct {
    char *base, *body, *title, *event;
    gboolean draft;
} GateFlags;

typedef struct {
    RecordOptions *options;
    int chosen[SETTINGS];
    PullRequest pull_request; /* without a body if none was given */
    GateBase base;
    PrStudies named; /* those that the title may name, and that are not demanded */
    ChangeSet changes;
    Readmes *readmes;
    GateLog log;
} GateRun;

typedef struct {
    const StudyDiff *diff;
    const OwnedSection *section;
} GateVisit;

static void prepare(Visit *visit, const void *context) {
    const GateRun *run = context;
    GateVisit *prepared = visit->prepared = ARENA_NEW(visit->record->arena, GateVisit, 1);
    if (run->options->since)
        prepared->diff = changes_compare(run->options, visit);
    if (visit->judgement)
        prepared->section = readmes_render(run->readmes, visit->record, visit->judgement);
}

static PrStudy as_pr_study(const Visit *visit) {
    return (PrStudy){.judgement = visit->judgement,
                     .findings = &visit->record->findings,
                     .path = visit->record->path};
}

/* A title can say "ship" of a study that the change leaves alone, so one that it names is kept. */
static void pass_over(Visit *visit, void *context) {
    GateRun *run = context;
    const char *title = run->pull_request.title;
    const Study *study = visit->record->study;
    run->log.records++;
    if (visit->keep || !title || !study || !pr_title_names(title, study))
        return;
    if (!visit->judgement)
        visit->judgement = gate_judge(visit->record->arena, study);
    visit->keep = true;
    *LIST_PUSH(run->options->arena, run->named) = as_pr_study(visit);
}

static ExitCode deliver(Visit *visit, void *context) {
    GateRun *run = context;
    const GateVisit *prepared = visit->prepared;
    Findings *findings = &visit->record->findings;
    readmes_add(run->readmes, visit->record, visit->judgement, prepared->section);
    /* A study that passes is only counted, but GitHub has room for warnings beside new lines. */
    bool is_new = prepared->diff && prepared->diff->is_demanded;
    bool shows_warnings = findings_worst(findings) >= LEVEL_ERROR ||
                          (is_new && run->log.output->format == OUTPUT_GITHUB);
    gate_log_add(&run->log, findings, shows_warnings ? LEVEL_WARNING : LEVEL_ERROR);
    if (prepared->diff) {
        Findings notes = prepared->diff->notes;
        changes_add(&run->changes, visit, prepared->diff);
        gate_log_add(&run->log, &notes, LEVEL_WARNING);
    }
    run->log.touched++;
    pass_over(visit, run);
    return EXIT_WELL;
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    GateRun *run = context;
    /* A pattern outlives its last record. Without any pattern, this is the wrong folder. */
    EACH (finding, *findings)
        if (finding->code == CODE_NO_RECORDS && finding->span.line > 0)
            finding->level = LEVEL_WARNING;
    gate_log_add(&run->log, findings, LEVEL_WARNING);
    return run->log.code;
}

static void check_readmes(GateRun *run, bool all_read) {
    const RecordOptions *options = run->options;
    Findings findings = {.arena = options->arena};
    /* The section of a record that could not be read would look like an orphan. */
    if (all_read)
        readmes_finish(run->readmes, options->workspace,
                       options->about & ABOUT_ALL ? NULL : options->since, &findings);
    gate_log_add(&run->log, &findings, LEVEL_WARNING);
    EACH (file, run->readmes->files) {
        g_autoptr(Arena) arena = arena_new();
        Findings own = {.arena = arena};
        readme_file_plan(run->readmes, *file, &own);
        gate_log_add(&run->log, &own, LEVEL_WARNING);
    }
}

static void check_sources(GateRun *run) {
    const RecordOptions *options = run->options;
    int chosen = run->chosen[SETTING_STALE];
    Findings findings = {.arena = options->arena};
    Stalenesses all = sources_assess(options->sources, options->workspace, run->base.tip);
    EACH (study, all)
        if (chosen != STALE_NAMED || study->paths.count > 0)
            staleness_add_findings(&findings, study,
                                   chosen == STALE_ALLOW_UNKNOWN ? LEVEL_WARNING : LEVEL_INVALID);
    gate_log_add(&run->log, &findings, LEVEL_NOTE);
}

/* `body` is the description's file, which is no part of the change; or NULL. */
static void lint_changed_files(GateRun *run, const char *body) {
    const Since *since = run->options->since;
    g_autofree char *skipped = body ? file_resolve(NULL, body, NULL) : NULL;
    EACH (change, since->snapshot->changes) {
        const char *path = (*change)->path;
        if (!g_str_has_suffix(path, ".md") || file_kind(NULL, path) != FILE_REGULAR ||
            g_strcmp0(path, skipped) == 0)
            continue;
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        const Source *source = file_read(path_relative(arena, since->current, path),
                                         LIMIT_MARKDOWN_BYTES, "a Markdown file", &findings);
        if (source)
            markdown_lint(source, &findings);
        gate_log_add(&run->log, &findings, LEVEL_WARNING);
    }
}

static void check_description(GateRun *run) {
    Findings findings = {.arena = run->options->arena};
    const Policy *policy = changes_template_policy(run->options);
    const PrTemplate *template = policy ? pr_template_load(policy, &findings) : NULL;
    PrStudies demanded = {0}, described = {0};
    EACH (visit, run->changes.demanded) {
        PrStudy study = *LIST_PUSH(findings.arena, demanded) = as_pr_study(*visit);
        if (!template || run->chosen[SETTING_DESCRIPTION] != DESCRIPTION_RESULTS)
            continue;
        if (pr_check_choices(&study, template))
            *LIST_PUSH(findings.arena, described) = study;
        gate_log_add(&run->log, study.findings, LEVEL_ERROR);
    }
    if (template)
        pr_check_description(&run->pull_request, template, described, &findings);
    pr_check_title(run->pull_request.title, demanded, run->named, &findings);
    run->log.has_description = template != NULL;
    gate_log_add(&run->log, &findings, LEVEL_WARNING);
}

static void check_all(GateRun *run, const GateFlags *flags) {
    static const Visitor visitor = {.advice = true,
                                    .prepare = prepare,
                                    .deliver = deliver,
                                    .deliver_findings = deliver_findings,
                                    .pass_over = pass_over};
    RecordOptions *options = run->options;
    bool has_description =
        run->pull_request.body && run->chosen[SETTING_DESCRIPTION] != DESCRIPTION_OFF;
    run->changes.keeps_demanded = has_description;
    run->readmes =
        readmes_new(options->arena, (ReadmeOptions){.check = true, .reads_all = !flags->base});
    if (run->chosen[SETTING_STALE] != STALE_OFF)
        options->sources = sources_new(options->arena, NULL);
    ExitCode read = records_visit(options, (Operands){0}, &visitor, run);
    run->log.code = MAX(run->log.code, read);
    if (!options->workspace || (flags->base && !options->since))
        return;
    if (options->since) {
        changes_finish(&run->changes);
        gate_log_add(&run->log, &run->changes.notes, LEVEL_WARNING);
    }
    check_readmes(run, read != EXIT_NO_ANSWER);
    if (options->sources)
        check_sources(run);
    if (options->since && run->chosen[SETTING_LINT] == LINT_CHANGED)
        lint_changed_files(run, flags->body);
    if (has_description)
        check_description(run);
}

static PullRequest read_pull_request(const GateFlags *flags, Findings *findings) {
    PullRequest pull_request = {.title = flags->title, .draft = flags->draft};
    const Source *event =
        flags->event ? file_read(flags->event, LIMIT_EVENT_BYTES, "an event", findings) : NULL;
    if (event && !pr_read_event(&pull_request, event, findings)) {
        findings->items->span.source = event;
        findings_help(findings, "give the file that GITHUB_EVENT_PATH names in a pull request's "
                                "run, or use --body");
    }
    if (flags->body)
        pull_request.body = pr_read_description(flags->body, findings);
    return pull_request;
}

/* Reads what the flags name. False if there can be no answer. */
static bool start(GateRun *run, const GateFlags *flags) {
    RecordOptions *options = run->options;
    Findings findings = {.arena = options->arena};
    const PullRequest *pull_request = &run->pull_request;
    run->pull_request = read_pull_request(flags, &findings);
    if (flags->base && findings.count == 0) {
        const char *head = pull_request->head ? pull_request->head : "";
        run->base = gate_find_base(flags->base, flags->event ? head : NULL, &findings);
        options->revision = g_strdup(run->base.commit);
        options->about = ABOUT_CHANGES | ABOUT_SECTIONS;
        if (run->base.shares_nothing || run->chosen[SETTING_SCOPE] == SCOPE_ALL)
            options->about |= ABOUT_ALL;
    }
    if (history_is_sparse(history_open(options->arena, ".", ""))) {
        findings_add(&findings, CODE_UNCHECKED, file_span(options->arena, "."),
                     "this checkout is sparse, and only the studies in it are checked");
        findings_help(&findings, "if the policy, evidence or a README seems to be missing, add its "
                                 "folder to sparse-checkout");
    }
    gate_log_add(&run->log, &findings, LEVEL_WARNING);
    return run->log.code == EXIT_WELL;
}

static bool read_flags(GateRun *run, GateFlags *flags, int argc, char **argv) {
    char *words[SETTINGS] = {0};
    const GOptionEntry entries[] = {
        {"base", 0, 0, G_OPTION_ARG_FILENAME, &flags->base,
         "Check what changed since branching off REV (default: everything)", "REV"},
        {"body", 0, 0, G_OPTION_ARG_FILENAME, &flags->body,
         "Check this description, or - for standard input", "FILE"},
        {"title", 0, 0, G_OPTION_ARG_FILENAME, &flags->title, "With --body: check this title",
         "TEXT"},
        {"draft", 0, 0, G_OPTION_ARG_NONE, &flags->draft, "With --body: check it as a draft", NULL},
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &flags->event,
         "Check the pull request in this GitHub event", "FILE"},
        OUTPUT_FLAG(*run->log.output),
        {"scope", 0, 0, G_OPTION_ARG_FILENAME, &words[SETTING_SCOPE],
         "Which studies are checked, with --base", "touched|all"},
        {"description", 0, 0, G_OPTION_ARG_FILENAME, &words[SETTING_DESCRIPTION],
         "What is checked of the description", "results|template|off"},
        {"stale", 0, 0, G_OPTION_ARG_FILENAME, &words[SETTING_STALE],
         "Whether changed or unknown source code fails", "named|strict|allow-unknown|off"},
        {"lint", 0, 0, G_OPTION_ARG_FILENAME, &words[SETTING_LINT],
         "Which Markdown files are linted", "changed|off"},
        G_OPTION_ENTRY_NULL};
    const GOptionEntry *settings = entries + G_N_ELEMENTS(entries) - 1 - SETTINGS;
    Arena *arena = run->options->arena;
    Operands operands;
    bool is_parsed =
        command_parse(&gate_command, argc, argv, entries, run->options->flags, &operands);
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        if (entry->arg == G_OPTION_ARG_FILENAME && entry->arg_data != &run->log.output->word)
            arena_adopt(arena, *(char **)entry->arg_data, g_free);
    if (!is_parsed || !output_open(run->log.output, &gate_command))
        return false;
    for (size_t i = 0; i < SETTINGS; i++) {
        g_auto(GStrv) choices = g_strsplit(settings[i].arg_description, "|", -1);
        run->chosen[i] =
            command_choice(&gate_command, arena_concat(arena, "--", settings[i].long_name, NULL),
                           words[i], (const char *const *)choices);
        if (run->chosen[i] < 0)
            return false;
    }
    const char *fault = operands.count ? "gate takes no PATH: it reads the policy's records"
                        : flags->event && flags->body ? "give either --event or --body"
                        : !flags->body && (flags->title || flags->draft)
                            ? "--title and --draft go with --body"
                            : NULL;
    if (fault)
        command_usage_error(&gate_command, "%s", fault);
    return !fault;
}

static ExitCode run_gate(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    GateFlags flags = {0};
    g_auto(Output) output = {.choices = "text|github|json"};
    GateRun run = {&options, .changes = changes_new(&options, DIFF_MARKDOWN),
                   .log = {&output, .findings = arena_string(options.arena),
                           .summary = arena_string(options.arena)}};
    if (!read_flags(&run, &flags, argc, argv))
        return EXIT_NO_ANSWER;
    if (start(&run, &flags))
        check_all(&run, &flags);
    return gate_log_finish(&run.log, &run.changes);
}

const Command gate_command = {"gate", "", "Run every check of a change, or of the whole project",
                              run_gate};
