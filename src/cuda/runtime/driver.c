/* The few calls of the driver API with which programs choose a device. They are in each stand-in library, so that they
 * also come before those of a real driver. */
#include "cuda/runtime/runtime.h"

#include <stdio.h>

/* The driver's error numbers are the runtime's, and a context is its device's number plus one. */

CUDA_DEFINE(cuInit, (unsigned flags))
{
    return flags ? cudaErrorInvalidValue : check_ordinal(0);
}

CUDA_DEFINE(cuDeviceGetCount, (int *count))
{
    *count = collsim_gpu_count();
    return cudaSuccess;
}

CUDA_DEFINE(cuDeviceGet, (int *device, int ordinal))
{
    *device = ordinal;
    return check_ordinal(ordinal);
}

CUDA_DEFINE(cuDeviceGetName, (char *name, int size, int device))
{
    if (collsim_gpu_of(device) && size > 0)
        snprintf(name, (size_t)size, "%s", collsim_gpu_of(device)->model);
    return check_ordinal(device);
}

CUDA_DEFINE(cuDevicePrimaryCtxRetain, (intptr_t * context, int device))
{
    *context = device + 1;
    return check_ordinal(device);
}

CUDA_DEFINE(cuDevicePrimaryCtxRelease_v2, (int device))
{
    return check_ordinal(device);
}

CUDA_DEFINE(cuCtxSetCurrent, (intptr_t context))
{
    const int device = context ? (int)context - 1 : 0;

    if (collsim_gpu_of(device))
        *collsim_gpu_current() = device;
    return check_ordinal(device);
}

CUDA_DEFINE(cuCtxGetCurrent, (intptr_t * context))
{
    return cuDevicePrimaryCtxRetain(context, *collsim_gpu_current());
}

CUDA_DEFINE(cuCtxGetDevice, (int *device))
{
    return cuDeviceGet(device, *collsim_gpu_current());
}

CUDA_DEFINE(cuCtxCreate_v2, (intptr_t * context, unsigned flags, int device))
{
    const cudaError_t error = cuDevicePrimaryCtxRetain(context, device);

    (void)flags;
    return error ? error : cuCtxSetCurrent(*context);
}

CUDA_DEFINE(cuCtxCreate_v4, (intptr_t * context, const void *parameters, unsigned flags, int device))
{
    (void)parameters;
    return cuCtxCreate_v2(context, flags, device);
}

CUDA_DEFINE(cuCtxDestroy_v2, (intptr_t context))
{
    return check_ordinal((int)context - 1);
}
