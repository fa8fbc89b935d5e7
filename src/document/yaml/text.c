#include "document/yaml/text.h"

#include <string.h>

/* libyaml breaks lines at these, and editors do not. */
static bool refuse_unicode_line_breaks(const Source *source, Findings *findings) {
    static const char *const breaks[] = {"\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"};
    for (size_t i = 0; i < G_N_ELEMENTS(breaks); i++) {
        const char *at = strstr(source->text, breaks[i]);
        if (!at)
            continue;
        findings_add(findings, LEVEL_INVALID, "encoding",
                     source_span_at(source, (size_t)(at - source->text)),
                     "U+%04X is an invisible line break", g_utf8_get_char(at));
        findings_help(findings, "replace it with a space or an ordinary line break");
        return true;
    }
    return false;
}

static gboolean join_surrogates(const GMatchInfo *match, GString *out, gpointer unused) {
    (void)unused;
    g_autofree char *escape = g_match_info_fetch(match, 0);
    if (escape[1] == '\\') {
        g_string_append(out, escape);
        return FALSE;
    }
    unsigned long high = strtoul(escape + 2, NULL, 16), low = strtoul(escape + 8, NULL, 16);
    g_string_append_unichar(out, (gunichar)(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF)));
    return FALSE;
}

const Source *yaml_prepare_text(const Source *source, Findings *findings) {
    if (refuse_unicode_line_breaks(source, findings))
        return NULL;
    /* JSON spells an emoji as two escapes, the one thing in it that is not YAML. */
    const char *start = source->text + source_bom_length(source);
    if (start[strspn(start, " \t\r\n")] != '{' || !strcasestr(start, "\\ud") ||
        !g_utf8_validate_len(source->text, source->length, NULL))
        return source;
    g_autoptr(GRegex) pairs = g_regex_new("\\\\\\\\|\\\\ud[89ab][0-9a-f]{2}\\\\ud[c-f][0-9a-f]{2}",
                                          G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    char *text = g_regex_replace_eval(pairs, source->text, -1, 0, 0, join_surrogates, NULL, NULL);
    arena_adopt(findings->arena, text, g_free);
    return text ? source_new(findings->arena, source->path, text, strlen(text)) : source;
}

void yaml_warn_of_cut_values(const Source *source, const Span *ends, size_t count,
                             Findings *findings) {
    size_t start = source_bom_length(source);
    uint32_t line = 1;
    for (size_t i = 0; i < count; i++) {
        for (; line < ends[i].line; line++)
            start = source_next_line(source, start);
        const char *at = g_utf8_offset_to_pointer(source->text + start, ends[i].column - 1);
        if (at[0] != ' ' || at[1] != '#' || !g_ascii_isdigit(at[2]))
            continue;
        Span span = {source, line, ends[i].column + 1, UINT16_MAX};
        findings_add(findings, LEVEL_WARNING, "cut-value", span,
                     "\" #\" starts a comment, so the value ends before it");
        findings_help(findings, "quote the value; if this is a comment, put a space after the #");
    }
}
