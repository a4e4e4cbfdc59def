#include "render/geometry/visibility_pass.h"

#include "core/frame/known_terrain.h"
#include "render/geometry/wall_mesher.h"

/* Walls whose cells cover fewer pixels than this are ray cast, which then costs less. */
static constexpr float MIN_RASTERIZED_CELL_PIXELS = 5;

static void submit_objects(const geometry_pass *pass, blend_layer_list *layers) {
    const frame_data *frame = pass->frame;
    layers->count = 0;
    pass->culler->translucent_triangles.count = 0;
    for (int i = 0; i < frame->instance_count; i++) instance_geometry_submit(pass, &frame->instances[i], layers);
    for (int i = 0; i < frame->shatter.debris_count; i++) {
        const frame_debris *debris = &frame->shatter.debris[i];
        if (!frustum_intersects_aabb(pass->culler->view, &debris->bounds)) continue;
        for (int index = debris->first; index < debris->first + debris->count; index++)
            instance_geometry_submit_fragment(pass, debris, &frame->shatter.fragments[index]);
    }
}

static cell_rect find_near_cells(const view_frustum *view, cell_rect visible) {
    if (view->is_orthographic) return view->focal_length >= MIN_RASTERIZED_CELL_PIXELS ? visible : (cell_rect){};
    const float range = MIN(view->focal_length / MIN_RASTERIZED_CELL_PIXELS, view->far);
    const float squared_radius = range * range - view->position.y * view->position.y;
    if (squared_radius <= 0) return (cell_rect){};
    return rect_intersect(rect_make_around_point(vec3_to_ground_point(view->position), sqrtf(squared_radius)), visible);
}

static wall_coverage submit_walls(const geometry_pass *pass) {
    const scene_terrain *terrain = pass->frame->terrain;
    const view_frustum *view = pass->culler->view;
    if (!terrain->has_map) return (wall_coverage){};
    const cell_rect visible =
        frustum_compute_ground_cells(view, known_terrain_get_bounds(pass->frame), terrain->wall_height);
    const cell_rect near = find_near_cells(view, visible);
    wall_mesher_submit(pass, near);
    return (wall_coverage){near, rect_get_area(near) < rect_get_area(visible) ? visible : (cell_rect){}};
}

wall_coverage visibility_pass_rasterize(const geometry_pass *pass, const view_frustum *view, raster_target kind,
                                        pixel_rect rect, const micro_target *target, blend_layer_list *layers,
                                        zone_profiler *profiler) {
    draw_list_reset(pass->draws, pass->frame->terrain->map.bounds);
    rasterizer_begin(pass->culler->rasterizer, kind, rect.width, rect.height);
    triangle_culler_begin(pass->culler, view);
    profiler_end_zone(profiler, PROFILE_ZONE_SETUP);
    submit_objects(pass, layers);
    triangle_culler_flush(pass->culler);
    profiler_end_zone(profiler, PROFILE_ZONE_OBJECTS);
    const wall_coverage walls = submit_walls(pass);
    triangle_culler_end(pass->culler, target);
    profiler_end_zone(profiler, PROFILE_ZONE_TERRAIN);
    return walls;
}
