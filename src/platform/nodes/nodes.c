#include "platform/nodes/nodes.h"

#include "platform/platform.h"

#include <string.h>

static const char NODE_PREFIX[] = "node-";

bool nodes_check_count(int count, int width, GError **error)
{
    return count <= PLATFORM_MAX_HOSTS / width ||
           refuse(error, "%d nodes with %d sockets and GPUs each pass the limit of %d hosts", count, width,
                  PLATFORM_MAX_HOSTS);
}

char *nodes_full_name(const struct nodes *nodes, int host)
{
    const int part = host % nodes_width(nodes);
    const bool is_cpu = part < nodes->cpus;

    return g_strdup_printf("%s%d.%s%d", NODE_PREFIX, host / nodes_width(nodes), is_cpu ? "cpu" : "gpu",
                           is_cpu ? part : part - nodes->cpus);
}

int nodes_find_host(const struct nodes *nodes, const char *name, int count)
{
    if (!g_str_has_prefix(name, NODE_PREFIX))
        return -1;

    const gint64 node = g_ascii_strtoll(name + strlen(NODE_PREFIX), NULL, 10);
    for (int part = 0; node >= 0 && node < count && part < nodes_width(nodes); part++) {
        const int host = (int)node * nodes_width(nodes) + part;
        g_autofree char *full = nodes_full_name(nodes, host);

        if (strcmp(name, full) == 0 || (g_str_has_prefix(full, name) && full[strlen(name)] == '.'))
            return host;
    }
    return -1;
}

static bool add_host(struct nodes *nodes, const xmlNode *element, GError **error)
{
    const char *name = element_get(element, "id");
    struct part part;

    if (!part_read(&part, element, error))
        return false;
    if (g_str_has_prefix(name, "node-0.")) {
        nodes->cpus += part.kind == PART_CPU;
        nodes->gpus += part.kind == PART_GPU;
    }

    const int host = (int)nodes->parts->len;
    g_autofree char *expected = nodes->cpus ? nodes_full_name(nodes, host) : g_strdup("node-0.cpu0");
    if (g_strcmp0(name, expected) != 0 || !nodes->cpus || !strstr(expected, PART_KIND_NAMES[part.kind]))
        return refuse(error, "the nodes of an expanded platform are alike, so %s should come here", expected);
    part.socket = part.kind == PART_CPU ? host % nodes_width(nodes) : 0;
    if (!property_integer(element, "collsim/socket", 0, nodes->cpus - 1, &part.socket, error))
        return false;
    g_array_append_val(nodes->parts, part);
    return true;
}

bool nodes_read_expanded(struct nodes *nodes, const struct document *document, xmlNode *zone, GError **error)
{
    nodes->parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (xmlNode *child = xmlFirstElementChild(zone); child; child = xmlNextElementSibling(child))
        if (element_is(child, "host") && !add_host(nodes, child, error))
            return document_locate(document, child, error);
    nodes->period = (int)nodes->parts->len;
    if (!nodes->cpus || nodes->period != document->host_count || nodes->period % nodes_width(nodes) != 0) {
        refuse(error, "an expanded platform holds whole nodes and no other host");
        return document_locate(document, zone, error);
    }
    nodes->count = nodes->period / nodes_width(nodes);
    return true;
}
