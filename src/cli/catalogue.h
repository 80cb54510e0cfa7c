/* Prints the algorithms, for `collsim list` and `smpirun -help-coll`. */
#ifndef COLLSIM_CLI_CATALOGUE_H
#define COLLSIM_CLI_CATALOGUE_H

#include "colls/collective.h"

#include <stdbool.h>

/* One collective's, or all for COLLECTIVE_COUNT. */
void catalogue_print(enum collective only, bool as_csv);

#endif
