#include "base/interruption.h"

#include <signal.h>

static volatile sig_atomic_t caught;

static void remember(int signal_number)
{
    caught = signal_number;
}

void interruption_catch(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};

    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (signal(signals[i], remember) == SIG_IGN) /* as under nohup */
            signal(signals[i], SIG_IGN);
}

bool interruption_check(GError **error)
{
    return !caught || fail(error, STATUS_SIGNAL_BASE + caught, "stopped by a signal: %s", g_strsignal(caught));
}
