/* Rows of results, printed as aligned text, CSV or JSON. */
#ifndef COLLSIM_CLI_GRID_H
#define COLLSIM_CLI_GRID_H

#include <glib.h>
#include <stdbool.h>

enum grid_format {
    GRID_TEXT,
    GRID_CSV,
    GRID_JSON,
};

struct column {
    const char *name;
    bool is_number;
};

/* The columns end with one that has no name. */
struct grid *grid_new(const struct column *columns);

/* Cells fill rows from left to right. */
void grid_add(struct grid *grid, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool grid_is_empty(const struct grid *grid);

/* An empty number is null in JSON. The caller frees the text. */
char *grid_text(const struct grid *grid, enum grid_format format);
void grid_print(const struct grid *grid, enum grid_format format);

void grid_free(struct grid *grid);
typedef struct grid Grid;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

#endif
