#include "base/file_roles.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_SYMBOLIC_LINKS = 40
};

enum role {
    NO_ROLE,
    INPUT,
    OUTPUT,
    BOTH,
};

/* A command is one process, so this is its state. The keys come from one_name. */
static GHashTable *roles;

char *file_to_replace(const char *path)
{
    g_autofree char *file = g_strdup(path);
    struct stat status;

    if (strcmp(path, "-") == 0)
        return NULL;
    for (int i = 0; i < MOST_SYMBOLIC_LINKS; i++) {
        if (lstat(file, &status) != 0 || S_ISREG(status.st_mode))
            return g_steal_pointer(&file);

        g_autofree char *target = g_file_read_link(file, NULL);
        if (!target || g_str_has_prefix(file, "/proc/") || g_str_has_prefix(file, "/dev/fd/"))
            return NULL;

        g_autofree char *folder = g_path_get_dirname(file);
        g_free(file);
        file = g_build_filename(g_path_is_absolute(target) ? "" : folder, target, NULL);
    }
    return NULL;
}

/* Hard links count as different files, since replacing one leaves the others. */
static char *one_name(const char *path)
{
    g_autofree char *file = path ? file_to_replace(path) : NULL;

    if (!file)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *real_folder = realpath(folder, NULL);
    g_autofree char *name = g_path_get_basename(file);
    return g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

bool is_same_file(const char *path, const char *other)
{
    g_autofree char *name = one_name(path);
    g_autofree char *other_name = one_name(other);

    return name && g_strcmp0(name, other_name) == 0;
}

static bool claim(const char *path, enum role role, GError **error)
{
    g_autofree char *name = one_name(path);

    if (!name)
        return true;
    if (!roles)
        roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    const enum role held = GPOINTER_TO_UINT(g_hash_table_lookup(roles, name));
    if (held == NO_ROLE || role == BOTH)
        g_hash_table_insert(roles, g_steal_pointer(&name), GUINT_TO_POINTER(role));
    else if (held != role && held != BOTH)
        return refuse(error, "%s is both an input and an output; give the output another name", path);
    return true;
}

bool claim_input(const char *path, GError **error)
{
    return claim(path, INPUT, error);
}

bool claim_output(const char *path, GError **error)
{
    return claim(path, OUTPUT, error);
}

void may_replace(const char *path)
{
    claim(path, BOTH, NULL);
}
