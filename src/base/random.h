/* Seeded draws that depend only on their arguments, so they are the same in any order and on any machine. */
#ifndef COLLSIM_BASE_RANDOM_H
#define COLLSIM_BASE_RANDOM_H

#include <stdint.h>

/* From 0 up to 1. The mixing is that of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline double draw(uint32_t seed, int first, int second)
{
    uint64_t bits = ((unsigned)first * (UINT64_C(1) << 32) + (unsigned)second) +
                    (seed + UINT64_C(1)) * UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline int draw_below(int count, uint32_t seed, int first, int second)
{
    return (int)(draw(seed, first, second) * count);
}

/* `purpose` keeps apart the shuffles that share a seed. */
static inline void shuffle(int *items, int count, uint32_t seed, int purpose)
{
    for (int last = count - 1; last > 0; last--) {
        const int other = draw_below(last + 1, seed, last, purpose);
        const int item = items[other];

        items[other] = items[last];
        items[last] = item;
    }
}

#endif
