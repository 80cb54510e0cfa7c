/* Times a sample in the simulator the way that its benchmark timed it. */
#ifndef COLLSIM_STUDY_CALIBRATE_IMITATE_H
#define COLLSIM_STUDY_CALIBRATE_IMITATE_H

#include "sim/sim.h"
#include "study/calibrate/measurements.h"

struct prediction {
    double time;
    double messages; /* that had to be simulated */
    char ran[40];
};

/* The setup has a place for each rank of the sample's run. With `keep_selector`, nccl-tests does not imply nccl. */
bool imitate(const struct sim_setup *setup, bool keep_selector, const struct sample *sample,
             struct prediction *prediction, GError **error);

#endif
