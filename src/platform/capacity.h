/* What no traffic can do better than, whatever its routes and message sizes. Bandwidths are for one direction, and
 * infinite where the platform does not tell. */
#ifndef COLLSIM_PLATFORM_CAPACITY_H
#define COLLSIM_PLATFORM_CAPACITY_H

#include "platform/platform.h"

double capacity_of_node(const struct platform *platform);
double capacity_of_gpu(const struct platform *platform);
double least_latency_between_nodes(const struct platform *platform);

#endif
