/* The site count of a focus is in proportion to its area on the solid, which gives pieces of one size. */
#include "core/shatter/hit_foci.h"

static constexpr double FOCUS_SCALE = 1.35;        /* Half the size of a focus, in hit radii. */
static constexpr int FOCUS_SITE_COUNT = 80;        /* For a focus that lies entirely on the object. */
static constexpr double MAX_FOCUS_FRACTION = 0.75; /* Of an object's own `pieces`. */
static constexpr int MAX_FOCUS_COUNT = 64;         /* For each object. */

static bool contains_solid(vec3d center, double radius, const shatter_solid *solid) {
    for (int i = 0; i < COUNT_OF(solid->box_vertices); i++)
        if (vec3d_length_squared(vec3d_sub(solid->box_vertices[i], center)) > radius * radius) return false;
    return true;
}

void hit_foci_add(hit_foci *hits, const shatter_object *object, vec3d world_point, double radius, double time) {
    const shatter_solid *solid = object->solid;
    const vec3d point = pose_transform_to_local(pose_from_transform(&object->transform), world_point);
    if (aabb3d_compute_squared_distance(&solid->bounds, point) > radius * radius) return;
    if (!hits->has_hit || time < hits->first_time) {
        hits->first_time = time;
        hits->first_point = point;
    }
    hits->has_hit = true;
    if (object->sites || hits->foci.count == MAX_FOCUS_COUNT || contains_solid(point, radius, solid)) return;
    const aabb3d bounds = aabb3d_intersect(aabb3d_make_from_sphere(point, FOCUS_SCALE * radius), solid->bounds);
    const vec3d size = vec3d_scale(aabb3d_get_size(bounds), 1 / (2 * FOCUS_SCALE * radius));
    const double area = MAX(size.x * size.y, MAX(size.y * size.z, size.z * size.x));
    VEC_PUSH(hits->foci, (site_focus){bounds, (int)ceil(FOCUS_SITE_COUNT * area)});
}

/* Scales the site counts of the foci down to a total of at most `max_count`, and returns that total. */
static int limit_site_counts(hit_foci *hits, int max_count) {
    int requested_count = 0, total_count = 0;
    for (int i = 0; i < hits->foci.count; i++) requested_count += hits->foci.items[i].site_count;
    for (int i = 0; i < hits->foci.count; i++) {
        site_focus *focus = &hits->foci.items[i];
        if (requested_count > max_count) focus->site_count = focus->site_count * max_count / requested_count;
        total_count += focus->site_count;
    }
    return total_count;
}

int hit_foci_finish(hit_foci *hits, shatter_object *object, int default_piece_count, int *spare_site_count,
                    mem_arena *arena) {
    if (!hits->has_hit) return 0;
    object->pattern.has_impact_point = true;
    object->pattern.impact_point = hits->first_point;
    const int max_count = object->piece_count > 0 ? (int)(MAX_FOCUS_FRACTION * object->piece_count)
                                                  : MIN(*spare_site_count, SHATTER_MAX_PIECES - default_piece_count);
    const int site_count = limit_site_counts(hits, max_count);
    object->pattern.foci = ARENA_COPY_VEC(arena, hits->foci);
    object->pattern.focus_count = hits->foci.count;
    mem_free(hits->foci.items);
    *hits = (hit_foci){};
    const int added_count = object->piece_count == 0 ? site_count : 0;
    *spare_site_count -= added_count;
    return added_count;
}
