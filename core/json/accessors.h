/* Null-safe accessors for unvalidated JSON. Each returns null, "" or NaN if the member is missing or has another type.
 */
#pragma once

#include <cjson/cJSON.h>

static inline const cJSON *json_get_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : nullptr;
}

static inline const char *json_get_string(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(json_get_member(object, key));
    return text ? text : "";
}

static inline double json_get_number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(json_get_member(object, key));
}

/* Returns the first item of `array` whose member `key` equals `number`. */
static inline const cJSON *json_find_item(const cJSON *array, const char *key, double number) {
    const cJSON *item = array ? array->child : nullptr;
    while (item && json_get_number(item, key) != number) item = item->next;
    return item;
}
