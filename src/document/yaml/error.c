#include "document/yaml/error.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

static void report_encoding(const yaml_parser_t *parser, const Source *source, Findings *findings) {
    if (parser->encoding == YAML_UTF8_ENCODING && !findings_require_utf8(findings, source))
        return;
    findings_add(findings, LEVEL_INVALID, "encoding",
                 source_span_at(source, parser->problem_offset), "%s", parser->problem);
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
        findings_add(findings, LEVEL_INVALID, "encoding", span,
                     "a no-break space (U+00A0) stands where YAML needs a plain one");
        findings_help(findings,
                      "text that is copied from a web page has them: replace each with a space");
    }
    return found;
}

/* libyaml takes one for part of a word, and stumbles on that line or the next. */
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
    findings_add(findings, LEVEL_INVALID, "syntax", yaml_span(source, mark, mark), "%s%s%s%s",
                 problem, *context && *at != '\t' ? " " : "", *at != '\t' ? context : "",
                 *at != '\t' ? since : "");
    findings_help(findings, "%s",
                  has_conflict_marker(source)
                      ? "the file holds a merge conflict: resolve it"
                      : hint_for(parser->problem ? parser->problem : "", context, at));
}
