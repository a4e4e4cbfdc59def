/* Recursive formatting of JSON values, with long containers truncated. */
#include "cli/base/json_summary.h"

#include "core/json/document.h"

string_buffer json_summary_format(const cJSON *value, int significant_digits) {
    constexpr int MAX_ITEMS = 8;
    if (cJSON_IsNumber(value)) return string_buffer_format("%.*g", significant_digits, value->valuedouble);
    if (!cJSON_IsArray(value) && !cJSON_IsObject(value))
        return string_buffer_format("%s", json_describe_value(value).text);
    string_buffer items = {""};
    const cJSON *item = value->child;
    for (int i = 0; item && i < MAX_ITEMS; i++, item = item->next)
        string_buffer_append(&items, ", ", "%s%s%s", item->string ? item->string : "", item->string ? ": " : "",
                             json_summary_format(item, significant_digits).text);
    if (item) string_buffer_append(&items, ", ", "...");
    return string_buffer_format(cJSON_IsArray(value) ? "[%s]" : "{%s}", items.text);
}
