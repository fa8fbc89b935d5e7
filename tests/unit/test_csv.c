#include "base/limits.h"
#include "document/csv/csv.h"
#include "document/csv/lines.h"
#include "document/json/json.h"
#include "support.h"

#include <string.h>

static const Node *read_table(const char *text, Findings *findings) {
    Arena *arena = findings->arena;
    size_t samples_left = 10;
    Words keys = {arena, (const char *[]){"variant", "note", "gpu_time", "digest"}, 4};
    Words figures = {arena, keys.items + 2, 1}, texts = {arena, keys.items + 3, 1};
    return csv_read(test_source(arena, text),
                    (CsvShape){&keys, "variant", &figures, &texts, &samples_left}, findings);
}

static void append_scalar(GString *out, const Node *node) {
    if (node->kind == NODE_MAP)
        json_write(out, node);
    else
        g_string_append_printf(out, node->kind == NODE_STRING ? "<%s>" : "%s", node->text);
}

/* "key=1 key=<text> key=[1][2] |" for each row, or "line:column code" for each finding. */
static void assert_reads(const char *text, const char *expected) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GString *out = arena_string(arena);
    const Node *rows = read_table(text, &findings);
    NODE_EACH_ITEM (row, rows) {
        NODE_EACH_PAIR (pair, row) {
            g_string_append_printf(out, "%s=", pair->key->text);
            if (pair->value->kind != NODE_LIST)
                append_scalar(out, pair->value);
            NODE_EACH_ITEM (item, pair->value) {
                append_scalar(g_string_append_c(out, '['), item);
                g_string_append_c(out, ']');
            }
            g_string_append_c(out, ' ');
        }
        g_string_append_c(out, '|');
    }
    EACH (finding, findings)
        g_string_append_printf(out, "%u:%u %s", finding->span.line, finding->span.column,
                               code_name(finding->code));
    assert_string_equal(out->str, expected);
}

