#include "sim/processes/executable.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

enum executable_kind executable_kind_of(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const size_t length = file ? g_mapped_file_get_length(file) : 0;
    Elf64_Ehdr header;

    if (length < sizeof header)
        return OTHER_EXECUTABLE;

    const char *bytes = g_mapped_file_get_contents(file);
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_phoff > length || header.e_phnum > (length - header.e_phoff) / sizeof(Elf64_Phdr))
        return OTHER_EXECUTABLE;
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;

        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_INTERP)
            return DYNAMIC_EXECUTABLE;
    }
    return STATIC_EXECUTABLE;
}

char *executable_find(const char *name, GError **error)
{
    g_autofree char *path = strchr(name, '/') ? NULL : g_find_program_in_path(name);

    if (!path)
        path = g_strdup(name);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        refuse(error, "there is no program '%s'", name);
    else if (executable_kind_of(path) == STATIC_EXECUTABLE)
        refuse(error,
               "%s is linked statically, or by SimGrid's smpicc, so it cannot take our MPI library; link it "
               "dynamically with our smpicc or MPICH's mpicc",
               name);
    else
        return g_steal_pointer(&path);
    return NULL;
}
