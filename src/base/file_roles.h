/* Keeps a command from writing over a file that it reads. text_file.h does this for every file that passes through it.
 */
#ifndef COLLSIM_BASE_FILE_ROLES_H
#define COLLSIM_BASE_FILE_ROLES_H

#include "base/error.h"

/* Each refuses a regular file that already has the other role, under any of its names. */
bool claim_input(const char *path, GError **error);
bool claim_output(const char *path, GError **error);

/* Lets the file have both roles, for a command that updates it. */
void may_replace(const char *path);

/* Whether both lead to one regular file, present or not. Either may be NULL. */
bool is_same_file(const char *path, const char *other);

/* The regular file, present or not, at the end of the path's symbolic links. NULL for -, a device, a pipe or a
 * descriptor that is open already, none of which can be replaced. */
char *file_to_replace(const char *path);

#endif
