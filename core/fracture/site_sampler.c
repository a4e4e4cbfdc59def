/* Rejection sampling in a solid's bounding box, with ray and surface sampling for thin meshes. */
#include "core/fracture/site_sampler.h"

#include "core/fracture/mesh_query.h"
#include "core/fracture/random_stream.h"
#include "core/fracture/solid_axes.h"
#include "core/fracture/wall_sites.h"

/* Fractions of the solid's diameter. A mesh is clipped with a larger tolerance, so its sites must be further apart. */
static constexpr double MIN_SEPARATION = 1e-10;
static constexpr double MIN_MESH_SEPARATION = 1e-5;
static constexpr double RAY_OFFSET = 1e-10;

/* Candidates are scaled away from the center before the containment test, which accepts points just outside. */
static constexpr double CONTAINMENT_SCALE = 1.01;
/* The range of a site's position along an interior interval of a ray, as fractions of its length. */
static constexpr double MIN_INTERVAL_FRACTION = 0.1;
static constexpr double MAX_INTERVAL_FRACTION = 0.9;

/* Indices into the random sequence of one attempt. 0 to 2 are the coordinates of the candidate. */
typedef enum { RANDOM_DEPTH = 3, RANDOM_AXIS, RANDOM_EDGE_FRACTION, RANDOM_TRIANGLE_FRACTION } random_index;
typedef enum { BY_POINT, BY_RAY, BY_NEAREST, METHOD_COUNT } sampling_method;

static constexpr double SPLINTER_ELONGATION = 6; /* Length over width, where the solid does not limit it. */

static constexpr int MAX_RETRY_COUNT = 7;
static constexpr int MAX_ATTEMPTS = 64;
static constexpr int ATTEMPTS_PER_METHOD = 16;
static constexpr int ATTEMPT_WORK = 60;
static constexpr int FACE_WORK = 3;
static constexpr int GRID_WORK = 300;
static constexpr int NEAREST_WORK = 20000;

static vec3d compute_default_impact_point(const shatter_solid *solid, const site_rules *rules, vec3d impact_direction) {
    const vec3d size = aabb3d_get_size(solid->bounds);
    const vec3d offset =
        vec3d_scale(vec3d_normalize((vec3d){impact_direction.x, 0, impact_direction.z}), rules->crowd_offset / 2);
    const double height = MIN(rules->crowd_height * solid->bounds.max.y, rules->crowd_ceiling);
    return (vec3d){solid->center.x + offset.x * size.x, MAX(height, solid->bounds.min.y),
                   solid->center.z + offset.z * size.z};
}

site_distribution sites_make_distribution(const shatter_solid *solid, const site_rules *rules,
                                          const fracture_pattern *pattern, uint64_t seed, vec3d impact_direction,
                                          int count) {
    if (solid->hollow && count < HOLLOW_BOX_WALL_COUNT) solid = &solid->hollow->shell;
    const vec3d impact_point = pattern->has_impact_point ? pattern->impact_point
                                                         : compute_default_impact_point(solid, rules, impact_direction);
    const bool has_grain = vec3d_length_squared(pattern->grain) > 0;
    site_distribution distribution = {
        .solid = solid,
        .seed = seed,
        .cluster_count = (int)round(rules->crowd_share * count),
        /* Near the top of a cone or a sphere, even the default point is outside the solid. */
        .cluster_center = solid_clamp_point(solid, impact_point),
        .cluster_size = vec3d_scale(aabb3d_get_size(solid->bounds), rules->crowd_spread),
        .kind = pattern->kind,
        .max_retry_count = pattern->avoids_lumps && pattern->kind == FRACTURE_CHUNKS ? MAX_RETRY_COUNT : 0,
        .grain = has_grain ? vec3d_normalize(pattern->grain) : solid_find_longest_axis(solid)};
    if (solid->hollow) {
        wall_sites_apportion(&distribution, rules->crowd_share, count);
    } else if (pattern->kind == FRACTURE_SHARDS) {
        const vec3d center = pattern->has_impact_point ? impact_point : solid->center;
        distribution.shards[0] = shard_grid_make(solid, seed, center, impact_direction, count);
    } else if (fracture_pattern_count_focus_sites(pattern) > 0) {
        distribution.cluster_count = 0;
        distribution.foci = pattern->foci;
        distribution.first_focus_site = count - fracture_pattern_count_focus_sites(pattern);
    }
    return distribution;
}

