#include "cli/commands.h"
#include "cli/options.h"
#include "config.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    bool (*run)(GStrv *words, GError **error);
    const char *help;
} COMMANDS[] = {
    {"list", command_list, "print the algorithms of each collective"},
    {"verify", command_verify, "check that algorithms give right results"},
    {"platform", command_platform, "make, show, draw or expand a platform"},
    {"bench", command_bench, "time a collective, with no program and no payload"},
    {"plan", command_plan, "run a study, and write a report"},
    {"tune", command_tune, "write the best algorithms as a file for Open MPI or MPICH"},
    {"calibrate", command_calibrate, "fit a platform to measurements"},
    {"compare", command_compare, "set predictions beside measurements"},
};

static char *usage(void)
{
    GString *text = g_string_new("Usage: collsim COMMAND [OPTION]...\n\n");

    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        g_string_append_printf(text, "  %-10s %s\n", COMMANDS[i].name, COMMANDS[i].help);
    g_string_append(text, "\ncollsim COMMAND --help lists a command's options. smpirun runs MPI programs.");
    return g_string_free(text, FALSE);
}

static bool dispatch(GStrv *words, GError **error)
{
    const char *name = (*words)[0];
    g_autofree char *help = usage();

    if (!name)
        return refuse(error, "a command is required\n\n%s", help);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return puts(help) >= 0;
    if (strcmp(name, "--version") == 0)
        return puts(PACKAGE_STRING) >= 0;
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            return COMMANDS[i].run(words, error);
    return refuse(error, "unknown command '%s'\n\n%s", name, help);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_auto(GStrv) words = g_strdupv(argv + 1);
    g_autoptr(GError) error = NULL;

    start_command("collsim");
    dispatch(&words, &error);
    return finish_command(error);
}
