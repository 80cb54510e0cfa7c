/* Coroutines on small pooled stacks. */
#ifndef COLLSIM_SIM_COROUTINE_H
#define COLLSIM_SIM_COROUTINE_H

#include <glib.h>
#include <stdbool.h>

enum {
    COROUTINE_STACK_KIB = 64
};

struct coroutine_pool {
    struct coroutine *idle;
    GSList *mappings;
    size_t unused; /* stacks left in the newest mapping */
};

enum coroutine_state {
    COROUTINE_SUSPENDED,
    COROUTINE_FINISHED, /* and back in its pool */
    COROUTINE_OVERFLOWED,
};

/* The body starts at the first resume. NULL if there is no memory for a stack. */
struct coroutine *coroutine_new(struct coroutine_pool *pool, void (*body)(void *data), void *data);
enum coroutine_state coroutine_resume(struct coroutine_pool *pool, struct coroutine *coroutine);
void coroutine_suspend(struct coroutine *self);

/* Also drops the coroutines that have not finished. */
void coroutine_pool_clear(struct coroutine_pool *pool);

/* For one that will soon be resumed. */
void coroutine_prefetch(const struct coroutine *coroutine);

#endif
