#include "sim/processes/processes.h"

#include "base/quantity.h"
#include "sim/processes/damage.h"
#include "sim/processes/keepers.h"
#include "sim/processes/launch.h"
#include "sim/processes/single_file.h"
#include "wire/turns.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_LIMIT_VARIABLE "MPIEXEC_TIMEOUT"

enum {
    FEW_RANKS = 4,
    STEADY_ROUNDS = 8,
    SHORT_ROUND_MICROSECONDS = 300,
    TIME_SLICE_MICROSECONDS = 2000,
    ROUNDS_AFTER_SLOW_ONE = 128,
};

struct processes {
    struct arena_header *header;
    pid_t *pids;     /* by rank; 0 when it has ended */
    int ended;       /* once they are released, all ranks below this have */
    int lifeline[2]; /* a pipe that only we write; when it closes, the kernel kills every rank */
    bool released;
    int ranks;
    unsigned turns;      /* given so far */
    uint32_t *to_rouse;  /* the ranks of each group */
    GArray *groups;      /* those with any */
    gint64 silent_since; /* 0 if the doorbell rang during the last wait */
    struct damage_watch watch;
    int woken;          /* in this round */
    int crowded_rounds; /* in a row; negative after a slow one */
    bool any_slept;
    gint64 round_start;
    struct single_file single_file;
    struct keepers keepers;
};

static const struct timespec AUDIT_PERIOD = {.tv_nsec = 250000000};

/* A signal handler has no other way to find them. */
static struct arena_header *watched;
static volatile sig_atomic_t child_ended;
static volatile sig_atomic_t time_is_up;

static void on_child(int signal G_GNUC_UNUSED)
{
    child_ended = true;
    doorbell_ring(watched);
}

static void on_alarm(int signal G_GNUC_UNUSED)
{
    time_is_up = true;
    doorbell_ring(watched);
}

/* Test harnesses set this for MPICH's and Open MPI's launchers. */
static bool set_time_limit(GError **error)
{
    const char *text = g_getenv(TIME_LIMIT_VARIABLE);
    int seconds = 0;

    if (text && *text && !parse_integer(text, -1, INT_MAX, &seconds, error)) {
        g_prefix_error(error, TIME_LIMIT_VARIABLE ": ");
        return false;
    }
    if (seconds > 0) {
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
        alarm((unsigned)seconds);
    }
    return true;
}

static void judge_exit(const struct processes *processes, int rank, int wait_status, GError **error)
{
    const enum wire_phase phase = processes->header->slots[rank].phase;
    const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0;

    if (WIFSIGNALED(wait_status))
        fail(error, STATUS_SIGNAL_BASE + WTERMSIG(wait_status), "rank %d was killed by signal %d (%s)", rank,
             WTERMSIG(wait_status), g_strsignal(WTERMSIG(wait_status)));
    else if (phase == WIRE_UNATTACHED && status == 0)
        refuse(error,
               "rank %d exited without calling our MPI_Init; the program must use MPI through a shared library with "
               "MPICH's ABI, so build it with smpicc or MPICH's mpicc",
               rank);
    else if (phase != WIRE_FINALIZED || !processes->released)
        fail(error, status ? status : STATUS_FAILURE, "rank %d exited with status %d %s", rank, status,
             phase == WIRE_UNATTACHED ? "before MPI_Init" : "without calling MPI_Finalize");
    else if (status != 0)
        fail(error, status, "rank %d exited with status %d", rank, status);
}

/* Before they are released, the end of any rank is the end of the run. */
static void reap_any(struct processes *processes, GError **error)
{
    int wait_status = 0;

    for (pid_t pid = 0; (pid = waitpid(-1, &wait_status, WNOHANG)) > 0;)
        for (int rank = 0; rank < processes->ranks; rank++)
            if (processes->pids[rank] == pid) {
                processes->pids[rank] = 0;
                judge_exit(processes, rank, wait_status, error);
            }
}

