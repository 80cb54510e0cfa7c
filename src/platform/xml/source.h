/* Finds the document that a --platform option means. */
#ifndef COLLSIM_PLATFORM_XML_SOURCE_H
#define COLLSIM_PLATFORM_XML_SOURCE_H

#include "platform/xml/document.h"

/* A file, else a shipped platform of that name; for NULL, the built-in cluster with so many hosts. */
struct document *source_open(const char *name, int hosts, GError **error);

#endif
