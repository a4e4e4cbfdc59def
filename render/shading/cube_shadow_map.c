#include "render/shading/cube_shadow_map.h"

#include "core/base/hash.h"
#include "core/frame/known_terrain.h"
#include "render/geometry/instance_geometry.h"
#include "render/geometry/wall_mesher.h"

static constexpr float NEAR = 0.05F; /* Meters. */
static constexpr float TEXELS_PER_PIXEL = 0.4F;
static constexpr int MIN_FACE_SIZE = 128;
static constexpr int MAX_FACE_SIZE = 1024;

static constexpr int LAMP_FACE_SIZE = 160;
/* A lamp's map omits every caster that is narrower than this many meters, at any distance from the lamp. That includes
 * its housing, and small debris, which would invalidate the map on each frame. */
static constexpr float MIN_LAMP_CASTER_WIDTH = 0.7F;

static void begin_map(cube_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters, vec3s position,
                      float range, int size) {
    const float center = (float)size / 2;
    map->pass = pass;
    map->casters = casters;
    map->focal_length = center - SHADOW_PAGE_BORDER;
    for (int face = 0; face < CUBE_FACE_COUNT; face++) {
        view_frustum *view = &map->faces[face].view;
        *view = (view_frustum){.position = position,
                               .focal_length = map->focal_length,
                               .center = {{center, center}},
                               .width = size,
                               .height = size,
                               .near = NEAR,
                               .far = range};
        frustum_set_direction(view, frustum_get_cube_direction(face));
        frustum_update_planes(view);
        map->is_drawn[face] = false;
    }
}

void cube_shadow_map_begin_torch(cube_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters,
                                 int image_size) {
    /* An odd multiple of 32: rows that are a power of two apart would compete for a few sets of the CPU's cache. */
    const int size = CLAMP((int)(TEXELS_PER_PIXEL * (float)image_size), MIN_FACE_SIZE, MAX_FACE_SIZE) / 64 * 64 + 32;
    const scene_light *torch = &pass.frame->hero.torch.light;
    pass.includes_kit_walls = true;
    begin_map(map, pass, casters, torch->position, torch->range, size);
}

void cube_shadow_map_begin_lamp(cube_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters,
                                vec3s position, float range) {
    /* A power of two changes seldom as the viewer moves. */
    begin_map(map, pass, casters, position, ldexpf(2, ilogbf(MAX(range, 1.0F))), LAMP_FACE_SIZE);
    map->is_lamp = true;
}

void cube_shadow_map_free(cube_shadow_map *map) {
    for (int face = 0; face < CUBE_FACE_COUNT; face++) shadow_page_free(&map->faces[face]);
}

static void submit_hero(const geometry_pass *pass) {
    const frame_data *frame = pass->frame;
    const affine_transform flatten = instance_geometry_make_hero_shadow_transform(frame);
    for (int i = 0; i < frame->instance_count && frame->instances[i].is_hero; i++) {
        model_instance limb = frame->instances[i];
        limb.transform = transform_compose(&flatten, &limb.transform);
        instance_geometry_submit(pass, &limb, nullptr);
    }
}

static bool is_caster_drawn(const cube_shadow_map *map, const view_frustum *view, const shadow_caster *caster) {
    const model_instance *instance = caster->instance;
    if (instance && (instance->is_hero || (instance->model->is_wall && map->pass.includes_kit_walls))) return false;
    const vec3s size = glms_vec3_sub(caster->bounds.max, caster->bounds.min);
    if (map->is_lamp && ((instance && instance->poses) || MAX(size.x, size.z) < MIN_LAMP_CASTER_WIDTH)) return false;
    return frustum_intersects_aabb(view, &caster->bounds);
}

static cell_rect find_wall_cells(const frame_data *frame, const view_frustum *view) {
    if (!frame->terrain->has_map) return (cell_rect){};
    return frustum_compute_ground_cells(view, known_terrain_get_bounds(frame), frame->terrain->wall_height);
}

/* Returns true if `face` already has the casters of this frame, and records those. */
static bool revalidate_face(cube_shadow_map *map, int face, cell_rect wall_cells) {
    const view_frustum *view = &map->faces[face].view;
    uint64_t hash = hash_add_number(1, view->far);
    if (wall_cells.width > 0) hash += wall_mesher_compute_hash(map->pass.frame, wall_cells);
    for (int i = 0; i < map->casters->count; i++)
        if (is_caster_drawn(map, view, &map->casters->items[i])) hash += map->casters->items[i].hash;
    const bool is_current = hash == map->caster_hashes[face];
    map->caster_hashes[face] = hash;
    return is_current;
}

void cube_shadow_map_draw_face(cube_shadow_map *map, int face) {
    const geometry_pass *pass = &map->pass;
    shadow_page *page = &map->faces[face];
    const cell_rect wall_cells = find_wall_cells(pass->frame, &page->view);
    map->is_drawn[face] = true;
    if (map->is_lamp && revalidate_face(map, face, wall_cells)) return;
    profiler_end_zone(map->profiler, PROFILE_ZONE_SHADING);
    shadow_page_begin(page, pass->culler, map->is_lamp ? RASTER_LAMP_FACE : RASTER_CUBE_FACE);
    if (!map->is_lamp) submit_hero(pass);
    for (int i = 0; i < map->casters->count; i++)
        if (is_caster_drawn(map, &page->view, &map->casters->items[i]))
            shadow_casters_submit(pass, &map->casters->items[i]);
    wall_mesher_submit(pass, wall_cells);
    shadow_page_end(page, pass);
    profiler_end_zone(map->profiler, PROFILE_ZONE_SHADOWS);
}