/* Asking for any child would make the kernel walk past all of them, each time. */
static void reap_in_order(struct processes *processes, GError **error)
{
    for (; processes->ended < processes->ranks; processes->ended++) {
        int wait_status = 0;

        if (waitpid(processes->pids[processes->ended], &wait_status, WNOHANG) == 0)
            return;
        processes->pids[processes->ended] = 0;
        judge_exit(processes, processes->ended, wait_status, error);
    }
}

static bool has_aborted(const struct processes *processes, GError **error)
{
    const struct wire_abort *abort = &processes->header->abort;

    if (!abort->written)
        return false;
    if (abort->claimed != true || abort->written != true || abort->rank < 0 || abort->rank >= processes->ranks)
        damage_report(error);
    else
        fail(error, abort->status, "rank %d: %.*s", abort->rank, WIRE_REASON_SIZE, abort->reason);
    return true;
}

bool processes_check(struct processes *processes, GError **error)
{
    g_autoptr(GError) ending = NULL;

    if (child_ended) {
        child_ended = false;
        (processes->released ? reap_in_order : reap_any)(processes, &ending);
    }
    /* A rank that aborts also exits, and its own words say more. */
    if (damage_check(&processes->watch, error) && !has_aborted(processes, error) && ending && !*error)
        *error = g_steal_pointer(&ending);
    if (time_is_up)
        fail(error, STATUS_FAILURE, "the run has passed the %s real seconds that " TIME_LIMIT_VARIABLE " allows",
             g_getenv(TIME_LIMIT_VARIABLE));
    return !*error;
}

struct processes *processes_start(struct arena *arena, char **command, GError **error)
{
    int lifeline[2];

    if (pipe2(lifeline, O_CLOEXEC) != 0) {
        fail(error, STATUS_FAILURE, "cannot create a pipe: %s", g_strerror(errno));
        return NULL;
    }

    struct processes *processes = g_new(struct processes, 1);
    *processes = (struct processes){
        .header = arena->header,
        .pids = g_new0(pid_t, (size_t)arena->ranks),
        .lifeline = {lifeline[0], lifeline[1]},
        .ranks = arena->ranks,
        .to_rouse = g_new0(uint32_t, (size_t)arena->ranks / TURN_GROUP_SIZE + 1),
        .groups = g_array_new(FALSE, FALSE, sizeof(int)),
        .single_file.ranks = arena->ranks,
    };
    keepers_init(&processes->keepers, "/proc/stat", g_get_monotonic_time());
    damage_watch_begin(&processes->watch, arena);
    watched = arena->header;
    watched->running = watched->ranks;
    watched->cores = (int)g_get_num_processors();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_child, .sa_flags = SA_RESTART | SA_NOCLDSTOP}, NULL);

    g_autoptr(Launch) launch = launch_new(command, arena, lifeline[0], error);
    if (launch && set_time_limit(error) && launch_ranks(launch, processes->pids, error))
        return processes;
    processes_end(processes);
    return NULL;
}

static void give_turn(struct processes *processes, int rank)
{
    const int group = rank / TURN_GROUP_SIZE;
    const uint32_t bit = turn_give(processes->header, rank, ++processes->turns);

    if (bit && !processes->to_rouse[group])
        g_array_append_val(processes->groups, group);
    processes->to_rouse[group] |= bit;
    processes->any_slept |= bit != 0;
}

static void rouse(struct processes *processes)
{
    for (guint i = 0; i < processes->groups->len; i++) {
        const int group = g_array_index(processes->groups, int, i);

        turn_rouse(processes->header, group, processes->to_rouse[group]);
        processes->to_rouse[group] = 0;
    }
    processes->groups->len = 0;
}

void processes_wake(struct processes *processes, int rank)
{
    if (processes->woken++ == 0) {
        processes->round_start = g_get_monotonic_time();
        keepers_renew(&processes->keepers, processes->round_start);
    }
    processes->header->running++;
    give_turn(processes, rank);
}

