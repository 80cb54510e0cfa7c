#include "base/filter.h"

#include "base/text_file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>

enum {
    LIMIT_MIB = 256
};

static GString *read_back(FILE *file, GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(file));

    return read_bytes(path, LIMIT_MIB, error);
}

/* Files rather than pipes, so that neither side can block the other. */
static GString *run_on_files(const char *const *command, FILE *in, FILE *out, FILE *complaints, GError **error)
{
    g_autoptr(GError) problem = NULL;
    GPid child = 0;
    int status = 0;

    if (!g_spawn_async_with_fds(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                                NULL, &child, fileno(in), fileno(out), fileno(complaints), &problem)) {
        fail(error, STATUS_FAILURE, "cannot run %s; is it installed? %s", command[0], problem->message);
        return NULL;
    }
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0)
        return read_back(out, error);

    g_autoptr(GString) complaint = read_back(complaints, error);
    if (complaint)
        fail(error, STATUS_FAILURE, "%s failed: %s", command[0], g_strstrip(complaint->str));
    return NULL;
}

GString *filter_through(const char *const *command, const char *input, GError **error)
{
    FILE *files[] = {tmpfile(), tmpfile(), tmpfile()};
    GString *output = NULL;

    if (files[0] && files[1] && files[2] && fputs(input, files[0]) >= 0 && fseek(files[0], 0, SEEK_SET) == 0)
        output = run_on_files(command, files[0], files[1], files[2], error);
    else
        fail(error, STATUS_FAILURE, "cannot write a temporary file for %s: %s", command[0], g_strerror(errno));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (files[i])
            fclose(files[i]);
    return output;
}
