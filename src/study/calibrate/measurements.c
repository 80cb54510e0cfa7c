#include "base/quantity.h"
#include "base/text_file.h"
#include "colls/table.h"
#include "platform/placement.h"
#include "study/calibrate/readers.h"

#include <math.h>
#include <string.h>

enum {
    SIZE_LIMIT_MIB = 64,
    MOST_SAMPLES = 10000, /* in a series */
};

static const char *const PATTERN_NAMES[] = {
    [PING_PONG] = "latency", [STREAM] = "bw_per_msg", [TWO_WAY_STREAM] = "bibw_per_msg"};

const char *benchmark_name(enum benchmark benchmark)
{
    static const char *const names[] = {"nccl-tests", "osu", "imb"};

    return names[benchmark];
}

const char *experiment_name(const struct experiment *experiment)
{
    return experiment->pattern == COLLECTIVE_CALL ? table_of(experiment->collective)->collective
                                                  : PATTERN_NAMES[experiment->pattern];
}

/* The tools disagree on case and separators: `all_reduce`, `Allreduce`, `All-to-All`. */
static char *letters_of(const char *name)
{
    GString *letters = g_string_new(NULL);

    for (; *name; name++)
        if (!strchr("_- ", *name))
            g_string_append_c(letters, g_ascii_tolower(*name));
    g_string_replace(letters, "broadcast", "bcast", 1);
    return g_string_free(letters, FALSE);
}

bool experiment_from_name(struct experiment *experiment, const char *name, GError **error)
{
    g_autofree char *wanted = letters_of(name);
    g_autoptr(GString) names = g_string_new(NULL);

    for (int i = 0; i < COLLECTIVE_COUNT + TWO_WAY_STREAM; i++) {
        experiment->pattern = i < COLLECTIVE_COUNT ? COLLECTIVE_CALL : (enum pattern)(i - COLLECTIVE_COUNT + 1);
        experiment->collective = i < COLLECTIVE_COUNT ? (enum collective)i : COLL_BCAST;

        g_autofree char *letters = letters_of(experiment_name(experiment));
        if (strcmp(letters, wanted) == 0)
            return true;
        g_string_append_printf(names, " %s", experiment_name(experiment));
    }
    return refuse(error, "unknown operation '%s'; the valid ones are%s", name, names->str);
}

bool same_run(const struct series *a, const struct series *b)
{
    return strcmp(a->file, b->file) == 0 && a->nodes == b->nodes && a->per_node == b->per_node;
}

int series_ranks(const struct series *series)
{
    if (series->experiment.first_ranks)
        return series->experiment.first_ranks;
    return series->experiment.pattern == COLLECTIVE_CALL ? series->nodes * series->per_node : 2;
}

int series_nodes(const struct series *series)
{
    if (series->experiment.first_ranks)
        return (series->experiment.first_ranks - 1) / series->per_node + 1;
    return series->experiment.pattern == COLLECTIVE_CALL ? series->nodes : MIN(series->nodes, 2);
}

char *series_title(const struct series *series)
{
    const struct experiment *experiment = &series->experiment;
    GString *title = g_string_new(experiment_name(experiment));

    if (experiment->on_gpus && experiment->benchmark != NCCL_TESTS)
        g_string_append(title, " on GPUs");
    if (experiment->first_ranks)
        g_string_append_printf(title, " of ranks 0 to %d", experiment->first_ranks - 1);
    return g_string_free(title, FALSE);
}

static void series_free(void *data)
{
    struct series *series = data;

    g_free(series->file);
    g_ptr_array_unref(series->samples);
    g_free(series);
}

GPtrArray *measurements_new(void)
{
    return g_ptr_array_new_with_free_func(series_free);
}

GPtrArray *measurements_samples(const GPtrArray *measurements)
{
    GPtrArray *samples = g_ptr_array_new();

    for (guint i = 0; i < measurements->len; i++)
        g_ptr_array_extend(samples, ((struct series *)measurements->pdata[i])->samples, NULL, NULL);
    return samples;
}

static bool same_experiment(const struct experiment *a, const struct experiment *b)
{
    return a->benchmark == b->benchmark && a->on_gpus == b->on_gpus && a->pattern == b->pattern &&
           a->collective == b->collective && a->element_size == b->element_size && a->first_ranks == b->first_ranks;
}

static struct series *series_of(struct reader *reader, const struct experiment *experiment)
{
    GPtrArray *all = reader->measurements;

    for (guint i = reader->first_series; i < all->len; i++)
        if (same_experiment(&((struct series *)all->pdata[i])->experiment, experiment))
            return all->pdata[i];

