/* The SHA-256 of a file of any size. */
#pragma once

#include "base/arena.h"

/* In hexadecimal. Reads the descriptor to its end, and closes it. NULL on an error, or for -1. */
const char *sha256_of_file(Arena *arena, int descriptor);
