/* The numbering and the topology of a <cluster>. */
#ifndef COLLSIM_PLATFORM_CLUSTER_SHAPE_H
#define COLLSIM_PLATFORM_CLUSTER_SHAPE_H

#include "platform/xml/document.h"

/* Counts the hosts, and refuses a cluster whose `radical` and topology disagree: SimGrid would load fewer hosts
 * without a word. Takes spaces out of both attributes. */
bool cluster_check(xmlNode *cluster, long *hosts, GError **error);

#endif
