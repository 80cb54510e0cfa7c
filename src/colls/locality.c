/* Which ranks share a node. */
#include "colls/backend.h"

#include <glib.h>

static size_t locality_bytes(int size)
{
    return sizeof(struct locality) + (4 * (size_t)size + 1) * sizeof(int);
}

static struct locality *locality_fill(struct locality *locality, const int *nodes, int size)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    int *ranks = (int *)(locality + 1);
    int *node_of = ranks + size;
    int *place_of = node_of + size;
    int *starts = place_of + size;

    *locality = (struct locality){0, size, 0, true, ranks, starts, node_of, place_of};
    for (int rank = 0; rank < size; rank++) {
        if (!g_hash_table_contains(numbers, GINT_TO_POINTER(nodes[rank])))
            g_hash_table_insert(numbers, GINT_TO_POINTER(nodes[rank]), GINT_TO_POINTER(locality->nodes++));
        node_of[rank] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, GINT_TO_POINTER(nodes[rank])));
        place_of[rank] = starts[node_of[rank] + 1]++;
    }
    for (int node = 0; node < locality->nodes; node++) {
        locality->fewest = MIN(locality->fewest, starts[node + 1]);
        locality->most = MAX(locality->most, starts[node + 1]);
        starts[node + 1] += starts[node];
    }
    for (int rank = 0; rank < size; rank++) {
        place_of[rank] += starts[node_of[rank]];
        ranks[place_of[rank]] = rank;
        locality->consecutive &= place_of[rank] == rank;
    }
    return locality;
}

struct locality *locality_new(const int *nodes, int size)
{
    return locality_fill(g_malloc0(locality_bytes(size)), nodes, size);
}

const struct locality *coll_locality(struct coll *coll)
{
    if (!coll->group)
        return coll->backend->locality(coll->member);

    int *nodes = coll_memory(coll, (size_t)coll->size, sizeof *nodes);
    for (int rank = 0; rank < coll->size; rank++)
        nodes[rank] = coll->backend->node(coll->member, group_whole_rank(coll, rank));
    return locality_fill(coll_memory(coll, 1, locality_bytes(coll->size)), nodes, coll->size);
}

static void reorder(struct coll *coll, struct buffer target, struct buffer source, const int *source_of)
{
    const struct blocks to = blocks_even(target, coll->size);
    const struct blocks from = blocks_even(source, coll->size);

    for (int i = 0; coll->has_payload && i < coll->size; i++)
        coll_copy_piece(coll, block(&to, i), block(&from, source_of[i]));
    coll_charge_copy(coll, target, (size_t)coll->size);
}

void coll_sort_by_node(struct coll *coll, struct buffer sorted, struct buffer by_rank)
{
    reorder(coll, sorted, by_rank, coll_locality(coll)->ranks);
}

void coll_sort_by_rank(struct coll *coll, struct buffer by_rank, struct buffer sorted)
{
    reorder(coll, by_rank, sorted, coll_locality(coll)->place_of);
}
