#include "study/unit.h"

#include <glib.h>
#include <string.h>

typedef struct {
    const char *name;
    bool is_size;
    double scale; /* in nanoseconds or bytes */
} Unit;

static const Unit *find_unit(const char *name) {
    static const Unit units[] = {
        {"ms", false, 1e6},      {"s", false, 1e9},       {"us", false, 1e3},
        {"\u00B5s", false, 1e3}, {"\u03BCs", false, 1e3}, {"ns", false, 1},
        {"min", false, 60e9},    {"B", true, 1},          {"kB", true, 1e3},
        {"MB", true, 1e6},       {"GB", true, 1e9},       {"KiB", true, 0x1p10},
        {"MiB", true, 0x1p20},   {"GiB", true, 0x1p30},
    };
    for (size_t i = 0; name && i < G_N_ELEMENTS(units); i++)
        if (strcmp(units[i].name, name) == 0)
            return &units[i];
    return NULL;
}

bool unit_convert(double *value, const char *from, const char *to) {
    if (g_strcmp0(from, to) == 0)
        return true;
    const Unit *source = find_unit(from), *target = find_unit(to);
    if (!source || !target || source->is_size != target->is_size)
        return false;
    /* A thousandth is not a double, so divide: 433 us is then the 0.433 that one would type. */
    if (source->scale < target->scale)
        *value /= target->scale / source->scale;
    else
        *value *= source->scale / target->scale;
    return true;
}

bool unit_is_size(const char *unit) {
    const Unit *found = find_unit(unit);
    return found && found->is_size;
}

bool unit_is_time(const char *unit) {
    const Unit *found = find_unit(unit);
    return found && !found->is_size;
}
