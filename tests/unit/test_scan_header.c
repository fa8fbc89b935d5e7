#include "support.h"

#include "scan/private.h"

#include <string.h>

enum { DATA_BYTES = 16 };

/* Headers are written here with ' for ". */
#define ENTRY(dtype, shape, offsets)                                                               \
    "{'dtype':'" dtype "','shape':" shape ",'data_offsets':" offsets "}"
#define PAIR ENTRY("F32", "[2]", "[0,8]")

/* Reads the header and 16 bytes of data, less `cut` bytes at the end. NULL after a finding. */
static GPtrArray *read_header(const char *header, size_t cut, Findings *findings) {
    Arena *arena = findings->arena;
    uint64_t length = strlen(header);
    size_t size = 8 + length + DATA_BYTES - cut;
    char *whole = arena_alloc(arena, size + cut, 1);
    memcpy(whole, &length, 8);
    g_strdelimit(memcpy(whole + 8, header, length + 1), "'", '"');
    const char *bytes = arena_copy(arena, whole, size);
    GPtrArray *tensors = arena_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    size_t faults = findings->count;
    bool read = safetensors_read((MappedBytes){bytes, bytes + size}, test_source(arena, ""),
                                 tensors, findings);
    assert_int_equal(findings->count - faults, !read);
    return read ? tensors : NULL;
}

static void assert_refused(const char *header, const char *code, const char *words) {
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    assert_null(read_header(header, 0, &findings));
    if (!strstr(findings.items->message, words))
        fail_msg("\"%s\" lacks \"%s\"", findings.items->message, words);
    assert_string_equal(code_name(findings.items->code), code);
}

static const char odd_but_whole[] =
    " {\r\n '__metadata__': {'note': 'a } or a , or a \\' or a \\\\'},"
    " 'a:,{\\'\\u00e9' : {'dtype':'BF16','shape':[],'data_offsets':[0,2]},"
    " 'empty': {'dtype':'F64','shape':[9007199254740991,9007199254740991,0],'data_offsets':[1,1]},"
    " 'packed': {'dtype':'F4','shape':[2,3],'data_offsets':[2,5]},"
    " '': {'dtype':'F128','shape':[5],'data_offsets':[5,16]}}   ";

static void reads_what_is_odd_but_whole(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    GPtrArray *tensors = read_header(odd_but_whole, 0, &findings);
    assert_int_equal(tensors->len, 4);
    Tensor **items = (Tensor **)tensors->pdata;
    assert_string_equal(items[0]->name, "a:,{\"é");
    assert_int_equal(items[0]->count, 1);
    assert_int_equal(items[1]->count, 0);
    assert_ptr_equal(items[2]->data, items[0]->data + 2);
    assert_string_equal(items[3]->type->name, "F128");
    assert_false(tensor_is_scanned(items[3]));
    assert_int_equal(read_header("{ }", DATA_BYTES, &findings)->len, 0);
}

static void refuses_a_file_cut_anywhere(void **state) {
    (void)state;
    for (size_t cut = 1; cut <= 8 + strlen(odd_but_whole) + DATA_BYTES; cut++) {
        g_autoptr(Arena) arena = arena_new();
        Findings findings = {.arena = arena};
        assert_null(read_header(odd_but_whole, cut, &findings));
        if (cut + 3 <= strlen(odd_but_whole) - 1)
            assert_null(read_header(arena_strndup(arena, odd_but_whole, cut), 0, &findings));
    }
}

