/* What `measure` keeps under .studygate/ beside the record, so that nothing need be run twice: the
 * last job's options and finished runs, which command made each build, and the logs. */
#include "base/number.h"
#include "measure/private.h"
#include "project/project.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define GROUP "job"

const char *journal_folder(const Job *job, const Record *record) {
    const Named *hardware = &job->hardware->name;
    g_autofree char *own = g_path_get_basename(record->path);
    const char *name = arena_printf(job->arena, ".studygate/%s-%s/last-job", own, hardware->id);
    const char *path =
        path_confine(job->folder, job->folder->path, name, hardware->span, job->findings);
    return path ? arena_adopt(job->arena, g_path_get_dirname(path), g_free) : NULL;
}

static const char *path_of(Arena *arena, const Job *job, const char *folder, const char *name) {
    return arena_concat(arena, job->journal, "/", folder, name ? "/" : NULL, name, NULL);
}

static const char *key_text(Arena *arena, GKeyFile *file, const char *key) {
    return arena_adopt(arena, g_key_file_get_string(file, GROUP, key, NULL), g_free);
}

LastJob journal_last_job(const Job *job) {
    Arena *arena = job->arena;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path_of(arena, job, "last-job", NULL), G_KEY_FILE_NONE, NULL);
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

static bool write_last_job(const Job *job, bool replace) {
    const JobOptions *options = &job->options;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, GROUP, "name", job->name);
    if (job->hardware->stack)
        g_key_file_set_string(file, GROUP, "software", job->hardware->stack);
    if (options->only)
        g_key_file_set_string(file, GROUP, "only", options->only);
    if (options->variants)
        g_key_file_set_string_list(file, GROUP, "variants", (const char **)options->variants,
                                   g_strv_length(options->variants));
    g_key_file_set_uint64(file, GROUP, "rounds", options->rounds);
    g_key_file_set_boolean(file, GROUP, "replace", replace);
    g_key_file_set_boolean(file, GROUP, "keeps-builds", options->keeps_builds);
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    return file_write(path_of(job->arena, job, "last-job", NULL), text, strlen(text),
                      job->findings);
}

static void close_lock(void *descriptor) {
    close(GPOINTER_TO_INT(descriptor));
}

/* False if the job is running. The lock lasts as long as the arena. Unlike one from flock, it is
 * not shared with a child that outlives us for a moment. */
static bool lock_job(Arena *arena, const Job *job, const char *name) {
    g_mkdir_with_parents(path_of(arena, job, name, NULL), 0777);
    int lock = open(path_of(arena, job, name, "lock"), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return true;
    arena_adopt(arena, GINT_TO_POINTER(lock), close_lock);
    return lockf(lock, F_TLOCK, 0) == 0 || (errno != EACCES && errno != EAGAIN);
}

static void forget_job(const Job *job, const char *name) {
    g_autoptr(Arena) arena = arena_new();
    const char *folder = path_of(arena, job, name, NULL);
    if (!lock_job(arena, job, name) || file_kind(NULL, folder) != FILE_FOLDER)
        return;
    FolderEntries entries = file_list(NULL, folder, &(Findings){.arena = arena});
    EACH (entry, entries)
        unlink(path_of(arena, job, name, entry->name));
    rmdir(folder);
}

bool journal_begin(const Job *job) {
    Arena *arena = job->arena;
    if (!file_write(path_of(arena, job, ".gitignore", NULL), "*\n", 2, job->findings))
        return false;
    if (job->options.smoke)
        return true;
    if (!lock_job(arena, job, job->name)) {
        findings_add(job->findings, CODE_BAD_MEASURE, job->hardware->name.span,
                     "job %s is still running", job->name);
        return false;
    }
    LastJob last = journal_last_job(job);
    if (!write_last_job(job, job->options.replace))
        return false;
    if (last.name && strcmp(last.name, job->name) != 0)
        forget_job(job, last.name);
    return true;
}

void journal_end(const Job *job) {
    if (job->options.replace && g_strcmp0(journal_last_job(job).name, job->name) == 0)
        write_last_job(job, false);
}

/* An id has no comma, so no two subjects share a name. */
static const char *file_name(Arena *arena, const Subject *subject) {
    const char *variant = subject->variant->name.id;
    if (subject->build)
        return arena_printf(arena, "%s,build-%zu", variant, subject->build);
    return subject->workload ? arena_concat(arena, variant, ",", subject->workload->name.id, NULL)
                             : variant;
}

static const char *run_path(Arena *arena, const Job *job, Turn turn) {
    size_t round = stage_round(turn.stage, turn.step);
    return path_of(arena, job, job->name,
                   arena_printf(arena, "%d,%s,%s,%s-%zu", turn.stage->kind, turn.stage->stamp,
                                file_name(arena, turn.subject), round ? "round" : "warm-up",
                                round ? round : turn.step + 1));
}

KeptRun kept_run(Arena *arena, Turn turn, const char *output, size_t length, double seconds) {
    const char *name = arena_printf(arena, "the output of %s", subject_name(arena, turn.subject));
    return (KeptRun){source_new(arena, name, output, length), seconds};
}

/* A run's file has its seconds on the first line, and then its output. */
KeptRun journal_read_run(Arena *arena, const Job *job, Turn turn) {
    char *text = NULL, *end = NULL;
    size_t length = 0;
    if (!g_file_get_contents(run_path(arena, job, turn), &text, &length, NULL))
        return (KeptRun){0};
    double seconds = g_ascii_strtod(arena_adopt(arena, text, g_free), &end);
    return *end++ == '\n' ? kept_run(arena, turn, end, length - (size_t)(end - text), seconds)
                          : (KeptRun){0};
}

bool journal_write_run(const Job *job, Turn turn, KeptRun run) {
    g_autoptr(Arena) arena = arena_new();
    GString *text = arena_string(arena);
    g_string_printf(text, "%s\n", number_exact(run.seconds).text);
    g_string_append_len(text, run.output->text, (gssize)run.output->length);
    return file_write(run_path(job->arena, job, turn), text->str, text->len, job->findings);
}

void journal_forget_run(const Job *job, Turn turn) {
    g_autoptr(Arena) arena = arena_new();
    unlink(run_path(arena, job, turn));
}

/* That file holds the stamp of the command that made the build, or nothing until it is made. */
static const char *build_path(Arena *arena, const Job *job, const Subject *subject) {
    Subject build = {.variant = subject->variant, .build = MAX(subject->build, 1)};
    return path_of(arena, job, "builds", file_name(arena, &build));
}

BuildState journal_build_state(const Job *job, const Subject *subject) {
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *stamp = NULL;
    if (!g_file_get_contents(build_path(arena, job, subject), &stamp, NULL, NULL))
        return BUILD_UNKNOWN;
    if (!*stamp)
        return BUILD_UNFINISHED;
    return strcmp(stamp, job->build_stamp) == 0 ? BUILD_READY : BUILD_OUTDATED;
}

bool journal_note_build(const Job *job, const Subject *subject, bool ready) {
    const char *stamp = ready ? job->build_stamp : "";
    return file_write(build_path(job->arena, job, subject), stamp, strlen(stamp), job->findings);
}

const char *journal_log_path(const Job *job) {
    const Probe *first = job->turn.stage->probes.items;
    return path_of(job->arena, job, "logs",
                   arena_printf(job->arena, "%s,%s.log", file_name(job->arena, job->turn.subject),
                                first ? first->metric->name.id : "build"));
}
