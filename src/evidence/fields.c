/* The fields of a row: their values, and what their names say. */
#include "document/csv/number.h"
#include "evidence/reading.h"

const char *scalar_text(Arena *arena, const Node *node) {
    if (!node_is(node, NODE_NUMBER) || node->text)
        return node_text(node);
    return arena_strdup(arena, number_exact(node->number).text);
}

const Node *row_field(const Node *row, const char *name) {
    static const char *const holders[] = {"parameters", "params", "extra_info", "doc"};
    const Pair *pair = node_find(row, name);
    if (pair)
        return pair->value;
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++)
        if ((pair = node_find(node_get(row, holders[i]), name)))
            return node_get(pair->value, "value") ? node_get(pair->value, "value") : pair->value;
    const char *dot = strchr(name, '.');
    NODE_EACH_PAIR (outer, dot ? row : NULL)
        if (node_has_text(outer->key, name, (size_t)(dot - name)))
            return row_field(outer->value, dot + 1);
    return NULL;
}

/* Tools write a flag as true in one version and as 1 in the next. */
double scalar_number(const Node *node) {
    double value = NAN;
    const char *text = node_text(node);
    if (!text || number_parse(&value, text))
        return text ? value : node_number(node);
    if (word_is_among(text, strlen(text), " true false "))
        return g_ascii_tolower(*text) == 't';
    if (!strchr(text, ','))
        return NAN;
    /* A spreadsheet's 0,5; but 1,200 could be 1200. */
    g_autoptr(GString) pointed = g_string_new(NULL);
    NumberHabits habits = {0};
    csv_number_normalise(pointed, text, node->span, &habits);
    bool is_sure = habits.sure[MARK_COMMA] || habits.sure[MARK_POINT];
    return is_sure && number_parse(&value, pointed->str) ? value : NAN;
}

double number_at(const Node *map, const char *key) {
    return scalar_number(node_get(map, key));
}

/* Fields that say what was run, known by their names. Examples may differ in all but the first. */
#define SYSTEM_WORDS                                                                               \
    " model variant precision dtype quant quantization backend engine runtime framework filter "
#define LOAD_WORDS " batch batchsize bs concurrency threads shape resolution seqlen isl osl "
#define SETTING_WORDS                                                                              \
    " device gpu hardware provider format kernel op operator task test benchmark case dataset "    \
    "workload scenario config mode command label algorithm impl implementation method tp seq "     \
    "sequence context ctx "
#define DETAIL_WORDS " name id type size file filename path len length count level version "

FieldKind kind_of_field(const char *text) {
    Name name;
    name_split(&name, text);
    if (key_fits(
            "(?i)(?:(?:train|trainer|global|current)?[ _/])*(?:epochs?|steps?|checkpoint|ckpt)",
            text))
        return FIELD_SERIES;
    if (word_is_among(text, strlen(text),
                      " name n_prompt n_gen n_depth n_ubatch n_gpu_layers type_k type_v flash_attn "
                      "request_rate num_prompts "))
        return FIELD_SETTING;
    size_t subject = name_word_is(&name, 0, " n num max weight weights kv execution ") ? 1 : 0;
    bool is_counter = name_word_is(&name, subject, " batch test case seq sequence ") &&
                      name_word_is(&name, subject + 1, " id ");
    if (is_counter || name.count > subject + 2 ||
        (name.count == subject + 2 && !name_word_is(&name, subject + 1, DETAIL_WORDS)))
        return FIELD_OTHER;
    return name_word_is(&name, subject, SYSTEM_WORDS)    ? FIELD_SYSTEM
           : name_word_is(&name, subject, LOAD_WORDS)    ? FIELD_LOAD
           : name_word_is(&name, subject, SETTING_WORDS) ? FIELD_SETTING
                                                         : FIELD_OTHER;
}
