/* The options of SimGrid's smpirun and of real launchers that have no effect here, or that cannot be honoured. */
#ifndef COLLSIM_CLI_SMPIRUN_SIMGRID_H
#define COLLSIM_CLI_SMPIRUN_SIMGRID_H

#include "base/error.h"

/* Parsing one of these prints a note, or fails with the reason. */
void simgrid_add_options(GArray *entries);

#endif
