/* Runs a study as a Slurm job array. The tasks save their runs in the study's folder, which all nodes must share. */
#ifndef COLLSIM_STUDY_PLAN_SLURM_H
#define COLLSIM_STUDY_PLAN_SLURM_H

#include "study/plan/plan.h"

/* Submits the pending runs, and waits until each has an outcome. `most_tasks` may be 0. `options` are for sbatch. */
bool slurm_submit(struct plan *plan, int most_tasks, char *const *options, GError **error);

/* In a task of the array: does its share of the runs that `list_path` names. */
bool slurm_run_task(struct plan *plan, const char *list_path, GError **error);

#endif
