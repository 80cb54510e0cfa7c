/* All that a finished study found, as results.json holds it. doc/studies.md describes the keys. */
#ifndef COLLSIM_STUDY_PLAN_RESULTS_H
#define COLLSIM_STUDY_PLAN_RESULTS_H

#include "study/plan/plan.h"
#include "study/report/results.h"

/* Every run has its outcome. `command` is the one that reproduces the study. */
json_t *plan_results(const struct plan *plan, const char *command, GError **error);

/* The algorithm, the size and the design of a point, as far as they vary. The caller frees the text. */
char *point_label(const struct study *study, const json_t *point, const struct variable *except);

/* In question.c. The question has an empty place for each part of the answer. */
json_t *plan_question(const struct plan *plan, const char *command);
json_t *plan_assumptions(const struct plan *plan, size_t baseline);

/* In verdict.c: the answer in sentences, the most important first. */
json_t *plan_verdict(const struct study *study, const struct results *results);

#endif
