/* Writes defaults into the sections of a scenario document. List entries, prefabs and presets stay unchanged, because
 * an explicit key would stop being inherited. */
#include "cli/serialize/resolved_scenario.h"

#include "cli/platform/path.h"
#include "core/json/exact_copy.h"
#include "core/json/field_reader.h"
#include "core/snapshot/json_builder.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Returns true if an event's keys change the camera mode, which they do only if the scenario sets no explicit mode. */
static bool events_change_camera_mode(const loaded_scenario *scenario) {
    if (scenario->spec.camera.has.mode) return false;
    scenario_spec changed = scenario->spec;
    for (int i = 0; i < scenario->events.count; i++) {
        field_apply_patches(scenario->events.items[i].patches, scenario->events.items[i].patch_count, &changed);
        if (changed.camera.mode != scenario->spec.camera.mode) return true;
    }
    return false;
}

/* Returns true if adding `section` or its default keys would change the run or cause an error. */
static bool must_preserve_section(const loaded_scenario *scenario, const field_type *type, const void *section,
                                  const cJSON *explicit_value) {
    if (section == &scenario->spec.camera) return events_change_camera_mode(scenario);
    if (section == &scenario->spec.map) return !scenario->terrain.has_map;
    return !explicit_value && !field_type_is_toggle(type);
}

/* Returns true if the field at `value` is superseded by the hero's track (motion) or model (color, reach, torch
 * height). */
static bool is_field_superseded(const loaded_scenario *scenario, const void *value) {
    const hero_spec *hero = &scenario->spec.hero;
    if (value == &scenario->spec.shatter.blade_end || value == &hero->torch.height) return scenario->hero_character;
    if (value == &hero->color) return hero->model;
    return hero->has.track && (ACTOR_FIELDS(FIELD_IS_MEMBER, hero) value == &hero->speed || value == &hero->facing ||
                               value == &hero->turn_rate);
}

static void set_member(cJSON *object, const char *key, cJSON *value) {
    if (cJSON_HasObjectItem(object, key)) {
        cJSON_ReplaceItemInObject(object, key, value);
    } else {
        cJSON_AddItemToObject(object, key, value);
    }
}

/* `values` is the section's struct, which has the defaults that depend on other keys. */
static void fill_defaults(const loaded_scenario *scenario, const field_type *type, const char *values, cJSON *section) {
    for (const field_descriptor *field = type->fields; field->key; field++) {
        const char *key = field_get_key(field);
        const void *value = values + field->offset;
        cJSON *explicit_value = cJSON_GetObjectItemCaseSensitive(section, key);
        if (is_field_superseded(scenario, value) || field_matches_keyword(field->type, explicit_value)) continue;
        if (fog_spec_is_field_unused(&scenario->spec.fog, scenario->spec.fog.mode, value)) {
            cJSON_DeleteItemFromObject(section, key);
        } else if (field->type->kind == FIELD_ENUM) {
            set_member(section, key, json_builder_create_enum_value(field->type->enum_names[*(const int *)value]));
        } else if (field->type->kind != FIELD_OBJECT) {
            if (!explicit_value && field->default_json) set_member(section, key, cJSON_Parse(field->default_json));
            if (!explicit_value && value == &scenario->spec.golden.size)
                set_member(section, key, cJSON_CreateIntArray(value, 2));
        } else if (!must_preserve_section(scenario, field->type, value, explicit_value)) {
            const bool is_disabled =
                field_type_is_toggle(field->type) && !*((const bool *)value + field->type->fields->offset);
            if (!cJSON_IsObject(explicit_value)) {
                explicit_value = is_disabled ? cJSON_CreateFalse() : cJSON_CreateObject();
                set_member(section, key, explicit_value);
            }
            if (!is_disabled) fill_defaults(scenario, field->type, value, explicit_value);
        }
    }
}

static bool make_paths_absolute(const scenario_document *document, error_info *error) {
    file_path working_directory;
    if (document->file_references.count > 0 && !getcwd(working_directory.text, sizeof working_directory.text))
        return error_set(error, ERROR_SYSTEM, "cannot get the working directory: %s", strerror(errno));
    for (int i = 0; i < document->file_references.count; i++) {
        const file_reference *file = &document->file_references.items[i];
        cJSON_SetValuestring((cJSON *)file->node,
                             path_join(file->path[0] == '/' ? "" : working_directory.text, file->path).text);
    }
    return true;
}

cJSON *resolved_scenario_to_json(const loaded_scenario *scenario, scenario_document *document, error_info *error) {
    if (!make_paths_absolute(document, error)) return nullptr;
    fill_defaults(scenario, &scenario_spec_type, (const char *)&scenario->spec, document->json.root);
    return json_copy_exact(document->json.root);
}
