/* Derives the time, the camera's pose and the breakable objects of a frame. */
#include "cli/preview/frame_metadata.h"

#include "core/snapshot/json_builder.h"

string_buffer frame_metadata_format_time(const sim_state *sim) {
    constexpr int MAX_DECIMALS = 9;
    constexpr double ROUNDING_EPSILON = 1e-10;
    string_buffer text = {};
    for (int decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
        const double scale = pow(10, decimals);
        text = string_buffer_format("%.*f", decimals, floor((sim->seconds.total + ROUNDING_EPSILON) * scale) / scale);
        if (time_warp_compute_frame(&sim->scenario->slow_motion, strtod(text.text, nullptr), sim->dt) == sim->frame)
            break;
    }
    return text;
}

cJSON *frame_metadata_describe_camera(const sim_state *sim, const frame_camera *camera) {
    const camera_spec *spec = &sim->settings.camera;
    vec3s offset = glms_vec3_sub(camera->position, camera->target);
    if (spec->mode == CAMERA_FOLLOW) offset = vec3_value_to_vec3s(spec->offset);
    if (camera->projection == PROJECTION_TOP_DOWN) offset = vec3_make(0, 1, 0);
    const double ground_distance = hypotf(offset.x, offset.z);
    const double fitted_distance = aabb_get_radius(&camera->focus_bounds) / sin(camera->fov / 2 / DEGREES_PER_RADIAN);
    constexpr double TOP_DOWN_YAW = -90; /* -z is up in the image. */
    cJSON *pose = cJSON_CreateObject();
    cJSON_AddBoolToObject(pose, "follows_hero", spec->mode == CAMERA_FOLLOW);
    if (spec->mode == CAMERA_ORBIT) cJSON_AddNumberToObject(pose, "orbit_angle", sim->camera.orbit_angle.total);
    json_builder_add_numbers(pose, "target", (const double[]){camera->target.x, camera->target.y, camera->target.z}, 3);
    cJSON_AddNumberToObject(pose, "yaw",
                            ground_distance > 0 ? atan2f(-offset.z, offset.x) * DEGREES_PER_RADIAN : TOP_DOWN_YAW);
    cJSON_AddNumberToObject(pose, "pitch", atan2(offset.y, ground_distance) * DEGREES_PER_RADIAN);
    cJSON_AddNumberToObject(pose, "distance",
                            camera->projection == PROJECTION_PERSPECTIVE ? hypot(ground_distance, offset.y)
                                                                         : fitted_distance);
    return pose;
}

cJSON *frame_metadata_list_breakables(const loaded_scenario *scenario) {
    constexpr int MAX_COUNT = 16;
    cJSON *ids = cJSON_CreateArray();
    for (int i = 0; i < MIN(scenario->breakables.count, MAX_COUNT); i++)
        cJSON_AddItemToArray(ids, cJSON_CreateString(scenario->objects.items[scenario->breakables.items[i].object].id));
    return ids;
}
