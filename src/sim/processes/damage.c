#include "sim/processes/damage.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    SEAL = 0x5ea1ed01,
    MOST_STALLS = 8,
};

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

static void on_crash(int signal)
{
    static const char message[] = "smpirun: error: the simulator has crashed. If the program writes through stray "
                                  "pointers, it may have damaged the memory that they share\n";

    if (write(STDERR_FILENO, message, sizeof message - 1) >= 0)
        raise(signal);
}

void damage_watch_begin(struct damage_watch *watch, struct arena *arena)
{
    static char stack[1 << 16];

    *watch = (struct damage_watch){.arena = arena};
    memcpy(watch->fixed_part, arena->header, sizeof watch->fixed_part);
    for (int rank = 0; rank < arena->ranks; rank++)
        arena->header->slots[rank].seal = SEAL;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CRASHES); i++)
        sigaction(CRASHES[i], &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)},
                  NULL);
}

void damage_watch_end(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(CRASHES); i++)
        signal(CRASHES[i], SIG_DFL);
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

bool damage_report(GError **error)
{
    return fail(error, STATUS_FAILURE,
                "the memory that the ranks share with the simulator is damaged; the program probably wrote through a "
                "stray pointer");
}

bool damage_check(const struct damage_watch *watch, GError **error)
{
    const struct arena_header *header = watch->arena->header;

    return (header->running >= 0 && memcmp(watch->fixed_part, header, sizeof watch->fixed_part) == 0) ||
           damage_report(error);
}

/* A rank says that it sleeps just before it counts itself out, and claims the abort just before it fills it in. Only a
 * state that lasts is damage. */
bool damage_audit(struct damage_watch *watch, GError **error)
{
    const struct arena_header *header = watch->arena->header;
    bool anyone_at_work = false;

    for (int rank = 0; rank < watch->arena->ranks; rank++) {
        const struct wire_slot *slot = &header->slots[rank];

        if (slot->seal != SEAL)
            return damage_report(error);
        anyone_at_work |= !slot->asleep;
    }
    watch->stalls = anyone_at_work && !header->abort.claimed ? 0 : watch->stalls + 1;
    return watch->stalls < MOST_STALLS || damage_report(error);
}
