/* A line on standard error that shows how far a long run has got. It appears only on a terminal, after a second. */
#ifndef COLLSIM_BASE_PROGRESS_H
#define COLLSIM_BASE_PROGRESS_H

#include <glib.h>
#include <stdint.h>

/* `unit` is a plural that outlives the progress; `total` is 0 if unknown. A terminal has one line to spare, so a
 * progress that begins during another stays hidden. Without a unit (NULL) it counts nothing, and keeps to the right
 * margin, out of the way of a program's output. */
struct progress *progress_new(const char *unit, uint64_t total);
void progress_free(struct progress *progress);
typedef struct progress Progress;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

void progress_set(struct progress *progress, uint64_t done);

/* Adds the clock of the running simulation to the line, if there is one. */
void progress_pulse(double simulated_time);

/* Takes the line away before other output. It comes back by itself. */
void progress_wipe(void);

#endif
