/* Parts of a call's ranks that work like a whole call, and the trees over them. */
#include "colls/backend.h"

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

const struct tree *coll_tree(struct coll *coll, enum tree_shape shape, int degree, int root)
{
    const bool has_degree = tree_has_degree(shape);
    const struct tree_key key = {shape, has_degree ? degree : 0, shape == TREE_IN_ORDER_BINARY ? 0 : root, coll->rank,
                                 coll->size};

    if ((unsigned)shape >= TREE_SHAPE_COUNT || (has_degree && degree < (shape == TREE_KNOMIAL ? 2 : 1)))
        coll_fail(coll, "there is no tree of shape %d and degree %d", (int)shape, degree);
    if (root < 0 || root >= coll->size)
        coll_fail(coll, "there is no rank %d to head a tree", root);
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
