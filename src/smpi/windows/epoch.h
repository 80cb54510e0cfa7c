/* When an origin may access a target, and what it must still wait for. */
#ifndef COLLSIM_SMPI_EPOCH_H
#define COLLSIM_SMPI_EPOCH_H

#include "smpi/windows/window.h"

enum {
    EVERY_TARGET = -2
};

/* How far a synchronisation goes. Each includes those before it. */
enum depth {
    LOCALLY_COMPLETE,
    REMOTELY_COMPLETE,
    CLOSED,
};

/* As window_get, and checks the call's MPI_MODE_ assertions. */
struct window *epoch_window(MPI_Win handle, int assertions);

/* Rejects the call as wrongly synchronised unless the condition holds. */
void epoch_require(bool condition, const char *complaint);

static inline bool epoch_is_passive(const struct window *window)
{
    return window->locks > 0 || window->all_locked;
}

/* A fence opens an epoch only if accesses follow it, so another kind may begin as long as there were none. */
void epoch_leave_fence(struct window *window);

/* Rejects the call unless an access epoch is open on the rank. */
void epoch_check(const struct window *window, int rank);

/* Notes that the epoch involves the rank, and asks for its lock if MPI_Win_lock_all has left that until now. */
struct target *epoch_involve(struct window *window, int rank);

/* Logs a packet to a rank of the window. The request may be NULL. */
struct wire_packet *epoch_send(const struct window *window, int rank, enum wire_purpose purpose,
                               const struct request *request);

/* The same for an empty packet with a new request. */
struct request *epoch_ask(const struct window *window, int rank, enum wire_purpose purpose);

/* Waits on the window's own behalf. Any other wait shows that the program is not spinning. */
void epoch_wait(struct request *request);

/* Completes the accesses to a rank, or to EVERY_TARGET. Returns MPI_SUCCESS. */
int epoch_settle(struct window *window, int rank, enum depth depth);

#endif
