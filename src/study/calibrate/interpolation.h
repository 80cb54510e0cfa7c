/* Predicts every measured row, without simulating each size of a huge run. */
#ifndef COLLSIM_STUDY_CALIBRATE_INTERPOLATION_H
#define COLLSIM_STUDY_CALIBRATE_INTERPOLATION_H

#include "study/calibrate/predict.h"

/* A prediction for each of measurements_samples. Without `every_size`, a huge all-to-all is interpolated, with a note.
 */
struct prediction *predict_all(struct testbed *testbed, const GPtrArray *measurements, bool every_size, GError **error);

#endif
