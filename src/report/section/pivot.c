#include "report/section/pivot.h"

#include "base/number.h"
#include "report/markup.h"
#include "report/section/names.h"

enum { MOST_COLUMNS = 10 };

static int compare_labels(const void *left, const void *right) {
    const Label *a = left, *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : name_compare(a->text, b->text);
}

static Labels distinct_labels(Arena *arena, Data data, Key key) {
    Labels labels = {ARENA_NEW(arena, Label, data.count), 0};
    for (size_t i = 0; i < data.count; i++)
        labels.items[i] = data.items[i].keys[key];
    qsort(labels.items, data.count, sizeof(Label), compare_labels);
    for (size_t i = 0; i < data.count; i++)
        if (!labels.count || compare_labels(&labels.items[i], &labels.items[labels.count - 1]) != 0)
            labels.items[labels.count++] = labels.items[i];
    return labels;
}

static int compare_down(const void *left, const void *right, void *across) {
    const Datum *a = left, *b = right;
    int order = 0;
    for (Key key = 0; key < KEYS && !order; key++)
        order = key == *(Key *)across ? 0 : compare_labels(&a->keys[key], &b->keys[key]);
    return order;
}

static Sheet lay_out(const Pivot *pivot, Key across) {
    Arena *arena = pivot->arena;
    const Labels *labels = pivot->labels;
    Key down[KEYS];
    size_t keys = 0;
    for (Key key = 0; key < KEYS; key++)
        if (key != across && (labels[key].count > 1 || key == KEY_VARIANT))
            down[keys++] = key;
    Sheet sheet = {arena, keys + labels[across].count, keys, true, .others = ALIGN_RIGHT};
    const char **cells = sheet_add_row(&sheet);
    for (size_t i = 0; i < sheet.columns; i++)
        cells[i] = i < keys ? pivot->headings[down[i]]
                            : markup_text(arena, labels[across].items[i - keys].text);
    Data data = {arena_copy(arena, pivot->data.items, pivot->data.count * sizeof(Datum)),
                 pivot->data.count};
    g_qsort_with_data(data.items, (int)data.count, sizeof(Datum), compare_down, &across);
    EACH (datum, data) {
        if (datum == data.items || compare_down(datum - 1, datum, &across) != 0) {
            cells = sheet_add_row(&sheet);
            for (size_t i = 0; i < keys; i++)
                cells[i] = markup_text(arena, datum->keys[down[i]].text);
        }
        const Label *label = bsearch(&datum->keys[across], labels[across].items,
                                     labels[across].count, sizeof(Label), compare_labels);
        const char **cell = &cells[keys + (size_t)(label - labels[across].items)];
        *cell = arena_concat(arena, *cell ? *cell : "", *cell ? "; " : "",
                             markup_text(arena, datum->text), NULL);
    }
    return sheet;
}

/* Metrics across read best, so another way must save a fifth of the cells, or be the one that fits.
 */
Sheet pivot_lay_out(Pivot *pivot) {
    Labels *labels = pivot->labels;
    for (Key key = 0; key < KEYS; key++)
        labels[key] = distinct_labels(pivot->arena, pivot->data, key);
    pivot->across = KEY_METRIC;
    Sheet best = lay_out(pivot, KEY_METRIC);
    size_t least = sheet_fits(&best)
                       ? best.columns * best.rows.count * (labels[KEY_METRIC].count > 1 ? 4 : 5)
                       : SIZE_MAX;
    for (Key key = KEYS - 1; key > KEY_METRIC; key--) {
        if (labels[key].count < 2 || labels[key].count > MOST_COLUMNS ||
            (pivot->variants_stay_down && key == KEY_VARIANT))
            continue;
        Sheet sheet = lay_out(pivot, key);
        size_t cost = sheet.columns * sheet.rows.count * 5;
        if (cost < least && sheet_fits(&sheet)) {
            best = sheet;
            least = cost;
            pivot->across = key;
        }
    }
    return best;
}
