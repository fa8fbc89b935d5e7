#include "support.h"

#include "markdown/markdown.h"

/* Input and output; a NULL output is the input. */
typedef const char *const Cases[][2];

static void check(void (*append)(GString *, const char *), Cases cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) out = g_string_new(NULL);
        append(out, cases[i][0]);
        assert_string_equal(out->str, cases[i][1] ? cases[i][1] : cases[i][0]);
    }
}

static void text_is_escaped_no_more_than_needed(void **state) {
    (void)state;
    static Cases cases = {
        {"fp8-e4m3 1.08x gpu_time B200 (TensorRT 11.4)"},
        {"-0.5 <0.0001 a < b > c 2 * 3 R&D #12 C:\\x $5 µs"},
        {"https://example.org/a_b"},
        {""},
        {"a|b `c` *d* _e_ <b> [f] ~g~", "a\\|b \\`c\\` \\*d\\* \\_e\\_ \\<b> \\[f\\] \\~g\\~"},
        {" a \r\n b\n", "a b"},
        {"# a #", "\\# a \\#"},
        {"- a", "\\- a"},
        {"12) a", "12\\) a"},
        {"===", "\\==="},
        {">0.9", "\\>0.9"},
        {"&amp; $a$ b\\", "\\&amp; \\$a\\$ b\\\\"},
        {"<1@a.b>", "\\<1@a.b>"},
        {"<!-- a -->", "&lt;!-- a -->"},
        {"https://example.org/_a", "https\\://example.org/\\_a"},
        {"::error::a ##[b] \x1B", "\\::error::a ##\\[b\\] \\x1B"},
    };
    check(markdown_append_text, cases, G_N_ELEMENTS(cases));
}

static void code_holds_backticks(void **state) {
    (void)state;
    static Cases cases = {{"a_b", "`a_b`"},   {"a|b\nc", "`a|b c`"}, {"`a", "`` `a ``"},
                          {"a``b", "`a``b`"}, {"##[a]", "`##[a]`"},  {" ", ""}};
    check(markdown_append_code_span, cases, G_N_ELEMENTS(cases));
}

static void inline_prose_reaches_nothing_after_it(void **state) {
    (void)state;
    static Cases cases = {
        {"**a** [`b`](https://example.org/c_(d) \"e)\") <https://example.org> x<sub>2</sub> <1"},
        {"a<br/>b <!-- c --> `<d>` \\| <img src='e.png' width=3>"},
        {"a `b|c` d|e\n\nf", "a `b|c` d|e f"},
        {"a ` b `` c", "a \\` b \\`\\` c"},
        {"a <!-- b", "a &lt;!-- b"},
        {"<b>a", "&lt;b>a"},
        {"List<int> </td> <i>a</i>", "List&lt;int> &lt;/td> <i>a</i>"},
        {"a <!-- studygate:end b -->", "a &lt;!-- studygate:end b -->"},
        {"<a title='`'>`b`</a>", "&lt;a title='`'>`b\\`&lt;/a>"},
        {"[a](`) <b> `", "[a]\\(`) <b> `"},
        {"www.a.b/`<b>`", "www\\.a.b/`<b>`"},
        {"# a\\", "\\# a\\\\"},
        {"[x] a", "\\[x] a"},
        {"a \\<!-- b \\\\<c", "a &lt;!-- b \\\\&lt;c"},
    };
    check(markdown_append_line_prose, cases, G_N_ELEMENTS(cases));
}

static void block_prose_keeps_sound_markdown(void **state) {
    (void)state;
    static Cases cases = {
        {"a `b\nc`\n\n- d\n  > e\n\n#### f\n\n```make\n# g\n\t<h>\n```"},
        {"|a  |b|\n|:--|-:|\n|`c\\|`||"},
        {"<details>\n<summary>a</summary>\n\nb\n\n</details>\n\n<!-- c\n\nd -->"},
        {"```\n<!-- studygate:end a -->\n```"},
        {""},
    };
    check(markdown_append_block_prose, cases, G_N_ELEMENTS(cases));
}

