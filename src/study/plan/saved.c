/* Finished runs, each in a file of its own, so that a study can resume. */
#include "base/text_file.h"
#include "study/plan/plan.h"

#include <errno.h>
#include <unistd.h>

/* The name follows from all that the outcome does, so nothing stale is ever found. */
static char *saved_path(const struct plan *plan, const struct run *run)
{
    const struct study *study = plan->study;
    g_autoptr(GString) identity = g_string_new(plan->inputs.fingerprint);

    for (guint i = 0; i < study->variables->len; i++) {
        const struct variable *variable = variable_at(study, i);

        g_string_append_printf(identity, "\n%s=%s", variable->knob->name,
                               variable->values[design_choice(variable, run->design)]);
    }
    g_string_append_printf(identity, "\n%zu %d %s", study->sizes ? g_array_index(study->sizes, size_t, run->size) : 0,
                           study->seed + run->repeat, study->algorithms ? study->algorithms[run->algorithm] : "");

    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
    return g_strdup_printf("%s/runs/%s.json", plan->folder, digest);
}

bool plan_collect(const struct plan *plan, struct run *run)
{
    g_autofree char *path = saved_path(plan, run);
    json_auto_t *saved = json_load_file(path, 0, NULL);

    /* A file that a crash of the machine left damaged is as good as none. */
    if (!run->outcome && (json_is_number(json_object_get(saved, "time_s")) || is_given(saved, "error")))
        run->outcome = json_incref(saved);
    return run->outcome != NULL;
}

bool plan_save(const struct plan *plan, const struct run *run, GError **error)
{
    g_autofree char *path = saved_path(plan, run);

    json_object_set_new(run->outcome, "format", json_integer(STUDY_FORMAT));

    g_autofree char *text = json_dumps(run->outcome, JSON_COMPACT);
    return write_text(path, text, error);
}

static void forget_run(const struct plan *plan, const struct run *run)
{
    g_autofree char *path = saved_path(plan, run);

    unlink(path);
}

void plan_forget(const struct plan *plan)
{
    for (guint i = 0; i < plan->runs->len; i++)
        forget_run(plan, plan_run_at(plan, i));
}

bool plan_resume(struct plan *plan, bool afresh, GError **error)
{
    g_autofree char *folder = g_build_filename(plan->folder, "runs", NULL);

    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0)
        return refuse(error, "cannot write in %s: %s", plan->folder, g_strerror(errno));
    for (guint i = 0; i < plan->runs->len; i++) {
        struct run *run = plan_run_at(plan, i);

        if (plan_collect(plan, run) && (afresh || is_given(run->outcome, "error"))) {
            g_clear_pointer(&run->outcome, json_decref);
            forget_run(plan, run);
        }
    }
    return true;
}
