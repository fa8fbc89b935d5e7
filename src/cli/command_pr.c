/* `pr`, with `pr title` and `pr body`. */
#include "base/limits.h"
#include "cli/changes.h"
#include "cli/output.h"
#include "cli/pr.h"
#include "pr/pr.h"
#include "upkeep/readmes.h"

#include <string.h>

extern const Command pr_command;
static const Command pr_title_command, pr_body_command;

const Source *pr_read_description(const char *path, Findings *findings) {
    const char *what = "a Markdown file";
    const Source *body = strcmp(path, "-") == 0
                             ? file_read_standard_input(LIMIT_MARKDOWN_BYTES, what, findings)
                             : file_read(path, LIMIT_MARKDOWN_BYTES, what, findings);
    return body && findings_require_utf8(findings, body) ? body : NULL;
}

typedef struct {
    RecordOptions *options;
    PrRequest request;
    GHashTable *ids; /* to the record that has each */
} Gathered;

/* A reviewer sees the project's paths, wherever the command ran. */
static void name_files(PrStudy *study, const Record *record) {
    Arena *arena = record->arena;
    study->record = readmes_origin(record);
    const char *readme = readme_path(record, &(Findings){.arena = arena});
    if (!readme)
        return;
    g_autofree char *path = g_canonicalize_filename(readme, record->folder->current);
    study->readme = path_relative(arena, record->folder->project->root, path);
    const char *slash = strrchr(study->readme, '/');
    if (record->study->policy->plot)
        study->plot = arena_printf(arena, "%.*s%s", slash ? (int)(slash + 1 - study->readme) : 0,
                                   study->readme, readme_plot_name(arena, record->study));
}

static ExitCode take_study(Gathered *gathered, const Visit *visit) {
    Record *record = visit->record;
    const Study *study = record->study;
    const char *rival = study ? g_hash_table_lookup(gathered->ids, study->id) : NULL;
    if (rival) {
        findings_add(&record->findings, CODE_DUPLICATE_SECTION,
                     node_get(study->root, node_get(study->root, "id") ? "id" : "family")->span,
                     "%s has the id \"%s\" too", rival, study->id);
        findings_help(&record->findings, "give one of the two records an id of its own");
    } else if (study) {
        g_hash_table_insert(gathered->ids, (char *)study->id, (char *)record->path);
        PrStudy *kept = LIST_PUSH(gathered->options->arena, gathered->request.studies);
        *kept = (PrStudy){visit->judgement, &record->findings, .path = record->path};
        name_files(kept, record);
    }
    ExitCode code = output_findings(&record->findings, false);
    record->findings.count = 0;
    return code;
}

static ExitCode take_visit(Visit *visit, void *gathered) {
    visit->keep = true;
    return take_study(gathered, visit);
}

/* The studies that the operands name, or under --since those that `gate` demands. */
static ExitCode gather_studies(Gathered *gathered, const Command *command, Operands operands) {
    static const Visitor visitor = {.deliver = take_visit};
    RecordOptions *options = gathered->options;
    gathered->ids = arena_table(options->arena);
    if (!options->revision && command == &pr_title_command)
        return records_visit_one(command, options, operands, &visitor, gathered);
    if (!options->revision && operands.count == 0)
        return command_usage_error(command,
                                   "name a record, or - for standard input, or use --since");
    if (!options->revision)
        return records_visit(options, operands, &visitor, gathered);
    ChangeSet changes = changes_new(options, DIFF_MARKDOWN);
    changes.keeps_demanded = true;
    ExitCode code = changes_gather(&changes, operands);
    GString *review = arena_string(options->arena);
    diff_append_review_markdown(review, changes.report.review);
    gathered->request.review = review->str;
    gathered->request.is_complete = operands.count == 0;
    EACH (visit, changes.demanded) {
        ExitCode own = code == EXIT_NO_ANSWER ? code : take_study(gathered, *visit);
        code = MAX(code, own);
    }
    return code;
}

