#include "study/report/report.h"

#include "base/filter.h"
#include "study/report/page.h"

#include <string.h>

enum {
    FORMAT = 1,
    FAILURES_NAMED = 3,
};

static void add_list(struct page *page, const json_t *sentences, size_t first)
{
    if (first >= json_array_size(sentences))
        return;
    page_add(page, "<ul>\n");
    for (size_t i = first; i < json_array_size(sentences); i++)
        page_add(page, "<li>%s</li>\n", json_string_value(json_array_get(sentences, i)));
    page_add(page, "</ul>\n");
}

static void add_time_tile(struct page *page, const struct results *results, const json_t *winner)
{
    const json_t *target = json_object_get(results->json, "target");
    const bool met = flag_of(results_design(results, results->featured), "meets_target");

    page_add(page, "<div><dt>Time");
    if (number_of(winner, "bytes") > 0)
        page_add(page, " at %s", readable(number_of(winner, "bytes"), BYTES).text);
    page_add(page, "</dt><dd>%s", readable(number_of(winner, "time_s"), SECONDS).text);
    if (is_given(target, "time_s"))
        page_add(page, "<small class=\"%s\">%s %s</small>", met ? "good" : "bad", met ? "✓ within" : "✗ target",
                 readable(number_of(target, "time_s"), SECONDS).text);
    if (number_of(winner, "repeats") > 1)
        page_add(page, "<small>%s to %s in %.0f runs</small>", readable(number_of(winner, "time_min_s"), SECONDS).text,
                 readable(number_of(winner, "time_max_s"), SECONDS).text, number_of(winner, "repeats"));
    page_add(page, "</dd></div>\n");
}

static void add_tiles(struct page *page, const struct results *results)
{
    const json_t *design = results_design(results, results->featured);
    const json_t *winner = results_winner(results, results->featured, results->key_size);
    const double cost = number_of(design, "cost");

    if (!winner)
        return;
    page_add(page, "<p class=\"aside\">%s: <b>%s</b>", results->why_featured, text_of(design, "label"));
    if (page->subject)
        page_add(page, ", for <b>%s</b>", page->subject);
    page_add(page, "</p>\n<dl class=\"tiles\">\n");
    add_time_tile(page, results, winner);
    if (cost > 0)
        page_add(page, "<div><dt>Cost</dt><dd>%s<small>%s %s</small></dd></div>\n",
                 readable(cost < 1e6 ? cost : cost / 1e6, PLAIN_NUMBER).text, cost < 1e6 ? "" : "million",
                 text_of(results->json, "currency"));
    if (number_of(winner, "busbw_GBps") > 0)
        page_add(page, "<div><dt>Bus bandwidth</dt><dd>%s</dd></div>\n",
                 readable(number_of(winner, "busbw_GBps") * 1e9, BYTES_PER_SECOND).text);
    if (results->algorithms->len > 1)
        page_add(page, "<div><dt>Fastest algorithm</dt><dd class=\"name\">%s<small>of %u tried</small></dd></div>\n",
                 text_of(winner, "algorithm"), results->algorithms->len);
    if (is_given(design, "nodes")) {
        page_add(page, "<div><dt>Nodes</dt><dd>%s<small>%s rank%s",
                 readable(number_of(design, "nodes"), PLAIN_NUMBER).text,
                 readable(number_of(design, "ranks"), PLAIN_NUMBER).text, number_of(design, "ranks") == 1 ? "" : "s");
        if (number_of(json_object_get(design, "bill"), "switches") > 1)
            page_add(page, ", %s switches",
                     readable(number_of(json_object_get(design, "bill"), "switches"), PLAIN_NUMBER).text);
        page_add(page, "</small></dd></div>\n");
    }
    page_add(page, "</dl>\n");
}

static void for_each_collective(struct page page, const struct results *results,
                                void (*add)(struct page *page, const struct results *part))
{
    json_auto_t *parts = results_by_collective(results->json);

    for (size_t i = 0; i < json_array_size(parts); i++) {
        g_auto(Results) part = results_index(json_array_get(parts, i));

        page.subject = is_given(part.json, "collective") ? text_of(part.json, "collective") : NULL;
        if (part.failures < json_array_size(part.points))
            add(&page, &part);
    }
}

static void add_answer(struct page *page, const struct results *results)
{
    const json_t *json = results->json;
    const json_t *verdict = json_object_get(json, "verdict");

    page_add(page,
             "<header><p class=\"kicker\">CAPACITY STUDY</p>\n<h1>%s</h1>\n"
             "<p class=\"aside\">Simulated: %s, on %s</p></header>\n<main>\n<section id=\"answer\">\n",
             text_of(json, "title"), text_of(json_object_get(json, "workload"), "description"),
             text_of(json, "platform"));
    if (json_array_size(verdict) > 0) {
        page_add(page, "<div class=\"answer\"><p>%s</p>\n", json_string_value(json_array_get(verdict, 0)));
        add_list(page, verdict, 1);
        page_add(page, "</div>\n");
    }
    for_each_collective(*page, results, add_tiles);
    if (results->failures > 0)
        page_add(page,
                 "<p class=\"warning\">%s of the %s points <a href=\"#failures\">failed</a>, and count in none of "
                 "these figures.</p>\n",
                 readable((double)results->failures, PLAIN_NUMBER).text,
                 readable((double)json_array_size(results->points), PLAIN_NUMBER).text);
}

