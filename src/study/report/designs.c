/* The section that compares designs: cost against time, and the table of all. */
#include "study/order.h"
#include "study/report/curves.h"

#include <math.h>

enum {
    MOST_NUMBERED = 6,
    BLUE = 0,
    ORANGE = 1,
    GREEN = 2,
};

static double time_of(const struct results *results, size_t design)
{
    return number_of(results_design(results, design), "time_s");
}

static bool has_time(const struct results *results, size_t design)
{
    return is_given(results_design(results, design), "time_s");
}

static bool meets_target(const json_t *design)
{
    return flag_of(design, "meets_target");
}

static bool has_costs(const struct results *results)
{
    for (size_t i = 0; i < results->designs; i++)
        if (number_of(results_design(results, i), "cost") > 0)
            return true;
    return false;
}

static double cost_of(const struct results *results, size_t design)
{
    return number_of(results_design(results, design), "cost");
}

static int compare_costs(const void *a, const void *b, void *results)
{
    const size_t left = *(const size_t *)a;
    const size_t right = *(const size_t *)b;
    const int by_cost = order_of(cost_of(results, left), cost_of(results, right));

    return by_cost ? by_cost : order_of(time_of(results, left), time_of(results, right));
}

/* The designs that are faster than every cheaper one, from the cheapest. A long list keeps those round the featured. */
static GArray *best_buys(const struct results *results)
{
    GArray *designs = g_array_new(FALSE, FALSE, sizeof(size_t));
    guint kept = 0;
    guint featured = 0;

    for (size_t i = 0; i < results->designs; i++)
        if (has_time(results, i) && !results_is_what_if(results, i))
            g_array_append_val(designs, i);
    g_array_sort_with_data(designs, compare_costs, (void *)results);

    size_t *all = (void *)designs->data;
    for (guint i = 0; i < designs->len; i++)
        if (kept == 0 || time_of(results, all[i]) < time_of(results, all[kept - 1])) {
            featured = all[i] == results->featured ? kept : featured;
            all[kept++] = all[i];
        }
    g_array_set_size(designs, MIN(kept, MAX(featured + MOST_NUMBERED / 2 + 1, MOST_NUMBERED)));
    return designs->len > MOST_NUMBERED ? g_array_remove_range(designs, 0, designs->len - MOST_NUMBERED) : designs;
}

static void add_best_buys(struct page *page, const struct results *results, const GArray *designs)
{
    page_add(page, "<div><h3>Faster than every cheaper design</h3>\n<ol>\n");
    for (guint i = 0; i < designs->len; i++) {
        const size_t design = g_array_index(designs, size_t, i);

        page_add(page, "<li><b>%s</b> for %s %s<small>%s</small></li>\n",
                 readable(time_of(results, design), SECONDS).text,
                 readable(cost_of(results, design), PLAIN_NUMBER).text, text_of(results->json, "currency"),
                 text_of(results_design(results, design), "label"));
    }
    page_add(page, "</ol></div>\n");
}

static void add_cost_chart(struct page *page, const struct results *results)
{
    const bool has_target = is_given(results->json, "target");
    const char *currency = text_of(results->json, "currency");
    const double typical = cost_of(results, results->featured);
    const double unit = typical >= 1e6 ? 1e6 : typical >= 1e4 ? 1e3 : 1;
    const char *multiple = unit == 1e6 ? "millions" : unit == 1e3 ? "thousands" : "";
    g_autofree char *cost = g_strconcat("Cost", *multiple || *currency ? " in " : "", multiple,
                                        *multiple && *currency ? " of " : "", currency, NULL);
    g_autofree char *title = time_title(results, results->key_size, " against cost");
    g_autofree char *featured = g_ascii_strdown(results->why_featured, -1);
    g_autoptr(GArray) buys = best_buys(results);
    g_autoptr(Chart) chart = chart_new(1);

    chart_panel(chart, title, (struct axis){cost, PLAIN_NUMBER, true}, time_axis(results, results->key_size));
    chart_series(chart, featured, SERIES_POINTS, CHART_BLACK);
    if (has_time(results, results->featured))
        chart_point(chart, typical / unit, time_of(results, results->featured));
    for (int meets = has_target; meets >= 0; meets--) {
        chart_series(chart, has_target ? (meets ? "meets the target" : "misses the target") : "", SERIES_POINTS,
                     meets ? GREEN : ORANGE);
        for (size_t i = 0; i < results->designs; i++) {
            const json_t *design = results_design(results, i);

            if (has_time(results, i) && i != results->featured && meets_target(design) == meets)
                chart_point(chart, number_of(design, "cost") / unit, time_of(results, i));
        }
    }
    chart_series(chart, "", SERIES_DASHED, CHART_GREY);
    for (guint i = 0; i < buys->len; i++) {
        const size_t design = g_array_index(buys, size_t, i);

        chart_point(chart, cost_of(results, design) / unit, time_of(results, design));
        chart_label(chart, readable(i + 1, PLAIN_NUMBER).text);
    }
    add_target(chart, results);
    page_add(page, "<div class=\"pair\">\n");
    page_chart(page, "time-by-cost", chart);
    add_best_buys(page, results, buys);
    page_add(page, "</div>\n");
}

