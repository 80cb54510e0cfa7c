/* Comparisons of the few designs nearest to the featured one: by number of nodes, by size and by algorithm. */
#include "study/report/curves.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CURVES = CHART_COLOURS,
    MOST_COLUMNS = 4,
};

static const char NODES[] = "nodes";

static size_t knobs_apart(const struct results *results, size_t design, const char *except)
{
    const json_t *knobs = json_object_get(results->json, "knobs");
    const json_t *featured = json_object_get(results_design(results, results->featured), "knobs");
    const json_t *own = json_object_get(results_design(results, design), "knobs");
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(knobs); i++) {
        const char *name = text_of(json_array_get(knobs, i), "name");

        count += g_strcmp0(name, except) != 0 && strcmp(text_of(own, name), text_of(featured, name)) != 0;
    }
    return design == results->baseline ? MIN(count, 1) : count;
}

/* The labels of the few curves that are nearest to the featured design's. Designs that differ only in the knob `except`
 * share a curve. Returns how many there are in all. */
static guint choose_curves(const struct results *results, const char *except, GPtrArray *labels)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t apart = 0; apart <= json_array_size(json_object_get(results->json, "knobs")); apart++)
        for (size_t design = 0; design < results->designs; design++) {
            if (knobs_apart(results, design, except) != apart)
                continue;

            char *label = results_short_label(results, design, except);
            if (g_hash_table_add(seen, label) && labels->len < MOST_CURVES)
                g_ptr_array_add(labels, g_strdup(label));
        }
    return g_hash_table_size(seen);
}

static void say_curves(struct page *page, const struct results *results, const char *except, guint shown, guint all)
{
    const json_t *knobs = json_object_get(results->json, "knobs");
    g_autofree char *label = results_short_label(results, 0, except);
    const char *before = " Curves are named by ";

    if (shown < all)
        page_add(page, " Of %s curves, these are the %u nearest to the design at the top.",
                 readable(all, PLAIN_NUMBER).text, shown);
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

void add_target(struct chart *chart, const struct results *results)
{
    const double time = number_of(json_object_get(results->json, "target"), "time_s");
    g_autofree char *words = g_strconcat("target ", readable(time, SECONDS).text, NULL);

    if (is_given(results->json, "target"))
        chart_level(chart, time, words);
}

struct axis time_axis(const struct results *results, size_t size)
{
    const json_t *target = json_object_get(results->json, "target");
    double least = HUGE_VAL;
    double most = size == results->key_size ? number_of(target, "time_s") : 0;

    for (size_t design = 0; design < results->designs; design++) {
        const json_t *winner = results_winner(results, design, size);

        least = winner ? fmin(least, number_of(winner, "time_s")) : least;
        most = fmax(most, number_of(winner, "time_s"));
    }
    return (struct axis){"", SECONDS, least > 0 && most > 12 * least};
}

char *time_title(const struct results *results, size_t size, const char *after)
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

static size_t design_named(const struct results *results, const char *curve)
{
    size_t design = 0;

    while (!is_on_curve(results, design, NULL, curve))
        design++;
    return design;
}

static void add_size_chart(struct page *page, const struct results *results, const GPtrArray *curves, bool relative)
{
    g_autoptr(Chart) chart = chart_new(1);

    chart_panel(chart, relative ? "Time, as a multiple of the baseline's" : "Bus bandwidth (higher is better)",
                (struct axis){"Message size", BYTES, true},
                (struct axis){"", relative ? PLAIN_NUMBER : BYTES_PER_SECOND, relative});
    for (guint i = 0; i < curves->len; i++) {
        const size_t design = design_named(results, curves->pdata[i]);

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

struct matrix {
    const struct results *results;
    GPtrArray *ranking; /* of the featured design */
    size_t designs[MOST_COLUMNS];
    size_t columns;
};

static void add_matrix_row(struct page *page, size_t row, const void *data)
{
    const struct matrix *matrix = data;
    const struct results *results = matrix->results;
    const json_t *first = matrix->ranking->pdata[row];

    page_add(page, "<tr><td class=\"name\">%s</td>", text_of(first, "algorithm"));
    for (size_t i = 0; i < matrix->columns; i++) {
        const json_t *point =
            results_point(results, matrix->designs[i], results->key_size, text_of(first, "algorithm"));

        page_add(page, "<td class=\"number\">%s",
                 point ? readable(number_of(point, "time_s"), SECONDS).text : "failed");
        if (point && i > 0)
            page_add(page, " (%s)", readable_change(number_of(point, "time_s"), number_of(first, "time_s")).text);
        page_add(page, "</td>");
    }
    page_add(page, "</tr>\n");
}

void add_algorithm_matrix(struct page *page, const struct results *results)
{
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) ranking = results_ranking(results, results->featured, results->key_size);
    g_autoptr(GString) opening = g_string_new("<div class=\"scroll\"><table><thead><tr><th>Algorithm</th>");
    g_autofree char *title = time_title(results, results->key_size, ", by algorithm");
    struct matrix matrix = {results, ranking, .columns = 0};

    choose_curves(results, NULL, curves);
    matrix.columns = MIN(MOST_COLUMNS, curves->len);
    for (size_t i = 0; i < matrix.columns; i++) {
        matrix.designs[i] = design_named(results, curves->pdata[i]);
        page_add(&(struct page){.body = opening}, "<th class=\"number\">%s</th>",
                 text_of(results_design(results, matrix.designs[i]), "label"));
    }
    g_string_append(opening, "</tr></thead>\n");
    page_add(page, "<h3>%s</h3>\n", title);
    page_long_list(page, &(struct long_list){ranking->len, "algorithms", opening->str, "</table></div>\n",
                                             add_matrix_row, &matrix});
}

void add_size_charts(struct page *page, const struct results *results)
{
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func(g_free);
    const guint all = choose_curves(results, NULL, curves);

    page_add(page, "<h3>At other sizes</h3>\n<p class=\"aside\">Each point uses its fastest algorithm. Equal curves "
                   "hide one another.");
    say_curves(page, results, NULL, curves->len, all);
    if (number_of(results_winner(results, results->baseline, results->key_size), "time_s") > 0)
        add_size_chart(page, results, curves, true);
    add_size_chart(page, results, curves, false);
    page_add(page, "</div>\n");
}
