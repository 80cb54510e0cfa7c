#include "cli/machine_options.h"

#include "cli/options.h"

void machine_add_options(struct machine *machine, GOptionContext *context)
{
    const GOptionEntry entries[] = {
        TEXT_OPTION("platform", &machine->platform, "FILE", "A SimGrid platform, or the name of a shipped one"),
        TEXT_OPTION("hostfile", &machine->hostfile, "FILE", "The hosts that ranks take, in order"),
        TEXT_OPTION("ppn", &machine->ppn, "K", "Ranks per host"),
        CFG_OPTION(machine),
        PLUGIN_OPTION(machine),
        TEXT_OPTION("engine", &machine->engine, "E", "native (the default) or simgrid"),
        {0},
    };

    g_option_context_add_main_entries(context, entries, NULL);
}
