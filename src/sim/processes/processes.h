/* The real processes behind the ranks: starting them, waking them, and noticing how they end. */
#ifndef COLLSIM_SIM_PROCESSES_H
#define COLLSIM_SIM_PROCESSES_H

#include "base/error.h"
#include "wire/arena.h"

/* Starts one per slot of the arena. All count as running. */
struct processes *processes_start(struct arena *arena, char **command, GError **error);

/* The rank may not stir before the next wait. */
void processes_wake(struct processes *processes, int rank);

/* Each of these fails if a rank has aborted, or has ended without MPI_Finalize. */
bool processes_check(struct processes *processes, GError **error);
bool processes_wait_until_blocked(struct processes *processes, GError **error);
bool processes_wait_briefly(struct processes *processes,
                            GError **error); /* for the same, but some milliseconds at most */

/* Lets all return from MPI_Finalize and waits for them. Fails with the status of the first that failed. */
bool processes_release(struct processes *processes, GError **error);

/* Kills those that are left, and frees. */
void processes_end(struct processes *processes);

#endif
