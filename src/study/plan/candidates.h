/* The algorithms that a study tries. */
#ifndef COLLSIM_STUDY_PLAN_CANDIDATES_H
#define COLLSIM_STUDY_PLAN_CANDIDATES_H

#include "study/plan/study.h"

/* Once the plug-ins are loaded. Each collective takes those of the names that it has. */
bool candidates_read(struct study *study, GError **error);

/* Whether the design's collective has that one of the study's algorithms. */
bool design_tries(const struct study *study, size_t design, guint algorithm);
size_t design_point_count(const struct study *study, size_t design);
size_t study_point_count(const struct study *study);

/* The setting that chooses an algorithm, as for --cfg. The caller frees it. */
char *algorithm_assignment(enum collective collective, const char *algorithm);

#endif