struct table_of_designs {
    const struct results *results;
    size_t *order;
    double longest;
    bool has_costs;
};

/* Those that meet the target by cost, then the others by time, then those that failed. */
static int compare_designs(const void *a, const void *b, void *data)
{
    const json_t *left = results_design(data, *(const size_t *)a);
    const json_t *right = results_design(data, *(const size_t *)b);
    const int by_class =
        meets_target(right) - meets_target(left) + is_given(right, "time_s") - is_given(left, "time_s");
    const char *key = meets_target(left) && number_of(left, "cost") != number_of(right, "cost") ? "cost" : "time_s";

    return by_class ? by_class : order_of(number_of(left, key), number_of(right, key));
}

static void add_design_row(struct page *page, size_t row, const void *data)
{
    const struct table_of_designs *table = data;
    const struct results *results = table->results;
    const size_t index = table->order[row];
    const json_t *design = results_design(results, index);
    const json_t *winner = results_winner(results, index, results->key_size);
    const json_t *knobs = json_object_get(results->json, "knobs");

    page_add(page, "<tr class=\"%s\">", index == results->featured ? "featured" : "");
    for (size_t i = 0; i < json_array_size(knobs); i++)
        page_add(page, "<td>%s</td>",
                 text_of(json_object_get(design, "knobs"), text_of(json_array_get(knobs, i), "name")));
    if (winner)
        page_time_cells(page, winner, table->longest, index == results->featured ? BLUE : CHART_GREY);
    else
        page_add(page, "<td class=\"number bad\">failed</td><td class=\"bar\"></td>");
    page_add(page, "<td class=\"number\">%s</td>",
             index == results->baseline ? "baseline"
             : winner ? readable_change(time_of(results, index), time_of(results, results->baseline)).text
                      : "");
    if (is_given(results->json, "target"))
        page_add(page, "<td class=\"%s\">%s</td>", meets_target(design) ? "good" : "bad",
                 meets_target(design) ? "✓ met"
                 : winner             ? "✗ missed"
                                      : "");
    if (table->has_costs)
        page_add(page, "<td class=\"number\">%s</td>",
                 is_given(design, "cost") ? readable(number_of(design, "cost"), PLAIN_NUMBER).text : "");
    if (results->algorithms->len > 1)
        page_add(page, "<td class=\"name\">%s</td>", text_of(design, "algorithm"));
    page_add(page, "</tr>\n");
}

static void add_design_table(struct page *page, const struct results *results)
{
    const json_t *knobs = json_object_get(results->json, "knobs");
    const char *currency = text_of(results->json, "currency");
    g_autofree size_t *order = g_new(size_t, results->designs);
    g_autofree char *time = time_title(results, results->key_size, "");
    g_autoptr(GString) opening = g_string_new("<div class=\"scroll\"><table><thead><tr>");
    struct table_of_designs table = {results, order, 0, has_costs(results)};
    struct page heading = {.body = opening};

    for (size_t i = 0; i < results->designs; i++) {
        order[i] = i;
        table.longest = fmax(table.longest, time_of(results, i));
    }
    if (is_given(results->json, "target"))
        g_qsort_with_data(order, (int)results->designs, sizeof *order, compare_designs, (void *)results);
    for (size_t i = 0; i < json_array_size(knobs); i++)
        page_add(&heading, "<th>%s</th>", text_of(json_array_get(knobs, i), "name"));
    page_add(&heading,
             "<th class=\"number whole\">%s</th><th class=\"bar\"></th><th class=\"number\">Against baseline</th>",
             time);
    if (is_given(results->json, "target"))
        page_add(&heading, "<th>Target</th>");
    if (table.has_costs)
        page_add(&heading, "<th class=\"number\">Cost%s%s</th>", *currency ? ", " : "", currency);
    if (results->algorithms->len > 1)
        page_add(&heading, "<th>Fastest algorithm</th>");
    page_add(&heading, "</tr></thead>\n");
    page_long_list(page, &(struct long_list){results->designs, "designs", opening->str, "</table></div>\n",
                                             add_design_row, &table});
}

void section_designs(struct page *page, const struct results *results)
{
    if (results->designs < 2)
        return;
    page_section(page, "designs", "Designs",
                 has_costs(results) ? "What each design costs and delivers" : "The designs compared");
    page_add(page, "<p class=\"aside\">The baseline is <b>%s</b>.%s</p>\n",
             text_of(results_design(results, results->baseline), "label"),
             is_given(results->json, "cheapest") ? " Designs that meet the target come first, from the cheapest." : "");
    if (has_costs(results))
        add_cost_chart(page, results);
    add_design_table(page, results);
    if (results->algorithms->len > 1)
        add_algorithm_matrix(page, results);
    if (results->sizes > 1)
        add_size_charts(page, results);
}
