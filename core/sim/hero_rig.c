/* Forward kinematics of the hero. Lengths are in meters at scale 1; the hero faces +x, with -z on the left. */
#include "core/sim/hero_rig.h"

#include "core/map/raycast.h"
#include "core/scene/object_id.h"
#include "core/sim/fog_memory.h"
#include "core/sim/part_poses.h"

static constexpr double HERO_HEIGHT = 1.65;
static constexpr double STRIDE_LENGTH = 1.43; /* The distance of one walk cycle. */
static constexpr double HIP_OFFSET = 0.13;    /* From the center of the body to a leg. */
static constexpr double SWORD_LENGTH = 1.6;
static constexpr float ARM_LENGTH = 0.42F; /* To the grip of the sword. */

static void add_limb(hero_rig_pose *pose, const loaded_scenario *scenario, hero_limb limb,
                     const affine_transform *parent, affine_transform joint) {
    pose->instances[pose->count++] =
        (model_instance){&scenario->limbs[limb], transform_compose(parent, &joint), 1, true,
                         .id_color = object_id_compute_color(OBJECT_ID_INTACT, OBJECT_ID_HERO)};
}

/* Returns the position of the left hand: `extended_position`, retracted if a wall would enclose the light. */
static vec3s compute_torch_hand_position(const sim_state *sim, vec3s extended_position) {
    constexpr double CLEARANCE_FACTOR = 1.3; /* The free distance required, as a multiple of the arm's extension. */
    const ground_point center = sim->hero.position,
                       ray_end = point_lerp(center, vec3_to_ground_point(extended_position), CLEARANCE_FACTOR);
    const double fraction = sim->scenario->terrain.has_map
                                ? raycast_compute_hit_fraction(&sim_get_known_collision_grid(sim)->map, center, ray_end)
                                : 1;
    const ground_point hand = point_lerp(center, vec3_to_ground_point(extended_position), fraction);
    return vec3_make(hand.x, extended_position.y, hand.z);
}

/* The torch is scaled so that its flame is at the light, for any scale of the hero. */
static void add_torch(hero_rig_pose *pose, const sim_state *sim, vec3s hand) {
    const hero_spec *hero = &sim->settings.hero;
    const float scale = (float)hero->scale, flame = (float)hero->torch.flame;
    pose->torch_position =
        (vec3s){{hand.x, MAX((float)hero->torch.height, hand.y + 0.04F * scale + flame / 3), hand.z}};
    const vec3s head = {{hand.x, pose->torch_position.y - flame / 3, hand.z}};
    const affine_transform handle = transform_scale(transform_make_from_euler(head, 0, 0, 0),
                                                    (vec3s){{scale, head.y - hand.y + 0.25F * scale, scale}});
    add_limb(pose, sim->scenario, LIMB_TORCH, &TRANSFORM_IDENTITY, handle);
}

static void add_torch_arm(hero_rig_pose *pose, const sim_state *sim, const affine_transform *body) {
    const float scale = (float)sim->settings.hero.scale;
    const vec3s shoulder = transform_apply_to_point(body, vec3_make(0, 0.96, -0.27)),
                hand = compute_torch_hand_position(sim, transform_apply_to_point(body, vec3_make(0.36, 0.96, -0.48)));
    const affine_transform arm = transform_make_from_euler(
        shoulder, DEGREES_PER_RADIAN * scalar_atan2(shoulder.z - hand.z, hand.x - shoulder.x), 0, 0);
    const float length_scale = MAX(glms_vec3_distance(shoulder, hand) / ARM_LENGTH, scale / 2);
    add_limb(pose, sim->scenario, LIMB_ARM, &TRANSFORM_IDENTITY,
             transform_scale(arm, (vec3s){{length_scale, scale, scale}}));
    add_torch(pose, sim, hand);
}

/* For a model without a hand: the torch is at the left of its bounds. */
static void add_loose_torch(hero_rig_pose *pose, const sim_state *sim, const affine_transform *body) {
    const aabb *box = &sim->scenario->limbs[LIMB_BODY].bounds;
    const vec3s hand = vec3_make(0.7 * box->max.x, 0.58 * box->max.y, box->min.z);
    add_torch(pose, sim, compute_torch_hand_position(sim, transform_apply_to_point(body, hand)));
}

