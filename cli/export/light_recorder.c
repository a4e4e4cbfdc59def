#include "cli/export/light_recorder.h"

#include "core/base/string_buffer.h"
#include "render/geometry/view_frustum.h"

static constexpr uint64_t SUN_KEY = 0;
/* A scale of 0 does not switch a light off, so a light that does not exist is this far below the ground, in meters. */
static constexpr float INACTIVE_LIGHT_DEPTH = 1e6F;
/* glTF's lights fall off with the squared distance. They equal the scenario's at this fraction of their range. */
static constexpr double MATCHED_RANGE_FRACTION = 0.25;

void light_recorder_free(light_recorder *recorder) {
    mem_free(recorder->lights.items);
    index_map_free(&recorder->light_indices);
}

static recorded_light *add_light(light_recorder *recorder, node_tree *tree, uint64_t key, const char *name) {
    const int node_index = node_tree_add_persistent_node(tree, NODE_NO_PARENT, name);
    const int index = VEC_PUSH(recorder->lights, (recorded_light){.node_index = node_index});
    return &recorder->lights.items[index_map_insert(&recorder->light_indices, key, index)];
}

static recorded_light *find_light(const light_recorder *recorder, uint64_t key) {
    const int index = index_map_find(&recorder->light_indices, key);
    return index < 0 ? nullptr : &recorder->lights.items[index];
}

static void add_sample(recorded_light *light, node_tree *tree, const affine_transform *pose, vec3s color) {
    node_tree_set_pose(tree, light->node_index, pose);
    light->color_sum = vec3d_add(light->color_sum, vec3d_from_vec3s(color));
    light->frame_count++;
}

static affine_transform make_inactive_pose(void) {
    return transform_make_from_euler(vec3_make(0, -INACTIVE_LIGHT_DEPTH, 0), 0, 0, 0);
}

void light_recorder_add_point_light(light_recorder *recorder, node_tree *tree, uint64_t key, const char *owner_name,
                                    const scene_light *light) {
    recorded_light *recorded = find_light(recorder, key);
    if (!recorded) {
        recorded = add_light(recorder, tree, key, string_buffer_format("%s_light", owner_name).text);
        const int previous_frame = tree->times.count - 2;
        const affine_transform inactive_pose = make_inactive_pose();
        if (previous_frame >= 0)
            keyframe_track_add_pose(&tree->nodes.items[recorded->node_index].track, previous_frame, &inactive_pose);
    }
    recorded->range = light->range;
    recorded->decay = light->decay;
    const affine_transform pose = transform_make_from_euler(light->position, 0, 0, 0);
    add_sample(recorded, tree, &pose, light->color);
}

void light_recorder_end_frame(light_recorder *recorder, node_tree *tree, const frame_lighting *lighting) {
    recorded_light *sun = find_light(recorder, SUN_KEY);
    if (!sun) sun = add_light(recorder, tree, SUN_KEY, "sun");
    view_frustum axes = {};
    frustum_set_direction(&axes, glms_vec3_negate(lighting->sun_direction));
    add_sample(sun, tree, &(affine_transform){.x = axes.right, .y = axes.up, .z = lighting->sun_direction},
               lighting->sun_color);

    const affine_transform inactive_pose = make_inactive_pose();
    for (int i = 0; i < recorder->lights.count; i++) {
        const int node_index = recorder->lights.items[i].node_index;
        if (!node_tree_has_pose(tree, node_index)) node_tree_set_pose(tree, node_index, &inactive_pose);
    }
}

static cJSON *create_light(const recorded_light *light) {
    const vec3s color = vec3d_to_vec3s(vec3d_scale(light->color_sum, 1.0 / light->frame_count));
    const float brightness = glms_vec3_max(color);
    const bool is_point = light->range > 0;
    const double falloff_ratio = is_point ? pow(MATCHED_RANGE_FRACTION * light->range, 2 - light->decay) : 1;
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddStringToObject(entry, "type", is_point ? "point" : "directional");
    if (brightness > 0) glb_add_floats(entry, "color", glms_vec3_divs(color, brightness).raw, 3);
    cJSON_AddNumberToObject(entry, "intensity", (float)(brightness * falloff_ratio));
    if (is_point) cJSON_AddNumberToObject(entry, "range", light->range);
    return entry;
}

void light_recorder_finish(const light_recorder *recorder, node_tree *tree) {
    for (int i = 0; i < recorder->lights.count; i++) {
        const recorded_light *light = &recorder->lights.items[i];
        cJSON *node = tree->nodes.items[light->node_index].json;
        const char *name = node_tree_get_name(tree, light->node_index);
        cJSON_AddNumberToObject(glb_writer_add_extension(tree->glb, node, "KHR_lights_punctual"), "light",
                                glb_writer_add_shared_entry(tree->glb, GLB_LIGHTS, create_light(light), name));
    }
}
