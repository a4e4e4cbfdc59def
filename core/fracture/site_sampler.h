/* The Voronoi sites of each fracture pattern, and the validation of explicit ones, in object space. */
#pragma once

#include "core/base/rule_macros.h"
#include "core/fracture/fracture_pattern.h"
#include "core/fracture/hollow_box.h"
#include "core/fracture/shard_grid.h"

#include <stdint.h>

/* Each row gives a name, default, minimum, maximum and description. They are the first keys of a scenario's
 * `shatter` section. */
#define SITE_RULES(X, ...) \
    X(__VA_ARGS__, crowd_share, 0.4, 0, 1, "The fraction of the sites that cluster on the impact side.") \
    X(__VA_ARGS__, crowd_offset, 0.7, 0, 1, "Horizontal offset of the site cluster, as a fraction of the radius.") \
    X(__VA_ARGS__, crowd_height, 0.9, 0, 1, "Height of the site cluster's center, as a fraction of the height.") \
    X(__VA_ARGS__, crowd_ceiling, 0.95, 0, 1000, "Maximum height of the site cluster's center, in meters.") \
    X(__VA_ARGS__, crowd_spread, 0.4, 0.01, 1, "Size of the site cluster, as a fraction of the solid's size.")

typedef struct {
    SITE_RULES(RULE_MEMBER, )
} site_rules;

/* A solid that is cut by its own sites alone. */
typedef struct {
    const shatter_solid *solid;
    grain_metric metric;
    vec3d offset; /* Added to its compressed sites, so that those of other regions are too distant to clip its cells. */
} site_region;

typedef struct {
    const shatter_solid *solid;
    uint64_t seed;
    int cluster_count; /* The first `cluster_count` sites cluster on the impact side. */
    vec3d cluster_center, cluster_size;
    const site_focus *foci; /* Null, or the regions of the sites from `first_focus_site` on. */
    int first_focus_site;
    fracture_kind kind;
    int max_retry_count; /* How often the sites may be sampled again, with another seed, to avoid lumps. */
    vec3d grain;         /* A unit vector. */
    int wall_ends[HOLLOW_BOX_WALL_COUNT]; /* For a hollow box: the number of sites in each wall and all earlier ones. */
    shard_grid shards[HOLLOW_BOX_WALL_COUNT]; /* One for each region. */
} site_distribution;

/* `impact_direction` points from the object toward the impact. Without an impact point in `pattern`, it and `rules`
 * position the cluster. `solid` must outlive the distribution. */
site_distribution sites_make_distribution(const shatter_solid *solid, const site_rules *rules,
                                          const fracture_pattern *pattern, uint64_t seed, vec3d impact_direction,
                                          int count);

/* Returns the region that contains site `index`: the entire solid, or one wall of a hollow box. */
site_region sites_get_region(const site_distribution *distribution, int index);
/* Returns site `index`, which is independent of the others. Adds the cost to `work`. */
vec3d sites_sample_position(const site_distribution *distribution, int index, int *work);

typedef enum { SITES_VALID, SITES_OUTSIDE, SITES_COINCIDENT } sites_status;

typedef struct {
    sites_status status;
    int site;            /* Index of the first invalid site. */
    int coincident_site; /* The earlier site, for SITES_COINCIDENT. */
} sites_validation;

/* Checks that every site is inside `solid`, and that no two coincide. */
[[nodiscard]] sites_validation sites_validate(const shatter_solid *solid, const vec3d *sites, int count);
