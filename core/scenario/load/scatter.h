/* Seeded placement of an object's instances, by dart throwing or evenly along a path. */
#pragma once

#include "core/scenario/load/load_context.h"
#include "core/scenario/load/object_quadtree.h"

typedef struct {
    ground_point offset; /* From the object's position. */
    double yaw, scale;
    int color_index; /* Into the scatter's `colors`, if it has any. */
} scatter_instance;

typedef VEC(scatter_instance) scatter_instance_list;

/* Shared by all scatters of a scenario. Initialize the first three members, and free `quadtree` after use. */
typedef struct {
    uint64_t seed;
    const map_grid *walls;               /* Null on open ground. */
    const scenario_object_list *objects; /* The obstacles. The list may grow between scatters. */
    object_quadtree quadtree;
    int scatter_count;
} scatter_generator;

[[nodiscard]] bool scatter_validate_spec(const load_context *context, const scatter_spec *scatter);

/* Appends at most `scatter->count` instances around `center` to `out`. They avoid walls and, with a `gap`, each other
 * and the objects. `radius` is that of an unscaled instance, in meters. */
void scatter_generate_instances(scatter_generator *generator, const scatter_spec *scatter, vec3s center, double radius,
                                scatter_instance_list *out);
