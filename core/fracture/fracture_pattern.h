/* The parameters that determine the shapes of a solid's pieces. */
#pragma once

#include "core/math/aabb3d.h"

typedef enum {
    FRACTURE_CHUNKS,    /* Voronoi cells. */
    FRACTURE_SPLINTERS, /* Voronoi cells in a metric that elongates them along the grain. */
    FRACTURE_SHARDS,    /* Voronoi cells of a polar grid about the impact, through the solid's thickness. */
} fracture_kind;

/* A region that gets sites of its own, and so smaller pieces. */
typedef struct {
    aabb3d bounds;
    int site_count;
} site_focus;

/* Vectors are in object space. A zero-initialized pattern gives chunks. */
typedef struct {
    fracture_kind kind;
    vec3d grain; /* Of any length; zero selects the solid's longest axis. */
    bool has_impact_point;
    vec3d impact_point; /* The center of the smallest pieces. It may be outside the solid. */
    bool avoids_lumps;  /* Sites are sampled again, a few times at most, if a cell would give several pieces. */
    /* They take the last sites, and replace the cluster. Shards and hollow boxes distribute those sites as the others.
     */
    const site_focus *foci;
    int focus_count;
} fracture_pattern;

static inline int fracture_pattern_count_focus_sites(const fracture_pattern *pattern) {
    int site_count = 0;
    for (int i = 0; i < pattern->focus_count; i++) site_count += pattern->foci[i].site_count;
    return site_count;
}

/* A linear map that compresses space along `grain`. Voronoi cells of the compressed space are elongated in object
 * space. A zero-initialized metric is the identity. */
typedef struct {
    vec3d grain;        /* A unit vector. */
    double compression; /* The fraction of a length along `grain` that the map removes; less than 1. */
} grain_metric;

/* The map is symmetric, so it also converts a plane's normal from compressed space to object space. */
static inline vec3d grain_metric_compress(const grain_metric *metric, vec3d vector) {
    if (metric->compression == 0) return vector;
    return vec3d_add_scaled(vector, metric->grain, -metric->compression * vec3d_dot(vector, metric->grain));
}

/* The inverse of grain_metric_compress. */
static inline vec3d grain_metric_expand(const grain_metric *metric, vec3d vector) {
    if (metric->compression == 0) return vector;
    const double gain = metric->compression / (1 - metric->compression);
    return vec3d_add_scaled(vector, metric->grain, gain * vec3d_dot(vector, metric->grain));
}
