/* Puts a study's results into a few sentences. */
#include "study/plan/verdict.h"

static void say_design(struct verdict *verdict, size_t index)
{
    const json_t *design = study_design(verdict->results, index);

    SAY(verdict, "%s: %s", text_in(design, "label"), time_in(design).text);
    if (study_algorithm_count(verdict->study) > 1)
        SAY(verdict, " with %s", text_in(design, "algorithm"));
    if (verdict->study->prices->len > 0) {
        SAY(verdict, ", for ");
        say_cost(verdict, number_in(design, "cost"));
    }
}

static size_t fastest_design(const struct verdict *verdict)
{
    size_t fastest = verdict->baseline;

    for (size_t design = 0; design < verdict->study->designs; design++)
        if (best_at(verdict, design, verdict->study->target_size) &&
            number_in(study_design(verdict->results, design), "time_s") <
                number_in(study_design(verdict->results, fastest), "time_s") * (1 - 1e-9))
            fastest = design;
    return fastest;
}

static bool varies_what_ifs(const struct study *study)
{
    for (guint i = 0; i < study->variables->len; i++)
        if (variable_at(study, i)->knob->is_what_if && variable_at(study, i)->count > 1)
            return true;
    return false;
}

/* Returns the design that it names. */
static size_t judge_target(struct verdict *verdict)
{
    const struct study *study = verdict->study;
    const json_t *cheapest = json_object_get(verdict->results, "cheapest");
    const size_t design = json_is_null(cheapest) ? fastest_design(verdict) : (size_t)json_integer_value(cheapest);

    if (json_is_null(cheapest))
        SAY(verdict, "No design meets");
    else
        SAY(verdict, "The %s design that meets", study->prices->len ? "cheapest" : "smallest");
    SAY(verdict, " the target of %s", readable(study->target, SECONDS).text);
    say_deciding_size(verdict);
    SAY(verdict, "%s%s", varies_what_ifs(study) ? " under every what-if" : "",
        json_is_null(cheapest) ? "; the fastest is " : " is ");
    say_design(verdict, design);

    const json_t *best = best_at(verdict, design, study->target_size);
    if (number_in(best, "time_max_s") > study->target && number_in(best, "time_s") <= study->target)
        SAY(verdict, "; its slowest repeat takes %s", readable(number_in(best, "time_max_s"), SECONDS).text);
    end_sentence(verdict);
    return design;
}

/* Names what ran at those sizes, unless it was always the winner itself. */
static void say_what_ran(struct verdict *verdict, size_t design, guint first, guint last)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const char *previous = NULL;
    bool itself = true;

    for (guint size = first; size <= last; size++) {
        const json_t *best = best_at(verdict, design, size);

        itself = itself && point_ran_itself(best);
        if (g_strcmp0(previous, text_in(best, "ran")) != 0)
            g_string_append_printf(names, "%s%s", previous ? ", then " : "", text_in(best, "ran"));
        previous = text_in(best, "ran");
    }
    if (!itself)
        SAY(verdict, " (running %s)", names->str);
}

static void judge_algorithms(struct verdict *verdict, size_t design)
{
    const struct study *study = verdict->study;

    SAY(verdict, "%s %s, the fastest algorithm is", study->designs > 1 ? "With" : "On",
        text_in(study_design(verdict->results, design), "label"));
    for (guint first = 0, last = 0, said = 0; first < study_size_count(study); first = ++last) {
        const char *winner = text_in(best_at(verdict, design, first), "algorithm");

        while (last + 1 < study_size_count(study) &&
               g_strcmp0(text_in(best_at(verdict, design, last + 1), "algorithm"), winner) == 0)
            last++;
        if (!winner)
            continue;
        SAY(verdict, "%s %s", said++ ? "," : "", winner);
        if (study->sizes && last > first)
            SAY(verdict, " from %s to %s", size_at(study, first).text, size_at(study, last).text);
        else if (study->sizes)
            SAY(verdict, " at %s", size_at(study, first).text);
        say_what_ran(verdict, design, first, last);
    }
    end_sentence(verdict);
}

static void judge_time(struct verdict *verdict, size_t design)
{
    const json_t *best = best_at(verdict, design, verdict->study->target_size);
    const json_t *explanation = json_object_get(best, "explanation");
    g_autofree char *label = point_label(verdict->study, best, NULL);

    SAY(verdict, "The time%s%s is %s", *label ? " for " : "", label, time_in(best).text);
    if (number_in(explanation, "over_lower_bound") > 0)
        SAY(verdict, ", %.2f times the lower bound", number_in(explanation, "over_lower_bound"));
    if (text_in(explanation, "verdict"))
        SAY(verdict, ". %s", text_in(explanation, "verdict"));
    end_sentence(verdict);
}

static double spread_of(const json_t *point)
{
    return number_in(point, "time_s") > 0
               ? (number_in(point, "time_max_s") - number_in(point, "time_min_s")) / number_in(point, "time_s")
               : 0;
}

static void judge_points(struct verdict *verdict)
{
    const json_t *points = json_object_get(verdict->results, "points");
    const json_t *widest = NULL;
    size_t failed = 0;

    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);

        failed += text_in(point, "error") != NULL;
        if (number_in(point, "repeats") > 1 && (!widest || spread_of(point) > spread_of(widest)))
            widest = point;
    }
    if (widest && spread_of(widest) < SLIGHT) {
        SAY(verdict, "The %d repeats of each point agree within 1%%", verdict->study->repeats);
        end_sentence(verdict);
    } else if (widest) {
        g_autofree char *label = point_label(verdict->study, widest, NULL);

        SAY(verdict, "The %d repeats spread%s%s from %s to %s", verdict->study->repeats, *label ? " most for " : "",
            label, readable(number_in(widest, "time_min_s"), SECONDS).text,
            readable(number_in(widest, "time_max_s"), SECONDS).text);
        end_sentence(verdict);
    }
    if (failed == json_array_size(points)) {
        SAY(verdict, "There is no answer, as every point failed");
        end_sentence(verdict);
    } else if (failed > 0) {
        SAY(verdict, "%zu of %zu points failed, and this verdict leaves them out", failed, json_array_size(points));
        end_sentence(verdict);
    }
}

json_t *plan_verdict(const struct study *study, const json_t *results)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct verdict verdict = {study, results, (size_t)number_in(results, "baseline"), json_array(), text};

    if (best_at(&verdict, verdict.baseline, study->target_size)) {
        const size_t design = study->target > 0 ? judge_target(&verdict) : verdict.baseline;

        if (study_algorithm_count(study) > 1)
            judge_algorithms(&verdict, design);
        for (guint i = 0; i < study->variables->len; i++)
            judge_variable(&verdict, variable_at(study, i));
        judge_time(&verdict, design);
    }
    judge_points(&verdict);
    return verdict.sentences;
}
