/* nccl-tests prints rows of size, count, type, perhaps operation and root, and then time, algbw, busbw and errors, out
 * of place and in place. Only recent versions name the collective, so the rows must often tell it. */
#include "study/calibrate/readers.h"

#include <math.h>
#include <string.h>

struct nccl_row {
    int line;
    double bytes;
    double count;
    size_t element_size;
    bool reduces;
    bool rooted;
    double time;
    double bus_ratio;        /* busbw over algbw; 0 where they have too few digits */
    bool checked;            /* out of place */
    bool unchecked_in_place; /* as alltoall and sendrecv always are */
};

struct nccl_table {
    int heading; /* its line; -1 when no table is open */
    bool has_root;
    double microseconds; /* in the unit of its times */
    char *name;          /* of the program, if a line before the rows had it */
    bool is_announced;   /* by the program itself */
    int highest_rank;
    GArray *rows;
    struct nccl_row begun; /* NCCL's own messages can come between a row's two halves */
};

static const char PROGRAM[] =
    "(all_?reduce|all_?gather|reduce_?scatter|all_?to_?allv?|broadcast|reduce|gather|scatter|sendrecv|hypercube)"
    "_(?:perf|test)";
static const char NAME_IN_PATH[] = "(all[-_]?reduce|all[-_]?gather|all[-_]?to[-_]?all|broadcast|bcast|scatter|gather)";

static size_t element_size_of(const char *type)
{
    static const struct {
        const char *name;
        size_t size;
    } types[] = {{"char", 1},  {"int8", 1},   {"uint8", 1},  {"f8", 1},    {"fp8", 1}, {"half", 2},  {"bfloat16", 2},
                 {"int64", 8}, {"uint64", 8}, {"double", 8}, {"float", 4}, {"int", 4}, {"uint32", 4}};

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_str_has_prefix(type, types[i].name))
            return types[i].size;
    return 0;
}

static bool read_second_half(char **words, struct nccl_row *row)
{
    const guint count = g_strv_length(words);
    double algorithm_rate = 0;
    double bus_rate = 0;

    if (count < 4 || !word_is_number(words[0], &row->time) || !word_is_number(words[1], &algorithm_rate) ||
        !word_is_number(words[2], &bus_rate) || !strchr(words[1], '.'))
        return false;
    row->bus_ratio = algorithm_rate >= 1 ? bus_rate / algorithm_rate : 0;
    row->checked = strcmp(words[3], "N/A") != 0;
    row->unchecked_in_place = count >= 8 && strcmp(words[7], "N/A") == 0;
    return true;
}

static void drop_begun(const struct reader *reader, struct nccl_table *table)
{
    struct reader at = *reader;

    at.line = table->begun.line;
    if (table->begun.element_size)
        reader_leave_out(&at, "the row", "it has no out-of-place time");
    table->begun.element_size = 0;
}

static void read_row(const struct reader *reader, struct nccl_table *table, const char *line)
{
    g_auto(GStrv) words = line_words(line);
    struct nccl_row row = {.line = reader->line};
    char **rest = words;

    if (g_strv_length(words) >= 3 && word_is_number(words[0], &row.bytes) && word_is_number(words[1], &row.count))
        row.element_size = element_size_of(words[2]);
    if (row.element_size) {
        rest += 3;
        if (*rest && g_ascii_isalpha(**rest))
            row.reduces = !g_str_has_prefix(*rest++, "none");
        if (*rest && table->has_root)
            row.rooted = **rest++ != '-';
        drop_begun(reader, table);
        table->begun = row;
    }
    if (table->begun.element_size && read_second_half(rest, &table->begun)) {
        g_array_append_val(table->rows, table->begun);
        table->begun.element_size = 0;
    }
}

/* What a table's largest row shows, or NULL if that fits several collectives. */
static const char *infer_name(const struct nccl_row *row, int ranks)
{
    const bool whole = row->count * (double)row->element_size == row->bytes;
    const bool out_of_place_only = row->checked && row->unchecked_in_place;

    if (row->rooted)
        return row->reduces ? "reduce" : (whole ? "broadcast" : NULL);
    if (row->reduces && !whole)
        return out_of_place_only ? "alltoall" : "reduce_scatter";
    if (whole && (out_of_place_only || (ranks > 2 && fabs(row->bus_ratio - 1) < 0.05)))
        return "sendrecv";
    if (row->reduces)
        return "all_reduce";
    if (row->checked)
        return out_of_place_only ? "alltoall" : "all_gather";
    return NULL;
}

