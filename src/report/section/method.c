/* Recipe and method: what was done to the model, and where and how it was measured. */
#include "report/section/parts.h"

enum { DIGEST_SHOWN = 12 };

typedef struct {
    const char *name, *text; /* the text is Markdown */
} Fact;

typedef LIST_OF(Fact) Facts;

static void add_fact(Arena *arena, Facts *facts, const char *name, const char *text) {
    if (text && *text)
        *LIST_PUSH(arena, *facts) = (Fact){name, text};
}

static void add_sentence(Words *sentences, const char *opening, const char *markdown) {
    if (markdown && *markdown)
        words_add(sentences,
                  markup_sentence(sentences->arena,
                                  arena_concat(sentences->arena, opening, markdown, NULL)));
}

/* Prose of several lines ends in a line break, after which an item of that depth goes on indented.
 */
static const char *joined(const Words *sentences, int depth) {
    GString *text = arena_string(sentences->arena);
    EACH (sentence, *sentences) {
        if (text->len && text->str[text->len - 1] == '\n')
            g_string_append_printf(text, "\n%*s", 2 * depth, "");
        else if (text->len)
            g_string_append_c(text, ' ');
        g_string_append(text, *sentence);
    }
    return text->str;
}

static const char *in_entry(Arena *arena, const char *text) {
    return markup_in_item(arena, text, 1);
}

static const char *prose(Arena *arena, const Node *map, const char *key) {
    return markup_in_item(arena, node_get_text(map, key), 1);
}

/* "FP8 E4M3, static per-tensor scales, blocks of 16". */
static const char *describe_format(Arena *arena, const Node *format) {
    if (!format)
        return NULL;
    const char *scaling = node_get_text(format, "scaling"), *block = node_get_text(format, "block");
    const Node *mode = node_get(format, "mode");
    const char *when = !mode ? "" : word_is(mode, "static") ? "static " : "dynamic ";
    Words parts = {.arena = arena};
    words_add(&parts, name_format(arena, node_get_text(format, "format")));
    if (scaling && g_ascii_strcasecmp(scaling, "none") == 0)
        words_add(&parts, "no scaling");
    else if (scaling || mode)
        words_add(&parts, arena_concat(arena, when, scaling ? scaling : "", scaling ? " " : "",
                                       "scales", NULL));
    if (block)
        words_add(&parts, arena_concat(arena, "blocks of ", block, NULL));
    return markup_text(arena, words_join(&parts, ", ", ", "));
}

static const char *describe_parts(Arena *arena, const Node *list) {
    Words parts = {.arena = arena};
    NODE_EACH_ITEM (item, list)
        words_add(&parts, markup_inline(arena, item->text));
    return parts.count ? reason_list(&parts, parts.count, NULL) : list ? "nothing" : NULL;
}

static Facts read_recipe(Arena *arena, const Node *recipe,
                         const char *(*convert)(Arena *, const char *)) {
    const Node *weights = node_get(recipe, "weights"),
               *activations = node_get(recipe, "activations"),
               *cache = node_get(recipe, "kv_cache");
    const char *stored = describe_format(arena, weights),
               *computed = describe_format(arena, activations);
    const char *first = node_get_text(weights, "calibration"),
               *second = node_get_text(activations, "calibration");
    Facts facts = {0};
    if (stored && g_strcmp0(stored, computed) == 0) {
        add_fact(arena, &facts, "Weights and activations", stored);
    } else {
        add_fact(arena, &facts, "Weights", stored);
        add_fact(arena, &facts, "Activations", computed);
    }
    add_fact(arena, &facts, "KV cache", describe_format(arena, cache));
    bool differ = first && second && strcmp(first, second) != 0;
    add_fact(arena, &facts, differ ? "Calibration of weights" : "Calibration",
             convert(arena, first ? first : second));
    add_fact(arena, &facts, "Calibration of activations", differ ? convert(arena, second) : NULL);
    add_fact(arena, &facts, "Calibration of the KV cache",
             convert(arena, node_get_text(cache, "calibration")));
    add_fact(arena, &facts, "Quantized", describe_parts(arena, node_get(recipe, "quantized")));
    add_fact(arena, &facts, "Not quantized", describe_parts(arena, node_get(recipe, "kept")));
    NODE_EACH_PAIR (choice, node_get(recipe, "choices"))
        add_fact(arena, &facts, choice->key->text, convert(arena, node_text(choice->value)));
    return facts;
}

