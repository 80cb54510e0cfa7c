/* Which machine to simulate and how: from the user's words to the setup of a simulation. */
#ifndef COLLSIM_STUDY_MACHINE_H
#define COLLSIM_STUDY_MACHINE_H

#include "sim/sim.h"

struct machine {
    /* As given. */
    char *platform;
    char *hostfile;
    char *ppn;
    char *engine;
    GStrv assignments;
    GStrv plugins;
    /* Made by machine_open; the caller sets `setup.ranks`. */
    struct settings *settings;
    GArray *slots;
    int per_host;
    struct sim_setup setup;
};

/* What the arguments of --cfg say, without any platform's settings. `assignments` may be NULL. */
struct settings *settings_given(char *const *assignments, GError **error);

/* `ranks` is the most that will run, or 0 for as many as there are places. */
bool machine_open(struct machine *machine, int ranks, GError **error);

/* Sets `setup.ranks` to at most that many, and places them anew where their number matters. */
bool machine_place(struct machine *machine, int ranks, GError **error);

/* How the fabric differs from the one asked for, as a clause; NULL if it does not. The caller frees it. */
char *machine_rounding(const struct machine *machine);

/* Names the platform, the model, the engine and the what-ifs on standard error. */
void machine_describe(const struct machine *machine);

/* Those that have a rank. */
int count_used_nodes(const struct sim_setup *setup);

/* Reads `host` or `gpu`, and names `key` in an error. */
bool buffers_from_word(const char *key, const char *word, bool *on_gpus, GError **error);

void machine_clear(struct machine *machine);
typedef struct machine Machine;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Machine, machine_clear)

#endif
