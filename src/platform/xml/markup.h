/* What the platform files that we write have in common. */
#ifndef COLLSIM_PLATFORM_XML_MARKUP_H
#define COLLSIM_PLATFORM_XML_MARKUP_H

#include <glib.h>

/* Up to the <platform> tag. */
GString *markup_begin(const char *comment);

/* The root zone, with the format's version and the assumptions. */
void markup_open_world(GString *text, const GPtrArray *assumptions);

/* Escapes the key and the value, but not what goes before and after. */
void markup_property(GString *text, const char *before, const char *key, const char *value, const char *after);

/* Closes the root zone and the platform, and returns the text. */
char *markup_end(GString *text);

#endif
