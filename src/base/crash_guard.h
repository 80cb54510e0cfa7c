/* SimGrid and hwloc abort or crash on some faulty files. That cannot be survived, but it can end with a message and the
 * status for bad input. */
#ifndef COLLSIM_BASE_CRASH_GUARD_H
#define COLLSIM_BASE_CRASH_GUARD_H

#include "base/error.h"

G_BEGIN_DECLS

/* Takes over the signals of aborts and crashes. */
void crash_guard_install(void);

/* From now on, a crash is reported as this problem; with NULL it is a crash again. Returns the previous problem. */
const char *crash_guard_blame(const char *problem);

G_END_DECLS

#endif
