/* What GitHub acts on in a description: @name notifies somebody, and #12 links an issue. */
#include "pr/private.h"

/* Letters are spelt out, since \w and \b would take the bytes of a quotation mark for letters. */
#define WORD_START "(?<![a-z0-9])"
#define REPOSITORY "[a-z0-9_.-]{1,40}+/[a-z0-9_.-]{1,100}+"
/* "&#32;" is a character. */
#define NUMBER_SIGN "(?!(?<=&)#\\d++;)#"
#define ISSUE_URL "https?://github\\.com/" REPOSITORY "/(?:issues|pull)/"
#define ISSUE "(?:" NUMBER_SIGN "|" WORD_START "GH-|" ISSUE_URL ")\\d++(?![a-z])"
#define REFERENCE WORD_START "@[a-z0-9][a-z0-9-]*+|" ISSUE
#define CLOSING                                                                                    \
    WORD_START                                                                                     \
    "(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[*_:]*+[ \t\r\n]++[*_\\[]*+(?:" REPOSITORY ")"       \
    "?" ISSUE

static GRegex *compile(Arena *arena, const char *pattern) {
    return arena_adopt(arena, g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL),
                       (GDestroyNotify)g_regex_unref);
}

typedef LIST_OF(Slice) Matches;

static Matches find_all(Arena *arena, const GRegex *regex, const char *text) {
    Matches matches = {0};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        *LIST_PUSH(arena, matches) = (Slice){text + start, text + end};
    }
    return matches;
}

typedef struct {
    Arena *arena;
    const GRegex *regex;
    GHashTable *prose, *meant;
} ReferenceSearch;

static void drop_those_of_labels(const ReferenceSearch *search, const Node *node) {
    if (node->kind == NODE_STRING && !g_hash_table_contains(search->prose, node)) {
        Matches matches = find_all(search->arena, search->regex, node->text);
        EACH (match, matches)
            g_hash_table_remove(search->meant, slice_copy(search->arena, *match));
    }
    NODE_EACH_ITEM (item, node)
        drop_those_of_labels(search, item);
    NODE_EACH_PAIR (pair, node) {
        drop_those_of_labels(search, pair->key);
        drop_those_of_labels(search, pair->value);
    }
}

GHashTable *references_meant(Arena *arena, const Study *study) {
    ReferenceSearch search = {arena, compile(arena, REFERENCE), arena_table_by(arena, NULL, NULL),
                              arena_table(arena)};
    EACH (piece, study->prose) {
        g_hash_table_add(search.prose, (Node *)piece->node);
        Matches matches = find_all(arena, search.regex, piece->node->text);
        EACH (match, matches)
            g_hash_table_add(search.meant, slice_copy(arena, *match));
    }
    if (g_hash_table_size(search.meant) > 0)
        drop_those_of_labels(&search, study->root);
    return search.meant;
}

/* A backslash would not do: GitHub looks for references after it has read the Markdown. */
const char *references_quote(Arena *arena, const char *markdown, GHashTable *meant) {
    const char *blanked = markdown_without_code(arena, markdown), *done = markdown;
    Matches matches = find_all(arena, compile(arena, REFERENCE), blanked);
    GString *out = arena_string(arena);
    EACH (match, matches) {
        const char *reference = slice_copy(arena, *match),
                   *start = markdown + (match->start - blanked);
        if (meant && g_hash_table_contains(meant, reference))
            continue;
        size_t backslashes = 0;
        while (start - backslashes > done && *(start - backslashes - 1) == '\\')
            backslashes++;
        g_string_append_len(out, done, start - backslashes % 2 - done);
        done = start + slice_length(*match);
        /* Backticks that touch would run together. */
        bool touches = out->len > 0 && out->str[out->len - 1] == '`';
        g_string_append_printf(out, "%s`%s`%s", touches ? " " : "", reference,
                               *done == '`' ? " " : "");
    }
    return g_string_append(out, done)->str;
}

bool references_any(const char *text) {
    return g_regex_match_simple(REFERENCE, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* With one space for each run of white space, since prose is indented and joined on its way. */
static char *phrase_of(Arena *arena, Slice slice) {
    GString *phrase = arena_string(arena);
    for (const char *at = slice.start; at < slice.end; at++)
        if (!g_ascii_isspace(*at) || !g_ascii_isspace(at[-1]))
            g_string_append_c(phrase, g_ascii_isspace(*at) ? ' ' : *at);
    return phrase->str;
}

static void warn_of_study(const PrStudy *study, const GRegex *closing, GHashTable *shown) {
    Arena *arena = study->findings->arena;
    EACH (piece, study->judgement->study->prose) {
        Matches matches = find_all(arena, closing, markdown_without_code(arena, piece->node->text));
        EACH (match, matches) {
            const char *phrase = phrase_of(arena, *match);
            if (!g_hash_table_contains(shown, phrase))
                continue;
            findings_add(study->findings, CODE_CLOSES_ISSUE, piece->node->span,
                         "\"%s\" closes that issue when the pull request is merged, whatever the "
                         "sentence means",
                         phrase);
            findings_help(study->findings,
                          "if the issue is to stay open, reword it (\"#12 remains\") or "
                          "put the number in backticks");
        }
    }
}

void pr_warn_of_closing(PrStudies studies, const char *description) {
    g_autoptr(Arena) arena = arena_new();
    const GRegex *closing = compile(arena, CLOSING);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    Matches matches = find_all(arena, closing, markdown_without_code(arena, description));
    EACH (match, matches)
        g_hash_table_add(shown, phrase_of(arena, *match));
    EACH (study, studies)
        warn_of_study(study, closing, shown);
}
