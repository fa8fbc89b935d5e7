/* Opening a repository, and finding commits in it. */
#include "history/private.h"

#include <string.h>

/* Git's own shortest abbreviation. A shorter id could match by chance in any repository. */
enum { DIGITS_THAT_IDENTIFY = 7 };

struct History {
    git_repository *repository; /* NULL when `unknown` is set */
    Unknown unknown;
};

const char *history_last_error(Arena *arena) {
    const git_error *error = git_error_last();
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
    const git_error *error = git_error_last();
    if (error && error->klass == GIT_ERROR_INDEX)
        return (Unknown){arena_printf(arena, "git's index cannot be read: %s", error->message),
                         remedy_for_index(error->message)};
    return (Unknown){
        arena_printf(arena, "git's objects cannot be read: %s", history_last_error(arena)),
        "clone without --filter=tree:0, or look for damage with: git fsck"};
}

bool history_is_left_out(git_index *index, const char *path) {
    const git_index_entry *entry = git_index_get_bypath(index, path, 0);
    return entry && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE);
}

static Unknown owned_by_another(Arena *arena, const char *folder) {
    g_autofree char *top = g_canonicalize_filename(folder, NULL);
    while (strcmp(top, "/") != 0 &&
           !g_file_test(arena_printf(arena, "%s/.git", top), G_FILE_TEST_EXISTS)) {
        char *parent = g_path_get_dirname(top);
        g_free(top);
        top = parent;
    }
    g_autofree char *quoted = g_shell_quote(strcmp(top, "/") == 0 ? folder : top);
    return (Unknown){"the repository belongs to another user",
                     arena_printf(arena,
                                  "if you trust it, run: git config --global --add "
                                  "safe.directory %s",
                                  quoted)};
}

