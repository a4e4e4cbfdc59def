/* The contact fields of the instances and the debris in view. A field is baked when a pixel first reads it, and reused
 * while its object is unchanged and in view. */
#pragma once

#include "render/shading/contact_field.h"
#include "render/shading/screen_bins.h"
#include "render/shading/shadow_casters.h"

typedef struct {
    contact_field field;
    float strength;      /* Less than 1 for an object that is fading in, or nearly too small to see. */
    float side_strength; /* A further factor for faces that are not level. 0 if the object may be in the air. */
    uint64_t hash;
    const shadow_caster *casters; /* One instance, or the fragments of one object. */
    int caster_count;
} contact_decal;

/* Zero-initialize it. */
typedef struct {
    geometry_pass pass;
    VEC(contact_decal) decals;
    screen_bins bins; /* It has a rectangle for each decal. */
    triangle_list triangles;
} contact_set;

/* `casters` must outlive the frame. */
void contact_set_begin(contact_set *set, const view_frustum *view, geometry_pass pass,
                       const shadow_caster_list *casters);
void contact_set_clear(contact_set *set);
void contact_set_bake(contact_set *set, contact_decal *decal);
