/* The parts of the results that say what was asked, and what the answer rests on. */
#include "config.h"
#include "study/plan/results.h"

static void append_if_new(json_t *list, json_t *item)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), item))
            return;
    json_array_append(list, item);
}

/* Without a list, a collective has the one that its platform chooses. */
static json_t *algorithms_json(const struct plan *plan)
{
    json_t *names = json_array();

    for (char **name = plan->study->algorithms; name && *name; name++)
        json_array_append_new(names, json_string(*name));
    for (size_t design = 0; !plan->study->algorithms && design < plan->study->designs; design++)
        append_if_new(names, json_object_get(plan_survey_of(plan, design), "algorithm"));
    return names;
}

static json_t *sizes_json(const struct study *study)
{
    json_t *sizes = json_array();

    for (guint i = 0; study->sizes && i < study->sizes->len; i++)
        json_array_append_new(sizes, json_integer((json_int_t)g_array_index(study->sizes, size_t, i)));
    return sizes;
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

static char *describe_workload(const struct study *study)
{
    const struct step *step = &study->step;

    if (study->workload == WORKLOAD_COLLECTIVE)
        return g_strjoinv(", ", study->collectives->values);
    if (study->workload == WORKLOAD_STEP)
        return g_strdup_printf("a training step (tensor %d, pipeline %d, expert %d)", step->tensor, step->pipeline,
                               step->expert);
    return g_strdup(study_entry(study, WORKLOAD_NAMES[study->workload])->value);
}

json_t *plan_question(const struct plan *plan, const char *command)
{
    const struct study *study = plan->study;
    g_autofree char *workload = describe_workload(study);
    json_t *sizes = sizes_json(study);
    json_t *target = study->target > 0 ? json_pack("{sf sO?}", "time_s", study->target, "bytes",
                                                   json_array_get(sizes, study->target_size))
                                       : NULL;

    return json_pack("{si ss so so so ss ss s{ss ss} s[] s[] so? ss so si sn so so s[] s[]}", "format", STUDY_FORMAT,
                     "version", PACKAGE_STRING, "title",
                     study->title ? json_string(study->title) : json_sprintf("%s on %s", workload, study->platform),
                     "command", json_of_text(command), "study_file", json_of_text(study->path), "study_text",
                     study->text, "platform", study->platform, "workload", "kind", WORKLOAD_NAMES[study->workload],
                     "description", workload, "verdict", "assumptions", "target", target, "currency", study->currency,
                     "knobs", knobs_json(study), "baseline", 0, "cheapest", "algorithms", algorithms_json(plan),
                     "sizes", sizes, "designs", "points");
}

static bool any_run_has(const struct plan *plan, const char *flag)
{
    for (guint i = 0; i < plan->runs->len; i++)
        if (flag_of(plan_run_at(plan, i)->outcome, flag) ||
            flag_of(plan_survey_of(plan, plan_run_at(plan, i)->design), flag))
            return true;
    return false;
}

static void say_if(json_t *sentences, bool applies, const char *sentence)
{
    if (applies)
        json_array_append_new(sentences, json_string(sentence));
}

json_t *plan_assumptions(const struct plan *plan, size_t baseline)
{
    const struct study *study = plan->study;
    const json_t *survey = plan_survey_of(plan, baseline);
    const double ranks = number_of(survey, "ranks");
    const double nodes = number_of(survey, "nodes");
    json_t *sentences = json_pack("[o]", json_sprintf("%s has %.0f rank%s on %.0f node%s.",
                                                      study->designs > 1 ? "The baseline" : "The design", ranks,
                                                      ranks == 1 ? "" : "s", nodes, nodes == 1 ? "" : "s"));

    for (size_t design = 0; design < study->designs; design++) {
        const json_t *own = json_object_get(plan_survey_of(plan, design), "assumptions");

        for (size_t i = 0; i < json_array_size(own); i++)
            append_if_new(sentences, json_array_get(own, i));
    }
    say_if(sentences, study->workload == WORKLOAD_COLLECTIVE,
           "A time is that of the slowest rank, for one call. A size is the count times the type's size, as passed to "
           "the MPI call.");
    say_if(sentences, any_run_has(plan, "skipped"), "Long runs of like steps, as in rings, are extrapolated.");
    say_if(sentences, study->workload == WORKLOAD_STEP,
           "Computation takes the time that the study gives, and communication does not slow it down.");
    say_if(sentences, any_run_has(plan, "measures"),
           "The program's computation is measured, so its times vary from run to run.");
    say_if(sentences, study_entry(study, "nodes") && study_entry(study, "second-job"),
           "A second job comes with nodes of its own, so the fabric is larger with it, and random choices differ.");
    say_if(sentences, study->prices->len > 0, "A cost counts only the items that the study prices.");
    json_array_append_new(sentences,
                          any_run_has(plan, "random")
                              ? json_sprintf("A point with random choices has the mean time of the seeds %d to %d. Its "
                                             "slowest run is the one explained, and the one held to a target.",
                                             study->seed, study->seed + study->repeats - 1)
                              : json_string("Nothing in the study is random, so each point ran once."));
    return sentences;
}
