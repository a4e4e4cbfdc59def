/* A hand-made cycle rarely moves its planted foot at a constant speed, so the distance is measured for each interval,
 * and playback is warped to follow it. */
#include "core/animation/gait.h"

static constexpr int MAX_SAMPLED_VERTICES = 4096;
/* Fractions of the model's height. */
static constexpr float CONTACT_HEIGHT = 0.01F;  /* Above the lowest vertex of a pose, within which one is planted. */
static constexpr float AIRBORNE_HEIGHT = 0.02F; /* Of the lowest vertex above the ground, from which none is. */
static constexpr float MAX_SOLE_HEIGHT = 0.06F; /* In the rest pose. */
static constexpr float MIN_CYCLE_LENGTH = 0.05F;
/* The maximum ratio between the distance of an interval and the mean, which bounds the warp. */
static constexpr double MAX_WARP = 2.5;

/* Every `step`-th vertex, at the start of each interval and at the end of the clip. */
typedef struct {
    const skinned_mesh *mesh;
    scene_vertex *poses[GAIT_INTERVAL_COUNT + 1];
    int vertex_count, step;
    float height, ground;
    float lowest_heights[GAIT_INTERVAL_COUNT];
} cycle_samples;

static float get_height(const cycle_samples *samples, int interval, int vertex) {
    return (samples->poses[interval][vertex].position.y + samples->poses[interval + 1][vertex].position.y) / 2;
}

static float find_lowest_height(const cycle_samples *samples, int interval) {
    float lowest = INFINITY;
    for (int i = 0; i < samples->vertex_count; i++) lowest = MIN(lowest, get_height(samples, interval, i));
    return lowest;
}

static cycle_samples sample_cycle(const skinned_mesh *mesh, int clip, mem_arena *scratch) {
    const scene_mesh *source = mesh->source;
    cycle_samples samples = {mesh, .step = 1 + (source->vertex_count - 1) / MAX_SAMPLED_VERTICES,
                             .height = source->bounds.max.y - source->bounds.min.y};
    samples.vertex_count = 1 + (source->vertex_count - 1) / samples.step;
    for (int i = 0; i <= GAIT_INTERVAL_COUNT; i++) {
        const double seconds = (double)source->rig->clips[clip].duration * i / GAIT_INTERVAL_COUNT;
        const mesh_pose pose = skinning_sample_pose(mesh, clip, seconds, scratch);
        samples.poses[i] = ARENA_NEW(scratch, scene_vertex, samples.vertex_count);
        skinning_deform_vertices(mesh, &pose, samples.step, samples.poses[i]);
    }
    samples.ground = INFINITY;
    for (int i = 0; i < GAIT_INTERVAL_COUNT; i++) {
        samples.lowest_heights[i] = find_lowest_height(&samples, i);
        samples.ground = MIN(samples.ground, samples.lowest_heights[i]);
    }
    samples.ground = MAX(samples.ground, source->bounds.min.y); /* A foot may dip below the base. */
    return samples;
}

static vec3s measure_root_motion(const cycle_samples *samples) {
    vec3d sum = {};
    for (int i = 0; i < samples->vertex_count; i++)
        sum = vec3d_add(sum, vec3d_from_vec3s(glms_vec3_sub(samples->poses[GAIT_INTERVAL_COUNT][i].position,
                                                            samples->poses[0][i].position)));
    const vec3s motion = vec3_make(sum.x / samples->vertex_count, 0, sum.z / samples->vertex_count);
    return glms_vec3_norm(motion) > MIN_CYCLE_LENGTH * samples->height ? motion : glms_vec3_zero();
}

/* Returns the mean backward motion of the planted vertices in `interval`, or 0, and marks their nodes in `is_foot`. A
 * vertex that moves forward belongs to a foot that swings close to the ground. */
static double measure_interval(const cycle_samples *samples, int interval, float root_advance, bool *is_foot) {
    const float max_height = samples->lowest_heights[interval] + CONTACT_HEIGHT * samples->height;
    double sum = 0, total_weight = 0;
    for (int i = 0; i < samples->vertex_count; i++) {
        const double weight = max_height - get_height(samples, interval, i);
        const double distance =
            samples->poses[interval][i].position.z - samples->poses[interval + 1][i].position.z + root_advance;
        if (weight <= 0 || distance <= 0) continue;
        sum += weight * distance;
        total_weight += weight;
        is_foot[skinning_find_dominant_node(samples->mesh, i * samples->step)] = true;
    }
    return total_weight > 0 ? sum / total_weight : 0;
}

