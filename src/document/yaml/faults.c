/* libyaml's errors in the user's terms, and the text that it would misread without one. */
#include "document/yaml/private.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

static void report_encoding(const yaml_parser_t *parser, const Source *source, Findings *findings) {
    if (parser->encoding == YAML_UTF8_ENCODING && !findings_require_utf8(findings, source))
        return;
    findings_add(findings, CODE_ENCODING, source_span_at(source, parser->problem_offset), "%s",
                 parser->problem);
    findings_help(findings, "remove the character, and save the file as UTF-8");
}

/* The text from a mark on, which counts characters. */
static const char *text_at(const yaml_parser_t *parser, const Source *source, yaml_mark_t mark) {
    if (parser->encoding != YAML_UTF8_ENCODING)
        return "";
    return g_utf8_offset_to_pointer(source->text + source_bom_length(source), (glong)mark.index);
}

static bool has_conflict_marker(const Source *source) {
    return g_str_has_prefix(source->text, "<<<<<<< ") || strstr(source->text, "\n<<<<<<< ");
}

bool yaml_report_no_break_space(const char *text, Span span, Findings *findings) {
    bool found = g_str_has_prefix(text, NO_BREAK_SPACE) || strstr(text, ":" NO_BREAK_SPACE);
    if (found) {
        findings_add(findings, CODE_ENCODING, span,
                     "a no-break space (U+00A0) stands where YAML needs a plain one");
        findings_help(findings,
                      "text that is copied from a web page has them: replace each with a space");
    }
    return found;
}

/* libyaml reads a no-break space as a letter, and then fails on that line or the next. */
static bool blame_no_break_space(const Source *source, size_t last_line, Findings *findings) {
    size_t at = source_bom_length(source);
    for (uint32_t line = 1; line <= last_line && at < source->length;
         line++, at = source_next_line(source, at)) {
        if (line + 1 < last_line)
            continue;
        const char *text =
            arena_strndup(findings->arena, source->text + at, source_line_end(source, at) - at);
        if (yaml_report_no_break_space(text + strspn(text, " -"),
                                       (Span){source, line, 1, UINT16_MAX}, findings))
            return true;
    }
    return false;
}

static const char *hint_for(const char *problem, const char *context, const char *at) {
    if (*at == '\t' || strstr(problem, "tab character"))
        return "a tab cannot indent YAML: use spaces";
    if (g_str_has_prefix(at, "```"))
        return "remove the lines of ``` that Markdown puts around code";
    if (strstr(problem, "mapping values are not allowed"))
        return "a value that holds \": \" must be quoted; if this is a key, check its indentation";
    if (strstr(problem, "cannot start any token") || strstr(context, "alias") ||
        strstr(context, "block scalar"))
        return "quote a value that starts with a sign such as @, `, %, * or >";
    if (strstr(problem, "escape"))
        return "inside double quotes a backslash starts an escape: use single quotes";
    if (strstr(context, "quoted scalar"))
        return "close the quote";
    if (strstr(context, "flow"))
        return "close the bracket; inside brackets, quote a value that holds one of , : [ ] { }";
    if (strstr(problem, "expected ':'"))
        return "write \"key: value\", with a space after the colon";
    if (strstr(problem, "entries are not allowed"))
        return "a lone - starts a list item: write \"-\" in quotes, or leave the value empty";
    return "check the indentation, and quote the whole of a value that starts with a quote or a "
           "bracket";
}

void yaml_report_error(const yaml_parser_t *parser, const Source *source, Findings *findings) {
    if (parser->error == YAML_READER_ERROR) {
        report_encoding(parser, source, findings);
        return;
    }
    const char *problem = parser->problem ? parser->problem : "out of memory";
    const char *context = parser->context ? parser->context : "";
    /* libyaml notices these far from their cause. */
    bool blame_start = strstr(problem, "unexpected end of stream") ||
                       strstr(problem, "unexpected document") || strstr(problem, "expected ':'");
    yaml_mark_t mark = blame_start ? parser->context_mark : parser->problem_mark;
    if (blame_no_break_space(source, mark.line + 1, findings))
        return;
    const char *at = text_at(parser, source, mark);
    if (*at == '\t')
        problem = "found a tab where indentation is expected";
    else if (strstr(problem, "mapping values are not allowed"))
        problem = "found a second colon, where a value is expected";
    const char *since = "";
    if (*context && parser->context_mark.line != mark.line)
        since = arena_printf(findings->arena, " that starts at line %zu",
                             parser->context_mark.line + 1);
    findings_add(findings, CODE_SYNTAX, yaml_span(source, mark, mark), "%s%s%s%s", problem,
                 *context && *at != '\t' ? " " : "", *at != '\t' ? context : "",
                 *at != '\t' ? since : "");
    findings_help(findings, "%s",
                  has_conflict_marker(source)
                      ? "the file holds a merge conflict: resolve it"
                      : hint_for(parser->problem ? parser->problem : "", context, at));
}

/* libyaml breaks lines at these, and editors do not. */
static bool refuse_unicode_line_breaks(const Source *source, Findings *findings) {
    static const char *const breaks[] = {"\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"};
    for (size_t i = 0; i < G_N_ELEMENTS(breaks); i++) {
        const char *at = strstr(source->text, breaks[i]);
        if (!at)
            continue;
        findings_add(findings, CODE_ENCODING, source_span_at(source, (size_t)(at - source->text)),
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
        findings_add(findings, CODE_CUT_VALUE, span,
                     "\" #\" starts a comment, so the value ends before it");
        findings_help(findings, "quote the value; if this is a comment, put a space after the #");
    }
}
