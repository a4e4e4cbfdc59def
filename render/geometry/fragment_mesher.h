/* Triangulates the faces of fragments into one mesh for each material. Vertices are in the space of the solid that was
 * cut, so that outer faces keep their pattern exactly. */
#pragma once

#include "core/frame/frame.h"
#include "render/geometry/model_surface.h"

typedef struct {
    model_surface surface;          /* A primitive and the cut faces use only its part. */
    const scene_submesh *source;    /* Null for a primitive and for the cut faces. */
    const render_mesh *intact_mesh; /* Of a primitive. */
    affine_transform to_solid;      /* From the object's space. */
    render_mesh mesh;               /* The caller empties it. */
} fragment_submesh;

typedef struct {
    fragment_submesh *submeshes;
    int cut_submesh_index; /* The last submesh, which has the cut faces. */
    int *first_submeshes;  /* For each part that breaks, the index of its first submesh. */
    int part_count;
    vec3s grain; /* As in frame_debris. */
} fragment_mesher;

fragment_mesher fragment_mesher_create(mesh_cache *meshes, const scene_solid *solids, const frame_debris *debris);
void fragment_mesher_free(fragment_mesher *mesher);

/* Returns the index of the submesh that `face` belongs to. */
int fragment_mesher_find_submesh(const fragment_mesher *mesher, const scene_face *face);
/* Appends the vertices of a face, in their order, to one submesh. Returns the index of that submesh. */
int fragment_mesher_add_face(const fragment_mesher *mesher, const frame_fragment *fragment, int face_index);

static inline bool fragment_mesher_has_extras(const fragment_submesh *submesh) {
    return submesh->source && submesh->surface.solid->mesh->extras;
}

/* Returns the extras at `position`, in the space of the solid, on a `face` whose submesh has them. */
vertex_extras fragment_mesher_compute_extras(const fragment_mesher *mesher, const scene_face *face, vec3s position);
