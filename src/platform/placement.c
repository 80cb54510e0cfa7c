#include "platform/placement.h"

#include "platform/hostfile.h"

static int node_of(const struct platform *platform, int place)
{
    return place < 0 ? ~place : platform_host_node(platform, place);
}

static void append_slots(GArray *slots, int place, int count)
{
    for (int i = 0; i < count && slots->len < PLACEMENT_MAX_RANKS; i++)
        g_array_append_val(slots, place);
}

static GArray *spread(const GArray *places, int per_place)
{
    GArray *slots = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    /* No run reaches the places beyond the limit. */
    for (guint i = 0; i < places->len; i++) {
        const int place = g_array_index(places, int, i);

        if (g_hash_table_add(seen, GINT_TO_POINTER(place)))
            append_slots(slots, place, per_place);
    }
    return slots;
}

/* A rank sits next to its GPU. Without GPUs, a node's ranks take its sockets in equal blocks. */
static void choose_sockets(const struct platform *platform, GArray *slots)
{
    const int width = platform_hosts_per_node(platform);
    g_autofree int *totals = g_new0(int, (size_t)platform_node_count(platform));
    g_autofree int *taken = g_new0(int, (size_t)platform_node_count(platform));

    for (guint i = 0; i < slots->len; i++)
        totals[node_of(platform, g_array_index(slots, int, i))]++;
    for (guint i = 0; i < slots->len; i++) {
        int *place = &g_array_index(slots, int, i);
        const int node = node_of(platform, *place);
        const int local_rank = taken[node]++;
        const int gpu = platform_default_gpu(platform, node * width, local_rank);

        if (*place < 0 && gpu >= 0)
            *place = platform_host_socket(platform, platform_gpu_host(platform, node, gpu));
        else if (*place < 0)
            *place = node * width + (int)((long)local_rank * width / totals[node]);
    }
}

static GArray *follow_hostfile(struct platform *platform, const char *hostfile, int per_host, GError **error)
{
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(int));
    int last_node = 0;

    if (!hostfile_read(platform, hostfile, slots, error))
        return NULL;
    for (guint i = 0; i < slots->len; i++)
        last_node = MAX(last_node, node_of(platform, g_array_index(slots, int, i)));
    if (platform_grows(platform) && !platform_fit(platform, last_node + 1, error))
        return NULL;
    return per_host ? spread(slots, per_host) : g_steal_pointer(&slots);
}

static GArray *fill_nodes(struct platform *platform, int per_host, GError **error)
{
    if (platform_grows(platform) && !platform_fit(platform, platform_nodes_for(platform, per_host), error))
        return NULL;

    GArray *slots = g_array_new(FALSE, FALSE, sizeof(int));
    for (int node = 0; node < platform_node_count(platform); node++) {
        const int places = per_host ? per_host : MAX(platform_node_gpus(platform, node), 1);

        append_slots(slots, place_on_node(node), places);
    }
    return slots;
}

GArray *placement_slots(struct platform *platform, const char *hostfile, int per_host, GError **error)
{
    GArray *slots =
        hostfile ? follow_hostfile(platform, hostfile, per_host, error) : fill_nodes(platform, per_host, error);

    if (slots)
        choose_sockets(platform, slots);
    return slots;
}
