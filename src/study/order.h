/* For sorting. */
#ifndef COLLSIM_STUDY_ORDER_H
#define COLLSIM_STUDY_ORDER_H

#include <stddef.h>

static inline int order_of(double left, double right)
{
    return (left > right) - (left < right);
}

static inline int compare_sizes(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a;
    const size_t right = *(const size_t *)b;

    return (left > right) - (left < right);
}

#endif