static void every_way_to_save_a_table_reads_alike(void **state) {
    (void)state;
    const char *const forms[] = {
        "variant,gpu_time\na,0.469\nb,1.250\n",
        "\xEF\xBB\xBFvariant,gpu_time\r\na,0.469\r\nb,1.250",
        "variant,gpu_time\ra,0.469\rb,1.250\r",
        "variant;gpu_time\na;0,469\nb;1,250\n",
        "variant;gpu_time\na;0.469\nb;1.250\n",
        "variant\tgpu_time\na\t0,469\nb\t1,250\n",
        "sep=|\nvariant|gpu_time\na|0.469\nb|1.250\n",
        "\"Variant\",\"GPU time\"\n\"a\",\"0,469\"\n\"b\",\"1,250\"\n",
        "Times, by variant; 5\" \"final\",\n,\nvariant,gpu_time\n\na,0.469\n,\nb,1.250\n,\n",
        "Variant\nvariant,gpu_time\na,0.469\nb,1.250\n",
        " variant , gpu_time \n a , \"0.469\" \nb\xC2\xA0,\xC2\xA0 1.250\n",
        ",variant,gpu_time,\n0,a,0.469,\n1,b,1.250,\n",
        "variant,gpu_time\na,0.469,\nvariant,gpu_time\nb,1.250,,\n",
        "variant,gpu_time,x-own,note\na,0.469,1,-\nb,1.250\n",
        "Times:\n\n| Variant | GPU time |\n|:--|--:|\n| `a` | **0.469** |\n| _b_ | 1.250 |\nBye.\n",
        "variant | gpu\\_time\r\n-- | --\r\n[a](x.md) | 0.469<sup>1</sup>\r\n<b>b</b> | 1.250",
        ("> |variant|gpu_time|\n> |-|-|\n> |a|0.469|\n\n|x|y|\n|-|-|\n|1|2|\n\n"
         "|variant|gpu_time|\n|-|-|\n|b|1.250|\n"),
        ("<!--\n|variant|gpu_time|\n|-|-|\n|c|9|\n-->\n|variant|gpu_time|\n|-|-|\n|a|0.469|\n"
         "|b|1.250|"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_reads(forms[i], "variant=<a> gpu_time=0.469 |variant=<b> gpu_time=1.250 |");
    assert_reads("|variant|gpu_time|\n|-|-|\n| a |\n", "3:3 syntax");
}

static void assert_cell(char delimiter, const char *cell, const char *expected) {
    g_autofree char *text =
        g_strdup_printf("variant%cgpu_time\n%c\"%s\"", delimiter, delimiter, cell);
    g_autofree char *row = g_strdup_printf("gpu_time=%s |", expected);
    assert_reads(text, strchr(expected, ':') ? expected : row);
}

static void numbers_lose_their_locale(void **state) {
    (void)state;
    assert_cell(';', "0,43..0,45 ms", "<0.43..0.45 ms>");
    assert_cell(';', "-1,5E-03", "-1.5E-03");
    assert_cell(',', "1,234E+03", "1.234E+03");
    assert_cell(';', "1.200,5", "1200.5");
    assert_cell(',', "1,200.5", "1200.5");
    assert_cell(',', "1,200,000", "1200000");
    assert_cell(';', "1\u202F200", "1200");
    assert_cell(',', "1.05x over fp8", "<1.05x over fp8>");
    assert_cell(',', "1,20,30", "<1.20,30>");
    assert_reads("variant;note\n0,5;1,200 runs", "variant=<0,5> note=<1,200 runs> |");
}

static void a_number_with_two_readings_gets_neither(void **state) {
    (void)state;
    assert_cell(',', "1,200", "2:2 bad-value");
    assert_cell('\t', "1,200 ms", "2:2 bad-value");
    assert_cell(';', "1,200", "1.200");
    assert_reads("variant;gpu_time\na;980\nb;1,200", "3:3 bad-value");
    assert_reads("variant;gpu_time\na;980\nb;1.200", "3:3 bad-value");
    assert_reads("variant;gpu_time\na;980,5\nb;1.200", "3:3 bad-value");
    assert_reads("variant;gpu_time\na;980.5\nb;1,200", "3:3 bad-value");
    assert_reads("variant,gpu_time\na,1,200", "2:5 syntax");
    assert_reads("variant,gpu_time,note\na,1,200,", "2:3 syntax");
}

static void lists_become_lists(void **state) {
    (void)state;
    assert_cell(',', "[0.431, 1.433]", "[0.431][1.433]");
    assert_cell(',', "[1,200,pass]", "[1][200][<pass>]");
    assert_cell(';', "[0.5,1.500,]", "[0.5][1.500]");
    assert_cell(';', "[0,431; 1,433]", "[0.431][1.433]");
    assert_cell(',', "[0,431, 1,433]", "[0.431][1.433]");
    assert_cell(';', "[1,433]", "2:2 bad-value");
    assert_cell(',', "[1,2,3,4,5,6,7,8,9,10,11]", "0:0 limit");
    assert_reads("variant,note\nnull,[1]\n\"null\",true", "note=<[1]> |variant=<null> note=true |");
}

static void faults_have_their_place(void **state) {
    (void)state;
    assert_reads("", "0:0 missing-column");
    assert_reads("variant,gpu_time\n", "");
    assert_reads("note,gpu_time\n", "1:1 missing-column");
    assert_reads("varaint,gpu_time\na,1\nb,2", "1:1 unknown-key");
    assert_reads("variant,,note\na,1,b\na,2,b", "2:3 unknown-key");
    assert_reads("variant,Note,NOTE\n", "1:14 duplicate-key");
    assert_reads("variant,note\na,\"open\nb,c\n", "2:3 syntax");
    assert_reads("variant,note\na,\"b\"c\n", "2:3 syntax");
    assert_reads("variant,note\na,\xE9\n", "2:3 encoding");
}

static void places_count_characters_and_lines_inside_quotes(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    const Node *rows = read_table("note,variant,gpu_time\r\n\"a,\r\nb\",\u00E9, \"[1, 22]\"\r\n",
                                  &(Findings){.arena = arena});
    const Node *row = node_items(rows)[0];
    Span variant = node_get(row, "variant")->span;
    Span item = node_items(node_get(row, "gpu_time"))[1]->span;
    assert_string_equal(arena_printf(arena, "%u %u:%u+%u %u:%u+%u", row->span.line, variant.line,
                                     variant.column, variant.width, item.line, item.column,
                                     item.width),
                        "2 3:4+1 3:12+2");
}

static void too_many_rows_or_columns_are_refused(void **state) {
    (void)state;
    g_autoptr(GString) text = g_string_new("variant\n");
    for (int i = 0; i <= LIMIT_ROWS; i++)
        g_string_append(text, "a\n");
    assert_reads(text->str, "100002:1 limit");
    g_autofree char *commas = g_strnfill(20000, ',');
    g_string_printf(text, "variant,note\n%s", commas);
    assert_reads(text->str, "2:16385 limit");
}

static void written_cells_read_back(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int trial = 0; trial < 500; trial++) {
        g_autoptr(Arena) arena = arena_new();
        char delimiter = ",;\t"[trial % 3], note[] = "a......z";
        for (size_t i = 1; i < 7; i++)
            note[i] = "\",;\t\r\n x"[g_rand_int_range(random, 0, 8)];
        GString *text = arena_string(arena);
        g_string_printf(text, "variant%cnote\nv%c", delimiter, delimiter);
        csv_append_cell(text, note, delimiter);
        const Node *rows = read_table(text->str, &(Findings){.arena = arena});
        assert_int_equal(node_item_count(rows), 1);
        assert_string_equal(node_get_text(node_items(rows)[0], "note"), note);
    }
}

static void a_metric_s_cell_may_name_a_file(void **state) {
    (void)state;
    assert_reads("variant;gpu_time;digest;note\na;{\"file\": \"a\", \"n\": 8};{\"file\": "
                 "\"b\"};{\"file\": \"c\"}",
                 "variant=<a> gpu_time={\"file\":\"a\",\"n\":8} digest={\"file\":\"b\"} "
                 "note=<{\"file\": \"c\"}> |");
    assert_reads("variant,digest\na,{1f}\nb,{}",
                 "variant=<a> digest=<{1f}> |variant=<b> digest=<{}> |");
    assert_reads("variant,gpu_time\na,{file: a}", "2:3 syntax");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_save_a_table_reads_alike),
        cmocka_unit_test(a_metric_s_cell_may_name_a_file),
        cmocka_unit_test(numbers_lose_their_locale),
        cmocka_unit_test(a_number_with_two_readings_gets_neither),
        cmocka_unit_test(lists_become_lists),
        cmocka_unit_test(faults_have_their_place),
        cmocka_unit_test(places_count_characters_and_lines_inside_quotes),
        cmocka_unit_test(too_many_rows_or_columns_are_refused),
        cmocka_unit_test(written_cells_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
