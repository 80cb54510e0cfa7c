/* The sections that compare designs: scaling, cost against time, and the table of all. */
#include "study/report/page.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CURVES = 8,
    BLUE = 0,
    ORANGE = 1,
    GREEN = 2,
};

static const char NODES[] = "nodes";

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
    return json_is_true(json_object_get(design, "meets_target"));
}

static bool has_costs(const struct results *results)
{
    for (size_t i = 0; i < results->designs; i++)
        if (number_of(results_design(results, i), "cost") > 0)
            return true;
    return false;
}

/* The labels of the first few curves, starting with those of the featured design and the baseline. Designs that differ
 * only in the knob `except` share one. Returns how many there are in all. */
static guint choose_curves(const struct results *results, const char *except, GPtrArray *labels)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = 0; i < results->designs + 2; i++) {
        char *label = results_short_label(results,
                                          i == 0   ? results->featured
                                          : i == 1 ? results->baseline
                                                   : i - 2,
                                          except);

        if (!g_hash_table_contains(seen, label) && labels->len < MOST_CURVES)
            g_ptr_array_add(labels, g_strdup(label));
        g_hash_table_add(seen, label);
    }
    return g_hash_table_size(seen);
}

static void say_curves(struct page *page, const struct results *results, const char *except, guint shown, guint all)
{
    const json_t *knobs = json_object_get(results->json, "knobs");
    g_autofree char *label = results_short_label(results, 0, except);
    const char *before = " Curves are named by ";

    if (shown < all)
        page_add(page, " %u of the %s curves are drawn.", shown, readable(all, PLAIN_NUMBER).text);
    for (size_t i = 0; strstr(label, " · ") && i < json_array_size(knobs); i++)
        if (g_strcmp0(text_of(json_array_get(knobs, i), "name"), except) != 0) {
            page_add(page, "%s%s", before, text_of(json_array_get(knobs, i), "name"));
            before = " · ";
        }
    page_add(page, "%s</p>\n<div class=\"pair\">\n", strcmp(before, " · ") == 0 ? "." : "");
}

static bool is_on_curve(const struct results *results, size_t design, const char *except, const char *curve)
{
    g_autofree char *label = results_short_label(results, design, except);

    return strcmp(label, curve) == 0;
}

static void add_target(struct chart *chart, const struct results *results)
{
    const double time = number_of(json_object_get(results->json, "target"), "time_s");
    g_autofree char *words = g_strconcat("target ", readable(time, SECONDS).text, NULL);

    if (is_given(results->json, "target"))
        chart_level(chart, time, words);
}

/* From zero, unless that would flatten the shorter times. */
static struct axis time_axis(const struct results *results, size_t size)
{
    const json_t *target = json_object_get(results->json, "target");
    double least = size == results->key_size && is_given(target, "time_s") ? number_of(target, "time_s") : HUGE_VAL;
    double most = isfinite(least) ? least : 0;

    for (size_t design = 0; design < results->designs; design++) {
        const json_t *winner = results_winner(results, design, size);

        least = winner ? fmin(least, number_of(winner, "time_s")) : least;
        most = fmax(most, number_of(winner, "time_s"));
    }
    return (struct axis){"", SECONDS, least > 0 && most > 12 * least};
}

/* The caller frees it. */
static char *time_title(const struct results *results, size_t size, const char *after)
{
    const double bytes = results_bytes(results, size);

    return g_strconcat("Time", bytes > 0 ? " at " : "", bytes > 0 ? readable(bytes, BYTES).text : "", after, NULL);
}

static void add_scaling_chart(struct page *page, const struct results *results, const GPtrArray *curves, size_t size)
{
    g_autoptr(Chart) chart = chart_new(1);
    g_autofree char *title = time_title(results, size, "");

    chart_panel(chart, title, (struct axis){"Nodes", PLAIN_NUMBER, true}, time_axis(results, size));
    for (guint i = 0; i < curves->len; i++) {
        chart_series(chart, curves->pdata[i], SERIES_LINE_AND_POINTS, (int)i);
        for (size_t design = 0; design < results->designs; design++) {
            const json_t *point = results_winner(results, design, size);

            if (point && is_on_curve(results, design, NODES, curves->pdata[i]))
                chart_point_with_range(chart, number_of(results_design(results, design), NODES),
                                       number_of(point, "time_s"), number_of(point, "time_min_s"),
                                       number_of(point, "time_max_s"));
        }
    }
    if (size == results->key_size)
        add_target(chart, results);
    page_chart(page, size == results->key_size ? "time-by-nodes" : "other-time-by-nodes", chart);
}

