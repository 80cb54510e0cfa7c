#include "cli/options.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The options that keep one value. A process parses one command line. */
static GPtrArray *single_valued;

void options_add(GOptionContext *context, const GOptionEntry *entries)
{
    if (!single_valued)
        single_valued = g_ptr_array_new_with_free_func(g_free);
    for (const GOptionEntry *entry = entries; entry->long_name; entry++)
        if (entry->arg == G_OPTION_ARG_FILENAME)
            g_ptr_array_add(single_valued, g_memdup2(entry, sizeof *entry));
    g_option_context_add_main_entries(context, entries, NULL);
}

static bool is_use_of(const GOptionEntry *entry, const char *word)
{
    g_autofree char *name = g_strndup(word, strcspn(word, "="));

    if (g_str_has_prefix(name, "--"))
        return g_str_equal(name + 2, entry->long_name);
    return entry->short_name && g_str_equal(word, ((char[]){'-', entry->short_name, 0}));
}

static void note_repeats(char *const *words)
{
    for (guint i = 0; i < single_valued->len; i++) {
        const GOptionEntry *entry = single_valued->pdata[i];
        int uses = 0;

        for (char *const *word = words; *word; word++)
            uses += is_use_of(entry, *word);
        if (uses > 1)
            note("note: only the last --%s counts%s", entry->long_name,
                 g_strv_contains((const char *const[]){"LIST", "NAMES", NULL}, entry->arg_description)
                     ? "; to have several values, put commas between them"
                     : "");
    }
}

GOptionContext *options_new(const char *usage, const char *summary, const GOptionEntry *entries)
{
    GOptionContext *context = g_option_context_new(usage);

    g_option_context_set_summary(context, summary);
    options_add(context, entries);
    return context;
}

bool options_parse(GOptionContext *context, GStrv *words, GError **error)
{
    g_autoptr(GError) problem = NULL;

    note_repeats(*words);
    if (g_option_context_parse_strv(context, words, &problem))
        return true;

    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    /* The help is long, so the error comes after it. */
    fputs(help, stderr);
    return refuse(error, "%s", problem->message);
}

bool option_integer(const char *option, const char *text, int minimum, int maximum, int *value, GError **error)
{
    return !text || parse_integer(text, minimum, maximum, value, error) || blame_key(option, error);
}

bool option_quantity(const char *option, const char *text, enum dimension dimension, double *value, GError **error)
{
    return !text || parse_quantity(text, dimension, value, error) || blame_key(option, error);
}

GArray *option_list(const char *option, const char *text, enum dimension dimension, GError **error)
{
    GArray *list = text ? parse_list(text, dimension, error) : NULL;

    if (!text)
        refuse(error, "%s is required", option);
    else if (!list)
        blame_key(option, error);
    return list;
}

static bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    note("error: cannot write the output: %s", g_strerror(errno));
    clearerr(stdout);
    return false;
}

/* GLib exits by itself after --help. */
static void flush_at_exit(void)
{
    if (!flush_output())
        _exit(STATUS_FAILURE);
}

static void do_nothing(int signal G_GNUC_UNUSED)
{
}

void start_command(const char *name)
{
    g_set_prgname(name);
    setlocale(LC_CTYPE, "");
    atexit(flush_at_exit);
    /* A write past `ulimit -f` then fails like one to a full disk. Ranks would inherit SIG_IGN. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

void keep_first_error(GError **error, GError **problem)
{
    if (*problem && *error)
        report_error(*problem);
    else if (*problem)
        *error = g_steal_pointer(problem);
    g_clear_error(problem);
}

int finish_command(const GError *error)
{
    const bool written = flush_output();

    if (error)
        return report_error(error);
    return written ? 0 : STATUS_FAILURE;
}