static Unknown explain_open_failure(Arena *arena, const char *folder, int status,
                                    const char *how_to_choose) {
    const char *cause = history_last_error(arena);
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

static void close_history(void *object) {
    History *history = object;
    git_repository_free(history->repository);
    git_libgit2_shutdown();
}

/* None of these changes how a tree is read. Ubuntu 22.04's libgit2 1.1 cannot be told so. */
static void allow_harmless_extensions(void) {
#if LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 3
    const char *names[] = {"worktreeconfig", "partialclone", "relativeworktrees",
                           "preciousobjects"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, names, G_N_ELEMENTS(names));
#endif
}

History *history_open(Arena *arena, const char *folder, const char *how_to_choose) {
    History *history = ARENA_NEW(arena, History, 1);
    if (git_libgit2_init() < 0) {
        history->unknown =
            (Unknown){arena_printf(arena, "libgit2 does not start: %s", history_last_error(arena)),
                      "check its installation"};
        return history;
    }
    allow_harmless_extensions();
    int status = git_repository_open_ext(&history->repository, folder, 0, NULL);
    if (status != 0)
        history->unknown = explain_open_failure(arena, folder, status, how_to_choose);
    return arena_adopt(arena, history, close_history);
}

const char *history_work_tree(const History *history) {
    return history->repository ? git_repository_workdir(history->repository) : NULL;
}

/* git_repository_is_shallow says no in a linked work tree. */
static bool is_shallow(git_repository *repository) {
    g_autofree char *path = g_build_filename(git_repository_commondir(repository), "shallow", NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The last two parts of a URL, an scp-like address or "owner/name", without ".git". What comes
 * before them may hold a token, and is never shown. */
static const char *owner_and_name(Arena *arena, const char *address) {
    const char *at_sign = strrchr(address, '@');
    g_auto(GStrv) pieces = g_strsplit_set(at_sign ? at_sign + 1 : address, "/:", -1);
    const char *owner = "", *name = "";
    for (char **piece = pieces; *piece; piece++)
        if (**piece) {
            owner = name;
            name = *piece;
        }
    size_t length = strlen(name) - (g_str_has_suffix(name, ".git") ? strlen(".git") : 0);
    return arena_printf(arena, "%s%s%.*s", owner, *owner ? "/" : "", (int)length, name);
}

/* A remote that is a local path does not tell which project it is. */
static bool is_on_a_host(const char *url) {
    return url && url[strcspn(url, "/:")] == ':' && !g_str_has_prefix(url, "file:");
}

static bool is_same_repository(const char *remote, const char *wanted) {
    const char *name = strrchr(remote, '/');
    return g_ascii_strcasecmp(name && !strchr(wanted, '/') ? name + 1 : remote, wanted) == 0;
}

/* "owner/name" of the first remote on a host; NULL if there is none, or if one is `wanted`. */
static const char *other_remote(Arena *arena, git_repository *repository, const char *wanted) {
    git_strarray names = {0};
    if (git_remote_list(&names, repository) != 0)
        return NULL;
    wanted = owner_and_name(arena, wanted);
    const char *first = NULL;
    bool found = false;
    for (size_t i = 0; i < names.count && !found; i++) {
        g_autoptr(git_remote) remote = NULL;
        if (git_remote_lookup(&remote, repository, names.strings[i]) != 0 ||
            !is_on_a_host(git_remote_url(remote)))
            continue;
        const char *name = owner_and_name(arena, git_remote_url(remote));
        found = is_same_repository(name, wanted);
        first = first ? first : name;
    }
    git_strarray_dispose(&names);
    return found ? NULL : first;
}

static Unknown another_repository(Arena *arena, const char *wanted, const char *other,
                                  Unknown in_a_fork) {
    return (Unknown){
        arena_printf(arena, "%s: the study is of %s, and this is a clone of %s", in_a_fork.reason,
                     text_excerpt(arena, wanted), text_excerpt(arena, other)),
        arena_printf(arena, "name the study's repository with --repo DIR; in a fork, %s",
                     in_a_fork.remedy)};
}

static Unknown explain_missing_commit(Arena *arena, git_repository *repository, const char *id) {
    const char *fetch = is_shallow(repository) ? "git fetch --depth 1 origin" : "git fetch origin";
    /* A server hands out a commit by its full id only. */
    bool is_full = strlen(id) == GIT_OID_HEXSZ;
    if (is_shallow(repository))
        return (Unknown){
            arena_printf(arena, "commit %s is not in this shallow clone", id),
            is_full
                ? arena_printf(arena, "run: %s %s (or check out with fetch-depth: 0)", fetch, id)
                : "run: git fetch --unshallow (or check out with fetch-depth: 0)"};
    return (Unknown){
        arena_printf(arena, "commit %s is not in this repository", id),
        arena_printf(arena,
                     "check the id, or run: %s%s%s; if a rebase or a squash dropped the commit, "
                     "record the one that replaced it",
                     fetch, is_full ? " " : "", is_full ? id : "")};
}

static Unknown find_commit(git_commit **commit, Arena *arena, git_repository *repository,
                           const char *wanted, const char *id) {
    static const char *const record_full_id = "record the full id, as git rev-parse prints it";
    size_t digits = strlen(id);
    git_oid prefix;
    /* Not git_revparse: it takes names that move, and prefers a branch to the commit. */
    if (digits < GIT_OID_MINPREFIXLEN || git_oid_fromstrn(&prefix, id, digits) != 0)
        return (Unknown){arena_printf(arena, "\"%s\" is not a commit id of 4 to 40 hex digits",
                                      text_excerpt(arena, id)),
                         record_full_id};
    const char *other = wanted ? other_remote(arena, repository, wanted) : NULL;
    if (other && digits < DIGITS_THAT_IDENTIFY)
        return another_repository(
            arena, wanted, other,
            (Unknown){arena_printf(arena, "%s is too short to name one commit", id),
                      record_full_id});
    switch (git_commit_lookup_prefix(commit, repository, &prefix, digits)) {
    case 0:
        return (Unknown){0};
    case GIT_EAMBIGUOUS:
        return (Unknown){arena_printf(arena, "several objects have ids that start with %s", id),
                         record_full_id};
    case GIT_ENOTFOUND: {
        Unknown missing = explain_missing_commit(arena, repository, id);
        return other ? another_repository(arena, wanted, other, missing) : missing;
    }
    default:
        return history_unreadable(arena);
    }
}

static void free_comparison(void *object) {
    Comparison *comparison = object;
    git_tree_free(comparison->then);
    git_tree_free(comparison->now);
}

static Unknown find_trees(Comparison *comparison, const char *wanted, const char *id) {
    git_repository *repository = comparison->repository;
    g_autoptr(git_commit) then = NULL;
    g_autoptr(git_commit) now = NULL;
    Unknown unknown = find_commit(&then, comparison->arena, repository, wanted, id);
    if (unknown.reason)
        return unknown;
    git_oid head;
    if (git_reference_name_to_id(&head, repository, "HEAD") != 0)
        return (Unknown){"HEAD names no commit", "check out a branch or a commit"};
    if (git_commit_lookup(&now, repository, &head) != 0 ||
        git_commit_tree(&comparison->then, then) != 0 ||
        git_commit_tree(&comparison->now, now) != 0)
        return history_unreadable(comparison->arena);
    return (Unknown){0};
}

Comparison *history_since(History *history, Arena *arena, const char *repository,
                          const char *commit, Unknown *unknown) {
    *unknown = history->unknown;
    if (unknown->reason)
        return NULL;
    Comparison *comparison = arena_adopt(arena, ARENA_NEW(arena, Comparison, 1), free_comparison);
    comparison->arena = arena;
    comparison->repository = history->repository;
    *unknown = find_trees(comparison, repository, commit);
    return unknown->reason ? NULL : comparison;
}

static int find_named(git_commit **commit, git_repository *repository, const char *revision) {
    git_object *object = NULL;
    int status = git_revparse_single(&object, repository, revision);
    if (status == 0)
        status = git_object_peel((git_object **)commit, object, GIT_OBJECT_COMMIT);
    git_object_free(object);
    return status;
}

/* libgit2 walks past the end of a shallow clone and fails, so the near cases come first. */
static bool find_merge_base(git_oid *base, const git_commit *head, const git_oid *other) {
    *base = *other;
    for (unsigned i = 0; i < git_commit_parentcount(head); i++)
        if (git_oid_equal(git_commit_parent_id(head, i), other))
            return true;
    return git_oid_equal(git_commit_id(head), other) ||
           git_merge_base(base, git_commit_owner(head), git_commit_id(head), other) == 0;
}

Unknown history_find_revision(git_commit **commit, const History *history, Arena *arena,
                              const char *revision, bool merge_base) {
    static const char *const deepen =
        "run: git fetch --unshallow (or check out with fetch-depth: 0)";
    git_repository *repository = history->repository;
    if (!repository)
        return history->unknown;
    if (!history_work_tree(history))
        return (Unknown){"the repository has no work tree", "run studygate in a checkout"};
    const char *shown = text_excerpt(arena, revision);
    bool shallow = is_shallow(repository);
    g_autoptr(git_commit) named = NULL, head = NULL;
    if (find_named(&head, repository, "HEAD") != 0)
        return (Unknown){"HEAD names no commit", "make the first commit, or check one out"};
    if (find_named(&named, repository, revision) != 0)
        return (Unknown){
            arena_printf(arena, "the revision \"%s\" is unknown in this %s", shown,
                         shallow ? "shallow clone" : "repository"),
            shallow ? deepen
                    : "name a branch, a tag or a commit, such as origin/main; or run git fetch"};
    git_oid id = *git_commit_id(named);
    if (merge_base && !find_merge_base(&id, head, git_commit_id(named)))
        return (Unknown){arena_printf(arena, "HEAD and \"%s\" have no commit in common%s", shown,
                                      shallow ? " in this shallow clone" : ""),
                         shallow ? deepen : "name the branch that this one started from"};
    return git_commit_lookup(commit, repository, &id) == 0 ? (Unknown){0}
                                                           : history_unreadable(arena);
}
