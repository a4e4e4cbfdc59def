/* Grammar-based generation of overrides from the scenario's field tables, and random mutation of a JSON tree. */
#include "tests/fuzz/mutator.h"

#include "core/json/field_reader.h"
#include "core/json/override.h"
#include "tests/fuzz/harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define PICK_RANDOM(rng, array) (array)[rng_next_below(rng, COUNT_OF(array))]

static const char *const string_values[] = {"box",
                                            "lathe",
                                            "sphere",
                                            "cone",
                                            "pot",
                                            "crate",
                                            "pillar",
                                            "torch",
                                            "gate",
                                            "rain",
                                            "tour",
                                            "route",
                                            "Rooms",
                                            "thief",
                                            "vault-run.csv",
                                            "vault.tmj",
                                            "b",
                                            "",
                                            "assets/urn.obj",
                                            "fog.radius",
                                            "fog.visible_cells"};

PRINTF_LIKE(2) static void append_text(generated_override *override, const char *format, ...) {
    const size_t length = strlen(override->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(override->text + length, sizeof override->text - length, format, arguments);
    va_end(arguments);
}

static const field_descriptor *pick_field(const field_type *type, rng_state *rng) {
    int count = 1;
    while (type->fields[count].key) count++;
    const field_descriptor *field = &type->fields[rng_next_below(rng, count)];
    return field_find_descriptor(type, field_get_key(field)) ? field : pick_field(type, rng);
}

static double pick_number(const field_descriptor *field, rng_state *rng) {
    const double numbers[] = {
        field->min, field->max, 0, 1e-300, 0.5, rng_next_unit(rng), rng_next_below(rng, 4), rng_next_below(rng, 20)};
    const double number = PICK_RANDOM(rng, numbers);
    return CLAMP(number, field->min, field->max);
}

static void append_value(generated_override *override, const field_descriptor *field, const field_type *type,
                         rng_state *rng);

static void append_items(generated_override *override, const field_descriptor *field, const field_type *item, int count,
                         rng_state *rng) {
    append_text(override, "[");
    for (int i = 0; i < count; i++) {
        append_text(override, "%s", i ? "," : "");
        append_value(override, field, item, rng);
    }
    append_text(override, "]");
}

static void append_object(generated_override *override, const field_type *type, rng_state *rng) {
    const field_descriptor *optional_fields[] = {pick_field(type, rng), pick_field(type, rng)};
    int count = 0;
    append_text(override, "{");
    for (const field_descriptor *field = type->fields; field->key; field++) {
        if (!(field->is_required && field_find_descriptor(type, field_get_key(field))) && field != optional_fields[0] &&
            field != optional_fields[1])
            continue;
        append_text(override, "%s\"%s\":", count > 0 ? "," : "", field_get_key(field));
        count++;
        append_value(override, field, field->type, rng);
    }
    append_text(override, "}");
}

static void append_value(generated_override *override, const field_descriptor *field, const field_type *type,
                         rng_state *rng) {
    int name_count = 0;
    while (type->enum_names && type->enum_names[name_count]) name_count++;
    switch (type->kind) {
    case FIELD_BOOL: append_text(override, "%s", rng_next_unit(rng) < 0.5 ? "true" : "false"); break;
    case FIELD_INTEGER: append_text(override, "%.0f", pick_number(field, rng)); break;
    case FIELD_NUMBER:
    case FIELD_FRACTION: append_text(override, "%.17g", pick_number(field, rng)); break;
    case FIELD_COLOR: append_text(override, "\"#%06x\"", (unsigned)rng_next_below(rng, 1 << 24)); break;
    case FIELD_ENUM:
        append_text(override, "\"%s\"", type->enum_names ? type->enum_names[rng_next_below(rng, name_count)] : "");
        break;
    case FIELD_TUPLE:
        append_items(override, field, type->item_type, (int)(type->size / type->item_type->size), rng);
        break;
    case FIELD_LIST: append_items(override, field, type->item_type, rng_next_below(rng, 4), rng); break;
    case FIELD_OBJECT: append_object(override, type, rng); break;
    default: append_text(override, "\"%s\"", PICK_RANDOM(rng, string_values));
    }
}

static void append_path(generated_override *override, const field_descriptor *field, const field_type *type,
                        rng_state *rng);

static void append_key(generated_override *override, const field_type *object, rng_state *rng) {
    const field_descriptor *field = pick_field(object, rng);
    append_text(override, "%s", field_get_key(field));
    append_path(override, field, field->type, rng);
}

/* Appends the remaining path components, "=" and a value. */
static void append_path(generated_override *override, const field_descriptor *field, const field_type *type,
                        rng_state *rng) {
    const bool should_descend = rng_next_unit(rng) < 0.85;
    if (type->kind == FIELD_JSON || (should_descend && type->kind == FIELD_OBJECT)) {
        append_text(override, ".");
        append_key(override, type->kind == FIELD_JSON ? &scenario_spec_type : type, rng);
    } else if (should_descend && (type->kind == FIELD_LIST || type->kind == FIELD_MAP)) {
        if (type->kind == FIELD_LIST) {
            append_text(override, ".%d", rng_next_below(rng, 3));
        } else {
            append_text(override, ".%s", PICK_RANDOM(rng, string_values));
        }
        append_path(override, field, type->item_type, rng);
    } else {
        append_text(override, "=");
        append_value(override, field, type, rng);
    }
}

generated_override mutator_generate_override(rng_state *rng) {
    generated_override override = {""};
    append_key(&override, &scenario_spec_type, rng);
    return override;
}

typedef struct {
    cJSON *parent, *node;
} tree_position;

/* Picks a node by a random walk from `root`, so that long tile arrays do not dominate the distribution. */
static tree_position pick_position(cJSON *root, rng_state *rng) {
    tree_position position = {nullptr, root};
    while (position.node->child && (!position.parent || rng_next_unit(rng) < 0.9))
        position = (tree_position){
            position.node, cJSON_GetArrayItem(position.node, rng_next_below(rng, cJSON_GetArraySize(position.node)))};
    return position;
}

static cJSON *create_mutated_value(const cJSON *node, rng_state *rng) {
    if (cJSON_IsNumber(node)) {
        const double original = node->valuedouble;
        const double numbers[] = {0,      1,  -1,   original + 1, original - 1, original / 2, original * 8, -original,
                                  1e-300, 90, 4097, 1e5,          1e9,          0x1p31,       0x1p32,       1e300};
        return cJSON_CreateNumber(PICK_RANDOM(rng, numbers));
    }
    if (cJSON_IsBool(node)) return cJSON_CreateBool(!cJSON_IsTrue(node));
    char text[2000] = "";
    if (!cJSON_IsString(node)) return rng_next_unit(rng) < 0.5 ? cJSON_CreateArray() : cJSON_CreateNull();
    snprintf(text, sizeof text, "%s", node->valuestring);
    text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), sizeof text - 1)] = '\0';
    return cJSON_CreateString(text);
}

