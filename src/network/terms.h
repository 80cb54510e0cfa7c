/* The terms on which the native engine carries a flow: how long it waits, which links it loads, and how fast it may go.
 */
#ifndef COLLSIM_NETWORK_TERMS_H
#define COLLSIM_NETWORK_TERMS_H

#include "network/engine.h"
#include "network/sharing.h"

enum {
    INLINE_USAGES = 10 /* GPU to GPU through a fat tree of three levels */
};

struct terms {
    struct usage inline_usages[INLINE_USAGES];
    double wait; /* seconds before its bytes move */
    double bytes;
    struct claim claim;
    double bandwidth_factor;
};

/* Works out terms, and remembers those of messages that recur. */
struct tariff *tariff_new(struct platform *platform);
void tariff_free(struct tariff *tariff);

/* Also tells the network's watcher. The terms must stay where they are until they are cleared. */
bool tariff_quote(struct tariff *tariff, const struct network *network, const struct flow_request *request,
                  struct terms *terms, GError **error);

static inline void terms_clear(struct terms *terms)
{
    if (terms->claim.usages != terms->inline_usages)
        g_free(terms->claim.usages);
}

#endif
