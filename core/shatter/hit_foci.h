/* Prepares objects for hits with a point: smaller pieces around the expected ones, and limits on the added pieces. */
#pragma once

#include "core/shatter/shatter.h"

/* Limits on what all hits together add to the pieces of a world. */
constexpr int HITS_MAX_TOTAL_FOCUS_SITES = 50'000;
constexpr int HITS_MAX_TOTAL_ADDED_PIECES = 200'000;

/* The expected hits on one object. A zero-initialized value has none. */
typedef struct {
    VEC(site_focus) foci;
    bool has_hit;
    double first_time;
    vec3d first_point; /* In object space. */
} hit_foci;

/* Records a hit at `time`, unless it misses the bounds of `object`. `radius` is positive, and may be INFINITY. */
void hit_foci_add(hit_foci *hits, const shatter_object *object, vec3d world_point, double radius, double time);
/* Moves `hits` into the pattern of `object`, with storage in `arena`. Returns the number of sites that this adds to
 * `default_piece_count`, and subtracts it from `*spare_site_count`. It is 0 if `object` has its own `piece_count`. */
int hit_foci_finish(hit_foci *hits, shatter_object *object, int default_piece_count, int *spare_site_count,
                    mem_arena *arena);

/* Returns the `max_added_piece_count` of each of `object_count` (at least 1) objects, if any of them may be hit. */
static inline int hits_compute_added_piece_limit(int object_count) {
    return MIN(SHATTER_MAX_ADDED_PIECES, HITS_MAX_TOTAL_ADDED_PIECES / object_count);
}
