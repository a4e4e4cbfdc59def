/* Appending samples, and interpolation after a binary search. */
#include "core/actor/track.h"

#include "core/base/binary_search.h"
#include "core/map/raycast.h"

bool track_append_sample(recorded_track *track, const map_grid *map, double seconds, ground_point position,
                         double facing) {
    if (map && !map_resolve_penetration(map, &position, TRACK_MAX_PENETRATION)) return false;
    track_sample sample = {.seconds = seconds, .position = position, .facing = scalar_wrap_degrees(facing)};
    if (track->samples.count > 0) {
        const track_sample last = track->samples.items[track->samples.count - 1];
        sample.is_teleport =
            seconds == last.seconds || (map && raycast_compute_hit_fraction(map, last.position, position) < 1);
        sample.distance = last.distance + (sample.is_teleport ? 0 : point_compute_distance(last.position, position));
    }
    VEC_PUSH(track->samples, sample);
    return true;
}

track_sample track_interpolate_sample(const recorded_track *track, double seconds) {
    const track_sample *samples = track->samples.items;
    int upper_bound;
    FIND_PARTITION_POINT(upper_bound, i, track->samples.count, samples[i].seconds <= seconds);
    if (upper_bound == 0 || upper_bound == track->samples.count) return samples[MAX(upper_bound - 1, 0)];
    const track_sample from = samples[upper_bound - 1], to = samples[upper_bound];
    const double fraction = (seconds - from.seconds) / (to.seconds - from.seconds);
    return (track_sample){
        .seconds = seconds,
        .position = to.is_teleport ? from.position : point_lerp(from.position, to.position, fraction),
        .facing = scalar_wrap_degrees(from.facing + fraction * scalar_wrap_degrees(to.facing - from.facing)),
        .distance = from.distance + fraction * (to.distance - from.distance)};
}
