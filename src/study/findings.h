/* The figures of a finished simulation that explanations are made of. */
#ifndef COLLSIM_STUDY_FINDINGS_H
#define COLLSIM_STUDY_FINDINGS_H

#include "sim/ledger.h"

#include <jansson.h>

enum {
    BUSIEST_LINKS = 5
};

struct class_findings {
    int links; /* that carried something */
    double bytes;
    double busy; /* the fraction of the time, for the busiest */
};

struct findings {
    const struct sim *sim;
    struct platform *platform;
    double time;
    double shares[TIME_USES];
    struct class_findings classes[LINK_CLASSES];
    int busiest[BUSIEST_LINKS];
    int busiest_count;
};

static inline double findings_busy(const struct findings *findings, int link)
{
    return findings->time > 0 ? MIN(findings->sim->ledger->links[link].busy / findings->time, 1) : 0;
}

/* For each setting that varies a platform, why changing it may change nothing in this run. */
json_t *findings_if_unchanged(const struct findings *findings);

#endif
