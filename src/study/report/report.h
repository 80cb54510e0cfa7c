/* The report of a study: one web page that needs no other file and runs no script. */
#ifndef COLLSIM_STUDY_REPORT_REPORT_H
#define COLLSIM_STUDY_REPORT_REPORT_H

#include "base/error.h"

#include <jansson.h>

/* Takes what results.json holds. The caller frees the page. */
char *report_html(const json_t *json, GError **error);

#endif
