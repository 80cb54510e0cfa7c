/* Settings whose value is one of a few words. Each list of choices ends with NULL. */
#ifndef COLLSIM_BASE_CHOICES_H
#define COLLSIM_BASE_CHOICES_H

#include "base/settings.h"

/* The word's place among the choices, in any case; -1 after an error that names the key and lists them. */
static inline int word_among(const char *key, const char *word, const char *const *choices, GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;

    g_autofree char *valid = g_strjoinv(" ", (char **)choices);
    refuse(error, "unknown %s '%s'; the valid ones are %s", key, word, valid);
    return -1;
}

static inline int settings_choice(const struct settings *settings, const char *key, const char *const *choices,
                                  GError **error)
{
    return word_among(key, settings_text(settings, key), choices, error);
}

#endif