static void mutate_random_value(cJSON *root, rng_state *rng) {
    const tree_position position = pick_position(root, rng), other = pick_position(root, rng);
    const double choice = rng_next_unit(rng);
    if (choice < 0.15) {
        cJSON_Delete(cJSON_DetachItemViaPointer(position.parent, position.node));
    } else if (choice < 0.3) { /* Duplicates an array item, or copies a member from another object. */
        const cJSON *source = cJSON_IsArray(position.parent) || !other.node->string ? position.node : other.node;
        cJSON_AddItemToArray(position.parent, cJSON_Duplicate(source, true));
    } else {
        cJSON *value = choice < 0.45 ? cJSON_Duplicate(other.node, true) : create_mutated_value(position.node, rng);
        if (position.node->string) {
            cJSON_ReplaceItemInObjectCaseSensitive(position.parent, position.node->string, value);
        } else {
            cJSON_ReplaceItemViaPointer(position.parent, position.node, value);
        }
    }
}

static void apply_generated_override(cJSON *root, rng_state *rng) {
    const generated_override override = mutator_generate_override(rng);
    json_document document = {.name = "", .root = root};
    json_mark_override(root, 0); /* The tree has no source text for error locations. */
    override_apply_all(&document, &scenario_spec_type, (const char *[]){override.text}, 1, &(error_info){});
}

static size_t mutate_document(uint8_t *data, size_t size, size_t max_size, rng_state *rng,
                              void (*mutate)(cJSON *, rng_state *)) {
    cJSON *root = rng_next_unit(rng) < 0.8 ? cJSON_ParseWithLength((const char *)data, size) : nullptr;
    if (root && root->child) mutate(root, rng);
    char *text = cJSON_PrintUnformatted(root);
    const size_t new_size = text ? strlen(text) : 0;
    const bool fits = text && new_size < max_size;
    if (fits) memcpy(data, text, new_size + 1);
    free(text);
    cJSON_Delete(root);
    return fits ? new_size : LLVMFuzzerMutate(data, size, max_size);
}

size_t mutator_mutate_json(uint8_t *data, size_t size, size_t max_size, rng_state *rng) {
    return mutate_document(data, size, max_size, rng, mutate_random_value);
}

size_t mutator_mutate_scenario(uint8_t *data, size_t size, size_t max_size, rng_state *rng) {
    return mutate_document(data, size, max_size, rng,
                           rng_next_unit(rng) < 0.5 ? apply_generated_override : mutate_random_value);
}
