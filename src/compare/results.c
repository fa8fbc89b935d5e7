/* Plans a record from tools' results: which of them count, their workloads, metrics and rows. */
#include "compare/plan.h"

#include "base/keyed.h"
#include "study/name.h"
#include "study/unit.h"

/* The tasks that have one of these are judged by the mean of the first that each has. */
static const char *const shares[] = {"exact_match", "acc_norm", "acc", NULL};

typedef LIST_OF(Result *) Bucket;

typedef KEYED_LIST_OF(Bucket) Buckets;

static void put_in_bucket(Arena *arena, Buckets *buckets, const char *key, Result *result) {
    Bucket *bucket = KEYED_ITEM(arena, *buckets, key);
    *LIST_PUSH(arena, *bucket) = result;
}

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* A field without lm-eval's filter: "acc" of "acc,none". */
static const char *bare_field(Arena *arena, const ListedFigure *figure) {
    return arena_strndup(arena, figure->field, strcspn(figure->field, figure->is_speed ? "" : ","));
}

static bool is_share(const char *field) {
    return g_strv_contains(shares, field);
}

/* Whether a side has more than one evaluation, or more than one command. */
static bool has_several(Results results, bool of_commands) {
    const Result *last = NULL;
    EACH (result, results)
        if (of_commands ? result->catalogue->names_variants : !result->headline->is_speed) {
            if (last && last->side == result->side &&
                (!of_commands || g_strcmp0(last->name, result->name) != 0))
                return true;
            last = result;
        }
    return false;
}

/* A lone command of hyperfine is the variant itself, and several are its workloads. Likewise, a
 * file of examples that names no task is called after its variant if it is alone, and else after
 * its task. */
static void name_results(Arena *arena, Results results) {
    bool has_commands = has_several(results, true), has_tasks = has_several(results, false);
    g_autoptr(GRegex) around =
        g_regex_new("^(.*/)?(samples_)?|(_\\d{4}-\\d\\d-\\d\\dT|\\.)[^/]*$", G_REGEX_RAW, 0, NULL);
    EACH (result, results)
        if (result->catalogue->names_variants && !has_commands)
            result->name = NULL;
        else if (result->catalogue->has_examples && !result->name && has_tasks)
            result->name = arena_adopt(
                arena, g_regex_replace_literal(around, result->file, -1, 0, "", 0, NULL), g_free);
}

/* Whether every side that has the task's summary has the examples of all that it stands for, of one
 * run. A second summary is of a run that the examples would hide. */
