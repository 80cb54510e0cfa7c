/* The what-ifs that a platform holds for the simulations on it. */
#ifndef COLLSIM_PLATFORM_WHAT_IF_H
#define COLLSIM_PLATFORM_WHAT_IF_H

#include "platform/platform.h"
#include "platform/variation.h"

const struct variation *platform_variation(const struct platform *platform);

/* What whole cables allow, in a fabric that was built from its recipe. */
double platform_oversubscription(const struct platform *platform);

/* Slows the link down, unless that is done. A link is drawn from the routes between the first `ranks` slots. */
bool what_if_slow_link(struct platform *platform, const GArray *slots, int ranks, GError **error);

/* These arrays of int are empty without their what-if. */
const GArray *what_if_slow_links(const struct platform *platform);   /* the directions of one cable */
const GArray *what_if_second_nodes(const struct platform *platform); /* in the order of their ring */

/* NO_RANK if there is none. */
bool what_if_slow_rank(const struct platform *platform, int ranks, int *rank, GError **error);

#endif
