/* Draws what a frame's water reflects: for each of its mirrors, the scene from a mirrored camera, through the same
 * passes and kernel as the image. Whatever the fog hides in the image is therefore hidden in a reflection too. */
#pragma once

#include "render/effects/sky_pass.h"
#include "render/geometry/instance_geometry.h"

/* Zero-initialize it. Only its memory is kept from frame to frame. */
typedef struct {
    draw_list draws;
    blend_layer_list blend_layers;
    translucent_triangle_list translucent_triangles;
    surface_table surfaces;
    light_culler lights;
    VEC(uint32_t) ids, ground_pixels, pixels; /* `pixels` has the images of all the other mirrors. */
    VEC(float) depths;
    VEC(uint8_t) antialiased;
    sky_buffer sky;
} mirror_buffers;

void mirror_buffers_free(mirror_buffers *buffers);

/* Draws the mirror of the entire ground, if puddles can form on it. It has half the image's resolution. */
void mirror_pass_draw_ground(mirror_buffers *buffers, const overlay_pass *pass, const geometry_pass *geometry);
/* Draws the mirrors that the opaque pass has requested and those of the puddles among `layers`, and then shades the
 * tiles of `opaque_region` that were deferred. Returns the bounds of those that have any sky. */
pixel_rect mirror_pass_draw(mirror_buffers *buffers, const overlay_pass *pass, const geometry_pass *geometry,
                            const blend_layer_list *layers, const visibility_region *opaque_region);
