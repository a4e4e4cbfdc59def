#include "render/shading/light_culling.h"

#include "core/frame/known_terrain.h"
#include "core/map/raycast.h"

/* Walls are often drawn lower than a room would be. They stop any light that is below this height, in meters. */
static constexpr float CEILING_HEIGHT = 3;

struct light_entry {
    shading_light light; /* Its `distances` is owned here, and traced on first use. */
    float range;
    bool needs_tracing;
    float min_distance; /* To a wall, in any direction. */
};

shading_light light_culling_convert(const scene_light *light) {
    return (shading_light){light->position, glms_vec3_divs(light->color, GLM_PIf), 1 / (light->range * light->range),
                           .falloff_exponent = -light->decay / 2};
}

static void clear_entries(light_culler *culler) {
    for (int i = 0; i < culler->entries.count; i++) mem_free((float *)culler->entries.items[i].light.distances);
    culler->entries.count = 0;
}

void light_culler_free(light_culler *culler) {
    clear_entries(culler);
    mem_free(culler->entries.items);
    screen_bins_free(&culler->bins);
    mem_free(culler->tile_lights.items);
}

static bool is_stopped_by_walls(const scene_terrain *terrain, vec3s position) {
    const grid_cell cell = point_to_cell(vec3_to_ground_point(position));
    if (!terrain->has_map || !rect_contains_cell(terrain->map.bounds, cell)) return false;
    return position.y <
           (map_is_wall(&terrain->map, cell) ? terrain->wall_height : MAX(terrain->wall_height, CEILING_HEIGHT));
}

void light_culler_begin(light_culler *culler, const frame_data *frame, const view_frustum *view) {
    clear_entries(culler);
    culler->frame = frame;
    screen_bins_reset(&culler->bins);
    culler->tile_lights.count = 0;
    for (int i = 0; i < frame->point_light_count; i++) {
        const scene_light *light = &frame->point_lights[i].light;
        const aabb bounds = aabb_make_from_sphere(light->position, light->range);
        const pixel_rect pixels = frustum_project_aabb(view, &bounds);
        if (pixels.width == 0) continue;
        VEC_PUSH(culler->bins.rects, pixels);
        VEC_PUSH(culler->entries, (light_entry){light_culling_convert(light), light->range,
                                                is_stopped_by_walls(frame->terrain, light->position), light->range});
        culler->entries.items[culler->entries.count - 1].light.index = i;
    }
}

/* Returns the walls and doors in `cells` that grid fog has revealed. The caller frees the result's `walls`. */
static map_grid copy_known_walls(const frame_data *frame, cell_rect cells) {
    uint8_t *walls = MEM_NEW(uint8_t, rect_get_area(cells));
    for (int z = 0; z < cells.height; z++) {
        for (int x = 0; x < cells.width; x++) {
            const grid_cell cell = {cells.x + x, cells.z + z};
            walls[z * cells.width + x] =
                map_is_wall(frame->collision_map, cell) && fog_texture_get_opacity(&frame->fog.texture, cell) > 0;
        }
    }
    return (map_grid){cells, walls};
}

static void trace_distances(light_entry *entry, const frame_data *frame) {
    const ground_point from = vec3_to_ground_point(entry->light.position);
    const cell_rect cells =
        rect_intersect(rect_make_around_point(from, entry->range + 1), frame->collision_map->bounds);
    const bool has_grid_fog = known_terrain_has_grid_fog(&frame->fog);
    const map_grid known_walls = has_grid_fog ? copy_known_walls(frame, cells) : (map_grid){};
    const map_grid *walls = has_grid_fog ? &known_walls : frame->collision_map;
    float *distances = MEM_NEW(float, LIGHT_RAY_COUNT + 2);
    for (int i = 0; i < LIGHT_RAY_COUNT; i++) {
        const double quadrants = (double)i / LIGHT_RAYS_PER_QUADRANT;
        const double x = fabs(quadrants - 2) - 1, z = copysign(1 - fabs(x), 2 - quadrants);
        const double scale = entry->range / sqrt(x * x + z * z);
        const ground_point to = {from.x + x * scale, from.z + z * scale};
        distances[i] = entry->range * (float)raycast_compute_hit_fraction(walls, from, to);
        entry->min_distance = MIN(entry->min_distance, distances[i]);
    }
    mem_free((uint8_t *)known_walls.walls);
    distances[LIGHT_RAY_COUNT] = distances[0];
    distances[LIGHT_RAY_COUNT + 1] = distances[1];
    entry->light.distances = distances;
    entry->needs_tracing = false;
}

