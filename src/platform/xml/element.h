/* The elements of an XML tree, with their attributes and their <prop> children. */
#ifndef COLLSIM_PLATFORM_XML_ELEMENT_H
#define COLLSIM_PLATFORM_XML_ELEMENT_H

#include "base/error.h"

#include <libxml/tree.h>

/* Walks the elements in document order; NULL after the last. */
xmlNode *element_next(xmlNode *element);
bool element_is(const xmlNode *element, const char *name);

const char *attribute_value(const xmlAttr *attribute);

/* NULL if absent. Valid until the attribute gets another value. */
const char *element_get(const xmlNode *element, const char *attribute);
void element_set(xmlNode *element, const char *attribute, const char *value);
bool element_has(const xmlNode *element, const char *attribute, const char *value);
bool element_is_positive(const xmlNode *element, const char *attribute); /* in whatever unit */

/* The name of an attribute that is not in the NULL-terminated list, or NULL. */
const char *element_other_attribute(const xmlNode *element, const char *const *known);

/* The value of a child <prop>, or NULL. The other two leave *value alone if there is none. */
const char *element_property(const xmlNode *element, const char *key);
bool property_integer(const xmlNode *element, const char *key, int minimum, int maximum, int *value, GError **error);
bool property_number(const xmlNode *element, const char *key, double *value, GError **error);

#endif
