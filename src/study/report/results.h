/* A study's results, indexed for its verdict and its report. doc/studies.md describes the JSON. */
#ifndef COLLSIM_STUDY_REPORT_RESULTS_H
#define COLLSIM_STUDY_REPORT_RESULTS_H

#include "study/json_fields.h"

#include <glib.h>

struct results {
    const json_t *json;
    const json_t *points;
    size_t designs;
    size_t sizes;    /* 1 for a workload that has none */
    size_t key_size; /* the one at which designs are compared */
    size_t baseline;
    size_t featured; /* the design that is shown in detail */
    const char *why_featured;
    size_t failures;
    size_t *starts;        /* in `points`, by design and size */
    GPtrArray *algorithms; /* their names, those that win most first */
    guint winning;         /* how many of them win anywhere */
};

struct results results_index(const json_t *json);
void results_clear(struct results *results);
typedef struct results Results;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Results, results_clear)

/* Whether the point's algorithm ran itself, and not a fallback or a selector's choice. */
bool point_ran_itself(const json_t *point);

const json_t *results_design(const struct results *results, size_t design);
double results_bytes(const struct results *results, size_t size);

/* Whether the design is another one with a fault, a second job or a later collective, and so not one to choose. */
bool results_is_what_if(const struct results *results, size_t design);

/* The points of a design and size that did not fail, fastest first. */
GPtrArray *results_ranking(const struct results *results, size_t design, size_t size);

/* NULL if it failed. */
const json_t *results_point(const struct results *results, size_t design, size_t size, const char *algorithm);

/* NULL if all failed. */
const json_t *results_winner(const struct results *results, size_t design, size_t size);

/* An algorithm keeps its place in `algorithms`, and so its colour, throughout the report. */
guint results_place(const struct results *results, const char *algorithm);
int results_colour(const struct results *results, const char *algorithm);

/* A design's label without the knob `except`, which may be NULL. A long one has only the values. The caller frees it.
 */
char *results_short_label(const struct results *results, size_t design, const char *except);

/* In by_collective.c: an array of the results as they would be for each collective alone. Each
 * names it under `collective`. A study that does not vary the collective gives only itself. */
json_t *results_by_collective(const json_t *json);

#endif
