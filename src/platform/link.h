/* Links and routes, as the engines see them. */
#ifndef COLLSIM_PLATFORM_LINK_H
#define COLLSIM_PLATFORM_LINK_H

#include <stdbool.h>

/* Each direction of a split-duplex link is a link of its own. */
struct link {
    double bandwidth; /* bytes per second */
    bool fat_pipe;    /* every flow gets the whole bandwidth */
};

struct route {
    double latency; /* seconds, over all links */
    int length;
    const int *links;
};

enum link_class {
    LINK_NIC,    /* from a host or a NIC port to the fabric; every link of a torus */
    LINK_UPLINK, /* the rest of the fabric */
    LINK_MEMORY,
    LINK_GPU_MEMORY,
    LINK_SOCKETS,
    LINK_PCIE,
    LINK_NVLINK,
    LINK_XGMI,
    LINK_CLASSES,
};

/* What the engine needs of a link only where messages have costs of their own. */
struct link_traits {
    float latency; /* seconds */
    enum link_class link_class;
};

/* All zero is the usual route. */
struct route_choice {
    bool by_nics; /* between nodes, the following and not the nearest */
    int source_nic;
    int destination_nic;
};

#endif
