/* How a <cluster> that names a node type takes its nodes. */
#ifndef COLLSIM_PLATFORM_FABRIC_WIRING_H
#define COLLSIM_PLATFORM_FABRIC_WIRING_H

#include "platform/fabric/recipe.h"
#include "platform/xml/document.h"

struct wiring {
    xmlNode *cluster;
    int first_number; /* of the ports */
    int nics;
    int nodes;
    bool grows;
    bool by_rail;
    int run; /* consecutive nodes whose same NIC is on consecutive ports */
    bool has_recipe;
    struct recipe recipe;
    double oversubscription; /* of the shape that the recipe gave */
};

bool wiring_read(struct wiring *wiring, xmlNode *cluster, int nics, GError **error);

/* Rewrites the cluster from its recipe. */
bool wiring_resize(struct wiring *wiring, int nodes, GError **error);

static inline int wiring_port(const struct wiring *wiring, int node, int nic)
{
    return (node / wiring->run * wiring->nics + nic) * wiring->run + node % wiring->run;
}

#endif
