/* Parts the results of a study of several collectives, so that no chart or table compares one with another. */
#include "study/report/results.h"

static const char COLLECTIVE[] = "collective";

static json_t *label_of(const json_t *json, const json_t *knobs)
{
    g_autoptr(GString) label = g_string_new(NULL);
    const char *name = NULL;
    json_t *value = NULL;

    json_object_foreach((json_t *)knobs, name, value)
        g_string_append_printf(label, "%s%s %s", label->len ? ", " : "", name, json_string_value(value));
    return json_string(label->len ? label->str : text_of(json, "platform"));
}

/* Returns the place that each design, whatever its collective, has in the part. */
static size_t *take_designs(json_t *part, const json_t *json, const char *collective)
{
    const json_t *all = json_object_get(json, "designs");
    size_t *places = g_new(size_t, json_array_size(all));
    json_auto_t *counts = json_object();
    json_t *designs = json_array();

    for (size_t i = 0; i < json_array_size(all); i++) {
        json_auto_t *design = json_deep_copy(json_array_get(all, i));
        json_t *knobs = json_object_get(design, "knobs");
        const char *own = text_of(knobs, COLLECTIVE);

        places[i] = (size_t)number_of(counts, own);
        json_object_set_new(counts, own, json_integer((json_int_t)places[i] + 1));
        if (!g_str_equal(own, collective))
            continue;
        json_object_del(knobs, COLLECTIVE);
        json_object_set_new(design, "label", label_of(json, knobs));
        json_array_append(designs, design);
    }
    json_object_set_new(part, "designs", designs);
    return places;
}

static void renumber(json_t *object, const char *key, const size_t *places)
{
    if (is_given(object, key))
        json_object_set_new(object, key, json_integer((json_int_t)places[(size_t)number_of(object, key)]));
}

static void take_points(json_t *part, const json_t *json, const char *collective, const size_t *places)
{
    const json_t *all = json_object_get(json, "points");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_t *points = json_array();
    json_t *algorithms = json_array();

    for (size_t i = 0; i < json_array_size(all); i++) {
        json_auto_t *point = json_copy(json_array_get(all, i));
        const json_t *design = json_array_get(json_object_get(json, "designs"), (size_t)number_of(point, "design"));

        if (!g_str_equal(text_of(json_object_get(design, "knobs"), COLLECTIVE), collective))
            continue;
        renumber(point, "design", places);
        json_array_append(points, point);
        if (is_given(point, "algorithm") && g_hash_table_add(seen, (char *)text_of(point, "algorithm")))
            json_array_append(algorithms, json_object_get(point, "algorithm"));
    }
    json_object_set_new(part, "points", points);
    json_object_set_new(part, "algorithms", algorithms);
}

static json_t *part_for(const json_t *json, size_t knob, const char *collective)
{
    json_t *part = json_copy((json_t *)json);
    json_t *knobs = json_copy(json_object_get(json, "knobs"));
    g_autofree size_t *places = take_designs(part, json, collective);

    json_array_remove(knobs, knob);
    json_object_set_new(part, "knobs", knobs);
    json_object_set_new(part, COLLECTIVE, json_string(collective));
    renumber(part, "baseline", places);
    renumber(part, "cheapest", places);
    take_points(part, json, collective, places);
    return part;
}

json_t *results_by_collective(const json_t *json)
{
    const json_t *knobs = json_object_get(json, "knobs");
    json_t *parts = json_array();

    for (size_t knob = 0; knob < json_array_size(knobs); knob++) {
        const json_t *values = json_object_get(json_array_get(knobs, knob), "values");

        if (!g_str_equal(text_of(json_array_get(knobs, knob), "name"), COLLECTIVE))
            continue;
        for (size_t i = 0; i < json_array_size(values); i++)
            json_array_append_new(parts, part_for(json, knob, json_string_value(json_array_get(values, i))));
    }
    if (json_array_size(parts) == 0)
        json_array_append(parts, (json_t *)json);
    return parts;
}
