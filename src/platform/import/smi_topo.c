#include "platform/import/smi_topo.h"

#include "base/quantity.h"
#include "base/text_file.h"

#include <string.h>

enum {
    MOST_LINKS = 64
};

static const char CELL[] = "^(X|NV[0-9]+|PIX|PXB|PHB|NODE|SYS|SOC)$";

static bool read_row(GStrv cells, int row, int gpus, int *links, GError **error)
{
    g_autofree char *name = g_strdup_printf("GPU%d", row);

    if (strcmp(cells[0], name) != 0)
        return refuse(error, "the row of %s should come here, not %s", name, cells[0]);
    for (int column = 0; column < gpus; column++) {
        const char *cell = cells[1 + column];
        int *count = &links[row * gpus + column];

        if (!cell)
            return refuse(error, "the row of %s ends before GPU%d; has a terminal wrapped it?", name, column);
        if (!g_regex_match_simple(CELL, cell, 0, 0) || (column == row) != (cell[0] == 'X'))
            return refuse(error, "'%s' cannot be the connection of %s to GPU%d", cell, name, column);
        if (g_str_has_prefix(cell, "NV") && !parse_integer(cell + 2, 1, MOST_LINKS, count, error))
            return false;
        if (column < row && *count != links[column * gpus + row])
            return refuse(error, "%s and GPU%d disagree about the links between them", name, column);
    }
    return true;
}

/* The cells of a GPU's row; NULL for the header, the rows of NICs and the legend. A pasted colour code may have lost
 * its escape character, and srun, mpirun or pdsh may have put a label such as `n1:` first. */
static GStrv split_row(const char *line)
{
    g_autoptr(GRegex) spaces = g_regex_new("(^\\s*\\S+:|\\[[0-9;]*m|[\\s|,;\"])+", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(spaces, line, -1, 0, " ", 0, NULL);
    g_autofree char *upper = g_ascii_strup(g_strstrip(plain), -1);
    g_auto(GStrv) cells = g_strsplit(upper, " ", -1);
    const bool is_row = g_strv_length(cells) > 1 && g_regex_match_simple("^GPU[0-9]+$", cells[0], 0, 0) &&
                        g_regex_match_simple(CELL, cells[1], 0, 0);

    return is_row ? g_steal_pointer(&cells) : NULL;
}

int *smi_topo_read(const char *path, int gpus, GError **error)
{
    g_auto(GStrv) lines = read_lines(path, 1, error);
    g_autofree int *links = g_new0(int, (size_t)(gpus * gpus));
    int rows = 0;

    if (!lines)
        return NULL;
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) cells = split_row(lines[i]);

        rows += cells != NULL;
    }
    if (rows != gpus) {
        refuse(error, "%s has %d rows of `nvidia-smi topo -m` for GPUs, and the node has %d GPUs", path, rows, gpus);
        return NULL;
    }
    for (int i = 0, row = 0; lines[i]; i++) {
        g_auto(GStrv) cells = split_row(lines[i]);

        if (cells && !read_row(cells, row++, gpus, links, error)) {
            g_prefix_error(error, "%s:%d: ", path, i + 1);
            return NULL;
        }
    }
    return g_steal_pointer(&links);
}
