#ifndef COLLSIM_PLATFORM_LINK_NAMES_H
#define COLLSIM_PLATFORM_LINK_NAMES_H

#include "platform/bridge.h"

G_BEGIN_DECLS

/* SimGrid's names for its links, by number. The caller frees the array alone. */
const char **bridge_link_names(const struct bridge *bridge);

G_END_DECLS

#endif
