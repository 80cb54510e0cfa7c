#include "base/memory_limit.h"

#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

double physical_memory_bytes(void)
{
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

struct memory_limit memory_limit(void)
{
    struct memory_limit limit = {physical_memory_bytes(), "this machine's memory", false};
    struct rlimit addresses;
    g_autofree char *text = NULL;

    if (getrlimit(RLIMIT_AS, &addresses) == 0 && (double)addresses.rlim_cur < limit.bytes)
        limit = (struct memory_limit){(double)addresses.rlim_cur, "ulimit -v", true};
    if (g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL) && g_ascii_isdigit(*text) &&
        g_ascii_strtod(text, NULL) < limit.bytes)
        limit = (struct memory_limit){g_ascii_strtod(text, NULL), "the container's memory limit", false};
    return limit;
}

double memory_limit_used(const struct memory_limit *limit)
{
    g_autofree char *text = NULL;
    char *rest = NULL;

    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return 0;

    const double mapped_pages = g_ascii_strtod(text, &rest);
    const double resident_pages = g_ascii_strtod(rest, NULL);
    return (limit->counts_addresses ? mapped_pages : resident_pages) * (double)sysconf(_SC_PAGESIZE) / limit->bytes;
}
