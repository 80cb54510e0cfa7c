#include "smpi/files/representation.h"

#include "smpi/datatypes/external.h"
#include "smpi/files/file.h"

#include <string.h>

static const char EXTERNAL32[] = "external32";

const char *representation_named(const char *name)
{
    static const char *const names[] = {"native", "internal", EXTERNAL32};

    for (size_t i = 0; name && i < sizeof names / sizeof *names; i++)
        if (strcasecmp(name, names[i]) == 0)
            return names[i];
    reject(MPI_ERR_UNSUPPORTED_DATAREP, "'%s' is none of native, internal and external32", name ? name : "");
}

static MPI_Count size_in_file(const char *representation, const struct datatype *type)
{
    return representation == EXTERNAL32 ? external_size(type) : type->size;
}

void representation_check(const char *representation, const struct datatype *type)
{
    if (size_in_file(representation, type) != type->size)
        reject(MPI_ERR_UNSUPPORTED_DATAREP, "collsim cannot lay out a file with a type that external32 shortens, such "
                                            "as MPI_LONG; describe the view in MPI_INT32_T or MPI_BYTE");
}

MPI_Aint representation_extent(const char *representation, const struct datatype *type)
{
    if (type->part_count == 0 && type->size > 0)
        return size_in_file(representation, type);
    representation_check(representation, type);
    return datatype_extent(type);
}

static bool is_buffer_itself(const struct image *image)
{
    return image->representation != EXTERNAL32 && datatype_is_contiguous(image->view.type, image->view.count);
}

struct image image_of(const char *representation, struct view view)
{
    struct image image = {representation, view, NULL, view.count * size_in_file(representation, view.type)};

    image.bytes = is_buffer_itself(&image) ? view.base + view.type->true_lower : temporary((size_t)image.size, 1);
    return image;
}

void image_fill(const struct image *image)
{
    if (image->representation == EXTERNAL32)
        external_pack(image->view, image->bytes);
    else if (!is_buffer_itself(image))
        view_pack(image->view, image->bytes);
}

/* Only whole elements are converted. */
size_t image_deliver(const struct image *image, MPI_Count size)
{
    struct view view = image->view;

    if (image->representation == EXTERNAL32 && size > 0) {
        view.count = size / (image->size / view.count);
        external_unpack(view, image->bytes);
        return view_bytes(view);
    }
    if (!is_buffer_itself(image))
        view_unpack(view, image->bytes, (size_t)size);
    return (size_t)size;
}

#define REGISTER_DATAREP(function, conversion_function)                                                                \
    MPI_DEFINE(function)                                                                                               \
    (const char *name, conversion_function(*read), conversion_function(*write), MPI_Datarep_extent_function *extent,   \
     void *state)                                                                                                      \
    {                                                                                                                  \
        LOCAL_CALL(MPI_COMM_WORLD);                                                                                    \
        (void)read, (void)write, (void)extent, (void)state;                                                            \
        errors_go_to_null_file();                                                                                      \
        reject(MPI_ERR_UNSUPPORTED_OPERATION, "collsim has no data representations of the program's own, such as %s",  \
               REQUIRED(name));                                                                                        \
    }

REGISTER_DATAREP(Register_datarep, MPI_Datarep_conversion_function)
REGISTER_DATAREP(Register_datarep_c, MPI_Datarep_conversion_function_c)
