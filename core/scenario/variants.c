/* Validates `variants`, and enumerates its combinations as the digits of a mixed-radix number. */
#include "core/scenario/variants.h"

#include "core/base/string_util.h"
#include "core/json/accessors.h"
#include "core/json/field_reader.h"
#include "core/scenario/scenario_document.h"
#include "core/scenario/variant_name.h"

static constexpr int MAX_AXES = 16;
static constexpr size_t MAX_NAME_LENGTH = 255; /* That of a file name. */

/* Checks the components of the key of `member` that the field tables determine. */
static bool check_path(const json_document *document, const cJSON *member, mem_arena *arena, error_info *error) {
    const char *message = scenario_check_override_path(member->string);
    if (message) return json_report_error(document, member, error, "%s", message);
    char *remainder = arena_copy_string(arena, member->string);
    for (const field_type *type = &scenario_spec_type; type && remainder;) {
        const char *key = strsep(&remainder, ".");
        const field_type *member_type = field_find_member_type(type, key);
        if (!member_type && type->kind == FIELD_OBJECT)
            return field_reader_report_unknown_key(&(field_reader){.document = document, .error = error}, type, member,
                                                   key);
        type = member_type;
    }
    return true;
}

static bool read_values(variant_axis *axis, const json_document *document, mem_arena *arena, error_info *error) {
    axis->values = ARENA_NEW(arena, variant_value, cJSON_GetArraySize(axis->member));
    bool is_valid = true;
    for (const cJSON *node = axis->member->child; node; node = node->next, axis->value_count++) {
        const char *name = arena_copy_string(arena, variant_name_format(axis->path, node).text);
        axis->values[axis->value_count] = (variant_value){node, name};
        for (int i = 0; i < axis->value_count; i++)
            if (strcmp(axis->values[i].name, name) == 0)
                is_valid = json_report_error(document, node, error,
                                             "an earlier value has the same name, %s; remove one of the two", name);
    }
    return is_valid;
}

static bool read_axis(variant_table *table, const json_document *document, const cJSON *member, error_info *error) {
    if (!cJSON_IsArray(member) || !member->child)
        return json_report_error(document, member, error, "expected a list of one or more values, found %s",
                                 json_describe_value(member).text);
    variant_axis axis = {.path = member->string, .member = member};
    const bool is_path_valid = check_path(document, member, &table->arena, error);
    const bool are_values_valid = read_values(&axis, document, &table->arena, error);
    VEC_PUSH(table->axes, axis);
    return is_path_valid && are_values_valid;
}

/* Returns the number of combinations, or 0 after an error. It runs first, and bounds the work of the other checks. */
static int count_combinations(const json_document *document, const cJSON *variants, error_info *error) {
    double count = 1;
    int axis_count = 0;
    for (const cJSON *member = variants->child; member; member = member->next) {
        if (cJSON_IsArray(member) && member->child) count *= cJSON_GetArraySize(member);
        if (!field_is_description(member)) axis_count++;
    }
    if (axis_count > MAX_AXES) {
        json_report_error(document, variants, error, "%d paths are over the limit of %d", axis_count, MAX_AXES);
    } else if (count > MAX_VARIANTS) {
        json_report_error(document, variants, error, "%.15g combinations are over the limit of %d", count,
                          MAX_VARIANTS);
    } else {
        return (int)count;
    }
    return 0;
}

static bool check_name_length(const variant_table *table, const json_document *document, const cJSON *variants,
                              error_info *error) {
    size_t length = (size_t)table->axes.count - 1;
    for (int i = 0; i < table->axes.count; i++) {
        const variant_axis *axis = &table->axes.items[i];
        size_t max_length = 0;
        for (int value = 0; value < axis->value_count; value++)
            max_length = MAX(max_length, strlen(axis->values[value].name));
        length += max_length;
    }
    return length <= MAX_NAME_LENGTH ||
           json_report_error(document, variants, error,
                             "a variant's name has %zu characters, which is over the limit of %zu; vary fewer paths",
                             length, MAX_NAME_LENGTH);
}

bool variant_table_read(variant_table *table, const json_document *document, error_info *error) {
    *table = (variant_table){};
    const cJSON *variants = json_get_member(document->root, "variants");
    if (!variants) return true;
    if (!cJSON_IsObject(variants))
        return json_report_error(document, variants, error,
                                 "expected an object such as {\"fog.radius\": [3, 5]}, found %s",
                                 json_describe_value(variants).text);
    const int count = count_combinations(document, variants, error);
    if (count == 0) return false;
    bool is_valid = true;
    for (const cJSON *member = variants->child; member; member = member->next)
        if (!field_is_description(member) || !cJSON_IsString(member))
            is_valid &= read_axis(table, document, member, error);
    if (!is_valid || table->axes.count == 0) return is_valid;
    if (!check_name_length(table, document, variants, error)) return false;
    VEC_SORT(table->axes, string_compare_indirect);
    table->count = count;
    return true;
}

void variant_table_free(variant_table *table) {
    mem_free(table->axes.items);
    arena_free(&table->arena);
}

const variant_value *variant_table_get_value(const variant_table *table, int index, int axis) {
    for (int i = axis + 1; i < table->axes.count; i++) index /= table->axes.items[i].value_count;
    return &table->axes.items[axis].values[index % table->axes.items[axis].value_count];
}

string_buffer variant_table_format_name(const variant_table *table, int index) {
    string_buffer name = {};
    for (int axis = 0; axis < table->axes.count; axis++)
        string_buffer_append(&name, ",", "%s", variant_table_get_value(table, index, axis)->name);
    return name;
}

int variant_table_find(const variant_table *table, const char *selector, const char *path, error_info *error) {
    int match_count = 0, first_match = 0;
    for (int i = table->count - 1; i >= 0; i--) {
        if (!variant_matches_selector(variant_table_format_name(table, i).text, selector)) continue;
        first_match = i;
        match_count++;
    }
    if (match_count == 1) return first_match;
    if (table->count == 0) {
        error_set(error, ERROR_INPUT, "%s: --variant %.255s: the scenario has no \"variants\"", path, selector);
    } else {
        error_set(error, ERROR_INPUT, "%s: --variant %.255s matches %d of %s; expected one name, such as %s", path,
                  selector, match_count, string_buffer_format_count(table->count, "variant").text,
                  variant_table_format_name(table, first_match).text);
    }
    return -1;
}

static bool has_component(const char *name, const char *component, size_t length) {
    for (;; name++) {
        const size_t name_length = strcspn(name, ",");
        if (name_length == length && strncmp(name, component, length) == 0) return true;
        name += name_length;
        if (!*name) return false;
    }
}

bool variant_matches_selector(const char *name, const char *selector) {
    selector += path_get_base_directory_length(selector, "");
    if (strcmp(selector, VARIANT_SELECTOR_ALL) == 0) return true;
    for (;; selector++) {
        const size_t length = strcspn(selector, ",");
        if (!has_component(name, selector, length)) return false;
        selector += length;
        if (!*selector) return true;
    }
}
