/* What lm-eval and lighteval say of a task: its group, its examples, and the tasks beside it. */
#include "evidence/reading.h"

static const Node *members_of(const Node *run, const char *group) {
    return node_get(node_get(run, "group_subtasks"), group);
}

/* lighteval's "mmlu:anatomy|5" is in "mmlu:_average|5". */
const char *task_group(Arena *arena, const Node *run, const char *task) {
    NODE_EACH_PAIR (group, node_get(run, "group_subtasks"))
        NODE_EACH_ITEM (member, group->value)
            if (g_strcmp0(node_text(member), task) == 0 && !g_str_equal(group->key->text, task))
                return group->key->text;
    const char *subset = strchr(task, ':'), *shots = strrchr(task, '|');
    if (!subset || !shots || strstr(task, ":_average|"))
        return NULL;
    const char *group = arena_printf(arena, "%.*s:_average%s", (int)(subset - task), task, shots);
    return node_get(node_get(run, "results"), group) ? group : NULL;
}

/* Of a task, or of all the tasks of a group; NAN if unknown. `*budget` ends a circle of groups. */
static double count_examples(const Node *run, const char *task, int *budget) {
    double count =
        fmax(number_at(node_get(node_get(run, "n-samples"), task), "effective"),
             number_at(task_item(run, node_get(run, "config_tasks"), task), "effective_num_docs"));
    if (!isnan(count) || node_item_count(members_of(run, task)) == 0)
        return count >= 0 ? count : NAN;
    count = 0;
    NODE_EACH_ITEM (member, members_of(run, task))
        count +=
            node_text(member) && --*budget > 0 ? count_examples(run, member->text, budget) : NAN;
    return count;
}

/* The number of answers, if the figure is the share of them that is right; else 0. The "acc" of a
 * few tasks, and of a group that does not weigh its tasks, is some other mean. */
static size_t count_answers(const Tool *tool, ToolEntry entry, const char *key) {
    double total = count_examples(entry.run, entry.key, &(int){2000});
    double share = number_at(entry.node, key), right = share * total;
    bool is_whole = fabs(right - round(right)) < 1e-3;
    bool is_rounded = fabs(share * 1e4 - round(share * 1e4)) < 1e-6;
    return tool_figure(tool, key)->unit && share >= 0 && share <= 1 && total < 1e15 &&
                   (is_whole || is_rounded)
               ? (size_t)total
               : 0;
}

static Better direction_of(const Tool *tool, ToolEntry entry, const char *key) {
    const Node *run = entry.run;
    g_autofree char *metric = g_strndup(key, strcspn(key, ","));
    const Node *higher =
        node_get(task_item(run, node_get(run, "higher_is_better"), entry.key), metric);
    NODE_EACH_ITEM (listed,
                    node_get(task_item(run, node_get(run, "config_tasks"), entry.key), "metrics"))
        if (g_strcmp0(node_get_text(listed, "metric_name"), metric) == 0)
            higher = node_get(listed, "higher_is_better");
    if (node_is(higher, NODE_BOOLEAN))
        return node_is_true(higher) ? BETTER_HIGHER : BETTER_LOWER;
    const KnownMetric *known = known_metric(metric, strlen(metric));
    return known ? known->better : tool_figure(tool, key)->better;
}

static void list_tasks(Evidence *evidence, const Tool *tool, const Node *run) {
    const Node *results = node_get(run, "results");
    evidence->tasks_run = run;
    evidence->tasks.count = 0;
    evidence->tasks.items = NULL;
    NODE_EACH_PAIR (pair, results) {
        ToolEntry entry = {pair->value, run, pair->key->text};
        const char *key = tool_headline(tool, entry.node);
        const char *group = key ? task_group(evidence->arena, run, entry.key) : NULL;
        Better better = key ? direction_of(tool, entry, key) : BETTER_NONE;
        if (better && !task_is_total(run, entry.key))
            *LIST_PUSH(evidence->arena, evidence->tasks) = (TaskResult){
                {entry.key, better, number_at(entry.node, key), count_answers(tool, entry, key)},
                group && tool_headline(tool, node_get(results, group)) ? group : NULL};
    }
}

bool task_is_total(const Node *run, const char *task) {
    return g_str_equal(task, "all") && node_get(run, "config_general");
}

/* A group with a score stands for its tasks, unless the value is of one of them. */
static void state_others(Reading *reading, const Tool *tool, ToolEntry entry) {
    Evidence *evidence = reading->evidence;
    if (reading->result->task || !evidence->source->text)
        return;
    if (evidence->tasks_run != entry.run)
        list_tasks(evidence, tool, entry.run);
    const char *own_group = task_group(reading->arena, entry.run, entry.key);
    reading->result->task = entry.key;
    EACH (task, evidence->tasks)
        if (!g_str_equal(task->result.name, entry.key) &&
            g_strcmp0(task->result.name, own_group) != 0 &&
            (!task->group || g_strcmp0(task->group, own_group) == 0))
            *LIST_PUSH(reading->arena, reading->result->others) = task->result;
}

void task_check(Reading *reading, ToolEntry entry, const char *key) {
    const Tool *tool = reading->file.tool;
    const Node *config = node_get(entry.run, "config");
    if (!entry.key)
        return;
    double examples = count_examples(entry.run, entry.key, &(int){2000});
    reading_work(reading, "task", entry.key);
    reading_work(reading, "number of examples",
                 isnan(examples) ? NULL : number_exact(examples).text);
    if (isnan(examples) && node_find(config, "limit")) {
        const char *limit = scalar_text(reading->arena, node_get(config, "limit"));
        reading_work(reading, "limit on examples", limit ? limit : "none");
    }
    state_others(reading, tool, entry);
    if (!*key)
        return;
    const char *filter = key + strcspn(key, ",");
    reading_work(reading, "metric", arena_strndup(reading->arena, key, (size_t)(filter - key)));
    reading_work(reading, "filter", *filter ? filter + 1 : "none");
    reading_check_direction(reading, direction_of(tool, entry, key));
    reading->result->total = count_answers(tool, entry, key);
}
