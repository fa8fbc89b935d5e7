/* libyaml allocates and frees four small strings for each scalar, which took an eighth of `check`.
 * It does so through these two functions, and the program's own take the place of the library's.
 * They keep a few freed blocks for the next call. All are malloc's, so a libyaml that uses the
 * functions only in part, or not at all, works too. */
#include "document/yaml/private.h"

#include <malloc.h>

enum { BLOCK_BYTES = 40, MOST_SPARE = 256 };

static _Thread_local struct {
    void *blocks[MOST_SPARE];
    size_t count, room;
} spare;

void *yaml_malloc(size_t size) {
    return size <= BLOCK_BYTES && spare.count > 0 ? spare.blocks[--spare.count]
                                                  : malloc(MAX(size, BLOCK_BYTES));
}

void yaml_free(void *block) {
    if (block && spare.count < spare.room && malloc_usable_size(block) == BLOCK_BYTES)
        spare.blocks[spare.count++] = block;
    else if (block)
        free(block);
}

void yaml_keep_spare_blocks(bool keeps) {
    spare.room = keeps ? MOST_SPARE : 0;
    while (spare.count > 0)
        free(spare.blocks[--spare.count]);
}
