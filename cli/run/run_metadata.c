/* Builds run.json: the settings, a fingerprint of the inputs, the versions and the object id colors. */
#include "cli/run/run_metadata.h"
#include "core/base/hash.h"
#include "core/scene/object_id.h"
#include "core/snapshot/json_builder.h"

#include <fogsim/version.h>
#include <stdio.h>

static void add_color_name(cJSON *names, object_id_kind kind, int number, const char *name) {
    char color[sizeof "#rrggbb"];
    snprintf(color, sizeof color, "#%06x", object_id_compute_color(kind, number));
    cJSON_AddStringToObject(names, color, name);
}

static void add_object_ids(cJSON *names, const loaded_scenario *scenario) {
    add_color_name(names, OBJECT_ID_INTACT, OBJECT_ID_GROUND, "(ground)");
    add_color_name(names, OBJECT_ID_INTACT, OBJECT_ID_WALL, "(wall)");
    add_color_name(names, OBJECT_ID_INTACT, OBJECT_ID_HERO, "(hero)");
    for (int i = 0; i < scenario->objects.count; i++)
        add_color_name(names, OBJECT_ID_INTACT, scenario->objects.items[i].id_number, scenario->objects.items[i].id);
    for (int i = 0; i < scenario->doors.count; i++)
        add_color_name(names, OBJECT_ID_INTACT, scenario->doors.items[i].id_number, scenario->doors.items[i].id);
    for (int i = 0; i < scenario->observers.count; i++)
        add_color_name(names, OBJECT_ID_INTACT, scenario->observers.items[i].id_number,
                       scenario->observers.items[i].id);
    for (int i = 0; i < scenario->breakables.count; i++) {
        const scenario_breakable *breakable = &scenario->breakables.items[i];
        const char *id = scenario->objects.items[breakable->object].id;
        for (int piece = 0; piece < breakable->max_piece_count; piece++) {
            add_color_name(names, OBJECT_ID_FRAGMENT, breakable->fragment_id_numbers[piece],
                           path_format("%s/%d", id, piece).text);
            add_color_name(names, OBJECT_ID_CUT_FACE, breakable->fragment_id_numbers[piece],
                           path_format("%s/%d/cut", id, piece).text);
        }
    }
}

cJSON *run_metadata_create(const run_plan *plan, const parsed_arguments *args, const gl_driver_info *driver_info) {
    const frame_timeline *timeline = &plan->timeline;
    run_extent extent = plan->extent;
    extent.frame_count = timeline->frame_count;
    cJSON *settings = cJSON_CreateObject();
    run_extent_to_json(&extent, settings);
    if (timeline->dt > 0) {
        json_builder_add_exact_number(settings, "dt", timeline->dt);
    } else {
        cJSON_AddStringToObject(settings, "dt", "real");
    }
    cJSON_AddItemToObject(settings, "size", cJSON_CreateIntArray((int[]){plan->size.width, plan->size.height}, 2));

    char *text = cJSON_PrintUnformatted(settings);
    const size_t recorded_step_count =
        timeline->dt > 0 ? 0 : (size_t)MIN(timeline->recorded_steps.count, timeline->frame_count);
    const loaded_scenario *versus_scenario = plan->split_screen.scenario;
    const uint64_t scenario_hash = versus_scenario ? hash_add(plan->scenario->fingerprint, versus_scenario->fingerprint)
                                                   : plan->scenario->fingerprint;
    const uint64_t fingerprint = hash_add_bytes(hash_add_string(scenario_hash, text), timeline->recorded_steps.items,
                                                recorded_step_count * sizeof(double));
    cJSON_free(text);
    option_add_to_json(args, FLAG_SET, settings);
    if (args->values[FLAG_VARIANT]) cJSON_AddStringToObject(settings, "variant", args->values[FLAG_VARIANT]);
    if (versus_scenario) option_add_to_json(args, FLAG_VERSUS, settings);

    cJSON *metadata = cJSON_CreateObject();
    cJSON_AddNumberToObject(metadata, "version", RUN_METADATA_VERSION);
    cJSON_AddStringToObject(metadata, "scenario", path_get_stem(args->operands.items[0]).text);
    json_builder_add_hash(metadata, "fingerprint", fingerprint);
    cJSON_AddItemToObject(metadata, "settings", settings);
    cJSON_AddStringToObject(metadata, "fogsim", FOGSIM_VERSION);
    cJSON_AddStringToObject(metadata, "backend", gl_backend_names[driver_info->backend]);
    cJSON_AddStringToObject(metadata, "renderer", driver_info->renderer);
    cJSON_AddStringToObject(metadata, "mesa", driver_info->version);
    if (extent.layers[LAYER_IDS]) add_object_ids(cJSON_AddObjectToObject(metadata, "ids"), plan->scenario);
    if (extent.layers[LAYER_IDS] && versus_scenario)
        add_object_ids(cJSON_AddObjectToObject(metadata, "versus_ids"), versus_scenario);
    return metadata;
}
