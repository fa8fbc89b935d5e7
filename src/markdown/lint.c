/* The faults that make GitHub show a Markdown file otherwise than its author meant. */
#include "markdown/private.h"

enum { CONFLICT_MARKER_LENGTH = 7 };

static void report_open_comment(Span span, Findings *findings) {
    findings_add(findings, CODE_UNCLOSED_COMMENT, span,
                 "this comment is never closed, so it hides what follows");
    findings_help(findings, "end it with -->");
}

void lint_unclosed(const Outline *outline, const Block *block, Findings *findings) {
    Slice opener = outline_content(outline, block->first);
    Span span = outline_span(outline, opener.start);
    if (block->kind == BLOCK_FENCE) {
        findings_add(findings, CODE_UNCLOSED_FENCE, span, "this code fence is never closed");
        findings_help(findings, "end the code with a line of %zu %s%s",
                      slice_run(opener, *opener.start),
                      *opener.start == '`' ? "backticks" : "tildes",
                      block->nested ? ", within the same list item or quote" : "");
    } else if (g_str_has_prefix(opener.start, "<!--")) {
        report_open_comment(span, findings);
    } else {
        findings_add(findings, CODE_UNCLOSED_HTML, span,
                     "this HTML is never closed, so what follows is not read as Markdown");
        findings_help(findings, "close it, or write &lt; for its <");
    }
}

/* A comment that starts further into an HTML block hides the rest of the page just the same. */
static void check_comments(const Outline *outline, const Block *block, Findings *findings) {
    Slice rest = block_text(outline, block);
    for (HtmlTag tag; html_next(&rest, true, &tag);)
        if (tag.is_comment && !tag.end)
            report_open_comment(outline_span(outline, tag.start), findings);
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static void check_table(const Outline *outline, const Block *table, Findings *findings) {
    size_t columns = row_cell_count(outline_content(outline, table->first));
    for (size_t i = table->first + 1; i <= table->last; i++) {
        Slice row = outline_content(outline, i);
        size_t cells = row_cell_count(row);
        if (cells == columns)
            continue;
        bool delimiter = i == table->first + 1;
        findings_add(findings, CODE_TABLE_COLUMNS, outline_span(outline, row.start),
                     "this %s has %zu cell%s, and the header has %zu",
                     delimiter ? "delimiter row" : "row", cells, plural(cells), columns);
        if (delimiter) {
            findings_help(findings, "GitHub shows no table until the two agree");
            return;
        }
        if (cells > columns)
            findings_help(findings, "GitHub drops the rest; write \\| for a pipe, also in code");
        else if (!slice_find(row, "|"))
            findings_help(findings, "if this is not a row, put a blank line before it");
    }
}

bool lint_is_conflict_marker(const char *line) {
    if (!*line || !strchr("<=>|", *line))
        return false;
    for (size_t i = 1; i < CONFLICT_MARKER_LENGTH; i++)
        if (line[i] != *line)
            return false;
    return !line[CONFLICT_MARKER_LENGTH] || g_ascii_isspace(line[CONFLICT_MARKER_LENGTH]);
}

/* Like git, looks inside code too. Returns whether a conflict is open after this line. */
static bool check_conflict(const Outline *outline, size_t index, bool open, Findings *findings) {
    const char *text = outline_line(outline, index).start;
    if (!lint_is_conflict_marker(text) || (*text == '=' && !open))
        return open;
    findings_add(findings, CODE_CONFLICT_MARKER, outline_span(outline, text),
                 "a merge conflict's marker is left");
    findings_help(findings, "keep one side, and delete the markers");
    return *text != '>';
}

static void check_line_end(const Outline *outline, size_t index, Findings *findings) {
    Slice line = outline_line(outline, index), trimmed = slice_trim(line);
    const char *end = slice_length(trimmed) > 0 ? trimmed.end : line.start;
    if (end == line.end)
        return;
    findings_add(findings, CODE_TRAILING_WHITESPACE, outline_span(outline, end),
                 "the line ends in white space");
    const Block *block = outline->lines[index].block;
    if (line.end - end > 1 && block && block->kind == BLOCK_PARAGRAPH && index < block->last)
        findings_help(findings, "for a line break, end the line with a backslash");
}

void lint_outline(const Outline *outline, Findings *findings) {
    bool in_conflict = false;
    for (size_t i = 0; i < outline->line_count; i++) {
        in_conflict = check_conflict(outline, i, in_conflict, findings);
        check_line_end(outline, i, findings);
    }
    EACH (block, outline->blocks)
        if (block->unclosed)
            lint_unclosed(outline, block, findings);
        else if (block->kind == BLOCK_HTML)
            check_comments(outline, block, findings);
        else if (block->kind == BLOCK_TABLE)
            check_table(outline, block, findings);
}

void markdown_lint(const Source *source, Findings *findings) {
    if (findings_require_utf8(findings, source))
        lint_outline(outline_read(findings->arena, source), findings);
}
