#include "base/limits.h"
#include "cli/output.h"
#include "cli/records.h"
#include "markdown/escape.h"
#include "project/discover.h"
#include "project/file.h"
#include "project/path.h"
#include "project/readme_path.h"
#include "report/layout1/section.h"
#include "report/plot/plot.h"
#include "upkeep/readme_file.h"

extern const Command readme_command;

/* Sections are gathered first, since several records may share a file. */
typedef struct {
    Arena *arena;
    const char *given_file;
    const Source *template;
    bool annotations;
    LIST_OF(ReadmeFile *) files;
    GHashTable *by_path, *claims; /* path to file; "id path" to the record that has it */
} Readmes;

typedef struct {
    const char *path;
    OwnedSection section;
} Claim;

static const char *find_readme(const Readmes *readmes, Record *record) {
    const Study *study = record->study;
    if (readmes->given_file)
        return readmes->given_file;
    if (record->readme || study->policy->readme)
        return readme_path(record, &record->findings);
    findings_add(&record->findings, LEVEL_NOTE, "no-readme",
                 node_find(study->root, "family")->key->span,
                 "skipped: neither the record nor the policy names a README");
    findings_help(&record->findings, "add readme: README.md to either, or use --file");
    policy_apply_severity(study->policy, &record->findings);
    return NULL;
}

/* Returns the link to it, or NULL after a finding. */
static const char *draw_plot(const Readmes *readmes, const Visit *visit, Claim *claim) {
    Record *record = visit->record;
    const char *name = readme_plot_name(record->arena, record->study);
    g_autofree char *folder = g_path_get_dirname(claim->path);
    const char *path = arena_concat(record->arena, folder, "/", name, NULL);
    if (!readmes->given_file)
        path = path_confine(record->folder, record->folder->current, path,
                            record->study->root->span, &record->findings);
    GString *plot = arena_string(record->arena);
    report_plot(plot, visit->judgement);
    claim->section.plot_path = path;
    claim->section.plot = plot->str;
    return path ? name : NULL;
}

static void prepare(Visit *visit, const void *context) {
    const Readmes *readmes = context;
    Record *record = visit->record;
    Claim *claim = ARENA_NEW(record->arena, Claim, 1);
    if (!visit->judgement || !(claim->path = find_readme(readmes, record)))
        return;
    const char *link = record->study->policy->plot ? draw_plot(readmes, visit, claim) : NULL;
    GString *text = arena_string(record->arena);
    report_section(text, visit->judgement, readmes->template, link, &record->findings);
    claim->section.text = text->str;
    if (findings_worst(&record->findings) != LEVEL_INVALID)
        visit->prepared = claim;
}

static ReadmeFile *file_at(Readmes *readmes, const char *path) {
    ReadmeFile *file = g_hash_table_lookup(readmes->by_path, path);
    if (!file) {
        file = *LIST_PUSH(readmes->arena, readmes->files) =
            ARENA_NEW(readmes->arena, ReadmeFile, 1);
        file->path = arena_strdup(readmes->arena, path);
        g_hash_table_insert(readmes->by_path, (char *)file->path, file);
    }
    return file;
}

static void keep_claim(Readmes *readmes, Record *record, const Claim *claim) {
    Arena *arena = readmes->arena;
    const OwnedSection *section = &claim->section;
    const char *id = arena_strdup(arena, record->study->id);
    ReadmeFile *file = file_at(readmes, claim->path);
    /* READMEs in one folder share its plots. */
    const char *keys[] = {file->path, section->plot_path};
    for (size_t i = 0; i < G_N_ELEMENTS(keys) && keys[i]; i++) {
        char *key = arena_concat(arena, id, " ", keys[i], NULL);
        const char *rival = g_hash_table_lookup(readmes->claims, key);
        if (!rival) {
            g_hash_table_insert(readmes->claims, key, (char *)record->path);
            continue;
        }
        const Node *own_id = node_get(record->study->root, "id");
        findings_add(&record->findings, LEVEL_INVALID, "duplicate-section",
                     (own_id ? own_id : node_get(record->study->root, "family"))->span,
                     "%s has the id \"%s\" in %s too", rival, id, keys[i]);
        findings_help(&record->findings, "give one of the two records an id of its own");
        file->contested = true;
        return;
    }
    *LIST_PUSH(arena, file->sections) =
        (OwnedSection){id,
                       record->path,
                       arena_strdup(arena, section->text),
                       section->plot ? arena_strdup(arena, section->plot_path) : NULL,
                       section->plot ? arena_strdup(arena, section->plot) : NULL,
                       findings_worst(&record->findings) == LEVEL_ERROR};
}

