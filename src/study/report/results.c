#include "study/report/results.h"

#include "colls/choice.h"
#include "study/order.h"
#include "study/report/chart.h"

#include <string.h>

enum {
    LONGEST_LABEL = 56
};

bool point_ran_itself(const json_t *point)
{
    return point && choice_is_named(text_of(point, "algorithm"), text_of(point, "ran"));
}

const json_t *results_design(const struct results *results, size_t design)
{
    return json_array_get(json_object_get(results->json, "designs"), design);
}

double results_bytes(const struct results *results, size_t size)
{
    return json_number_value(json_array_get(json_object_get(results->json, "sizes"), size));
}

bool results_is_what_if(const struct results *results, size_t design)
{
    const json_t *knobs = json_object_get(results->json, "knobs");
    const json_t *chosen = json_object_get(results_design(results, design), "knobs");

    for (size_t i = 0; i < json_array_size(knobs); i++) {
        const json_t *knob = json_array_get(knobs, i);

        if (flag_of(knob, "what_if") && !json_equal(json_object_get(chosen, text_of(knob, "name")),
                                                    json_array_get(json_object_get(knob, "values"), 0)))
            return true;
    }
    return false;
}

static int compare_points(const void *a, const void *b)
{
    const json_t *left = *(const json_t *const *)a;
    const json_t *right = *(const json_t *const *)b;
    const int by_best = flag_of(right, "best") - flag_of(left, "best");

    return by_best ? by_best : order_of(number_of(left, "time_s"), number_of(right, "time_s"));
}

GPtrArray *results_ranking(const struct results *results, size_t design, size_t size)
{
    const size_t *start = &results->starts[design * results->sizes + size];
    GPtrArray *ranking = g_ptr_array_new();

    for (size_t i = start[0]; i < start[1]; i++)
        if (!is_given(json_array_get(results->points, i), "error"))
            g_ptr_array_add(ranking, json_array_get(results->points, i));
    g_ptr_array_sort(ranking, compare_points);
    return ranking;
}

const json_t *results_point(const struct results *results, size_t design, size_t size, const char *algorithm)
{
    const size_t *start = &results->starts[design * results->sizes + size];

    for (size_t i = start[0]; i < start[1]; i++) {
        const json_t *point = json_array_get(results->points, i);

        if (!is_given(point, "error") && strcmp(text_of(point, "algorithm"), algorithm) == 0)
            return point;
    }
    return NULL;
}

const json_t *results_winner(const struct results *results, size_t design, size_t size)
{
    g_autoptr(GPtrArray) ranking = results_ranking(results, design, size);

    return ranking->len > 0 ? ranking->pdata[0] : NULL;
}

guint results_place(const struct results *results, const char *algorithm)
{
    guint place = results->algorithms->len;

    g_ptr_array_find_with_equal_func(results->algorithms, algorithm, g_str_equal, &place);
    return place;
}

int results_colour(const struct results *results, const char *algorithm)
{
    const guint place = results_place(results, algorithm);
    const bool few = results->algorithms->len <= CHART_COLOURS;

    return few || place < MIN(results->winning, CHART_COLOURS) ? (int)place : CHART_GREY;
}

char *results_short_label(const struct results *results, size_t design, const char *except)
{
    const json_t *knobs = json_object_get(results->json, "knobs");
    const json_t *chosen = json_object_get(results_design(results, design), "knobs");
    g_autoptr(GString) whole = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    size_t longest = 0;

    for (size_t i = 0; i < json_array_size(knobs); i++) {
        const char *name = text_of(json_array_get(knobs, i), "name");

        if (g_strcmp0(name, except) == 0)
            continue;
        g_string_append_printf(whole, "%s%s %s", whole->len ? ", " : "", name, text_of(chosen, name));
        g_string_append_printf(values, "%s%s", values->len ? " · " : "", text_of(chosen, name));
        /* By the names alone, so that all designs get the same form. */
        longest += strlen(name) + strlen(", 400Gbps");
    }
    return g_strdup(longest > LONGEST_LABEL ? values->str : whole->str);
}

