/* From some 10,000 ranks on, a simulation mostly waits for memory. Its loops fetch what they will soon need. */
#ifndef COLLSIM_BASE_PREFETCH_H
#define COLLSIM_BASE_PREFETCH_H

#include <stddef.h>

enum {
    PREFETCH_DISTANCE = 6, /* in turns */
    CACHE_LINE_BYTES = 64,
};

/* Without `always_inline`, the compiler takes this for a function with no effect and drops the calls. */
__attribute__((always_inline)) static inline void prefetch(const void *start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)start + offset);
    __builtin_prefetch((const char *)start + bytes - 1);
}

#endif
