/* Intel MPI Benchmarks print a table for each benchmark and each number of processes, while the others wait. */
#include "study/calibrate/readers.h"

#include <string.h>

struct imb_table {
    bool is_open;
    struct experiment experiment;
    double processes;
    double waiting;
    int bytes_column; /* -1 for a barrier */
    int time_column;  /* 0 before the heading */
};

static struct imb_table open_table(const struct reader *reader, const char *name, bool on_gpus)
{
    struct imb_table table = {.experiment = {.benchmark = INTEL_MPI_BENCHMARKS, .on_gpus = on_gpus}};

    table.is_open = experiment_from_name(&table.experiment, strcmp(name, "PingPong") == 0 ? "latency" : name, NULL);
    if (!table.is_open)
        reader_leave_out(reader, name, "only PingPong and blocking collectives are simulated");
    return table;
}

static bool read_heading(const struct reader *reader, struct imb_table *table, const char *line, GError **error)
{
    const int ranks = reader->nodes * reader->per_node;
    const bool pair_alone = table->experiment.pattern == PING_PONG && table->waiting == 0;
    g_auto(GStrv) words = line_words(line);

    table->bytes_column = -1;
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], "#bytes") == 0)
            table->bytes_column = i;
        else if (strcmp(words[i], "t_avg[usec]") == 0 || strcmp(words[i], "t[usec]") == 0)
            table->time_column = i;
    if (table->time_column == 0)
        return refuse(error, "the heading has neither t_avg[usec] nor t[usec]");
    if (pair_alone || table->processes == 0)
        return true;
    if (table->processes + table->waiting != ranks)
        return refuse(error, "the run had %.0f processes, and --measured says %dx%d", table->processes + table->waiting,
                      reader->nodes, reader->per_node);
    table->experiment.first_ranks = table->waiting > 0 ? (int)table->processes : 0;
    return true;
}

static bool read_row(struct reader *reader, const struct imb_table *table, const char *line, GError **error)
{
    g_auto(GStrv) words = line_words(line);
    const int count = (int)g_strv_length(words);
    const int first = MAX(table->bytes_column, 0);
    bool is_whole = count > table->time_column;
    double bytes = 0;
    double time = 0;

    if (count <= first || !word_is_number(words[first], &bytes))
        return true;
    for (int i = first; is_whole && i <= table->time_column; i++)
        is_whole = word_is_number(words[i], &time);
    if (!is_whole || (time <= 0 && bytes > 0)) {
        reader_leave_out(reader, "the row", "it has no time above 0");
        return true;
    }
    return reader_add_unless_empty(reader, &table->experiment, table->bytes_column < 0 ? 0 : bytes, time, error);
}

static void read_count(const char *line, const char *pattern, double *count)
{
    g_autofree char *digits = line_capture(line, pattern);

    if (digits)
        word_is_number(digits, count);
}

bool read_imb_tables(struct reader *reader, GError **error)
{
    struct imb_table table = {0};
    bool on_gpus = false;

    for (reader->line = 0; reader->lines[reader->line]; reader->line++) {
        const char *line = reader->lines[reader->line];
        g_autofree char *name = line_capture(line, "^#\\s*Benchmarking\\s+([\\w-]+)$");
        bool read = true;

        if (strstr(line, "IMB-MPI1"))
            on_gpus = strstr(line, "IMB-MPI1-GPU") && !strstr(line, "-mem_alloc_type cpu") &&
                      !strstr(line, "-mem_alloc_type host");
        if (name) {
            table = open_table(reader, name, on_gpus);
        } else if (table.is_open && table.time_column > 0) {
            table.is_open = *line != '#';
            read = read_row(reader, &table, line, error);
        } else if (table.is_open && strstr(line, "#repetitions")) {
            read = read_heading(reader, &table, line, error);
        } else if (table.is_open) {
            read_count(line, "#processes\\s*=\\s*(\\d{1,9})", &table.processes);
            read_count(line, "(\\d{1,9}) additional process", &table.waiting);
        }
        if (!read)
            return false;
    }
    return true;
}
