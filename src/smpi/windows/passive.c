/* Synchronisation in which the target takes no part: locks and flushes. */
#include "smpi/windows/epoch.h"

static struct request *ask_for_lock(struct window *window, int rank, enum wire_purpose purpose)
{
    struct target *target = epoch_involve(window, rank);

    target->holds_lock = true;
    target->fresh = rank != window->comm->group->own_rank;
    return epoch_ask(window, rank, purpose);
}

MPI_DEFINE(Win_lock)(int kind, int rank, int assertions, MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    struct window *window = epoch_window(win, assertions);

    window_check_rank(window, rank);
    if (kind != MPI_LOCK_SHARED && kind != MPI_LOCK_EXCLUSIVE)
        reject(MPI_ERR_LOCKTYPE, "%d is neither MPI_LOCK_SHARED nor MPI_LOCK_EXCLUSIVE", kind);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    epoch_require(!window->started && !window->all_locked && !window->targets[rank].locked,
                  "an access epoch is open already");
    epoch_leave_fence(window);
    epoch_involve(window, rank)->locked = true;
    window->locks++;
    if (!(assertions & MPI_MODE_NOCHECK))
        epoch_wait(ask_for_lock(window, rank, kind == MPI_LOCK_SHARED ? WIRE_LOCK_SHARED : WIRE_LOCK_EXCLUSIVE));
    return MPI_SUCCESS;
}

MPI_DEFINE(Win_unlock)(int rank, MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    struct window *window = window_get(win);

    window_check_rank(window, rank);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    epoch_require(window->targets[rank].locked, "the rank is not locked");
    window->locks--;
    return epoch_settle(window, rank, CLOSED);
}

/* Locking every rank now would cost the square of their number, so only memory that loads and stores can reach is. The
 * others are locked at the first access. */
MPI_DEFINE(Win_lock_all)(int assertions, MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    struct window *window = epoch_window(win, assertions);
    const struct group *group = window->comm->group;

    epoch_require(!epoch_is_passive(window) && !window->started, "an access epoch is open already");
    epoch_leave_fence(window);
    window->all_locked = true;
    if (assertions & MPI_MODE_NOCHECK)
        return MPI_SUCCESS;

    struct request *whole = composite_new(NULL, NULL, NULL);
    for (int rank = 0; rank < group->size; rank++)
        if (rank == group->own_rank || window->flavor == MPI_WIN_FLAVOR_SHARED)
            composite_add(whole, ask_for_lock(window, rank, WIRE_LOCK_SHARED));
    epoch_wait(composite_seal(whole));
    window->locks_on_access = true;
    return MPI_SUCCESS;
}

MPI_DEFINE(Win_unlock_all)(MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    struct window *window = window_get(win);

    epoch_require(window->all_locked, "there was no MPI_Win_lock_all");
    window->all_locked = false;
    window->locks_on_access = false;
    return epoch_settle(window, EVERY_TARGET, CLOSED);
}

static int flush(struct window *window, int rank, enum depth depth)
{
    window_check_rank(window, rank);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    epoch_require(window->all_locked || window->targets[rank].locked, "the rank is not locked");
    return epoch_settle(window, rank, depth);
}

static int flush_all(struct window *window, enum depth depth)
{
    epoch_require(epoch_is_passive(window), "no rank is locked");
    return epoch_settle(window, EVERY_TARGET, depth);
}

MPI_DEFINE(Win_flush)(int rank, MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    return flush(window_get(win), rank, REMOTELY_COMPLETE);
}

MPI_DEFINE(Win_flush_local)(int rank, MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    return flush(window_get(win), rank, LOCALLY_COMPLETE);
}

MPI_DEFINE(Win_flush_all)(MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    return flush_all(window_get(win), REMOTELY_COMPLETE);
}

MPI_DEFINE(Win_flush_local_all)(MPI_Win win)
{
    CALL(MPI_COMM_WORLD);
    return flush_all(window_get(win), LOCALLY_COMPLETE);
}
