/* A unified diff of two texts. */
#include "history/private.h"

#include <string.h>

/* Tabs and line ends stay, so that the diff applies. */
static void append_text(GString *out, const char *text, size_t length) {
    g_autofree char *copy = g_strndup(text, length);
    for (char *rest = copy, *piece = NULL; (piece = strsep(&rest, "\t\r\n"));) {
        text_append_printable(out, piece);
        if (rest)
            g_string_append_c(out, text[rest - 1 - copy]);
    }
}

static int append_line(const git_diff_delta *delta, const git_diff_hunk *hunk,
                       const git_diff_line *line, void *out) {
    (void)delta;
    if (line->origin == GIT_DIFF_LINE_FILE_HDR)
        return 0;
    if (line->origin == GIT_DIFF_LINE_HUNK_HDR) {
        g_string_append_printf(out, "@@ -%d,%d +%d,%d @@\n", hunk->old_start, hunk->old_lines,
                               hunk->new_start, hunk->new_lines);
        return 0;
    }
    if (strchr(" +-", line->origin))
        g_string_append_c(out, line->origin);
    append_text(out, line->content, line->content_len);
    return 0;
}

const char *history_patch(Arena *arena, const Source *old, const Source *new, bool is_new) {
    /* The defaults of git diff. */
    static const git_diff_options options = {
        .version = GIT_DIFF_OPTIONS_VERSION, .flags = GIT_DIFF_FORCE_TEXT, .context_lines = 3};
    const char *cause = history_start();
    if (cause)
        return arena_printf(arena, "no diff is shown, as libgit2 does not start: %s\n", cause);
    git_patch *patch = NULL;
    if (git.patch_from_buffers(&patch, old->text, old->length, NULL, new->text, new->length, NULL,
                               &options) != 0)
        return "";
    GString *out = arena_string(arena);
    text_append_printable(g_string_append(out, is_new ? "--- /dev/null" : "--- a/"),
                          is_new ? "" : old->path);
    text_append_printable(g_string_append(out, "\n+++ b/"), old->path);
    git.patch_print(patch, append_line, g_string_append_c(out, '\n'));
    git.patch_free(patch);
    return out->str;
}