    struct series *series = g_new(struct series, 1);
    *series = (struct series){g_strdup(reader->file), reader->nodes, reader->per_node, *experiment,
                              g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(all, series);
    return series;
}

bool reader_add(struct reader *reader, const struct experiment *experiment, double bytes, double microseconds,
                GError **error)
{
    if (bytes < 0 || bytes != floor(bytes) || bytes > 0x1p40)
        return refuse(error, "the size %.15g is not a whole number of bytes up to 1 TiB", bytes);
    if (microseconds < 1e-6 || microseconds > 1e12)
        return refuse(error, "the time %g us is not between a picosecond and a million seconds", microseconds);
    if (experiment->pattern != COLLECTIVE_CALL && reader->nodes * reader->per_node < 2)
        return refuse(error, "%s needs two ranks, and --measured says 1x1", experiment_name(experiment));

    struct series *series = series_of(reader, experiment);
    if (series->samples->len == MOST_SAMPLES)
        return refuse(error, "%s has more rows than the limit of %d", experiment_name(experiment), MOST_SAMPLES);
    g_ptr_array_add(series->samples,
                    g_memdup2(&(struct sample){series, (size_t)bytes, microseconds * 1e-6}, sizeof(struct sample)));
    return true;
}

bool reader_add_unless_empty(struct reader *reader, const struct experiment *experiment, double bytes,
                             double microseconds, GError **error)
{
    const bool empty = bytes == 0 && experiment->pattern == COLLECTIVE_CALL && experiment->collective != COLL_BARRIER;

    reader->empty_calls += empty;
    return empty || reader_add(reader, experiment, bytes, microseconds, error);
}

void reader_leave_out(const struct reader *reader, const char *what, const char *reason)
{
    note("note: %s:%d: %s is left out: %s", reader->file, reader->line + 1, what, reason);
}

bool word_is_number(const char *word, double *value)
{
    char *end = NULL;

    *value = g_ascii_strtod(word, &end);
    return end != word && !*end && isfinite(*value) && !strpbrk(word, "xX");
}

GStrv line_words(const char *line)
{
    GStrv words = g_strsplit_set(line, " \t", -1);
    int kept = 0;

    for (int i = 0; words[i]; i++)
        if (*words[i])
            words[kept++] = words[i];
        else
            g_free(words[i]);
    words[kept] = NULL;
    return words;
}

char *line_capture(const char *line, const char *pattern)
{
    /* The patterns are literals, and a log has many lines. */
    static GHashTable *compiled;
    g_autoptr(GMatchInfo) match = NULL;

    if (!compiled)
        compiled = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(compiled, pattern))
        g_hash_table_insert(compiled, (void *)pattern, g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL));
    return g_regex_match(g_hash_table_lookup(compiled, pattern), line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* Open MPI's `[1,0]<stdout>:`, Hydra's `[0]` and Slurm's `0:`. */
static void remove_labels(GStrv lines)
{
    for (char **line = lines; *line; line++) {
        g_autofree char *label = line_capture(*line, "^(\\s*(?:\\[[^]]*\\]<std(?:out|err)>:|\\[\\d+\\] |\\d+: ))");

        if (label)
            memset(*line, ' ', strlen(label));
        g_strstrip(*line);
    }
}

static bool read_shape(struct reader *reader, const char *argument, GError **error)
{
    g_autofree char *nodes = line_capture(argument, "^(\\d+)x\\d+:.");
    g_autofree char *per_node = line_capture(argument, "^\\d+x(\\d+):.");

    if (!nodes)
        return refuse(error, "--measured takes NxK:FILE, such as 2x8:run.txt for 2 nodes of 8 ranks, not '%s'",
                      argument);
    if (parse_integer(nodes, 1, PLACEMENT_MAX_RANKS, &reader->nodes, error) &&
        parse_integer(per_node, 1, PLACEMENT_MAX_RANKS / reader->nodes, &reader->per_node, error))
        return true;
    g_prefix_error(error, "--measured %s: ", argument);
    return false;
}

bool measurements_read(GPtrArray *measurements, const char *argument, GError **error)
{
    static bool (*const readers[])(struct reader *, GError **) = {read_csv_rows, read_nccl_tables, read_osu_tables,
                                                                  read_imb_tables};
    struct reader reader = {.measurements = measurements, .first_series = measurements->len};
    g_autofree char *shape = g_utf8_make_valid(argument, -1);

    if (!read_shape(&reader, shape, error))
        return false;
    reader.file = strchr(argument, ':') + 1;

    g_auto(GStrv) lines = reader.lines = read_lines(reader.file, SIZE_LIMIT_MIB, error);
    if (!lines)
        return false;
    remove_labels(lines);
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (!readers[i](&reader, error)) {
            g_prefix_error(error, "%s:%d: ", reader.file, reader.line + 1);
            return false;
        }
    if (reader.empty_calls > 0)
        note("note: %s: collectives of 0 bytes do nothing, so their %d rows are left out", reader.file,
             reader.empty_calls);
    return measurements->len > reader.first_series ||
           refuse(error,
                  "%s has no measurements that can be used; it should be the output of nccl-tests, OSU or Intel MPI "
                  "Benchmarks with its headings, or CSV with the columns benchmark,buffers,operation,bytes,time_us",
                  reader.file);
}