/* Poses the sword arm from the swing. Returns the twist of the torso in degrees. */
static double add_swinging_arm(hero_rig_pose *pose, const sim_state *sim, const affine_transform *body) {
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    const sword_pose sword = swing_compute_pose(&rules, shatter_get_swing_time(sim->shatter));
    const affine_transform arm =
        transform_make_from_euler(vec3_make(0, rules.shoulder_height, rules.shoulder_offset),
                                  DEGREES_PER_RADIAN * sword.yaw, DEGREES_PER_RADIAN * sword.pitch, 0);
    add_limb(pose, sim->scenario, LIMB_SWORD_ARM, body,
             transform_scale(arm, vec3_make(MAX(rules.blade_end / SWORD_LENGTH, 0.01), 1, 1)));
    return 0.3 * DEGREES_PER_RADIAN * (sword.yaw - rules.rest_yaw);
}

static affine_transform make_hero_transform(const sim_state *sim, double height) {
    const actor_state *hero = &sim->hero;
    return transform_scale(
        transform_make_from_euler(vec3_make(hero->position.x, height, hero->position.z), hero->facing, 0, 0),
        glms_vec3_broadcast((float)sim->settings.hero.scale));
}

static bool has_swings(const sim_state *sim) {
    return sim->scenario->has_swings && sim_is_shatter_enabled(sim);
}

/* Returns true if the swing is the hero's own clip, and not the procedural one. */
static bool has_swing_clip(const character_model *character) {
    return character && character_has_clip(character, CLIP_SWING);
}

/* The clip's blade passes the front of the hero when the hit volume does, at the midpoint of the slash. */
static rig_pose pose_character(const sim_state *sim, double swing_time) {
    character_motion motion = part_poses_make_motion(&sim->hero, sim->settings.hero.scale, sim->seconds.total);
    if (swing_time > 0) {
        const shatter_rules rules = sim_make_shatter_settings(sim).rules;
        motion.swing_time = swing_time;
        motion.slash = (slash_times){rules.windup_time, (rules.windup_time + rules.slash_time) / 2, rules.slash_time};
        motion.swing_duration = rules.swing_seconds;
    }
    return character_compute_pose(sim->scenario->hero_character, &motion);
}

/* Returns the transform from `attachment` to the world. */
static affine_transform locate_attachment(const sim_state *sim, const joint_attachment *attachment,
                                          const rig_pose *joints) {
    const affine_transform body = make_hero_transform(sim, 0);
    const affine_transform to_world = transform_compose(&body, &sim->scenario->limbs[LIMB_BODY].parts->transform);
    const affine_transform to_mesh = joint_attachment_get_transform(attachment, joints);
    return transform_compose(&to_world, &to_mesh);
}

/* The torch moves with the hand but not with its rotation, which clips made for other items would invert. It
 * leans away from the body, and toward it where a wall would enclose the light. */
static void add_held_torch(hero_rig_pose *pose, const sim_state *sim, vec3s hand) {
    constexpr double LEAN_YAW = 40; /* Degrees. */
    constexpr double LEAN_PITCH = -28;
    constexpr float LENGTH_ABOVE_HAND = 0.42F;
    constexpr float LENGTH_BELOW_HAND = 0.12F;
    const hero_spec *hero = &sim->settings.hero;
    const float size = (float)(hero->scale * sim->scenario->hero_character->mesh->source->bounds.max.y / HERO_HEIGHT);
    const float flame_offset = (float)hero->torch.flame / 3;
    const vec3s lean = transform_make_from_euler(hand, sim->hero.facing + LEAN_YAW, LEAN_PITCH, 0).y;
    float length = LENGTH_ABOVE_HAND * size;
    if (hero->torch.has.height)
        length = MAX(((float)hero->torch.height - flame_offset - hand.y) / lean.y, LENGTH_BELOW_HAND * size);
    const vec3s head = compute_torch_hand_position(sim, glms_vec3_muladds(lean, length, hand));
    pose->torch_position = (vec3s){{head.x, head.y + flame_offset, head.z}};
    const vec3s axis = glms_vec3_normalize(glms_vec3_sub(head, hand));
    const vec3s side = glms_vec3_normalize(glms_vec3_cross(axis, vec3_make(0, 0, 1)));
    const vec3s extent = {{size, glms_vec3_distance(head, hand) + LENGTH_BELOW_HAND * size, size}};
    add_limb(pose, sim->scenario, LIMB_TORCH, &TRANSFORM_IDENTITY,
             transform_scale((affine_transform){side, axis, glms_vec3_cross(side, axis), head}, extent));
}

