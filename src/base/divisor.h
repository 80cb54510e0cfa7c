/* Division by a number that is known in advance, as a multiplication and a shift (Granlund and Montgomery, 1994). */
#ifndef COLLSIM_BASE_DIVISOR_H
#define COLLSIM_BASE_DIVISOR_H

#include <stdint.h>

struct divisor {
    int value;
    int shift;
    uint64_t reciprocal;
};

/* The value must be positive. */
static inline struct divisor divisor_of(int value)
{
    const int shift = 31 + (value > 1 ? 32 - __builtin_clz((unsigned)value - 1) : 0);

    return (struct divisor){value, shift, ((UINT64_C(1) << shift) - 1) / (unsigned)value + 1};
}

/* These are exact for every number that is not negative. */
static inline int quotient_by(int number, const struct divisor *divisor)
{
    return (int)((unsigned)number * divisor->reciprocal >> divisor->shift);
}

static inline int remainder_by(int number, const struct divisor *divisor)
{
    return number - quotient_by(number, divisor) * divisor->value;
}

#endif
