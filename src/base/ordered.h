/* Work on several threads, with results handed over in order. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t count;
    void *(*make)(size_t index, void *context); /* side by side; never returns NULL */
    void (*take)(void *made, void *context);    /* one at a time, in order; or NULL */
    void *context;
} OrderedWork;

/* Only a few results a thread wait at any time, so memory does not grow with the count. */
void ordered_run(const OrderedWork *work, size_t threads);
