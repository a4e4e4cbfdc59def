/* Synthesises an object_spec for each moving model, and flattens it. */
#include "core/scenario/load/actor_models.h"

static constexpr double MODEL_YAW = 90; /* A glTF model faces +z, and an actor faces +x. */

static scene_model build_model(prefab_flattener *flattener, object_spec spec, bool builtin_only) {
    constexpr double DEFAULT_ROUGHNESS = 0.8;
    spec.scale = (vec3_value){1, 1, 1};
    spec.roughness = DEFAULT_ROUGHNESS;
    flattener_flatten_object(flattener, &spec, glms_vec3_zero(), builtin_only);
    return flattener_copy_model(flattener, BEHAVIOR_MASK_ALL, glms_vec3_zero());
}

static scene_model build_character(prefab_flattener *flattener, object_spec spec, const animations_spec *animations,
                                   const joints_spec *joints, const character_model **character) {
    const model_request request = {flattener->context, flattener->cache, &flattener->variants, &spec};
    *character = model_variants_get_character(&request, animations, joints);
    if (*character) {
        const vec3s pivot = character_get_pivot((*character)->mesh->source);
        spec.position = (vec3_value){-pivot.z, 0, pivot.x};
    }
    spec.yaw = MODEL_YAW;
    return build_model(flattener, spec, false);
}

/* `key` is 0 if the actor omits it. */
static void reject_key(const load_context *context, json_node_id actor, json_node_id key) {
    if (key && load_should_continue(context) && !load_has_invalid_field(context, actor, "model"))
        LOAD_FAIL(context, key, "this key needs a \"model\" beside it");
}

void actor_models_validate_keys(const load_context *context, const scenario_spec *spec) {
    const hero_spec *hero = &spec->hero;
    const json_node_id hero_keys[] = {hero->node_ids.animations, hero->node_ids.joints, hero->node_ids.hide_nodes};
    for (int i = 0; i < COUNT_OF(hero_keys) && !hero->model; i++) reject_key(context, hero->node_id, hero_keys[i]);
    for (int i = 0; i < spec->observers.count; i++) {
        const observer_spec *observer = &spec->observers.items[i];
        if (!observer->model) reject_key(context, observer->node_id, observer->node_ids.animations);
    }
}

const character_model *actor_models_build_hero(prefab_flattener *flattener, const hero_spec *hero,
                                               scene_model limbs[LIMB_COUNT]) {
    static const char *const prefab_names[LIMB_COUNT] = {"knight_body",      "knight_leg",    "knight_arm",
                                                         "knight_sword_arm", "knight_shield", "knight_torch"};
    for (int limb = 0; limb < LIMB_COUNT; limb++) {
        const object_spec spec = {.shape = prefab_names[limb], .color = hero->color, .has.color = true};
        limbs[limb] = build_model(flattener, spec, true);
    }
    if (!hero->model) return nullptr;
    const object_spec body = {.model = hero->model,
                              .color = hero->has.color ? hero->color : glms_vec3_one(),
                              .has = {.model = true, .color = hero->has.color},
                              .node_ids = {.model = hero->node_ids.model, .hide_nodes = hero->node_ids.hide_nodes}};
    const character_model *character;
    limbs[LIMB_BODY] = build_character(flattener, body, &hero->animations, &hero->joints, &character);
    limbs[LIMB_SWORD_ARM] = build_model(flattener, (object_spec){.shape = "knight_loose_sword"}, true);
    return character;
}

scene_model actor_models_build_door_leaf(prefab_flattener *flattener, const scenario_door *door, float wall_height) {
    constexpr double HEIGHT_FRACTION = 0.97;
    constexpr double THICKNESS = 0.14;
    const int span = door->is_along_x ? door->cells.width : door->cells.height;
    const vec3_value size = {span / 2.0, HEIGHT_FRACTION * wall_height, THICKNESS};
    return build_model(flattener, (object_spec){.shape = "door_leaf", .size = size, .has.size = true}, true);
}

object_spec actor_models_make_observer_spec(const scenario_observer *observer) {
    constexpr float DEFAULT_GRAY = 0.4F;
    const observer_spec *spec = observer->spec;
    const char *default_shape = observer->route.count > 1 ? "scout" : "flare";
    if (observer->is_guard) default_shape = "guard";
    if (spec->model) default_shape = nullptr;
    return (object_spec){.node_id = spec->node_id,
                         .model = spec->model,
                         .shape = spec->has.shape ? spec->shape : default_shape,
                         .color = spec->has.color ? spec->color : glms_vec3_broadcast(spec->model ? 1 : DEFAULT_GRAY),
                         .has = {.shape = spec->has.shape,
                                 .model = spec->has.model,
                                 .hide_nodes = spec->has.hide_nodes,
                                 .color = spec->has.color},
                         .node_ids = {.shape = spec->node_ids.shape,
                                      .model = spec->node_ids.model,
                                      .hide_nodes = spec->node_ids.hide_nodes}};
}

void actor_models_build_observer(prefab_flattener *flattener, scenario_observer *observer) {
    const object_spec spec = actor_models_make_observer_spec(observer);
    const animations_spec animations = {LOCOMOTION_FIELDS(FIELD_COPY, &observer->spec->animations)};
    observer->model = spec.model ? build_character(flattener, spec, &animations, nullptr, &observer->character)
                                 : build_model(flattener, spec, false);
}
