#include "base/pool.h"

#include <stdint.h>
#include <sys/mman.h>

enum {
    FIRST_SLAB_COUNT = 128,
    LARGEST_SLAB_BYTES = 32 << 20,
    HUGE_PAGE_BYTES = 2 << 20,
};

void *allocate_large(size_t count, size_t item_size)
{
    char *memory = g_malloc_n(count, item_size);
    const size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;

    if (count * item_size >= skipped + HUGE_PAGE_BYTES)
        madvise(memory + skipped, (count * item_size - skipped) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
    return memory;
}

void *pool_take_new(struct pool *pool)
{
    if (pool->unused_count == 0) {
        if (pool->slab_count * pool->object_size < LARGEST_SLAB_BYTES)
            pool->slab_count = MAX(4 * pool->slab_count, FIRST_SLAB_COUNT);
        pool->unused = allocate_large(pool->slab_count, pool->object_size);
        pool->unused_count = pool->slab_count;
        pool->slabs = g_slist_prepend(pool->slabs, pool->unused);
    }
    pool->unused_count--;
    pool->unused += pool->object_size;
    return pool->unused - pool->object_size;
}

void pool_clear(struct pool *pool)
{
    g_slist_free_full(pool->slabs, g_free);
    *pool = (struct pool){.object_size = pool->object_size};
}
