/* What collsim compare shares with collsim calibrate. */
#ifndef COLLSIM_CLI_COMPARISON_H
#define COLLSIM_CLI_COMPARISON_H

#include "cli/machine_options.h"
#include "study/calibrate/predict.h"

typedef struct comparison {
    /* As given. */
    struct machine machine;
    GStrv measured;
    char *only;
    /* Made by comparison_parse. */
    GPtrArray *measurements;
    struct settings *given; /* by --cfg */
    struct testbed testbed;
} Comparison;

/* Parses the options of both commands and the caller's own, and reads the measurements. */
bool comparison_parse(struct comparison *comparison, GOptionContext *context, GStrv *words, GError **error);
void comparison_clear(struct comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

#endif
