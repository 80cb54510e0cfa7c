/* Takes only some of the sizes of a run that is long to simulate. */
#ifndef COLLSIM_STUDY_CALIBRATE_THINNING_H
#define COLLSIM_STUDY_CALIBRATE_THINNING_H

#include "study/calibrate/predict.h"

/* Samples that take about `messages` to simulate, series after series. It counts messages rather than seconds, so that
 * a fit is repeatable. Names in a note each series that is too large altogether. */
GPtrArray *thin_samples(struct testbed *testbed, const GPtrArray *measurements, double messages, GError **error);

/* A prediction for each of measurements_samples. Without `every_size`, a huge all-to-all is interpolated, with a note.
 */
struct prediction *predict_all(struct testbed *testbed, const GPtrArray *measurements, bool every_size, GError **error);

#endif
