/* Constructors for JSON values that take several cJSON calls. */
#pragma once

#include <cjson/cJSON.h>
#include <stdint.h>

/* Adds `value` as text that parses to the same double, which cJSON's printer does not guarantee. */
void json_builder_add_exact_number(cJSON *object, const char *key, double value);
void json_builder_add_hash(cJSON *object, const char *key, uint64_t hash);
void json_builder_add_numbers(cJSON *object, const char *key, const double *numbers, int count);
void json_builder_add_strings(cJSON *object, const char *key, const char *const *strings, int count);
/* Appends an empty object to `array`, and returns it. */
cJSON *json_builder_append_object(cJSON *array);

/* Returns the JSON for an enum `name`: a boolean for "true" and "false", and otherwise a string. */
cJSON *json_builder_create_enum_value(const char *name);

/* Returns a copy of `value` as it reads back from printed JSON: numbers are rounded, and raw text is parsed. */
cJSON *json_builder_copy_round_trip(const cJSON *value);

constexpr int JSON_BUILDER_MAX_FIXED_COUNT = 4;

/* Adds `count` numbers under 1e12, rounded to 6 decimals: a list, or a number if `count` is 1. With `is_raw`, it adds
 * their text instead, which prints several times faster. */
void json_builder_add_fixed(cJSON *object, const char *key, const double *numbers, int count, bool is_raw);
