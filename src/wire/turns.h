/* Taking turns. The simulator wakes all runnable ranks together, and the last of them to block wakes it. */
#ifndef COLLSIM_WIRE_TURNS_H
#define COLLSIM_WIRE_TURNS_H

#include "wire/arena.h"

#include <sched.h>
#include <time.h>

/* Ranks sleep in groups, so that one system call wakes any number of a group. */
enum {
    TURN_GROUP_SIZE = 32
};

/* For a rank: hands its slot over, and sleeps until it gets it back. */
void turn_yield(struct arena_header *header, int rank);

/* For the simulator. A rank that it will wait for must be counted in `running` first, and `turn` must be a number
 * that the rank has not had. Returns the rank's bit for turn_rouse, or 0 if it needs no rousing. */
uint32_t turn_give(struct arena_header *header, int rank, unsigned turn);
void turn_rouse(struct arena_header *header, int group, uint32_t ranks);

/* For the simulator: it stays on its present core and the ranks sleep there, or all use any core again. */
void turns_keep_to_one_core(struct arena_header *header, bool keep);

/* Sleeps unless the doorbell has rung since it read `seen`. Returns whether it has rung. */
bool doorbell_wait(struct arena_header *header, unsigned seen, const struct timespec *patience);

/* Safe in a signal handler. */
void doorbell_ring(struct arena_header *header);

#endif
