/* Predicts many samples under several sets of settings, on all cores. */
#ifndef COLLSIM_STUDY_CALIBRATE_PREDICT_H
#define COLLSIM_STUDY_CALIBRATE_PREDICT_H

#include "study/calibrate/imitate.h"
#include "study/machine.h"

struct testbed {
    const struct machine *machine; /* as given; only child processes open it */
    struct imitation imitation;
    bool has_spoken; /* opening the platform gives the same notes each time, so only the first are shown */
};

struct trial {
    const GPtrArray *changes; /* KEY:VALUE, on top of the user's; or NULL */
    const GPtrArray *samples;
    struct prediction *predictions; /* gets one for each sample */
};

bool predict(struct testbed *testbed, const struct trial *trials, size_t count, GError **error);

/* Of absolute errors, relative to the measured times. */
struct errors {
    double mean;
    double median;
    double largest;
};

double relative_error(const struct sample *sample, const struct prediction *prediction);

/* Takes relative errors of either sign, at least one. */
struct errors errors_of(const GArray *relative);

#endif
