/* The things that a node is made of. */
#ifndef COLLSIM_PLATFORM_NODES_PART_H
#define COLLSIM_PLATFORM_NODES_PART_H

#include "platform/gpu.h"
#include "platform/xml/document.h"

enum part_kind {
    PART_CPU,
    PART_GPU,
    PART_NIC,
    PART_SWITCH,
    PART_KINDS,
};

extern const char *const PART_KIND_NAMES[PART_KINDS];

/* Its strings belong to the document. */
struct part {
    const xmlNode *element;
    enum part_kind kind;
    double speed;
    int cores;
    bool forwards; /* other parts' traffic may pass through it */
    int socket;    /* the nearest, for CPUs and GPUs */
    int nic;       /* likewise */
    int near_gpu;  /* a NIC's, as a part */
    struct gpu gpu;
};

/* Reads a <host> or a <router>. */
bool part_read(struct part *part, const xmlNode *element, GError **error);

#endif
