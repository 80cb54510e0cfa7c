#include "platform/xml/markup.h"

#include "platform/xml/document.h"

GString *markup_begin(const char *comment)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text,
                    "<?xml version=\"1.0\"?>\n<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                    "<!-- %s -->\n<platform version=\"4.1\">\n",
                    comment);
    return text;
}

void markup_open_world(GString *text, const GPtrArray *assumptions)
{
    g_string_append_printf(text,
                           "  <zone id=\"world\" routing=\"Full\">\n    <prop id=\"collsim/format\" value=\"%d\"/>\n",
                           PLATFORM_FORMAT);
    for (guint i = 0; i < assumptions->len; i++) {
        g_autofree char *key = g_strdup_printf("collsim/assumption-%u", i + 1);

        markup_property(text, "    ", key, assumptions->pdata[i], "\n");
    }
}

void markup_property(GString *text, const char *before, const char *key, const char *value, const char *after)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    g_autofree char *tag = g_markup_printf_escaped("<prop id=\"%s\" value=\"%s\"/>", key, valid);

    g_string_append_printf(text, "%s%s%s", before, tag, after);
}

char *markup_end(GString *text)
{
    return g_string_free(g_string_append(text, "  </zone>\n</platform>\n"), FALSE);
}
