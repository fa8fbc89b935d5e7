/* `pr validate`. With --event, its messages, streams and exit codes are those of the script that
 * it replaces: see docs/pull-requests.md. */
#include "base/limits.h"
#include "cli/output.h"
#include "cli/pr.h"
#include "cli/records.h"
#include "pr/pr.h"
#include "report/check/findings.h"

#include <errno.h>
#include <string.h>

/* Python's argparse takes any prefix of the script's two long options. */
static void expand_prefixes(Arena *arena, int argc, char **argv) {
    static const char *const flags[] = {"--event", "--help"};
    for (int i = 1; i < argc; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(flags); j++) {
            size_t length = strcspn(argv[i], "=");
            if (length > strlen("--") && strncmp(argv[i], flags[j], length) == 0)
                argv[i] = arena_printf(arena, "%s%s", flags[j], argv[i] + length);
        }
}

static void print_script_error(const char *message) {
    g_autoptr(GString) line = g_string_new("ERROR: ");
    text_append_safe(line, message);
    output_diagnostics(g_string_append_c(line, '\n'));
}

static ExitCode read_event(PullRequest *pull_request, Arena *arena, const char *path) {
    Findings findings = {.arena = arena};
    const Source *event = file_read(path, LIMIT_EVENT_BYTES, "an event", &findings);
    if (event && pr_read_event(pull_request, event, &findings))
        return EXIT_WELL;
    const Finding *fault = &findings.items[0];
    Span at = fault->span;
    print_script_error(
        !at.source ? fault->message
        : !at.line ? arena_printf(arena, "%s: %s", path, fault->message)
                   : arena_printf(arena, "%s:%u:%u: %s", path, at.line, at.column, fault->message));
    return !event && fault->code == CODE_LIMIT ? EXIT_NO_ANSWER : EXIT_NO;
}

/* The template of the project that holds `folder`; NULL after printing why there is none. */
static const PrTemplate *load_template(const RecordOptions *options, const char *folder) {
    Findings findings = {.arena = options->arena};
    Workspace *workspace = workspace_new(options->root, options->policy, &findings);
    const Folder *place = workspace ? workspace_folder(workspace, folder) : NULL;
    const PrTemplate *template = NULL;
    if (workspace && !place)
        output_error("cannot open the folder %s: %s", folder, g_strerror(errno));
    else if (place && !place->project->policy)
        output_findings(&place->project->findings, false);
    else if (place)
        template = pr_template_load(place->project->policy, &findings);
    output_findings(&findings, false);
    return template;
}

static ExitCode print_errors(const Findings *errors) {
    g_autoptr(GString) out =
        g_string_new(errors->count ? "" : "Pull-request metadata is complete.\n");
    /* Standard output stays the script's. GitHub reads annotations from both streams. */
    g_autoptr(GString) hints = g_string_new(NULL);
    EACH (error, *errors) {
        const char *code = error->code == CODE_TITLE_MISMATCH ? " [title-mismatch]" : "";
        report_annotation(out, LEVEL_ERROR, (Span){0}, "PR metadata",
                          arena_concat(errors->arena, error->message, code, NULL));
        if (error->help)
            report_annotation(hints, LEVEL_NOTE, (Span){0}, "PR metadata", error->help);
    }
    output_result(out);
    if (errors->count == 0)
        return EXIT_WELL;
    output_diagnostics(hints);
    print_script_error(
        arena_printf(errors->arena, "Pull-request metadata has %zu error(s)", errors->count));
    return EXIT_NO;
}

typedef struct {
    Arena *arena;
    const PrTemplate *template;
    PrStudies studies;
} ValidatedStudies;

/* Whether the verdict suits the decision is for `check` to say. */
static ExitCode keep_study(Visit *visit, void *context) {
    ValidatedStudies *kept = context;
    Record *record = visit->record;
    PrStudy study = {visit->judgement, &record->findings, .path = record->path};
    if (!visit->judgement || !pr_check_choices(&study, kept->template))
        return output_findings(&record->findings, false);
    visit->keep = true;
    *LIST_PUSH(kept->arena, kept->studies) = study;
    return EXIT_WELL;
}

/* `studies` has the paths of records, or is NULL. */
static ExitCode validate(const PullRequest *pull_request, char **studies, RecordOptions *options) {
    /* The project that `pr body` would take the template from. */
    g_autofree char *folder = g_path_get_dirname(studies ? studies[0] : ".");
    ValidatedStudies kept = {options->arena, .template = load_template(options, folder)};
    if (!kept.template)
        return EXIT_NO_ANSWER;
    ExitCode code = studies ? records_visit(options, (Operands){studies, g_strv_length(studies)},
                                            &(Visitor){.deliver = keep_study}, &kept)
                            : EXIT_WELL;
    Findings errors = {.arena = options->arena};
    pr_check_description(pull_request, kept.template, kept.studies, &errors);
    pr_check_title(pull_request->title, kept.studies, (PrStudies){0}, &errors);
    if (code != EXIT_WELL && errors.count == 0)
        return code;
    ExitCode answer = print_errors(&errors);
    return MAX(code, answer);
}

static ExitCode run(int argc, char **argv) {
    const Command *self = &pr_validate_command;
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *event = NULL, *body = NULL;
    g_auto(GStrv) studies = NULL;
    gboolean draft = FALSE;
    const GOptionEntry flags[] = {
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &event, "Check the description in this GitHub event",
         "FILE"},
        {"body", 0, 0, G_OPTION_ARG_FILENAME, &body,
         "Check this Markdown file, or - for standard input", "FILE"},
        {"draft", 0, 0, G_OPTION_ARG_NONE, &draft, "With --body: check it as a draft", NULL},
        {"study", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &studies,
         "It must hold this record's current results; may be repeated", "RECORD"},
        G_OPTION_ENTRY_NULL};
    Operands operands;
    expand_prefixes(options.arena, argc, argv);
    if (!command_parse(self, argc, argv, flags, options.flags, &operands))
        return EXIT_NO_ANSWER;
    if (operands.count > 0)
        return command_usage_error(self, "unexpected argument \"%s\"", operands.items[0]);
    if (!event == !body)
        return command_usage_error(self, "give either --event or --body");
    if (event && draft)
        return command_usage_error(self, "--draft goes with --body: an event has its own state");
    if (g_strcmp0(body, "-") == 0 && studies && g_strv_contains((const char **)studies, "-"))
        return command_usage_error(self,
                                   "standard input cannot be both the description and a record");
    PullRequest pull_request = {.draft = draft};
    Findings findings = {.arena = options.arena};
    if (body && !(pull_request.body = pr_read_description(body, &findings)))
        return output_findings(&findings, false);
    ExitCode code = event ? read_event(&pull_request, options.arena, event) : EXIT_WELL;
    return code == EXIT_WELL ? validate(&pull_request, studies, &options) : code;
}

const Command pr_validate_command = {
    "pr validate", "(--event FILE | --body FILE)",
    "Check a description against the template, and against the results of studies", run};
