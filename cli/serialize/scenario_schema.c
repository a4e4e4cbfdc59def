/* Converts field descriptors to JSON Schema draft 7. The schema accepts every valid scenario. Constraints that involve
 * several keys, or a file, are checked only by the loader. */
#include "cli/serialize/scenario_schema.h"

#include "core/base/string_buffer.h"
#include "core/json/field_reader.h"
#include "core/scenario/spec.h"
#include "core/snapshot/json_builder.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* `is_merged` is true outside lists, where a file that has `extends` may remove or omit an inherited member. */
static cJSON *make_value_schema(const field_descriptor *field, const field_type *type, bool is_merged);

static cJSON *make_type_schema(const char *name) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddStringToObject(schema, "type", name);
    return schema;
}

static cJSON *make_pattern_schema(const char *pattern) {
    cJSON *schema = make_type_schema("string");
    cJSON_AddStringToObject(schema, "pattern", pattern);
    return schema;
}

static cJSON *make_any_of(cJSON *first, cJSON *second) {
    cJSON *schema = cJSON_CreateObject(), *alternatives = cJSON_AddArrayToObject(schema, "anyOf");
    cJSON_AddItemToArray(alternatives, first);
    cJSON_AddItemToArray(alternatives, second);
    return schema;
}

/* Editors offer the names in the `enum`. The pattern lets any letter case pass, for which JSON Schema has no flag. */
static cJSON *make_enum_schema(const char *const *names) {
    cJSON *enum_schema = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(enum_schema, "enum");
    char *pattern = nullptr;
    size_t size = 0;
    FILE *out = open_memstream(&pattern, &size);
    for (int i = 0; names[i]; i++) {
        cJSON_AddItemToArray(list, json_builder_create_enum_value(names[i]));
        fputs(i ? "|" : "^(", out);
        for (const char *character = names[i]; *character; character++) {
            if (isalpha(*character)) {
                fprintf(out, "[%c%c]", *character, toupper(*character));
            } else {
                fputc(*character, out);
            }
        }
    }
    fputs(")$", out);
    fclose(out);
    cJSON *schema = make_any_of(enum_schema, make_pattern_schema(pattern));
    free(pattern);
    return schema;
}

static cJSON *make_number_schema(const field_descriptor *field, const field_type *type) {
    cJSON *schema = make_type_schema(type->kind == FIELD_INTEGER ? "integer" : "number");
    json_builder_add_exact_number(schema, "minimum", field->min);
    json_builder_add_exact_number(schema, "maximum", field->max);
    return schema;
}

static cJSON *make_array_schema(const field_descriptor *field, const field_type *type) {
    cJSON *schema = make_type_schema("array");
    cJSON_AddItemToObject(schema, "items", make_value_schema(field, type->item_type, false));
    if (type->kind == FIELD_LIST) return schema;
    const int count = (int)(type->size / type->item_type->size);
    cJSON_AddNumberToObject(schema, "minItems", type->shorthand == FIELD_SHORTHAND_GROUND_POINT ? count - 1 : count);
    cJSON_AddNumberToObject(schema, "maxItems", count);
    return schema;
}

static cJSON *add_description(cJSON *schema, const char *help) {
    cJSON_AddStringToObject(schema, "description", help);
    return schema;
}

/* Returns an object schema that allows no additional properties, and so far has only `description`. */
static cJSON *make_closed_object(void) {
    cJSON *schema = make_type_schema("object");
    cJSON_AddItemToObject(cJSON_AddObjectToObject(schema, "properties"), "description",
                          add_description(make_type_schema("string"), "A note; fogsim ignores it."));
    cJSON_AddFalseToObject(schema, "additionalProperties");
    return schema;
}

static cJSON *make_map_schema(cJSON *entry) {
    cJSON *schema = make_type_schema("object");
    /* `description` is either a comment or an entry of that name. */
    cJSON_AddTrueToObject(cJSON_AddObjectToObject(schema, "properties"), "description");
    cJSON_AddItemToObject(schema, "additionalProperties", entry);
    return schema;
}

static cJSON *add_bool_alternative(const field_type *type, cJSON *schema) {
    return type->accepts_bool ? make_any_of(make_type_schema("boolean"), schema) : schema;
}

static cJSON *make_patch_schema(const field_descriptor *field, const field_type *type);

