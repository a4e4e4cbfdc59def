/* Helpers that add numbers, hashes and arrays to cJSON trees. */
#include "core/snapshot/json_builder.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void json_builder_add_exact_number(cJSON *object, const char *key, double value) {
    char text[sizeof "-1.2345678901234567e-308"];
    snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, nullptr) != value) snprintf(text, sizeof text, "%.17g", value);
    cJSON_AddRawToObject(object, key, text);
}

void json_builder_add_hash(cJSON *object, const char *key, uint64_t hash) {
    char text[sizeof "0123456789abcdef"];
    snprintf(text, sizeof text, "%016" PRIx64, hash);
    cJSON_AddStringToObject(object, key, text);
}

void json_builder_add_numbers(cJSON *object, const char *key, const double *numbers, int count) {
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray(numbers, count));
}

static constexpr int FIXED_DECIMAL_COUNT = 6;
static constexpr double FIXED_SCALE = 1e6;
static constexpr int MAX_FIXED_LENGTH = 24;

/* Writes `units` / FIXED_SCALE without trailing zeros, and returns the end of the text. */
static char *write_fixed(char *text, int64_t units) {
    char digits[MAX_FIXED_LENGTH];
    int count = 0, zero_count = 0;
    for (int64_t remainder = llabs(units); remainder > 0 || count <= FIXED_DECIMAL_COUNT; remainder /= 10)
        digits[count++] = (char)('0' + remainder % 10);
    while (zero_count < FIXED_DECIMAL_COUNT && digits[zero_count] == '0') zero_count++;
    if (units < 0) *text++ = '-';
    for (int i = count - 1; i >= zero_count; i--) {
        if (i == FIXED_DECIMAL_COUNT - 1) *text++ = '.';
        *text++ = digits[i];
    }
    return text;
}

void json_builder_add_fixed(cJSON *object, const char *key, const double *numbers, int count, bool is_raw) {
    double rounded[JSON_BUILDER_MAX_FIXED_COUNT] = {};
    char text[JSON_BUILDER_MAX_FIXED_COUNT * MAX_FIXED_LENGTH] = "[";
    char *end = count > 1 ? text + 1 : text;
    for (int i = 0; i < count; i++) {
        const int64_t units = llround(numbers[i] * FIXED_SCALE);
        rounded[i] = (double)units / FIXED_SCALE;
        end = write_fixed(end, units);
        if (count > 1) *end++ = i + 1 < count ? ',' : ']';
    }
    if (is_raw) {
        cJSON_AddRawToObject(object, key, text);
    } else if (count > 1) {
        json_builder_add_numbers(object, key, rounded, count);
    } else {
        cJSON_AddNumberToObject(object, key, rounded[0]);
    }
}

void json_builder_add_strings(cJSON *object, const char *key, const char *const *strings, int count) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (int i = 0; i < count; i++) cJSON_AddItemToArray(list, cJSON_CreateString(strings[i]));
}

cJSON *json_builder_append_object(cJSON *array) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(array, item);
    return item;
}

cJSON *json_builder_create_enum_value(const char *name) {
    cJSON *literal = cJSON_Parse(name);
    return literal ? literal : cJSON_CreateString(name);
}

cJSON *json_builder_copy_round_trip(const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    cJSON *copy = cJSON_Parse(text);
    cJSON_free(text);
    return copy;
}
