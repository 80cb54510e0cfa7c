#include "study/plan/study.h"

#include "base/text_file.h"
#include "study/plan/prices.h"

#include <limits.h>
#include <stddef.h>
#include <string.h>

enum {
    FILE_LIMIT_MIB = 1,
    MOST_MISTAKES = 10,
    USUAL_REPEATS = 5,
    MOST_SEEDS = INT_MAX - STUDY_MAX_RUNS,
    FOR_COLLECTIVE = 1 << WORKLOAD_COLLECTIVE,
    FOR_BUFFERS = FOR_COLLECTIVE | 1 << WORKLOAD_STEP,
};

const char *const WORKLOAD_NAMES[WORKLOADS] = {"collective", "trace", "program", "step"};

/* A key of [study] that is not a knob. */
struct key {
    const char *name;
    const char *also;
    bool (*read)(const char *text, void *field, GError **error); /* NULL for one that is read later */
    size_t field;
    unsigned only;    /* the workloads that it applies to; 0 for all */
    bool spares_runs; /* it changes no result, or each run's own description has it */
};

static bool read_text(const char *text, void *field, GError **error G_GNUC_UNUSED)
{
    *(const char **)field = text;
    return true;
}

static bool read_files(const char *text, void *field, GError **error)
{
    return (*(GStrv *)field = list_split(text, error)) != NULL;
}

static bool read_command(const char *text, void *field, GError **error)
{
    return g_shell_parse_argv(text, NULL, field, error);
}

static bool read_collective(const char *text, void *field, GError **error)
{
    return collective_from_name(text, field, error);
}

static bool read_engine(const char *text, void *field, GError **error)
{
    enum engine_kind engine = 0;

    return engine_from_name(text, &engine, error) && read_text(text, field, error);
}