static void names_the_inconsistent_tensor(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {ENTRY("F32", "[3]", "[0,8]"),
         "has 8 bytes between its offsets, but its shape needs 12 in F32"},
        {ENTRY("I64", "[2]", "[0,8]"), "has 8 bytes between its offsets, but its shape needs 16"},
        {ENTRY("F4", "[3]", "[0,2]"), "has 2 bytes between its offsets, but its shape needs 1.5"},
        {ENTRY("F32", "[2]", "[9,17]"), "ends at byte 17 of the data, but the file holds only 16"},
        {ENTRY("F32", "[0]", "[17,17]"), "ends at byte 17"},
        {ENTRY("F32", "[2]", "[7,15]") ",'v':" PAIR, "overlaps \"v\" from byte 7"},
        {ENTRY("F32", "[4294967296,4294967296]", "[0,0]"), "has a shape that no file could hold"},
        {ENTRY("F32", "[2]", "[8,0]"), "needs data_offsets"},
        {ENTRY("F32", "[2]", "[-8,0]"), "needs data_offsets"},
        {ENTRY("F32", "[2]", "[0,8,8]"), "needs data_offsets"},
        {ENTRY("F32", "[2]", "[0,1e30]"), "needs data_offsets"},
        {ENTRY("F32", "[0.5,4]", "[0,8]"), "needs a shape"},
        {ENTRY("F32", "['2']", "[0,8]"), "needs a shape"},
        {ENTRY("F32", "2", "[0,8]"), "needs a shape"},
        {"{'shape':[2],'data_offsets':[0,8]}", "needs a dtype"},
        {"null", "needs a dtype"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *header = g_strconcat("{'w':", cases[i][0], "}", NULL);
        g_autofree char *words = g_strconcat("tensor \"w\" ", cases[i][1], NULL);
        assert_refused(header, "bad-checkpoint", words);
    }
}

static void refuses_bytes_that_no_tensor_covers(void **state) {
    (void)state;
    assert_refused("{'w':" PAIR "}", "bad-checkpoint", "16 bytes, and the tensors cover only 8");
    assert_refused("{'w':" ENTRY("F32", "[3]", "[4,16]") "}", "bad-checkpoint", "cover only 12");
}

static void refuses_what_is_not_json(void **state) {
    (void)state;
    assert_refused("", "syntax", "at byte 0 of the header: a JSON object must start");
    assert_refused("[]", "syntax", "a JSON object must start");
    assert_refused("{w:" PAIR "}", "syntax", "a name in quotes");
    assert_refused("{'w':" PAIR ",}", "syntax", "a name in quotes");
    assert_refused("{'w' 'v':" PAIR "}", "syntax", "not valid JSON");
    assert_refused("{'w':" PAIR "]", "syntax", "not valid in the entry for \"w\"");
    assert_refused("{'w':" PAIR, "syntax", "ends too early, in the entry for \"w\"");
    assert_refused("{'w':}", "syntax", "in the entry for \"w\"");
    assert_refused("{'__metadata__':{1}}", "syntax", "in the entry for \"__metadata__\"");
    assert_refused("{} {}", "syntax", "something follows");
    assert_refused("{'\xFF':" PAIR "}", "encoding", "at byte 1");
    assert_refused("{'w':{'dtype':'F32','dtype':'F16'}}", "duplicate-key", "entry for \"w\"");
}

static void limits_an_entry_but_not_the_metadata(void **state) {
    (void)state;
    g_autoptr(Arena) arena = arena_new();
    Findings findings = {.arena = arena};
    g_autofree char *filler = g_strnfill(LIMIT_MEMBER_BYTES, 'x');
    assert_non_null(read_header(arena_printf(arena, "{'__metadata__':{'a':'%s'}}", filler),
                                DATA_BYTES, &findings));
    assert_refused(arena_printf(arena, "{'w':{'a':'%s'}}", filler), "limit", "64 KiB");
    assert_refused(arena_printf(arena, "{'%s':" PAIR "}", filler), "limit", "64 KiB");
    GString *axes = arena_string(arena);
    for (int i = 0; i < 64; i++)
        g_string_append(axes, "1,");
    assert_refused(arena_printf(arena, "{'w':" ENTRY("F32", "[%s2]", "[0,8]") "}", axes->str),
                   "bad-checkpoint", "limit of 64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_what_is_odd_but_whole),
        cmocka_unit_test(refuses_a_file_cut_anywhere),
        cmocka_unit_test(names_the_inconsistent_tensor),
        cmocka_unit_test(refuses_bytes_that_no_tensor_covers),
        cmocka_unit_test(refuses_what_is_not_json),
        cmocka_unit_test(limits_an_entry_but_not_the_metadata),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
