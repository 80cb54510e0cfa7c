#include "sim/processes/cuda_launch.h"

#include "cuda/advice.h"

#include <elf.h>
#include <string.h>

struct image {
    const char *bytes;
    size_t length;
    Elf64_Ehdr header;
};

struct cuda_use {
    bool has_kernels;
    bool needs_runtime;
    bool needs_driver;
    bool needs_nccl;
    const char *other_runtime;
};

/* Whatever lies outside the file reads as zeros, or as an empty string. */
static void read_at(const struct image *image, uint64_t offset, void *item, size_t size)
{
    memset(item, 0, size);
    if (offset < image->length && size <= image->length - offset)
        memcpy(item, image->bytes + offset, size);
}

static Elf64_Shdr section_at(const struct image *image, size_t number)
{
    Elf64_Shdr section;

    read_at(image, image->header.e_shoff + number * sizeof section, &section, sizeof section);
    return section;
}

static const char *string_at(const struct image *image, size_t table, uint64_t offset)
{
    offset += section_at(image, table).sh_offset;
    return offset < image->length && memchr(image->bytes + offset, 0, image->length - offset) ? image->bytes + offset
                                                                                              : "";
}

static void read_dependencies(const struct image *image, const Elf64_Shdr *section, struct cuda_use *use)
{
    Elf64_Dyn entry = {.d_tag = DT_NEEDED};

    for (uint64_t offset = section->sh_offset; entry.d_tag != DT_NULL; offset += sizeof entry) {
        read_at(image, offset, &entry, sizeof entry);

        const char *name = entry.d_tag == DT_NEEDED ? string_at(image, section->sh_link, entry.d_un.d_val) : "";
        if (strcmp(name, "libcudart.so.12") == 0 || strcmp(name, "libcudart.so.13") == 0)
            use->needs_runtime = true;
        else if (g_str_has_prefix(name, "libcudart.so"))
            use->other_runtime = name;
        use->needs_driver |= g_str_has_prefix(name, "libcuda.so");
        use->needs_nccl |= g_str_has_prefix(name, "libnccl.so");
    }
}

static struct cuda_use use_of(GMappedFile *file)
{
    struct image image = {g_mapped_file_get_contents(file), g_mapped_file_get_length(file), {.e_shnum = 0}};
    struct cuda_use use = {0};

    read_at(&image, 0, &image.header, sizeof image.header);
    if (memcmp(image.header.e_ident, ELFMAG, SELFMAG) != 0 || image.header.e_ident[EI_CLASS] != ELFCLASS64)
        return use;
    for (size_t i = 0; i < image.header.e_shnum; i++) {
        const Elf64_Shdr section = section_at(&image, i);

        use.has_kernels |= strcmp(string_at(&image, image.header.e_shstrndx, section.sh_name), ".nv_fatbin") == 0;
        if (section.sh_type == SHT_DYNAMIC)
            read_dependencies(&image, &section, &use);
    }
    return use;
}

const char *const *cuda_stand_ins(const char *program, const struct wire_gpu_settings *settings, GError **error)
{
    static const char *const libraries[] = {"preload/libcuda.so.1", "libcudart.so.13", "preload/libcudart.so.12", NULL};
    g_autoptr(GMappedFile) file = g_mapped_file_new(program, FALSE, NULL);
    const struct cuda_use use = file ? use_of(file) : (struct cuda_use){0};

    if (use.needs_nccl)
        refuse(error, "%s " NCCL_ADVICE, program);
    else if (use.other_runtime)
        refuse(error, "%s needs %s, but simulated GPUs take CUDA 12 or 13", program, use.other_runtime);
    else if (use.has_kernels && !use.needs_runtime)
        refuse(error, "%s " STATIC_RUNTIME_ADVICE, program);
    else if (!settings->simulated && !use.needs_runtime && !use.needs_driver)
        return &libraries[G_N_ELEMENTS(libraries) - 1];
    if (*error)
        return NULL;
    if (!settings->simulated)
        note("note: %s uses CUDA, but this platform has no GPUs; -platform dgx-h100 has", program);
    /* A real runtime must find the real driver. */
    return *settings->real_runtime ? libraries + 1 : libraries;
}

GStrv cuda_hide_real_devices(GStrv environment)
{
    const char *devices = g_environ_getenv(environment, "CUDA_VISIBLE_DEVICES");

    if (devices)
        environment = g_environ_setenv(environment, WIRE_REAL_DEVICES_VARIABLE, devices, TRUE);
    return g_environ_unsetenv(environment, "CUDA_VISIBLE_DEVICES");
}

/* MPICH's names, then Open MPI's and MVAPICH's. */