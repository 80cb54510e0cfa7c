/* A platform file as an XML tree. SimGrid's parser is strict and aborts on faults, so the tree is checked and repaired
 * here first, and SimGrid reads a canonical copy. */
#ifndef COLLSIM_PLATFORM_DOCUMENT_H
#define COLLSIM_PLATFORM_DOCUMENT_H

#include "base/settings.h"

#include <libxml/tree.h>

enum {
    PLATFORM_FORMAT = 1 /* of our own properties */
};

struct document {
    char *name;
    xmlDoc *xml;
    GPtrArray *config_blocks; /* taken out of the tree */
    /* Found by document_check. */
    char *needs_simgrid;
    bool changes_over_time;
    bool has_speed_profile;
    long host_count;
};

struct document *document_read(const char *path, GError **error);
struct document *document_read_xml(const char *path, GError **error); /* with any root element */
struct document *document_parse(const char *name, const char *text, size_t length, GError **error);
void document_free(struct document *document);
typedef struct document Document;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* Refuses a newer collsim/format, and properties of ours that do not exist. */
bool document_check_format(struct document *document, GError **error);

/* Rewrites what older versions of the format spell differently. */
bool document_upgrade(struct document *document, GError **error);

/* Moves the <config> blocks out of the tree and into the settings. */
bool document_take_config(struct document *document, struct settings *settings, GError **error);

/* Refuses what SimGrid would misread or abort on, and writes quantities in their base units. */
bool document_check(struct document *document, GError **error);

/* Part of document_check. Refuses names that the format lacks, and gives values such as FAT_TREE their one spelling. */
bool element_check_form(xmlNode *element, GError **error);

/* One tag per line. For each line, `lines` gets the line (a long) that it came from. Unless `only` is NULL,
 * the platform holds just that element. */
char *document_canonical(const struct document *document, xmlNode *only, GArray *lines);

/* Walks the elements in document order; NULL after the last. */
xmlNode *element_next(xmlNode *element);
bool element_is(const xmlNode *element, const char *name);

/* NULL if absent. Valid until the attribute gets another value. */
const char *element_get(const xmlNode *element, const char *attribute);
void element_set(xmlNode *element, const char *attribute, const char *value);
bool element_has(const xmlNode *element, const char *attribute, const char *value);

/* The name of an attribute that is not in the NULL-terminated list, or NULL. */
const char *element_other_attribute(const xmlNode *element, const char *const *known);

/* The value of a child <prop>, or NULL. The other two leave *value alone if there is none. */
const char *element_property(const xmlNode *element, const char *key);
bool property_integer(const xmlNode *element, const char *key, int minimum, int maximum, int *value, GError **error);
bool property_number(const xmlNode *element, const char *key, double *value, GError **error);

/* Puts the element's file and line in front of *error, and returns false. */
bool document_locate(const struct document *document, const xmlNode *element, GError **error);

#endif
