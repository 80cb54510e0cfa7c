#include "study/plan/results.h"

#include "config.h"
#include "study/plan/prices.h"
#include "study/report/readable.h"

#include <string.h>

/* Times closer than this are one, so that rounding does not choose among equal algorithms. */
static const double TIE = 1e-9;

json_t *study_design(const json_t *results, size_t design)
{
    return json_array_get(json_object_get(results, "designs"), design);
}

json_t *study_point(const struct study *study, const json_t *results, size_t design, guint size, guint algorithm)
{
    return json_array_get(json_object_get(results, "points"),
                          (design * study_size_count(study) + size) * study_algorithm_count(study) + algorithm);
}

bool point_ran_itself(const json_t *point)
{
    const char *algorithm = text_in(point, "algorithm");
    g_autofree char *name = algorithm ? g_strndup(algorithm, strcspn(algorithm, ",")) : NULL;

    return !json_is_integer(json_object_get(point, "bytes")) || g_strcmp0(name, text_in(point, "ran")) == 0;
}

static bool is_faster(const json_t *point, const json_t *other)
{
    const double difference = number_in(point, "time_s") - number_in(other, "time_s");

    if (fabs(difference) <= TIE * number_in(other, "time_s"))
        return point_ran_itself(point) && !point_ran_itself(other);
    return difference < 0;
}

json_t *study_best(const struct study *study, const json_t *results, size_t design, guint size)
{
    json_t *best = NULL;

    for (guint algorithm = 0; algorithm < study_algorithm_count(study); algorithm++) {
        json_t *point = study_point(study, results, design, size, algorithm);

        if (!text_in(point, "error") && (!best || is_faster(point, best)))
            best = point;
    }
    return best;
}

char *point_label(const struct study *study, const json_t *point, const struct variable *except)
{
    g_autofree char *design = design_label(study, (size_t)number_in(point, "design"), except);
    GString *label = g_string_new(study_algorithm_count(study) > 1 ? text_in(point, "algorithm") : NULL);

    if (study_size_count(study) > 1)
        g_string_append_printf(label, "%s%s", label->len ? " at " : "",
                               readable(number_in(point, "bytes"), BYTES).text);
    if (*design)
        g_string_append_printf(label, "%s%s", label->len ? " with " : "", design);
    return g_string_free(label, FALSE);
}

/* A point with a failed run has failed: the mean of the others would flatter it. */
static json_t *summarise(const struct run *runs, int repeats)
{
    json_auto_t *times = json_array();
    const json_t *slowest = runs[0].outcome;
    double least = INFINITY;
    double mean = 0;
    double squares = 0;

    for (int i = 0; i < repeats; i++) {
        const double time = number_in(runs[i].outcome, "time_s");
        const double deviation = time - mean;

        if (text_in(runs[i].outcome, "error"))
            return json_of_failure(text_in(runs[i].outcome, "error"));
        json_array_append_new(times, json_real(time));
        mean += deviation / (i + 1);
        squares += deviation * (time - mean);
        least = fmin(least, time);
        slowest = time > number_in(slowest, "time_s") ? runs[i].outcome : slowest;
    }

    const double most = number_in(slowest, "time_s");
    const json_t *bandwidth = json_object_get(slowest, "busbw_GBps");
    return json_pack("{sO sf sf sf sf si sO so? sO sb sO? sO*}", "ran", json_object_get(slowest, "ran"), "time_s", mean,
                     "time_min_s", least, "time_max_s", most, "time_stddev_s", sqrt(squares / MAX(repeats - 1, 1)),
                     "repeats", repeats, "times_s", times, "busbw_GBps",
                     bandwidth ? json_real(mean > 0 ? json_number_value(bandwidth) * most / mean : 0) : NULL,
                     "messages", json_object_get(slowest, "messages"), "best", false, "explanation",
                     json_object_get(slowest, "explanation"), "parts", json_object_get(slowest, "parts"));
}

/* Without a list, a collective has the one that its platform chooses. */
static json_t *algorithms_json(const struct plan *plan)
{
    json_t *names = json_array();

    for (char **name = plan->study->algorithms; name && *name; name++)
        json_array_append_new(names, json_string(*name));
    for (size_t design = 0; design < plan->study->designs && json_array_size(names) == 0; design++)
        json_array_append(names, json_object_get(json_array_get(plan->surveys, design), "algorithm"));
    return names;
}

static json_t *sizes_json(const struct study *study)
{
    json_t *sizes = json_array();

    for (guint i = 0; study->sizes && i < study->sizes->len; i++)
        json_array_append_new(sizes, json_integer((json_int_t)g_array_index(study->sizes, size_t, i)));
    return sizes;
}