/* Markdown: how the variant departs from the common recipe, and what else is said of it. */
static const char *describe_variant(Arena *arena, const Variant *variant, Facts common) {
    Words sentences = {.arena = arena};
    Facts own = read_recipe(arena, variant->recipe, markup_clause);
    EACH (fact, own) {
        bool is_common = false;
        EACH (known, common)
            is_common |=
                strcmp(known->name, fact->name) == 0 && strcmp(known->text, fact->text) == 0;
        if (!is_common)
            add_sentence(&sentences,
                         arena_concat(arena, markup_text(arena, fact->name), ": ", NULL),
                         fact->text);
    }
    add_sentence(
        &sentences, "Judged only ",
        markup_text(arena, arena_concat(arena, reason_labels(arena, " on ", variant->hardware),
                                        reason_labels(arena, " for ", variant->workloads), NULL)));
    add_sentence(&sentences, "",
                 markup_in_item(arena, node_get_text(variant->recipe, "summary"), 2));
    add_sentence(&sentences, sentences.count ? "Note: " : "",
                 markup_in_item(arena, variant->name.note, 2));
    return joined(&sentences, 2);
}

static Words list_variants(Arena *arena, const Study *study, Facts common) {
    Sayings sayings = {0};
    EACH (variant, study->variants) {
        const char *text = describe_variant(arena, variant, common);
        if (*text)
            sayings_add(arena, &sayings, text, name_in_sentence(arena, variant));
    }
    return sayings_as_items(arena, sayings);
}

static void put_facts(Arena *arena, Node *list, Facts facts) {
    EACH (fact, facts)
        markup_add_entry(arena, list, fact->name, markup_sentence(arena, fact->text), (Words){0});
}

/* One item stays on the entry's line. */
static void put_items(Arena *arena, Node *list, const char *name, Words items) {
    bool is_one = items.count == 1 && !strchr(items.items[0], '\n');
    markup_add_entry(arena, list, name, is_one ? items.items[0] : NULL,
                     is_one ? (Words){0} : items);
}

static const char *describe_source(Arena *arena, const Study *study) {
    const Node *source = node_get(study->root, "source");
    const char *repository = node_get_text(source, "repository"),
               *commit = node_get_text(source, "commit");
    Words parts = {.arena = arena}, paths = {.arena = arena}, sentences = {.arena = arena};
    NODE_EACH_ITEM (path, node_get(source, "paths"))
        words_add(&paths, markup_code(arena, path->text));
    if (paths.count)
        words_add(&parts, words_join(&paths, ", ", " and "));
    if (repository)
        words_add(&parts, arena_concat(arena, parts.count ? "in " : "",
                                       markup_text(arena, repository), NULL));
    if (commit)
        words_add(&parts, arena_concat(arena, parts.count ? "at " : "commit ",
                                       markup_code(arena, commit), NULL));
    add_sentence(&sentences, "", words_join(&parts, " ", " "));
    add_sentence(&sentences, "", prose(arena, source, "code"));
    return joined(&sentences, 1);
}

/* Markdown: each device with its whole versions. A remark has the note of one that is left out. */
static Words list_hardware(Arena *arena, const Study *study) {
    Words items = {.arena = arena};
    EACH (hardware, study->hardware) {
        const char *label = hardware->name.label;
        bool hides_device = !strstr(label, hardware->device),
             hides_software = hardware->stack && !strstr(label, hardware->stack);
        Words sentences = {.arena = arena};
        add_sentence(&sentences, "",
                     markup_text(arena, arena_concat(arena, label, hides_device ? ": " : "",
                                                     hides_device ? hardware->device : "",
                                                     hides_software ? ", with " : NULL,
                                                     hardware->stack, NULL)));
        add_sentence(&sentences, "Note: ",
                     hardware->gated ? markup_in_item(arena, hardware->name.note, 2) : NULL);
        words_add(&items, joined(&sentences, 2));
    }
    return items;
}

/* Markdown, or NULL. */
static const char *describe_rerun(Arena *arena, const Study *study) {
    const Node *measure = node_get(study->root, "measure");
    const char *const commands[] = {node_get_text(measure, "build"),
                                    node_get_text(measure, "command"),
                                    node_get_text(node_get(measure, "quality"), "command")};
    Words all = {.arena = arena};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i])
            words_add(&all, markup_code(arena, commands[i]));
    return all.count
               ? arena_printf(
                     arena, "`studygate measure` on the record gets the figures again. It runs %s.",
                     words_join(&all, ", ", " and "))
               : NULL;
}

/* A web address is a link; anything else stays text. */
static const char *describe_url(Arena *arena, const char *url) {
    bool is_link = url && g_regex_match_simple("^https?://[!#-;=?-Z_a-z~]+\\z", url, 0, 0);
    return is_link ? arena_concat(arena, "<", url, ">", NULL) : markup_text(arena, url);
}

/* Markdown: what every candidate must meet, and what only some must. */
static Words list_rules(const View *view) {
    Arena *arena = view->arena;
    Sayings sayings = {0};
    EACH (candidate, view->candidates) {
        Words demands = view_demands(view, candidate);
        EACH (demand, demands)
            sayings_add(arena, &sayings, *demand, name_in_sentence(arena, candidate->variant));
    }
    Words lines = {.arena = arena};
    EACH (said, sayings) {
        const char *line =
            said->names.count == view->candidates.count
                ? said->text
                : arena_printf(arena, "For %s: %s", reason_all(&said->names), said->text);
        words_add(&lines, markup_sentence(arena, markup_text(arena, line)));
    }
    EACH (remark, view->remarks)
        if (remark->is_repeat)
            words_add(&lines,
                      markup_sentence(
                          arena, markup_text(arena, arena_concat(arena, "By the authors' choice, ",
                                                                 remark->text, NULL))));
    return lines;
}

