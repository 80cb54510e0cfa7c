#include "platform/export/export.h"
#include "platform/export/facts.h"

#include <string.h>

enum {
    MOST_ELEMENTS = 2000 /* Graphviz is slow beyond, and the picture unreadable */
};

static const char *const STYLES[PART_KINDS] = {
    [PART_CPU] = "fillcolor=\"#c6dbef\"",
    [PART_GPU] = "fillcolor=\"#c7e9c0\"",
    [PART_NIC] = "fillcolor=\"#fdd0a2\"",
    [PART_SWITCH] = "fillcolor=\"#eeeeee\", shape=ellipse",
};

/* The user's words stay text inside one of Graphviz's strings. */
static void append_quoted(GString *text, const char *words)
{
    for (const char *at = words; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(text, '\\');
        if (*at == '&')
            g_string_append(text, "&amp;");
        else
            g_string_append_c(text, g_ascii_iscntrl(*at) ? ' ' : *at);
    }
}

/* NULL unless the node has GPUs, all of one model. Naming it once keeps the picture narrow. */
static const char *only_gpu_model(const struct node_type *type)
{
    const char *model = NULL;

    for (int number = 0; number < (int)type->parts->len; number++) {
        const struct part *part = node_part(type, number);

        if (part->kind != PART_GPU)
            continue;
        if (model && strcmp(model, part->gpu.model) != 0)
            return NULL;
        model = part->gpu.model;
    }
    return model;
}

static void draw_part(GString *text, const struct node_type *type, int number)
{
    const struct part *part = node_part(type, number);

    g_string_append_printf(text, "    part%d [%s, label=\"", number, STYLES[part->kind]);
    append_quoted(text, element_get(part->element, "id"));
    if (part->kind == PART_CPU)
        g_string_append_printf(text, "\\n%d cores", part->cores);
    if (part->kind == PART_GPU && !only_gpu_model(type))
        append_quoted(g_string_append(text, "\\n"), part->gpu.model);
    g_string_append(text, "\"];\n");
}

/* Parts that are further from their socket go lower, and an NVSwitch lowest. */
static int depth_of(const struct node_type *type, int part, bool on_gpu_link)
{
    const enum part_kind kind = node_part(type, part)->kind;

    if (kind == PART_SWITCH)
        return on_gpu_link ? 2 * NODE_MAX_PARTS : part;
    return kind == PART_CPU ? 0 : NODE_MAX_PARTS;
}

static void draw_edge(GString *text, const struct node_type *type, const struct edge *edge)
{
    const bool gpu_link = facts_is_gpu_link(type, edge);
    const int from = depth_of(type, edge->from, gpu_link);
    const int to = depth_of(type, edge->to, gpu_link);

    g_string_append_printf(text, "    part%d -- part%d [label=\" %.3g\"%s%s];\n", from <= to ? edge->from : edge->to,
                           from <= to ? edge->to : edge->from, edge->bandwidth / 1e9,
                           gpu_link ? ", color=\"#238b45\", penwidth=2" : "", from == to ? ", constraint=false" : "");
}

static void draw_node(GString *text, const struct platform *platform)
{
    const struct node_type *type = platform->type;
    const char *model = only_gpu_model(type);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);

    g_string_append_printf(text, "  subgraph cluster_node {\n    label=\"one node of %d", platform->nodes.count);
    if (model)
        append_quoted(g_string_append(text, "; GPUs: "), model);
    g_string_append(text, "; links in GB/s each way\";\n");
    for (int part = 0; part < (int)type->parts->len; part++)
        draw_part(text, type, part);
    for (guint i = 0; i < type->edges->len; i++) {
        const struct edge *edge = node_edge(type, i);
        const int pair = MIN(edge->from, edge->to) * NODE_MAX_PARTS + MAX(edge->from, edge->to);

        if (edge->from != edge->to && g_hash_table_add(drawn, GINT_TO_POINTER(pair)))
            draw_edge(text, type, edge);
    }
    g_string_append(text, "  }\n");
}

