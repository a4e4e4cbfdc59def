/* Translation and rotation are interpolated linearly. Scale is stepped, since it also switches a node on and off. */
#include "cli/export/keyframe_track.h"

#include "core/math/quat.h"

#include <string.h>

static constexpr int MAX_COMPONENT_COUNT = 4;
/* A component that is this close to that of the last keyframe differs by the rounding error of the decomposition. */
static constexpr float STILL_TOLERANCE = 1e-6F;

static const struct {
    const char *key;
    int component_count;
    float default_value[MAX_COMPONENT_COUNT];
} paths[CHANNEL_COUNT] = {{"translation", 3, {}}, {"rotation", 4, {0, 0, 0, 1}}, {"scale", 3, {1, 1, 1}}};

static const float zero_scale[MAX_COMPONENT_COUNT] = {};

void keyframe_track_free(keyframe_track *track) {
    for (int i = 0; i < CHANNEL_COUNT; i++) {
        mem_free(track->channels[i].frames.items);
        mem_free(track->channels[i].values.items);
    }
    *track = (keyframe_track){};
}

/* The channel must have a keyframe. */
static const float *get_last_value(const keyframe_track *track, channel_path path) {
    const keyframe_channel *channel = &track->channels[path];
    return &channel->values.items[channel->values.count - paths[path].component_count];
}

static bool are_values_close(channel_path path, const float *first, const float *second) {
    for (int i = 0; i < paths[path].component_count; i++)
        if (fabsf(first[i] - second[i]) > STILL_TOLERANCE) return false;
    return true;
}

static void push_keyframe(keyframe_track *track, channel_path path, int frame, const float *value) {
    keyframe_channel *channel = &track->channels[path];
    VEC_PUSH(channel->frames, frame);
    for (int i = 0; i < paths[path].component_count; i++) VEC_PUSH(channel->values, value[i]);
}

/* Repeats the last keyframe at `frame`, unless it is already there. */
static void hold_value(keyframe_track *track, channel_path path, int frame) {
    const keyframe_channel *channel = &track->channels[path];
    if (channel->frames.items[channel->frames.count - 1] >= frame) return;
    float value[MAX_COMPONENT_COUNT] = {};
    memcpy(value, get_last_value(track, path), (size_t)paths[path].component_count * sizeof *value);
    push_keyframe(track, path, frame, value);
}

static void set_value(keyframe_track *track, channel_path path, int frame, const float *value) {
    if (track->channels[path].frames.count > 0) {
        if (are_values_close(path, get_last_value(track, path), value)) return;
        if (path != CHANNEL_SCALE) hold_value(track, path, frame - 1);
    }
    push_keyframe(track, path, frame, value);
}

/* Returns the quaternion of `axes` in the hemisphere of the last keyframe, so that interpolation takes the short arc.
 */
static vec4s compute_rotation(const keyframe_track *track, const affine_transform *axes) {
    const quat rotation = quat_from_transform(axes);
    const bool has_keyframe = track->channels[CHANNEL_ROTATION].frames.count > 0;
    const float *last = has_keyframe ? get_last_value(track, CHANNEL_ROTATION) : paths[CHANNEL_ROTATION].default_value;
    const double alignment = vec3d_dot(rotation.xyz, (vec3d){last[0], last[1], last[2]}) + rotation.w * last[3];
    const double sign = alignment < 0 ? -1 : 1;
    const vec3s xyz = vec3d_to_vec3s(vec3d_scale(rotation.xyz, sign));
    return (vec4s){{xyz.x, xyz.y, xyz.z, (float)(rotation.w * sign)}};
}

static size_t compute_size(const keyframe_track *track) {
    size_t size = 0;
    for (int i = 0; i < CHANNEL_COUNT; i++) size += (size_t)track->channels[i].values.count * sizeof(float);
    return size;
}

static bool are_transforms_equal(const affine_transform *first, const affine_transform *second) {
    return glms_vec3_eqv(first->origin, second->origin) && glms_vec3_eqv(first->x, second->x) &&
           glms_vec3_eqv(first->y, second->y) && glms_vec3_eqv(first->z, second->z);
}

