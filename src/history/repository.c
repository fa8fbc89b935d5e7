/* Loads libgit2 and opens a repository, or says why that fails. */
#include "history/private.h"

#include <dlfcn.h>
#include <string.h>

struct GitFunctions git;

Finding *unknown_report(Findings *findings, Code code, Span span, Unknown unknown) {
    Finding *finding = findings_add(findings, code, span, "%s", unknown.reason);
    findings_help(findings, "%s", unknown.remedy);
    return finding;
}

static const char *last_error(Arena *arena) {
    const git_error *error = git.error_last();
    return arena_strdup(arena, error ? error->message : "no cause given");
}

/* libgit2 does not read a split or a sparse index, nor one without a checksum. */
static const char *remedy_for_index(const char *cause) {
    if (strstr(cause, "'link'"))
        return "run: git update-index --no-split-index";
    if (strstr(cause, "'sdir'"))
        return "run: git sparse-checkout reapply --no-sparse-index";
    return "run: git config index.skipHash false && git update-index --force-write-index";
}

Unknown history_unreadable(Arena *arena) {
    const git_error *error = git.error_last();
    if (error && error->klass == GIT_ERROR_INDEX)
        return (Unknown){arena_printf(arena, "git's index cannot be read: %s", error->message),
                         remedy_for_index(error->message)};
    return (Unknown){arena_printf(arena, "git's objects cannot be read: %s", last_error(arena)),
                     "clone without --filter=tree:0, or look for damage with: git fsck"};
}

bool history_is_left_out(git_index *index, const char *path) {
    const git_index_entry *entry = git.index_get_bypath(index, path, 0);
    return entry && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE);
}

static Unknown owned_by_another(Arena *arena, const char *folder) {
    char *top = arena_adopt(arena, g_canonicalize_filename(folder, NULL), g_free);
    while (*top && !g_file_test(arena_printf(arena, "%s/.git", top), G_FILE_TEST_EXISTS))
        *strrchr(top, '/') = '\0';
    g_autofree char *quoted = g_shell_quote(*top ? top : folder);
    return (Unknown){
        "the repository belongs to another user",
        arena_printf(arena, "if you trust it, run: git config --global --add safe.directory %s",
                     quoted)};
}

static Unknown explain_open_failure(Arena *arena, const char *folder, int status,
                                    const char *how_to_choose) {
    const char *cause = last_error(arena);
    /* With safe.directory unset, libgit2 reports the missing setting as GIT_ENOTFOUND. */
    if (strstr(cause, "not owned by") || strstr(cause, "safe.directory"))
        return owned_by_another(arena, folder);
    if (status == GIT_ENOTFOUND)
        return (Unknown){arena_printf(arena, "%s is not in a git repository", folder),
                         arena_printf(arena, "take a clone, and %s", how_to_choose)};
    if (strstr(cause, "extensions.refstorage"))
        return (Unknown){
            "the repository keeps its branches as a reftable, which libgit2 cannot read",
            "run: git refs migrate --ref-format=files"};
    return (Unknown){arena_printf(arena, "the repository cannot be opened: %s", cause),
                     arena_printf(arena, "take an ordinary SHA-1 clone, and %s", how_to_choose)};
}

/* Returns why it cannot be started, or NULL. */
static void *start_libgit2(G_GNUC_UNUSED void *unused) {
    void *library = dlopen(
        "libgit2.so." G_STRINGIFY(LIBGIT2_VER_MAJOR) "." G_STRINGIFY(LIBGIT2_VER_MINOR), RTLD_LAZY);
    bool is_whole = library != NULL;
#define GIT_LOAD(name) is_whole = is_whole && (git.name = dlsym(library, "git_" #name));
    GIT_FUNCTIONS(GIT_LOAD)
    if (!is_whole)
        return g_strdup(dlerror());
    if (git.libgit2_init() < 0)
        return "it cannot be initialised";
    /* Else a folder of 200 families is too large to be kept, and is unpacked for each of them. */
    git.libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, (size_t)G_MAXINT32);
#if LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 3
    /* None of these changes how a tree is read. Ubuntu 22.04's libgit2 1.1 cannot be told so. */
    const char *harmless[] = {"worktreeconfig", "partialclone", "relativeworktrees",
                              "preciousobjects"};
    git.libgit2_opts(GIT_OPT_SET_EXTENSIONS, harmless, G_N_ELEMENTS(harmless));
#endif
    return NULL;
}

/* It is never shut down: starting reads the system's certificates, which is slow. */
const char *history_start(void) {
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, start_libgit2, NULL);
}

History *history_open(Arena *arena, const char *folder, const char *how_to_choose) {
    /* Opening reads all of git's settings, and each repository has its own cache of objects. */
    static GHashTable *open_by_folder;
    open_by_folder = open_by_folder ? open_by_folder : g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_canonicalize_filename(folder, NULL);
    History *history = g_hash_table_lookup(open_by_folder, key);
    if (history)
        return history;
    history = ARENA_NEW(arena, History, 1);
    const char *cause = history_start();
    if (cause) {
        history->unknown = (Unknown){arena_printf(arena, "libgit2 does not start: %s", cause),
                                     "install the libgit2 that studygate was built with"};
        return history;
    }
    int status = git.repository_open_ext(&history->repository, folder, 0, NULL);
    if (status != 0) {
        history->unknown = explain_open_failure(arena, folder, status, how_to_choose);
        return history;
    }
    history->uncommitted.arena = arena_new();
    history = g_memdup2(history, sizeof *history);
    g_hash_table_insert(open_by_folder, g_steal_pointer(&key), history);
    return history;
}

const char *history_work_tree(const History *history) {
    return history->repository ? git.repository_workdir(history->repository) : NULL;
}

/* git_repository_is_shallow says no in a linked work tree. */
bool history_is_shallow(const History *history) {
    g_autofree char *path =
        history->repository
            ? g_build_filename(git.repository_commondir(history->repository), "shallow", NULL)
            : NULL;
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Its setting may be in config.worktree, which libgit2 does not read. */
bool history_is_sparse(const History *history) {
    g_autoptr(git_index) index = NULL;
    if (!history->repository || git.repository_index(&index, history->repository) != 0)
        return false;
    for (size_t i = 0; i < git.index_entrycount(index); i++)
        if (git.index_get_byindex(index, i)->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE)
            return true;
    return false;
}
