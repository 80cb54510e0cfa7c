/* Puts a study's results into a few sentences. */
#include "study/plan/results.h"
#include "study/report/readable.h"

/* A change of time below this counts as none. */
static const double SLIGHT = 0.01;

struct verdict {
    const struct study *study;
    const json_t *results;
    size_t baseline;
    json_t *sentences;
    GString *text; /* of the sentence being written */
};

#define SAY(verdict, ...) g_string_append_printf((verdict)->text, __VA_ARGS__)

static void end_sentence(struct verdict *verdict)
{
    if (!g_str_has_suffix(verdict->text->str, "."))
        SAY(verdict, ".");
    json_array_append_new(verdict->sentences, json_of_text(verdict->text->str));
    g_string_truncate(verdict->text, 0);
}

static const json_t *best_at(const struct verdict *verdict, size_t design, guint size)
{
    return study_best(verdict->study, verdict->results, design, size);
}

static struct readable time_in(const json_t *object)
{
    return readable(number_in(object, "time_s"), SECONDS);
}

static struct readable size_at(const struct study *study, guint size)
{
    return readable((double)g_array_index(study->sizes, size_t, size), BYTES);
}

static void say_deciding_size(struct verdict *verdict)
{
    if (study_size_count(verdict->study) > 1)
        SAY(verdict, " at %s", size_at(verdict->study, verdict->study->target_size).text);
}

static void say_cost(struct verdict *verdict, double cost)
{
    const char *currency = verdict->study->currency;

    SAY(verdict, "%s%s%s", readable(cost, PLAIN_NUMBER).text, *currency ? " " : "", currency);
}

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

/* NULL if there is none. The caller frees the text. */
static char *winner_at(const struct verdict *verdict, size_t design, guint size)
{
    const json_t *best = best_at(verdict, design, size);

    if (!best || point_ran_itself(best))
        return g_strdup(text_in(best, "algorithm"));
    return g_strdup_printf("%s (running %s)", text_in(best, "algorithm"), text_in(best, "ran"));
}

static bool wins_at(const struct verdict *verdict, size_t design, guint size, const char *winner)
{
    g_autofree char *name = winner_at(verdict, design, size);

    return g_strcmp0(name, winner) == 0;
}

