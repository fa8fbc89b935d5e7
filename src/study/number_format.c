/* Number formats, under all the names that people give them. */
#include "study/name.h"

#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

/* Each row names one format, as fold() writes it. */
static const char *const synonyms[] = {
    " fp8-e4m3 fp8-e4m3fn float8-e4m3 float8-e4m3fn f8-e4m3 e4m3 e4m3fn ",
    " fp8-e5m2 float8-e5m2 f8-e5m2 e5m2 ",
    " fp4-e2m1 float4-e2m1 float4-e2m1fn e2m1 ",
    " fp8 float8 f8 ",
    " fp4 float4 ",
    " fp16 float16 f16 half ",
    " bf16 bfloat16 ",
    " fp32 float32 f32 ",
    " int8 i8 qint8 ",
    " int4 i4 ",
};

static char *fold(const char *name) {
    char *folded = g_strdelimit(g_strstrip(g_ascii_strdown(name, -1)), " _", '-');
    if (g_str_has_prefix(folded, "torch."))
        memmove(folded, folded + strlen("torch."), strlen(folded) - strlen("torch.") + 1);
    return folded;
}

/* "nv-fp4" is nvfp4, and "fp8e4m3" is fp8-e4m3. */
static bool is_same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "-");
        b += strspn(b, "-");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool name_matches(const char *pattern, const char *name) {
    return fnmatch(pattern, name, 0) == 0 || is_same_name(pattern, name);
}

/* Whether the pattern matches any name in the row. */
static bool row_matches(const char *pattern, const char *row) {
    char name[32];
    for (const char *at = row + 1; *at; at += strlen(name) + 1) {
        g_strlcpy(name, at, strcspn(at, " ") + 1);
        if (name_matches(pattern, name))
            return true;
    }
    return false;
}

static const char *synonyms_of(const char *folded) {
    for (size_t i = 0; !strpbrk(folded, "*?[") && i < G_N_ELEMENTS(synonyms); i++)
        if (row_matches(folded, synonyms[i]))
            return synonyms[i];
    return NULL;
}

bool format_matches(const char *pattern, const char *format) {
    if (!format)
        return false;
    g_autofree char *wanted = fold(pattern), *name = fold(format);
    if (name_matches(wanted, name))
        return true;
    const char *row = synonyms_of(name);
    return row && row_matches(wanted, row);
}

bool format_is_known(const char *name) {
    g_autofree char *folded = fold(name);
    return synonyms_of(folded) ||
           g_regex_match_simple("^((nv|mx)?fp[468](-e\\dm\\d)?|tf32|nf4|u?int[2-8]|w\\d+a\\d+|"
                                "[it]?q[1-8](-[0-9a-z]{1,3}){1,2})$",
                                folded, 0, 0);
}