/* Extends the marks of the feet to their descendants, and then to their ancestors. */
static void mark_legs(const scene_rig *rig, bool *is_leg) {
    for (int i = 0; i < rig->node_count; i++)
        if (rig->nodes[i].parent != RIG_NONE) is_leg[i] |= is_leg[rig->nodes[i].parent];
    for (int i = rig->node_count - 1; i >= 0; i--)
        if (rig->nodes[i].parent != RIG_NONE) is_leg[rig->nodes[i].parent] |= is_leg[i];
}

/* Returns the position of `vertex` at the start of `interval`, without the root motion. */
static vec3s get_in_place_position(const cycle_samples *samples, const walk_gait *gait, int interval, int vertex) {
    const vec3s root_offset = glms_vec3_scale(gait->root_motion, (float)interval / GAIT_INTERVAL_COUNT);
    return glms_vec3_sub(samples->poses[interval][vertex].position, root_offset);
}

static bool is_airborne(const cycle_samples *samples, int interval) {
    return samples->lowest_heights[interval] > samples->ground + AIRBORNE_HEIGHT * samples->height;
}

/* A planted vertex moves back with the ground, unlike a cape that drags along it. */
static bool is_planted(const cycle_samples *samples, const walk_gait *gait, int interval, int vertex) {
    constexpr double MIN_SPEED_FRACTION = 0.5;
    const float max_height = MAX(samples->lowest_heights[interval], samples->ground) + CONTACT_HEIGHT * samples->height;
    if (is_airborne(samples, interval) || get_height(samples, interval, vertex) >= max_height) return false;
    const float backward_distance = get_in_place_position(samples, gait, interval, vertex).z -
                                    get_in_place_position(samples, gait, interval + 1, vertex).z;
    return backward_distance > MIN_SPEED_FRACTION * (gait->distances[interval + 1] - gait->distances[interval]);
}

/* A weapon can graze the ground during the cycle too, but is above it in the rest pose. */
static bool is_sole_vertex(const cycle_samples *samples, const walk_gait *gait, int vertex) {
    const scene_mesh *source = samples->mesh->source;
    const int index = vertex * samples->step;
    if (source->vertices[index].position.y > source->bounds.min.y + MAX_SOLE_HEIGHT * samples->height) return false;
    for (int interval = 0; interval < GAIT_INTERVAL_COUNT; interval++)
        if (is_planted(samples, gait, interval, vertex)) return true;
    return false;
}

/* Returns the x of each vertex of a sole relative to the middle of the soles, which need not be that of the model, and
 * 0 for any other vertex. It is the mean over the cycle, because a foot can cross the middle. */
static float *compute_lateral_offsets(const cycle_samples *samples, const walk_gait *gait, mem_arena *scratch) {
    bool *is_sole = ARENA_NEW(scratch, bool, samples->vertex_count);
    float *offsets = ARENA_NEW(scratch, float, samples->vertex_count);
    float min_x = INFINITY, max_x = -INFINITY;
    for (int i = 0; i < samples->vertex_count; i++) {
        is_sole[i] = is_sole_vertex(samples, gait, i);
        if (!is_sole[i]) continue;
        for (int interval = 0; interval < GAIT_INTERVAL_COUNT; interval++)
            offsets[i] += get_in_place_position(samples, gait, interval, i).x / GAIT_INTERVAL_COUNT;
        min_x = MIN(min_x, offsets[i]);
        max_x = MAX(max_x, offsets[i]);
    }
    for (int i = 0; i < samples->vertex_count; i++)
        if (is_sole[i]) offsets[i] -= (min_x + max_x) / 2;
    return offsets;
}

/* Returns the interval that ends the longest cyclic sequence of empty `contacts`, or -1 if all or none are empty. */
static int find_landing_interval(const aabb contacts[GAIT_INTERVAL_COUNT]) {
    int landing = -1, swing_length = 0, max_swing_length = 0;
    for (int i = 0; i < 2 * GAIT_INTERVAL_COUNT; i++) {
        const aabb *contact = &contacts[i % GAIT_INTERVAL_COUNT];
        const bool is_empty = aabb_is_empty(contact);
        if (!is_empty && swing_length > max_swing_length) {
            max_swing_length = swing_length;
            landing = i % GAIT_INTERVAL_COUNT;
        }
        swing_length = is_empty ? swing_length + 1 : 0;
    }
    return landing;
}

