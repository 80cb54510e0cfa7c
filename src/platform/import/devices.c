/* Finds the GPUs and NICs. They are PCI devices: a GPU may have any number of OS devices, or none. */
#include "platform/import/sketch.h"

#include <string.h>

enum {
    CLASS_ETHERNET = 0x0200,
    CLASS_INFINIBAND = 0x0207,
    CLASS_FABRIC = 0x0208,
    CLASS_VGA = 0x0300,
    CLASS_3D = 0x0302,
    CLASS_DISPLAY = 0x0380,
    CLASS_INFINIBAND_BUS = 0x0c06,
    CLASS_ACCELERATOR = 0x1200,
};

static const double USUAL_GPU_SPEED = 20e12;
static const double USUAL_GPU_MEMORY_BANDWIDTH = 1000e9;
static const double USUAL_NIC_RATE = 12.5e9;

/* Leaves out the function, so that the functions of one card are equal. */
static gint64 card_address(const struct hwloc_obj *device)
{
    const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;

    return (gint64)pci->domain << 16 | pci->bus << 8 | pci->dev;
}

static int compare_addresses(const void *a, const void *b)
{
    const gint64 left = card_address(*(const hwloc_obj_t *)a);
    const gint64 right = card_address(*(const hwloc_obj_t *)b);

    return (left > right) - (left < right);
}

/* One function of each wanted card, in bus order, which is how nvidia-smi and rocm-smi number GPUs. */
static GPtrArray *list_cards(const struct sketch *sketch, bool (*wanted)(const struct sketch *, hwloc_obj_t))
{
    GPtrArray *cards = g_ptr_array_new();

    for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(sketch->topology, device));)
        if (wanted(sketch, device) &&
            (cards->len == 0 || card_address(cards->pdata[cards->len - 1]) != card_address(device)))
            g_ptr_array_add(cards, device);
    g_ptr_array_sort(cards, compare_addresses);
    return cards;
}

static const struct device_model *model_of(const GPtrArray *models, const struct hwloc_obj *device)
{
    return models_by_id(models, device->attr->pcidev.vendor_id, device->attr->pcidev.device_id);
}

static const char *os_device_info(const struct hwloc_obj *device, const char *key)
{
    for (hwloc_obj_t child = device ? device->io_first_child : NULL; child; child = child->next_sibling) {
        const char *value = hwloc_obj_get_info_by_name(child, key);

        if (value && *value)
            return value;
    }
    return NULL;
}

/* Management and virtual display chips have the VGA class too. */
static bool is_gpu(const struct sketch *sketch, hwloc_obj_t device)
{
    const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;

    if (pci->class_id == CLASS_VGA)
        return pci->vendor_id == VENDOR_NVIDIA || model_of(sketch->gpu_models, device) ||
               os_device_info(device, "AMDUUID");
    if (pci->class_id == CLASS_ACCELERATOR)
        return pci->vendor_id == VENDOR_AMD || model_of(sketch->gpu_models, device);
    return pci->class_id == CLASS_3D || pci->class_id == CLASS_DISPLAY;
}

static void add_property(struct vertex *gpu, const char *key, const char *value)
{
    g_ptr_array_add(gpu->properties, g_strdup(key));
    g_ptr_array_add(gpu->properties, g_strdup(value));
}

/* Takes hwloc's attribute, else the table's figure. Returns whether the table was needed. */
static bool add_figure(struct vertex *gpu, const char *key, double listed)
{
    const char *reported = os_device_info(gpu->object, key);
    g_autofree char *text = g_strdup_printf("%.0f", listed);

    if (reported || listed > 0)
        add_property(gpu, key, reported ? reported : text);
    return !reported;
}

static char *name_unknown(const struct vertex *gpu)
{
    const char *name = hwloc_obj_get_info_by_name(gpu->object, "PCIDevice");
    const struct hwloc_pcidev_attr_s *pci = &gpu->object->attr->pcidev;

    return name ? g_strdup(name) : g_strdup_printf("PCI %04x:%04x", pci->vendor_id, pci->device_id);
}