site_region sites_get_region(const site_distribution *distribution, int index) {
    site_region region = {.solid = distribution->solid, .metric.grain = distribution->grain};
    if (distribution->solid->hollow) region = wall_sites_get_region(distribution, index);
    if (distribution->kind == FRACTURE_SPLINTERS) region.metric.compression = 1 - 1 / SPLINTER_ELONGATION;
    return region;
}

static vec3d sample_candidate(const site_distribution *distribution, bool is_clustered, uint64_t key) {
    const vec3d fractions = {hash_get_random_unit(key, 0), hash_get_random_unit(key, 1), hash_get_random_unit(key, 2)};
    const vec3d size = distribution->cluster_size;
    if (!is_clustered) return solid_interpolate_box_point(distribution->solid, fractions);
    return vec3d_add(distribution->cluster_center,
                     (vec3d){(fractions.x - 0.5) * size.x, (fractions.y - 0.5) * size.y, (fractions.z - 0.5) * size.z});
}

static vec3d make_axis_vector(int axis) {
    return (vec3d){axis == 0, axis == 1, axis == 2};
}

/* Selects one of a ray's entry points uniformly: the one with the greatest random priority. */
typedef struct {
    uint64_t key, priority;
    double max_distance, distance; /* `distance` is 0 until an entry point is selected. */
} entry_sample;

static void sample_entry(void *context, mesh_query_hit hit) {
    entry_sample *sample = context;
    const uint64_t priority = hash_add(sample->key, (uint64_t)hit.triangle);
    if (hit.exit_sign > 0 || hit.distance > sample->max_distance || priority < sample->priority) return;
    sample->priority = priority;
    sample->distance = hit.distance;
}

/* Moves `site` along `axis` into an interior interval that starts within `radius` of it. Returns false if there is
 * none. */
static bool move_inside(const shatter_solid *solid, vec3d *site, int axis, double radius, uint64_t key, int *work) {
    const vec3d direction = make_axis_vector(axis), origin = vec3d_add_scaled(*site, direction, -radius);
    entry_sample sample = {.key = key, .max_distance = 2 * radius};
    mesh_query_visit_hits(&solid->surface, origin, axis, sample_entry, &sample, work);
    if (sample.distance == 0) return false;
    const vec3d entry = vec3d_add_scaled(origin, direction, sample.distance + RAY_OFFSET * solid->diameter);
    const mesh_query_result interior = mesh_query_cast_ray(&solid->surface, entry, axis, work);
    if (interior.starts_inside)
        *site = vec3d_add_scaled(entry, direction,
                                 interior.distance * random_stream_get_uniform(key, RANDOM_DEPTH, MIN_INTERVAL_FRACTION,
                                                                               MAX_INTERVAL_FRACTION));
    return interior.starts_inside;
}

static vec3d sample_triangle(const closed_mesh *surface, int triangle, uint64_t key) {
    const vec3d on_edge =
        vec3d_lerp(closed_mesh_get_vertex(surface, triangle, 0), closed_mesh_get_vertex(surface, triangle, 1),
                   hash_get_random_unit(key, RANDOM_EDGE_FRACTION));
    return vec3d_lerp(closed_mesh_get_vertex(surface, triangle, 2), on_edge,
                      sqrt(hash_get_random_unit(key, RANDOM_TRIANGLE_FRACTION)));
}

/* Tries three methods in turn: uniform points for a thick solid, rays for a thin wall, and points on the nearest
 * triangle for a wire or a tiny shell. */