size_t keyframe_track_add_pose(keyframe_track *track, int frame, const affine_transform *pose) {
    const int hidden_frame = track->end_frame;
    const bool was_hidden = hidden_frame < frame && !track->is_always_visible;
    track->end_frame = frame + 1;
    if (hidden_frame > 0 && !was_hidden && are_transforms_equal(pose, &track->last_pose)) return 0;
    track->last_pose = *pose;

    const size_t previous_size = compute_size(track);
    const float sign = transform_compute_determinant(pose) < 0 ? -1 : 1; /* Of a reflection. */
    const vec3s scale = {{sign * glms_vec3_norm(pose->x), glms_vec3_norm(pose->y), glms_vec3_norm(pose->z)}};
    const affine_transform axes = {glms_vec3_scale(glms_vec3_normalize(pose->x), sign), glms_vec3_normalize(pose->y),
                                   glms_vec3_normalize(pose->z), pose->origin};
    /* A node that appears takes its pose a frame earlier, so that it is never seen on its way there. */
    const int pose_frame = was_hidden ? frame - 1 : frame;
    set_value(track, CHANNEL_TRANSLATION, pose_frame, pose->origin.raw);
    set_value(track, CHANNEL_ROTATION, pose_frame, compute_rotation(track, &axes).raw);
    if (was_hidden) set_value(track, CHANNEL_SCALE, hidden_frame, zero_scale);
    set_value(track, CHANNEL_SCALE, frame, scale.raw);
    return compute_size(track) - previous_size;
}

static int add_float_accessor(glb_writer *glb, const float *values, int component_count, int count, bool is_time) {
    const glb_view view = {.bytes = values, .size = (size_t)count * (size_t)component_count * sizeof *values};
    return glb_writer_add_accessor(glb, (glb_accessor){glb_writer_add_view(glb, view), 0, GLB_FLOAT, component_count,
                                                       count, is_time ? &values[0] : nullptr, &values[count - 1]});
}

/* A step is halfway to the previous frame, so that a player whose time is rounded either way shows the same state. */
static int add_times(glb_writer *glb, const frame_times *times, const keyframe_channel *channel, bool is_stepped) {
    float *seconds = MEM_NEW(float, channel->frames.count);
    for (int i = 0; i < channel->frames.count; i++) {
        const int frame = channel->frames.items[i];
        seconds[i] = times->items[frame];
        if (is_stepped && frame > 0) seconds[i] = (float)(((double)seconds[i] + times->items[frame - 1]) / 2);
    }
    const int accessor = add_float_accessor(glb, seconds, 1, channel->frames.count, true);
    mem_free(seconds);
    return accessor;
}

/* An element of the channel's accessor has `component_count` floats. */
static void add_channel(glb_writer *glb, const frame_times *times, const keyframe_channel *channel, const char *path,
                        int component_count, int node_index) {
    const bool is_stepped = path == paths[CHANNEL_SCALE].key;
    cJSON *sampler = cJSON_CreateObject();
    cJSON_AddNumberToObject(sampler, "input", add_times(glb, times, channel, is_stepped));
    cJSON_AddNumberToObject(sampler, "output",
                            add_float_accessor(glb, channel->values.items, component_count,
                                               channel->values.count / component_count, false));
    if (is_stepped) cJSON_AddStringToObject(sampler, "interpolation", "STEP");

    cJSON *entry = cJSON_CreateObject(), *target = cJSON_AddObjectToObject(entry, "target");
    cJSON_AddNumberToObject(target, "node", node_index);
    cJSON_AddStringToObject(target, "path", path);
    cJSON_AddNumberToObject(entry, "sampler",
                            glb_writer_add_shared_entry(glb, GLB_ANIMATION_SAMPLERS, sampler, nullptr));
    glb_writer_add_entry(glb, GLB_CHANNELS, entry);
}

void keyframe_track_write(keyframe_track *track, glb_writer *glb, const frame_times *times, cJSON *node,
                          int node_index) {
    if (track->end_frame == 0) return;
    if (track->end_frame < times->count && !track->is_always_visible)
        set_value(track, CHANNEL_SCALE, track->end_frame, zero_scale);
    if (track->spans_animation) hold_value(track, CHANNEL_TRANSLATION, times->count - 1);
    for (channel_path path = 0; path < CHANNEL_COUNT; path++) {
        const keyframe_channel *channel = &track->channels[path];
        if (!are_values_close(path, channel->values.items, paths[path].default_value))
            glb_add_floats(node, paths[path].key, channel->values.items, paths[path].component_count);
        if (channel->frames.count > 1 || (track->spans_animation && path == CHANNEL_TRANSLATION))
            add_channel(glb, times, channel, paths[path].key, paths[path].component_count, node_index);
    }
}

void keyframe_track_write_weights(const keyframe_channel *weights, glb_writer *glb, const frame_times *times,
                                  cJSON *node, int node_index) {
    glb_add_floats(node, "weights", weights->values.items, weights->values.count / weights->frames.count);
    add_channel(glb, times, weights, "weights", 1, node_index);
}