static void describe_gpu(struct sketch *sketch, struct vertex *gpu)
{
    static const struct device_model unknown = {0};
    const struct device_model *model = gpu->model ? gpu->model : &unknown;
    g_autofree char *listed_name = gpu->model ? g_strdup(model->name) : name_unknown(gpu);
    const char *listed_vendor = gpu->model ? model_text(model, "vendor") : NULL;
    const char *name = os_device_info(gpu->object, "GPUModel");
    const char *vendor = os_device_info(gpu->object, "GPUVendor");
    int missing = 0;

    if (vendor || listed_vendor)
        add_property(gpu, "GPUVendor", vendor ? vendor : listed_vendor);
    add_property(gpu, "GPUModel", name ? name : listed_name);
    missing += add_figure(gpu, "CUDAGlobalMemorySize", model->memory / 1024);
    missing += add_figure(gpu, "CUDAL2CacheSize", model->l2_cache / 1024);
    missing += add_figure(gpu, "CUDAMultiProcessors", model->multiprocessors);
    missing += add_figure(gpu, "CUDACoresPerMP", model->cores_per_multiprocessor);
    missing += add_figure(gpu, "CUDASharedMemorySizePerMP", model->shared_memory / 1024);
    if (model->capability > 0) {
        g_autofree char *capability = g_strdup_printf("%.1f", model->capability);

        add_property(gpu, "collsim/compute-capability", capability);
    }
    gpu->speed = model->speed > 0 ? model->speed : USUAL_GPU_SPEED;
    gpu->memory_bandwidth = model->memory_bandwidth > 0 ? model->memory_bandwidth : USUAL_GPU_MEMORY_BANDWIDTH;
    if (gpu->model && (model->speed <= 0 || model->memory_bandwidth <= 0))
        sketch_assume(sketch, "The entry for the %s lacks speed or memory-bandwidth: it gets %g GB/s and %g Tflop/s.",
                      listed_name, gpu->memory_bandwidth / 1e9, gpu->speed / 1e12);
    else if (gpu->model)
        sketch_assume(sketch, "From the table of GPU models, the %s has %g GB/s of memory bandwidth and %g Tflop/s%s.",
                      listed_name, gpu->memory_bandwidth / 1e9, gpu->speed / 1e12,
                      missing ? "; the CUDA attributes that hwloc lacks come from there too" : "");
    else
        sketch_assume(sketch,
                      "%s is not in the table of GPU models (--gpu-model, --gpu-models): it gets %g GB/s of memory "
                      "bandwidth, %g Tflop/s and only the attributes that hwloc has.",
                      listed_name, gpu->memory_bandwidth / 1e9, gpu->speed / 1e12);
}

bool sketch_find_gpus(struct sketch *sketch, GError **error)
{
    const struct import_options *options = sketch->options;
    g_autoptr(GPtrArray) cards = list_cards(sketch, is_gpu);
    const struct device_model *given = NULL;

    if (options->gpu_model && !(given = models_by_name(sketch->gpu_models, options->gpu_model, error)))
        return false;
    if (options->gpus && cards->len)
        return refuse(error, "--gpus is for a topology that shows no GPU, and this one has %u", cards->len);
    if (options->gpus && !given)
        return refuse(error, "--gpus needs --gpu-model");
    if (!options->gpus && !cards->len && (given || options->smi_topo || options->gpu_link >= 0))
        return refuse(error, "the topology shows no GPU; add them with --gpus and --gpu-model");
    if (!options->gpus && !cards->len)
        sketch_assume(sketch, "%s, so the node has none (--gpus, --gpu-model).",
                      hwloc_get_next_pcidev(sketch->topology, NULL) ? "No GPU is listed"
                                                                    : "Without I/O objects no GPU is visible");
    for (guint i = 0; i < cards->len + (guint)options->gpus; i++) {
        struct vertex *gpu = sketch_add(sketch, PART_GPU, "gpu", i < cards->len ? cards->pdata[i] : NULL);

        gpu->model = given ? given : model_of(sketch->gpu_models, gpu->object);
        describe_gpu(sketch, gpu);
    }
    return true;
}

