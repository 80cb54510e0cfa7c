#include "colls/backend.h"

#include <glib.h>
#include <string.h>

struct group {
    struct coll coll;
    const struct coll *parent;
    enum level level;
    int first;
    int stride;
    const int *list;              /* the ranks, for a node */
    const struct locality *lanes; /* for lane number `first` */
};

static int parent_rank(const struct group *group, int rank)
{
    const struct locality *lanes = group->lanes;

    if (group->list)
        return group->list[rank];
    if (!lanes)
        return (int)((group->first + (long)rank * group->stride) % group->parent->size);

    const long held = lanes->starts[rank + 1] - lanes->starts[rank];
    return lanes->ranks[lanes->starts[rank] + group->first * held / lanes->most];
}

int group_whole_rank(const struct coll *coll, int rank)
{
    for (; coll->group; coll = coll->group->parent) {
        if (rank < 0 || rank >= coll->size)
            coll->backend->fault(coll->member, "there is no rank %d in a group of %d", rank, coll->size);
        rank = parent_rank(coll->group, rank);
    }
    return rank;
}

static struct coll *group_new(struct coll *parent, struct group shape, int rank, int size)
{
    shape.parent = parent;
    if (rank >= size || parent_rank(&shape, rank) != parent->rank)
        return NULL;

    struct group *group = coll_memory(parent, 1, sizeof *group);
    *group = shape;
    group->coll = *parent;
    group->coll.group = group;
    group->coll.rank = rank;
    group->coll.size = size;
    return &group->coll;
}

struct coll *coll_node(struct coll *coll)
{
    const struct locality *locality = coll_locality(coll);
    const int *start = &locality->starts[locality->node_of[coll->rank]];

    return group_new(coll, (struct group){.level = LEVEL_NODE, .list = locality->ranks + start[0]},
                     locality->place_of[coll->rank] - start[0], start[1] - start[0]);
}

struct coll *coll_lane(struct coll *coll, int lane)
{
    const struct locality *locality = coll_locality(coll);

    if (lane < 0 || lane >= locality->most)
        coll_fail(coll, "there is no lane %d; the fullest node has %d ranks", lane, locality->most);
    return group_new(coll, (struct group){.level = LEVEL_OTHER, .first = lane, .lanes = locality},
                     locality->node_of[coll->rank], locality->nodes);
}

struct coll *coll_strided(struct coll *coll, int first, int stride, int count)
{
    if (stride < 1 || first < 0 || (count - 1L) * stride >= coll->size)
        coll_fail(coll, "%d ranks, %d apart from %d on, are not a group of %d", count, stride, first, coll->size);
    return group_new(coll, (struct group){.level = LEVEL_OTHER, .first = first, .stride = stride},
                     coll_shifted(coll, -first) / stride, count);
}

struct coll *coll_from_root(struct coll *coll, int root)
{
    return root == 0 ? coll : coll_strided(coll, root, 1, coll->size);
}

void coll_repeat(struct coll *coll, int steps, coll_step *step, void *data)
{
    const struct group *group = coll->group;

    /* Only groups that run side by side and in step can leave out the same steps. */
    if (!group || (!group->parent->group && group->lanes && group->lanes->fewest == group->lanes->most)) {
        coll->backend->repeat(coll, steps, step, data);
        return;
    }
    for (int index = 0; index < steps; index++)
        step(coll, index, data);
}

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

const struct tree *coll_tree(struct coll *coll, enum tree_shape shape, int degree, int root)
{
    const bool has_degree = shape == TREE_CHAIN || shape == TREE_KNOMIAL || shape == TREE_KARY;
    const struct tree_key key = {shape, has_degree ? degree : 0, shape == TREE_IN_ORDER_BINARY ? 0 : root, coll->rank,
                                 coll->size};

    if ((unsigned)shape >= TREE_SHAPE_COUNT || (has_degree && degree < (shape == TREE_KNOMIAL ? 2 : 1)))
        coll_fail(coll, "there is no tree of shape %d and degree %d", (int)shape, degree);
    return coll->backend->tree(coll->member, coll->group ? coll->group->level : LEVEL_WHOLE, &key);
}

static void graft(struct tree *whole, const struct coll *part, const struct tree *tree)
{
    if (tree->parent != NO_PARENT)
        whole->parent = parent_rank(part->group, tree->parent);
    for (int i = 0; i < tree->child_count; i++)
        whole->children[whole->child_count++] = parent_rank(part->group, tree->children[i]);
}

const struct tree *coll_two_level_tree(struct coll *coll, enum tree_shape shape, int degree)
{
    struct coll *node = coll_node(coll);
    struct coll *leaders = coll_lane(coll, 0);
    const struct tree *inside = coll_tree(node, shape, degree, 0);
    const struct tree *across = leaders ? coll_tree(leaders, shape, degree, 0) : NULL;
    const int children = inside->child_count + (across ? across->child_count : 0);
    struct tree *tree = coll_memory(coll, 1, sizeof *tree + (size_t)children * sizeof(int));

    tree->parent = NO_PARENT;
    if (across)
        graft(tree, leaders, across);
    graft(tree, node, inside);
    return tree;
}
