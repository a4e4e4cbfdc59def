/* The shadow map of the hero's torch, or of a lamp's streak. Each face of the cube is drawn when a pixel first reads it
 * in a frame. A lamp's has only walls and large, rigid objects, so its faces are reused while those are unchanged. */
#pragma once

#include "core/base/profiler.h"
#include "render/shading/shadow_casters.h"
#include "render/shading/shadow_page.h"

/* In the order +x, -x, +y, -y, +z, -z. */
constexpr int CUBE_FACE_COUNT = 6;

/* Zero-initialize it. */
typedef struct {
    geometry_pass pass;
    zone_profiler *profiler;
    const shadow_caster_list *casters;
    float focal_length;
    shadow_page faces[CUBE_FACE_COUNT];
    bool is_drawn[CUBE_FACE_COUNT];
    bool is_lamp;
    uint64_t caster_hashes[CUBE_FACE_COUNT]; /* Of what each face of a lamp's map has; 0 if it was never drawn. */
} cube_shadow_map;

/* Starts a frame whose shorter dimension is `image_size` pixels. `casters` must outlive the frame. */
void cube_shadow_map_begin_torch(cube_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters,
                                 int image_size);
/* Starts a frame for the lamp at `position`, with the casters within `range` meters. */
void cube_shadow_map_begin_lamp(cube_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters,
                                vec3s position, float range);
void cube_shadow_map_free(cube_shadow_map *map);
void cube_shadow_map_draw_face(cube_shadow_map *map, int face);

static inline const shadow_page *cube_shadow_map_get_face(cube_shadow_map *map, int face) {
    if (!map->is_drawn[face]) cube_shadow_map_draw_face(map, face);
    return &map->faces[face];
}
