/* Locates the grips and the blade in the rest pose, and the slash in the swing clip. */
#include "core/animation/character.h"

/* Fractions of the model's height. */
static constexpr float MIN_WEAPON_LENGTH = 0.25F; /* What extends this far from the sword's joint is not a hand. */
static constexpr float SWORD_LENGTH = 0.6F;       /* Of the built-in sword, from its grip. */

static constexpr int SWING_INTERVAL_COUNT = 96;
static constexpr float SLASH_SPEED_FRACTION = 0.25F; /* Of the tip's peak speed, above which it slashes. */

vec3s character_get_pivot(const scene_mesh *mesh) {
    const vec3s origin = {{mesh->origin.x, 0, mesh->origin.z}};
    const vec3s closest = aabb_get_closest_point(&mesh->bounds, origin);
    return closest.x == origin.x && closest.z == origin.z ? origin : glms_vec3_zero();
}

int character_get_default_clip(const character_bindings *bindings) {
    for (int role = 0; role < CLIP_ROLE_COUNT; role++)
        if (bindings->clips[role] != RIG_NONE) return bindings->clips[role];
    return RIG_NONE;
}

affine_transform joint_attachment_get_transform(const joint_attachment *attachment, const rig_pose *pose) {
    const affine_transform transform = transform_compose(&pose->transforms[attachment->node], &attachment->transform);
    const aabb bounds = aabb_transform(&(aabb){.max = {{1, 1, 1}}}, &transform);
    return skinning_is_in_range(&bounds) ? transform : (affine_transform){};
}

/* `transform` is to the mesh, in the pose `rest`. */
static joint_attachment attach_to_node(const rig_pose *rest, int node, affine_transform transform) {
    const affine_transform to_node = transform_invert(&rest->transforms[node]);
    return (joint_attachment){node, transform_compose(&to_node, &transform)};
}

/* The grip is at the center of the vertices of `node`, since the joint of a hand is at its wrist. */
static joint_attachment locate_grip(const skinned_mesh *mesh, const rig_pose *rest, int node) {
    if (node == RIG_NONE) return (joint_attachment){.node = RIG_NONE};
    aabb hand = AABB_EMPTY;
    for (int i = 0; i < mesh->source->vertex_count; i++)
        if (skinning_find_dominant_node(mesh, i) == node) aabb_include_point(&hand, mesh->source->vertices[i].position);
    affine_transform grip = TRANSFORM_IDENTITY;
    grip.origin = aabb_is_empty(&hand) ? rest->transforms[node].origin : aabb_get_center(&hand);
    return attach_to_node(rest, node, grip);
}

/* Returns the vertex farthest from `node` among those that it and its descendants move, or -1. */
static int find_farthest_vertex(const skinned_mesh *mesh, const rig_pose *rest, int node) {
    const scene_rig *rig = rest->rig;
    bool *is_in_subtree = MEM_NEW(bool, rig->node_count);
    for (int i = node; i < rig->node_count; i++)
        is_in_subtree[i] = i == node || (rig->nodes[i].parent != RIG_NONE && is_in_subtree[rig->nodes[i].parent]);
    int farthest = -1;
    float max_distance = MIN_WEAPON_LENGTH * mesh->source->bounds.max.y;
    for (int i = 0; i < mesh->source->vertex_count; i++) {
        const float distance = glms_vec3_distance(mesh->source->vertices[i].position, rest->transforms[node].origin);
        if (distance <= max_distance || !is_in_subtree[skinning_find_dominant_node(mesh, i)]) continue;
        max_distance = distance;
        farthest = i;
    }
    mem_free(is_in_subtree);
    return farthest;
}