static void section_topology(struct page *page, const struct results *results)
{
    const json_t *topology = json_object_get(results->json, "topology");

    if (!is_given(results->json, "topology"))
        return;
    page_section(page, "topology", "Topology", "The machine");
    page_add(page, "<p class=\"aside\">For <b>%s</b>.</p>\n",
             text_of(results_design(results, (size_t)number_of(topology, "design")), "label"));
    if (is_given(topology, "dot")) {
        g_autoptr(GError) failure = NULL;
        g_autoptr(GString) svg =
            filter_through((const char *const[]){"dot", "-Tsvg", NULL}, text_of(topology, "dot"), &failure);
        const char *element = svg ? strstr(svg->str, "<svg") : NULL;

        if (svg && !element)
            fail(&failure, STATUS_FAILURE, "dot wrote no SVG");
        page_add(page, "<div class=\"scroll drawing\">\n");
        page_picture(page, element, failure);
        page_add(page, "</div>\n");
    }
    page_add(page, "<pre>%s</pre>\n", text_of(topology, "text"));
}

struct failures {
    const struct results *results;
    GPtrArray *by_message; /* arrays of points */
};

static void add_failure_row(struct page *page, size_t row, const void *data)
{
    const struct failures *failures = data;
    const GPtrArray *points = failures->by_message->pdata[row];

    page_add(page, "<li>%s", text_of(points->pdata[0], "error"));
    for (guint i = 0; i < MIN(points->len, FAILURES_NAMED); i++) {
        const json_t *point = points->pdata[i];

        page_add(page, "<small>%s",
                 text_of(results_design(failures->results, (size_t)number_of(point, "design")), "label"));
        if (is_given(point, "algorithm"))
            page_add(page, ", %s", text_of(point, "algorithm"));
        if (is_given(point, "bytes"))
            page_add(page, ", %s", readable(number_of(point, "bytes"), BYTES).text);
        page_add(page, "</small>");
    }
    if (points->len > FAILURES_NAMED)
        page_add(page, "<small>and %s more</small>", readable(points->len - FAILURES_NAMED, PLAIN_NUMBER).text);
    page_add(page, "</li>\n");
}

static void section_failures(struct page *page, const struct results *results)
{
    g_autoptr(GPtrArray) by_message = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);

    if (results->failures == 0)
        return;
    for (size_t i = 0; i < json_array_size(results->points); i++) {
        json_t *point = json_array_get(results->points, i);
        const char *message = text_of(point, "error");

        if (!is_given(point, "error"))
            continue;
        if (!g_hash_table_contains(groups, message)) {
            g_ptr_array_add(by_message, g_ptr_array_new());
            g_hash_table_insert(groups, (char *)message, by_message->pdata[by_message->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(groups, message), point);
    }
    page_section(page, "failures", "Failures", "Points that failed");
    page_long_list(page, &(struct long_list){by_message->len, "causes", "<ul>\n", "</ul>\n", add_failure_row,
                                             &(struct failures){results, by_message}});
}

static void add_comparisons(struct page *page, const struct results *results)
{
    section_algorithms(page, results);
    section_winners(page, results);
    section_scaling(page, results);
    section_designs(page, results);
    section_explanations(page, results);
}

static void add_sections(struct page *page, const struct results *results)
{
    const json_t *json = results->json;

    for_each_collective(*page, results, add_comparisons);
    section_topology(page, results);
    page_section(page, "assumptions", "Assumptions", "Assumptions");
    page_add(page, "<p class=\"aside\">All times are predictions of a model, not measurements.</p>\n");
    add_list(page, json_object_get(json, "assumptions"), 0);
    section_failures(page, results);
    page_section(page, "reproduce", "Reproduce", "Reproduce this study");
    page_add(page, "<pre>%s</pre>\n<p class=\"aside\">where %s is:</p>\n<pre>\n%s</pre>\n", text_of(json, "command"),
             text_of(json, "study_file"), text_of(json, "study_text"));
}

char *report_html(const json_t *json, GError **error)
{
    if (number_of(json, "format") != FORMAT || json_array_size(json_object_get(json, "designs")) == 0) {
        refuse(error, "a report needs results of format %d, with at least one design", FORMAT);
        return NULL;
    }

    g_auto(Results) results = results_index(json);
    g_autoptr(GString) sections = g_string_new(NULL);
    g_autoptr(GString) contents = g_string_new(NULL);
    struct page page = {.body = g_string_new(NULL)};

    add_sections(&(struct page){.body = sections, .contents = contents}, &results);
    page_add(&page,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
             "<title>%s</title>\n<style>\n",
             text_of(json, "title"));
    for (const char *const *line = PAGE_STYLE; *line; line++)
        g_string_append_printf(page.body, "%s\n", *line);
    page_add(&page, "</style>\n</head>\n<body>\n");
    add_answer(&page, &results);
    g_string_append_printf(page.body, "<nav>\n%s</nav>\n%s", contents->str, sections->str);
    page_add(&page,
             "</section>\n</main>\n<footer>Made by %s. Every point is in results.csv and results.json.</footer>\n"
             "</body>\n</html>\n",
             text_of(json, "version"));
    return g_string_free(page.body, FALSE);
}
