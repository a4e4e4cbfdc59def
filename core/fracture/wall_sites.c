/* Sites are stratified across the grain of their wall, so that splinters are boards of similar widths. */
#include "core/fracture/wall_sites.h"

#include "core/fracture/random_stream.h"
#include "core/fracture/solid_axes.h"

static constexpr int BOTTOM_WALL = HOLLOW_BOX_WALL_COUNT - 1;
static constexpr double BOTTOM_WEIGHT = 0.4;   /* The ground supports the bottom, so it breaks less. */
static constexpr double REGION_SPACING = 4;    /* Diameters. A site clips no cell more than 2 diameters away. */
static constexpr double MIN_GRAIN_SINE = 0.3;  /* A grain closer to a wall's normal is replaced. */
static constexpr double STRATUM_MARGIN = 0.15; /* The fraction of a stratum, at each end, that has no site. */
static constexpr double LENGTH_MARGIN = 0.02;  /* The same for the wall's length. */
static constexpr int SITE_WORK = 100;

typedef enum { RANDOM_ACROSS, RANDOM_ALONG } random_index;

static int find_wall(const site_distribution *distribution, int index) {
    int wall = 0;
    while (distribution->wall_ends[wall] <= index) wall++;
    return wall;
}

static int get_first_site(const site_distribution *distribution, int wall) {
    return wall > 0 ? distribution->wall_ends[wall - 1] : 0;
}

static int find_impact_wall(const site_distribution *distribution) {
    int nearest = 0;
    double min_depth = INFINITY;
    for (int wall = 0; wall < HOLLOW_BOX_WALL_COUNT; wall++) {
        const solid_face *face = &distribution->solid->faces[wall];
        const double depth = face->offset - vec3d_dot(face->normal, distribution->cluster_center);
        if (depth >= min_depth) continue;
        min_depth = depth;
        nearest = wall;
    }
    return nearest;
}

void wall_sites_apportion(site_distribution *distribution, double crowd_share, int count) {
    const shatter_solid *walls = distribution->solid->hollow->walls;
    double weights[HOLLOW_BOX_WALL_COUNT], total_weight = 0;
    for (int wall = 0; wall < HOLLOW_BOX_WALL_COUNT; wall++) {
        weights[wall] = walls[wall].volume * (wall == BOTTOM_WALL ? BOTTOM_WEIGHT : 1);
        total_weight += weights[wall];
    }
    const int impact_wall = find_impact_wall(distribution), spare_count = count - HOLLOW_BOX_WALL_COUNT;
    /* The cluster of a filled solid spans its neighbors too, so one wall gets only half of it. */
    const double impact_fraction = crowd_share / 2;
    double fraction = 0;
    for (int wall = 0; wall < HOLLOW_BOX_WALL_COUNT; wall++) {
        fraction += (1 - impact_fraction) * weights[wall] / total_weight + (wall == impact_wall ? impact_fraction : 0);
        distribution->wall_ends[wall] = wall + 1 + (int)round(fraction * spare_count);
        if (distribution->kind != FRACTURE_SHARDS) continue;
        const vec3d center = wall == impact_wall ? distribution->cluster_center : walls[wall].center;
        distribution->shards[wall] = shard_grid_make(
            &walls[wall], hash_add(distribution->seed, (uint64_t)wall), center, walls[wall].faces[wall].normal,
            distribution->wall_ends[wall] - get_first_site(distribution, wall));
    }
}

site_region wall_sites_get_region(const site_distribution *distribution, int index) {
    const int wall = find_wall(distribution, index);
    const shatter_solid *solid = &distribution->solid->hollow->walls[wall];
    const vec3d normal = solid->faces[wall].normal;
    vec3d grain = vec3d_add_scaled(distribution->grain, normal, -vec3d_dot(distribution->grain, normal));
    /* The crate pattern's boards run along z on the top and the bottom. */
    if (vec3d_length_squared(grain) < MIN_GRAIN_SINE * MIN_GRAIN_SINE)
        grain = solid_get_box_edge(solid, hollow_box_get_wall_axis(wall) == 1 ? 2 : 1);
    return (site_region){
        solid, {.grain = vec3d_normalize(grain)}, {wall * REGION_SPACING * distribution->solid->diameter, 0, 0}};
}

vec3d wall_sites_sample_position(const site_distribution *distribution, int index, uint64_t key, int *work) {
    const int wall = find_wall(distribution, index);
    const int first = get_first_site(distribution, wall), count = distribution->wall_ends[wall] - first;
    const site_region region = wall_sites_get_region(distribution, index);
    *work += SITE_WORK;
    if (distribution->kind == FRACTURE_SHARDS) return shard_grid_get_site(&distribution->shards[wall], index - first);
    int along_axis = (hollow_box_get_wall_axis(wall) + 1) % 3, across_axis = (along_axis + 1) % 3;
    if (fabs(vec3d_dot(vec3d_normalize(solid_get_box_edge(region.solid, across_axis)), region.metric.grain)) >
        M_SQRT1_2) {
        along_axis = across_axis;
        across_axis = (along_axis + 2) % 3;
    }
    double fractions[3] = {0.5, 0.5, 0.5};
    fractions[across_axis] =
        (index - first + random_stream_get_uniform(key, RANDOM_ACROSS, STRATUM_MARGIN, 1 - STRATUM_MARGIN)) / count;
    fractions[along_axis] = random_stream_get_uniform(key, RANDOM_ALONG, LENGTH_MARGIN, 1 - LENGTH_MARGIN);
    return solid_interpolate_box_point(region.solid, (vec3d){fractions[0], fractions[1], fractions[2]});
}
