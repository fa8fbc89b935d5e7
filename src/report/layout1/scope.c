#include "report/layout1/scope.h"

#include "report/wording/reasons.h"

enum { MOST_DEVICES = 12, MOST_WORKLOADS = 6 };

void scope_add(Scope *scope, Cell cell) {
    if (cell.hardware)
        *LIST_PUSH(scope->arena, scope->hardware) = &cell.hardware->name;
    if (cell.workload)
        *LIST_PUSH(scope->arena, scope->workloads) = &cell.workload->name;
    scope->untied |= !cell.hardware;
}

const char *scope_device(Arena *arena, const Hardware *hardware, const char *stack) {
    /* Twins with the same software are told apart by their ids. */
    const char *id = arena_concat(arena, " (", hardware->name.id, ")", NULL);
    const char *suffix = g_str_has_suffix(hardware->name.label, id) ? id : "";
    if (g_strcmp0(hardware->stack, stack) == 0)
        return arena_concat(arena, hardware->device, suffix, NULL);
    return arena_concat(arena, hardware->device, suffix, " (",
                        hardware->stack ? hardware->stack : "software not stated", ")", NULL);
}

const char *scope_hardware(Scope *scope) {
    Arena *arena = scope->arena;
    Selection all = selection_distinct(arena, scope->hardware);
    size_t count = MIN(all.count, MOST_DEVICES);
    bool said[MOST_DEVICES] = {false};
    Words stacks = {.arena = arena};
    for (size_t first = 0; first < count; first++) {
        const char *stack = ((const Hardware *)all.items[first])->stack;
        Words devices = {.arena = arena};
        for (size_t i = first; i < count; i++) {
            const Hardware *hardware = (const Hardware *)all.items[i];
            if (!said[i] && g_strcmp0(hardware->stack, stack) == 0) {
                words_add(&devices, scope_device(arena, hardware, stack));
                said[i] = true;
            }
        }
        if (devices.count)
            words_add(&stacks,
                      arena_printf(arena, "on %s (%s)", words_join(&devices, ", ", " and "),
                                   stack ? stack : "software not stated"));
    }
    if (all.count > count)
        words_add(&stacks, arena_printf(arena, "on %zu more devices", all.count - count));
    if (scope->untied)
        words_add(&stacks, "on no stated hardware");
    return stacks.count ? words_join(&stacks, ", ", " and ") : NULL;
}

const char *scope_workloads(Scope *scope) {
    Selection all = selection_distinct(scope->arena, scope->workloads);
    Words labels = {.arena = scope->arena};
    for (size_t i = 0; i < MIN(all.count, MOST_WORKLOADS); i++)
        words_add(&labels, all.items[i]->label);
    return all.count
               ? arena_concat(scope->arena, " for ", reason_list(&labels, all.count, " and "), NULL)
               : "";
}
