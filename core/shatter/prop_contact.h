/* Finds how a prop touches its neighbors and the terrain, at their initial poses. */
#pragma once

#include "core/fracture/box_index.h"
#include "core/scene/solid_triangles.h"
#include "core/shatter/prop.h"

constexpr double CONTACT_TOLERANCE = 0.02; /* Meters between surfaces that touch. */
constexpr double CONTACT_MAX_GAP = 0.25;   /* Meters by which a prop may hover over its support. */

constexpr int CONTACT_PAIR_COST = 8;

/* In order of precedence: a prop is carried only by its contacts of the first kind that it has. */
typedef enum { CONTACT_RESTING, CONTACT_MOUNTED, CONTACT_HOVERING, CONTACT_HANGING, CONTACT_NONE } contact_kind;

typedef struct {
    contact_kind kind;
    aabb3d bounds;
} prop_contact;

/* The triangles of a model in world space. A zero-initialized surface is empty. */
typedef struct {
    triangle_list triangles;
    box_index index; /* Built on first use. */
} prop_surface;

/* `model` may be null. */
void prop_surface_add_model(prop_surface *surface, const scene_solid *solids, const scene_model *model);
void prop_surface_free(prop_surface *surface);

/* Returns how `supporter_surface`, which belongs to `supporter`, carries `prop`, whose triangles are `surface`. It
 * subtracts 1 from `*budget` for each triangle, and CONTACT_PAIR_COST for each pair; below 0, the result is incomplete.
 */
prop_contact prop_contact_find(const shatter_prop *prop, const prop_surface *surface, const shatter_prop *supporter,
                               prop_surface *supporter_surface, int64_t *budget);
/* Returns how the ground or the walls of `terrain` carry `prop`. */
prop_contact prop_contact_find_terrain(const shatter_prop *prop, const scene_terrain *terrain);