/* *next is the design's first run, and moves past its last. */
static void add_points(const struct plan *plan, json_t *results, size_t design, size_t *next)
{
    const struct study *study = plan->study;
    const char *failure = text_in(json_array_get(plan->surveys, design), "error");

    for (guint size = 0; size < study_size_count(study); size++) {
        for (guint algorithm = 0; algorithm < study_algorithm_count(study); algorithm++) {
            json_t *point = json_pack("{sI sO? sO?}", "design", (json_int_t)design, "algorithm",
                                      json_array_get(json_object_get(results, "algorithms"), algorithm), "bytes",
                                      json_array_get(json_object_get(results, "sizes"), size));
            int repeats = failure ? 0 : 1;

            while (!failure && *next + (size_t)repeats < plan->runs->len &&
                   plan_run_at(plan, *next + (size_t)repeats)->repeat > 0)
                repeats++;
            json_object_update_new(point,
                                   failure ? json_of_failure(failure) : summarise(plan_run_at(plan, *next), repeats));
            json_array_append_new(json_object_get(results, "points"), point);
            *next += (size_t)repeats;
        }
        json_object_set_new(study_best(study, results, design, size), "best", json_true());
    }
}

/* The target is met by an algorithm whose slowest repeat is within it. */
static bool meets_target(const struct study *study, const json_t *results, size_t design)
{
    for (guint algorithm = 0; algorithm < study_algorithm_count(study); algorithm++) {
        const json_t *point = study_point(study, results, design, study->target_size, algorithm);

        if (!text_in(point, "error") && number_in(point, "time_max_s") <= study->target * (1 + TIE))
            return true;
    }
    return false;
}

static json_t *design_json(const struct plan *plan, const json_t *results, size_t design)
{
    const struct study *study = plan->study;
    const json_t *survey = json_array_get(plan->surveys, design);
    const json_t *best = study_best(study, results, design, study->target_size);
    json_t *bill = json_object_get(survey, "bill");
    g_autofree char *label = design_label(study, design, NULL);
    json_t *knobs = json_object();

    for (guint i = 0; i < study->variables->len; i++) {
        const struct variable *variable = variable_at(study, i);

        if (variable->count > 1)
            json_object_set_new(knobs, variable->knob->name,
                                json_string(variable->values[design_choice(variable, design)]));
    }
    return json_pack("{ss so sO? sO? sO? so? sO? sO? so?}", "label", *label ? label : study->platform, "knobs", knobs,
                     "nodes", json_object_get(survey, "nodes"), "ranks", json_object_get(survey, "ranks"), "bill", bill,
                     "cost", bill && study->prices->len ? json_real(prices_total(study, design, bill)) : NULL, "time_s",
                     json_object_get(best, "time_s"), "algorithm", json_object_get(best, "algorithm"), "meets_target",
                     best && study->target > 0 ? json_boolean(meets_target(study, results, design)) : NULL);
}

/* The design that is like this one, with the first value of each what-if. */
static size_t without_what_ifs(const struct study *study, size_t design)
{
    for (guint i = 0; i < study->variables->len; i++)
        if (variable_at(study, i)->knob->is_what_if)
            design = design_with(variable_at(study, i), design, 0);
    return design;
}

/* 0 unless the study varies it. */
static double rate_of(const json_t *design, const char *knob)
{
    const char *text = text_in(json_object_get(design, "knobs"), knob);
    double rate = 0;

    return text && parse_quantity(text, BYTES_PER_SECOND, &rate, NULL) ? rate : 0;
}

