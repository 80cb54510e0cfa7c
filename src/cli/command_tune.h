/* What `collsim tune` prints about its results. */
#ifndef COLLSIM_CLI_COMMAND_TUNE_H
#define COLLSIM_CLI_COMMAND_TUNE_H

#include "cli/grid.h"
#include "study/tune/tune.h"

void tuning_print_points(const struct tuning *tuning, enum grid_format format);

/* The ranges of sizes at which the file changes the library's choice, and what that gains. */
void tuning_print_changes(const struct tuning *tuning);

/* If a winner needs an operation that commutes. */
void tuning_warn_of_order(const struct tuning *tuning);

#endif
