/* File views, and the pointers into them. */
#include "smpi/files/file.h"
#include "smpi/files/representation.h"

#include <stdio.h>

static void set_view(struct file *file, struct layout layout, struct datatype *etype, struct datatype *filetype,
                     const char *representation)
{
    file->layout = layout;
    file->etype = datatype_retain(etype);
    file->filetype = datatype_retain(filetype);
    file->representation = representation;
}

void file_start_view(struct file *file)
{
    struct datatype *byte = datatype_get(MPI_BYTE);

    set_view(file, layout_new(0, byte, false), byte, byte, representation_named("native"));
}

void file_end_view(struct file *file)
{
    layout_free(&file->layout);
    datatype_release(file->etype);
    datatype_release(file->filetype);
}

MPI_Offset file_position(const struct file *file, MPI_Offset offset)
{
    MPI_Offset position = 0;

    if (offset < 0)
        reject(MPI_ERR_ARG, "the offset %ld is negative", offset);
    if (__builtin_mul_overflow(offset, file->etype->size, &position))
        reject(MPI_ERR_ARG, "the offset %ld lies beyond what a file can hold", offset);
    return position;
}

static MPI_Offset byte_offset(const struct file *file, MPI_Offset offset)
{
    const MPI_Offset position = file_position(file, offset);

    layout_check(&file->layout, position, 0);
    return layout_run_at(&file->layout, position, 0).offset;
}

static MPI_Offset checked_displacement(const struct file *file, MPI_Offset displacement, MPI_Offset shared_pointer)
{
    const bool sequential = file->mode & MPI_MODE_SEQUENTIAL;

    if (sequential != (displacement == MPI_DISPLACEMENT_CURRENT))
        reject(MPI_ERR_ARG, "MPI_DISPLACEMENT_CURRENT and MPI_MODE_SEQUENTIAL go only with each other");
    if (!sequential && displacement < 0)
        reject(MPI_ERR_ARG, "the displacement %ld is negative", displacement);
    return sequential ? byte_offset(file, shared_pointer) : displacement;
}

/* Returns what the pointer was when all ranks had stopped using it. */
static MPI_Offset rewind_shared_pointer(struct file *file)
{
    ranks_meet(file->comm);

    MPI_Offset before = is_first_rank(file->comm) ? atomic_exchange(file->shared_pointer, 0) : 0;
    ranks_follow_first(file->comm, &before, sizeof before);
    return before;
}

MPI_DEFINE(File_set_view)
(MPI_File file, MPI_Offset displacement, MPI_Datatype etype, MPI_Datatype filetype, const char *representation,
 MPI_Info info)
{
    CALL(MPI_COMM_WORLD);
    struct file *self = file_get(file);
    const MPI_Offset start = checked_displacement(self, displacement, rewind_shared_pointer(self));
    const char *chosen = representation_named(representation);
    struct datatype *unit = datatype_get(etype);
    struct datatype *tile = datatype_get(filetype);

    info_get(info);
    if (!unit->committed || !tile->committed)
        reject(MPI_ERR_TYPE, "the %s is not committed", unit->committed ? "filetype" : "etype");
    if (unit->size == 0 ? tile->size != 0 : tile->size % unit->size != 0)
        reject(MPI_ERR_ARG, "a filetype of %ld bytes is not made of etypes of %ld", tile->size, unit->size);
    representation_check(chosen, unit);
    representation_check(chosen, tile);

    const struct layout layout = layout_new(start, tile, self->mode & MPI_MODE_RDONLY);
    file_end_view(self);
    set_view(self, layout, unit, tile, chosen);
    self->pointer = 0;
    return MPI_SUCCESS;
}

MPI_DEFINE(File_get_view)
(MPI_File file, MPI_Offset *displacement, MPI_Datatype *etype, MPI_Datatype *filetype, char *representation)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    const struct file *self = file_get(file);

    *REQUIRED(displacement) = self->layout.displacement;
    *REQUIRED(etype) = self->etype->handle;
    *REQUIRED(filetype) = self->filetype->handle;
    snprintf(REQUIRED(representation), MPI_MAX_DATAREP_STRING, "%s", self->representation);
    datatype_retain(self->etype);
    datatype_retain(self->filetype);
    return MPI_SUCCESS;
}

MPI_DEFINE(File_get_type_extent)(MPI_File file, MPI_Datatype type, MPI_Aint *extent)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    const struct file *self = file_get(file);

    *REQUIRED(extent) = representation_extent(self->representation, datatype_get(type));
    return MPI_SUCCESS;
}

MPI_SYNONYM(File_get_type_extent_c, File_get_type_extent);

MPI_DEFINE(File_get_byte_offset)(MPI_File file, MPI_Offset offset, MPI_Offset *byte)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    const struct file *self = file_get(file);

    *REQUIRED(byte) = byte_offset(self, offset);
    return MPI_SUCCESS;
}

static struct file *seekable(MPI_File handle)
{
    struct file *file = file_get(handle);

    file_refuse_mode(file, MPI_MODE_SEQUENTIAL, MPI_ERR_UNSUPPORTED_OPERATION);
    return file;
}

static MPI_Offset sought(const struct file *file, MPI_Offset pointer, MPI_Offset offset, int whence)
{
    const MPI_Count unit = file->etype->size ? file->etype->size : 1;

    if (whence == MPI_SEEK_END)
        pointer = (layout_position_of(&file->layout, file_size(file)) + unit - 1) / unit;
    else if (whence == MPI_SEEK_SET)
        pointer = 0;
    else if (whence != MPI_SEEK_CUR)
        reject(MPI_ERR_ARG, "%d is none of MPI_SEEK_SET, MPI_SEEK_CUR and MPI_SEEK_END", whence);
    if (__builtin_add_overflow(pointer, offset, &pointer) || pointer < 0)
        reject(MPI_ERR_ARG, "the offset %ld leads out of the view", offset);
    return pointer;
}

MPI_DEFINE(File_seek)(MPI_File file, MPI_Offset offset, int whence)
{
    CALL(MPI_COMM_WORLD);
    struct file *self = seekable(file);

    self->pointer = sought(self, self->pointer, offset, whence);
    return MPI_SUCCESS;
}

/* Every rank works the target out, so that all fail alike, before the first sets it. */
MPI_DEFINE(File_seek_shared)(MPI_File file, MPI_Offset offset, int whence)
{
    CALL(MPI_COMM_WORLD);
    struct file *self = seekable(file);

    ranks_meet(self->comm);

    MPI_Offset target = sought(self, *self->shared_pointer, offset, whence);
    ranks_must_agree(self->comm, target, "the place to seek");
    if (is_first_rank(self->comm))
        *self->shared_pointer = target;
    ranks_follow_first(self->comm, &target, sizeof target);
    return MPI_SUCCESS;
}

MPI_DEFINE(File_get_position)(MPI_File file, MPI_Offset *offset)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    const struct file *self = seekable(file);

    *REQUIRED(offset) = self->pointer;
    return MPI_SUCCESS;
}

MPI_DEFINE(File_get_position_shared)(MPI_File file, MPI_Offset *offset)
{
    LOCAL_CALL(MPI_COMM_WORLD);
    const struct file *self = file_get(file);

    *REQUIRED(offset) = *self->shared_pointer;
    return MPI_SUCCESS;
}
