/* Look-ups in the table of codes. */
#include "base/codes.h"

#include <string.h>

#define CODE_ROW(constant, name, level, effect) {name, LEVEL_##level, EFFECT_##effect},

static const struct {
    const char *name;
    Level level;
    Effect effect;
} codes[] = {CODES(CODE_ROW)};

const char *code_name(Code code) {
    return codes[code].name;
}

Level code_level(Code code) {
    return codes[code].level;
}

Effect code_effect(Code code) {
    return codes[code].effect;
}

Code code_find(const char *name) {
    Code code = 0;
    while (code < CODE_COUNT && strcmp(codes[code].name, name) != 0)
        code++;
    return code;
}

const char *level_name(Level level) {
    static const char *const names[] = {"off", "note", "warning", "error", "error"};
    return names[level];
}
