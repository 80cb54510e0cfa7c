/* All that a finished study found, as results.json holds it. doc/studies.md describes the keys. */
#ifndef COLLSIM_STUDY_PLAN_RESULTS_H
#define COLLSIM_STUDY_PLAN_RESULTS_H

#include "study/plan/plan.h"

/* Every run has its outcome. `command` is the one that reproduces the study. */
json_t *plan_results(const struct plan *plan, const char *command, GError **error);

json_t *study_design(const json_t *results, size_t design);

/* Every design has all its points, even if only with an error. */
json_t *study_point(const struct study *study, const json_t *results, size_t design, guint size, guint algorithm);

/* Whether the point's algorithm ran itself, and not a fallback or a selector's choice. */
bool point_ran_itself(const json_t *point);

/* The fastest point of a design at a size, or NULL if they all failed. Of equals, one that ran itself. */
json_t *study_best(const struct study *study, const json_t *results, size_t design, guint size);

/* The algorithm, the size and the design of a point, as far as they vary. The caller frees the text. */
char *point_label(const struct study *study, const json_t *point, const struct variable *except);

/* In verdict.c: the answer in sentences, the most important first. */
json_t *plan_verdict(const struct study *study, const json_t *results);

#endif
