/* Takes only some of the sizes of a run that is long to simulate. */
#ifndef COLLSIM_STUDY_CALIBRATE_THINNING_H
#define COLLSIM_STUDY_CALIBRATE_THINNING_H

#include "study/calibrate/predict.h"

/* Samples that take about `messages` to simulate, series after series. It counts messages rather than seconds, so that
 * a fit is repeatable. Names in a note each series that is too large altogether, which may leave none. */
GPtrArray *thin_samples(struct testbed *testbed, const GPtrArray *measurements, double messages, GError **error);

#endif
