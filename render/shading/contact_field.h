/* How near each point of the plane under an object is to the object's sides. Every point of a side is the apex of a
 * cone with a slope of 1, and the field is the upper envelope of the cones. */
#pragma once

#include "core/scene/solid_triangles.h"

constexpr float CONTACT_MAX_RADIUS = 0.45F; /* Meters. */
/* The field falls by this for each radius above or below its plane, so that a plinth does not shade its own top. */
constexpr float CONTACT_VERTICAL_FALLOFF = 2;
/* A point is shaded by how far the field there exceeds this. */
constexpr float CONTACT_THRESHOLD = 0.1F;

typedef struct {
    aabb bounds;  /* Of the points that it shades. */
    float base;   /* The height of its plane. */
    float radius; /* Meters from a side at which the shading ends. */
    float texel_size;
    int width, height; /* Texel (0, 0) is at `bounds.min`, and rows run along x. */
    float *values;     /* From 0 to 1, with a further element. Null until it is baked. */
} contact_field;

/* Lays out the field for geometry within `bounds` that belongs to an object whose own bounds are `body`. Returns false
 * if the object is too flat to have one. */
bool contact_field_make(contact_field *field, const aabb *body, const aabb *bounds);
/* Returns false if the baked `field` shades no point within `bounds`. */
bool contact_field_may_shade(const contact_field *field, const aabb *bounds);
/* Sets `field->values`, which the caller frees. `triangles` are in world space. */
void contact_field_bake(contact_field *field, const triangle_list *triangles);