static void judge_algorithms(struct verdict *verdict, size_t design)
{
    const struct study *study = verdict->study;

    SAY(verdict, "%s %s, the fastest algorithm is", study->designs > 1 ? "With" : "On",
        text_in(study_design(verdict->results, design), "label"));
    for (guint first = 0, last = 0, said = 0; first < study_size_count(study); first = ++last) {
        g_autofree char *winner = winner_at(verdict, design, first);

        while (last + 1 < study_size_count(study) && wins_at(verdict, design, last + 1, winner))
            last++;
        if (!winner)
            continue;
        SAY(verdict, "%s %s", said++ ? "," : "", winner);
        if (last > first)
            SAY(verdict, " from %s to %s", size_at(study, first).text, size_at(study, last).text);
        else if (study->sizes)
            SAY(verdict, " at %s", size_at(study, first).text);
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

/* Between two points; 0 unless both have a time. */
static double change_of(const json_t *from, const json_t *to)
{
    return number_in(from, "time_s") > 0 && number_in(to, "time_s") > 0
               ? number_in(to, "time_s") / number_in(from, "time_s") - 1
               : 0;
}

static void say_change(struct verdict *verdict, double change)
{
    if (change >= 1)
        SAY(verdict, "%s times as long", readable(change + 1, PLAIN_NUMBER).text);
    else if (fabs(change) < 5e-4)
        SAY(verdict, "the same");
    else
        SAY(verdict, "%+.*f%%", fabs(change) < 0.1, 100 * change);
}

struct effect {
    double change;
    const json_t *point; /* that has changed; NULL if no two points compare */
};

/* Of the variable, against its value in the baseline, over all points. */
static struct effect largest_effect(const struct verdict *verdict, const struct variable *variable)
{
    const struct study *study = verdict->study;
    struct effect largest = {0};

    for (size_t design = 0; design < study->designs; design++) {
        const size_t plain = design_with(variable, design, design_choice(variable, verdict->baseline));

        for (guint size = 0; design != plain && size < study_size_count(study); size++)
            for (guint algorithm = 0; algorithm < study_algorithm_count(study); algorithm++) {
                const json_t *from = study_point(study, verdict->results, plain, size, algorithm);
                const json_t *to = study_point(study, verdict->results, design, size, algorithm);

                if (!text_in(from, "error") && !text_in(to, "error") &&
                    (!largest.point || fabs(log1p(change_of(from, to))) > fabs(log1p(largest.change))))
                    largest = (struct effect){change_of(from, to), to};
            }
    }
    return largest;
}

/* The explanation of a run with the variable's last value knows most: the first is usually "none". */
static void say_reason(struct verdict *verdict, const struct variable *variable)
{
    const struct knob *knob = variable->knob;
    const char *key = knob->setting;

    if (g_str_has_suffix(knob->name, "-slowdown"))
        key = knob_find(g_str_has_prefix(knob->name, "link") ? "slow-link" : "slow-rank")->setting;
    for (size_t choice = variable->count; choice-- > 0;) {
        const json_t *best =
            best_at(verdict, design_with(variable, verdict->baseline, choice), verdict->study->target_size);
        const json_t *reasons = json_object_get(json_object_get(best, "explanation"), "if_unchanged");

        if (key && text_in(reasons, key)) {
            SAY(verdict, ": %s", text_in(reasons, key));
            return;
        }
    }

    const json_t *first = study_design(verdict->results, design_with(variable, verdict->baseline, 0));
    const json_t *last = study_design(verdict->results, design_with(variable, verdict->baseline, variable->count - 1));
    const json_t *explanation =
        json_object_get(best_at(verdict, verdict->baseline, verdict->study->target_size), "explanation");
    if (!knob->is_what_if && knob->counts && number_in(first, "ranks") == number_in(last, "ranks") &&
        number_in(first, "nodes") == number_in(last, "nodes"))
        SAY(verdict, ": the same %.0f ranks run on the same %.0f nodes", number_in(first, "ranks"),
            number_in(first, "nodes"));
    else if (text_in(explanation, "verdict"))
        SAY(verdict, ": %s", text_in(explanation, "verdict"));
}

/* Sets the baseline's time beside those with the variable's other values. Returns the largest change, or NaN. */
static double say_values(struct verdict *verdict, const struct variable *variable)
{
    const json_t *baseline = study_design(verdict->results, verdict->baseline);
    double largest = NAN;

    SAY(verdict, "Against %s %s (%s", variable->knob->name,
        variable->values[design_choice(variable, verdict->baseline)], time_in(baseline).text);
    say_deciding_size(verdict);
    SAY(verdict, ")");
    for (size_t choice = 0, said = 0; choice < variable->count; choice++) {
        const json_t *design = study_design(verdict->results, design_with(variable, verdict->baseline, choice));
        const double extra = number_in(design, "cost") - number_in(baseline, "cost");

        if (design == baseline)
            continue;
        SAY(verdict, "%s %s %s ", said++ ? ";" : ",", variable->knob->name, variable->values[choice]);
        if (!json_is_number(json_object_get(design, "time_s"))) {
            SAY(verdict, "has no result");
            continue;
        }
        SAY(verdict, "takes %s (", time_in(design).text);
        say_change(verdict, change_of(baseline, design));
        SAY(verdict, ")");
        if (extra != 0 && !variable->knob->is_what_if) {
            SAY(verdict, " and %s ", extra > 0 ? "adds" : "saves");
            say_cost(verdict, fabs(extra));
        }
        if (isnan(largest) || fabs(log1p(change_of(baseline, design))) > fabs(log1p(largest)))
            largest = change_of(baseline, design);
    }
    return largest;
}

static void judge_variable(struct verdict *verdict, const struct variable *variable)
{
    const struct effect anywhere = largest_effect(verdict, variable);

    if (!anywhere.point)
        return;
    if (fabs(anywhere.change) < SLIGHT) {
        SAY(verdict, "Varying %s changes %s", variable->knob->name,
            fabs(anywhere.change) < 1e-6 ? "nothing" : "no time by as much as 1%");
        say_reason(verdict, variable);
        end_sentence(verdict);
        return;
    }

    const double at_baseline = say_values(verdict, variable);
    if (fabs(at_baseline) < SLIGHT)
        say_reason(verdict, variable);
    if (fabs(log1p(anywhere.change)) > fabs(log1p(at_baseline)) + 5 * SLIGHT || !(fabs(at_baseline) >= SLIGHT)) {
        g_autofree char *label = point_label(verdict->study, anywhere.point, NULL);

        SAY(verdict, "%s It matters most for %s: ", g_str_has_suffix(verdict->text->str, ".") ? "" : ".", label);
        say_change(verdict, anywhere.change);
    }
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