/* Adds `path`, a key of an event's `set`. A * matches any name, and makes the path a pattern property. */
static void add_patch_path(cJSON *schema, const char *path, cJSON *path_schema) {
    if (!strchr(path, '*')) {
        cJSON_AddItemToObject(cJSON_GetObjectItem(schema, "properties"), path, path_schema);
        return;
    }
    string_buffer pattern = string_buffer_format("^");
    for (const char *character = path; *character; character++) {
        if (*character == '*') {
            string_buffer_append(&pattern, "", "[^.]+");
        } else {
            string_buffer_append(&pattern, "", "%s%c", *character == '.' ? "\\" : "", *character);
        }
    }
    if (!cJSON_HasObjectItem(schema, "patternProperties")) cJSON_AddObjectToObject(schema, "patternProperties");
    /* A lone * must not match `description`. */
    cJSON_AddItemToObject(cJSON_GetObjectItem(schema, "patternProperties"),
                          strcmp(path, "*") == 0 ? "^(?!description$)[^.]+$"
                                                 : string_buffer_format("%s$", pattern.text).text,
                          path_schema);
}

/* Adds every mutable path into a value of `type`. `prefix` is the path of that value: empty, or ending with a dot. */
static void add_patch_paths(cJSON *schema, const char *prefix, const field_descriptor *owner, const field_type *type) {
    if (type->kind == FIELD_MAP && !owner->is_mutable) return;
    const field_descriptor entry[] = {{.key = "*", .type = type->item_type, .help = owner->help, .is_mutable = true},
                                      {}};
    for (const field_descriptor *field = type->kind == FIELD_MAP ? entry : type->fields; field && field->key; field++) {
        const string_buffer path = string_buffer_format("%s%s", prefix, field_get_key(field));
        if (field->is_mutable)
            add_patch_path(schema, path.text, add_description(make_patch_schema(field, field->type), field->help));
        add_patch_paths(schema, string_buffer_format("%s.", path.text).text, field, field->type);
    }
}

static cJSON *make_patch_schema(const field_descriptor *field, const field_type *type) {
    if (type->kind != FIELD_OBJECT && type->kind != FIELD_MAP) return make_value_schema(field, type, false);
    cJSON *schema = make_closed_object();
    add_patch_paths(schema, "", field, type);
    return add_bool_alternative(type, schema);
}

/* A list of types gives more specific errors in editors than `anyOf` does. */
static cJSON *add_null_alternative(cJSON *schema) {
    const char *type_names[] = {cJSON_GetStringValue(cJSON_GetObjectItem(schema, "type")), "null"};
    if (!type_names[0]) return make_any_of(schema, make_type_schema("null"));
    cJSON_ReplaceItemInObject(schema, "type", cJSON_CreateStringArray(type_names, COUNT_OF(type_names)));
    return schema;
}

static cJSON *make_member_schema(const field_descriptor *field, const field_type *type, bool is_merged) {
    cJSON *schema = make_value_schema(field, type, is_merged);
    return is_merged && !type->null_is_infinite ? add_null_alternative(schema) : schema;
}

static void add_required_key(cJSON *schema, const field_descriptor *field) {
    if (!cJSON_HasObjectItem(schema, "required")) cJSON_AddArrayToObject(schema, "required");
    cJSON_AddItemToArray(cJSON_GetObjectItem(schema, "required"), cJSON_CreateString(field_get_key(field)));
}

static cJSON *make_object_schema(const field_type *type, bool is_merged) {
    cJSON *schema = make_closed_object(), *properties = cJSON_GetObjectItem(schema, "properties");
    for (const field_descriptor *field = type->fields; field->key; field++) {
        if (field_find_descriptor(type, field_get_key(field)) != field) continue;
        const bool is_patch = field->type->kind == FIELD_JSON && strcmp(field->key, "set") == 0;
        cJSON *member = is_patch ? make_patch_schema(field, &scenario_spec_type)
                                 : make_member_schema(field, field->type, is_merged);
        cJSON_AddItemToObject(properties, field_get_key(field), add_description(member, field->help));
        if (field->default_json) cJSON_AddRawToObject(member, "default", field->default_json);
        if (field->is_required && !is_merged) add_required_key(schema, field);
    }
    return schema;
}

