/* A platform file as an XML tree. SimGrid's parser is strict and aborts on faults, so the tree is checked and repaired
 * here first, and SimGrid reads a canonical copy. */
#ifndef COLLSIM_PLATFORM_XML_DOCUMENT_H
#define COLLSIM_PLATFORM_XML_DOCUMENT_H

#include "base/settings.h"
#include "platform/xml/element.h"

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

/* Rewrites what older versions of the format spell differently. */
bool document_upgrade(struct document *document, GError **error);

/* Moves the <config> blocks out of the tree and into the settings. */
bool document_take_config(struct document *document, struct settings *settings, GError **error);

/* Refuses what SimGrid would misread or abort on, and writes quantities in their base units. */
bool document_check(struct document *document, GError **error);

/* The first element with each id. Links have names of their own. */
struct names {
    GHashTable *members;
    GHashTable *links;
};

/* Parts of document_check. The first refuses names that the format lacks, and gives values such as FAT_TREE their one
 * spelling. The others rely on that. */
bool element_check_form(xmlNode *element, GError **error);
void document_warn(const struct document *document);
bool document_check_routes(const struct document *document, const struct names *names, xmlNode *zone, GError **error);

bool element_is_route(const xmlNode *element);

/* The first <link_ctn> that names the link, or NULL. */
const xmlNode *document_find_step(const struct document *document, const char *link);

/* One tag per line. For each line, `lines` gets the line (a long) that it came from. Unless `only` is NULL,
 * the platform holds just that element. */
char *document_canonical(const struct document *document, xmlNode *only, GArray *lines);

/* Puts the element's file and line in front of *error, and returns false. */
bool document_locate(const struct document *document, const xmlNode *element, GError **error);

#endif
