#include "cli/subcommands.h"

#include <stdio.h>
#include <string.h>

static char *usage_of(const struct subcommands *subcommands)
{
    GString *text = g_string_new(NULL);
    int width = 0;

    for (const struct subcommand *each = subcommands->list; each->run; each++)
        width = MAX(width, (int)strlen(each->synopsis));
    g_string_printf(text, "Usage: %s COMMAND [OPTION]...\n", subcommands->parent);
    for (const struct subcommand *each = subcommands->list; each->run; each++)
        g_string_append_printf(text, "\n  %-*s  %s", width, each->synopsis, each->help);
    if (subcommands->postscript)
        g_string_append_printf(text, "\n\n%s", subcommands->postscript);
    return g_string_free(text, FALSE);
}

static const struct subcommand *find(const struct subcommand *each, const char *word)
{
    for (; each->run; each++) {
        g_autofree char *name = g_strndup(each->synopsis, strcspn(each->synopsis, " "));

        if (g_str_equal(name, word))
            return each;
    }
    return NULL;
}

bool subcommands_run(const struct subcommands *subcommands, char **words, GError **error)
{
    g_autofree char *usage = usage_of(subcommands);

    if (!*words)
        return refuse(error, "a command is required\n\n%s", usage);

    const bool wants_help = g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, *words);
    words += wants_help;
    if (!*words)
        return puts(usage) >= 0;

    const struct subcommand *chosen = find(subcommands->list, *words);
    if (!chosen)
        return refuse(error, "unknown command '%s'\n\n%s", *words, usage);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    if (wants_help)
        g_strv_builder_add(builder, "--help");

    g_auto(GStrv) own = g_strv_builder_end(builder);
    return chosen->run(&own, error);
}
