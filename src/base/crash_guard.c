#include "base/crash_guard.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char *volatile blamed;
static const char *program;

static void on_crash(int signal)
{
    const char *const parts[] = {program, ": error: ", blamed,
                                 signal == SIGABRT ? ", for the reason above\n" : ": it crashed\n"};

    if (!blamed) {
        raise(signal);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (write(STDERR_FILENO, parts[i], strlen(parts[i])) < 0)
            break;
    _exit(STATUS_BAD_INPUT);
}

void crash_guard_install(void)
{
    static const int signals[] = {SIGABRT, SIGSEGV, SIGFPE};
    static char spare_stack[1 << 16]; /* for a crash by endless recursion */
    const struct sigaction action = {.sa_handler = on_crash, .sa_flags = (int)(SA_ONSTACK | SA_RESETHAND)};

    program = g_get_prgname() ? g_get_prgname() : "";
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &action, NULL);
}

const char *crash_guard_blame(const char *problem)
{
    const char *previous = blamed;

    blamed = problem;
    return previous;
}
