/* Traces reflection rays, and sets up the surfaces that they hit for shading. A surface table interpolates attributes
 * across a view, so each hit is set up in the one of six orthographic views along the axes that faces it best. */
#pragma once

#include "core/base/index_map.h"
#include "render/shading/light_culling.h"
#include "render/shading/surface_table.h"
#include "render/trace/light_tracer.h"

constexpr int HIT_VIEW_COUNT = 6;

/* A point that reflects. The normals and `to_viewer` are unit vectors. */
typedef struct {
    light_receiver receiver; /* Its `normal` is that of the material. */
    vec3s to_viewer;
    float depth, roughness;
} reflector_point;

/* Where the ray of a reflector ends. */
typedef struct {
    uint32_t id; /* In `hit_table.surfaces`; 0 for a miss. */
    vec3s position, direction;
    float distance;
    vec2s pixel; /* In the view of its surface, which has one pixel to a meter. */
} reflection_hit;

/* Zero-initialize it. */
typedef struct {
    const ray_scene *scene;
    view_frustum views[HIT_VIEW_COUNT];
    draw_list draws;
    surface_table surfaces;
    light_culler lights;     /* All of the frame's, in HIT_LIGHT_RECT. */
    VEC(int) source_numbers; /* By ray source and view: 1 + the index in `draws.sources`, or 0. */
    index_map ids;           /* By a hash of the primitive and the view. */
} hit_table;

constexpr pixel_rect HIT_LIGHT_RECT = {0, 0, 1, 1};

/* `inputs.draws` is ignored. */
void hit_table_begin(hit_table *table, const ray_scene *scene, surface_inputs inputs);
void hit_table_free(hit_table *table);
/* Traces one ray for each of `points`: its `first_sample` in a lobe of `pattern_size` samples. */
void hit_table_trace_reflections(hit_table *table, const reflector_point *points, int count, int pattern_size,
                                 reflection_hit *hits);

/* Returns the radius of the disc of slopes that the normal of a surface with `roughness` is spread over. */
float hit_table_compute_lobe_radius(float roughness);
