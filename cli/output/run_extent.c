/* Converts a run_extent to and from JSON, and matches file names against it. */
#include "cli/output/run_extent.h"

#include "cli/output/output_directory.h"
#include "core/json/accessors.h"
#include "core/scenario/spec.h"

#include <string.h>

void run_extent_to_json(const run_extent *extent, cJSON *settings) {
    cJSON_AddNumberToObject(settings, "frames", extent->frame_count);
    cJSON_AddNumberToObject(settings, "every", extent->frame_stride);
    cJSON *layers = cJSON_AddArrayToObject(settings, "layers");
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++)
        if (extent->layers[layer]) cJSON_AddItemToArray(layers, cJSON_CreateString(render_layer_names[layer]));
}

static int read_frame_count(const cJSON *object, const char *key) {
    const double value = json_get_number(object, key);
    return value >= 1 && value <= MAX_FRAMES ? (int)value : 0;
}

run_extent run_extent_from_json(const cJSON *metadata) {
    const cJSON *settings = json_get_member(metadata, "settings"), *name;
    run_extent extent = {.frame_count = read_frame_count(settings, "frames"),
                         .frame_stride = read_frame_count(settings, "every")};
    if (!extent.frame_stride || !cJSON_HasObjectItem(metadata, "fogsim")) return (run_extent){};
    cJSON_ArrayForEach(name, json_get_member(settings, "layers")) {
        for (render_layer layer = 0; layer < LAYER_COUNT && cJSON_IsString(name); layer++)
            if (strcmp(name->valuestring, render_layer_names[layer]) == 0) extent.layers[layer] = true;
    }
    return extent;
}

bool run_extent_contains_file(const run_extent *extent, const char *name) {
    if (extent->frame_count == 0) return false;
    if (strcmp(name, TRACE_FILE_NAME) == 0) return true;
    for (render_layer layer = 0; layer < LAYER_COUNT; layer++) {
        const int frame = extent->layers[layer] ? output_directory_parse_frame_name(name, layer) : 0;
        if (frame > 0) return frame <= extent->frame_count && frame % extent->frame_stride == 0;
    }
    return false;
}
