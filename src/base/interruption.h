/* Turns a request to stop into an error, so that a command can still print what it has finished. */
#ifndef COLLSIM_BASE_INTERRUPTION_H
#define COLLSIM_BASE_INTERRUPTION_H

#include "base/error.h"

/* From now on SIGINT, SIGTERM and SIGHUP no longer end the process. */
void interruption_catch(void);

/* Fails once one of them has come. */
bool interruption_check(GError **error);

#endif
