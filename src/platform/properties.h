/* A property collsim/KEY of the outermost zone or cluster sets any KEY of --cfg, and wins over <config>, where stock
 * SimGrid refuses keys that it does not know. */
#ifndef COLLSIM_PLATFORM_PROPERTIES_H
#define COLLSIM_PLATFORM_PROPERTIES_H

#include "platform/document.h"

xmlNode *document_root_zone(const struct document *document); /* NULL if there is none */

/* The KEY of such a property, or NULL for any other element. */
const char *property_setting(const xmlNode *property);

bool document_take_settings(struct document *document, struct settings *settings, GError **error);

#endif
