#include "study/report/report.h"

char *report_html(const json_t *results, GError **error G_GNUC_UNUSED)
{
    g_autofree char *title = g_markup_escape_text(json_string_value(json_object_get(results, "title")), -1);
    const json_t *verdict = json_object_get(results, "verdict");
    GString *page = g_string_new("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n");

    g_string_append_printf(page, "<title>%s</title>\n<h1>%s</h1>\n", title, title);
    for (size_t i = 0; i < json_array_size(verdict); i++) {
        g_autofree char *sentence = g_markup_escape_text(json_string_value(json_array_get(verdict, i)), -1);

        g_string_append_printf(page, "<p>%s</p>\n", sentence);
    }
    return g_string_free(page, FALSE);
}
