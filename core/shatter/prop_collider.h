/* Builds collision shapes from the parts of props, from pieces and from the floor. */
#pragma once

#include "core/fracture/piece.h"
#include "core/scene/solid_triangles.h"
#include "core/shatter/prop.h"

/* Set the first three members, add geometry, and call collider_finish. */
typedef struct {
    const shatter_scene *scene;
    physics_pose pose; /* The initial pose of the shapes' local frame. */
    bool is_dynamic;   /* If true, concave parts are decomposed into hulls. */
    VEC(physics_shape *) hulls;
    triangle_list triangles;
} collider_builder;

/* Each may be null, and the caller releases it. Only a static collider has a `mesh`. */
typedef struct {
    physics_shape *hulls, *mesh;
} collider_shapes;

/* `model` is in world space, and may be null. */
void collider_add_model(collider_builder *builder, const scene_model *model);
/* Adds the hull of `piece`, whose object space is the local frame. */
void collider_add_piece(collider_builder *builder, const shatter_piece *piece);
/* Adds a slab under each of `cells` that has ground. */
void collider_add_floor(collider_builder *builder, cell_rect cells);
/* Frees the memory of `builder`. */
[[nodiscard]] collider_shapes collider_finish(collider_builder *builder);

/* Returns the hull of the vertices of `piece`, scaled about its centroid by `scale` and then moved by `offset`. */
[[nodiscard]] physics_shape *collider_create_piece_hull(const shatter_piece *piece, double scale, vec3d offset);
/* Returns an upright prism that stands on the origin. */
[[nodiscard]] physics_shape *collider_create_cylinder(double radius, double height);