static ExitCode run_title(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    const GOptionEntry flags[] = {SINCE_FLAG(options), G_OPTION_ENTRY_NULL};
    Operands operands;
    if (!command_parse(&pr_title_command, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    Gathered gathered = {.options = &options};
    ExitCode read = gather_studies(&gathered, &pr_title_command, operands);
    PrStudies studies = gathered.request.studies;
    if (read == EXIT_NO_ANSWER)
        return read;
    const char *title = pr_title(options.arena, studies);
    puts(title);
    /* A record's own title may have outlived its verdict. */
    Findings findings = {.arena = options.arena};
    pr_check_title(title, studies, (PrStudies){0}, &findings);
    EACH (finding, findings)
        finding->level = LEVEL_WARNING;
    output_findings(&findings, false);
    return read;
}

/* NULL after a finding. If that is of an edit by hand, what would be lost is shown. */
static const char *update_body(const PrRequest *request, const Source *old, Findings *findings) {
    const Source *updated = pr_update(request, old, findings);
    if (!updated || findings_worst(findings) < LEVEL_ERROR)
        return updated ? updated->text : NULL;
    const char *patch = history_patch(findings->arena, old, updated, false);
    fputs(text_without_commands(findings->arena, patch, patch), stderr);
    return NULL;
}

/* Sets `*body` to the old description brought up to date; or to a new one, which it prints. */
static ExitCode write_body(Gathered *gathered, const Source *old, const char **body) {
    const RecordOptions *options = gathered->options;
    PrRequest *request = &gathered->request;
    Findings findings = {.arena = options->arena};
    const Policy *policy = options->since || request->studies.count == 0
                               ? changes_template_policy(options)
                               : request->studies.items->judgement->study->policy;
    request->template = pr_template_load(policy ? policy : &default_policy, &findings);
    if (request->template)
        *body = old ? update_body(request, old, &findings) : pr_body(request, &findings);
    if (*body && !old)
        output_markdown(*body);
    if (*body)
        pr_warn_of_closing(request->studies, *body);
    EACH (study, request->studies) {
        policy_apply_severity(study->judgement->study->policy, study->findings);
        findings_append(&findings, study->findings);
    }
    return output_findings(&findings, false);
}

static ExitCode run_body(int argc, char **argv) {
    const Command *self = &pr_body_command;
    g_auto(RecordOptions) options;
    record_options_init(&options);
    gboolean self_reviewed = FALSE, force = FALSE;
    g_autofree char *update = NULL;
    const GOptionEntry flags[] = {
        {"self-reviewed", 0, 0, G_OPTION_ARG_NONE, &self_reviewed,
         "Tick the box that says you have reviewed the change", NULL},
        {"update", 0, 0, G_OPTION_ARG_FILENAME, &update,
         "Rewrite only the marked blocks of this description; - reads standard input and prints",
         "FILE"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force,
         "With --update: overwrite blocks that were edited by hand", NULL},
        SINCE_FLAG(options),
        G_OPTION_ENTRY_NULL};
    Operands records;
    if (!command_parse(self, argc, argv, flags, options.flags, &records))
        return EXIT_NO_ANSWER;
    if (update && self_reviewed)
        return command_usage_error(
            self, "--update changes no box; tick the self-review in the description");
    if (force && !update)
        return command_usage_error(self, "--force goes with --update");
    bool is_filter = g_strcmp0(update, "-") == 0;
    EACH (path, records)
        if (is_filter && strcmp(*path, "-") == 0)
            return command_usage_error(
                self, "standard input cannot be both the description and a record");
    Findings findings = {.arena = options.arena};
    const Source *old = update ? pr_read_description(update, &findings) : NULL;
    if (update && !old)
        return output_findings(&findings, false);

    Gathered gathered = {&options, .request = {.self_reviewed = self_reviewed, .force = force}};
    ExitCode read = gather_studies(&gathered, self, records);
    const char *body = NULL;
    ExitCode written = read == EXIT_NO_ANSWER ? read : write_body(&gathered, old, &body);
    /* Also after a fault, or a pipe into `gh pr edit` would erase the description. */
    if (old && is_filter)
        fputs(body ? body : old->text, stdout);
    if (old && !is_filter && body && strcmp(body, old->text) != 0 &&
        !file_write(old->path, body, strlen(body), &findings))
        return output_findings(&findings, false);
    return MAX(read, written);
}

static const Command pr_title_command = {"pr title", "(RECORD | --since REV)",
                                         "Print the title of a study's pull request", run_title};

static const Command pr_body_command = {"pr body", "(RECORD... | --since REV)",
                                        "Print the description of a pull request, or update one",
                                        run_body};

static const Command *const subcommands[] = {&pr_title_command, &pr_body_command,
                                             &pr_validate_command};

static const char *word_of(const Command *subcommand) {
    return subcommand->name + strlen("pr ");
}

static ExitCode print_help(void) {
    g_autoptr(GString) help = g_string_new(NULL);
    g_string_printf(help, "usage: studygate pr %s\n\n%s.\n\n", pr_command.operands,
                    pr_command.summary);
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++)
        g_string_append_printf(help, "  %-9s %s\n", word_of(subcommands[i]),
                               subcommands[i]->summary);
    output_result(g_string_append(help, "\nFor the options of one: studygate help pr body\n"));
    return EXIT_WELL;
}

static ExitCode run(int argc, char **argv) {
    if (argc < 2)
        return command_usage_error(&pr_command, "pr needs title, body or validate");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return print_help();
    g_autoptr(Arena) arena = arena_new();
    Words words = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(subcommands); i++) {
        if (strcmp(word_of(subcommands[i]), argv[1]) == 0)
            return subcommands[i]->run(argc - 1, argv + 1);
        words_add(&words, word_of(subcommands[i]));
    }
    return command_usage_error(&pr_command, "unknown command \"pr %s\"; %s", argv[1],
                               words_suggest(&words, argv[1]));
}

const Command pr_command = {"pr", "(title | body | validate) ...",
                            "Write a pull request's title and description, or check a description",
                            run};
