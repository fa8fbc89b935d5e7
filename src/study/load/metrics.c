/* The metrics of both tables. */
#include "study/load/loader.h"
#include "study/name.h"
#include "study/unit.h"

static void read_ideal(Loader *loader, Metric *metric) {
    const Node *node = node_get(metric->name.node, "ideal");
    Figure figure;
    FigureFault fault;
    metric->ideal = NAN;
    if (!node_text(node))
        return;
    if (figure_parse(loader->arena, &figure, node->text, metric->unit, &fault) && !figure.is_gain &&
        (figure.value.form == VALUE_NUMBER || figure.value.form == VALUE_CHECK)) {
        metric->ideal = figure.value.centre;
        return;
    }
    findings_add(loader->findings, CODE_BAD_VALUE, node->span,
                 "\"ideal\" must be one number in the metric's unit, not \"%s\"",
                 text_excerpt(loader->arena, node->text));
    findings_help(loader->findings, "it is the perfect value, such as 0 for an error");
}

static void refuse_shared_id(Loader *loader, const Node *id) {
    const Named *first = names_find(&loader->metrics, id);
    if (!first)
        return;
    findings_add(loader->findings, CODE_DUPLICATE_ID, id->span,
                 "the metric \"%s\" is in speed too, at line %u", id->text, first->span.line);
    findings_help(loader->findings, "metric ids are unique across both tables: rename one");
    loader->metrics.incomplete = true;
}

/* An error in % is a share of wrong answers. */
static bool is_distance(const Metric *metric) {
    if (metric->is_speed || metric->better != BETTER_LOWER ||
        (g_strcmp0(metric->unit, "%") == 0 && strcasestr(metric->name.id, "error")))
        return false;
    const KnownMetric *known = known_metric_in(metric->name.id);
    return known && known->kind == KIND_DISTANCE;
}

static void load_table_metrics(Loader *loader, Table *table) {
    Study *study = loader->study;
    const Node *declared = node_get(table->node, "metrics");
    table->method = node_get(table->node, "method");
    table->metrics.items = study->metrics.items + study->metrics.count;
    loader->metrics.incomplete |= loader->misshapen && node_pair_count(declared) == 0;
    NODE_EACH_PAIR (pair, declared) {
        Metric *metric = &study->metrics.items[study->metrics.count++];
        table->metrics.count++;
        refuse_shared_id(loader, pair->key);
        names_add(loader, &loader->metrics, &metric->name, pair);
        metric->is_speed = table == &study->speed;
        metric->unit = node_get_text(pair->value, "unit");
        for (Better better = BETTER_HIGHER; better <= BETTER_SAME; better++)
            if (word_is(node_get(pair->value, "better"), better_name(better)) &&
                !(metric->is_speed && better == BETTER_SAME))
                metric->better = better;
        metric->is_size = unit_is_size(metric->unit);
        metric->is_distance = is_distance(metric);
        read_ideal(loader, metric);
        if (is_row_key(pair->key)) {
            findings_add(loader->findings, CODE_DUPLICATE_ID, metric->name.span,
                         "\"%s\" is a key of rows, so it cannot be a metric's id", metric->name.id);
            findings_help(loader->findings, "rename the metric; its label can stay");
        }
    }
}

void load_metrics(Loader *loader) {
    Study *study = loader->study;
    study->speed.node = node_get(study->root, "speed");
    study->quality.node = node_get(study->root, "quality");
    study->metrics.items = ARENA_NEW(loader->arena, Metric,
                                     node_pair_count(node_get(study->speed.node, "metrics")) +
                                         node_pair_count(node_get(study->quality.node, "metrics")));
    loader->metrics = (Names){.kind = "metric"};
    load_table_metrics(loader, &study->speed);
    load_table_metrics(loader, &study->quality);
    loader->metrics.in_any_case = true;
}
