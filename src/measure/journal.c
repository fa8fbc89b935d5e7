/* What `measure` keeps under .studygate/ beside the record, so that nothing need be run twice: the
 * last job's options and finished runs, which command made each build, and the logs. */
#include "base/number.h"
#include "measure/private.h"
#include "project/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define GROUP "job"

const char *journal_folder(const Record *record, const Hardware *hardware, Findings *findings) {
    g_autofree char *own = g_path_get_basename(record->path);
    const char *name =
        arena_printf(findings->arena, ".studygate/%s-%s/last-job", own, hardware->name.id);
    const char *path =
        path_confine(record->folder, record->folder->path, name, hardware->name.span, findings);
    return path ? arena_adopt(findings->arena, g_path_get_dirname(path), g_free) : NULL;
}

static const char *path_of(Arena *arena, const Plan *plan, const char *folder, const char *name) {
    return arena_concat(arena, plan->journal, "/", folder, name ? "/" : NULL, name, NULL);
}

static const char *key_text(Arena *arena, GKeyFile *file, const char *key) {
    return arena_adopt(arena, g_key_file_get_string(file, GROUP, key, NULL), g_free);
}

LastJob journal_last_job(Arena *arena, const Plan *plan) {
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path_of(arena, plan, "last-job", NULL), G_KEY_FILE_NONE, NULL);
    const char *name = key_text(arena, file, "name");
    /* The name is that of a folder which the next job empties. */
    if (!name || !g_ascii_isdigit(*name) || strchr(name, '/'))
        return (LastJob){0};
    char **variants = g_key_file_get_string_list(file, GROUP, "variants", NULL, NULL);
    return (LastJob){name,
                     key_text(arena, file, "software"),
                     {.only = key_text(arena, file, "only"),
                      .variants = arena_adopt(arena, variants, (GDestroyNotify)g_strfreev),
                      .rounds = g_key_file_get_uint64(file, GROUP, "rounds", NULL),
                      .replace = g_key_file_get_boolean(file, GROUP, "replace", NULL),
                      .keeps_builds = g_key_file_get_boolean(file, GROUP, "keeps-builds", NULL)}};
}

static bool write_last_job(const Plan *plan, bool replace, Findings *findings) {
    const PlanOptions *options = &plan->options;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, GROUP, "name", plan->job);
    if (plan->hardware->stack)
        g_key_file_set_string(file, GROUP, "software", plan->hardware->stack);
    if (options->only)
        g_key_file_set_string(file, GROUP, "only", options->only);
    if (options->variants)
        g_key_file_set_string_list(file, GROUP, "variants", (const char **)options->variants,
                                   g_strv_length(options->variants));
    g_key_file_set_uint64(file, GROUP, "rounds", options->rounds);
    g_key_file_set_boolean(file, GROUP, "replace", replace);
    g_key_file_set_boolean(file, GROUP, "keeps-builds", options->keeps_builds);
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    return file_write(path_of(findings->arena, plan, "last-job", NULL), text, strlen(text),
                      findings);
}

static void close_lock(void *descriptor) {
    close(GPOINTER_TO_INT(descriptor));
}

/* False if the job is running. The lock lasts as long as the arena. Unlike one from flock, it is
 * not shared with a child that outlives us for a moment. */
