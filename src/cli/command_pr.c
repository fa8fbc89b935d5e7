/* `pr`, with `pr title` and `pr body`. */
#include "base/limits.h"
#include "cli/output.h"
#include "cli/pr.h"
#include "cli/records.h"
#include "pr/generate.h"
#include "pr/references.h"
#include "pr/regions.h"
#include "project/file.h"
#include "project/path.h"
#include "project/readme_path.h"
#include "study/policy.h"

#include <string.h>

extern const Command pr_command;

static ExitCode print_title(Visit *visit, void *context) {
    (void)context;
    if (visit->judgement)
        fputs(pr_title(visit->judgement, &visit->record->findings), stdout);
    return output_findings(&visit->record->findings, false);
}

static ExitCode run_title(int argc, char **argv) {
    g_auto(RecordOptions) options;
    record_options_init(&options);
    Operands operands;
    if (!command_parse(&pr_title_command, argc, argv, NULL, options.flags, &operands))
        return EXIT_NO_ANSWER;
    return records_visit_one(&pr_title_command, &options, operands,
                             &(Visitor){.deliver = print_title}, NULL);
}

ExitCode pr_read_description(const Source **body, Arena *arena, const char *path) {
    Findings findings = {.arena = arena};
    const char *what = "a Markdown file";
    *body = strcmp(path, "-") == 0 ? file_read_standard_input(LIMIT_MARKDOWN_BYTES, what, &findings)
                                   : file_read(path, LIMIT_MARKDOWN_BYTES, what, &findings);
    if (*body)
        findings_require_utf8(&findings, *body);
    return output_findings(&findings, false);
}

typedef struct {
    Arena *arena;
    PrStudies studies;
    GHashTable *ids; /* to the record that has each */
} Gathered;

/* A reviewer sees the project's paths, wherever the command ran. */
static const char *from_root(const Record *record, const char *folder, const char *name) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    return path_relative(record->arena, record->folder->project->root, path);
}

static void name_files(PrStudy *study, const Record *record) {
    Arena *arena = record->arena;
    g_autofree char *name = g_path_get_basename(record->path);
    if (g_file_test(record->path, G_FILE_TEST_IS_REGULAR))
        study->record = from_root(record, record->folder->path, name);
    const char *readme = readme_path(record, &(Findings){.arena = arena});
    if (readme)
        study->readme = from_root(record, record->folder->current, readme);
    if (readme && record->study->policy->plot)
        study->plot = from_root(
            record, record->folder->current,
            arena_concat(arena, readme, "/../", readme_plot_name(arena, record->study), NULL));
}

static ExitCode gather(Visit *visit, void *context) {
    Gathered *gathered = context;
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
        PrStudy *kept = LIST_PUSH(gathered->arena, gathered->studies);
        *kept = (PrStudy){.judgement = visit->judgement, .findings = &record->findings};
        name_files(kept, record);
    }
    ExitCode code = output_findings(&record->findings, false);
    record->findings.count = 0;
    return code;
}

/* Both return the description, or NULL after a finding. */

static const char *print_body(PrStudies studies, bool self_reviewed, Findings *findings) {
    const PrTemplate *template =
        pr_template_load(studies.items->judgement->study->policy, findings);
    const char *body = template ? pr_body(studies, template, self_reviewed) : NULL;
    if (body)
        output_markdown(body);
    return body;
}

static const char *update_body(PrStudies studies, const Source *old, bool in_place,
                               Findings *findings) {
    const char *body = pr_update_regions(outline_read(findings->arena, old), studies, findings);
    if (body && !in_place)
        fputs(body, stdout);
    else if (body && strcmp(body, old->text) != 0)
        file_write(old->path, body, strlen(body), findings);
    return body;
}

static ExitCode finish_body(PrStudies studies, const char *body, Findings *findings) {
    EACH (study, studies) {
        if (body)
            references_warn_of_closing(study->judgement->study, body, study->findings);
        policy_apply_severity(study->judgement->study->policy, study->findings);
        findings_append(findings, study->findings);
    }
    return output_findings(findings, false);
}

static ExitCode run_body(int argc, char **argv) {
    const Command *self = &pr_body_command;
    g_auto(RecordOptions) options;
    record_options_init(&options);
    options.keep = true;
    gboolean self_reviewed = FALSE;
    g_autofree char *update = NULL;
    const GOptionEntry flags[] = {
        {"self-reviewed", 0, 0, G_OPTION_ARG_NONE, &self_reviewed,
         "Tick the box that says you have reviewed the change", NULL},
        {"update", 0, 0, G_OPTION_ARG_FILENAME, &update,
         "Rewrite only the marked blocks of this description; - reads standard input and prints",
         "FILE"},
        G_OPTION_ENTRY_NULL};
    Operands records;
    if (!command_parse(self, argc, argv, flags, options.flags, &records))
        return EXIT_NO_ANSWER;
    if (records.count == 0)
        return command_usage_error(self, "name a record, or - for standard input");
    if (update && self_reviewed)
        return command_usage_error(
            self, "--update changes no box; tick the self-review in the description");
    bool in_place = g_strcmp0(update, "-") != 0;
    EACH (path, records)
        if (!in_place && strcmp(*path, "-") == 0)
            return command_usage_error(
                self, "standard input cannot be both the description and a record");
    const Source *old = NULL;
    if (update && pr_read_description(&old, options.arena, update) != EXIT_WELL)
        return EXIT_NO_ANSWER;

    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    Gathered gathered = {.arena = options.arena, .ids = ids};
    ExitCode read = records_visit(&options, records, &(Visitor){.deliver = gather}, &gathered);
    if (read == EXIT_NO_ANSWER || gathered.studies.count == 0)
        return EXIT_NO_ANSWER;
    Findings findings = {.arena = options.arena};
    const char *body = old ? update_body(gathered.studies, old, in_place, &findings)
                           : print_body(gathered.studies, self_reviewed, &findings);
    ExitCode written = finish_body(gathered.studies, body, &findings);
    return MAX(read, written);
}

const Command pr_title_command = {"pr title", "RECORD", "Print the title of a study's pull request",
                                  run_title};

const Command pr_body_command = {
    "pr body", "RECORD...", "Print the description of a pull request, or update one", run_body};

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
