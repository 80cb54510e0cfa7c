#include "base/choices.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/grid.h"
#include "cli/machine_options.h"
#include "cli/options.h"
#include "config.h"
#include "platform/placement.h"
#include "study/report/readable.h"
#include "study/tune/tune.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct column POINT_COLUMNS[] = {
    {"collective", false}, {"np", true},         {"bytes", true},
    {"default", false},    {"default_us", true}, {"tuned", false},
    {"tuned_us", true},    {"gain", true},       {0},
};
static const struct column CHANGE_COLUMNS[] = {
    {"collective", false}, {"np", true},          {"from", true}, {"to", true},
    {"gain", true},        {"instead_of", false}, {"use", false}, {0},
};

/* The options as given, then as read. */
typedef struct request {
    char *np, *bytes, *collectives, *format, *buffers, *output;
    gboolean keep_order, csv, json;
    GArray *rank_counts;
    GArray *sizes;
    GArray *setups; /* by rank count */
    bool wanted[COLLECTIVE_COUNT];
    struct tuning tuning;
} Request;

static void request_clear(struct request *request)
{
    char *texts[] = {request->np,     request->bytes,   request->collectives,
                     request->format, request->buffers, request->output};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_clear_pointer(&request->rank_counts, g_array_unref);
    g_clear_pointer(&request->sizes, g_array_unref);
    g_clear_pointer(&request->setups, g_array_unref);
    g_clear_pointer(&request->tuning.points, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static bool parse_options(struct request *request, struct machine *machine, GStrv *words, GError **error)
{
    const GOptionEntry entries[] = {
        TEXT_OPTION("np", &request->np, "LIST", "Sizes of communicators: 8,64,512 or a doubling range 8:512"),
        TEXT_OPTION("format", &request->format, "ompi|mpich", "Open MPI's dynamic rules, or MPICH's selection JSON"),
        OUTPUT_OPTION(&request->output, "FILE", "The file to write"),
        TEXT_OPTION("bytes", &request->bytes, "LIST", "Count times type size, as passed to the MPI call [4:16MiB]"),
        TEXT_OPTION("collectives", &request->collectives, "NAMES", "Tune only these"),
        TEXT_OPTION("buffers", &request->buffers, "host|gpu", "Where the ranks' buffers are [host]"),
        FLAG_OPTION("keep-order", &request->keep_order, "Only algorithms that suit operations that do not commute"),
        FLAG_OPTION("csv", &request->csv, "Print every point as CSV"),
        FLAG_OPTION("json", &request->json, "Print every point as JSON"),
        {0},
    };
    g_autoptr(GOptionContext) context =
        options_new("tune", "Writes a platform's fastest algorithms as a file for Open MPI or MPICH.", entries);

    machine_add_options(machine, context);
    if (!options_parse(context, words, error))
        return false;
    if (g_strv_length(*words) != 1 || !request->format || !request->output)
        return refuse(error, "tune takes --np, --format and -o, as in: "
                             "collsim tune --platform cpu-infiniband --np 16:64 --format ompi -o rules.txt");
    if (request->csv && request->json)
        return refuse(error, "choose one of --csv and --json");
    return check_writable(request->output, error);
}

static bool read_library(struct request *request, GError **error)
{
    const int format =
        word_among("--format", request->format, (const char *[]){OPEN_MPI.format, MPICH_LIBRARY.format, NULL}, error);
    struct tuning *tuning = &request->tuning;

    if (format < 0)
        return false;
    tuning->library = format == 0 ? &OPEN_MPI : &MPICH_LIBRARY;
    if (request->buffers && !buffers_from_word("--buffers", request->buffers, &tuning->on_gpus, error))
        return false;
    tuning->keep_order = request->keep_order;
    return !request->keep_order || tuning->library == &OPEN_MPI ||
           refuse(error, "--keep-order is for --format ompi; MPICH's file tests the operation itself");
}

static bool read_collectives(struct request *request, GError **error)
{
    const struct library *library = request->tuning.library;
    g_autoptr(GString) valid = g_string_new(NULL);
    enum collective collective = 0;

    for (; collective < COLLECTIVE_COUNT; collective++)
        if (library->tunes(collective)) {
            request->wanted[collective] = !request->collectives;
            g_string_append_printf(valid, " %s", table_of(collective)->collective);
        }
    if (!request->collectives)
        return true;

    g_auto(GStrv) names = g_strsplit(request->collectives, ",", -1);
    for (char **name = names; *name; name++) {
        if (!collective_from_name(g_strstrip(*name), &collective, NULL) || !library->tunes(collective))
            return refuse(error, "--collectives: '%s' is not one that can be tuned for %s:%s", *name, library->name,
                          valid->str);
        request->wanted[collective] = true;
    }
    return true;
}

static int compare_sizes(const void *a, const void *b)
{
    const size_t left = *(const size_t *)a;
    const size_t right = *(const size_t *)b;

    return (left > right) - (left < right);
}

/* Ascending and without repeats, as both formats need. */
static GArray *read_list(const char *option, const char *text, enum dimension dimension, size_t least, size_t most,
                         GError **error)
{
    g_autoptr(GArray) list = option_list(option, text, dimension, error);

    if (!list)
        return NULL;
    g_array_sort(list, compare_sizes);
    for (guint i = list->len; i-- > 0;) {
        const size_t value = g_array_index(list, size_t, i);

        if (value < least || value > most) {
            refuse(error, "%s: %zu is not from %zu to %zu", option, value, least, most);
            return NULL;
        }
        if (dimension == BYTES && value % TUNE_ELEMENT_SIZE != 0) {
            refuse(error, "%s: %zu is not a whole number of %d-byte elements", option, value, TUNE_ELEMENT_SIZE);
            return NULL;
        }
        if (i > 0 && value == g_array_index(list, size_t, i - 1))
            g_array_remove_index(list, i);
    }
    return g_steal_pointer(&list);
}

static void release_slots(void *setup)
{
    g_array_unref((GArray *)((struct sim_setup *)setup)->slots);
}

static bool open_setups(struct request *request, struct machine *machine, GError **error)
{
    const GArray *counts = request->rank_counts;

    if (!machine_open(machine, (int)g_array_index(counts, size_t, counts->len - 1), error))
        return false;
    for (char **assignment = machine->assignments; assignment && *assignment; assignment++)
        if (strstr(*assignment, "coll-selector") || strstr(*assignment, "ompi-rules"))
            return refuse(error, "--cfg=%s: tune starts from the choices of the library in --format", *assignment);
    for (enum collective collective = 0; collective < COLLECTIVE_COUNT; collective++)
        if (machine->setup.selection.named[collective])
            note("note: smpi/%s has no effect: tune tries all the library's algorithms",
                 table_of(collective)->collective);
    request->setups = g_array_new(FALSE, FALSE, sizeof(struct sim_setup));
    g_array_set_clear_func(request->setups, release_slots);
    for (guint i = 0; i < counts->len; i++) {
        if (!machine_place(machine, (int)g_array_index(counts, size_t, i), error))
            return false;
        g_array_append_val(request->setups, machine->setup);
        g_array_ref(machine->slots);
    }
    return true;
}

static bool list_points(struct request *request, GError **error)
{
    GArray *points = request->tuning.points = g_array_new(FALSE, FALSE, sizeof(struct tuned_point));
    bool left_out = false;

    for (enum collective collective = 0; collective < COLLECTIVE_COUNT; collective++)
        for (guint i = 0; request->wanted[collective] && i < request->setups->len; i++)
            for (guint j = 0; j < (collective == COLL_BARRIER ? 1 : request->sizes->len); j++) {
                const struct tuned_point point = {
                    .collective = collective,
                    .setup = &g_array_index(request->setups, struct sim_setup, i),
                    .bytes = collective == COLL_BARRIER ? 0 : g_array_index(request->sizes, size_t, j)};

                /* MPICH reads a threshold as an int. */
                if (point.bytes * tuned_buffer_blocks(&point) <= INT_MAX)
                    g_array_append_val(points, point);
                else
                    left_out = true;
            }
    if (left_out && request->bytes)
        note("note: sizes whose blocks add up to 2 GiB or more on a rank are left out");
    return points->len > 0 || refuse(error, "--collectives and --bytes leave nothing to tune");
}

static double gain_of(const struct tuned_point *point)
{
    return point->tuned_time > 0 ? point->usual_time / point->tuned_time : 1;
}

static double mean_gain(const struct tuned_point *first, const struct tuned_point *end)
{
    double sum = 0;

    for (const struct tuned_point *point = first; point < end; point++)
        sum += log(gain_of(point));
    return exp(sum / (double)(end - first));
}

static void print_points(const struct tuned_point *point, const struct tuned_point *end, enum grid_format format)
{
    g_autoptr(Grid) grid = grid_new(POINT_COLUMNS);

    for (; point < end; point++) {
        grid_add(grid, "%s", table_of(point->collective)->collective);
        grid_add(grid, "%d", point->setup->ranks);
        grid_add(grid, "%zu", point->bytes);
        grid_add(grid, "%s", point->usual);
        grid_add(grid, "%.3f", point->usual_time * 1e6);
        grid_add(grid, "%s", *point->winner ? point->winner : point->usual);
        grid_add(grid, "%.3f", point->tuned_time * 1e6);
        grid_add(grid, "%.3f", gain_of(point));
    }
    grid_print(grid, format);
}

static bool is_same_change(const struct tuned_point *a, const struct tuned_point *b)
{
    return a->collective == b->collective && a->setup == b->setup && strcmp(a->usual, b->usual) == 0 &&
           strcmp(a->winner, b->winner) == 0;
}

static void print_changes(const struct library *library, const struct tuned_point *all, const struct tuned_point *end)
{
    g_autoptr(Grid) grid = grid_new(CHANGE_COLUMNS);
    const struct tuned_point *best = all;
    ptrdiff_t changed = 0;

    for (const struct tuned_point *first = all, *next = all; first < end; first = next) {
        for (; next < end && is_same_change(first, next); next++)
            best = gain_of(next) > gain_of(best) ? next : best;
        if (!*first->winner)
            continue;
        changed += next - first;
        grid_add(grid, "%s", table_of(first->collective)->collective);
        grid_add(grid, "%d", first->setup->ranks);
        grid_add(grid, "%s", readable((double)first->bytes, BYTES).text);
        grid_add(grid, "%s", readable((double)next[-1].bytes, BYTES).text);
        grid_add(grid, "%.2f", mean_gain(first, next));
        grid_add(grid, "%s", first->usual);
        grid_add(grid, "%s", first->winner);
    }
    if (changed == 0) {
        printf("No predicted gain: %s's default is the best at all %td points.\n", library->name, end - all);
        return;
    }
    grid_print(grid, GRID_TEXT);
    printf(
        "\nThe file changes %td of %td points. Predicted gain over %s's default: %.2f times (geometric mean of all),\n"
        "and at most %.2f times, for %s of %s on %d ranks.\n",
        changed, end - all, library->name, mean_gain(all, end), gain_of(best), table_of(best->collective)->collective,
        readable((double)best->bytes, BYTES).text, best->setup->ranks);
}

static void warn_of_order(const struct tuned_point *point, const struct tuned_point *end)
{
    struct choice choice;

    for (; point < end; point++)
        if (*point->winner && choice_parse(point->collective, point->winner, &choice, NULL) &&
            choice.row->needs & COMMUTATIVE) {
            note("warning: Open MPI applies a rule to any operation, and %s %s gives wrong results for one that does "
                 "not commute; if your programs define such operations, add --keep-order",
                 table_of(point->collective)->collective, choice.row->name);
            return;
        }
}

static bool write_results(const struct request *request, const struct machine *machine, GError **error)
{
    const struct library *library = request->tuning.library;
    const struct tuned_point *all = (const void *)request->tuning.points->data;
    const struct tuned_point *end = all + request->tuning.points->len;
    g_autofree char *platform = g_strescape(platform_name(machine->setup.platform), NULL);
    g_autofree char *origin = g_strdup_printf("Tuned by " PACKAGE_STRING " for %s, %s.", platform,
                                              request->keep_order ? "any operation" : "commutative operations");
    g_autofree char *text = library->write(&request->tuning, origin);
    g_autofree char *whole_path = g_canonicalize_filename(request->output, NULL);
    g_autofree char *quoted = g_shell_quote(whole_path);

    if (!write_text(request->output, text, error))
        return false;
    if (request->csv || request->json)
        print_points(all, end, request->csv ? GRID_CSV : GRID_JSON);
    else
        print_changes(library, all, end);
    fflush(stdout);
    machine_describe(machine);
    if (library == &OPEN_MPI)
        warn_of_order(all, end);
    note("use it with: %s%s", library->usage, quoted);
    return true;
}

bool command_tune(GStrv *words, GError **error)
{
    g_auto(Request) request = {0};
    g_auto(Machine) machine = {0};

    if (!parse_options(&request, &machine, words, error) || !read_library(&request, error) ||
        !read_collectives(&request, error))
        return false;
    request.rank_counts = read_list("--np", request.np, PLAIN_NUMBER, 1, PLACEMENT_MAX_RANKS, error);
    if (!request.rank_counts)
        return false;
    if (g_array_index(request.rank_counts, size_t, 0) == 1 && g_array_remove_index(request.rank_counts, 0)->len == 0)
        return refuse(error, "--np: a single rank sends nothing, so there is nothing to tune");
    request.sizes =
        read_list("--bytes", request.bytes ? request.bytes : "4:16MiB", BYTES, TUNE_ELEMENT_SIZE, 1024 * MiB, error);
    return request.sizes && open_setups(&request, &machine, error) && list_points(&request, error) &&
           tune_run(&request.tuning, error) && write_results(&request, &machine, error);
}
