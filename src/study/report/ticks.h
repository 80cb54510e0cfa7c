/* The range of a chart's axis, and the round values marked on it. */
#ifndef COLLSIM_STUDY_REPORT_TICKS_H
#define COLLSIM_STUDY_REPORT_TICKS_H

#include "study/report/chart.h"

enum {
    MOST_TICKS = 12
};

struct ticks {
    double least; /* the ends of the axis */
    double most;
    int count;
    double values[MOST_TICKS];
};

/* For an axis that must show these doubles, which it sorts. With `at_values`, a few of them are the ticks themselves.
 */
struct ticks ticks_choose(struct axis axis, GArray *values, bool at_values);

#endif
