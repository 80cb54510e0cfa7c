/* What each knob does to the time. */
#include "study/plan/verdict.h"

/* Between two points; 0 unless both have a time. A single rank may take none, from which any change is infinite. */
static double change_of(const json_t *from, const json_t *to)
{
    if (!is_given(from, "time_s") || !is_given(to, "time_s") || number_of(from, "time_s") == number_of(to, "time_s"))
        return 0;
    return number_of(to, "time_s") / number_of(from, "time_s") - 1;
}

/* Halving weighs as much as doubling. A change from or to no time at all says little, so most others outweigh it. */
static double weight_of(double change)
{
    return isinf(log1p(change)) ? 2 * SLIGHT : fabs(log1p(change));
}

static void say_change(struct verdict *verdict, double change)
{
    if (isinf(change))
        SAY(verdict, "up from no time at all");
    else if (change >= 1)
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

/* Of the variable, against its value in the baseline, over all points of the baseline's collective. */
static struct effect largest_effect(const struct verdict *verdict, const struct variable *variable)
{
    const struct study *study = verdict->study;
    struct effect largest = {0};

    for (size_t design = 0; design < study->designs; design++) {
        const size_t plain = design_with(variable, design, design_choice(variable, verdict->baseline));

        if (design == plain || design_collective(study, design) != design_collective(study, verdict->baseline))
            continue;
        for (guint size = 0; size < study_size_count(study); size++) {
            g_autoptr(GPtrArray) points = results_ranking(verdict->results, design, size);

            for (guint i = 0; i < points->len; i++) {
                const json_t *to = points->pdata[i];
                const json_t *from = results_point(verdict->results, plain, size, text_of(to, "algorithm"));

                if (from && (!largest.point || weight_of(change_of(from, to)) > weight_of(largest.change)))
                    largest = (struct effect){change_of(from, to), to};
            }
        }
    }
    return largest;
}

/* The baseline with another value of the variable. */
static const json_t *variant(const struct verdict *verdict, const struct variable *variable, size_t choice)
{
    return results_design(verdict->results, design_with(variable, verdict->baseline, choice));
}

static const json_t *explanation_of(const struct verdict *verdict, const struct variable *variable, size_t choice)
{
    return json_object_get(
        best_at(verdict, design_with(variable, verdict->baseline, choice), verdict->study->target_size), "explanation");
}

/* Why the values from `first` to `last` take the same time. The last knows most, as the first is often "none". */
static void say_reason(struct verdict *verdict, const struct variable *variable, size_t first, size_t last)
{
    const struct knob *knob = variable->knob;
    const char *key = knob->setting;

    if (g_str_has_suffix(knob->name, "-slowdown"))
        key = knob_find(g_str_has_prefix(knob->name, "link") ? "slow-link" : "slow-rank")->setting;
    for (size_t choice = last + 1; key && choice-- > first;) {
        const char *reason = text_of(json_object_get(explanation_of(verdict, variable, choice), "if_unchanged"), key);

        if (*reason) {
            SAY(verdict, ": %s", reason);
            return;
        }
    }

    const json_t *one = variant(verdict, variable, first);
    const json_t *other = variant(verdict, variable, last);
    if (knob->counts && number_of(one, "ranks") == number_of(other, "ranks") &&
        number_of(one, "nodes") == number_of(other, "nodes"))
        SAY(verdict, ": the same %.0f ranks run on the same %.0f nodes", number_of(one, "ranks"),
            number_of(one, "nodes"));
    else if (is_given(explanation_of(verdict, variable, last), "verdict"))
        SAY(verdict, ": %s", text_of(explanation_of(verdict, variable, last), "verdict"));
}

static bool take_same_time(const json_t *design, const json_t *other)
{
    return number_of(design, "time_s") > 0 && number_of(other, "time_s") > 0 && fabs(change_of(design, other)) < SLIGHT;
}

/* Explains the first value that does no more than the one before it, or than the first. */
static void judge_plateau(struct verdict *verdict, const struct variable *variable)
{
    for (size_t choice = 1; choice < variable->count; choice++) {
        const json_t *design = variant(verdict, variable, choice);
        const size_t like = take_same_time(variant(verdict, variable, 0), design) ? 0 : choice - 1;

        if (take_same_time(variant(verdict, variable, like), design)) {
            SAY(verdict, "Going from %s %s to %s changes less than 1%%", variable->knob->name, variable->values[like],
                variable->values[choice]);
            say_reason(verdict, variable, like, choice);
            end_sentence(verdict);
            return;
        }
    }
}

/* Sets the baseline's time beside those with the variable's other values. Returns the largest change, or NaN. */
static double say_values(struct verdict *verdict, const struct variable *variable)
{
    const json_t *baseline = results_design(verdict->results, verdict->baseline);
    double largest = NAN;

    SAY(verdict, "Against %s %s (%s", variable->knob->name,
        variable->values[design_choice(variable, verdict->baseline)], time_in(baseline).text);
    say_deciding_size(verdict);
    SAY(verdict, ")");
    for (size_t choice = 0, said = 0; choice < variable->count; choice++) {
        const json_t *design = variant(verdict, variable, choice);
        const double extra = number_of(design, "cost") - number_of(baseline, "cost");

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
        if (isnan(largest) || weight_of(change_of(baseline, design)) > weight_of(largest))
            largest = change_of(baseline, design);
    }
    return largest;
}

void judge_variable(struct verdict *verdict, const struct variable *variable)
{
    const struct effect anywhere = largest_effect(verdict, variable);

    if (!anywhere.point)
        return;
    if (fabs(anywhere.change) < SLIGHT) {
        SAY(verdict, "Varying %s changes %s", variable->knob->name,
            fabs(anywhere.change) < 1e-6 ? "nothing" : "no time by as much as 1%");
        say_reason(verdict, variable, 0, variable->count - 1);
        end_sentence(verdict);
        return;
    }

    const double at_baseline = say_values(verdict, variable);
    if (fabs(at_baseline) < SLIGHT)
        say_reason(verdict, variable, 0, variable->count - 1);
    if (weight_of(anywhere.change) > weight_of(at_baseline) + 5 * SLIGHT || !(fabs(at_baseline) >= SLIGHT)) {
        g_autofree char *label = point_label(verdict->study, anywhere.point, verdict->study->collectives);

        SAY(verdict, "%s It matters most for %s: ", g_str_has_suffix(verdict->text->str, ".") ? "" : ".", label);
        say_change(verdict, anywhere.change);
    }
    end_sentence(verdict);
    if (fabs(at_baseline) >= SLIGHT)
        judge_plateau(verdict, variable);
}
