/* Trees over the ranks of a call. doc/algorithms.md draws the shapes. */
#ifndef COLLSIM_COLLS_TREE_H
#define COLLSIM_COLLS_TREE_H

#include "coll.h"

/* The first seven are Open MPI's. */
enum tree_shape {
    TREE_BINARY,
    TREE_BINOMIAL,
    TREE_IN_ORDER_BINOMIAL,
    TREE_KNOMIAL, /* the degree is its radix */
    TREE_PIPELINE,
    TREE_CHAIN,           /* the degree is the number of chains */
    TREE_IN_ORDER_BINARY, /* always headed by the last rank */
    TREE_KARY,            /* in heap order */
    TREE_FLAT,
    TREE_SHAPE_COUNT,
};

enum {
    NO_PARENT = -1
};

/* One rank's view. */
struct tree {
    int parent;
    int child_count;
    int children[];
};

/* The communicator keeps each shape until its root or degree changes. The result lasts until the call ends. */
const struct tree *coll_tree(struct coll *coll, enum tree_shape shape, int degree, int root);

/* The tree that the `shape`, `radix` and `fanout` parameters describe, and the rank that heads it. */
const struct tree *tree_by_parameters(struct coll *coll, int root);
int tree_head(const struct coll *coll, int root);

/* Headed by rank 0: that shape among the leaders, and again below each leader in its node. */
const struct tree *coll_two_level_tree(struct coll *coll, enum tree_shape shape, int degree);

/* How far a rank runs ahead of its neighbours in a tree. */
struct pace {
    int receives; /* posted at once; 0 for all */
    enum {
        SEND_IN_TURN,     /* blocking sends */
        SEND_PER_SEGMENT, /* waits for a segment's sends before the next */
        SEND_ALL,         /* waits only at the end */
    } sending;
};

/* Both work in segments of that many elements, as coll_segment gives: 0 only for an empty buffer. */
void tree_bcast(struct coll *coll, const struct tree *tree, struct buffer buffer, size_t segment, struct pace pace);

/* Adds what the children send to `sum`, in place, and sends that to the parent. */
void tree_reduce(struct coll *coll, const struct tree *tree, const struct operation *op, struct buffer sum,
                 size_t segment, struct pace pace);

#endif