/* A program that is only mentioned, perhaps among others, counts for less than the rows, unless they cannot show it. */
static const char *choose_name(const struct nccl_table *table, const char *inferred)
{
    static const char *const lookalikes[] = {"sendrecv", "hypercube", "alltoallv", NULL};

    return table->name && (table->is_announced || !inferred || g_strv_contains(lookalikes, table->name)) ? table->name
                                                                                                         : inferred;
}

static bool add_rows(struct reader *reader, const struct nccl_table *table, GError **error)
{
    const int ranks = reader->nodes * reader->per_node;
    const struct nccl_row *largest = &g_array_index(table->rows, struct nccl_row, 0);
    g_autofree char *file = g_filename_display_basename(reader->file);
    g_autofree char *from_path = line_capture(file, NAME_IN_PATH);
    struct experiment experiment = {.benchmark = NCCL_TESTS, .on_gpus = true};

    for (guint i = 0; i < table->rows->len; i++)
        if (g_array_index(table->rows, struct nccl_row, i).bytes >= largest->bytes)
            largest = &g_array_index(table->rows, struct nccl_row, i);
    reader->line = table->heading;
    if (table->highest_rank >= 0 && table->highest_rank + 1 != ranks)
        return refuse(error, "the run had %d ranks, and --measured says %dx%d", table->highest_rank + 1, reader->nodes,
                      reader->per_node);

    const char *name = choose_name(table, infer_name(largest, ranks));
    if (!name && !from_path)
        return refuse(error, "the table does not show which collective it timed; put the program's name, such as "
                             "all_gather_perf, on a line above it or in the name of the file");
    if (!experiment_from_name(&experiment, name ? name : from_path, NULL)) {
        reader_leave_out(reader, name, "it is not one of MPI's collectives");
        return true;
    }
    for (guint i = 0; i < table->rows->len; i++) {
        const struct nccl_row *row = &g_array_index(table->rows, struct nccl_row, i);

        reader->line = row->line;
        experiment.element_size = row->element_size;
        if (!reader_add_unless_empty(reader, &experiment, row->bytes, row->time * table->microseconds, error))
            return false;
    }
    return true;
}

static bool close_table(struct reader *reader, struct nccl_table *table, GError **error)
{
    const int line = reader->line;

    if (table->heading < 0)
        return true;
    drop_begun(reader, table);
    if (table->rows->len > 0 && !add_rows(reader, table, error))
        return false;
    g_free(table->name);
    *table = (struct nccl_table){.heading = -1, .highest_rank = -1, .rows = g_array_set_size(table->rows, 0)};
    reader->line = line;
    return true;
}

static bool read_line(struct reader *reader, struct nccl_table *table, const char *line, GError **error)
{
    g_autofree char *heading = line_capture(line, "#\\s*(size\\s+count|bytes\\s+N)\\s+type\\s.*busbw");
    g_autofree char *rank = line_capture(line, "^#\\s*Rank\\s+(\\d{1,8})\\s.*\\bdevice\\b");
    g_autofree char *program = strstr(line, "concluded") ? NULL : line_capture(line, PROGRAM);
    const bool starts_run = rank || strstr(line, "nThread") || (program && table->rows->len > 0);

    if ((heading || starts_run || strstr(line, "Avg bus bandwidth")) && !close_table(reader, table, error))
        return false;
    if (program) {
        g_free(table->name);
        table->name = g_steal_pointer(&program);
        table->is_announced = strstr(line, "Collective test starting") != NULL;
    }
    if (rank)
        table->highest_rank = MAX(table->highest_rank, (int)g_ascii_strtoll(rank, NULL, 10));
    if (heading && strstr(line, "cputime"))
        return refuse(error, "the table has the CPU's times, and not the collective's; run it without -C 1");
    if (heading) {
        table->heading = reader->line;
        table->has_root = strstr(line, "root") != NULL;
        table->microseconds = *heading == 'b' ? 1000 : 1; /* the first versions counted milliseconds */
    } else if (table->heading >= 0) {
        read_row(reader, table, line);
    }
    return true;
}

bool read_nccl_tables(struct reader *reader, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct nccl_row));
    struct nccl_table table = {.heading = -1, .highest_rank = -1, .rows = rows};
    bool read = true;

    for (reader->line = 0; read && reader->lines[reader->line]; reader->line += read)
        read = read_line(reader, &table, reader->lines[reader->line], error);
    read = read && close_table(reader, &table, error);
    g_free(table.name);
    return read;
}