static void draw_fabric(GString *text, const struct platform *platform, xmlNode *cluster)
{
    const struct node_type *type = platform->type;
    g_autoptr(GPtrArray) tiers = facts_tiers(cluster);

    g_string_append_printf(text,
                           "  subgraph cluster_fabric {\n    labelloc=b; label=\"%s fabric, %g Gb/s per cable\";\n",
                           facts_fabric_kind(platform), facts_port_rate(cluster) * 8e-9);
    for (guint i = 0; i < tiers->len; i++) {
        g_string_append_printf(text, "    tier%u [shape=box3d, margin=0.12, fillcolor=\"#eeeeee\", label=\"%s\"];\n", i,
                               (const char *)tiers->pdata[i]);
        if (i > 0)
            g_string_append_printf(text, "    tier%u -- tier%u [penwidth=3];\n", i - 1, i);
    }
    g_string_append(text, "  }\n");
    if (!type)
        g_string_append_printf(text, "  hosts [%s, shape=box3d, label=\"%d hosts\"];\n  hosts -- tier0;\n",
                               STYLES[PART_CPU], platform_host_count(platform));
    for (int nic = 0; type && nic < type->counts[PART_NIC]; nic++)
        g_string_append_printf(text, "  part%d -- tier0 [color=\"#d94801\", minlen=2];\n", node_host_count(type) + nic);
}

static void append_name(GString *text, const char *before, const char *name, const char *after)
{
    append_quoted(g_string_append(g_string_append(text, before), "\""), name ? name : "");
    g_string_append(g_string_append(text, "\""), after);
}

/* Any other platform is drawn as it is written: what each zone holds, and its routes. Returns how many it drew. */
static int draw_elements(GString *text, const struct document *document)
{
    int count = 0;

    for (xmlNode *element = xmlDocGetRootElement(document->xml); element; element = element_next(element)) {
        const bool is_host = element_is(element, "host") || element_is(element, "peer");
        const bool is_group =
            element_is(element, "zone") || element_is(element, "cluster") || element_is(element, "cabinet");
        const char *zone = element_is(element, "platform") ? NULL : element_get(element->parent, "id");

        if (element_is(element, "route") || element_is(element, "zoneRoute")) {
            append_name(text, "  ", element_get(element, "src"), " -- ");
            append_name(text, "", element_get(element, "dst"), ";\n");
        } else if (is_host || is_group || element_is(element, "router")) {
            append_name(text, "  ", element_get(element, "id"), is_group ? " [shape=box3d, " : " [");
            g_string_append_printf(text, "%s];\n",
                                   is_group ? "fillcolor=white" : STYLES[is_host ? PART_CPU : PART_SWITCH]);
            if (zone) {
                append_name(text, "  ", zone, " -- ");
                append_name(text, "", element_get(element, "id"), " [style=dotted];\n");
            }
        } else {
            continue;
        }
        count++;
    }
    return count;
}

char *export_dot(const struct platform *platform, GError **error)
{
    xmlNode *cluster = facts_cluster(platform);
    g_autoptr(GString) text =
        g_string_new("graph platform {\n"
                     "  graph [fontname=Helvetica, fontsize=12, labeljust=l, color=gray, nodesep=0.1, ranksep=0.35];\n"
                     "  node [fontname=Helvetica, fontsize=11, shape=box, style=filled, width=0.5, height=0.35,"
                     " margin=0.06, color=\"#5b6675\"];\n"
                     "  edge [fontname=Helvetica, fontsize=9, color=\"#5b6675\"];\n");
    if (platform->type)
        draw_node(text, platform);
    if (cluster) {
        draw_fabric(text, platform, cluster);
    } else if (draw_elements(text, platform->document) > MOST_ELEMENTS) {
        refuse(error, "%s has more hosts, zones and routes than the %d that can be drawn", platform->name,
               MOST_ELEMENTS);
        return NULL;
    }
    return g_strconcat(text->str, "}\n", NULL);
}