static vec3d sample_mesh_interior(const site_distribution *distribution, bool is_clustered, uint64_t key, int *work) {

    const shatter_solid *solid = distribution->solid;
    vec3d site = {};
    for (int attempt = 0; attempt < METHOD_COUNT * ATTEMPTS_PER_METHOD; attempt++) {
        const uint64_t attempt_key = hash_add(key, (uint64_t)attempt);
        const int method = attempt / ATTEMPTS_PER_METHOD,
                  axis = (int)random_stream_get_uniform(attempt_key, RANDOM_AXIS, 0, 3);
        double radius =
            is_clustered ? vec3d_dot(distribution->cluster_size, make_axis_vector(axis)) / 2 : solid->diameter;
        site = sample_candidate(distribution, is_clustered, attempt_key);
        *work += method == BY_NEAREST ? NEAREST_WORK : ATTEMPT_WORK;
        if (method == BY_NEAREST) {
            const int triangle = mesh_query_find_closest_point(&solid->surface, site, INFINITY, &site);
            site = sample_triangle(&solid->surface, triangle, attempt_key);
            radius = solid->diameter * MIN_MESH_SEPARATION;
        }
        const bool is_inside = method == BY_POINT ? mesh_query_cast_ray(&solid->surface, site, axis, work).starts_inside
                                                  : move_inside(solid, &site, axis, radius, attempt_key, work);
        if (is_inside) break;
    }
    return site;
}

/* A site whose line through the thickness misses a mesh could have an empty cell, so a random site replaces it. */
static vec3d sample_shard_site(const site_distribution *distribution, int index, uint64_t key, int *work) {
    const shatter_solid *solid = distribution->solid;
    const shard_grid *grid = &distribution->shards[0];
    const vec3d site = shard_grid_get_site(grid, index);
    *work += GRID_WORK;
    if (solid_is_convex(solid)) return site;
    const vec3d origin = vec3d_add_scaled(site, make_axis_vector(grid->normal_axis), -solid->diameter);
    if (isfinite(mesh_query_cast_ray(&solid->surface, origin, grid->normal_axis, work).distance)) return site;
    return shard_grid_project_point(grid, sample_mesh_interior(distribution, false, key, work));
}

/* Returns a distribution whose cluster is the focus of site `index`. */
static site_distribution make_focus_distribution(const site_distribution *distribution, int index) {
    const site_focus *focus = distribution->foci;
    for (int end = distribution->first_focus_site + focus->site_count; end <= index; end += focus->site_count) focus++;
    return (site_distribution){distribution->solid, distribution->seed, index + 1, aabb3d_get_center(focus->bounds),
                               .cluster_size = aabb3d_get_size(focus->bounds)};
}

vec3d sites_sample_position(const site_distribution *distribution, int index, int *work) {
    if (distribution->foci && index >= distribution->first_focus_site) {
        const site_distribution focus = make_focus_distribution(distribution, index);
        return sites_sample_position(&focus, index, work);
    }
    const uint64_t key = random_stream_make_key(distribution->seed, STREAM_SITES, index);
    const shatter_solid *solid = distribution->solid;
    if (solid->hollow) return wall_sites_sample_position(distribution, index, key, work);
    if (distribution->kind == FRACTURE_SHARDS) return sample_shard_site(distribution, index, key, work);
    if (!solid_is_convex(solid))
        return sample_mesh_interior(distribution, index < distribution->cluster_count, key, work);
    vec3d site = solid->center;
    for (uint64_t attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        site = sample_candidate(distribution, index < distribution->cluster_count, hash_add(key, attempt));
        *work += ATTEMPT_WORK + FACE_WORK * solid->face_count;

        if (solid_contains_point(solid, vec3d_lerp(solid->center, site, CONTAINMENT_SCALE))) return site;
    }
    /* Rejection can fail for a thin, rotated solid, which fills little of the cluster's box. */
    return vec3d_lerp(solid->center, solid_clamp_point(solid, site),
                      random_stream_get_uniform(key, MAX_ATTEMPTS, 0.5, 1));
}

sites_validation sites_validate(const shatter_solid *solid, const vec3d *sites, int count) {
    const double min_distance = (solid_is_convex(solid) ? MIN_SEPARATION : MIN_MESH_SEPARATION) * solid->diameter;
    for (int i = 0; i < count; i++) {
        if (!solid_contains_point(solid, sites[i])) return (sites_validation){SITES_OUTSIDE, i, i};
        for (int j = 0; j < i; j++)
            if (vec3d_length_squared(vec3d_sub(sites[i], sites[j])) < min_distance * min_distance)
                return (sites_validation){SITES_COINCIDENT, i, j};
    }
    return (sites_validation){.status = SITES_VALID};
}
