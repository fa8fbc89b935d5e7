/* What a value can show, and whether two are of the same work. */
#include "study/study.h"

bool value_may_be_worse(const Value *value, Better better) {
    return value->form == VALUE_BOUND && value->is_below == (better == BETTER_HIGHER);
}

bool value_is_single(const Value *value) {
    return value->form == VALUE_NUMBER || value->form == VALUE_BOUND ||
           (value->form == VALUE_SAMPLES && value->sample_count == 1);
}

static Unlikeness compare_examples(const Value *own, const Value *other) {
    if (!own->examples->id != !other->examples->id)
        return (Unlikeness){"the pairing of examples", own->examples->id ? "by id" : "by position",
                            other->examples->id ? "by id" : "by position"};
    for (size_t i = 0; i < MAX(own->total, other->total); i++) {
        const ScoredExample *a = i < own->total ? &own->examples[i] : NULL;
        const ScoredExample *b = i < other->total ? &other->examples[i] : NULL;
        int order = a && b ? g_strcmp0(a->id, b->id) : a ? -1 : 1;
        if (order != 0 && !own->examples->id)
            return (Unlikeness){"the list of examples", a ? "longer" : "shorter",
                                b ? "longer" : "shorter"};
        if (order != 0)
            return (Unlikeness){"the example", a && order < 0 ? a->id : NULL,
                                b && order > 0 ? b->id : NULL};
        if (a && b && a->hash && b->hash && strcmp(a->hash, b->hash) != 0)
            return (Unlikeness){"the doc_hash of an example", a->hash, b->hash};
    }
    return (Unlikeness){0};
}

/* A candidate that gave no answer to half of the questions has another total. */
static Unlikeness compare_totals(const Value *own, const Value *other) {
    size_t least = MIN(own->total, other->total), most = MAX(own->total, other->total);
    if (least == 0 || 100 * (most - least) <= most)
        return (Unlikeness){0};
    return (Unlikeness){"the count", own->text ? own->text : "of another total",
                        other->text ? other->text : "of another total"};
}

Unlikeness value_unlikeness(const Value *own, const Value *other) {
    const FileValues *a = own->file, *b = other->file;
    if (!a || !b)
        return compare_totals(own, other);
    if (a->taken_as && b->taken_as && strcmp(a->taken_as, b->taken_as) != 0)
        return (Unlikeness){"\"as\"", a->taken_as, b->taken_as};
    Unlikeness examples =
        own->examples && other->examples ? compare_examples(own, other) : (Unlikeness){0};
    EACH (fact, a->work)
        EACH (twin, b->work)
            if (!examples.what && strcmp(fact->name, twin->name) == 0 &&
                work_facts_differ(fact, twin))
                return (Unlikeness){fact->name, fact->text, twin->text};
    return examples;
}

const WorkFact *setting_that_differs(const FileValues *file, const WorkFact *setting) {
    EACH (twin, file->setup)
        if (strcmp(setting->name, twin->name) == 0 && work_facts_differ(setting, twin))
            return twin;
    return NULL;
}
