/* Hardware and workloads: the two sides of a cell. */
#include "study/load/loader.h"

static const char *software_name(Arena *arena, const Pair *software) {
    const char *version = node_text(software->value);
    return version ? arena_concat(arena, software->key->text, " ", version, NULL)
                   : software->key->text;
}

static const char *describe_stack(Arena *arena, const Node *software) {
    Words parts = {.arena = arena};
    NODE_EACH_PAIR (pair, software)
        words_add(&parts, software_name(arena, pair));
    return parts.count ? words_join(&parts, ", ", ", ") : NULL;
}

static bool has_own_label(const Hardware *hardware) {
    const char *label = node_get_text(hardware->name.node, "label");
    return label && *label;
}

static int compare_devices(const void *left, const void *right) {
    return strcmp((*(Hardware *const *)left)->device, (*(Hardware *const *)right)->device);
}

/* Twins share a device. Each is named by the software that not all of them have, except that the
 * only gated one keeps the plain name. */
static void label_twins(Arena *arena, Hardware **twins, size_t count) {
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    size_t gated = 0;
    for (size_t i = 0; i < count; i++) {
        gated += twins[i]->gated;
        NODE_EACH_PAIR (pair, twins[i]->software) {
            const char *name = software_name(arena, pair);
            size_t so_far = GPOINTER_TO_SIZE(g_hash_table_lookup(owners, name));
            g_hash_table_insert(owners, (char *)name, GSIZE_TO_POINTER(so_far + 1));
        }
    }
    for (size_t i = 0; i < count; i++) {
        Words own = {.arena = arena};
        NODE_EACH_PAIR (pair, twins[i]->software) {
            const char *name = software_name(arena, pair);
            if (GPOINTER_TO_SIZE(g_hash_table_lookup(owners, name)) < count)
                words_add(&own, name);
        }
        if (own.count > 0 && !has_own_label(twins[i]) && !(gated == 1 && twins[i]->gated))
            twins[i]->name.label =
                arena_printf(arena, "%s (%s)", twins[i]->device, words_join(&own, ", ", ", "));
    }
}

static void label_hardware(Loader *loader) {
    size_t count = loader->study->hardware.count;
    Hardware **sorted = ARENA_NEW(loader->arena, Hardware *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &loader->study->hardware.items[i];
    qsort(sorted, count, sizeof(Hardware *), compare_devices);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_devices(&sorted[first], &sorted[end]) == 0)
            end++;
        if (end - first > 1)
            label_twins(loader->arena, sorted + first, end - first);
    }
    names_separate_labels(loader, &loader->hardware);
}

static bool is_cpu(const Hardware *hardware) {
    static const char *const names[] = {"cpu",          "xeon",   "epyc",     "ryzen",
                                        "threadripper", "core i", "core(tm)", "graviton",
                                        "neoverse",     "cortex"};
    /* "GH200 (Grace CPU + H100)" is a GPU. */
    if (strchr(hardware->device, '+') || strcasestr(hardware->device, "gpu"))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (strcasestr(hardware->device, names[i]))
            return true;
    return false;
}

/* "CUDA events" and "cudaEventRecord" do. "prevents" and "no events" do not. */
static bool names_events(const char *timer) {
    return timer && g_regex_match_simple("(?<!pr)event(?!ual)", timer, G_REGEX_CASELESS, 0) &&
           !g_regex_match_simple("\\b(no|not|without) (\\S+ )?events?", timer, G_REGEX_CASELESS, 0);
}

/* A GPU runs on after its call has returned. Its own events know when it is done. */
static const Span *find_unsynchronized(const Study *study, const Hardware *hardware) {
    const Node *method = node_get(node_get(study->root, "speed"), "method");
    const Node *answer = node_get(method, "synchronized");
    bool waits =
        !word_is_false(answer) || is_cpu(hardware) || names_events(node_get_text(method, "timer"));
    return waits ? NULL : &answer->span;
}

void load_hardware(Loader *loader) {
    Study *study = loader->study;
    const Node *declared = node_get(study->root, "hardware");
    loader->hardware = (Names){.kind = "hardware", .incomplete = node_pair_count(declared) == 0};
    study->hardware.items = ARENA_NEW(loader->arena, Hardware, node_pair_count(declared));
    NODE_EACH_PAIR (pair, declared) {
        Hardware *hardware = &study->hardware.items[study->hardware.count++];
        names_add(loader, &loader->hardware, &hardware->name, pair);
        const char *device = node_get_text(pair->value, "device");
        hardware->device = device ? device : hardware->name.id;
        if (!has_own_label(hardware))
            hardware->name.label = hardware->device;
        hardware->software = node_get(pair->value, "software");
        hardware->stack = describe_stack(loader->arena, hardware->software);
        hardware->gated = !word_is_false(node_get(pair->value, "gate"));
        hardware->unsynchronized = find_unsynchronized(study, hardware);
    }
    label_hardware(loader);
}

void load_workloads(Loader *loader) {
    Study *study = loader->study;
    const Node *declared = node_get(study->root, "workloads");
    loader->workloads = (Names){.kind = "workload",
                                .incomplete = loader->misshapen && !node_is(declared, NODE_MAP)};
    study->workloads.items = ARENA_NEW(loader->arena, Workload, node_pair_count(declared));
    NODE_EACH_PAIR (pair, declared) {
        Workload *workload = &study->workloads.items[study->workloads.count++];
        names_add(loader, &loader->workloads, &workload->name, pair);
        workload->gated = !word_is_false(node_get(pair->value, "gate"));
    }
    names_separate_labels(loader, &loader->workloads);
}
