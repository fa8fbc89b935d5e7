/* The numbers that an expression took of a log, with what stands around them. */
#pragma once

#include "evidence/reading.h"

#define THOUSANDS "[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\\.[0-9]+)?"

/* What a group took. */
typedef struct {
    int start, end;
    bool is_part; /* of a longer number */
} Hit;

/* `hits` are in the log's order. False after a fault. */
bool match_read_hits(Reading *reading, const Source *log, const Hit *hits, size_t count);
