/* Threads take items by index, and finished ones wait in a ring for their turn. */
#include "base/ordered.h"

#include <glib.h>
#include <pthread.h>
#include <stdbool.h>

enum { WAITING_PER_THREAD = 8 };

typedef struct {
    const OrderedWork *work;
    pthread_mutex_t lock;
    pthread_cond_t advanced;
    size_t started, taken;
    bool taking;
    void **waiting; /* a ring, by index */
    size_t window;
} Queue;

/* Whoever finishes the next result hands over all that are ready, so no thread only waits. */
static void hand_over(Queue *queue) {
    if (queue->taking)
        return;
    queue->taking = true;
    for (void **slot; *(slot = &queue->waiting[queue->taken % queue->window]);) {
        void *made = g_steal_pointer(slot);
        pthread_mutex_unlock(&queue->lock);
        if (queue->work->take)
            queue->work->take(made, queue->work->context);
        pthread_mutex_lock(&queue->lock);
        queue->taken++;
        pthread_cond_broadcast(&queue->advanced);
    }
    queue->taking = false;
}

static void *work_through(void *shared) {
    Queue *queue = shared;
    pthread_mutex_lock(&queue->lock);
    while (queue->started < queue->work->count) {
        if (queue->started - queue->taken == queue->window) {
            pthread_cond_wait(&queue->advanced, &queue->lock);
            continue;
        }
        size_t index = queue->started++;
        pthread_mutex_unlock(&queue->lock);
        void *made = queue->work->make(index, queue->work->context);
        pthread_mutex_lock(&queue->lock);
        queue->waiting[index % queue->window] = made;
        hand_over(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

void ordered_run(const OrderedWork *work, size_t threads) {
    threads = MAX(MIN(threads, work->count), 1);
    g_autofree void **waiting = g_new0(void *, threads *WAITING_PER_THREAD);
    g_autofree pthread_t *others = g_new(pthread_t, threads);
    Queue queue = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .waiting = waiting,
                   .window = threads * WAITING_PER_THREAD};
    size_t running = 0;
    while (running + 1 < threads &&
           pthread_create(&others[running], NULL, work_through, &queue) == 0)
        running++;
    work_through(&queue);
    while (running > 0)
        pthread_join(others[--running], NULL);
}