static bool lock_job(Arena *arena, const Plan *plan, const char *job) {
    g_mkdir_with_parents(path_of(arena, plan, job, NULL), 0777);
    int lock = open(path_of(arena, plan, job, "lock"), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return true;
    arena_adopt(arena, GINT_TO_POINTER(lock), close_lock);
    return lockf(lock, F_TLOCK, 0) == 0 || (errno != EACCES && errno != EAGAIN);
}

static void forget_job(const Plan *plan, const char *job) {
    g_autoptr(Arena) arena = arena_new();
    const char *folder = path_of(arena, plan, job, NULL);
    if (!lock_job(arena, plan, job) || file_kind(NULL, folder) != FILE_FOLDER)
        return;
    FolderEntries entries = file_list(NULL, folder, &(Findings){.arena = arena});
    EACH (entry, entries)
        unlink(path_of(arena, plan, job, entry->name));
    rmdir(folder);
}

bool journal_begin(const Plan *plan, Findings *findings) {
    Arena *arena = findings->arena;
    if (!file_write(path_of(arena, plan, ".gitignore", NULL), "*\n", 2, findings))
        return false;
    if (plan->options.smoke)
        return true;
    if (!lock_job(arena, plan, plan->job)) {
        findings_add(findings, CODE_BAD_MEASURE, plan->hardware->name.span,
                     "job %s is still running", plan->job);
        return false;
    }
    LastJob last = journal_last_job(arena, plan);
    if (!write_last_job(plan, plan->options.replace, findings))
        return false;
    if (last.name && strcmp(last.name, plan->job) != 0)
        forget_job(plan, last.name);
    return true;
}

bool journal_end(const Plan *plan, Findings *findings) {
    bool is_last = g_strcmp0(journal_last_job(findings->arena, plan).name, plan->job) == 0;
    return !is_last || !plan->options.replace || write_last_job(plan, false, findings);
}

/* An id has no comma, so no two subjects share a name. */
static const char *file_name(Arena *arena, const Subject *subject) {
    const char *variant = subject->variant->name.id;
    if (subject->build)
        return arena_printf(arena, "%s,build-%zu", variant, subject->build);
    return subject->workload ? arena_concat(arena, variant, ",", subject->workload->name.id, NULL)
                             : variant;
}

static const char *run_path(Arena *arena, const Plan *plan, Turn turn) {
    size_t round = stage_round(turn.stage, turn.step);
    return path_of(arena, plan, plan->job,
                   arena_printf(arena, "%s,%s,%s,%s-%zu", turn.stage->name, turn.stage->stamp,
                                file_name(arena, turn.subject), round ? "round" : "warm-up",
                                round ? round : turn.step + 1));
}

/* A run's file has its seconds on the first line, and then its output. */
KeptRun journal_read_run(Arena *arena, const Plan *plan, Turn turn) {
    char *text = NULL, *end = NULL;
    size_t length = 0;
    if (!g_file_get_contents(run_path(arena, plan, turn), &text, &length, NULL))
        return (KeptRun){0};
    double seconds = g_ascii_strtod(arena_adopt(arena, text, g_free), &end);
    if (*end++ != '\n')
        return (KeptRun){0};
    const char *name = arena_printf(arena, "the output of %s", subject_name(arena, turn.subject));
    return (KeptRun){source_new(arena, name, end, length - (size_t)(end - text)), seconds};
}

bool journal_write_run(const Plan *plan, Turn turn, KeptRun run, Findings *findings) {
    g_autoptr(Arena) arena = arena_new();
    GString *text = arena_string(arena);
    g_string_printf(text, "%s\n", number_exact(run.seconds).text);
    g_string_append_len(text, run.output->text, (gssize)run.output->length);
    return file_write(run_path(findings->arena, plan, turn), text->str, text->len, findings);
}

void journal_forget_run(const Plan *plan, Turn turn) {
    g_autoptr(Arena) arena = arena_new();
    unlink(run_path(arena, plan, turn));
}

/* That file holds the stamp of the command that made the build, or nothing until it is made. */
static const char *build_path(Arena *arena, const Plan *plan, const Subject *subject) {
    Subject build = {.variant = subject->variant, .build = MAX(subject->build, 1)};
    return path_of(arena, plan, "builds", file_name(arena, &build));
}

BuildState journal_build_state(const Plan *plan, const Subject *subject) {
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *stamp = NULL;
    if (!g_file_get_contents(build_path(arena, plan, subject), &stamp, NULL, NULL))
        return BUILD_UNKNOWN;
    if (!*stamp)
        return BUILD_UNFINISHED;
    return strcmp(stamp, plan->build_stamp) == 0 ? BUILD_READY : BUILD_OUTDATED;
}

bool journal_note_build(const Plan *plan, const Subject *subject, bool ready, Findings *findings) {
    const char *stamp = ready ? plan->build_stamp : "";
    return file_write(build_path(findings->arena, plan, subject), stamp, strlen(stamp), findings);
}

const char *journal_log_path(Arena *arena, const Plan *plan, Turn turn) {
    const Probe *first = turn.stage->probes.items;
    return path_of(arena, plan, "logs",
                   arena_printf(arena, "%s,%s.log", file_name(arena, turn.subject),
                                first ? first->metric->name.id : "build"));
}
