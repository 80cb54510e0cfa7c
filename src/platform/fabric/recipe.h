/* From the kind of fabric that a user asks for to the shape of a SimGrid <cluster>. */
#ifndef COLLSIM_PLATFORM_FABRIC_RECIPE_H
#define COLLSIM_PLATFORM_FABRIC_RECIPE_H

#include "base/error.h"

enum fabric_kind {
    FABRIC_FLAT,
    FABRIC_FAT_TREE,
    FABRIC_RAIL,
    FABRIC_DRAGONFLY,
    FABRIC_TORUS,
    FABRIC_KINDS,
};

extern const char *const FABRIC_NAMES[FABRIC_KINDS];

enum {
    RADIX_LEAST = 4,
    RADIX_USUAL = 64,
    RADIX_MOST = 4096,
};

struct recipe {
    enum fabric_kind kind;
    int radix; /* ports of a switch */
    double oversubscription;
};

struct shape {
    int ports; /* at least the nodes' NICs: switches come whole */
    const char *topology;
    char parameters[256];
    double oversubscription; /* what whole cables allow */
};

static inline int divide_up(long count, long size)
{
    return (int)((count + size - 1) / size);
}

bool fabric_from_name(const char *name, enum fabric_kind *kind, GError **error);
bool recipe_check(const struct recipe *recipe, GError **error);
bool recipe_shape(const struct recipe *recipe, int nodes, int nics, struct shape *shape, GError **error);

#endif
