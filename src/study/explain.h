/* Why a simulation took as long as it did. doc/what-if.md describes the JSON. */
#ifndef COLLSIM_STUDY_EXPLAIN_H
#define COLLSIM_STUDY_EXPLAIN_H

#include "sim/sim.h"

#include <jansson.h>

struct bound {
    double time;
    char reason[160];
};

/* For a finished simulation that had `setup.explain`. Its lower bound is the time of its busiest link, unless one
 * above 0 is given. */
json_t *explain_sim(const struct sim *sim, double simulated_time);
json_t *explain_against(const struct sim *sim, double simulated_time, const struct bound *bound);

/* A few indented lines. */
char *explain_text(const json_t *explanation);

#endif
