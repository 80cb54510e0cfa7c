#include "platform/hostfile.h"

#include "base/text_file.h"

#include <string.h>

enum {
    HOSTFILE_LIMIT_MIB = 256
};

static bool append_slots(GArray *slots, int place, int count, GError **error)
{
    if (count > PLACEMENT_MAX_RANKS - (int)slots->len)
        return refuse(error, "there are more places than the limit of %d ranks", PLACEMENT_MAX_RANKS);
    for (int i = 0; i < count; i++)
        g_array_append_val(slots, place);
    return true;
}

/* A line is `NAME`, `NAME:COUNT` or `NAME slots=COUNT`. */
static bool read_host_line(const struct platform *platform, const GRegex *counted, const char *line, GArray *slots,
                           GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *name = NULL;
    int count = 1;

    if (platform_find_host(platform, line) < 0 && g_regex_match(counted, line, 0, &match)) {
        g_autofree char *number = g_match_info_fetch(match, 2);

        name = g_match_info_fetch(match, 1);
        if (!parse_integer(number, 1, PLACEMENT_MAX_RANKS, &count, error))
            return false;
    }

    const int host = platform_find_host(platform, name ? name : line);
    if (host < 0)
        return refuse(error, "%s has no host '%s'; its first is '%s'", platform_name(platform), name ? name : line,
                      platform_host_name(platform, 0));

    const bool names_node = strcmp(name ? name : line, platform_host_name(platform, host)) == 0;
    return append_slots(slots, names_node ? place_on_node(platform_host_node(platform, host)) : host, count, error);
}

bool hostfile_read(const struct platform *platform, const char *path, GArray *slots, GError **error)
{
    g_auto(GStrv) lines = read_lines(path, HOSTFILE_LIMIT_MIB, error);
    g_autoptr(GRegex) counted = g_regex_new("^(.*?)(?:\\s*:|\\s+slots\\s*=)\\s*([^:]*)$", G_REGEX_CASELESS, 0, NULL);

    if (!lines)
        return false;
    for (int i = 0; lines[i]; i++) {
        lines[i][strcspn(lines[i], "#")] = '\0';
        if (*g_strstrip(lines[i]) && !read_host_line(platform, counted, lines[i], slots, error)) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return false;
        }
    }
    return slots->len > 0 || refuse(error, "the hostfile %s names no host", path);
}
