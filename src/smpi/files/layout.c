#include "smpi/files/layout.h"

#include <stdlib.h>

static void add_run(void *state, MPI_Aint offset, MPI_Aint bytes)
{
    struct layout *layout = state;
    const size_t count = layout->run_count;

    if (count > 0 && layout->runs[count - 1].offset + layout->runs[count - 1].bytes == offset) {
        layout->runs[count - 1].bytes += bytes;
    } else {
        if ((count & (count - 1)) == 0)
            layout->runs = reallocate(layout->runs, count ? 2 * count : 1, sizeof *layout->runs);
        layout->runs[layout->run_count++] = (struct run){layout->tile_bytes, offset, bytes};
    }
    layout->tile_bytes += bytes;
}

struct layout layout_new(MPI_Offset displacement, const struct datatype *filetype, bool may_overlap)
{
    struct layout layout = {.displacement = displacement, .extent = datatype_extent(filetype)};
    MPI_Offset least = 0;

    if (layout.extent < 0)
        reject(MPI_ERR_TYPE, "the filetype has a negative extent");
    datatype_visit(filetype, 1, 0, add_run, &layout);
    for (size_t i = 0; i < layout.run_count; i++) {
        const MPI_Offset offset = layout.runs[i].offset;

        if (offset < least) {
            layout_free(&layout);
            reject(MPI_ERR_IO, "the filetype goes back or overlaps itself: a piece starts at byte %ld, before %ld",
                   offset, least);
        }
        least = may_overlap ? offset : offset + layout.runs[i].bytes;
    }
    return layout;
}

void layout_free(struct layout *layout)
{
    free(layout->runs);
}

void layout_check(const struct layout *layout, MPI_Offset position, MPI_Offset bytes)
{
    MPI_Offset end = 0;

    if (layout->tile_bytes == 0)
        reject(MPI_ERR_IO, "the filetype of the view holds no data");

    const struct run *last = &layout->runs[layout->run_count - 1];
    if (__builtin_add_overflow(position, bytes, &end) ||
        __builtin_mul_overflow(end / layout->tile_bytes, layout->extent, &end) ||
        __builtin_add_overflow(end, layout->displacement, &end) ||
        __builtin_add_overflow(end, last->offset + last->bytes, &end))
        reject(MPI_ERR_ARG, "the offset lies beyond what a file can hold");
}

struct run layout_run_at(const struct layout *layout, MPI_Offset position, MPI_Offset most)
{
    const MPI_Offset within = position % layout->tile_bytes;
    const struct run *run = layout->runs;

    for (size_t count = layout->run_count; count > 1; count -= count / 2)
        if (run[count / 2].position <= within)
            run += count / 2;

    const MPI_Offset skipped = within - run->position;
    const bool has_gaps = layout->run_count > 1 || layout->extent != layout->tile_bytes;
    return (struct run){
        .position = position,
        .offset = layout->displacement + position / layout->tile_bytes * layout->extent + run->offset + skipped,
        .bytes = has_gaps && run->bytes - skipped < most ? run->bytes - skipped : most,
    };
}

MPI_Offset layout_position_of(const struct layout *layout, MPI_Offset offset)
{
    if (layout->tile_bytes == 0)
        return 0;

    const struct run *last = &layout->runs[layout->run_count - 1];
    const MPI_Offset beyond_first_tile = offset - layout->displacement - last->offset - last->bytes;
    const MPI_Offset tiles = beyond_first_tile < 0 || layout->extent == 0 ? 0 : beyond_first_tile / layout->extent + 1;
    const MPI_Offset within = offset - layout->displacement - tiles * layout->extent;
    const struct run *run = layout->runs;

    while (run < last && run->offset + run->bytes <= within)
        run++;
    return tiles * layout->tile_bytes + run->position + (within > run->offset ? within - run->offset : 0);
}
