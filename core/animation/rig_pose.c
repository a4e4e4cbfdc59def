/* Keyframe interpolation as in appendix C of the glTF 2.0 specification, in double precision. */
#include "core/animation/rig_pose.h"

#include "core/base/binary_search.h"
#include "core/base/memory.h"

/* Sampled values are clamped to this magnitude, so that they fit a float. */
static constexpr double MAX_VALUE = 1e30;
static const quat IDENTITY_ROTATION = {.w = 1};

/* The two keys around a time. They are equal outside the track, and under RIG_STEP. */
typedef struct {
    int previous, next;
    double duration, fraction;
} key_interval;

static key_interval find_interval(const rig_track *track, double seconds) {
    int next;
    FIND_PARTITION_POINT(next, i, track->key_count, track->times[i] <= seconds);
    const int previous = MAX(next - 1, 0);
    if (next == 0 || next == track->key_count || track->interpolation == RIG_STEP)
        return (key_interval){previous, previous, 0, 0};
    const double duration = (double)track->times[next] - track->times[previous];
    return (key_interval){previous, next, duration, (seconds - track->times[previous]) / duration};
}

/* Interpolates `component` of elements that have `width` floats. */
static double sample_component(const rig_track *track, const key_interval *interval, int width, int component) {
    const int key_width = track->interpolation == RIG_CUBIC_SPLINE ? 3 * width : width;
    const float *from = &track->values[interval->previous * key_width + component];
    const float *to = &track->values[interval->next * key_width + component];
    const double t = interval->fraction, remainder = 1 - t;
    if (track->interpolation != RIG_CUBIC_SPLINE) return remainder * from[0] + t * to[0];
    const double blend = scalar_ease_in_out(t), out_tangent = from[key_width - width], in_tangent = to[0];
    return (1 - blend) * from[width] + blend * to[width] +
           interval->duration * t * remainder * (remainder * out_tangent - t * in_tangent);
}

static void sample_floats(const rig_track *track, const key_interval *interval, int width, float *out) {
    for (int i = 0; i < width; i++) {
        const double value = sample_component(track, interval, width, i);
        out[i] = (float)CLAMP(value, -MAX_VALUE, MAX_VALUE);
    }
}

static quat normalize_rotation(vec3d xyz, double w) {
    return vec3d_length_squared(xyz) + w * w > 0 ? quat_make_normalized(xyz, w) : IDENTITY_ROTATION;
}

static quat make_rotation(const float components[4]) {
    return normalize_rotation((vec3d){components[0], components[1], components[2]}, components[3]);
}

/* Spherical linear interpolation along the shorter arc. */
static quat slerp_rotations(quat from, quat to, double fraction) {
    constexpr double MAX_COSINE = 1 - 1e-5; /* Above it, the chord is within 1e-8 radians of the arc. */
    const double dot = vec3d_dot(from.xyz, to.xyz) + from.w * to.w, cosine = fabs(dot);
    double from_weight = 1 - fraction, to_weight = fraction;
    if (cosine < MAX_COSINE) {
        const double angle = scalar_atan2(sqrt(1 - cosine * cosine), cosine);
        from_weight = scalar_sin(from_weight * angle);
        to_weight = scalar_sin(to_weight * angle);
    }
    if (dot < 0) to_weight = -to_weight;
    return quat_make_normalized(vec3d_add_scaled(vec3d_scale(from.xyz, from_weight), to.xyz, to_weight),
                                from.w * from_weight + to.w * to_weight);
}

static quat sample_rotation(const rig_track *track, const key_interval *interval) {
    constexpr int WIDTH = 4;
    if (track->interpolation == RIG_LINEAR)
        return slerp_rotations(make_rotation(&track->values[WIDTH * interval->previous]),
                               make_rotation(&track->values[WIDTH * interval->next]), interval->fraction);
    float components[WIDTH];
    sample_floats(track, interval, WIDTH, components);
    return make_rotation(components);
}

static void apply_track(const rig_pose *pose, const rig_track *track, double seconds) {
    const key_interval interval = find_interval(track, seconds);
    const rig_node *source = &pose->rig->nodes[track->node];
    node_pose *node = &pose->nodes[track->node];
    node->is_animated |= track->property != RIG_WEIGHTS;
    switch (track->property) {
    case RIG_TRANSLATION: sample_floats(track, &interval, 3, node->translation.raw); break;
    case RIG_ROTATION: node->rotation = sample_rotation(track, &interval); break;
    case RIG_SCALE: sample_floats(track, &interval, 3, node->scale.raw); break;
    case RIG_WEIGHTS:
        sample_floats(track, &interval, source->weight_count, &pose->weights[source->first_weight]);
        break;
    }
}

rig_pose rig_pose_sample_clip(const scene_rig *rig, int clip, double seconds) {
    const rig_pose pose = {rig, MEM_NEW(node_pose, rig->node_count), MEM_NEW(float, rig->weight_count),
                           MEM_NEW(affine_transform, rig->node_count)};
    for (int i = 0; i < rig->node_count; i++) {
        const rig_node *node = &rig->nodes[i];
        pose.nodes[i] = (node_pose){node->translation, node->scale, make_rotation(node->rotation), false};
    }
    for (int i = 0; i < rig->weight_count; i++) pose.weights[i] = rig->weights[i];
    for (int i = 0; clip != RIG_NONE && i < rig->clips[clip].track_count; i++)
        apply_track(&pose, &rig->clips[clip].tracks[i], seconds);
    return pose;
}

void rig_pose_free(rig_pose *pose) {
    mem_free(pose->nodes);
    mem_free(pose->weights);
    mem_free(pose->transforms);
}

static void blend_floats(float *values, const float *targets, int count, double fraction) {
    for (int i = 0; i < count; i++) values[i] = (float)((1 - fraction) * values[i] + fraction * targets[i]);
}

void rig_pose_blend_node(rig_pose *pose, const rig_pose *target, int node, double fraction) {
    if (fraction == 0) return;
    const rig_node *source = &pose->rig->nodes[node];
    blend_floats(&pose->weights[source->first_weight], &target->weights[source->first_weight], source->weight_count,
                 fraction);
    node_pose *from = &pose->nodes[node];
    const node_pose *to = &target->nodes[node];
    blend_floats(from->translation.raw, to->translation.raw, 3, fraction);
    blend_floats(from->scale.raw, to->scale.raw, 3, fraction);
    from->rotation = fraction == 1 ? to->rotation : slerp_rotations(from->rotation, to->rotation, fraction);
    from->is_animated |= to->is_animated;
}

static affine_transform compute_local_transform(const node_pose *node) {
    return quat_make_transform(node->rotation, vec3d_from_vec3s(node->scale), node->translation);
}

void rig_pose_update_transforms(const rig_pose *pose, vec3s origin) {
    affine_transform root = TRANSFORM_IDENTITY;
    root.origin = origin;
    for (int i = 0; i < pose->rig->node_count; i++) {
        const rig_node *node = &pose->rig->nodes[i];
        const affine_transform local =
            pose->nodes[i].is_animated ? compute_local_transform(&pose->nodes[i]) : node->transform;
        pose->transforms[i] =
            transform_compose(node->parent == RIG_NONE ? &root : &pose->transforms[node->parent], &local);
    }
}
