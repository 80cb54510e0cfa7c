/* A command whose first word chooses what it does, as with `collsim` and `collsim platform`. */
#ifndef COLLSIM_CLI_SUBCOMMANDS_H
#define COLLSIM_CLI_SUBCOMMANDS_H

#include "base/error.h"

struct subcommand {
    const char *synopsis; /* its name, then any operands */
    bool (*run)(GStrv *words, GError **error);
    const char *help;
};

struct subcommands {
    const char *parent;
    const struct subcommand *list; /* ends with an empty entry */
    const char *postscript;        /* of the usage; may be NULL */
};

/* Runs the one that `words` starts with. `help` lists them, and `help NAME` is `NAME --help`. */
bool subcommands_run(const struct subcommands *subcommands, char **words, GError **error);

#endif