static cJSON *make_primary_schema(const field_descriptor *field, const field_type *type, bool is_merged) {
    switch (type->kind) {
    case FIELD_BOOL: return make_type_schema("boolean");
    case FIELD_INTEGER:
    case FIELD_NUMBER: return make_number_schema(field, type);
    case FIELD_FRACTION:
        return make_any_of(make_number_schema(field, type), make_pattern_schema("^[0-9.eE+ -]+(/[0-9.eE+ -]+)?$"));
    case FIELD_STRING: return make_type_schema("string");
    case FIELD_COLOR: return make_pattern_schema("^#[0-9a-fA-F]{6}$");
    case FIELD_ENUM: return make_enum_schema(type->enum_names);
    case FIELD_TUPLE:
    case FIELD_LIST: return make_array_schema(field, type);
    case FIELD_OBJECT: return make_object_schema(type, is_merged);
    case FIELD_MAP: return make_map_schema(make_member_schema(field, type->item_type, is_merged));
    case FIELD_JSON: break;
    }
    return cJSON_CreateObject();
}

static cJSON *make_value_schema(const field_descriptor *field, const field_type *type, bool is_merged) {
    cJSON *schema = add_bool_alternative(type, make_primary_schema(field, type, is_merged));
    if (type->accepts_file) schema = make_any_of(schema, make_pattern_schema("\\."));
    if (type->shorthand == FIELD_SHORTHAND_SCALAR)
        schema = make_any_of(schema, make_primary_schema(field, type->item_type, false));
    if (type->null_is_infinite) schema = make_any_of(schema, make_type_schema("null"));
    if (type->keyword) schema = make_any_of(schema, make_enum_schema((const char *const[]){type->keyword, nullptr}));
    if (type->name_description) schema = make_any_of(schema, make_type_schema("string"));
    if (type->accepts_name_list) {
        cJSON *names = make_type_schema("array");
        cJSON_AddItemToObject(names, "items", make_type_schema("string"));
        schema = make_any_of(schema, names);
    }
    if (type->object_type) schema = make_any_of(schema, make_object_schema(type->object_type, false));
    return schema;
}

static cJSON *make_non_null_schema(void) {
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddItemToObject(schema, "not", make_type_schema("null"));
    return schema;
}

/* Returns the constraints that `is_merged` omits for a value of `type`: no null for a member, and its required keys. */
static cJSON *make_unmerged_constraints(const field_type *type) {
    if (type->null_is_infinite) return cJSON_CreateTrue();
    cJSON *schema = make_non_null_schema();
    if (!field_type_has_members(type)) return schema;
    cJSON *properties = cJSON_AddObjectToObject(schema, "properties");
    cJSON_AddItemToObject(schema, "additionalProperties",
                          type->kind == FIELD_MAP ? make_unmerged_constraints(type->item_type)
                                                  : make_non_null_schema());
    for (const field_descriptor *field = type->fields; field && field->key; field++) {
        if (field_find_descriptor(type, field_get_key(field)) != field) continue;
        if (field->is_required) add_required_key(schema, field);
        if (field->type->null_is_infinite || field_type_has_members(field->type))
            cJSON_AddItemToObject(properties, field_get_key(field), make_unmerged_constraints(field->type));
    }
    return schema;
}

/* Without `extends` nothing is merged. With it, the keys that are read before the merge are not. */
static void add_extends_condition(cJSON *schema) {
    static const char *const unmerged_keys[] = {"extends", "variants"};
    cJSON_AddRawToObject(schema, "if", "{\"required\": [\"extends\"]}");
    cJSON *properties = cJSON_AddObjectToObject(cJSON_AddObjectToObject(schema, "then"), "properties");
    for (int i = 0; i < COUNT_OF(unmerged_keys); i++)
        cJSON_AddItemToObject(properties, unmerged_keys[i],
                              make_unmerged_constraints(field_find_member_type(&scenario_spec_type, unmerged_keys[i])));
    cJSON_AddItemToObject(schema, "else", make_unmerged_constraints(&scenario_spec_type));
}

char *scenario_schema_generate_json(void) {
    cJSON *schema = make_object_schema(&scenario_spec_type, true);
    add_extends_condition(schema);
    cJSON_AddStringToObject(schema, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(schema, "title",
                            string_buffer_format("A fogsim scenario, format version %d", SCENARIO_VERSION).text);
    char *text = cJSON_Print(schema);
    cJSON_Delete(schema);
    const size_t size = strlen(text);
    char *line = memcpy(MEM_NEW(char, size + 2), text, size);
    line[size] = '\n';
    cJSON_free(text);
    return line;
}
