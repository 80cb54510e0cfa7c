/* Passing a text through another program, such as gnuplot or Graphviz. */
#ifndef COLLSIM_BASE_FILTER_H
#define COLLSIM_BASE_FILTER_H

#include "base/error.h"

/* What the command writes when it reads `input`, which may be binary. A failure quotes its complaint. */
GString *filter_through(const char *const *command, const char *input, GError **error);

#endif
