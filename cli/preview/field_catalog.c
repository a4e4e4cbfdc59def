/* Converts field types and descriptors to JSON, recursively. */
#include "cli/preview/field_catalog.h"

#include "cli/preview/override_guard.h"
#include "core/json/field_reader.h"
#include "core/scenario/spec.h"
#include "core/snapshot/json_builder.h"
#include "core/weather/presets.h"

static const char *const kind_names[] = {
    [FIELD_BOOL] = "bool",     [FIELD_INTEGER] = "integer", [FIELD_NUMBER] = "number", [FIELD_FRACTION] = "number",
    [FIELD_STRING] = "string", [FIELD_COLOR] = "color",     [FIELD_ENUM] = "enum",     [FIELD_TUPLE] = "tuple",
    [FIELD_OBJECT] = "object", [FIELD_LIST] = "list",       [FIELD_MAP] = "map"};

static cJSON *describe_type(const field_type *type);

static bool is_editable(const field_type *type) {
    return !override_guard_forbids_type(type) && (!type->item_type || is_editable(type->item_type));
}

static void append_field(cJSON *fields, const field_descriptor *field) {
    cJSON *entry = json_builder_append_object(fields);
    cJSON_AddStringToObject(entry, "key", field_get_key(field));
    cJSON_AddStringToObject(entry, "help", field->help);
    cJSON_AddNumberToObject(entry, "min", field->min);
    cJSON_AddNumberToObject(entry, "max", field->max);
    if (field->default_json) cJSON_AddRawToObject(entry, "default", field->default_json);
    cJSON_AddItemToObject(entry, "type", describe_type(field->type));
}

static cJSON *describe_type(const field_type *type) {
    cJSON *description = cJSON_CreateObject();
    cJSON_AddStringToObject(description, "kind", kind_names[type->kind]);
    if (type->syntax) cJSON_AddStringToObject(description, "syntax", type->syntax);
    if (type->item_type) cJSON_AddItemToObject(description, "item", describe_type(type->item_type));
    if (type->enum_names) {
        cJSON *choices = cJSON_AddArrayToObject(description, "choices");
        for (int i = 0; type->enum_names[i]; i++)
            cJSON_AddItemToArray(choices, json_builder_create_enum_value(type->enum_names[i]));
    }
    if (!type->fields) return description;
    cJSON *fields = cJSON_AddArrayToObject(description, "fields");
    for (const field_descriptor *field = type->fields; field->key; field++) {
        const bool has_role = field_find_descriptor(type, field_get_key(field)) == field;
        if (has_role && is_editable(field->type)) append_field(fields, field);
    }
    return description;
}

cJSON *field_catalog_create(void) {
    cJSON *catalog = cJSON_CreateObject();
    cJSON_AddItemToObject(catalog, "scenario", describe_type(&scenario_spec_type));
    cJSON *presets = cJSON_CreateStringArray(weather_kind_names, WEATHER_BUILTIN_COUNT);
    for (int i = 0; i < TIME_OF_DAY_COUNT; i++) cJSON_AddItemToArray(presets, cJSON_CreateString(time_of_day_names[i]));
    cJSON_AddItemToObject(catalog, "presets", presets);
    return catalog;
}
