/* Reads the members of JSON objects. One that is missing or null, as in an object that is NULL, gives "", 0 or false.
 */
#ifndef COLLSIM_STUDY_JSON_FIELDS_H
#define COLLSIM_STUDY_JSON_FIELDS_H

#include <jansson.h>
#include <stdbool.h>

static inline const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text ? text : "";
}

static inline double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline bool flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline bool is_given(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);

    return value && !json_is_null(value);
}

#endif