static void locate_blade(character_model *character, const rig_pose *rest) {
    const skinned_mesh *mesh = character->mesh;
    const int node = character->bindings.sword_node;
    character->blade = character->sword_grip;
    if (node == RIG_NONE) return;
    const int tip = find_farthest_vertex(mesh, rest, node);
    character->has_own_sword = tip >= 0;
    if (tip < 0) {
        const vec3s scale = glms_vec3_broadcast(SWORD_LENGTH * mesh->source->bounds.max.y);
        character->blade.transform = transform_scale(character->blade.transform, scale);
        return;
    }
    const vec3s grip = rest->transforms[node].origin;
    const affine_transform blade = {.z = glms_vec3_sub(mesh->source->vertices[tip].position, grip), .origin = grip};
    character->blade = attach_to_node(rest, skinning_find_dominant_node(mesh, tip), blade);
}

static vec3s sample_tip(const character_model *character, double seconds) {
    const scene_mesh *source = character->mesh->source;
    rig_pose pose = rig_pose_sample_clip(source->rig, character->bindings.clips[CLIP_SWING], seconds);
    rig_pose_update_transforms(&pose, source->origin);
    const affine_transform blade = joint_attachment_get_transform(&character->blade, &pose);
    rig_pose_free(&pose);
    return glms_vec3_add(blade.origin, blade.z);
}

/* The slash is the run of fast intervals around the one in which the tip is fastest in front of the character. It
 * strikes where the tip is farthest forward. Without a blade, it is the middle of the clip. */
static slash_times locate_slash(const character_model *character) {
    const scene_mesh *source = character->mesh->source;
    const double duration = source->rig->clips[character->bindings.clips[CLIP_SWING]].duration;
    const slash_times middle = {0.4 * duration, 0.5 * duration, 0.6 * duration};
    if (character->blade.node == RIG_NONE) return middle;
    const double interval = duration / SWING_INTERVAL_COUNT;
    vec3s tips[SWING_INTERVAL_COUNT + 1];
    for (int i = 0; i <= SWING_INTERVAL_COUNT; i++) tips[i] = sample_tip(character, i * interval);
    float rear = INFINITY, speeds[SWING_INTERVAL_COUNT], max_score = 0;
    for (int i = 0; i <= SWING_INTERVAL_COUNT; i++) rear = MIN(rear, tips[i].z);
    int peak = -1;
    for (int i = 0; i < SWING_INTERVAL_COUNT; i++) {
        speeds[i] = glms_vec3_distance(tips[i], tips[i + 1]);
        const float score = speeds[i] * (tips[i].z - rear);
        if (!(score > max_score)) continue;
        max_score = score;
        peak = i;
    }
    if (peak < 0) return middle;
    int start = peak, end = peak + 1;
    while (start > 0 && speeds[start - 1] > SLASH_SPEED_FRACTION * speeds[peak]) start--;
    while (end < SWING_INTERVAL_COUNT && speeds[end] > SLASH_SPEED_FRACTION * speeds[peak]) end++;
    int strike = peak;
    while (strike < end && tips[strike + 1].z > tips[strike].z) strike++;
    while (strike > start && tips[strike - 1].z > tips[strike].z) strike--;
    return (slash_times){start * interval, strike * interval, end * interval};
}

const character_model *character_create(const skinned_mesh *mesh, const character_bindings *bindings,
                                        mem_arena *arena) {
    rig_pose rest = rig_pose_sample_clip(mesh->source->rig, RIG_NONE, 0);
    rig_pose_update_transforms(&rest, mesh->source->origin);
    character_model *character = ARENA_NEW(arena, character_model, 1);
    *character = (character_model){mesh, *bindings, .torch_grip = locate_grip(mesh, &rest, bindings->torch_node),
                                   .sword_grip = locate_grip(mesh, &rest, bindings->sword_node)};
    locate_blade(character, &rest);
    rig_pose_free(&rest);
    if (character_has_clip(character, CLIP_WALK))
        character->gait = gait_measure_clip(mesh, bindings->clips[CLIP_WALK], arena);
    if (!character_has_clip(character, CLIP_SWING)) return character;
    character->slash = locate_slash(character);
    if (character->blade.node != RIG_NONE)
        character->strike_distance =
            sample_tip(character, character->slash.strike).z - character_get_pivot(mesh->source).z;
    return character;
}
