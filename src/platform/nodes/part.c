#include "platform/nodes/part.h"

#include <limits.h>
#include <math.h>
#include <string.h>

const char *const PART_KIND_NAMES[PART_KINDS] = {"cpu", "gpu", "nic", "switch"};

static bool read_kibibytes(const xmlNode *element, const char *key, uint64_t *bytes, GError **error)
{
    int kibibytes = 0;
    const bool valid = property_integer(element, key, 0, INT_MAX, &kibibytes, error);

    *bytes = (uint64_t)kibibytes << 10;
    return valid;
}

static bool read_gpu(struct gpu *gpu, const xmlNode *element, GError **error)
{
    const char *vendor = element_property(element, "GPUVendor");
    const char *model = element_property(element, "GPUModel");
    double capability = 0;

    gpu->vendor = vendor ? vendor : "";
    gpu->model = model ? model : "";
    if (!property_number(element, "collsim/compute-capability", &capability, error))
        return false;
    if (capability >= 100)
        return refuse(error, "collsim/compute-capability is written like 8.0");
    gpu->capability_major = (int)lround(capability * 10) / 10;
    gpu->capability_minor = (int)lround(capability * 10) % 10;
    return read_kibibytes(element, "CUDAGlobalMemorySize", &gpu->memory, error) &&
           read_kibibytes(element, "CUDAL2CacheSize", &gpu->l2_cache, error) &&
           read_kibibytes(element, "CUDASharedMemorySizePerMP", &gpu->shared_memory_per_multiprocessor, error) &&
           property_integer(element, "CUDAMultiProcessors", 0, INT_MAX, &gpu->multiprocessors, error) &&
           property_integer(element, "CUDACoresPerMP", 0, INT_MAX, &gpu->cores_per_multiprocessor, error);
}

static bool read_forwarding(struct part *part, GError **error)
{
    const char *forwards = element_property(part->element, "collsim/forwards");

    part->forwards = forwards ? strcmp(forwards, "yes") == 0 : part->kind == PART_CPU;
    return !forwards || part->forwards || strcmp(forwards, "no") == 0 ||
           refuse(error, "collsim/forwards is yes or no, not '%s'", forwards);
}

bool part_read(struct part *part, const xmlNode *element, GError **error)
{
    const char *kind = element_property(element, "collsim/kind");
    const char *speed = element_get(element, "speed");
    const char *cores = element_get(element, "core");

    *part = (struct part){.element = element, .kind = PART_SWITCH, .cores = 1, .forwards = true};
    if (element_is(element, "router"))
        return true;
    for (part->kind = PART_CPU; g_strcmp0(kind, PART_KIND_NAMES[part->kind]) != 0; part->kind++)
        if (part->kind == PART_NIC)
            return refuse(error, "a host of a node needs the property collsim/kind: cpu, gpu or nic");
    if (strchr(speed, ','))
        return refuse(error, "a host of a node needs one speed");
    return parse_quantity(speed, FLOPS, &part->speed, error) &&
           (!cores || parse_integer(cores, 1, INT_MAX, &part->cores, error)) && read_forwarding(part, error) &&
           (part->kind != PART_GPU || read_gpu(&part->gpu, element, error));
}
