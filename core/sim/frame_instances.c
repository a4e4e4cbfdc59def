/* Instance transforms, fog opacity and light flicker. */
#include "core/sim/frame_instances.h"

#include "core/frame/kit_layout.h"
#include "core/frame/known_terrain.h"
#include "core/scene/object_id.h"
#include "core/sim/fog_memory.h"
#include "core/sim/hero_rig.h"
#include "core/sim/object_visibility.h"
#include "core/sim/part_poses.h"

static constexpr float MIN_LIGHT_INTENSITY = 0.005F;
static constexpr double MAX_FLICKER_DELAY = 10;     /* Seconds. */
static constexpr double OBSERVER_BOB_HEIGHT = 0.04; /* Meters. */
static constexpr int OPAQUE_LEVEL = 64;             /* The fog level, out of 255, at which an instance is opaque. */

static float convert_level_to_opacity(int fog_level) {
    return MIN(1.0F, (float)fog_level / OPAQUE_LEVEL);
}

float frame_instances_compute_opacity(const sim_state *sim, const frame_fog *fog, int object) {
    if (!fog->enabled) return 1;
    const object_footprint footprint = fog_memory_get_footprint(sim->memory, object);
    const cell_rect cells = rect_intersect(footprint.cells, fog->texture.known_bounds);
    int max_level = 0;
    for (int i = 0; i < rect_get_area(cells) && max_level < OPAQUE_LEVEL; i++) {
        const grid_cell position = rect_get_cell(cells, i);
        const int level = fog_texture_get_opacity(&fog->texture, position);
        if (level > max_level && object_is_seen_with_cell(sim->scenario, fog->walls, &footprint, position))
            max_level = level;
    }
    return convert_level_to_opacity(max_level);
}

/* The inputs that modulate the lights of one entity. */
typedef struct {
    double seconds;
    float overcast;
} light_conditions;

static light_conditions get_live_conditions(const frame_data *frame) {
    return (light_conditions){frame->seconds, frame->weather.overcast};
}

static frame_light make_frame_light(const frame_data *frame, scene_light light, light_conditions conditions,
                                    float opacity) {
    const double wave = 0.86 + 0.1 * scalar_sin(13 * conditions.seconds) + 0.05 * scalar_sin(29 * conditions.seconds);
    const float brightness =
        (1 + light.flicker * (float)(wave - 1)) * (light.is_weather_driven ? conditions.overcast : 1);
    light.color = glms_vec3_scale(light.color, brightness * opacity);
    light.flame_height *= brightness;
    if (!frame->fog.enabled) return (frame_light){light, 1};
    const fog_texel texel =
        fog_texture_get_texel(&frame->fog.texture, point_to_cell(vec3_to_ground_point(light.position)));
    return (frame_light){light, (float)texel.visible / 255};
}

static void add_instance(const frame_data *frame, model_instance instance, light_conditions conditions,
                         frame_builder *builder) {
    if (!instance.poses) instance.poses = part_poses_sample_model(builder, instance.model, conditions.seconds);
    VEC_PUSH(builder->instances, instance);
    for (int i = 0; i < instance.model->light_count; i++) {
        scene_light light = instance.model->lights[i];
        /* The flicker phase is a hash of the light's position, so that it does not depend on other objects. */
        const double delay =
            MAX_FLICKER_DELAY *
            hash_get_random_unit(hash_add_number(hash_add_number(0, light.position.x), light.position.z), 0);
        light.position = transform_apply_to_point(&instance.transform, light.position);
        const light_conditions delayed = {conditions.seconds + delay, conditions.overcast};
        const frame_light point_light = make_frame_light(frame, light, delayed, instance.opacity);
        if (point_light.light.flame_height > 0 || glms_vec3_max(point_light.light.color) > MIN_LIGHT_INTENSITY)
            VEC_PUSH(builder->point_lights, point_light);
    }
}