static Words list_evidence(Arena *arena, const Study *study) {
    Words items = {.arena = arena};
    EACH (file, study->evidence)
        words_add(&items, arena_printf(arena, "%s, SHA-256 `%.*s`", markup_code(arena, file->name),
                                       DIGEST_SHOWN, file->sha256(file->file)));
    return items;
}

static const char *describe_timing(Arena *arena, const Node *method) {
    static const char *const keys[][2] = {{"statistic", "Statistic: "},
                                          {"rounds", "Rounds: "},
                                          {"warmup", "Warm-up runs: "},
                                          {"timer", "Timer: "}};
    static const char *const flags[][3] = {{"interleaved", "Not interleaved", "Interleaved"},
                                           {"synchronized", "Not synchronized", "Synchronized"}};
    Words sentences = {.arena = arena};
    add_sentence(&sentences, "", prose(arena, method, "includes"));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        add_sentence(&sentences, keys[i][1], markup_text(arena, node_get_text(method, keys[i][0])));
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (node_get(method, flags[i][0]))
            add_sentence(&sentences, "", flags[i][1 + word_is_true(node_get(method, flags[i][0]))]);
    add_sentence(&sentences, "", prose(arena, method, "notes"));
    return joined(&sentences, 1);
}

static const char *describe_scoring(Arena *arena, const Node *method) {
    Words sentences = {.arena = arena};
    add_sentence(&sentences, "", prose(arena, method, "data"));
    add_sentence(&sentences, "Reference: ", prose(arena, method, "reference"));
    add_sentence(&sentences, "", prose(arena, method, "notes"));
    return joined(&sentences, 1);
}

static void put_procedure(Arena *arena, Node *list, const Study *study) {
    Facts facts = {0};
    add_fact(arena, &facts, "Timing", describe_timing(arena, study->speed.method));
    add_fact(arena, &facts, "Quality", describe_scoring(arena, study->quality.method));
    add_fact(arena, &facts, "To reproduce", describe_rerun(arena, study));
    put_facts(arena, list, facts);
    Sayings sayings = {0};
    EACH (workload, study->workloads)
        if (workload->gated && workload->name.note)
            sayings_add(arena, &sayings,
                        markup_sentence(arena, markup_in_item(arena, workload->name.note, 2)),
                        reason_quoted(arena, workload->name.label));
    markup_add_entry(arena, list, "Workloads", NULL, sayings_as_items(arena, sayings));
}

static void put_recipe(Arena *arena, Node *list, const Study *study) {
    const Node *recipe = node_get(study->root, "recipe");
    Facts common = {0};
    EACH (variant, study->variants)
        if (variant->recipe && !common.count)
            common = read_recipe(arena, recipe, markup_clause);
    markup_add_entry(arena, list, "Recipe", markup_sentence(arena, prose(arena, recipe, "summary")),
                     (Words){0});
    put_facts(arena, list, read_recipe(arena, recipe, in_entry));
    markup_add_entry(arena, list, "Variants", NULL, list_variants(arena, study, common));
}

static void put_environment(Arena *arena, Node *list, const Study *study) {
    Facts facts = {0};
    put_items(arena, list, "Hardware", list_hardware(arena, study));
    add_fact(arena, &facts, "Date", study->date);
    add_fact(arena, &facts, "Code", describe_source(arena, study));
    add_fact(arena, &facts, "Source",
             describe_url(arena, node_get_text(node_get(study->root, "source"), "url")));
    put_facts(arena, list, facts);
    put_items(arena, list, "Results files", list_evidence(arena, study));
}

void section_put_method(const View *view, Node *variables) {
    static const struct {
        const char *key;
        void (*put)(Arena *arena, Node *list, const Study *study);
    } topics[] = {{"recipe_facts", put_recipe},
                  {"procedure", put_procedure},
                  {"environment", put_environment}};
    Arena *arena = view->arena;
    Node *all = markup_begin_list(arena, variables, "setup");
    markup_add_entry(arena, all, "Subject",
                     markup_sentence(arena, markup_text(arena, view->study->subject)), (Words){0});
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        Node *list = markup_begin_list(arena, variables, topics[i].key);
        topics[i].put(arena, list, view->study);
        markup_end_list(arena, variables, topics[i].key);
        NODE_EACH_ITEM (entry, list)
            node_append(arena, all, entry);
    }
    Words rules = list_rules(view);
    put_items(arena, all, "Rules", rules);
    markup_end_list(arena, variables, "setup");
    markup_put_list(arena, variables, "rules", rules);
    node_put_text(arena, variables, "reproduce", describe_rerun(arena, view->study));
}
