#include "study/calibrate/record.h"

#include "base/text_file.h"
#include "platform/xml/properties.h"
#include "platform/xml/source.h"

#include <string.h>

static const char FITTED[] = "collsim/fitted-";

bool record_read_settings(const char *platform, struct settings *settings, GError **error)
{
    g_autoptr(Document) document = source_open(platform, 0, error);

    return document && document_check_format(document, error) && document_upgrade(document, error) &&
           document_take_config(document, settings, error) && document_take_settings(document, settings, error);
}

/* Few digits of the times count, so that a run has one digest as printed and as CSV. */
static char *digest_of(const struct series *series)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%dx%d %s", series_nodes(series), series_ranks(series), experiment_name(&series->experiment));
    for (guint i = 0; i < series->samples->len; i++) {
        const struct sample *sample = series->samples->pdata[i];

        if (sample->bytes > 0 || series->samples->len == 1)
            g_string_append_printf(text, " %zu %.3g", sample->bytes, sample->time);
    }

    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    return g_strdup_printf("(%.8s)", sum);
}

bool record_has(const struct document *document, const struct series *series)
{
    g_autofree char *digest = digest_of(series);

    for (xmlNode *child = xmlFirstElementChild(document_root_zone(document)); child;
         child = xmlNextElementSibling(child)) {
        const char *key = element_get(child, "id");
        const char *value = element_get(child, "value");

        if (key && value && g_str_has_prefix(key, FITTED) && strstr(value, digest))
            return true;
    }
    return false;
}

static xmlNode *new_indent(const xmlNode *element, int more)
{
    const char *before = xmlIsBlankNode(element->prev) ? (const char *)element->prev->content : "";
    const char *margin = strrchr(before, '\n');
    g_autofree char *text = g_strdup_printf("%s%*s", margin ? margin : "\n", more, "");

    return xmlNewText((const xmlChar *)text);
}

/* SimGrid wants a zone's properties before its other children. */
static void set_property(xmlNode *zone, const char *key, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    xmlNode *property = xmlFirstElementChild(zone);
    xmlNode *last = NULL;

    for (char *at = valid; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    for (; property && !(element_is(property, "prop") && element_has(property, "id", key));
         property = xmlNextElementSibling(property))
        if (element_is(property, "prop"))
            last = property;
    if (!property) {
        property = xmlNewDocNode(zone->doc, NULL, (const xmlChar *)"prop", NULL);
        if (!zone->children)
            xmlAddChild(zone, new_indent(zone, 0));
        if (last)
            xmlAddNextSibling(last, property);
        else
            xmlAddPrevSibling(zone->children, property);
        xmlAddPrevSibling(property, new_indent(zone, 2));
        element_set(property, "id", key);
    }
    element_set(property, "value", valid);
}

static void add_line(xmlNode *zone, const char *line)
{
    for (int number = 1;; number++) {
        g_autofree char *key = g_strdup_printf("%s%d", FITTED, number);

        if (!element_property(zone, key)) {
            set_property(zone, key, line);
            return;
        }
    }
}

void record_add(struct document *document, const GPtrArray *fitted_series)
{
    g_autoptr(GString) line = g_string_new(NULL);

    for (guint i = 0; i < fitted_series->len; i++) {
        const struct series *series = fitted_series->pdata[i];
        g_autofree char *file = g_filename_display_basename(series->file);
        g_autofree char *title = series_title(series);
        g_autofree char *digest = digest_of(series);

        if (!record_has(document, series) && line->len == 0)
            g_string_printf(line, "%s on %dx%d: %s %s", file, series->nodes, series->per_node, title, digest);
        else if (!record_has(document, series))
            g_string_append_printf(line, ", %s %s", title, digest);
        if (line->len > 0 && (i + 1 == fitted_series->len || !same_run(series, fitted_series->pdata[i + 1]))) {
            add_line(document_root_zone(document), line->str);
            g_string_truncate(line, 0);
        }
    }
}

void record_set(struct document *document, const char *key, const char *value)
{
    g_autofree char *name = g_strconcat("collsim/", key, NULL);

    set_property(document_root_zone(document), name, value);
}

bool record_write(struct document *document, const char *path, GError **error)
{
    xmlChar *text = NULL;
    int length = 0;

    /* Properties of zones came with version 4.1, and stock SimGrid refuses a file without a document type. */
    if (!document_upgrade(document, error))
        return false;
    if (!document->xml->intSubset)
        xmlCreateIntSubset(document->xml, (const xmlChar *)"platform", NULL,
                           (const xmlChar *)"https://simgrid.org/simgrid.dtd");
    xmlDocDumpMemoryEnc(document->xml, &text, &length, "UTF-8");

    const bool written = write_text(path, (const char *)text, error);
    xmlFree(text);
    return written;
}
