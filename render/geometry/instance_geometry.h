/* Submits the triangles of model instances and of debris. */
#pragma once

#include "render/geometry/geometry_pass.h"

/* What is composited over the opaque image as one layer: its nearest surface in each pixel. */
typedef struct {
    const model_instance *instance;
    const scene_part *part; /* Null for all the parts of an instance that is fading in. */
    aabb bounds;
    float depth;
    int order; /* In which it was deferred. */
} blend_layer;

typedef VEC(blend_layer) blend_layer_list;

static inline bool blend_layer_is_puddle(const blend_layer *layer) {
    return layer->part && layer->part->material.surface == SURFACE_PUDDLE;
}

/* A part of an instance, in the world. */
typedef struct {
    const model_instance *instance;
    const scene_part *part;
    const scene_solid *solid;
    affine_transform transform;
    aabb bounds;
} placed_part;

/* A face of a fragment, in the fragment's space. */
typedef struct {
    int index;
    const scene_material *material;
    const mesh_vertex *vertices;
    const vertex_extras *extras; /* May be null. */
    int vertex_count;
} fragment_face;

aabb instance_geometry_compute_bounds(const model_instance *instance);
placed_part instance_geometry_place_part(const frame_data *frame, const model_instance *instance,
                                         const scene_part *part);
/* Returns the mesh of a primitive, at its level of detail in `view`. */
const render_mesh *instance_geometry_select_lod(const geometry_pass *pass, const view_frustum *view,
                                                const placed_part *placed);
/* Returns the vertices of a model, in its pose. */
const scene_vertex *instance_geometry_get_model_vertices(const geometry_pass *pass, const placed_part *placed);
/* Returns the alpha mask for `material`, and the dither for `instance_opacity`. Its coverage is 0 if nothing of the
 * material would be drawn. */
raster_discard instance_geometry_make_discard(const geometry_pass *pass, float instance_opacity,
                                              const scene_material *material, bool has_vertex_alpha);
/* Returns the transform under which the hero casts the shadow of its own torch. */
affine_transform instance_geometry_make_hero_shadow_transform(const frame_data *frame);
/* Returns true if no mask or translucency lets anything show through `debris`. */
bool instance_geometry_is_debris_opaque(const scene_solid *solids, const frame_debris *debris);
/* A mask needs texture coordinates, which differ between the faces at a vertex. This gives each face its own vertices.
 */
void instance_geometry_visit_faces(const geometry_pass *pass, const frame_debris *debris,
                                   const frame_fragment *fragment,
                                   void (*visit)(void *context, const fragment_face *face), void *context);

/* Submits `instance`. If `layers` is not null, a puddle or an instance that is fading in is appended to it instead, and
 * translucent materials go to the culler's `translucent_triangles`, as do those of a fragment. */
void instance_geometry_submit(const geometry_pass *pass, const model_instance *instance, blend_layer_list *layers);
void instance_geometry_submit_layer(const geometry_pass *pass, const blend_layer *layer);
void instance_geometry_submit_fragment(const geometry_pass *pass, const frame_debris *debris,
                                       const frame_fragment *fragment);