static float compute_ray_index(float x, float z) {
    const float cosine = x / (fabsf(x) + fabsf(z));
    return LIGHT_RAYS_PER_QUADRANT * (z < 0 ? 3 + cosine : 1 - cosine);
}

typedef enum { OCCLUSION_NONE, OCCLUSION_PARTIAL, OCCLUSION_FULL } wall_occlusion;

static wall_occlusion classify_occlusion(const light_entry *entry, const aabb *bounds) {
    const vec3s min = glms_vec3_sub(bounds->min, entry->light.position),
                max = glms_vec3_sub(bounds->max, entry->light.position);
    const float far_x = MAX(-min.x, max.x), far_z = MAX(-min.z, max.z);
    const float max_distance = MIN(sqrtf(far_x * far_x + far_z * far_z), entry->range);
    if (max_distance <= entry->min_distance + LIGHT_WALL_PENETRATION) return OCCLUSION_NONE;
    const float near_x = CLAMP(0.0F, min.x, max.x), near_z = CLAMP(0.0F, min.z, max.z);
    if (near_x == 0 && near_z == 0) return OCCLUSION_PARTIAL;

    /* A rectangle across the +x axis is indexed past a full turn, so that its range is contiguous. */
    const bool wraps = near_x > 0 && min.z < 0 && max.z >= 0;
    float first = INFINITY, last = -INFINITY;
    for (int i = 0; i < 4; i++) {
        const float z = i & 2 ? max.z : min.z;
        const float index =
            compute_ray_index(i & 1 ? max.x : min.x, z) + (wraps && z >= 0 ? (float)LIGHT_RAY_COUNT : 0);
        first = MIN(first, index);
        last = MAX(last, index);
    }
    float nearest_wall = INFINITY, farthest_wall = 0;
    for (int i = (int)first; i <= (int)last + 1; i++) {
        const float distance = entry->light.distances[i % LIGHT_RAY_COUNT];
        nearest_wall = MIN(nearest_wall, distance);
        farthest_wall = MAX(farthest_wall, distance);
    }
    if (max_distance <= nearest_wall + LIGHT_WALL_PENETRATION) return OCCLUSION_NONE;
    const float min_distance = sqrtf(near_x * near_x + near_z * near_z);
    return min_distance >= farthest_wall + 2 * LIGHT_WALL_PENETRATION ? OCCLUSION_FULL : OCCLUSION_PARTIAL;
}

void light_culler_select_by_bounds(light_culler *culler, const aabb *bounds) {
    culler->tile_lights.count = 0;
    for (int i = 0; i < culler->bins.selection.count; i++) {
        light_entry *entry = &culler->entries.items[culler->bins.selection.items[i]];
        const vec3s position = entry->light.position;
        if (glms_vec3_distance2(position, aabb_get_closest_point(bounds, position)) >= entry->range * entry->range)
            continue;
        if (entry->needs_tracing) trace_distances(entry, culler->frame);
        const wall_occlusion occlusion = classify_occlusion(entry, bounds);
        shading_light light = entry->light;
        if (occlusion == OCCLUSION_NONE) light.distances = nullptr;
        if (occlusion != OCCLUSION_FULL) VEC_PUSH(culler->tile_lights, light);
    }
}
