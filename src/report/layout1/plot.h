/* The plot of release 1.0, to tell whether a file still holds it. */
#pragma once

#include "gate/judgement.h"

const char *layout1_plot(Arena *arena, const Judgement *judgement);