/* Returns the transform that scales a restored object about its base. */
static affine_transform make_pop_transform(const scenario_breakable *breakable, vec3s scale) {
    const vec3s base = breakable->shatter_params.transform.origin;
    return transform_scale(transform_make_from_euler(glms_vec3_sub(base, glms_vec3_mul(base, scale)), 0, 0, 0), scale);
}

static void add_object(const sim_state *sim, const frame_data *frame, int index, entity_appearance appearance,
                       frame_builder *builder) {
    const loaded_scenario *scenario = sim->scenario;
    const scenario_object *object = &scenario->objects.items[index];
    const float opacity = appearance.is_known ? frame_instances_compute_opacity(sim, &frame->fog, index) : 0;
    if (opacity == 0) return;
    model_instance instance = {&object->model, appearance.is_moved ? appearance.motion : TRANSFORM_IDENTITY, opacity,
                               false, .id_color = object_id_compute_color(OBJECT_ID_INTACT, object->id_number)};
    if (object->breakable >= 0) {
        const scenario_breakable *breakable = &scenario->breakables.items[object->breakable];
        model_instance static_instance = instance;
        static_instance.model = &breakable->static_model;
        static_instance.poses = part_poses_sample_model(builder, static_instance.model, appearance.seconds);
        if (static_instance.model->part_count > 0) VEC_PUSH(builder->instances, static_instance);
        for (int i = 0; i < breakable->trim.count; i++) {
            static_instance.model = &breakable->trim.models[i];
            if (appearance.trim_mask >> i & 1) VEC_PUSH(builder->instances, static_instance);
        }
        if (appearance.is_broken) return;
        const affine_transform pop = make_pop_transform(breakable, appearance.pop_scale);
        instance.transform = appearance.is_moved ? transform_compose(&appearance.motion, &pop) : pop;
    }
    add_instance(frame, instance, (light_conditions){appearance.seconds, appearance.overcast}, builder);
}

static void add_objects(const sim_state *sim, const frame_data *frame, frame_builder *builder) {
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    for (int i = 0; i < sim->scenario->objects.count; i++) {
        const entity_appearance appearance =
            frame->fog.enabled ? fog_memory_get_object(sim->memory, i) : appearance_get_live_object(sim, &rules, i);
        add_object(sim, frame, i, appearance, builder);
    }
}

static float compute_region_opacity(const frame_fog *fog, cell_rect cells) {
    int max_level = fog->enabled ? 0 : OPAQUE_LEVEL;
    for (int i = 0; i < rect_get_area(cells) && max_level < OPAQUE_LEVEL; i++)
        max_level = MAX(max_level, fog_texture_get_opacity(&fog->texture, rect_get_cell(cells, i)));
    return convert_level_to_opacity(max_level);
}

/* An actor of another team is not remembered, so it fades in with `visible` alone. */
float frame_instances_compute_actor_opacity(const sim_state *sim, const frame_fog *fog, int actor) {
    if (!sim_is_actor_active(sim, actor)) return 0;
    const bool is_ally = scenario_get_actor_team(sim->scenario, actor) == sim->scenario->teams.drawn_team;
    if (!fog->enabled || (is_ally && actor == ACTOR_HERO)) return 1;
    const ground_point position = sim_get_actor(sim, actor)->position;
    if (!sim_is_in_sight(sim, point_to_cell(position))) return 0;
    if (is_ally) return compute_region_opacity(fog, rect_make_around_point(position, 0));
    return convert_level_to_opacity(fog_texture_get_texel(&fog->texture, point_to_cell(position)).visible);
}

static frame_hero add_hero(const sim_state *sim, const frame_data *frame, frame_builder *builder) {
    const float opacity = frame_instances_compute_actor_opacity(sim, &frame->fog, ACTOR_HERO);
    if (opacity == 0) return (frame_hero){};
    hero_rig_pose pose = hero_rig_compute_pose(sim, builder);
    for (int i = 0; i < pose.count; i++) {
        pose.instances[i].opacity *= opacity;
        VEC_PUSH(builder->instances, pose.instances[i]);
    }
    const bool knows_route = sim->scenario->teams.drawn_team == sim->scenario->teams.hero_team;
    scene_light torch = light_make_from_spec(&sim->settings.hero.torch);
    torch.position = pose.torch_position;
    return (frame_hero){true,
                        sim->hero.position,
                        knows_route ? sim->scenario->route.items[sim->scenario->route.count - 1].position
                                    : sim->hero.position,
                        sim->hero.facing,
                        sim->settings.hero.torch.enabled,
                        make_frame_light(frame, torch, get_live_conditions(frame), opacity)};
}

