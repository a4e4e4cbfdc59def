/* Finds the first differing block of two digests, and narrows it to the first differing sample. */
#include "cli/digest/digest_diff.h"

#include "core/math/scalar.h"

#define SYSTEM_NAME(NAME, name) name,
static const char *const system_names[SYSTEM_COUNT] = {STATE_SYSTEMS(SYSTEM_NAME) VIEW_SYSTEMS(SYSTEM_NAME)};

typedef struct {
    const run_digest *expected, *actual;
    int common_frame_count; /* A block or sample that ends after it cannot be compared. */
} digest_pair;

typedef struct {
    frame_range frames;    /* Zeroed if no block differs. */
    string_buffer systems; /* The names of those that differ in it. */
} block_diff;

/* Returns the first block in which one of the systems in [`begin`, `end`) differs. */
static block_diff find_first_block(const digest_pair *pair, system_id begin, system_id end) {
    const int length = pair->expected->block_length;
    for (int block = 0; block < digest_count_ranges(pair->expected, length); block++) {
        block_diff diff = {.frames = digest_get_range(pair->expected, length, block)};
        if (diff.frames.last > pair->common_frame_count) break;
        for (system_id system = begin; system < end; system++) {
            const uint64_t bits =
                pair->expected->blocks[block].values[system] ^ pair->actual->blocks[block].values[system];
            if (digest_truncate_hash(bits, DIGEST_BLOCK_DIGITS))
                string_buffer_append(&diff.systems, ", ", "%s", system_names[system]);
        }
        if (*diff.systems.text) return diff;
    }
    return (block_diff){};
}

/* Returns the frames of the first sample that differs within `search_range`, or a zeroed range. */
static frame_range find_first_sample(const digest_pair *pair, frame_range search_range) {
    const int length = pair->expected->sample_length;
    for (int i = (search_range.first - 1) / length; i < digest_count_ranges(pair->expected, length); i++) {
        const frame_range frames = digest_get_range(pair->expected, length, i);
        if (frames.last > search_range.last) break;
        if (digest_truncate_hash(pair->expected->samples[i] ^ pair->actual->samples[i], DIGEST_SAMPLE_DIGITS))
            return frames;
    }
    return (frame_range){};
}

static string_buffer format_frames(frame_range frames, double dt, const time_warp *warp) {
    const double first_time = frames.first * dt - time_warp_compute_delay(warp, frames.first * dt);
    const double last_time = frames.last * dt - time_warp_compute_delay(warp, frames.last * dt);
    if (frames.first == frames.last) return string_buffer_format("at frame %d (%g s)", frames.first, first_time);
    return string_buffer_format("in frames %d to %d (%g to %g s)", frames.first, frames.last, first_time, last_time);
}

/* Narrows the earliest differing block to a sample. Without such a block, only samples can cover the last frames of a
 * shortened run. */
static frame_range locate_divergence(const digest_pair *pair, frame_range block) {
    if (!block.first) {
        const bool is_shortened = pair->common_frame_count < pair->expected->frame_count;
        return is_shortened ? find_first_sample(pair, (frame_range){1, pair->common_frame_count}) : block;
    }
    const frame_range sample = find_first_sample(pair, block);
    return sample.first ? sample : block;
}

digest_diff digest_diff_compute(const run_digest *expected, const run_digest *actual, int actual_frame_count,
                                const time_warp *warp) {
    const double dt = expected->dt;
    if (dt != actual->dt)
        return (digest_diff){FAILURE_SIMULATION,
                             {1, 1},
                             string_buffer_format("the simulation changed: dt %.17g → %.17g", dt, actual->dt)};
    const digest_pair pair = {expected, actual, MIN(expected->frame_count, actual_frame_count)};
    const block_diff state = find_first_block(&pair, 0, FIRST_VIEW_SYSTEM);
    const block_diff view = find_first_block(&pair, FIRST_VIEW_SYSTEM, SYSTEM_COUNT);
    const bool is_view_first = view.frames.first && (!state.frames.first || view.frames.first < state.frames.first);
    const block_diff *earliest = is_view_first ? &view : &state;
    const frame_range frames = locate_divergence(&pair, earliest->frames);

    string_buffer details = {};
    if (frames.first) string_buffer_append(&details, "", "first divergence %s", format_frames(frames, dt, warp).text);
    if (earliest->frames.first)
        string_buffer_append(&details, ", ", "in the %s of %s", is_view_first ? "frame data" : "state",
                             earliest->systems.text);
    if (is_view_first && state.frames.first)
        string_buffer_append(&details, "; ", "the state of %s diverges %s", state.systems.text,
                             format_frames(state.frames, dt, warp).text);
    const bool has_other_length = actual_frame_count != expected->frame_count;
    if (has_other_length)
        string_buffer_append(&details, "; ", "frame count %d → %d", expected->frame_count, actual_frame_count);

    if (!*details.text) return (digest_diff){};
    if (!state.frames.first && !has_other_length)
        return (digest_diff){FAILURE_DRAWING, frames,
                             string_buffer_format("only the drawing changed: %s", details.text)};
    const frame_range first_unmatched = {pair.common_frame_count + 1, pair.common_frame_count + 1};
    return (digest_diff){FAILURE_SIMULATION, frames.first ? frames : first_unmatched,
                         string_buffer_format("the simulation changed: %s", details.text)};
}