/* By cost, then by the amount of hardware, then by time. */
static bool is_cheaper(const json_t *design, const json_t *other)
{
    const json_t *bill = json_object_get(design, "bill");
    const json_t *other_bill = json_object_get(other, "bill");
    const double differences[] = {
        number_in(design, "cost") - number_in(other, "cost"),
        number_in(bill, "nodes") - number_in(other_bill, "nodes"),
        number_in(design, "nodes") - number_in(other, "nodes"),
        number_in(bill, "nics") - number_in(other_bill, "nics"),
        number_in(bill, "switches") - number_in(other_bill, "switches"),
        number_in(bill, "cables") - number_in(other_bill, "cables"),
        rate_of(design, "nic-rate") - rate_of(other, "nic-rate"),
        rate_of(design, "gpu-link-rate") - rate_of(other, "gpu-link-rate"),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0;
    return number_in(design, "time_s") < number_in(other, "time_s") * (1 - TIE);
}

/* A what-if is not a choice, so a design must meet the target under each of them. */
static json_t *find_cheapest(const struct study *study, const json_t *results)
{
    g_autofree bool *misses = g_new0(bool, study->designs);
    size_t cheapest = study->designs;

    for (size_t design = 0; design < study->designs; design++)
        if (!json_is_true(json_object_get(study_design(results, design), "meets_target")))
            misses[without_what_ifs(study, design)] = true;
    for (size_t design = 0; design < study->designs; design++)
        if (!misses[design] && design == without_what_ifs(study, design) &&
            (cheapest == study->designs || is_cheaper(study_design(results, design), study_design(results, cheapest))))
            cheapest = design;
    return cheapest < study->designs ? json_integer((json_int_t)cheapest) : json_null();
}

/* The first design that has a result, or else the first that could be built. */
static size_t find_baseline(const struct plan *plan, const json_t *results)
{
    for (size_t design = 0; design < plan->study->designs; design++)
        if (study_best(plan->study, results, design, plan->study->target_size))
            return design;
    return plan_run_at(plan, 0)->design;
}

static json_t *knobs_json(const struct study *study)
{
    json_t *knobs = json_array();

    for (guint i = 0; i < study->variables->len; i++) {
        const struct variable *variable = variable_at(study, i);
        json_auto_t *values = json_array();

        for (char **value = variable->values; *value; value++)
            json_array_append_new(values, json_string(*value));
        if (variable->count > 1)
            json_array_append_new(knobs, json_pack("{ss sO sb}", "name", variable->knob->name, "values", values,
                                                   "what_if", variable->knob->is_what_if));
    }
    return knobs;
}

static json_t *workload_description(const struct study *study)
{
    const struct step *step = &study->step;

    if (study->workload == WORKLOAD_COLLECTIVE)
        return json_string(table_of(study->collective)->collective);
    if (study->workload == WORKLOAD_STEP)
        return json_sprintf("a training step (tensor %d, pipeline %d, expert %d)", step->tensor, step->pipeline,
                            step->expert);
    return json_string(study_entry(study, WORKLOAD_NAMES[study->workload])->value);
}

static bool any_run_has(const struct plan *plan, const char *flag)
{
    for (guint i = 0; i < plan->runs->len; i++)
        if (json_is_true(json_object_get(plan_run_at(plan, i)->outcome, flag)) ||
            json_is_true(json_object_get(json_array_get(plan->surveys, plan_run_at(plan, i)->design), flag)))
            return true;
    return false;
}

static json_t *assumptions_json(const struct plan *plan, size_t baseline)
{
    const struct study *study = plan->study;
    const json_t *survey = json_array_get(plan->surveys, baseline);
    json_t *sentences = json_deep_copy(json_object_get(survey, "assumptions"));
    const char *fixed[] = {
        study->sizes
            ? "A time is that of the slowest rank, for one call. A size is the count times the type's size, as "
              "passed to the MPI call."
            : NULL,
        any_run_has(plan, "skipped") ? "Long rings are extrapolated once their steps repeat." : NULL,
        study->workload == WORKLOAD_STEP
            ? "Computation takes the time that the study gives, and communication does not "
              "slow it down."
            : NULL,
        any_run_has(plan, "measures") ? "The program's computation is measured, so its times vary from run to run."
                                      : NULL,
        study->prices->len ? "A cost counts only the items that the study prices." : NULL,
        any_run_has(plan, "random") ? NULL : "Nothing in the study is random, so each point ran once.",
    };

    json_array_insert_new(sentences, 0,
                          json_sprintf("%s has %.0f ranks on %.0f nodes.",
                                       study->designs > 1 ? "The baseline" : "The design", number_in(survey, "ranks"),
                                       number_in(survey, "nodes")));
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        json_array_append_new(sentences, json_string(fixed[i]));
    if (any_run_has(plan, "random"))
        json_array_append_new(sentences,
                              json_sprintf("A point with random choices has the mean time of the seeds %d to %d. Its "
                                           "slowest run is the one explained, and the one held to a target.",
                                           study->seed, study->seed + study->repeats - 1));
    return sentences;
}

static json_t *heading_json(const struct plan *plan, const char *command)
{
    const struct study *study = plan->study;
    json_t *description = workload_description(study);
    json_t *sizes = sizes_json(study);
    json_t *target = study->target > 0 ? json_pack("{sf sO?}", "time_s", study->target, "bytes",
                                                   json_array_get(sizes, study->target_size))
                                       : NULL;

    return json_pack("{si ss so so so ss ss s{ss so} s[] s[] so? ss so si sn so so s[] s[]}", "format", STUDY_FORMAT,
                     "version", PACKAGE_STRING, "title",
                     study->title ? json_string(study->title)
                                  : json_sprintf("%s on %s", json_string_value(description), study->platform),
                     "command", json_of_text(command), "study_file", json_of_text(study->path), "study_text",
                     study->text, "platform", study->platform, "workload", "kind", WORKLOAD_NAMES[study->workload],
                     "description", description, "verdict", "assumptions", "target", target, "currency",
                     study->currency, "knobs", knobs_json(study), "baseline", 0, "cheapest", "algorithms",
                     algorithms_json(plan), "sizes", sizes, "designs", "points");
}

json_t *plan_results(const struct plan *plan, const char *command, GError **error)
{
    const struct study *study = plan->study;
    json_auto_t *results = heading_json(plan, command);

    for (size_t design = 0, next = 0; design < study->designs; design++) {
        add_points(plan, results, design, &next);
        json_array_append_new(json_object_get(results, "designs"), design_json(plan, results, design));
    }

    const size_t baseline = find_baseline(plan, results);
    json_t *cheapest = find_cheapest(study, results);
    json_object_set_new(results, "baseline", json_integer((json_int_t)baseline));
    json_object_set_new(results, "cheapest", cheapest);
    json_object_set_new(results, "assumptions", assumptions_json(plan, baseline));
    json_object_set_new(results, "verdict", plan_verdict(study, results));

    json_t *topology =
        plan_topology(plan, json_is_null(cheapest) ? baseline : (size_t)json_integer_value(cheapest), error);
    return json_object_set_new(results, "topology", topology) == 0 ? json_incref(results) : NULL;
}