static bool has_all_examples(Arena *arena, Bucket task) {
    const char *field = NULL;
    EACH (result, task) {
        const Result *own = *result;
        const char *metric = bare_field(arena, own->headline);
        size_t files = own->entry->is_group, summaries = 0;
        EACH (other, task)
            if ((*other)->side == own->side && strcmp((*other)->name, own->name) == 0) {
                bool has_examples = (*other)->catalogue->has_examples;
                files += has_examples && strcmp(metric, bare_field(arena, (*other)->headline)) == 0;
                summaries += !has_examples;
            }
        if (own->catalogue->has_examples)
            field = field ? field : own->headline->field;
        if (files != 1 || summaries > 1 ||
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
    EACH (task, tasks) {
        bool by_examples = has_all_examples(plan->arena, *task);
        EACH (result, *task) {
            bool has_summary = false;
            EACH (other, *task)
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
        const char *help =
            arena_printf(plan->arena, "to compare those two: studygate compare %s %s",
                         shell_word(plan->arena, a->file),
                         a->file == b->file ? "" : shell_word(plan->arena, b->file));
        return plan_refuse(plan, CODE_AMBIGUOUS_NAME, file_span(plan->arena, b->file), help,
                           "%s has results of two models: \"%s\" and \"%s\"", a->variant->label,
                           text_excerpt(plan->arena, a->entry->model),
                           text_excerpt(plan->arena, b->entry->model));
    }
    return true;
}

/* A selector reads one run of a file, so those that were appended to it cannot be samples. */
static bool has_own_files(Plan *plan, Bucket test) {
    for (size_t i = 1; i < test.count; i++) {
        const Result *own = test.items[i];
        for (size_t j = i; j-- > 0 && test.items[j]->file == own->file;)
            if (own->entry->where && test.items[j]->side == own->side &&
                test.items[j]->workload == own->workload)
                return plan_refuse(
                    plan, CODE_AMBIGUOUS_NAME, file_span(plan->arena, own->file),
                    "give each run a file of its own, as split -l 1 does with JSON Lines",
                    "this file holds several runs with the same settings");
    }
    return true;
}

static bool find_workloads(Plan *plan, Results results) {
    Buckets tests = {0};
    EACH (result, results)
        if (!result->is_left_out)
            put_in_bucket(plan->arena, &tests,
                          arena_printf(plan->arena, "%s\n%s\n%s", result->catalogue->tool,
                                       or_empty(result->task),
                                       result->hardware ? result->hardware->id : ""),
                          result);
    EACH (test, tests) {
        name_workloads(plan, *test);
        if (!has_one_model(plan, *test) || !has_own_files(plan, *test))
            return false;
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
        if (!node_find(plan->software, name))
            node_put_text(plan->arena, plan->software, name,
                          arena_strdup(plan->arena, space ? space + 1 : *part));
    }
}

/* Other shares would only repeat the score, and the examples' other figures are no results. */
static bool is_watched(const Result *result, const ListedFigure *figure, const char *field) {
    return figure->is_speed == result->headline->is_speed && !is_share(field) &&
           !result->catalogue->has_examples;
}

/* NULL for a figure that is not read. A headline such as "samples_ts" is called by its kind. */
static Declared *metric_of(Plan *plan, const Result *result, const ListedFigure *figure) {
    Arena *arena = plan->arena;
    const char *field = bare_field(arena, figure), *name = field, *id = field;
    bool is_headline = figure == result->headline;
    bool is_fraction = g_strcmp0(figure->unit, "fraction") == 0;
    if (!is_headline && !is_watched(result, figure, field))
        return NULL;
    Better better = plan_is_said(plan, SAID_HIGHER, field)  ? BETTER_HIGHER
                    : plan_is_said(plan, SAID_LOWER, field) ? BETTER_LOWER
                                                            : figure->better;
    words_add_once(&plan->names, field);
    if (plan_is_said(plan, SAID_IGNORE, field) || (!better && !is_headline))
        return NULL;
    if (!better) {
        plan_refuse(plan, CODE_BAD_VALUE, plan->nowhere,
                    plan_command_with(plan, "--higher", field, "; or --lower, or --ignore"),
                    "nothing says which way is better for \"%s\"", text_excerpt(arena, field));
        return NULL;
    }
    bool is_score = is_fraction && is_share(field);
    if (is_score) {
        name = id = "score";
    } else if (figure->is_speed && is_headline && !known_metric_in(field)) {
        id = unit_is_rate(figure->unit) ? "throughput" : "time";
        name = arena_concat(arena, result->catalogue->tool, " ", id, NULL);
    }
    Declared *metric = plan_declare(plan, &plan->metrics, name, id);
    metric->label = id;
    metric->unit = metric->unit ? metric->unit : is_fraction ? "%" : figure->unit;
    metric->better = better;
    metric->is_speed = figure->is_speed;
    if (!id_fits_name(arena, metric->id, field))
        words_add_once(&metric->fields, field);
    if (is_headline && metric->treatment == WATCHED) {
        metric->treatment = JUDGED;
        metric->first_workload = result->workload;
    }
    if (is_score && metric->first_workload != result->workload)
        metric->treatment = JUDGED_BY_MEAN;
    return metric;
}

/* The result's row, but for its files, names and fields. */
static Node *row_keys(Arena *arena, const Result *result) {
    const Declared *workload = result->workload;
    Node *row = node_new(arena, NODE_MAP);
    node_put_text(arena, row, "variant", result->variant->id);
    if (result->variant->sides > 1)
        node_put_text(arena, row, "build", arena_printf(arena, "%zu", result->build));
    if (result->hardware)
        node_put_text(arena, row, "hardware", result->hardware->id);
    if (workload &&
        (g_strcmp0(workload->label, result->entry->name) != 0 || result->catalogue->names_variants))
        node_put_text(arena, row, "workload", workload->id);
    node_put_text(arena, row, "tool", result->catalogue->tool);
    node_put(arena, row, "where", result->entry->where);
    return row;
}

/* Their metrics are declared first, so that each row has all of a metric's fields. */
static void add_row(Plan *plan, Bucket results, const Source *source) {
    Arena *arena = plan->arena;
    Node *row = row_keys(arena, results.items[0]), *fields = node_new(arena, NODE_MAP);
    Words files = {.arena = arena}, names = {.arena = arena};
    size_t offered = 0; /* the entries that it would read of its files, if it named none */
    bool has_member = false, has_kind[2] = {false};
    EACH (item, results) {
        const Result *result = *item;
        if (files.count == 0 || files.items[files.count - 1] != result->file) {
            words_add(&files, result->file);
            EACH (entry, result->catalogue->entries)
                offered +=
                    !entry->group && !where_excludes(arena, result->entry->where, entry->where);
        }
        has_member |= result->entry->group != NULL;
        if (result->entry->name)
            words_add_once(&names, result->entry->name);
        EACH (figure, result->entry->figures) {
            const Declared *metric = metric_of(plan, result, figure);
            if (!metric)
                continue;
            has_kind[metric->is_speed] = true;
            if (!node_find(fields, metric->id))
                node_put(arena, fields, metric->id, node_of_words(metric->fields));
            plan_add_value(plan, result->variant, metric,
                           result->hardware ? result->hardware->id : NULL,
                           result->workload ? result->workload->id : NULL,
                           arena_printf(arena, "%zu", result->build));
        }
    }
    plan_point_at(plan, row, files, source->text, source->length);
    if (has_member || offered != results.count)
        node_put(arena, row, "name", node_of_words(names));
    node_put(arena, row, "fields", fields);
    for (int is_speed = 0; is_speed < 2; is_speed++)
        if (has_kind[is_speed])
            *LIST_PUSH(arena, plan->rows[is_speed]) = row;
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

bool plan_results(Plan *plan, Results results, const Source *source) {
    Arena *arena = plan->arena;
    name_results(arena, results);
    choose_tasks(plan, results);
    find_hardware(plan, results);
    if (!find_workloads(plan, results))
        return false;
    Buckets rows = {0}, tools = {0};
    EACH (result, results)
        if (!result->is_left_out) {
            EACH (figure, result->entry->figures)
                metric_of(plan, result, figure);
            put_in_bucket(arena, &rows, yaml_flow(arena, row_keys(arena, result)), result);
            put_in_bucket(arena, &tools, result->catalogue->tool, result);
        }
    EACH (row, rows)
        add_row(plan, *row, source);
    Words read = {.arena = arena};
    EACH (tool, tools) {
        words_add(&read, describe_tool(arena, *tool));
        find_software(plan, *tool);
    }
    words_add(&plan->reading, arena_printf(arena, "Read %s.", words_join(&read, ", ", " and ")));
    return plan->findings->count == 0;
}
