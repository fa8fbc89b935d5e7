/* Which repository a clone is of, by its remotes. */
#include "history/private.h"

#include <string.h>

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

/* A path on the disk says nothing of what it is a clone of. */
static bool is_on_a_host(const char *url) {
    return url && url[strcspn(url, "/:")] == ':' && !g_str_has_prefix(url, "file:");
}

static bool is_same_repository(const char *remote, const char *wanted) {
    const char *name = strrchr(remote, '/');
    return g_ascii_strcasecmp(name && !strchr(wanted, '/') ? name + 1 : remote, wanted) == 0;
}

const char *history_other_remote(Arena *arena, git_repository *repository, const char *wanted) {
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
