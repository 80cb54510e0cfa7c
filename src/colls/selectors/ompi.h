/* How Open MPI's tuned component chooses. */
#ifndef COLLSIM_COLLS_OMPI_H
#define COLLSIM_COLLS_OMPI_H

#include "base/error.h"
#include "colls/selectors/decision.h"

enum {
    OMPI_MAX_ID = 9
};

struct ompi_collective {
    const struct decision *fixed;       /* NULL where it is always the first algorithm */
    const struct decision *ordered;     /* where an operation that does not commute changes it */
    const char *names[OMPI_MAX_ID + 1]; /* from id 1 on */
};

extern const struct ompi_collective OMPI_COLLECTIVES[COLLECTIVE_COUNT];

/* The size that the fixed decision compares: one block, or the sum of all for reduce_scatter. */
size_t ompi_fixed_size(const struct coll *coll, enum collective collective, const struct coll_args *args);

/* The fixed decision up to 4.0. OMPI_COLLECTIVES has that of 4.1. */
const char *ompi_4_0_decide(struct coll *coll, enum collective collective, const struct coll_args *args,
                            struct parameters *parameters);

/* A line of a dynamic rules file. */
struct ompi_rule {
    enum collective collective;
    int from_ranks;
    size_t from_bytes;
    const char *name; /* NULL leaves the choice to the fixed decision */
    struct parameters parameters;
};

/* An array of struct ompi_rule, in the file's order. */
GArray *ompi_rules_read(const char *path, GError **error);

#endif
