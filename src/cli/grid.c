#include "cli/grid.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

struct grid {
    const struct column *columns;
    guint width;
    GPtrArray *cells; /* the header first */
};

struct grid *grid_new(const struct column *columns)
{
    struct grid *grid = g_new(struct grid, 1);

    *grid = (struct grid){columns, 0, g_ptr_array_new_with_free_func(g_free)};
    while (columns[grid->width].name)
        grid_add(grid, "%s", columns[grid->width++].name);
    g_assert(grid->width > 0);
    return grid;
}

void grid_add(struct grid *grid, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_ptr_array_add(grid->cells, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool grid_is_empty(const struct grid *grid)
{
    return grid->cells->len == grid->width;
}

void grid_free(struct grid *grid)
{
    g_ptr_array_unref(grid->cells);
    g_free(grid);
}

static void append_text(GString *out, const struct grid *grid)
{
    g_autofree int *widths = g_new0(int, grid->width);

    for (guint i = 0; i < grid->cells->len; i++)
        widths[i % grid->width] = MAX(widths[i % grid->width], (int)strlen(grid->cells->pdata[i]));
    for (guint i = 0; i < grid->cells->len; i++) {
        const guint column = i % grid->width;
        const bool last = column + 1 == grid->width;
        const int left_aligned = last ? 0 : -widths[column];

        g_string_append_printf(out, "%*s%s", grid->columns[column].is_number ? widths[column] : left_aligned,
                               (const char *)grid->cells->pdata[i], last ? "\n" : "  ");
    }
}

/* A spreadsheet would run text that starts like a formula, unless an apostrophe comes first. */
static void append_csv_text(GString *out, const char *text)
{
    g_autoptr(GString) field = g_string_new(text);

    if (*text && strchr("=+-@\t\r", *text))
        g_string_prepend_c(field, '\'');
    g_string_replace(field, "\"", "\"\"", 0);
    g_string_append_printf(out, strpbrk(text, ",\"\r\n") ? "\"%s\"" : "%s", field->str);
}

static void append_csv(GString *out, const struct grid *grid)
{
    for (guint i = 0; i < grid->cells->len; i++) {
        if (grid->columns[i % grid->width].is_number)
            g_string_append(out, grid->cells->pdata[i]);
        else
            append_csv_text(out, grid->cells->pdata[i]);
        g_string_append_c(out, (i + 1) % grid->width ? ',' : '\n');
    }
}

static void append_json(GString *out, const struct grid *grid)
{
    json_auto_t *rows = json_array();

    for (guint i = grid->width; i < grid->cells->len; i++) {
        const struct column *column = &grid->columns[i % grid->width];
        const char *cell = grid->cells->pdata[i];

        if (i % grid->width == 0)
            json_array_append_new(rows, json_object());

        g_autofree char *valid = g_utf8_make_valid(cell, -1);
        json_t *value = column->is_number ? json_loads(cell, JSON_DECODE_ANY, NULL) : json_string(valid);
        json_object_set_new(json_array_get(rows, json_array_size(rows) - 1), column->name, value ? value : json_null());
    }

    g_autofree char *text = json_dumps(rows, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    g_string_append_printf(out, "%s\n", text);
}

char *grid_text(const struct grid *grid, enum grid_format format)
{
    GString *out = g_string_new(NULL);

    if (format == GRID_TEXT)
        append_text(out, grid);
    else if (format == GRID_CSV)
        append_csv(out, grid);
    else
        append_json(out, grid);
    return g_string_free(out, FALSE);
}

void grid_print(const struct grid *grid, enum grid_format format)
{
    g_autofree char *text = grid_text(grid, format);

    fputs(text, stdout);
}
