/* Conversion of JSON leaves to C values, by field_value_kind. */
#include "core/json/value_reader.h"

#include "core/base/string_util.h"
#include "core/json/exact_copy.h"
#include "core/json/unknown_name.h"
#include "core/math/color.h"

#include <math.h>
#include <string.h>

bool value_reader_report_expected(const field_reader *reader, const cJSON *node, const char *expected) {
    return json_report_error(reader->document, node, reader->error, "expected %s, found %s", expected,
                             json_describe_value(node).text);
}

string_buffer field_describe_alternatives(const field_type *type) {
    string_buffer description = {};
    if (type->keyword) string_buffer_append(&description, "", ", or \"%s\"", type->keyword);
    const char *other_form = type->object_type ? type->object_type->syntax : type->name_description;
    if (other_form) string_buffer_append(&description, "", ", or %s", other_form);
    return description;
}

bool value_reader_report_expected_syntax(const field_reader *reader, const cJSON *node, const field_type *type,
                                         const char *expected) {
    const string_buffer forms = string_buffer_format("%s%s", expected, field_describe_alternatives(type).text);
    return value_reader_report_expected(reader, node, forms.text);
}

bool value_reader_check_string(const field_reader *reader, const cJSON *node) {
    return cJSON_IsString(node) || value_reader_report_expected(reader, node, "a string in double quotes");
}

double field_parse_fraction(const char *text) {
    if (text[strspn(text, "0123456789.eE+-/ ")]) return (double)NAN;
    char *end;
    double value = strtod(text, &end);
    if (end == text) return (double)NAN;
    end += strspn(end, " ");
    if (*end == '/') value /= strtod(end + 1, &end);
    return end[strspn(end, " ")] ? (double)NAN : value;
}

static bool report_invalid_number(const field_reader *reader, const field_descriptor *field, const field_type *type,
                                  const cJSON *node) {
    const char *noun = "a number";
    if (type->kind == FIELD_INTEGER) noun = "an integer";
    if (type->kind == FIELD_FRACTION) noun = "a number or a fraction such as \"1/60\",";
    if (type->accepts_bool) noun = "true, false or a number";
    const bool is_quoted_number =
        type->kind != FIELD_FRACTION && cJSON_IsString(node) && !isnan(field_parse_fraction(node->valuestring));
    const string_buffer expected = string_buffer_format("%s from %.16g to %.16g%s", noun, field->min, field->max,
                                                        is_quoted_number ? " without quotes" : "");
    return value_reader_report_expected_syntax(reader, node, type, expected.text);
}

static bool read_number(const field_reader *reader, const field_descriptor *field, const field_type *type,
                        const cJSON *node, void *out) {
    if (type->null_is_infinite && cJSON_IsNull(node)) {
        *(double *)out = INFINITY;
        return true;
    }
    double value = cJSON_IsNumber(node) ? node->valuedouble : (double)NAN; /* NaN is outside every range. */
    if (type->kind == FIELD_FRACTION && cJSON_IsString(node)) value = field_parse_fraction(node->valuestring);
    if (type->accepts_bool && cJSON_IsBool(node)) value = cJSON_IsTrue(node) ? type->true_value : 0;
    const bool is_integer = type->kind == FIELD_INTEGER;
    const bool is_in_range = value >= field->min && value <= field->max;
    if (!is_in_range || (is_integer && value != floor(value))) return report_invalid_number(reader, field, type, node);
    if (!is_integer) {
        *(double *)out = value;
    } else if (type->size == sizeof(int64_t)) {
        *(int64_t *)out = (int64_t)value;
    } else {
        *(int *)out = (int)value;
    }
    return true;
}

static bool read_color(const field_reader *reader, const cJSON *node, vec3s *out) {
    constexpr size_t DIGIT_COUNT = 6;
    const char *text = cJSON_IsString(node) ? node->valuestring : "";
    if (text[0] != '#' || strlen(text + 1) != DIGIT_COUNT || strspn(text + 1, "0123456789abcdefABCDEF") != DIGIT_COUNT)
        return value_reader_report_expected(reader, node, "a color such as \"#ffa050\"");
    *out = color_from_srgb((uint32_t)strtoul(text + 1, nullptr, 16));
    return true;
}

static bool read_enum(const field_reader *reader, const field_type *type, const cJSON *node, int *out) {
    const char *input = cJSON_GetStringValue(node);
    if (cJSON_IsBool(node)) input = cJSON_IsTrue(node) ? "true" : "false";
    *out = 0;
    if (type->accepts_file && input && strchr(input, '.')) return true;
    int name_count = 0;
    while (type->enum_names[name_count]) name_count++;
    const int index = input ? string_find_ignoring_case(type->enum_names, name_count, input) : -1;
    if (index >= 0) {
        *out = index;
        return true;
    }
    if (cJSON_IsString(node))
        return unknown_name_report(reader->document, node, reader->error,
                                   (unknown_name){"value", input, type->enum_names, name_count});
    return json_report_error(reader->document, node, reader->error, "expected one of: %s; found %s",
                             unknown_name_join_names(type->enum_names, name_count).text,
                             json_describe_value(node).text);
}

static bool read_tuple(const field_reader *reader, const field_descriptor *field, const field_type *type,
                       const cJSON *node, char *out) {
    const int element_count = (int)(type->size / type->item_type->size);
    const int input_count = cJSON_IsArray(node) ? cJSON_GetArraySize(node) : 0;
    const bool is_ground_point = type->shorthand == FIELD_SHORTHAND_GROUND_POINT && input_count == 2;
    const bool is_fraction = type->item_type->kind == FIELD_FRACTION && cJSON_IsString(node);
    const bool is_scalar = type->shorthand == FIELD_SHORTHAND_SCALAR && (cJSON_IsNumber(node) || is_fraction);
    if (input_count != element_count && !is_ground_point && !is_scalar)
        return value_reader_report_expected_syntax(reader, node, type, type->syntax);
    memset(out, 0, type->size);
    bool is_valid = true;
    for (int i = 0; i < element_count; i++) {
        if (is_ground_point && i == 1) continue;
        const cJSON *element = is_scalar ? node : cJSON_GetArrayItem(node, is_ground_point ? i / 2 : i);
        is_valid &= read_number(reader, field, type->item_type, element, out + (size_t)i * type->item_type->size);
    }
    return is_valid;
}

bool value_reader_read_leaf(const field_reader *reader, const field_descriptor *field, const field_type *type,
                            const cJSON *node, void *out) {
    switch (type->kind) {
    case FIELD_BOOL:
        *(bool *)out = cJSON_IsTrue(node);
        return cJSON_IsBool(node) || value_reader_report_expected(reader, node, "true or false");
    case FIELD_STRING:
        *(const char **)out = cJSON_IsString(node) ? arena_copy_string(reader->arena, node->valuestring) : nullptr;
        if (type->object_type && !cJSON_IsString(node))
            return value_reader_report_expected_syntax(reader, node, type, "a string");
        return value_reader_check_string(reader, node);
    case FIELD_JSON: *(const char **)out = json_print_exact(node, reader->arena); return true;
    case FIELD_COLOR: return read_color(reader, node, out);
    case FIELD_ENUM: return read_enum(reader, type, node, out);
    case FIELD_TUPLE: return read_tuple(reader, field, type, node, out);
    default: return read_number(reader, field, type, node, out);
    }
}