static void add_held_sword(hero_rig_pose *pose, const sim_state *sim, const affine_transform *blade) {
    const float scale = 1 / ((float)SWORD_LENGTH - ARM_LENGTH);
    const affine_transform along_blade = transform_make_from_euler(vec3_make(0, 0, -ARM_LENGTH * scale), -90, 0, 0);
    add_limb(pose, sim->scenario, LIMB_SWORD_ARM, blade, transform_scale(along_blade, glms_vec3_broadcast(scale)));
}

static hero_rig_pose compute_character_pose(const sim_state *sim, frame_builder *builder) {
    const character_model *character = sim->scenario->hero_character;
    const affine_transform body = make_hero_transform(sim, 0);
    rig_pose joints = pose_character(sim, has_swings(sim) ? shatter_get_swing_time(sim->shatter) : 0);
    hero_rig_pose pose = {};
    add_limb(&pose, sim->scenario, LIMB_BODY, &body, TRANSFORM_IDENTITY);
    pose.instances[0].poses = part_poses_copy_character(builder, character, &joints);
    if (has_swings(sim) && !has_swing_clip(character)) {
        add_swinging_arm(&pose, sim, &body);
    } else if (has_swings(sim) && character->blade.node != RIG_NONE && !character->has_own_sword) {
        const affine_transform blade = locate_attachment(sim, &character->blade, &joints);
        add_held_sword(&pose, sim, &blade);
    }
    if (sim->settings.hero.torch.enabled && character->torch_grip.node != RIG_NONE) {
        add_held_torch(&pose, sim, locate_attachment(sim, &character->torch_grip, &joints).origin);
    } else if (sim->settings.hero.torch.enabled) {
        add_loose_torch(&pose, sim, &body);
    }
    rig_pose_free(&joints);
    return pose;
}

/* Returns the hero's height as a multiple of the built-in knight's. */
static double compute_height_scale(const sim_state *sim) {
    const hero_spec *hero = &sim->settings.hero;
    if (!hero->model) return hero->scale;
    return hero->scale * MAX(sim->scenario->limbs[LIMB_BODY].bounds.max.y / HERO_HEIGHT, 0.01);
}

hero_gait hero_rig_get_gait(const sim_state *sim) {
    constexpr double FOOT_LENGTH = 0.34;
    constexpr double FOOT_OFFSET = 0.3; /* Forward from the hips, at the end of the leg's swing. */
    const double size = compute_height_scale(sim), cycle_length = STRIDE_LENGTH * size;
    hero_gait gait = {cycle_length,
                      FOOT_LENGTH * size,
                      {{0.25 * cycle_length, FOOT_OFFSET * size, -HIP_OFFSET * size},
                       {0.75 * cycle_length, FOOT_OFFSET * size, HIP_OFFSET * size}}};
    const character_model *character = sim->scenario->hero_character;
    if (!character || !character->gait.has_footfalls) return gait;
    const double scale = sim->settings.hero.scale;
    gait.cycle_length = scale * gait_get_cycle_length(&character->gait);
    for (int i = 0; i < GAIT_FOOT_COUNT; i++) {
        const gait_footfall *footfall = &character->gait.footfalls[i];
        const vec3s foot =
            transform_apply_to_point(&sim->scenario->limbs[LIMB_BODY].parts->transform, footfall->position);
        gait.footfalls[i] = (hero_footfall){scale * footfall->distance, scale * foot.x, scale * foot.z};
    }
    return gait;
}

