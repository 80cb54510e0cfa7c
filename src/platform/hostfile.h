/* Reads the file that names the hosts of successive ranks. */
#ifndef COLLSIM_PLATFORM_HOSTFILE_H
#define COLLSIM_PLATFORM_HOSTFILE_H

#include "platform/placement.h"

/* Appends a place (an int) for each rank: a host, or place_on_node() where a line names a whole node. */
bool hostfile_read(const struct platform *platform, const char *path, GArray *slots, GError **error);

#endif
