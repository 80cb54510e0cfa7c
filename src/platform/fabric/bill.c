#include "platform/fabric/bill.h"

#include "platform/fabric/topology.h"
#include "platform/inside.h"

bool platform_bill(const struct platform *platform, struct bill *bill, GError **error)
{
    const struct regular *regular = &platform->regular;

    if (!platform->is_regular)
        return refuse(error, "%s is not one regular <cluster>, so its switches cannot be counted", platform->name);

    const int nodes = platform_node_count(platform);
    const int nics = platform_node_nics(platform);
    const int radix = platform->wiring.has_recipe ? platform->wiring.recipe.radix : 0;
    g_autofree bool *used = g_new0(bool, (size_t)regular->ports);
    for (int node = 0; node < nodes; node++)
        for (int nic = 0; nic < nics; nic++)
            used[platform->type ? wiring_port(&platform->wiring, node, nic) : node] = true;

    const struct hardware hardware = nodes > 1 ? regular->topology->count(regular, used, radix) : (struct hardware){0};
    *bill = (struct bill){.nodes = nodes,
                          .gpus = nodes * platform->nodes.gpus,
                          .nics = (long)nodes * nics,
                          .switches = hardware.switches,
                          .ports = hardware.switch_ports,
                          .cables = hardware.cables,
                          .radix = radix};
    return true;
}

json_t *bill_json(const struct bill *bill)
{
    return json_pack("{si si sI sI sI sI so?}", "nodes", bill->nodes, "gpus", bill->gpus, "nics",
                     (json_int_t)bill->nics, "switches", (json_int_t)bill->switches, "ports", (json_int_t)bill->ports,
                     "cables", (json_int_t)bill->cables, "radix", bill->radix ? json_integer(bill->radix) : NULL);
}
