/* Where a speed claim holds: its devices and their software, in plain text. */
#pragma once

#include "base/text.h"
#include "study/study.h"

/* The cells that a claim covers. Starts as {.arena = arena}. */
typedef struct {
    Arena *arena;
    Selection hardware, workloads;
    bool untied; /* has a cell without hardware */
} Scope;

void scope_add(Scope *scope, Cell cell);

/* "on B200 and B300 (TensorRT 11.4)", or NULL for an empty scope. */
const char *scope_hardware(Scope *scope);

/* " for Batch 1 and Batch 8", or "". */
const char *scope_workloads(Scope *scope);

/* The device, with its software unless that is `stack`, which a caption gives. */
const char *scope_device(Arena *arena, const Hardware *hardware, const char *stack);