void section_scaling(struct page *page, const struct results *results)
{
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func(g_free);
    const guint all = choose_curves(results, NODES, curves);

    if (all == results->designs)
        return;
    page_section(page, "scaling", "Scaling", "Scaling with the number of nodes");
    page_add(page, "<p class=\"aside\">Lower is better.%s",
             results->algorithms->len > 1 ? " Each point uses its fastest algorithm." : "");
    say_curves(page, results, NODES, curves->len, all);
    if (results->key_size > 0)
        add_scaling_chart(page, results, curves, 0);
    add_scaling_chart(page, results, curves, results->key_size);
    if (results->key_size == 0 && results->sizes > 1)
        add_scaling_chart(page, results, curves, results->sizes - 1);
    page_add(page, "</div>\n");
}

static void add_size_chart(struct page *page, const struct results *results, const GPtrArray *curves, bool relative)
{
    g_autoptr(Chart) chart = chart_new(1);

    chart_panel(chart, relative ? "Time, as a multiple of the baseline's" : "Bus bandwidth (higher is better)",
                (struct axis){"Message size", BYTES, true},
                (struct axis){"", relative ? PLAIN_NUMBER : BYTES_PER_SECOND, relative});
    for (guint i = 0; i < curves->len; i++) {
        size_t design = 0;

        while (!is_on_curve(results, design, NULL, curves->pdata[i]))
            design++;
        chart_series(chart, curves->pdata[i], SERIES_LINE_AND_POINTS, (int)i);
        for (size_t size = 0; size < results->sizes; size++) {
            const json_t *point = results_winner(results, design, size);
            const double reference = number_of(results_winner(results, results->baseline, size), "time_s");

            if (point)
                chart_point(chart, results_bytes(results, size),
                            relative ? number_of(point, "time_s") / reference : number_of(point, "busbw_GBps") * 1e9);
        }
    }
    page_chart(page, relative ? "designs-time" : "designs-bandwidth", chart);
}

static void add_size_charts(struct page *page, const struct results *results)
{
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func(g_free);
    const guint all = choose_curves(results, NULL, curves);

    page_add(page, "<h3>At other sizes</h3>\n<p class=\"aside\">Each point uses its fastest algorithm.");
    say_curves(page, results, NULL, curves->len, all);
    if (has_time(results, results->baseline))
        add_size_chart(page, results, curves, true);
    add_size_chart(page, results, curves, false);
    page_add(page, "</div>\n");
}

static void add_cost_chart(struct page *page, const struct results *results)
{
    const bool has_target = is_given(results->json, "target");
    const char *currency = text_of(results->json, "currency");
    const double typical = number_of(results_design(results, results->featured), "cost");
    const double unit = typical >= 1e6 ? 1e6 : typical >= 1e4 ? 1e3 : 1;
    const char *multiple = unit == 1e6 ? "millions" : unit == 1e3 ? "thousands" : "";
    g_autofree char *cost = g_strconcat("Cost", *multiple || *currency ? " in " : "", multiple,
                                        *multiple && *currency ? " of " : "", currency, NULL);
    g_autofree char *title = time_title(results, results->key_size, " against cost");
    g_autoptr(Chart) chart = chart_new(1);

    chart_panel(chart, title, (struct axis){cost, PLAIN_NUMBER, true}, time_axis(results, results->key_size));
    for (int meets = 0; meets <= has_target; meets++) {
        chart_series(chart, has_target ? (meets ? "meets the target" : "misses it") : "", SERIES_POINTS,
                     meets ? GREEN : ORANGE);
        for (size_t i = 0; i < results->designs; i++) {
            const json_t *design = results_design(results, i);

            if (has_time(results, i) && i != results->featured && meets_target(design) == meets)
                chart_point(chart, number_of(design, "cost") / unit, time_of(results, i));
        }
    }
    chart_series(chart, results->why_featured, SERIES_POINTS, BLUE);
    if (has_time(results, results->featured))
        chart_point(chart, typical / unit, time_of(results, results->featured));
    add_target(chart, results);
    page_add(page, "<div class=\"pair\">\n");
    page_chart(page, "time-by-cost", chart);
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

    return by_class ? by_class
                    : (number_of(left, key) > number_of(right, key)) - (number_of(left, key) < number_of(right, key));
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
        page_add(page, "<td class=\"number bad\">failed</td><td></td>");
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
    page_add(&heading, "<th class=\"number\">%s</th><th></th><th class=\"number\">Against baseline</th>", time);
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
    if (results->sizes > 1)
        add_size_charts(page, results);
}
