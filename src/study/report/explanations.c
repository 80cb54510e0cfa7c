/* The section that says where the time goes: a step's parts, and the explanations of a few telling points. */
#include "study/report/page.h"

#include <math.h>

enum {
    MOST_CARDS = 4,
    MOST_LINKS = 3,
};

/* In the order of the chart's colours. */
static const char *const SHARES[] = {"bandwidth", "latency", "computation", "contention", "reduction", "overhead"};

static void add_shares(struct page *page, const json_t *shares)
{
    page_add(page, "<div class=\"strip\">");
    for (size_t i = 0; i < G_N_ELEMENTS(SHARES); i++)
        page_add(page, "<div style=\"flex:%.1f;background:%s\"></div>", 1000 * number_of(shares, SHARES[i]),
                 chart_colour((int)i));
    page_add(page, "</div>\n<div class=\"legend\">");
    for (size_t i = 0; i < G_N_ELEMENTS(SHARES); i++)
        if (number_of(shares, SHARES[i]) > 0.005)
            page_add(page, "<span><i style=\"background:%s\"></i>%s %.0f%%</span>", chart_colour((int)i), SHARES[i],
                     100 * number_of(shares, SHARES[i]));
    page_add(page, "</div>\n");
}

static void add_links(struct page *page, const json_t *links)
{
    if (json_array_size(links) == 0)
        return;
    page_add(page, "<table><thead><tr><th>Busiest links</th><th>Class</th><th class=\"number\">Carried</th>"
                   "<th class=\"number\">Busy</th></tr></thead>\n");
    for (size_t i = 0; i < MIN(json_array_size(links), MOST_LINKS); i++) {
        const json_t *link = json_array_get(links, i);

        page_add(page,
                 "<tr><td class=\"name\">%s</td><td>%s</td><td class=\"number\">%s</td>"
                 "<td class=\"number\">%.0f%%</td></tr>\n",
                 text_of(link, "name"), text_of(link, "class"), readable(number_of(link, "bytes"), BYTES).text,
                 100 * number_of(link, "busy"));
    }
    page_add(page, "</table>\n");
}

static void add_card(struct page *page, const struct results *results, const json_t *point)
{
    const json_t *explanation = json_object_get(point, "explanation");

    page_add(page, "<div class=\"card\"><h3>%s", readable(number_of(point, "time_s"), SECONDS).text);
    if (number_of(point, "bytes") > 0)
        page_add(page, " for %s", readable(number_of(point, "bytes"), BYTES).text);
    if (is_given(point, "algorithm"))
        page_add(page, " with %s", text_of(point, "algorithm"));
    page_add(page, "<small>%s</small></h3>\n",
             text_of(results_design(results, (size_t)number_of(point, "design")), "label"));
    add_shares(page, json_object_get(explanation, "shares"));
    page_add(page, "<p>%s</p>\n", text_of(explanation, "verdict"));
    if (is_given(explanation, "over_lower_bound"))
        page_add(page, "<p class=\"aside\"><b>%s×</b> the lower bound of %s: %s</p>\n",
                 readable(number_of(explanation, "over_lower_bound"), PLAIN_NUMBER).text,
                 readable(number_of(explanation, "lower_bound_s"), SECONDS).text,
                 text_of(explanation, "lower_bound_reason"));
    add_links(page, json_object_get(explanation, "busiest_links"));
    page_add(page, "</div>\n");
}

static void offer(GPtrArray *points, const json_t *point)
{
    if (is_given(point, "explanation") && points->len < MOST_CARDS && !g_ptr_array_find(points, point, NULL))
        g_ptr_array_add(points, (void *)point);
}

/* The featured design at the extreme sizes, then the designs that it is best understood against. */
static GPtrArray *telling_points(const struct results *results)
{
    GPtrArray *points = g_ptr_array_new();
    const json_t *slowest = NULL;
    const json_t *fastest = NULL;

    for (size_t design = 0; design < results->designs; design++) {
        const json_t *point = results_winner(results, design, results->key_size);

        if (point && number_of(point, "time_s") > number_of(slowest, "time_s"))
            slowest = point;
        if (point && (!fastest || number_of(point, "time_s") < number_of(fastest, "time_s")))
            fastest = point;
    }
    offer(points, results_winner(results, results->featured, results->key_size));
    offer(points, results_winner(results, results->featured, 0));
    offer(points, results_winner(results, results->baseline, results->key_size));
    offer(points, slowest);
    offer(points, fastest);
    offer(points, results_winner(results, results->featured, results->sizes - 1));
    offer(points, results_winner(results, results->featured, results->sizes / 2));
    return points;
}

static void add_part_row(struct page *page, size_t row, const void *point)
{
    const json_t *part = json_array_get(json_object_get(point, "parts"), row);
    const double whole = fmax(number_of(point, "time_s"), number_of(part, "time_s"));

    page_add(page, "<tr><td class=\"name\">%s</td>", text_of(part, "name"));
    page_time_cells(page, part, whole, 0);
    page_add(page, "<td class=\"number\">%.0f%%</td></tr>\n", whole > 0 ? 100 * number_of(part, "time_s") / whole : 0);
}

void section_explanations(struct page *page, const struct results *results)
{
    const json_t *featured = results_winner(results, results->featured, results->key_size);
    const size_t parts = json_array_size(json_object_get(featured, "parts"));
    g_autoptr(GPtrArray) points = telling_points(results);

    if (parts + points->len == 0)
        return;
    page_section(page, "explanations", "Explanations", "Where the time goes");
    if (parts > 0) {
        page_add(page,
                 "<p class=\"aside\">For <b>%s</b>. Parts overlap, so their times can add up to more than the "
                 "step's.</p>\n",
                 text_of(results_design(results, results->featured), "label"));
        page_long_list(page,
                       &(struct long_list){
                           parts, "parts",
                           "<div class=\"scroll\"><table><thead><tr><th>Part</th><th class=\"number\">Busy for</th>"
                           "<th class=\"bar\"></th><th class=\"number\">Of the step</th></tr></thead>\n",
                           "</table></div>\n", add_part_row, featured});
    }
    if (points->len == 0)
        return;
    page_add(page, "<p class=\"aside\">Each bar divides the chain of events that decides the time.</p>\n"
                   "<div class=\"pair\">\n");
    for (guint i = 0; i < points->len; i++)
        add_card(page, results, points->pdata[i]);
    page_add(page, "</div>\n");
}