static bool is_nic(const struct sketch *sketch G_GNUC_UNUSED, hwloc_obj_t device)
{
    const unsigned class = device->attr->pcidev.class_id;

    return class == CLASS_ETHERNET || class == CLASS_INFINIBAND || class == CLASS_FABRIC ||
           class == CLASS_INFINIBAND_BUS;
}

/* The table's line rate; else what a card with RDMA usually has; else what its PCIe link suggests. */
static double likely_rate(const struct sketch *sketch, const struct hwloc_obj *card)
{
    const struct device_model *model = model_of(sketch->nic_models, card);
    const double pcie = (double)card->attr->pcidev.linkspeed;
    bool has_rdma = card->attr->pcidev.class_id != CLASS_ETHERNET;

    for (hwloc_obj_t child = card->io_first_child; child; child = child->next_sibling)
        has_rdma |= child->type == HWLOC_OBJ_OS_DEVICE && child->attr->osdev.type == HWLOC_OBJ_OSDEV_OPENFABRICS;
    if (model)
        return model->link_rate;
    if (has_rdma)
        return USUAL_NIC_RATE;
    return pcie > 0 && pcie < 1.5 ? 1e9 / 8 : 10e9 / 8;
}

/* A fabric has one rate, so only the fastest cards join it. */
static void keep_fastest(struct sketch *sketch, const GPtrArray *cards)
{
    for (guint i = 0; i < cards->len; i++)
        sketch->nic_rate = MAX(sketch->nic_rate, likely_rate(sketch, cards->pdata[i]));
    for (guint i = 0; i < cards->len; i++)
        if (likely_rate(sketch, cards->pdata[i]) >= sketch->nic_rate)
            sketch_add(sketch, PART_NIC, "nic", cards->pdata[i])->model = model_of(sketch->nic_models, cards->pdata[i]);
    if (sketch->parts[PART_NIC]->len < cards->len)
        sketch_assume(sketch, "Only the fastest network cards join the fabric: %d of %u (--nics).",
                      sketch_count(sketch, PART_NIC), cards->len);
}

void sketch_find_nics(struct sketch *sketch)
{
    const struct import_options *options = sketch->options;
    g_autoptr(GPtrArray) cards = list_cards(sketch, is_nic);

    if (options->nics || cards->len == 0) {
        sketch->nic_rate = USUAL_NIC_RATE;
        for (int i = 0; i < MAX(options->nics, 1); i++)
            sketch_add(sketch, PART_NIC, "nic", NULL);
        sketch_assume(sketch, "%s",
                      options->nics ? "The NICs are spread evenly beside the GPUs, or over the sockets."
                                    : "No NIC is listed, so the node gets one (--nics).");
    } else {
        keep_fastest(sketch, cards);
    }

    const struct device_model *model = sketch_part(sketch, PART_NIC, 0)->model;
    if (options->nic_rate > 0)
        sketch->nic_rate = options->nic_rate;
    else
        sketch_assume(sketch, "hwloc gives no line rate: a NIC has one port of %g Gb/s%s%s (--nic).",
                      sketch->nic_rate * 8e-9, model ? ", as usual for " : "", model ? model->name : "");
    if (sketch_count(sketch, PART_NIC) > MAX(sketch_count(sketch, PART_GPU), sketch_count(sketch, PART_CPU)))
        sketch_assume(sketch, "A GPU or socket uses only its nearest NIC, so some of the %d stay idle (--nics, --nic).",
                      sketch_count(sketch, PART_NIC));
}