static void index_points(struct results *results)
{
    const size_t count = json_array_size(results->points);
    const size_t cells = results->designs * results->sizes;
    size_t next = 0;

    results->starts = g_new0(size_t, cells + 1);
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t design = cell / results->sizes;

        for (; next < count; next++) {
            const json_t *point = json_array_get(results->points, next);

            if (number_of(point, "design") != (double)design ||
                number_of(point, "bytes") != results_bytes(results, cell % results->sizes))
                break;
            results->failures += is_given(point, "error");
        }
        results->starts[cell + 1] = next;
    }
}

static void choose_featured(struct results *results)
{
    const bool has_target = is_given(results->json, "target");

    results->featured = results->baseline;
    results->why_featured = results->designs > 1 ? "The baseline" : "The design";
    if (is_given(results->json, "cheapest") && results->designs > 1) {
        results->featured = (size_t)number_of(results->json, "cheapest");
        results->why_featured = is_given(results_design(results, results->featured), "cost")
                                    ? "The cheapest design that meets the target"
                                    : "The smallest design that meets the target";
    } else if (has_target || !is_given(results_design(results, results->baseline), "time_s")) {
        for (size_t i = 0; i < results->designs && results->designs > 1; i++) {
            const json_t *best = results_design(results, results->featured);
            const json_t *design = results_design(results, i);

            if (is_given(design, "time_s") && !results_is_what_if(results, i) &&
                (!is_given(best, "time_s") || number_of(design, "time_s") < number_of(best, "time_s")))
                results->featured = i;
            results->why_featured = "The fastest design";
        }
    }
}

static int compare_wins(const void *a, const void *b, void *wins)
{
    const size_t left = GPOINTER_TO_SIZE(g_hash_table_lookup(wins, *(const char *const *)a));
    const size_t right = GPOINTER_TO_SIZE(g_hash_table_lookup(wins, *(const char *const *)b));

    return (left < right) - (left > right);
}

/* A win in the featured design outweighs all others, since its curves need the colours. */
static void order_algorithms(struct results *results)
{
    const json_t *names = json_object_get(results->json, "algorithms");
    const size_t cells = results->designs * results->sizes;
    g_autoptr(GHashTable) wins = g_hash_table_new(g_str_hash, g_str_equal);

    results->algorithms = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(names); i++)
        g_ptr_array_add(results->algorithms, (char *)json_string_value(json_array_get(names, i)));
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t design = cell / results->sizes;
        const char *name = text_of(results_winner(results, design, cell % results->sizes), "algorithm");
        const size_t so_far = GPOINTER_TO_SIZE(g_hash_table_lookup(wins, name));

        if (*name)
            g_hash_table_insert(wins, (char *)name,
                                GSIZE_TO_POINTER(so_far + (design == results->featured ? cells : 1)));
    }
    g_ptr_array_sort_with_data(results->algorithms, compare_wins, wins);
    results->winning = MIN(g_hash_table_size(wins), results->algorithms->len);
}

struct results results_index(const json_t *json)
{
    const json_t *target = json_object_get(json, "target");
    struct results results = {.json = json,
                              .points = json_object_get(json, "points"),
                              .designs = json_array_size(json_object_get(json, "designs")),
                              .sizes = MAX(1, json_array_size(json_object_get(json, "sizes"))),
                              .baseline = (size_t)number_of(json, "baseline")};

    for (size_t size = 0; size < results.sizes; size++)
        if (is_given(target, "bytes") ? results_bytes(&results, size) == number_of(target, "bytes")
                                      : results_bytes(&results, size) > results_bytes(&results, results.key_size))
            results.key_size = size;
    index_points(&results);
    choose_featured(&results);
    order_algorithms(&results);
    return results;
}

void results_clear(struct results *results)
{
    g_free(results->starts);
    g_ptr_array_unref(results->algorithms);
}
