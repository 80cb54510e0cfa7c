/* A simulated GPU, as the CUDA runtime reports it to a program. */
#ifndef COLLSIM_PLATFORM_GPU_H
#define COLLSIM_PLATFORM_GPU_H

#include <stdint.h>

/* What the platform does not say is 0 or empty. Sizes are in bytes, although the file keeps hwloc's KiB. */
struct gpu {
    const char *vendor;
    const char *model;
    uint64_t memory;
    uint64_t l2_cache;
    uint64_t shared_memory_per_multiprocessor;
    int multiprocessors;
    int cores_per_multiprocessor;
    int capability_major; /* CUDA's compute capability */
    int capability_minor;
};

#endif
