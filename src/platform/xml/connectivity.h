/* SimGrid's Dijkstra routing crashes or never ends when it is asked for a route that does not exist. */
#ifndef COLLSIM_PLATFORM_XML_CONNECTIVITY_H
#define COLLSIM_PLATFORM_XML_CONNECTIVITY_H

#include "platform/xml/document.h"

/* Refuses a zone with that routing unless all its hosts and zones reach each other, and gives one with a lone member
 * another routing. Other elements pass. */
bool connectivity_check(xmlNode *zone, GError **error);

#endif
