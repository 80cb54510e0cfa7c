#include "sim/coroutine.h"

#include "base/prefetch.h"
#include "sim/context_switch.h"

#include <stdint.h>
#include <sys/mman.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

/* Guard pages would run out at 32,000 stacks. Instead the record of each coroutine tops its stack, and ends with a
 * canary that the stack above would overwrite first. That costs no page of its own. */
enum {
    /* The odd extra keeps the stacks' tops from falling into the same cache sets. */
    STACK_BYTES = COROUTINE_STACK_KIB * 1024 + 5 * 64,
    STACKS_PER_MAPPING = 1024,
    CANARY_WORDS = 3,
    MOST_PREFETCHED_BYTES = 1536,
};

static const size_t MAPPING_BYTES = (size_t)STACK_BYTES * (STACKS_PER_MAPPING + 1);
static const uint64_t CANARY = UINT64_C(0xc0115171c0115171);

struct coroutine {
    void *caller; /* of whoever resumed it */
    void *own_context;
    void (*body)(void *data); /* NULL once it has finished */
    void *data;
    struct coroutine *next_idle;
    uint64_t canary[CANARY_WORDS];
};

static struct coroutine *below(struct coroutine *coroutine)
{
    return (struct coroutine *)(void *)((char *)coroutine - STACK_BYTES);
}

static void set_canary(struct coroutine *coroutine)
{
    for (int i = 0; i < CANARY_WORDS; i++)
        coroutine->canary[i] = CANARY;
}

static bool has_overflowed(struct coroutine *coroutine)
{
    bool broken = (char *)coroutine->own_context < (char *)(below(coroutine) + 1);

    /* Reading the canary is a cache miss, so between steps the stack pointer has to do. */
    for (int i = 0; i < CANARY_WORDS && !coroutine->body; i++)
        broken |= below(coroutine)->canary[i] != CANARY;
    return broken;
}

void coroutine_suspend(struct coroutine *self)
{
    self->caller = context_switch(self->caller);
}

static void serve(void *caller, void *data)
{
    struct coroutine *self = data;

    self->caller = caller;
    for (;;) {
        self->body(self->data); /* NOLINT(clang-analyzer-core.CallAndMessage): set again while suspended */
        self->body = NULL;
        coroutine_suspend(self);
    }
}

static struct coroutine *make_stack(struct coroutine_pool *pool)
{
    if (pool->unused == 0) {
        void *mapping =
            mmap(NULL, MAPPING_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

        if (mapping == MAP_FAILED)
            return NULL;
        madvise(mapping, MAPPING_BYTES, MADV_NOHUGEPAGE);
        pool->mappings = g_slist_prepend(pool->mappings, mapping);
        pool->unused = STACKS_PER_MAPPING;
    }

    char *top = (char *)pool->mappings->data + MAPPING_BYTES - --pool->unused * STACK_BYTES;
    struct coroutine *coroutine = (struct coroutine *)(void *)top - 1;
    set_canary(below(coroutine));
    coroutine->own_context = context_make(coroutine, STACK_BYTES - sizeof *coroutine, serve, coroutine);
    return coroutine;
}

struct coroutine *coroutine_new(struct coroutine_pool *pool, void (*body)(void *data), void *data)
{
    struct coroutine *coroutine = pool->idle ? pool->idle : make_stack(pool);

    if (coroutine) {
        pool->idle = coroutine->next_idle;
        coroutine->body = body;
        coroutine->data = data;
    }
    return coroutine;
}

void coroutine_prefetch(const struct coroutine *coroutine)
{
    const size_t depth = (size_t)((const char *)coroutine - (const char *)coroutine->own_context);

    prefetch(coroutine->own_context, MIN(depth, MOST_PREFETCHED_BYTES));
}

enum coroutine_state coroutine_resume(struct coroutine_pool *pool, struct coroutine *coroutine)
{
    coroutine->own_context = context_switch(coroutine->own_context);
    if (has_overflowed(coroutine))
        return COROUTINE_OVERFLOWED;
    if (coroutine->body)
        return COROUTINE_SUSPENDED;
    coroutine->next_idle = pool->idle;
    pool->idle = coroutine;
    return COROUTINE_FINISHED;
}

static void unmap(void *mapping)
{
    munmap(mapping, MAPPING_BYTES);
}

void coroutine_pool_clear(struct coroutine_pool *pool)
{
#ifdef __SANITIZE_ADDRESS__
    /* Frames that never returned would leave their guard zones to whatever is mapped here next. */
    for (GSList *at = pool->mappings; at; at = at->next)
        ASAN_UNPOISON_MEMORY_REGION(at->data, MAPPING_BYTES - (at == pool->mappings ? pool->unused * STACK_BYTES : 0));
#endif
    g_slist_free_full(pool->mappings, unmap);
    *pool = (struct coroutine_pool){0};
}
