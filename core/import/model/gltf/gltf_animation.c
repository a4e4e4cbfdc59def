/* Converts channels and samplers to tracks. Tracks with the same input accessor share their times. */
#include "core/import/model/gltf/gltf_animation.h"

#include "core/import/model/gltf/gltf_accessor.h"

static constexpr int ELEMENTS_PER_SPLINE_KEY = 3;

typedef struct {
    gltf_file *file;
    const gltf_scene *scene;
    const float **times; /* By accessor; null until first used. */
    int64_t keyframe_count;
} clip_reader;

/* A clip starts at 0, so earlier keys are moved there. */
static const float *read_times(const clip_reader *reader, int index, const gltf_accessor *accessor) {
    if (reader->times[index]) return reader->times[index];
    gltf_file *file = reader->file;
    float *times = ARENA_NEW(file->cache->arena, float, accessor->count);
    if (!gltf_accessor_read_finite(file, accessor, accessor->count, times)) return nullptr;
    for (int i = 0; i < accessor->count; i++) {
        times[i] = MAX(times[i], 0);
        if (i == 0 || times[i] >= times[i - 1]) continue;
        json_report_error(&file->document, accessor->json, file->error,
                          "the time of key %d is less than that of key %d", i, i - 1);
        return nullptr;
    }
    return reader->times[index] = times;
}

/* Sets the keys of `track`, which has its node and property. */
static bool read_keys(clip_reader *reader, const cJSON *sampler, rig_track *track) {
    static const char *const interpolations[] = {
        [RIG_STEP] = "STEP", [RIG_LINEAR] = "LINEAR", [RIG_CUBIC_SPLINE] = "CUBICSPLINE", nullptr};
    gltf_file *file = reader->file;
    track->interpolation = (rig_interpolation)gltf_get_enum(file, sampler, "interpolation", interpolations, RIG_LINEAR);
    const int input_index = gltf_require_index(file, sampler, "input", GLTF_ACCESSORS);
    const gltf_accessor *input = gltf_accessor_load(file, input_index);
    const gltf_accessor *output = gltf_accessor_load(file, gltf_require_index(file, sampler, "output", GLTF_ACCESSORS));
    if (!input || !output || !gltf_accessor_check_shape(file, input, 1, 1)) return false;

    const bool is_weights = track->property == RIG_WEIGHTS, is_spline = track->interpolation == RIG_CUBIC_SPLINE;
    const int64_t keyframe_count =
        (int64_t)input->count * (is_weights ? reader->scene->nodes.items[track->node].weight_count : 1);
    reader->keyframe_count += keyframe_count;
    if (reader->keyframe_count > RIG_MAX_KEYFRAMES)
        return GLTF_FAIL(file, sampler, "the total keyframe count of at least %lld is over the limit of %d",
                         (long long)reader->keyframe_count, RIG_MAX_KEYFRAMES);
    const int element_count = (int)keyframe_count * (is_spline ? ELEMENTS_PER_SPLINE_KEY : 1);
    const int vector_size = track->property == RIG_ROTATION ? 4 : 3, component_count = is_weights ? 1 : vector_size;
    if (!gltf_accessor_check_shape(file, output, component_count, element_count)) return false;
    if (output->count != element_count)
        return GLTF_FAIL(file, sampler, "the output has %d elements, but the input needs %d", output->count,
                         element_count);
    float *values = ARENA_NEW(file->cache->arena, float, element_count *component_count);
    track->key_count = input->count;
    track->times = read_times(reader, input_index, input);
    track->values = values;
    if (!track->times || !gltf_accessor_read_finite(file, output, element_count, values)) return false;
    for (int i = 0; track->property == RIG_ROTATION && !is_spline && i < element_count; i++)
        gltf_normalize_rotation(&values[i * component_count]);
    return true;
}

/* Sets the node and the property of `track`. Returns false if the channel animates nothing in the scene. */
static bool read_target(const clip_reader *reader, const cJSON *channel, rig_track *track) {
    static const char *const paths[] = {[RIG_TRANSLATION] = "translation",
                                        [RIG_ROTATION] = "rotation",
                                        [RIG_SCALE] = "scale",
                                        [RIG_WEIGHTS] = "weights",
                                        nullptr};
    const gltf_file *file = reader->file;
    const cJSON *target = gltf_get_object(file, channel, "target");
    const int index = gltf_get_index(file, target, "node", GLTF_NODES);
    if (!gltf_require_member(file, channel, "target") || index == GLTF_NONE ||
        !gltf_require_member(file, target, "path"))
        return false;
    track->node = reader->scene->node_indices[index];
    track->property = (rig_property)gltf_get_enum(file, target, "path", paths, RIG_TRANSLATION);
    return track->node != RIG_NONE &&
           (track->property != RIG_WEIGHTS || reader->scene->nodes.items[track->node].weight_count > 0);
}

static rig_clip read_clip(clip_reader *reader, const cJSON *json) {
    gltf_file *file = reader->file;
    const cJSON *channels = gltf_get_object_array(file, json, "channels"), *channel;
    const cJSON *sampler_array = gltf_get_object_array(file, json, "samplers"), *sampler;
    const cJSON **samplers = MEM_NEW(const cJSON *, cJSON_GetArraySize(sampler_array));
    int sampler_count = 0;
    cJSON_ArrayForEach(sampler, sampler_array) samplers[sampler_count++] = sampler;
    rig_track *tracks = ARENA_NEW(file->cache->arena, rig_track, cJSON_GetArraySize(channels));
    rig_clip clip = {gltf_copy_name(file, json), .tracks = tracks};
    cJSON_ArrayForEach(channel, channels) {
        rig_track *track = &tracks[clip.track_count];
        if (!read_target(reader, channel, track) || !gltf_require_member(file, channel, "sampler")) continue;
        const int index = gltf_get_integer(file, channel, "sampler", 0);
        if (index >= sampler_count) {
            json_report_error(&file->document, channel, file->error, "sampler %d is out of range (sampler count %d)",
                              index, sampler_count);
        } else if (read_keys(reader, samplers[index], track)) {
            clip.duration = MAX(clip.duration, track->times[track->key_count - 1]);
            clip.track_count++;
        }
    }
    mem_free(samplers);
    return clip;
}

const rig_clip *gltf_animation_read_clips(gltf_file *file, const gltf_scene *scene) {
    const gltf_item_list *animations = &file->collections[GLTF_ANIMATIONS];
    clip_reader reader = {file, scene,
                          .times = ARENA_NEW(&file->scratch, const float *, file->collections[GLTF_ACCESSORS].count)};
    rig_clip *clips = ARENA_NEW(file->cache->arena, rig_clip, animations->count);
    for (int i = 0; i < animations->count && gltf_is_valid(file); i++)
        clips[i] = read_clip(&reader, animations->items[i].json);
    return gltf_is_valid(file) ? clips : nullptr;
}