static void block_prose_reaches_nothing_after_it(void **state) {
    (void)state;
    static Cases cases = {
        {"\n  a  \r\n  b\t\n\n", "a\nb"},
        {"## a\n### b\n###### c", "#### a\n##### b\n###### c"},
        {"> a\n> b\n> ===\nc", "> #### a b\nc"},
        {"the <b> matrix", "the &lt;b> matrix"},
        {"a|b\n-|-\nList<int>|`c\n`d|e\n# f", "a|b\n-|-\nList&lt;int>|\\`c\n\\`d|e\n\n#### f"},
        {"```\n<<<<<<< a\n=======\n```", "```\n <<<<<<< a\n =======\n```"},
        {"- [x] Low\n- [ ] High", "- \\[x] Low\n- [ ] High"},
        {"a\n ::b ##[c]\x07", "a\n ::b ##[c]\\x07"},
    };
    check(markdown_append_block_prose, cases, G_N_ELEMENTS(cases));
}

static void unsound_prose_is_shown_as_code(void **state) {
    (void)state;
    static Cases cases = {
        {"````c\na", "`````\n````c\na\n`````"},
        {"<!-- a\n# b", "```\n<!-- a\n# b\n```"},
        {"<!-- studygate:end a -->", "```\n<!-- studygate:end a -->\n```"},
        {"<details>\n\na", "```\n<details>\n\na\n```"},
        {"<h2>a</h2>", "```\n<h2>a</h2>\n```"},
        {"a|b\n-|-\n`c|d`|e", "```\na|b\n-|-\n`c|d`|e\n```"},
        {"`a\n<pre>`", "```\n`a\n<pre>`\n```"},
    };
    check(markdown_append_block_prose, cases, G_N_ELEMENTS(cases));
}

static void a_list_item_holds_all_its_lines(void **state) {
    (void)state;
    static Cases cases = {{"a\n\n```\nb\n```", "- a\n\n  ```\n  b\n  ```"},
                          {"a\n~~~", "- ```\n  a\n  ~~~\n  ```"},
                          {"[x] a", "- \\[x] a"},
                          {"---", "- \\---"},
                          {"", "-"}};
    check(markdown_append_list_item, cases, G_N_ELEMENTS(cases));
}

static void append_without_code(GString *out, const char *text) {
    g_autoptr(Arena) arena = arena_new();
    g_string_append(out, markdown_without_code(arena, text));
}

static void code_is_blanked(void **state) {
    (void)state;
    static Cases cases = {{"a ~2x"},
                          {"a \\`b` c"},
                          {"`a\n\nb`"},
                          {"a <!-- ` --> `b` <!-- `c`", "a <!-- ` -->     <!--    "},
                          {"a `2x` ``b`c`` d", "a              d"},
                          {"~~~\na\n~~~\nb\n\n    c", "   \n \n   \nb\n\n     "},
                          {"`a`|`\n-|-\n`|b", "   |`\n-|-\n`|b"}};
    check(append_without_code, cases, G_N_ELEMENTS(cases));
}

static void a_table_has_its_columns_and_width(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    MarkdownTable table = {.arena = arena};
    markdown_table_add_column(&table, "Name", ALIGN_LEFT);
    markdown_table_add_column(&table, "µs", ALIGN_RIGHT);
    markdown_table_add_cell(&table, "**a\\|b** c");
    markdown_table_add_cell(&table, NULL);
    markdown_table_add_cell(&table, "d");
    GString *out = arena_string(arena);
    markdown_append_table(out, &table);
    assert_string_equal(out->str, "| Name | µs |\n| --- | ---: |\n| **a\\|b** c | |\n| d | |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_escaped_no_more_than_needed),
        cmocka_unit_test(code_holds_backticks),
        cmocka_unit_test(inline_prose_reaches_nothing_after_it),
        cmocka_unit_test(block_prose_keeps_sound_markdown),
        cmocka_unit_test(block_prose_reaches_nothing_after_it),
        cmocka_unit_test(unsound_prose_is_shown_as_code),
        cmocka_unit_test(a_list_item_holds_all_its_lines),
        cmocka_unit_test(code_is_blanked),
        cmocka_unit_test(a_table_has_its_columns_and_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
