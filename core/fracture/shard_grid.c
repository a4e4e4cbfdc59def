/* All spokes share the ring radii. The sites are apportioned to the spokes by length, with a highest-averages method,
 * so that exactly the requested number lies inside the solid. */
#include "core/fracture/shard_grid.h"

#include "core/fracture/random_stream.h"
#include "core/fracture/solid_axes.h"

/* A solid is flat if its smallest extent is under this fraction of each of the others. */
static constexpr double MAX_FLAT_RATIO = 0.5;
static constexpr double SPOKES_PER_RING = 5;
static constexpr double MAX_EXTENT = 0.9; /* Of the center and of a site, as a fraction of the distance to the edge. */
/* Fractions of the distance between spokes. */
static constexpr double ANGLE_JITTER = 0.33;
static constexpr double RADIUS_JITTER = 0.2;
static constexpr double MAX_RADIUS_JITTER = 0.08; /* A fraction of the radius. */

typedef enum { RANDOM_ANGLE, RANDOM_ROTATION, RANDOM_FIRST_RING } random_index;

static int choose_normal_axis(const shatter_solid *solid, vec3d impact_direction) {
    int facing_axis = 0;
    double max_alignment = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double extent = solid_compute_box_extent(solid, axis);
        if (extent < MAX_FLAT_RATIO * solid_compute_box_extent(solid, (axis + 1) % 3) &&
            extent < MAX_FLAT_RATIO * solid_compute_box_extent(solid, (axis + 2) % 3))
            return axis;
        const double alignment = fabs(vec3d_dot(solid_get_box_edge(solid, axis), impact_direction)) / extent;
        if (alignment <= max_alignment) continue;
        max_alignment = alignment;
        facing_axis = axis;
    }
    return facing_axis;
}

/* Returns the distance, in multiples of `direction`, at which a ray from `origin` leaves a convex solid, or the
 * bounding box of any other. */
static double compute_exit_distance(const shatter_solid *solid, vec3d origin, vec3d direction) {
    double distance = INFINITY;
    const aabb3d *box = &solid->bounds;
    const solid_face box_faces[] = {{{1, 0, 0}, .offset = box->max.x},   {{0, 1, 0}, .offset = box->max.y},
                                    {{0, 0, 1}, .offset = box->max.z},   {{-1, 0, 0}, .offset = -box->min.x},
                                    {{0, -1, 0}, .offset = -box->min.y}, {{0, 0, -1}, .offset = -box->min.z}};
    const solid_face *faces = solid_is_convex(solid) ? solid->faces : box_faces;
    const int face_count = solid_is_convex(solid) ? solid->face_count : COUNT_OF(box_faces);
    for (int i = 0; i < face_count; i++) {
        const double speed = vec3d_dot(faces[i].normal, direction);
        if (speed > 0) distance = MIN(distance, (faces[i].offset - vec3d_dot(faces[i].normal, origin)) / speed);
    }
    return distance;
}

static vec3d compute_spoke_direction(const shard_grid *grid, int spoke) {
    const double rotation = hash_get_random_unit(random_stream_make_key(grid->seed, STREAM_SPOKES, 0), RANDOM_ROTATION);
    const double jitter = random_stream_get_uniform(random_stream_make_key(grid->seed, STREAM_SPOKES, spoke),
                                                    RANDOM_ANGLE, -ANGLE_JITTER, ANGLE_JITTER);
    const double angle = TAU * (spoke + rotation + jitter) / grid->spoke_count;
    return vec3d_add_scaled(vec3d_scale(grid->tangent, scalar_cos(angle)), grid->bitangent, scalar_sin(angle));
}

/* In multiples of `ring_scale`. Rings are further apart with distance from the impact. */
static double compute_ring_radius(int ring) {
    return (ring + 0.5) * sqrt(ring + 0.5);
}

static void apportion_sites(shard_grid *grid, const shatter_solid *solid, int count) {
    double lengths[SHARD_MAX_SPOKES] = {};
    double scales[SHARD_MAX_SPOKES] = {}; /* The largest `ring_scale` at which a spoke has another site. */
    for (int spoke = 0; spoke < grid->spoke_count; spoke++) {
        lengths[spoke] = MAX_EXTENT * compute_exit_distance(solid, grid->center, compute_spoke_direction(grid, spoke));
        scales[spoke] = lengths[spoke] / compute_ring_radius(0);
    }
    for (int site = 0; site < count; site++) {
        int best = 0;
        for (int spoke = 1; spoke < grid->spoke_count; spoke++)
            if (scales[spoke] > scales[best]) best = spoke;
        grid->ring_scale = scales[best];
        grid->spoke_ends[best]++;
        scales[best] = lengths[best] / compute_ring_radius(grid->spoke_ends[best]);
    }
    for (int spoke = 1; spoke < grid->spoke_count; spoke++) grid->spoke_ends[spoke] += grid->spoke_ends[spoke - 1];
}

vec3d shard_grid_project_point(const shard_grid *grid, vec3d point) {
    return vec3d_add_scaled(point, grid->normal, vec3d_dot(vec3d_sub(grid->center, point), grid->normal));
}

shard_grid shard_grid_make(const shatter_solid *solid, uint64_t seed, vec3d impact_point, vec3d impact_direction,
                           int count) {
    shard_grid grid = {.seed = seed,
                       .normal_axis = choose_normal_axis(solid, impact_direction),
                       .center = solid->center,
                       .spoke_count = MIN((int)round(sqrt(SPOKES_PER_RING * count)), SHARD_MAX_SPOKES)};
    grid.tangent = vec3d_normalize(solid_get_box_edge(solid, (grid.normal_axis + 1) % 3));
    grid.normal = vec3d_normalize(vec3d_cross(grid.tangent, solid_get_box_edge(solid, (grid.normal_axis + 2) % 3)));
    grid.bitangent = vec3d_cross(grid.normal, grid.tangent);
    const vec3d offset = vec3d_sub(shard_grid_project_point(&grid, impact_point), solid->center);
    grid.center = vec3d_add_scaled(solid->center, offset,
                                   MIN(1.0, MAX_EXTENT * compute_exit_distance(solid, solid->center, offset)));
    apportion_sites(&grid, solid, count);
    return grid;
}

vec3d shard_grid_get_site(const shard_grid *grid, int index) {
    int spoke = 0;
    while (grid->spoke_ends[spoke] <= index) spoke++;
    const int ring = index - (spoke > 0 ? grid->spoke_ends[spoke - 1] : 0);
    const double max_jitter = MIN(RADIUS_JITTER * TAU / grid->spoke_count, MAX_RADIUS_JITTER);
    const double jitter = random_stream_get_uniform(random_stream_make_key(grid->seed, STREAM_SPOKES, spoke),
                                                    RANDOM_FIRST_RING + (uint64_t)ring, -max_jitter, max_jitter);
    return vec3d_add_scaled(grid->center, compute_spoke_direction(grid, spoke),
                            grid->ring_scale * compute_ring_radius(ring) * (1 + jitter));
}