static bool read_buffers(const char *text, void *field, GError **error)
{
    const char *name = g_ascii_strcasecmp(text, "gpu") == 0 ? "gpu" : "host";

    return g_ascii_strcasecmp(text, name) == 0 ? read_text(name, field, error)
                                               : refuse(error, "'%s' is neither host nor gpu", text);
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static bool read_sizes(const char *text, void *field, GError **error)
{
    GArray *sizes = *(GArray **)field = parse_list(text, BYTES, error);

    if (!sizes)
        return false;
    g_array_sort(sizes, compare_sizes);
    for (guint i = 1; i < sizes->len; i++)
        if (g_array_index(sizes, size_t, i) == g_array_index(sizes, size_t, i - 1))
            return refuse(error, "%zu bytes are in the list twice", g_array_index(sizes, size_t, i));
    return true;
}

static bool read_element_size(const char *text, void *field, GError **error)
{
    double bytes = 0;

    if (!parse_quantity(text, BYTES, &bytes, error))
        return false;
    *(int *)field = (int)fmin(bytes, KiB);
    return (bytes >= 1 && bytes <= KiB) || refuse(error, "an element has from 1 to %d bytes", KiB);
}

static bool read_count(const char *text, void *field, GError **error)
{
    return parse_integer(text, 1, STUDY_MAX_RUNS, field, error);
}

static bool read_seed(const char *text, void *field, GError **error)
{
    return parse_integer(text, 0, MOST_SEEDS, field, error);
}

static bool read_time(const char *text, void *field, GError **error)
{
    return parse_quantity(text, SECONDS, field, error);
}

static bool read_limit(const char *text, void *field, GError **error)
{
    return read_time(text, field, error) && (*(double *)field > 0 || refuse(error, "the time must be above 0"));
}

static bool read_fraction(const char *text, void *field, GError **error)
{
    return parse_quantity(text, PLAIN_NUMBER, field, error) &&
           (*(double *)field <= 1 || refuse(error, "'%s' is not a fraction, at most 1", text));
}

static bool read_format(const char *text, void *field G_GNUC_UNUSED, GError **error)
{
    int format = 0;

    return parse_integer(text, 1, INT_MAX, &format, error) &&
           (format <= STUDY_FORMAT || refuse(error, "the study is for a newer collsim, as this one reads format 1"));
}

#define FIELD(name) .field = offsetof(struct study, name)
static const struct key KEYS[] = {
    {"title", .read = read_text, FIELD(title), .spares_runs = true},
    {"platform", .read = read_text, FIELD(platform)},
    {"collective", .read = read_collective, FIELD(collective)},
    {"trace", .read = read_text, FIELD(trace)},
    {"program", .read = read_command, FIELD(command)},
    {"algorithms", "algorithm", .spares_runs = true},
    {"sizes", "size bytes", read_sizes, FIELD(sizes), FOR_COLLECTIVE, .spares_runs = true},
    {"target", "target-time", read_limit, FIELD(target), .spares_runs = true},
    {"target-size", .only = FOR_COLLECTIVE, .spares_runs = true},
    {"repeats", .read = read_count, FIELD(repeats), .spares_runs = true},
    {"seed", .read = read_seed, FIELD(seed), .spares_runs = true},
    {"buffers", .read = read_buffers, FIELD(buffers), .only = FOR_BUFFERS},
    {"element-size", .read = read_element_size, FIELD(element_size), .only = FOR_BUFFERS},
    {"iterations", .read = read_count, FIELD(iterations), .only = FOR_COLLECTIVE},
    {"skew", .read = read_time, FIELD(skew), .only = FOR_COLLECTIVE},
    {"uneven", .read = read_fraction, FIELD(uneven), .only = FOR_COLLECTIVE},
    {"hostfile", .read = read_text, FIELD(hostfile)},
    {"engine", .read = read_engine, FIELD(engine)},
    {"plugins", "plugin", read_files, FIELD(plugins)},
    {"inputs", .read = read_files, FIELD(inputs)},
    {"timeout", .read = read_limit, FIELD(timeout), .spares_runs = true},
    {"format", .read = read_format, .spares_runs = true},
};

static const struct key_entry *entry_at(const struct study *study, guint index)
{
    return &g_array_index(study->entries, struct key_entry, index);
}

static bool is_in_study(const struct key_entry *entry)
{
    return !*entry->section || g_ascii_strcasecmp(entry->section, "study") == 0;
}

static bool is_in_settings(const struct key_entry *entry)
{
    return g_ascii_strcasecmp(entry->section, "settings") == 0;
}

static const struct key *key_of(const struct key_entry *entry)
{
    for (size_t i = 0; entry->key && is_in_study(entry) && i < G_N_ELEMENTS(KEYS); i++)
        if (spelt_as(entry->key, KEYS[i].name, KEYS[i].also))
            return &KEYS[i];
    return NULL;
}

const struct key_entry *study_entry(const struct study *study, const char *key)
{
    for (guint i = 0; i < study->entries->len; i++) {
        const struct key *known = key_of(entry_at(study, i));

        if (known && g_str_equal(known->name, key))
            return entry_at(study, i);
    }
    return NULL;
}

bool study_entry_spares_runs(const struct key_entry *entry)
{
    const struct key *key = key_of(entry);

    return key ? key->spares_runs : !entry->key || is_in_study(entry) || prices_have_section(entry->section);
}

bool study_locate_line(const struct study *study, int line, GError **error)
{
    g_prefix_error(error, "%s:%d: ", study->path, line);
    return false;
}

bool study_locate(const struct study *study, const char *key, GError **error)
{
    const struct key_entry *entry = study_entry(study, key);

    return study_locate_line(study, entry ? entry->line : 1, error);
}

guint study_size_count(const struct study *study)
{
    return study->sizes ? study->sizes->len : 1;
}

guint study_algorithm_count(const struct study *study)
{
    return study->algorithms ? g_strv_length(study->algorithms) : 1;
}

bool study_check_runs(const struct study *study, double runs, GError **error)
{
    const struct key_entry *repeats = study_entry(study, "repeats");
    const char *key = study_size_count(study) > study_algorithm_count(study) ? "sizes" : "algorithms";
    size_t longest = MAX(study_size_count(study), study_algorithm_count(study));
    int line = 0;

    if (runs <= STUDY_MAX_RUNS)
        return true;
    if (repeats && (size_t)study->repeats > longest) {
        longest = (size_t)study->repeats;
        line = repeats->line;
    }
    for (guint i = 0; i < study->variables->len; i++)
        if (variable_at(study, i)->count > longest) {
            longest = variable_at(study, i)->count;
            line = variable_at(study, i)->line;
        }
    refuse(error, "the grid has at least %.0f runs, past the limit of %d; this line multiplies it most, by %zu", runs,
           STUDY_MAX_RUNS, longest);
    return line ? study_locate_line(study, line, error) : study_locate(study, key, error);
}

static bool read_key(struct study *study, const struct key_entry *entry, GError **error)
{
    const struct knob *knob = knob_find(entry->key);
    const struct key *key = key_of(entry);

    if (knob)
        return variable_read(study, knob, entry, error);
    if (key && study_entry(study, key->name) != entry)
        return refuse(error, "it is already on line %d", study_entry(study, key->name)->line);
    if (key)
        return !key->read || key->read(entry->value, (char *)study + key->field, error);
    if (strchr(entry->key, '/'))
        return refuse(error, "a setting belongs under [settings]");

    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        g_string_append_printf(names, " %s", KEYS[i].name);
    knob_append_names(names);
    return refuse(error, "unknown key; those of [study] are%s", names->str);
}

static bool read_setting(struct study *study, const struct key_entry *entry, GError **error)
{
    g_autoptr(Settings) alone = setting_alone(entry->key, entry->value, error);

    if (!alone)
        return false;
    if (g_str_has_prefix(entry->key, "tracing"))
        return refuse(error, "a study writes no traces");
    if (settings_has(alone, "fabric/seed"))
        return refuse(error, "a study draws its own seeds, from seed in [study] upwards");
    g_ptr_array_add(study->assignments, g_strconcat(entry->key, ":", entry->value, NULL));
    return settings_set(study->settings, entry->key, entry->value, FROM_COMMAND_LINE, error);
}

static bool read_entry(struct study *study, const struct key_entry *entry, GError **error)
{
    bool (*read)(struct study *, const struct key_entry *, GError **) = NULL;

    if (is_in_study(entry))
        read = read_key;
    else if (is_in_settings(entry))
        read = read_setting;
    else if (prices_have_section(entry->section))
        read = prices_read_entry;
    else if (!step_has_section(entry->section))
        return entry->key ||
               refuse(error,
                      "unknown section [%s]; the sections are study settings prices step forward backward update",
                      entry->section);
    if (!entry->key)
        return true;
    if (!*entry->value)
        refuse(error, "the value is missing");
    else if (read ? read(study, entry, error) : step_read_entry(&study->step, entry, error))
        return true;
    if (!g_str_has_prefix((*error)->message, entry->key))
        g_prefix_error(error, "%s: ", entry->key);
    return false;
}

static bool read_entries(struct study *study, GError **error)
{
    g_autoptr(GString) mistakes = g_string_new(NULL);

    for (guint i = 0, count = 0; i < study->entries->len && count < MOST_MISTAKES; i++) {
        g_autoptr(GError) mistake = NULL;

        if (!read_entry(study, entry_at(study, i), &mistake))
            g_string_append_printf(mistakes, "%s%s:%d: %s", count++ ? "\n" : "", study->path, entry_at(study, i)->line,
                                   mistake->message);
    }
    return mistakes->len == 0 || refuse(error, "%s", mistakes->str);
}

/* Returns the line that chooses it, or 0 after an error. */
static int find_workload(struct study *study, GError **error)
{
    int lines[WORKLOADS] = {0};
    int line = 0;

    for (enum workload workload = 0; workload < WORKLOAD_STEP; workload++)
        if (study_entry(study, WORKLOAD_NAMES[workload]))
            lines[workload] = study_entry(study, WORKLOAD_NAMES[workload])->line;
    for (guint i = study->entries->len; i-- > 0;)
        if (step_has_section(entry_at(study, i)->section))
            lines[WORKLOAD_STEP] = entry_at(study, i)->line;
    for (enum workload workload = 0; workload < WORKLOADS; workload++) {
        if (lines[workload] && line)
            return refuse(error, "%s:%d: a study has one workload, and line %d names another", study->path,
                          MAX(line, lines[workload]), MIN(line, lines[workload]));
        if (lines[workload]) {
            study->workload = workload;
            line = lines[workload];
        }
    }
    if (!line)
        refuse(error, "%s:1: the study has no workload: give a collective, a trace, a program or a [step]",
               study->path);
    return line;
}

static bool find_target_size(struct study *study, GError **error)
{
    const struct key_entry *entry = study_entry(study, "target-size");
    double bytes = 0;

    study->target_size = study->sizes->len - 1;
    if (!entry)
        return true;
    if (!parse_quantity(entry->value, BYTES, &bytes, error))
        return false;
    return g_array_binary_search(study->sizes, &(size_t){(size_t)bytes}, compare_sizes, &study->target_size) ||
           refuse(error, "target-size: %s is not one of the sizes", entry->value);
}

static bool complete_collective(struct study *study, GError **error)
{
    const struct table *table = table_of(study->collective);

    if (!study->sizes && (study->collective != COLL_BARRIER || !read_sizes("0", &study->sizes, error)))
        return refuse(error, "%s needs sizes, as in: sizes = 1KiB:1GiB", table->collective) ||
               study_locate(study, "collective", error);
    for (guint i = 0; i < study->sizes->len; i++)
        if (g_array_index(study->sizes, size_t, i) % (size_t)study->element_size != 0)
            return refuse(error, "%zu bytes are not a whole number of %d-byte elements; set element-size",
                          g_array_index(study->sizes, size_t, i), study->element_size) ||
                   study_locate(study, "sizes", error);
    if (study->uneven > 0 && !(table->traits & UNEVEN))
        return refuse(error, "uneven does not apply to %s, whose blocks are equal", table->collective) ||
               study_locate(study, "uneven", error);
    return find_target_size(study, error) || study_locate(study, "target-size", error);
}

static bool complete(struct study *study, GError **error)
{
    int line = find_workload(study, error);

    if (!line)
        return false;
    if (!study->platform)
        return refuse(error, "%s:1: the study has no platform, as in: platform = dgx-h100", study->path);
    for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
        if (KEYS[i].only && !(KEYS[i].only & 1U << study->workload) && study_entry(study, KEYS[i].name))
            return refuse(error, "%s does not apply to a %s", KEYS[i].name, WORKLOAD_NAMES[study->workload]) ||
                   study_locate(study, KEYS[i].name, error);
    if (study->workload == WORKLOAD_COLLECTIVE && !complete_collective(study, error))
        return false;
    if (study->workload == WORKLOAD_STEP && !step_complete(&study->step, (size_t)study->element_size, &line, error))
        return study_locate_line(study, line, error);
    return variables_complete(study, error) && prices_complete(study, error);
}

static void variable_clear(void *variable)
{
    g_strfreev(((struct variable *)variable)->values);
}

struct study *study_read(const char *path, GError **error)
{
    g_autoptr(Study) study = g_new(struct study, 1);

    *study = (struct study){
        .path = g_strdup(path),
        .variables = g_array_new(FALSE, FALSE, sizeof(struct variable)),
        .assignments = g_ptr_array_new_with_free_func(g_free),
        .settings = settings_new(),
        .prices = g_array_new(FALSE, FALSE, sizeof(struct price)),
        .currency = "",
        .collective = COLLECTIVE_COUNT,
        .step = {.actions = g_array_new(FALSE, FALSE, sizeof(struct step_action))},
        .element_size = sizeof(float),
        .iterations = 1,
        .repeats = USUAL_REPEATS,
        .seed = 1,
    };
    g_array_set_clear_func(study->variables, variable_clear);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        refuse(error, "the study %s is not a regular file", path);
        return NULL;
    }

    g_auto(GStrv) lines = read_lines(path, FILE_LIMIT_MIB, error);
    study->text = lines ? g_strjoinv("\n", lines) : NULL;
    study->entries = lines ? read_key_file(path, FILE_LIMIT_MIB, error) : NULL;
    return study->entries && read_entries(study, error) && complete(study, error) ? g_steal_pointer(&study) : NULL;
}

void study_free(struct study *study)
{
    g_free(study->path);
    g_free(study->text);
    g_clear_pointer(&study->entries, g_array_unref);
    g_array_unref(study->variables);
    g_ptr_array_unref(study->assignments);
    settings_free(study->settings);
    g_array_unref(study->prices);
    g_strfreev(study->plugins);
    g_strfreev(study->inputs);
    g_strfreev(study->command);
    g_clear_pointer(&study->sizes, g_array_unref);
    g_array_unref(study->step.actions);
    g_strfreev(study->algorithms);
    g_free(study);
}
