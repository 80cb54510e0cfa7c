/* Arrays of pointers on the path of every message, where a call of g_ptr_array_add costs as much as the work. */
#ifndef COLLSIM_BASE_POINTERS_H
#define COLLSIM_BASE_POINTERS_H

#include <glib.h>

/* Starts as all zeros. */
struct pointers {
    void **items;
    size_t count;
    size_t capacity;
};

static inline void pointers_add(struct pointers *pointers, void *item)
{
    if (pointers->count == pointers->capacity) {
        pointers->capacity = 2 * pointers->capacity + 16;
        pointers->items = g_renew(void *, pointers->items, pointers->capacity);
    }
    pointers->items[pointers->count++] = item;
}

static inline void pointers_clear(struct pointers *pointers)
{
    g_free(pointers->items);
    *pointers = (struct pointers){0};
}

#endif
