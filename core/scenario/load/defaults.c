/* Load stage: the defaults that depend on other fields. */
#include "core/scenario/load/stages.h"

camera_mode load_infer_camera_mode(const camera_spec *camera, camera_mode default_mode) {
    if (camera->keyframes.count > 0) return CAMERA_FIXED;
    if (camera->has.radius || camera->has.height || camera->has.start || camera->has.speed) return CAMERA_ORBIT;
    if (camera->has.position) return CAMERA_FIXED;
    return camera->has.target && default_mode != CAMERA_ORBIT ? CAMERA_FIXED : default_mode;
}

void load_resolve_defaults(scenario_spec *spec) {
    if (!spec->has.stage) spec->stage = spec->weather.is_present ? STAGE_OUTDOORS : STAGE_DUNGEON;
    if (spec->ground == GROUND_DEFAULT) spec->ground = spec->stage == STAGE_DUNGEON ? GROUND_FLAGSTONE : GROUND_GRASS;
    if (spec->map.ground == GROUND_DEFAULT) spec->map.ground = spec->ground;
    if (!spec->map.has.plan) spec->map.plan = spec->map.has.file && !spec->weather.is_present;
    if (!spec->hero.has.torch) spec->hero.torch.enabled = spec->stage == STAGE_DUNGEON;
    if (!spec->camera.has.mode)
        spec->camera.mode = load_infer_camera_mode(&spec->camera, spec->hero.is_present ? CAMERA_FOLLOW : CAMERA_FIXED);
    if (!spec->golden.has.size) spec->golden.size = spec->size;
    /* Only the keyword gives the key a value without creating the section. */
    spec->golden.is_state_only = spec->has.golden && !spec->golden.is_present;
}
