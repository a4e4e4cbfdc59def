/* Round-trip number formatting: 15 significant digits if they suffice, and otherwise 17. */
#include "core/json/exact_copy.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static cJSON *create_exact_number(double value) {
    if (isinf(value)) return cJSON_CreateRaw(value > 0 ? "1e999" : "-1e999");
    char text[sizeof "-1.2345678901234567e-308"];
    snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, nullptr) != value) snprintf(text, sizeof text, "%.17g", value);
    char *decimal_comma = strchr(text, ','); /* From the host program's locale. */
    if (decimal_comma) *decimal_comma = '.';
    return cJSON_CreateRaw(text);
}

cJSON *json_copy_exact(const cJSON *value) {
    if (cJSON_IsNumber(value)) return create_exact_number(value->valuedouble);
    cJSON *copy = cJSON_Duplicate(value, false);
    for (const cJSON *child = value->child; child; child = child->next) {
        if (cJSON_IsObject(value)) {
            cJSON_AddItemToObject(copy, child->string, json_copy_exact(child));
        } else {
            cJSON_AddItemToArray(copy, json_copy_exact(child));
        }
    }
    return copy;
}

const char *json_print_exact(const cJSON *value, mem_arena *arena) {
    cJSON *copy = json_copy_exact(value);
    char *text = cJSON_PrintUnformatted(copy);
    if (!text) mem_fail();
    const char *result = arena_copy_string(arena, text);
    cJSON_free(text);
    cJSON_Delete(copy);
    return result;
}
