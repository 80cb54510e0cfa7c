/* A verdict being written, for the two files that write one. */
#ifndef COLLSIM_STUDY_PLAN_VERDICT_H
#define COLLSIM_STUDY_PLAN_VERDICT_H

#include "study/plan/results.h"
#include "study/report/readable.h"

/* A change of time below this counts as none. */
#define SLIGHT 0.01

struct verdict {
    const struct study *study;
    const struct results *results;
    size_t baseline;     /* with the collective that is being judged */
    const char *subject; /* that collective, if the study has several; else NULL */
    json_t *sentences;
    GString *text; /* of the sentence being written */
};

#define SAY(verdict, ...) g_string_append_printf((verdict)->text, __VA_ARGS__)

static inline void end_sentence(struct verdict *verdict)
{
    if (!g_str_has_suffix(verdict->text->str, "."))
        SAY(verdict, ".");
    if (verdict->subject) {
        verdict->text->str[0] = g_ascii_tolower(verdict->text->str[0]);
        g_string_prepend(g_string_prepend(verdict->text, ": "), verdict->subject);
    }
    json_array_append_new(verdict->sentences, json_of_text(verdict->text->str));
    g_string_truncate(verdict->text, 0);
}

static inline const json_t *best_at(const struct verdict *verdict, size_t design, guint size)
{
    return results_winner(verdict->results, design, size);
}

static inline struct readable time_in(const json_t *object)
{
    return readable(number_of(object, "time_s"), SECONDS);
}

static inline struct readable size_at(const struct study *study, guint size)
{
    return readable((double)g_array_index(study->sizes, size_t, size), BYTES);
}

static inline void say_deciding_size(struct verdict *verdict)
{
    if (study_size_count(verdict->study) > 1)
        SAY(verdict, " at %s", size_at(verdict->study, verdict->study->target_size).text);
}

static inline void say_cost(struct verdict *verdict, double cost)
{
    const char *currency = verdict->study->currency;

    SAY(verdict, "%s%s%s", readable(cost, PLAIN_NUMBER).text, *currency ? " " : "", currency);
}

/* Adds the sentences on what the variable's values change, and why where they do not. */
void judge_variable(struct verdict *verdict, const struct variable *variable);

#endif
