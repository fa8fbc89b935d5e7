/* Plans a record from tools' results: which of them count, their workloads, metrics and rows. */
#include "compare/plan.h"

#include "base/number.h"
#include "study/name.h"
#include "study/unit.h"

/* The tasks that have one of these are judged by the mean of the first that each has. */
static const char *const shares[] = {"exact_match", "acc_norm", "acc"};

typedef LIST_OF(Result *) Bucket;

typedef struct {
    GHashTable *by_key;
    LIST_OF(Bucket *) all; /* in the order of their first results */
} Buckets;

static void put_in_bucket(Arena *arena, Buckets *buckets, const char *key, Result *result) {
    buckets->by_key = buckets->by_key ? buckets->by_key : arena_table(arena);
    Bucket *bucket = g_hash_table_lookup(buckets->by_key, key);
    if (!bucket) {
        bucket = *LIST_PUSH(arena, buckets->all) = ARENA_NEW(arena, Bucket, 1);
        g_hash_table_insert(buckets->by_key, (char *)key, bucket);
    }
    *LIST_PUSH(arena, *bucket) = result;
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static size_t share_rank(const char *field) {
    size_t rank = 0, length = strcspn(field, ",");
    while (rank < G_N_ELEMENTS(shares) &&
           !(strlen(shares[rank]) == length && g_str_has_prefix(field, shares[rank])))
        rank++;
    return rank;
}

/* Whatever their filters. */
static bool have_one_metric(const Result *a, const Result *b) {
    size_t length = strcspn(a->headline->field, ",");
    return length == strcspn(b->headline->field, ",") &&
           strncmp(a->headline->field, b->headline->field, length) == 0;
}

/* A file of examples without lm-eval's date in its name may be called after its task, or after its
 * variant. It is the former if a side has more than that one evaluation. */
static void name_examples(Arena *arena, Results results) {
    const Result *last = NULL;
    bool has_several = false;
    EACH (result, results)
        if (!result->headline->is_speed) {
            has_several |= last && last->side == result->side;
            last = result;
        }
    EACH (result, results)
        if (has_several && !result->name && result->catalogue->has_examples) {
            g_autofree char *name = g_path_get_basename(result->file);
            const char *task =
                g_str_has_prefix(name, "samples_") ? name + strlen("samples_") : name;
            result->name = arena_strndup(arena, task, strcspn(task, "."));
        }
}

/* Whether every side that has the task's summary has the examples of all that it stands for, of one
 * run. */
static bool has_all_examples(Bucket task) {
    const char *field = NULL;
    EACH (result, task) {
        const Result *own = *result;
        size_t files = own->entry->is_group;
        EACH (other, task)
            files += (*other)->catalogue->has_examples && (*other)->side == own->side &&
                     strcmp((*other)->name, own->name) == 0 && have_one_metric(own, *other);
        if (own->catalogue->has_examples)
            field = field ? field : own->headline->field;
        if (files != 1 ||
            (own->catalogue->has_examples && strcmp(field, own->headline->field) != 0))
            return false;
    }
    return field;
}

/* A group stands for its members, and results per example are preferred to their summary. */
static void choose_tasks(Plan *plan, Results results) {
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (result, results)
        if (result->entry->group)
            g_hash_table_insert(groups, (char *)result->entry->name, (char *)result->entry->group);
    Buckets tasks = {0};
    EACH (result, results) {
        result->task = result->name;
        for (size_t i = g_hash_table_size(groups);
             i > 0 && result->task && g_hash_table_contains(groups, result->task); i--)
            result->task = g_hash_table_lookup(groups, result->task);
        if (result->task)
            words_add(&plan->names, result->task);
        result->is_left_out = result->task && plan_is_said(plan, SAID_IGNORE, result->task);
        if (result->task && !result->headline->is_speed)
            put_in_bucket(plan->arena, &tasks, result->task, result);
    }
    EACH (task, tasks.all) {
        bool by_examples = has_all_examples(**task);
        EACH (result, **task) {
            bool has_summary = false;
            EACH (other, **task)
                has_summary |=
                    !(*other)->catalogue->has_examples && (*other)->side == (*result)->side;
            (*result)->is_left_out |=
                (*result)->catalogue->has_examples
                    ? !by_examples && has_summary
                    : by_examples || strcmp((*result)->name, (*result)->task) != 0;
        }
    }
}

static const WorkFact *fact_of(const ListedEntry *entry, size_t index) {
    return index < entry->setup.count ? &entry->setup.items[index]
           : index - entry->setup.count < entry->work.count
               ? &entry->work.items[index - entry->setup.count]
               : NULL;
}

static const WorkFact *find_fact(const ListedEntry *entry, const char *name) {
    const WorkFact *fact = NULL;
    for (size_t i = 0; (fact = fact_of(entry, i)) && strcmp(fact->name, name) != 0;)
        i++;
    return fact;
}

/* The settings that one side ran a test under several values of. Those that sound runs only nearly
 * share, such as a number of tokens, count only if nothing else differs. */
static Words swept_settings(Arena *arena, Bucket test) {
    Words exact = {.arena = arena}, near = {.arena = arena};
    const Result *first = NULL;
    EACH (result, test) {
        first = first && first->side == (*result)->side ? first : *result;
        const WorkFact *fact = NULL;
        for (size_t i = 0; (fact = fact_of((*result)->entry, i)); i++) {
            const WorkFact *other = find_fact(first->entry, fact->name);
            if (other && work_facts_differ(fact, other))
                words_add_once(fact->amount > 0 ? &near : &exact, fact->name);
        }
    }
    return exact.count ? exact : near;
}

static bool is_same_setting(const Result *a, const Result *b, Words settings) {
    EACH (name, settings) {
        const WorkFact *own = find_fact(a->entry, *name), *other = find_fact(b->entry, *name);
        if (own && other ? work_facts_differ(own, other) : own != other)
            return false;
    }
    return true;
}

/* Runs with the same settings are repeats. Others are workloads of their own. */
static void name_workloads(Plan *plan, Bucket test) {
    Arena *arena = plan->arena;
    Words settings =
        test.items[0]->catalogue->has_examples ? (Words){0} : swept_settings(arena, test);
    Bucket firsts = {0};
    EACH (result, test) {
        const Result *like = NULL;
        EACH (first, firsts)
            like = !like && is_same_setting(*result, *first, settings) ? *first : like;
        if (like) {
            (*result)->workload = like->workload;
            continue;
        }
        *LIST_PUSH(arena, firsts) = *result;
        Words parts = {.arena = arena};
        if ((*result)->task)
            words_add(&parts, (*result)->task);
        EACH (name, settings) {
            const WorkFact *fact = find_fact((*result)->entry, *name);
            words_add(&parts, arena_printf(arena, "%s %s", *name, fact ? fact->text : "unstated"));
        }
        const char *label = words_join(&parts, ", ", ", ");
        (*result)->workload =
            parts.count ? plan_declare(plan, &plan->workloads, label, label) : NULL;
    }
}

static bool has_one_model(Plan *plan, Bucket test) {
    for (size_t i = 1; i < test.count; i++) {
        const Result *a = test.items[i - 1], *b = test.items[i];
        if (a->side != b->side || !a->entry->model || !b->entry->model ||
            strcmp(a->entry->model, b->entry->model) == 0)
            continue;
        findings_add(plan->findings, CODE_AMBIGUOUS_NAME, plan_span(plan, b->file),
                     "%s has results of two models: \"%s\" and \"%s\"", a->variant->label,
                     text_excerpt(plan->arena, a->entry->model),
                     text_excerpt(plan->arena, b->entry->model));
        findings_help(plan->findings, "to compare those two: studygate compare %s%s%s",
                      shell_word(plan->arena, a->file), a->file == b->file ? "" : " ",
                      a->file == b->file ? "" : shell_word(plan->arena, b->file));
        return false;
    }
    return true;
}

/* hyperfine's one command is the variant itself. Several on one side are its workloads. */
static void forget_lone_commands(Results results) {
    bool has_several = false;
    const Result *last = NULL;
    EACH (result, results)
        if (result->catalogue->names_variants) {
            has_several |=
                last && last->side == result->side && g_strcmp0(last->task, result->task) != 0;
            last = result;
        }
    EACH (result, results)
        if (result->catalogue->names_variants && !has_several)
            result->task = NULL;
}

static int compare_sides(const void *left, const void *right) {
    const Result *a = *(Result *const *)left, *b = *(Result *const *)right;
    return a->side != b->side ? COMPARE(a->side, b->side) : COMPARE(a, b);
}

static bool find_workloads(Plan *plan, Results results) {
    Buckets tests = {0};
    forget_lone_commands(results);
    EACH (result, results)
        if (!result->is_left_out)
            put_in_bucket(plan->arena, &tests,
                          arena_printf(plan->arena, "%s\n%s\n%s", result->catalogue->tool,
                                       or_empty(result->task),
                                       result->hardware ? result->hardware->id : ""),
                          result);
    EACH (test, tests.all) {
        qsort((*test)->items, (*test)->count, sizeof(Result *), compare_sides);
        if (!has_one_model(plan, **test))
            return false;
        name_workloads(plan, **test);
    }
    return true;
}

/* Times are told apart by their device. An evaluation's own device only names a lone one. */
static void find_hardware(Plan *plan, Results results) {
    const char *other = NULL;
    EACH (result, results) {
        const char *device = result->entry->device;
        if (device && result->headline->is_speed)
            result->hardware = plan_declare(plan, &plan->hardware, device, device);
        other = other ? other : device;
        plan->subject = plan->subject ? plan->subject : result->entry->model;
    }
    if (other && plan->hardware.all.count == 0)
        plan_declare(plan, &plan->hardware, other, other);
    EACH (result, results)
        result->hardware = plan->hardware.all.count > 1 ? result->hardware : NULL;
}

/* Each tool's, if all its results state the same. */
static void find_software(Plan *plan, Bucket of_tool) {
    const char *software = of_tool.items[0]->entry->software;
    EACH (result, of_tool)
        if (!software || g_strcmp0(software, (*result)->entry->software) != 0)
            return;
    g_auto(GStrv) parts = g_strsplit(software, ", ", -1);
    for (char **part = parts; *part; part++) {
        const char *space = strrchr(*part, ' ');
        const char *name = space ? arena_strndup(plan->arena, *part, (size_t)(space - *part))
                                 : of_tool.items[0]->catalogue->tool;
        plan_declare(plan, &plan->software, name, name)->version =
            arena_strdup(plan->arena, space ? space + 1 : *part);
    }
}

/* NULL for a figure that is not read. A headline such as "samples_ts" is called by its kind. */
static Declared *metric_of(Plan *plan, const Result *result, const ListedFigure *figure) {
    Arena *arena = plan->arena;
    bool is_headline = figure == result->headline;
    if (!is_headline && !(figure->is_speed && result->headline->is_speed))
        return NULL;
    const char *name = figure->field, *id = name;
    bool is_share = g_strcmp0(figure->unit, "fraction") == 0;
    Better better = plan_is_said(plan, SAID_HIGHER, name)  ? BETTER_HIGHER
                    : plan_is_said(plan, SAID_LOWER, name) ? BETTER_LOWER
                                                           : figure->better;
    words_add_once(&plan->names, name);
    if (plan_is_said(plan, SAID_IGNORE, name) || (!better && !is_headline))
        return NULL;
    if (!better) {
        findings_add(plan->findings, CODE_BAD_VALUE, plan_span(plan, NULL),
                     "nothing says which way is better for \"%s\"", text_excerpt(arena, name));
        findings_help(plan->findings, "%s; or --lower, or --ignore",
                      plan_command_with(plan, "--higher", name));
        return NULL;
    }
    if (is_share && share_rank(name) < G_N_ELEMENTS(shares)) {
        name = id = "score";
    } else if (figure->is_speed && is_headline && !known_metric_in(name)) {
        id = unit_is_rate(figure->unit) ? "throughput" : "time";
        name = arena_concat(arena, result->catalogue->tool, " ", id, NULL);
    } else if (!figure->is_speed) {
        name = id = arena_strndup(arena, name, strcspn(name, ","));
    }
    Declared *metric = plan_declare(plan, &plan->metrics, name,
                                    arena_adopt(arena, g_ascii_strdown(id, -1), g_free));
    metric->label = id;
    metric->unit = metric->unit ? metric->unit : is_share ? "%" : figure->unit;
    metric->better = better;
    metric->is_speed = figure->is_speed;
    if (is_headline && metric->treatment == WATCHED) {
        metric->treatment = JUDGED;
        metric->first_workload = result->workload;
    }
    if (strcmp(name, "score") == 0 && metric->first_workload != result->workload)
        metric->treatment = JUDGED_BY_MEAN;
    return metric;
}

static const char *where_text(Arena *arena, const Node *where) {
    Words pairs = {.arena = arena};
    NODE_EACH_PAIR (pair, where)
        words_add(&pairs, arena_printf(arena, "%s: %s", yaml_text(arena, pair->key->text),
                                       yaml_text(arena, or_empty(node_text(pair->value)))));
    return pairs.count ? arena_printf(arena, ", where: {%s}", words_join(&pairs, ", ", ", ")) : "";
}

/* The keys that the result's row has, but for its files, names and fields. */
static const char *row_keys(Arena *arena, const Result *result) {
    const Declared *workload = result->workload;
    bool is_implied = !workload || (g_strcmp0(workload->label, result->entry->name) == 0 &&
                                    !result->catalogue->names_variants);
    return arena_printf(
        arena, "variant: %s%s%s%s%s%s, tool: %s%s", yaml_text(arena, result->variant->id),
        result->variant->sides > 1 ? arena_printf(arena, ", build: %zu", result->build) : "",
        result->hardware ? ", hardware: " : "",
        result->hardware ? yaml_text(arena, result->hardware->id) : "",
        is_implied ? "" : ", workload: ", is_implied ? "" : yaml_text(arena, workload->id),
        result->catalogue->tool, where_text(arena, result->entry->where));
}

/* A metric that is not called as its fields are. */
typedef struct {
    const Declared *metric;
    Words fields;
} Renaming;

/* What one row reads. */
typedef struct {
    Words files, names;
    size_t offered; /* the entries that it would read of its files, if it named none */
    bool has_member;
    LIST_OF(Renaming) renamings;
    bool has_speed, has_quality;
} RowReads;

static void add_field(Arena *arena, RowReads *reads, const Declared *metric, const char *field) {
    EACH (renaming, reads->renamings)
        if (renaming->metric == metric) {
            words_add_once(&renaming->fields, field);
            return;
        }
    *LIST_PUSH(arena, reads->renamings) = (Renaming){metric, {.arena = arena}};
    add_field(arena, reads, metric, field);
}

static int compare_shares(const void *left, const void *right) {
    return COMPARE(share_rank(*(const char *const *)left), share_rank(*(const char *const *)right));
}

static const char *fields_text(Arena *arena, const RowReads *reads) {
    Words pairs = {.arena = arena};
    EACH (renaming, reads->renamings) {
        qsort(renaming->fields.items, renaming->fields.count, sizeof(char *), compare_shares);
        words_add(&pairs, arena_printf(arena, "%s: %s", yaml_text(arena, renaming->metric->id),
                                       yaml_texts(renaming->fields)));
    }
    return pairs.count ? arena_printf(arena, ", fields: {%s}", words_join(&pairs, ", ", ", ")) : "";
}

static void add_result(Plan *plan, RowReads *reads, const Result *result) {
    if (reads->files.count == 0 || reads->files.items[reads->files.count - 1] != result->file) {
        words_add(&reads->files, result->file);
        EACH (entry, result->catalogue->entries)
            reads->offered += !entry->group && !where_excludes(result->entry->where, entry->where);
    }
    reads->has_member |= result->entry->group != NULL;
    if (result->entry->name)
        words_add_once(&reads->names, result->entry->name);
    EACH (figure, result->entry->figures) {
        Declared *metric = metric_of(plan, result, figure);
        if (!metric)
            continue;
        *(metric->is_speed ? &reads->has_speed : &reads->has_quality) = true;
        if (!id_fits_name(plan->arena, metric->id, figure->field))
            add_field(plan->arena, reads, metric, figure->field);
        plan_add_value(plan, result->variant, metric,
                       result->hardware ? result->hardware->id : NULL,
                       result->workload ? result->workload->id : NULL,
                       arena_printf(plan->arena, "%zu", result->build));
    }
}

static void add_row(Plan *plan, Bucket results, const char *embedded) {
    Arena *arena = plan->arena;
    RowReads reads = {.files.arena = arena, .names.arena = arena};
    EACH (result, results)
        add_result(plan, &reads, *result);
    bool needs_names =
        reads.names.count > 0 && (reads.has_member || reads.offered != results.count);
    const char *row = arena_concat(
        arena, row_keys(arena, results.items[0]), ", ",
        embedded ? embedded : plan_point_at(plan, reads.files), needs_names ? ", name: " : "",
        needs_names ? yaml_texts(reads.names) : "", fields_text(arena, &reads), NULL);
    if (reads.has_speed)
        words_add(&plan->speed_rows, row);
    if (reads.has_quality)
        words_add(&plan->quality_rows, row);
}

/* "lm-eval (12 tasks)" */
static const char *describe_tool(Arena *arena, Bucket of_tool) {
    g_autoptr(GHashTable) workloads = g_hash_table_new(NULL, NULL);
    EACH (result, of_tool)
        g_hash_table_add(workloads, (Declared *)(*result)->workload);
    const Result *first = of_tool.items[0];
    guint count = g_hash_table_size(workloads);
    return count < 2 ? first->catalogue->tool
                     : arena_printf(arena, "%s (%u %s)", first->catalogue->tool, count,
                                    first->headline->is_speed ? "tests" : "tasks");
}

bool plan_results(Plan *plan, Results results, const char *embedded) {
    Arena *arena = plan->arena;
    name_examples(arena, results);
    choose_tasks(plan, results);
    find_hardware(plan, results);
    if (!find_workloads(plan, results))
        return false;
    Buckets rows = {0}, tools = {0};
    EACH (result, results)
        if (!result->is_left_out) {
            put_in_bucket(arena, &rows, row_keys(arena, result), result);
            put_in_bucket(arena, &tools, result->catalogue->tool, result);
        }
    EACH (row, rows.all)
        add_row(plan, **row, embedded);
    Words read = {.arena = arena};
    EACH (tool, tools.all) {
        words_add(&read, describe_tool(arena, **tool));
        find_software(plan, **tool);
    }
    words_add(&plan->reading, arena_printf(arena, "Read %s.", words_join(&read, ", ", " and ")));
    return plan->findings->count == 0;
}