hero_rig_pose hero_rig_compute_pose(const sim_state *sim, frame_builder *builder) {
    const loaded_scenario *scenario = sim->scenario;
    if (scenario->hero_character) return compute_character_pose(sim, builder);
    const actor_state *hero = &sim->hero;
    const double height_scale = compute_height_scale(sim);
    const double phase = TAU * hero->distance.total / (STRIDE_LENGTH * height_scale);
    const double swing = hero->stride_weight * scalar_sin(phase),
                 bob = 0.05 * hero->stride_weight * fabs(scalar_cos(phase));
    const affine_transform hips = make_hero_transform(sim, bob * height_scale);
    hero_rig_pose pose = {};
    if (!has_swings(sim) && !sim->settings.hero.model)
        add_limb(&pose, scenario, LIMB_SWORD_ARM, &hips,
                 transform_scale(transform_make_from_euler(vec3_make(0, 0.98, 0.27), -14, -34 + 5 * swing, 0),
                                 vec3_make(0.85, 1, 1)));
    double twist_degrees = 0;
    if (has_swings(sim)) twist_degrees = add_swinging_arm(&pose, sim, &hips);
    const affine_transform twist = transform_make_from_euler(glms_vec3_zero(), twist_degrees, 0, 0);
    const affine_transform body = transform_compose(&hips, &twist);
    if (sim->settings.hero.model) {
        /* A rigid model rolls with the walk cycle. */
        add_limb(&pose, scenario, LIMB_BODY, &body, transform_make_from_euler(glms_vec3_zero(), 0, 0, 3 * swing));
        if (sim->settings.hero.torch.enabled) add_loose_torch(&pose, sim, &body);
        return pose;
    }
    add_limb(&pose, scenario, LIMB_BODY, &body, TRANSFORM_IDENTITY);
    add_limb(&pose, scenario, LIMB_LEG, &hips,
             transform_make_from_euler(vec3_make(0, 0.5, -HIP_OFFSET), 0, 32 * swing, 0));
    add_limb(&pose, scenario, LIMB_LEG, &hips,
             transform_make_from_euler(vec3_make(0, 0.5, HIP_OFFSET), 0, -32 * swing, 0));
    if (sim->settings.hero.torch.enabled) {
        add_limb(&pose, scenario, LIMB_SHIELD, &body, transform_make_from_euler(vec3_make(-0.27, 0.85, 0), 0, 82, 0));
        add_torch_arm(&pose, sim, &body);
    } else {
        add_limb(&pose, scenario, LIMB_ARM, &body, transform_make_from_euler(vec3_make(0, 1, -0.28), 20, -55, 0));
        add_limb(&pose, scenario, LIMB_SHIELD, &body,
                 transform_make_from_euler(vec3_make(0.16, 0.8, -0.43), -20, 0, -86));
    }
    return pose;
}

typedef struct {
    vec3s base, tip;
} blade_segment;

static blade_segment locate_procedural_blade(const sim_state *sim, const shatter_rules *rules, double swing_time) {
    const swing_attacker hero = sim_make_attacker(sim);
    const sword_pose sword = swing_compute_pose(rules, swing_time);
    const affine_transform arm =
        transform_make_from_euler(vec3d_to_vec3s(swing_compute_pivot(rules, &hero)),
                                  hero.facing + DEGREES_PER_RADIAN * sword.yaw, DEGREES_PER_RADIAN * sword.pitch, 0);
    return (blade_segment){transform_apply_to_point(&arm, vec3_make(rules->blade_start * hero.scale, 0, 0)),
                           transform_apply_to_point(&arm, vec3_make(rules->blade_end * hero.scale, 0, 0))};
}

static blade_segment locate_held_blade(const sim_state *sim, double swing_time) {
    constexpr double HILT_FRACTION = 0.15;
    rig_pose joints = pose_character(sim, swing_time);
    const affine_transform blade = locate_attachment(sim, &sim->scenario->hero_character->blade, &joints);
    rig_pose_free(&joints);
    return (blade_segment){transform_apply_to_point(&blade, vec3_make(0, 0, HILT_FRACTION)),
                           transform_apply_to_point(&blade, vec3_make(0, 0, 1))};
}

frame_trail hero_rig_compute_trail(const sim_state *sim, const shatter_rules *rules) {
    const character_model *character = sim->scenario->hero_character;
    if (has_swing_clip(character) && character->blade.node == RIG_NONE) return (frame_trail){};
    const sword_trail trail = swing_compute_trail(rules, shatter_get_swing_time(sim->shatter));
    frame_trail result = {.strength = (float)trail.strength};
    for (int i = 0; i < TRAIL_EDGE_COUNT && trail.strength > 0; i++) {
        const double time = trail.start_time + (trail.end_time - trail.start_time) * i / (TRAIL_EDGE_COUNT - 1);
        const blade_segment blade =
            has_swing_clip(character) ? locate_held_blade(sim, time) : locate_procedural_blade(sim, rules, time);
        result.base_positions[i] = blade.base;
        result.tip_positions[i] = blade.tip;
    }
    return result;
}