static ExitCode deliver_findings(Findings *findings, void *context) {
    const Readmes *readmes = context;
    return output_findings(findings, readmes->annotations);
}

static ExitCode deliver(Visit *visit, void *context) {
    Readmes *readmes = context;
    if (visit->prepared)
        keep_claim(readmes, visit->record, visit->prepared);
    return deliver_findings(&visit->record->findings, readmes);
}

/* The files that no record names may still hold a section. */
static ExitCode add_policy_files(Readmes *readmes, Workspace *workspace) {
    const Folder *here = workspace_folder(workspace, ".");
    const Node *pattern = here->project->policy->readme;
    Findings findings = {.arena = readmes->arena};
    Words matches = {.arena = readmes->arena};
    if (pattern)
        discover_matches(&matches, here->project->root,
                         readme_for_family(readmes->arena, pattern, "*"), &findings);
    EACH (match, matches) {
        const char *path =
            path_confine(here, here->project->root, *match, pattern->span, &findings);
        if (path)
            file_at(readmes, path);
    }
    return output_findings(&findings, readmes->annotations);
}

static ExitCode process_files(const Readmes *readmes, ReadmeMode mode) {
    ExitCode code = EXIT_WELL;
    GString *summary = g_string_append(arena_string(readmes->arena), "### READMEs\n\n");
    size_t current = 0;
    EACH (file, readmes->files) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        bool differs = readme_file_process(*file, mode, &findings);
        ExitCode own = output_findings(&findings, readmes->annotations);
        code = MAX(code, own);
        current +=
            !differs && own == EXIT_WELL && (*file)->sections.count > 0 && !(*file)->contested;
        EACH (finding, findings) {
            markdown_append_code(g_string_append(summary, "- "), finding->span.source->path, false);
            markdown_append_text(g_string_append(summary, ": "), finding->message);
            g_string_append_c(summary, '\n');
        }
    }
    g_string_append_printf(summary, "- %zu up to date\n\n", current);
    ExitCode summarised = readmes->annotations ? output_step_summary(summary) : EXIT_WELL;
    return MAX(code, summarised);
}

static ExitCode run(int argc, char **argv) {
    static const char *const formats[] = {"text", "github", NULL};
    g_auto(RecordOptions) options;
    record_options_init(&options);
    g_autofree char *file = NULL, *template = NULL, *format_name = NULL;
    gboolean check = FALSE;
    const GOptionEntry flags[] = {
        {"check", 0, 0, G_OPTION_ARG_NONE, &check,
         "Write nothing; print a diff, and exit 1, if a README is out of date", NULL},
        {"file", 0, 0, G_OPTION_ARG_FILENAME, &file,
         "Use this README, not the record's or the policy's", "FILE"},
        {"template", 0, 0, G_OPTION_ARG_FILENAME, &template,
         "Lay the sections out with this Mustache file", "FILE"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "How to print findings (default: text)", "text|github"},
        G_OPTION_ENTRY_NULL};
    Operands paths;
    if (!command_parse(&readme_command, argc, argv, flags, options.flags, &paths))
        return EXIT_NO_ANSWER;
    int format = command_choice(&readme_command, "--format", format_name, formats);
    if (format < 0)
        return EXIT_NO_ANSWER;
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) claims = g_hash_table_new(g_str_hash, g_str_equal);
    Readmes readmes = {options.arena, file, NULL, format == 1, {0}, by_path, claims};
    Findings findings = {.arena = options.arena};
    if (template &&
        !(readmes.template = file_read(template, LIMIT_MARKDOWN_BYTES, "a template", &findings)))
        return output_findings(&findings, readmes.annotations);

    ExitCode read = records_visit(&options, paths,
                                  &(Visitor){false, prepare, deliver, deliver_findings}, &readmes);
    /* The section of a record that could not be read would look like an orphan. */
    ReadmeMode mode = {check, paths.count == 0 && !file && read != EXIT_NO_ANSWER};
    ExitCode listed = mode.find_orphans ? add_policy_files(&readmes, options.workspace) : EXIT_WELL;
    ExitCode processed = process_files(&readmes, mode);
    return MAX(read, MAX(listed, processed));
}

const Command readme_command = {"readme", "[PATH...]",
                                "Write each study's section into its README, or check it", run};
