/* What a child process does for a study. Each of these opens a platform, so a process calls one of them once. */
#ifndef COLLSIM_STUDY_PLAN_SIMULATE_H
#define COLLSIM_STUDY_PLAN_SIMULATE_H

#include "study/plan/plan.h"

/* Builds a design without simulating: its nodes, ranks, bill and assumptions, and whether its results are `random`. */
json_t *simulate_survey(const struct plan *plan, size_t design, GError **error);

/* The design as `text`, and as `dot` where it can be drawn. */
json_t *simulate_topology(const struct plan *plan, size_t design, GError **error);

/* time_s, ran and messages; and where they apply busbw_GBps, explanation and parts. */
json_t *simulate_run(const struct plan *plan, const struct run *run, GError **error);

#endif
