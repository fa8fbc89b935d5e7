#include "pr/cover.h"

#include "markdown/code.h"

#include <string.h>

/* Not every element: "vector<int>" in a sentence hides nothing. */
static const char *const covering[] = {"audio",    "del",    "details", "div",      "math",
                                       "noscript", "object", "rp",      "rt",       "s",
                                       "section",  "select", "span",    "strike",   "sub",
                                       "summary",  "sup",    "svg",     "template", "video"};

typedef struct {
    size_t depth[G_N_ELEMENTS(covering)];
} OpenElements;

static void count_tag(OpenElements *open, const char *tag) {
    bool closes = tag[1] == '/';
    const char *name = tag + 1 + closes;
    for (size_t i = 0; i < G_N_ELEMENTS(covering); i++) {
        size_t length = strlen(covering[i]);
        if (g_ascii_strncasecmp(name, covering[i], length) != 0 ||
            !strchr("> \t\r\n/", name[length]))
            continue;
        if (!closes)
            open->depth[i]++;
        else if (open->depth[i] > 0)
            open->depth[i]--;
    }
}

/* The ">" of the tag that starts the text, or NULL. A quoted value may hold one. */
static const char *tag_end(Slice text) {
    bool after_equals = false;
    for (const char *at = text.start; at < text.end; at++) {
        if (*at == '>')
            return at;
        if (after_equals && (*at == '"' || *at == '\'') &&
            !(at = memchr(at + 1, *at, (size_t)(text.end - at - 1))))
            return NULL;
        after_equals = *at == '=' || (after_equals && g_ascii_isspace(*at));
    }
    return NULL;
}

/* False when a tag of raw HTML never ends. In other blocks such a "<" is only text. */
static bool scan_block(OpenElements *open, Slice text, bool is_raw) {
    bool comments_end = true;
    for (const char *at; (at = slice_find(text, "<"));) {
        Slice tag = {at, text.end};
        const char *end = at;
        if (!is_raw && at > text.start && at[-1] == '\\') {
            /* An escaped "<" is text. */
        } else if (g_str_has_prefix(at, "<!--")) {
            end = comments_end ? slice_find(tag, "-->") : NULL;
            comments_end = end;
        } else if (g_ascii_isalpha(at[1]) || at[1] == '/') {
            count_tag(open, at);
            end = is_raw ? tag_end(tag) : at;
        }
        if (!end && is_raw)
            return false;
        text.start = (end ? end : at) + 1;
    }
    return true;
}

const char *pr_cover_at(Arena *arena, const Outline *outline, size_t line) {
    const char *blanked = code_blanked(arena, outline);
    OpenElements open = {0};
    for (size_t i = 0; i < outline->block_count && outline->blocks[i].first < line; i++) {
        const Block *block = &outline->blocks[i];
        Slice text = {blanked + outline->lines[block->first].start,
                      blanked + outline->lines[MIN(block->last, line - 1)].end};
        if (!scan_block(&open, text, block->kind == BLOCK_HTML))
            return arena_printf(arena, "the unfinished HTML of line %u", block->first + 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(covering); i++)
        if (open.depth[i] > 0)
            return arena_printf(arena, "<%s>", covering[i]);
    return NULL;
}
