#include "support.h"

#include "markdown/private.h"

#include <string.h>

/* A letter a line: the block's kind, a capital if it is unclosed, or a heading's level. */
static const char *sketch(Arena *arena, const char *text) {
    const Outline *outline = outline_read(arena, test_source(arena, text));
    char *letters = arena_alloc(arena, outline->line_count + 1, 1);
    for (size_t i = 0; i < outline->line_count; i++) {
        const Block *block = outline->lines[i].block;
        if (!block)
            letters[i] = '.';
        else if (block->kind == BLOCK_HEADING)
            letters[i] = "0123456"[block->level];
        else
            letters[i] = (block->unclosed ? "P?TFIHR" : "p?tfihr")[block->kind];
    }
    return letters;
}

static void finds_the_block_of_each_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", ""},
        {"\xEF\xBB\xBF## a\r\n\r\nb\rc", "2.pp"},
        {"a\nb\n---\nc\n===", "22211"},
        {"a\n---\n---", "22r"},
        {"a\n    ---\n---", "222"},
        {"#a\n=\n\n***\n\n", "11.r."},
        {"```\n# a\n```\nb", "fffp"},
        {"```\n```", "ff"},
        {"````c\na\n```\n", "FFF"},
        {"> ```\n> a\n```\n", "FFF"},
        {"- ~~~\n  a\nb", "FFp"},
        {"    ```\n    a\n\nb", "ii.p"},
        {"\t``` [\n", "i"},
        {"<!-- a\n\nb -->\nc", "hhhp"},
        {"<!-- a\n\n# b", "HHH"},
        {"<details>\n# a\n\n# b", "hh.1"},
        {"<PRE>\n\na", "HHH"},
        {"<pre\v\n\na", "HHH"},
        {"<pre>\n\n</pre>\n<?a\n", "hhhH"},
        {"a\nb | c\n-|-\nd\n---\ne", "ptttrp"},
        {"> a | b\n> -|-\n> c | d\ne", "tttp"},
        {"- a | b\n  -|-\n  c | d\ne", "tttp"},
        {"a | b\n-|-\n2. c", "ttp"},
        {"a | b\n    -|-", "pp"},
        {"-\n>\n", ".."},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (strcmp(sketch(arena, cases[i][0]), cases[i][1]) != 0)
            fail_msg("%s\ngives %s, not %s", cases[i][0], sketch(arena, cases[i][0]), cases[i][1]);
}

static void reads_task_boxes_as_github_does(void **state) {
    (void)state;
    static const struct {
        const char *text;
        TaskBox box;
        const char *plain;
    } cases[] = {{"- [x] **Low**", TASK_TICKED, "Low"},   {"  1.\t[X]\t# a", TASK_TICKED, "# a"},
                 {"* [ ] b [x]", TASK_OPEN, "b [x]"},     {"> - [x] a", TASK_NONE, "[x] a"},
                 {"- - [x] a", TASK_NONE, "[x] a"},       {"- [x]e", TASK_NONE, "[x]e"},
                 {"- [] a", TASK_NONE, "[] a"},           {"- [x]", TASK_NONE, "[x]"},
                 {"- [x] a <!-- b -->", TASK_TICKED, "a"}};
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outline *outline = outline_read(arena, test_source(arena, cases[i].text));
        assert_int_equal(outline->lines[0].task, cases[i].box);
        assert_string_equal(markdown_plain_lines(arena, outline, 0, 0), cases[i].plain);
    }
}

static void gives_the_words_that_show(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"## **A** &amp; `b` ##", "A & b"},
        {"a\nb\n---", "a b"},
        {"---", ""},
        {"```c\n```", ""},
        {"```\n# a\n```", "# a"},
        {"[a]: https://example.org\n  'title'", ""},
        {"&nbsp;", ""},
        {"<!-- a > b\nc --> d < e", "d < e"},
        {"<!-- a", ""},
        {"<p>&nbsp;</p>", ""},
        {"![](a.png)", "\xEF\xBF\xBC"},
        {"<img src=a.png>", "\xEF\xBF\xBC"},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outline *outline = outline_read(arena, test_source(arena, cases[i][0]));
        size_t last = outline->line_count - 1;
        assert_string_equal(markdown_plain_lines(arena, outline, 0, last), cases[i][1]);
    }
}

static void counts_cells_as_github_does(void **state) {
    (void)state;
    static const struct {
        const char *row;
        size_t count;
    } cases[] = {{"| a | b |", 2}, {"a | b", 2},       {"| `a|b` |", 2}, {"| a \\| b |", 1},
                 {"a \\\\| b", 1}, {"| a | b \\|", 2}, {"|||", 2},       {"|", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(row_cell_count((Slice){cases[i].row, strchr(cases[i].row, '\0')}),
                         cases[i].count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_block_of_each_line),
        cmocka_unit_test(reads_task_boxes_as_github_does),
        cmocka_unit_test(gives_the_words_that_show),
        cmocka_unit_test(counts_cells_as_github_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
