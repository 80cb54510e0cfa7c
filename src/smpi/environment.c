/* Starting, ending, and what a rank can ask about its surroundings. */
#include "smpi/environment.h"

#include "config.h"
#include "smpi/clock.h"
#include "smpi/comm.h"
#include "smpi/messages/link.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static enum wire_phase world_phase; /* of MPI_Init and MPI_Finalize; a session attaches the rank without them */
static int thread_level;
static pid_t main_thread;
static pid_t session_process; /* 0 until the first session */
static int open_sessions;

static void attach(int level)
{
    thread_level = level < MPI_THREAD_SERIALIZED ? level : MPI_THREAD_SERIALIZED;
    main_thread = gettid();
    if (link_phase() == WIRE_ATTACHED)
        return;
    link_attach();
    /* Lines then come out in order of simulated time, and none is lost if the run is stopped. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    comms_setup();
    info_setup(thread_level);
    clock_setup(link_host()->compute_scale, link_settings()->cpu_threshold);
    clock_spend(link_settings()->init_time);
    call_current()->stopped_clock = true;
}

static void start(int required)
{
    if (world_phase != WIRE_UNATTACHED)
        reject(MPI_ERR_OTHER, "MPI is initialised already");
    if (required < MPI_THREAD_SINGLE || required > MPI_THREAD_MULTIPLE)
        reject(MPI_ERR_ARG, "%d is no level of thread support", required);
    attach(required);
    world_phase = WIRE_ATTACHED;
}

static int leave(void)
{
    BEGIN_NAMED_CALL("MPI_Session_finalize", MPI_COMM_WORLD, CALL_TIMED);
    link_finalize();
    return MPI_SUCCESS;
}

/* A forked child runs this too. */
static void leave_at_exit(void)
{
    if (getpid() == session_process && open_sessions == 0 && world_phase != WIRE_ATTACHED)
        leave();
}

void environment_open_session(void)
{
    if (link_phase() == WIRE_FINALIZED)
        reject(MPI_ERR_UNSUPPORTED_OPERATION, "collsim cannot open a program's first session after MPI_Finalize");
    if (link_phase() == WIRE_UNATTACHED)
        attach(MPI_THREAD_SERIALIZED);
    if (!session_process)
        atexit(leave_at_exit);
    session_process = getpid();
    open_sessions++;
}

void environment_close_session(void)
{
    open_sessions--;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
MPI_DEFINE(Init)(int *argc, char ***argv)
{
    ANY_TIME_CALL();
    (void)argc;
    (void)argv;
    start(MPI_THREAD_SINGLE);
    return MPI_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
MPI_DEFINE(Init_thread)(int *argc, char ***argv, int required, int *provided)
{
    ANY_TIME_CALL();
    (void)argc;
    (void)argv;
    start(required);
    if (provided)
        *provided = thread_level;
    return MPI_SUCCESS;
}

MPI_DEFINE(Initialized)(int *flag)
{
    ANY_TIME_CALL();
    *REQUIRED(flag) = world_phase != WIRE_UNATTACHED;
    return MPI_SUCCESS;
}

MPI_DEFINE(Finalize)(void)
{
    CALL(MPI_COMM_WORLD);
    if (world_phase != WIRE_ATTACHED)
        reject(MPI_ERR_OTHER, "there is no MPI_Init to undo");
    attributes_clear(&comm_get(MPI_COMM_SELF)->attributes);
    attributes_clear(&comm_get(MPI_COMM_WORLD)->attributes);
    world_phase = WIRE_FINALIZED;
    if (!session_process)
        link_finalize();
    return MPI_SUCCESS;
}

MPI_DEFINE(Finalized)(int *flag)
{
    ANY_TIME_CALL();
    *REQUIRED(flag) = world_phase == WIRE_FINALIZED;
    return MPI_SUCCESS;
}

MPI_DEFINE(Abort)(MPI_Comm comm, int code)
{
    const int status = code & 0xff;

    (void)comm;
    link_abort(status == 0 && code != 0 ? EXIT_FAILURE : status, "MPI_Abort was called with code %d", code);
}

MPI_DEFINE(Query_thread)(int *provided)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    *REQUIRED(provided) = thread_level;
    return MPI_SUCCESS;
}

MPI_DEFINE(Is_thread_main)(int *flag)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    *REQUIRED(flag) = gettid() == main_thread;
    return MPI_SUCCESS;
}

MPI_DEFINE(Get_version)(int *version, int *subversion)
{
    ANY_TIME_CALL();
    *REQUIRED(version) = MPI_VERSION;
    *REQUIRED(subversion) = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

MPI_DEFINE(Get_library_version)(char *version, int *length)
{
    ANY_TIME_CALL();
    give_string(version, length, MPI_MAX_LIBRARY_VERSION_STRING, PACKAGE_STRING " (simulated, with MPICH's ABI)");
    return MPI_SUCCESS;
}

MPI_DEFINE(Get_processor_name)(char *name, int *length)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    give_string(name, length, MPI_MAX_PROCESSOR_NAME, link_host()->name);
    return MPI_SUCCESS;
}

/* It is only there for profiling libraries to replace. */
MPI_DEFINE(Pcontrol)(int level, ...)
{
    (void)level;
    return MPI_SUCCESS;
}

MPI_DEFINE_RETURNING(double, Wtime)(void)
{
    return link_phase() == WIRE_UNATTACHED ? 0 : clock_read(CALLER);
}

MPI_DEFINE_RETURNING(double, Wtick)(void)
{
    return link_phase() == WIRE_UNATTACHED ? 1e-9 : link_settings()->timing_precision;
}