static void add_door(const sim_state *sim, const frame_data *frame, int index, frame_builder *builder) {
    const scenario_door *door = &sim->scenario->doors.items[index];
    const entity_appearance appearance =
        frame->fog.enabled ? fog_memory_get_door(sim->memory, index) : appearance_get_live_door(sim, index);
    if (!appearance.is_known) return;
    model_instance instance = {&door->leaf_model, .opacity = compute_region_opacity(&frame->fog, door->cells),
                               .id_color = object_id_compute_color(OBJECT_ID_INTACT, door->id_number)};
    for (int leaf = 0; leaf < DOOR_LEAF_COUNT && instance.opacity > 0; leaf++) {
        instance.transform = scenario_compute_leaf_transform(door, leaf, appearance.is_open);
        add_instance(frame, instance, get_live_conditions(frame), builder);
    }
}

static void add_observer(const sim_state *sim, const frame_data *frame, int index, frame_builder *builder) {
    const scenario_observer *observer = &sim->scenario->observers.items[index];
    const actor_state *actor = &sim->observers[index].actor;
    const float opacity = frame_instances_compute_actor_opacity(sim, &frame->fog, index);
    if (opacity == 0) return;
    const character_model *character = observer->character;
    const bool has_walk = character && character_has_clip(character, CLIP_WALK);
    const double bob =
        has_walk ? 0 : OBSERVER_BOB_HEIGHT * actor->stride_weight * fabs(scalar_sin(TAU * actor->distance.total));
    const affine_transform placement =
        transform_make_from_euler(vec3_make(actor->position.x, bob, actor->position.z), actor->facing, 0, 0);
    model_instance instance = {&observer->model,
                               transform_scale(placement, glms_vec3_broadcast((float)observer->spec->scale)), opacity,
                               .id_color = object_id_compute_color(OBJECT_ID_INTACT, observer->id_number)};
    if (character) {
        const character_motion motion = part_poses_make_motion(actor, observer->spec->scale, frame->seconds);
        rig_pose pose = character_compute_pose(character, &motion);
        instance.poses = part_poses_copy_character(builder, character, &pose);
        rig_pose_free(&pose);
    }
    add_instance(frame, instance, get_live_conditions(frame), builder);
}

static void add_kit_pieces(const frame_data *frame, frame_builder *builder) {
    const terrain_kit *kit = &frame->terrain->kit;
    const cell_rect known_cells = known_terrain_get_bounds(frame);
    for (int i = 0; i < kit->cell_count; i++) {
        if (!rect_contains_cell(known_cells, kit->cells[i])) continue;
        VEC_RESERVE(builder->instances, builder->instances.count + KIT_MAX_PIECES_PER_CELL);
        builder->instances.count +=
            kit_layout_list_pieces(frame, kit->cells[i], &builder->instances.items[builder->instances.count]);
    }
}

void frame_instances_add_all(const sim_state *sim, frame_data *frame, frame_builder *builder) {
    builder->instances.count = builder->point_lights.count = builder->pose_count = 0;
    arena_free(&builder->pose_arena);
    frame->hero = add_hero(sim, frame, builder);
    add_objects(sim, frame, builder);
    for (int i = 0; i < sim->scenario->doors.count; i++) add_door(sim, frame, i, builder);
    for (int i = 0; i < sim->scenario->observers.count; i++) add_observer(sim, frame, i, builder);
    add_kit_pieces(frame, builder);
    frame->instances = builder->instances.items;
    frame->instance_count = builder->instances.count;
    frame->point_lights = builder->point_lights.items;
    frame->point_light_count = builder->point_lights.count;
}
