/* Choosing devices, and asking about them. */
#include "cuda/runtime/runtime.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static cudaError_t give(int *place, int value)
{
    if (!place)
        return noted(cudaErrorInvalidValue);
    *place = value;
    return cudaSuccess;
}

static cudaError_t check_device(int device)
{
    return noted(check_ordinal(device));
}

cudaError_t cudaGetDeviceCount(int *count)
{
    const cudaError_t error = give(count, collsim_gpu_count());

    return error ? error : check_device(0);
}

cudaError_t cudaGetDevice(int *device)
{
    const cudaError_t error = check_device(0);

    return error ? error : give(device, *collsim_gpu_current());
}

cudaError_t cudaSetDevice(int device)
{
    const cudaError_t error = check_device(device);

    return error ? error : give(collsim_gpu_current(), device);
}

/* The flags say how a real thread waits, which takes no simulated time. */
CUDA_DEFINE(cudaSetDeviceFlags, (unsigned flags))
{
    (void)flags;
    return check_device(0);
}

CUDA_DEFINE(cudaRuntimeGetVersion, (int *version))
{
    return give(version, RUNTIME_MAJOR * 1000);
}

CUDA_DEFINE(cudaDriverGetVersion, (int *version))
{
    return cudaRuntimeGetVersion(version);
}

/* The GPUs of a node always reach each other, over whatever route the platform has. */
CUDA_DEFINE(cudaDeviceCanAccessPeer, (int *can, int device, int peer))
{
    const cudaError_t error = check_device(device) ? check_device(device) : check_device(peer);

    return error ? error : give(can, device != peer);
}

CUDA_DEFINE(cudaDeviceEnablePeerAccess, (int peer, unsigned flags))
{
    (void)flags;
    return peer == *collsim_gpu_current() ? noted(cudaErrorInvalidDevice) : check_device(peer);
}

CUDA_DEFINE(cudaDeviceDisablePeerAccess, (int peer))
{
    return cudaDeviceEnablePeerAccess(peer, 0);
}

CUDA_DEFINE(cudaDeviceGetPCIBusId, (char *text, int size, int device))
{
    const cudaError_t error = !text || size < 1 ? noted(cudaErrorInvalidValue) : check_device(device);

    if (!error)
        snprintf(text, (size_t)size, "0000:%02X:00.0", (unsigned)collsim_gpu_memory(device));
    return error;
}

CUDA_DEFINE(cudaProfilerStart, (void))
{
    return cudaSuccess;
}

CUDA_DEFINE(cudaProfilerStop, (void))
{
    return cudaSuccess;
}

/* A field of cudaDeviceProp, whose layout differs between releases. */
struct property {
    int attribute;       /* its cudaDeviceAttr; 0 for none */
    size_t offset_in[2]; /* release 12 and 13 */
    size_t size;
    uint64_t value;
};

enum {
    PROPERTY_COUNT = 30,
    NAME_SIZE = 256,
    UUID_OFFSET = 256,
    ATTRIBUTE_LIMIT = 148,
};

static const size_t PROPERTIES_SIZE[2] = {1032, 1008};

struct properties {
    struct property rows[PROPERTY_COUNT];
};

/* What the platform says, and the limits that all recent cards share. Every other field is 0. */
static struct properties properties_of(int device)
{
    const struct wire_gpu *gpu = collsim_gpu_of(device);

    return (struct properties){{
        {0, {288, 288}, 8, gpu->capacity},                          /* totalGlobalMem */
        {16, {388, 384}, 4, (uint64_t)gpu->multiprocessors},        /* multiProcessorCount */
        {33, {584, 568}, 4, (uint64_t)collsim_gpu_memory(device)},  /* pciBusID */
        {38, {616, 596}, 4, gpu->l2_cache},                         /* l2CacheSize */
        {75, {360, 360}, 4, (uint64_t)gpu->capability_major},       /* major */
        {76, {364, 364}, 4, (uint64_t)gpu->capability_minor},       /* minor */
        {81, {640, 624}, 8, gpu->shared_memory_per_multiprocessor}, /* sharedMemPerMultiprocessor */
        {1, {320, 320}, 4, 1024},                                   /* maxThreadsPerBlock */
        {2, {324, 324}, 4, 1024},                                   /* maxThreadsDim */
        {3, {328, 328}, 4, 1024},
        {4, {332, 332}, 4, 64},
        {5, {336, 336}, 4, INT_MAX}, /* maxGridSize */
        {6, {340, 340}, 4, 65535},
        {7, {344, 344}, 4, 65535},
        {8, {296, 296}, 8, 49152},    /* sharedMemPerBlock */
        {9, {352, 352}, 8, 65536},    /* totalConstMem */
        {10, {308, 308}, 4, 32},      /* warpSize */
        {11, {312, 312}, 8, INT_MAX}, /* memPitch */
        {12, {304, 304}, 4, 65536},   /* regsPerBlock */
        {14, {368, 368}, 8, 512},     /* textureAlignment */
        {19, {400, 392}, 4, 1},       /* canMapHostMemory */
        {31, {576, 560}, 4, 1},       /* concurrentKernels */
        {39, {624, 604}, 4, 2048},    /* maxThreadsPerMultiProcessor */
        {40, {600, 584}, 4, 2},       /* asyncEngineCount */
        {41, {604, 588}, 4, 1},       /* unifiedAddressing */
        {82, {648, 632}, 4, 65536},   /* regsPerMultiprocessor */
        {83, {652, 636}, 4, 1},       /* managedMemory */
        {89, {676, 656}, 4, 1},       /* concurrentManagedAccess */
        {99, {728, 704}, 4, 1},       /* hostRegisterSupported */
        {116, {748, 724}, 4, 1},      /* gpuDirectRDMASupported */
    }};
}

cudaError_t fill_properties(void *properties, int device)
{
    const cudaError_t error = check_device(device);
    const int release = RUNTIME_MAJOR - 12;
    char *bytes = properties;

    if (error || !bytes)
        return error ? error : noted(cudaErrorInvalidValue);

    const struct properties all = properties_of(device);
    const int identity[] = {collsim_gpu_node(), collsim_gpu_memory(device)};
    memset(bytes, 0, PROPERTIES_SIZE[release]);
    snprintf(bytes, NAME_SIZE, "%s", collsim_gpu_of(device)->model);
    memcpy(bytes + UUID_OFFSET, identity, sizeof identity);
    /* CUDA runs only on little-endian machines. */
    for (const struct property *row = all.rows; row < all.rows + PROPERTY_COUNT; row++)
        memcpy(bytes + row->offset_in[release], &row->value, row->size);
    return cudaSuccess;
}

CUDA_DEFINE(cudaDeviceGetAttribute, (int *value, int attribute, int device))
{
    const bool known = attribute > 0 && attribute < ATTRIBUTE_LIMIT;
    const cudaError_t error = known ? check_device(device) : noted(cudaErrorInvalidValue);

    if (error)
        return error;

    const struct properties all = properties_of(device);
    for (const struct property *row = all.rows; row < all.rows + PROPERTY_COUNT; row++)
        if (row->attribute == attribute)
            return give(value, (int)row->value);
    return give(value, 0);
}