/* Measures the foot whose `lateral_offsets` have the sign of `side`. After it lands, its contact rolls from heel to
 * toe, and the middle of that range is its center. Returns false if it never lands. */
static bool measure_footfall(const cycle_samples *samples, const walk_gait *gait, const float *lateral_offsets,
                             float side, gait_footfall *footfall) {
    aabb contacts[GAIT_INTERVAL_COUNT];
    for (int interval = 0; interval < GAIT_INTERVAL_COUNT; interval++) {
        contacts[interval] = AABB_EMPTY;
        for (int i = 0; i < samples->vertex_count; i++)
            if (side * lateral_offsets[i] > 0 && is_planted(samples, gait, interval, i))
                aabb_include_point(&contacts[interval], get_in_place_position(samples, gait, interval, i));
    }
    const int landing = find_landing_interval(contacts);
    if (landing < 0) return false;
    aabb sole = AABB_EMPTY;
    for (int offset = 0; offset < GAIT_INTERVAL_COUNT / 2; offset++) {
        const int interval = (landing + offset) % GAIT_INTERVAL_COUNT;
        const aabb *contact = &contacts[interval];
        if (aabb_is_empty(contact)) continue;
        const double wrapped_length = interval < landing ? gait_get_cycle_length(gait) : 0;
        const double advance = gait->distances[interval] + wrapped_length - gait->distances[landing];
        aabb_include_point(&sole, vec3_make(contact->min.x, 0, contact->min.z + advance));
        aabb_include_point(&sole, vec3_make(contact->max.x, 0, contact->max.z + advance));
    }
    *footfall = (gait_footfall){gait->distances[landing], glms_vec3_center(sole.min, sole.max)};
    return true;
}

walk_gait gait_measure_clip(const skinned_mesh *mesh, int clip, mem_arena *arena) {
    mem_arena scratch = {};
    const cycle_samples samples = sample_cycle(mesh, clip, &scratch);
    bool *is_leg = ARENA_NEW(arena, bool, mesh->source->rig->node_count);
    walk_gait gait = {.root_motion = measure_root_motion(&samples), .is_leg_nodes = is_leg};

    double advances[GAIT_INTERVAL_COUNT] = {}, sum = 0;
    int contact_count = 0;
    for (int i = 0; i < GAIT_INTERVAL_COUNT; i++) {
        if (is_airborne(&samples, i)) continue;
        advances[i] = measure_interval(&samples, i, gait.root_motion.z / GAIT_INTERVAL_COUNT, is_leg);
        sum += advances[i];
        contact_count += advances[i] > 0;
    }
    mark_legs(mesh->source->rig, is_leg);
    const double mean = contact_count > 0 ? sum / contact_count : 0;
    for (int i = 0; i < GAIT_INTERVAL_COUNT && mean * GAIT_INTERVAL_COUNT > MIN_CYCLE_LENGTH * samples.height; i++)
        gait.distances[i + 1] =
            gait.distances[i] + (advances[i] > 0 ? CLAMP(advances[i], mean / MAX_WARP, mean * MAX_WARP) : mean);
    const float *lateral_offsets = compute_lateral_offsets(&samples, &gait, &scratch);
    gait.has_footfalls = gait_get_cycle_length(&gait) > 0 &&
                         measure_footfall(&samples, &gait, lateral_offsets, 1, &gait.footfalls[0]) &&
                         measure_footfall(&samples, &gait, lateral_offsets, -1, &gait.footfalls[1]);
    arena_free(&scratch);
    return gait;
}

double gait_compute_phase(const walk_gait *gait, double distance) {
    const double remainder = fmod(distance, gait_get_cycle_length(gait));
    int interval = 0;
    while (interval + 1 < GAIT_INTERVAL_COUNT && gait->distances[interval + 1] <= remainder) interval++;
    const double start = gait->distances[interval], end = gait->distances[interval + 1];
    return (interval + (remainder - start) / (end - start)) / GAIT_INTERVAL_COUNT;
}
