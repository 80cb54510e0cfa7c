/* The simulator's one error convention: a GError whose code is the exit status that it leads to. */
#ifndef COLLSIM_BASE_ERROR_H
#define COLLSIM_BASE_ERROR_H

#include <glib.h>
#include <stdbool.h>

G_BEGIN_DECLS

enum exit_status {
    STATUS_FAILURE = 1,
    STATUS_BAD_INPUT = 2,
    STATUS_DEADLOCK = 3,
    STATUS_SIGNAL_BASE = 128,
};

/* Both set *error unless it is set already, and return false so that callers can `return refuse(...)`. */
bool fail(GError **error, int status, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Puts the name of a setting, an option or an attribute in front of *error, and returns false. */
bool blame_key(const char *key, GError **error);

/* Prints a line on standard error, after the program's name. */
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints the error and returns its exit status. */
int report_error(const GError *error);

G_END_DECLS

#endif
