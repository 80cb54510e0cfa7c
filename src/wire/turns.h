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

/* Ranks that are out of step run one at a time, and the kernel would wake each on an idle core, which takes far longer
 * than a short turn. While that is so, the simulator keeps to one core and the ranks sleep on it. */
struct single_file {
    int score;
    bool bound;
    cpu_set_t usual;
};

void turns_note_round(struct arena_header *header, struct single_file *file, bool lone_and_quick);

/* Sleeps unless the doorbell has rung since it read `seen`. Returns whether it has rung. */
bool doorbell_wait(struct arena_header *header, unsigned seen, const struct timespec *patience);

/* Safe in a signal handler. */
void doorbell_ring(struct arena_header *header);

#endif
