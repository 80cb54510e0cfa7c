/* Coroutines on small stacks. The first few thousand have one each. Any more take turns on a common stack, and the
 * kilobyte or so that each has in use is set aside meanwhile, which spares a page and a miss in the TLB at every turn.
 *
 * So a pointer into a coroutine's stack holds only until another of its pool is resumed. */
#ifndef COLLSIM_SIM_COROUTINE_H
#define COLLSIM_SIM_COROUTINE_H

#include "base/pool.h"

#include <stdbool.h>

enum {
    COROUTINE_STACK_KIB = 64
};

struct coroutine_pool {
    char *mapping;
    int stacks_made;
    struct stack *idle;
    struct stack *common;
    void *resumer;
    struct pool *images; /* by size */
};

struct coroutine {
    struct coroutine_pool *pool;
    void (*body)(void *data);
    void *data;
    struct stack *stack; /* NULL until it starts */
    char *context;       /* its stack pointer */
    void *image;         /* of its stack, while that is set aside */
};

enum coroutine_state {
    COROUTINE_SUSPENDED,
    COROUTINE_FINISHED,
    COROUTINE_OVERFLOWED, /* none of its pool may be resumed again */
};

/* The body starts at the first resume. A coroutine may be dropped once it has finished, or with its pool. */
struct coroutine coroutine_of(struct coroutine_pool *pool, void (*body)(void *data), void *data);
enum coroutine_state coroutine_resume(struct coroutine *coroutine);
void coroutine_suspend(struct coroutine *self);

void coroutine_pool_clear(struct coroutine_pool *pool);

/* For one that will soon be resumed. */
void coroutine_prefetch(const struct coroutine *coroutine);

#endif
