/* Our additions to SimGrid's format, all of them <prop> elements. */
#ifndef COLLSIM_PLATFORM_XML_PROPERTIES_H
#define COLLSIM_PLATFORM_XML_PROPERTIES_H

#include "platform/xml/document.h"

/* Refuses a newer collsim/format, and properties of ours that do not exist. */
bool document_check_format(struct document *document, GError **error);

xmlNode *document_root_zone(const struct document *document); /* NULL if there is none */

/* A property collsim/KEY of the outermost zone or cluster sets any KEY of --cfg. It wins over <config>, where stock
 * SimGrid refuses keys that it does not know. Returns the KEY, or NULL for any other element. */
const char *property_setting(const xmlNode *property);

bool document_take_settings(struct document *document, struct settings *settings, GError **error);

#endif
