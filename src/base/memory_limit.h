/* How much memory this process may take. */
#ifndef COLLSIM_BASE_MEMORY_LIMIT_H
#define COLLSIM_BASE_MEMORY_LIMIT_H

#include <stdbool.h>

struct memory_limit {
    double bytes;
    const char *name;
    bool counts_addresses; /* and not just the pages in use */
};

double physical_memory_bytes(void);

/* The lowest of the machine's, the container's and the process's own. */
struct memory_limit memory_limit(void);

/* The part of it that this process has taken, from 0 to 1. */
double memory_limit_used(const struct memory_limit *limit);

#endif