/* On a busy machine a crowd waits for whole time slices, which only a large one makes up for. */
static void note_crowd(struct processes *processes, gint64 microseconds)
{
    const bool is_small = processes->woken <= TURN_GROUP_SIZE;

    if (is_small && microseconds > TIME_SLICE_MICROSECONDS)
        processes->crowded_rounds = -ROUNDS_AFTER_SLOW_ONE;
    else if (processes->woken > FEW_RANKS)
        processes->crowded_rounds = MIN(processes->crowded_rounds + 1, STEADY_ROUNDS);
    else
        processes->crowded_rounds = MIN(processes->crowded_rounds, 0);
    processes->header->in_crowds = processes->crowded_rounds == STEADY_ROUNDS;
}

static void end_round(struct processes *processes)
{
    if (processes->woken == 0)
        return;

    const gint64 now = g_get_monotonic_time();
    const gint64 microseconds = now - processes->round_start;
    const bool wakes_idle_cores = !keepers_renew(&processes->keepers, now) && processes->any_slept;
    const bool lone_and_quick =
        wakes_idle_cores && processes->woken <= FEW_RANKS && microseconds < SHORT_ROUND_MICROSECONDS;
    note_crowd(processes, microseconds);
    turns_keep_to_one_core(processes->header,
                           single_file_note_round(&processes->single_file, lone_and_quick, processes->woken, now));
    processes->woken = 0;
    processes->any_slept = false;
}

/* Ranks may compute for hours, so silence alone means nothing. */
static void await_doorbell(struct processes *processes, unsigned seen, const struct timespec *patience, GError **error)
{
    if (doorbell_wait(processes->header, seen, patience)) {
        processes->silent_since = 0;
        processes->watch.stalls = 0;
        return;
    }

    const gint64 now = g_get_monotonic_time();
    if (!processes->silent_since)
        processes->silent_since = now;
    if (now - processes->silent_since < AUDIT_PERIOD.tv_nsec / 1000)
        return;
    processes->silent_since = now;
    damage_audit(&processes->watch, error);
}

bool processes_wait_until_blocked(struct processes *processes, GError **error)
{
    for (rouse(processes);;) {
        const unsigned seen = processes->header->doorbell;

        if (!processes_check(processes, error) || processes->header->running == 0)
            break;
        await_doorbell(processes, seen, &AUDIT_PERIOD, error);
    }
    end_round(processes);
    return !*error;
}

bool processes_wait_briefly(struct processes *processes, GError **error)
{
    /* Longer than a kernel tick, so the timer is rarely the next to fire, and is cheap to set. */
    static const struct timespec patience = {.tv_nsec = 4000000};
    const unsigned seen = processes->header->doorbell;

    rouse(processes);
    if (processes_check(processes, error) && processes->header->running > 0)
        await_doorbell(processes, seen, &patience, error);
    end_round(processes);
    return processes_check(processes, error);
}

bool processes_release(struct processes *processes, GError **error)
{
    if (!damage_audit(&processes->watch, error))
        return false;
    processes->released = true;
    for (int rank = 0; rank < processes->ranks; rank++)
        give_turn(processes, rank);
    rouse(processes);
    /* One rank's failure no longer stops the others, which may still be writing results. */
    for (;;) {
        const unsigned seen = processes->header->doorbell;

        processes_check(processes, error);
        if (processes->ended == processes->ranks || time_is_up || !damage_check(&processes->watch, error))
            return !*error;
        if (processes->header->running != 0)
            return damage_report(error);
        doorbell_wait(processes->header, seen, &AUDIT_PERIOD);
    }
}

void processes_end(struct processes *processes)
{
    turns_keep_to_one_core(processes->header, false);
    alarm(0);
    signal(SIGCHLD, SIG_DFL);
    for (int rank = 0; rank < processes->ranks; rank++)
        if (processes->pids[rank] > 0)
            kill(processes->pids[rank], SIGKILL);
    close(processes->lifeline[1]);
    close(processes->lifeline[0]);
    for (int rank = 0; rank < processes->ranks; rank++)
        if (processes->pids[rank] > 0)
            waitpid(processes->pids[rank], NULL, 0);
    g_free(processes->pids);
    damage_watch_end();
    g_array_unref(processes->groups);
    g_free(processes->to_rouse);
    g_free(processes);
}
