/* Finds commits, or says why one is missing and how to get it. */
#include "history/private.h"

#include <string.h>

/* Git's own shortest abbreviation. A shorter id could match by chance in any repository. */
enum { DIGITS_THAT_IDENTIFY = 7 };

#define OR_FETCH_DEPTH " (or check out with fetch-depth: 0)"
static const char deepen[] = "run: git fetch --unshallow" OR_FETCH_DEPTH;

static git_oid id_of(const char *commit) {
    git_oid id = {0};
    git.oid_fromstrn(&id, commit, strlen(commit));
    return id;
}

static git_commit *look_up(const History *history, const char *commit) {
    git_commit *found = NULL;
    git_oid id = id_of(commit);
    return git.commit_lookup(&found, history->repository, &id) == 0 ? found : NULL;
}

git_tree *history_tree(const History *history, const char *commit) {
    g_autoptr(git_commit) found = look_up(history, commit);
    git_tree *tree = NULL;
    return found && git.commit_tree(&tree, found) == 0 ? tree : NULL;
}

const char *history_parent(const History *history, Arena *arena, const char *commit) {
    g_autoptr(git_commit) found = look_up(history, commit);
    const git_oid *parent = found ? git.commit_parent_id(found, 0) : NULL;
    return parent ? arena_strdup(arena, git.oid_tostr_s(parent)) : NULL;
}

bool history_lacks(const History *history, const char *base, const char *commit) {
    git_oid tip = id_of(base), id = id_of(commit);
    return !git.oid_equal(&tip, &id) &&
           git.graph_descendant_of(history->repository, &tip, &id) == 0;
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
    if (git.remote_list(&names, repository) != 0)
        return NULL;
    wanted = owner_and_name(arena, wanted);
    const char *first = NULL;
    bool found = false;
    for (size_t i = 0; i < names.count && !found; i++) {
        g_autoptr(git_remote) remote = NULL;
        if (git.remote_lookup(&remote, repository, names.strings[i]) != 0 ||
            !is_on_a_host(git.remote_url(remote)))
            continue;
        const char *name = owner_and_name(arena, git.remote_url(remote));
        found = is_same_repository(name, wanted);
        first = first ? first : name;
    }
    git.strarray_dispose(&names);
    return found ? NULL : first;
}

static Unknown explain_missing_commit(const History *history, Arena *arena, const char *id) {
    /* A server hands out a commit by its full id only. */
    const char *full = strlen(id) == GIT_OID_HEXSZ ? arena_concat(arena, " ", id, NULL) : "";
    if (history_is_shallow(history))
        return (Unknown){
            arena_printf(arena, "commit %s is not in this shallow clone", id),
            *full ? arena_printf(arena, "run: git fetch --depth 1 origin%s" OR_FETCH_DEPTH, full)
                  : deepen};
    return (Unknown){
        arena_printf(arena, "commit %s is not in this repository", id),
        arena_printf(arena,
                     "check the id, or run: git fetch origin%s; if a squash or a rebase dropped "
                     "the commit, run: studygate stale --accept REASON RECORD",
                     full)};
}

/* `other` is what this is a clone of, if that is not the study's repository. */
static Unknown find_commit(git_commit **commit, const History *history, Arena *arena,
                           const char *other, const char *id) {
    static const char *const record_full_id = "record the full id, as git rev-parse prints it";
    size_t digits = strlen(id);
    git_oid prefix;
    /* Not git_revparse: it takes names that move, and prefers a branch to the commit. */
    if (digits < GIT_OID_MINPREFIXLEN || git.oid_fromstrn(&prefix, id, digits) != 0)
        return (Unknown){arena_printf(arena, "\"%s\" is not a commit id of 4 to 40 hex digits",
                                      text_excerpt(arena, id)),
                         record_full_id};
    if (other && digits < DIGITS_THAT_IDENTIFY)
        return (Unknown){arena_printf(arena, "%s is too short to name one commit", id),
                         record_full_id};
    int status = git.commit_lookup_prefix(commit, history->repository, &prefix, digits);
    if (status == GIT_EAMBIGUOUS)
        return (Unknown){arena_printf(arena, "several objects have ids that start with %s", id),
                         record_full_id};
    if (status == GIT_ENOTFOUND)
        return explain_missing_commit(history, arena, id);
    return status == 0 ? (Unknown){0} : history_unreadable(arena);
}

const char *history_recorded_commit(const History *history, Arena *arena, const char *repository,
                                    const char *id, Unknown *unknown) {
    g_autoptr(git_commit) commit = NULL;
    const char *other = repository ? other_remote(arena, history->repository, repository) : NULL;
    *unknown = find_commit(&commit, history, arena, other, id);
    if (unknown->reason && other)
        *unknown = (Unknown){
            arena_printf(arena, "%s: the study is of %s, and this is a clone of %s",
                         unknown->reason, text_excerpt(arena, repository),
                         text_excerpt(arena, other)),
            arena_printf(arena, "name the study's repository with --repo DIR; in a fork, %s",
                         unknown->remedy)};
    return unknown->reason ? NULL : arena_strdup(arena, git.oid_tostr_s(git.commit_id(commit)));
}

static int find_named(git_commit **commit, git_repository *repository, const char *revision) {
    git_object *object = NULL;
    int status = git.revparse_single(&object, repository, revision);
    if (status == 0)
        status = git.object_peel((git_object **)commit, object, GIT_OBJECT_COMMIT);
    git.object_free(object);
    return status;
}

/* libgit2 walks past the end of a shallow clone and fails, so the near cases come first. */
static bool find_merge_base(git_oid *base, git_repository *repository, const git_commit *head,
                            const git_oid *other) {
    *base = *other;
    for (unsigned i = 0; i < git.commit_parentcount(head); i++)
        if (git.oid_equal(git.commit_parent_id(head, i), other))
            return true;
    return git.oid_equal(git.commit_id(head), other) ||
           git.merge_base(base, repository, git.commit_id(head), other) == 0;
}

static Unknown find_revision(git_oid *id, const History *history, Arena *arena,
                             const char *revision, bool merge_base) {
    git_repository *repository = history->repository;
    const char *shown = text_excerpt(arena, revision);
    bool shallow = history_is_shallow(history);
    g_autoptr(git_commit) named = NULL, head = NULL;
    if (find_named(&head, repository, "HEAD") != 0)
        return (Unknown){"HEAD names no commit", "make the first commit, or check one out"};
    if (find_named(&named, repository, revision) != 0)
        return (Unknown){
            arena_printf(arena, "the revision \"%s\" is unknown in this %s", shown,
                         shallow ? "shallow clone" : "repository"),
            shallow ? deepen
                    : "name a branch, a tag or a commit, such as origin/main; or run git fetch"};
    *id = *git.commit_id(named);
    if (merge_base && !find_merge_base(id, repository, head, git.commit_id(named)))
        return (Unknown){arena_printf(arena, "HEAD and \"%s\" have no commit in common%s", shown,
                                      shallow ? " in this shallow clone" : ""),
                         shallow ? deepen : "name the branch that this one started from"};
    return (Unknown){0};
}

const char *history_commit_id(const History *history, Arena *arena, const char *revision,
                              bool merge_base, Unknown *unknown) {
    git_oid id;
    *unknown = history->repository ? find_revision(&id, history, arena, revision, merge_base)
                                   : history->unknown;
    return unknown->reason ? NULL : arena_strdup(arena, git.oid_tostr_s(&id));
}
