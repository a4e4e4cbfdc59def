#include "render/shading/virtual_shadow_map.h"

#include "core/base/hash.h"
#include "core/frame/known_terrain.h"
#include "render/geometry/wall_mesher.h"

#include <string.h>

static constexpr int GROUP_SIZE = 32;
static constexpr int PIXELS_PER_SLOT = 2000;
static constexpr int MIN_SLOT_COUNT = 192;
static constexpr int MAX_SLOT_COUNT = 2048;
/* In coarser levels a wall is narrower than a texel, and casts nothing. */
static constexpr int MAX_WALL_LEVEL = 0;
static constexpr float DEPTH_MARGIN = 1;              /* Meters before and behind the casters of a page. */
static constexpr float MIN_SQUARE_TEXEL_SINE = 0.57F; /* Of the light's elevation. */
static constexpr float MAX_TEXEL_ASPECT = 4;

void virtual_shadow_map_clear(virtual_shadow_map *map) {
    for (int i = 0; i < map->slot_count; i++) shadow_page_free(&map->slots[i].page);
    mem_free(map->slots);
    mem_free(map->leaves.items);
    mem_free(map->groups.items);
    *map = (virtual_shadow_map){};
}

static affine_transform make_map_transform(const view_frustum *axes) {
    const vec3s right = axes->right, up = axes->up, forward = axes->forward;
    return (affine_transform){
        .x = {{right.x, -up.x, forward.x}}, .y = {{right.y, -up.y, forward.y}}, .z = {{right.z, -up.z, forward.z}}};
}

static bool stops_precipitation(const frame_data *frame, const shadow_caster *caster) {
    const bool has_ground = known_terrain_has_ground_plane(frame);
    if (has_ground && frame->weather.rain < MIN_SPLASHING_RAIN && caster->bounds.max.y < MIN_ROOF_HEIGHT) return false;
    return caster->instance ? !caster->instance->is_hero : caster->fragment->is_attached;
}

/* Groups runs of consecutive casters, which tend to be near each other. */
static void index_casters(virtual_shadow_map *map) {
    const affine_transform to_map = make_map_transform(&map->axes);
    map->leaves.count = 0;
    map->groups.count = 0;
    for (int i = 0; i < map->casters->count; i++) {
        const shadow_caster *caster = &map->casters->items[i];
        if (map->pass.kind == PASS_RAIN_OCCLUSION && !stops_precipitation(map->pass.frame, caster)) continue;
        const aabb bounds =
            caster->fragment
                ? aabb_make_from_sphere(transform_apply_to_point(&to_map, caster->fragment->transform.origin),
                                        caster->fragment->radius)
                : aabb_transform(&caster->bounds, &to_map);
        if (map->leaves.count % GROUP_SIZE == 0) VEC_PUSH(map->groups, (caster_node){bounds, map->leaves.count, 0});
        VEC_PUSH(map->leaves, (caster_node){bounds, i, 1});
        caster_node *group = &map->groups.items[map->groups.count - 1];
        aabb_include_box(&group->bounds, &bounds);
        group->count++;
    }
}

/* The result changes in steps, or the texels would slide sideways while the light rises. */
static float compute_texel_aspect(float elevation_sine) {
    constexpr float STEP = 0.5F;
    const float aspect = MIN_SQUARE_TEXEL_SINE / MAX(elevation_sine, MIN_SQUARE_TEXEL_SINE / MAX_TEXEL_ASPECT);
    return MAX(1.0F, STEP * floorf(aspect / STEP));
}

void virtual_shadow_map_begin(virtual_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters,
                              vec3s light_direction, int pixel_count) {
    view_frustum axes = {.is_orthographic = true};
    frustum_set_direction(&axes, light_direction);
    /* Shortening `right`, where `up` could be lengthened, keeps the culling of spheres conservative. */
    const float texel_aspect = compute_texel_aspect(-axes.forward.y);
    axes.right = glms_vec3_divs(axes.right, texel_aspect);
    const int slot_count = CLAMP(pixel_count / PIXELS_PER_SLOT, MIN_SLOT_COUNT, MAX_SLOT_COUNT);
    if (slot_count != map->slot_count) {
        virtual_shadow_map_clear(map);
        map->slots = MEM_NEW(page_slot, slot_count);
        map->slot_count = slot_count;
    }
    /* A light that has moved invalidates every page, whose memory is then reused. */
    if (!glms_vec3_eqv(axes.forward, map->axes.forward))
        for (int i = 0; i < slot_count; i++) map->slots[i].generation = 0;
    map->pass = pass;
    map->axes = axes;
    map->texel_aspect = texel_aspect;
    map->casters = casters;
    map->generation++;
    index_casters(map);
}

/* Returns the slot that has `key`, or else the least recently used one. */
static int find_slot(const virtual_shadow_map *map, page_key key) {
    const int hint = map->hints[virtual_shadow_map_get_hint_index(key)];
    if (map->slots[hint].generation > 0 && page_key_equals(map->slots[hint].key, key)) return hint;
    int oldest = 0;
    for (int i = 0; i < map->slot_count; i++) {
        if (map->slots[i].generation > 0 && page_key_equals(map->slots[i].key, key)) return i;
        if (map->slots[i].generation < map->slots[oldest].generation) oldest = i;
    }
    return oldest;
}

static bool overlaps_page(const aabb *box, const aabb *page) {
    return box->max.x >= page->min.x && box->min.x <= page->max.x && box->max.y >= page->min.y &&
           box->min.y <= page->max.y;
}

typedef struct {
    uint64_t hash; /* 0 if there are no casters. */
    float min_depth, max_depth;
} caster_summary;

/* Summarizes the casters that overlap `area`. With `should_submit` it also submits them. */
static caster_summary visit_casters(const virtual_shadow_map *map, const aabb *area, bool should_submit) {
    caster_summary summary = {0, INFINITY, -INFINITY};
    for (int i = 0; i < map->groups.count; i++) {
        const caster_node *group = &map->groups.items[i];
        if (!overlaps_page(&group->bounds, area)) continue;
        for (int index = group->first; index < group->first + group->count; index++) {
            const caster_node *leaf = &map->leaves.items[index];
            if (!overlaps_page(&leaf->bounds, area)) continue;
            const shadow_caster *caster = &map->casters->items[leaf->first];
            summary = (caster_summary){summary.hash + caster->hash, MIN(summary.min_depth, leaf->bounds.min.z),
                                       MAX(summary.max_depth, leaf->bounds.max.z)};
            if (should_submit) shadow_casters_submit(&map->pass, caster);
        }
    }
    return summary;
}

/* Returns the point of depth 0 that has the x and y of `point`, which is in the map's space. */
static vec3s unproject_point(const virtual_shadow_map *map, vec3s point) {
    const float aspect = map->texel_aspect;
    return glms_vec3_sub(glms_vec3_scale(map->axes.right, point.x * aspect * aspect),
                         glms_vec3_scale(map->axes.up, point.y));
}

/* Returns the cells whose walls may overlap `area`. */
static cell_rect find_wall_cells(const virtual_shadow_map *map, const aabb *area, int level) {
    const frame_data *frame = map->pass.frame;
    const view_frustum *axes = &map->axes;
    if (map->pass.kind != PASS_SHADOW || !frame->terrain->has_map || level > MAX_WALL_LEVEL) return (cell_rect){};
    aabb ground = AABB_EMPTY;
    for (int i = 0; i < 8; i++) {
        const vec3s vertex = aabb_get_vertex(area, i);
        const vec3s start = unproject_point(map, vertex);
        const float height = i & 4 ? frame->terrain->wall_height : 0;
        aabb_include_point(&ground,
                           glms_vec3_add(start, glms_vec3_scale(axes->forward, (height - start.y) / axes->forward.y)));
    }
    return rect_intersect(aabb_get_cell_rect(&ground), frame->terrain->map.bounds);
}

static void draw_page(virtual_shadow_map *map, shadow_page *page, const aabb *area, caster_summary summary,
                      cell_rect wall_cells) {
    const view_frustum *axes = &map->axes;
    page->view = *axes;
    page->view.position = unproject_point(map, area->min);
    page->view.focal_length = VIRTUAL_PAGE_SIZE / (area->max.x - area->min.x);
    page->view.width = VIRTUAL_PAGE_SIZE;
    page->view.height = VIRTUAL_PAGE_SIZE;
    page->view.near = summary.min_depth - DEPTH_MARGIN;
    page->view.far = summary.max_depth + DEPTH_MARGIN;
    frustum_update_planes(&page->view);
    shadow_page_begin(page, map->pass.culler, RASTER_SHADOW_PAGE);
    visit_casters(map, area, true);
    wall_mesher_submit(&map->pass, wall_cells);
    shadow_page_end(page, &map->pass);
}

static void validate_slot(virtual_shadow_map *map, page_slot *slot, page_key key) {
    const float texel_size = ldexpf(1, key.level);
    const vec3s first_texel = vec3_make(key.x * VIRTUAL_PAGE_STRIDE - SHADOW_PAGE_BORDER,
                                        key.y * VIRTUAL_PAGE_STRIDE - SHADOW_PAGE_BORDER, 0);
    const aabb area = {glms_vec3_scale(first_texel, texel_size),
                       glms_vec3_scale(glms_vec3_adds(first_texel, VIRTUAL_PAGE_SIZE), texel_size)};
    caster_summary summary = visit_casters(map, &area, false);
    cell_rect wall_cells = find_wall_cells(map, &area, key.level);
    const uint64_t wall_hash = wall_cells.width > 0 ? wall_mesher_compute_hash(map->pass.frame, wall_cells) : 0;
    if (wall_hash != 0) {
        const affine_transform to_map = make_map_transform(&map->axes);
        const aabb walls = aabb_make_from_cell_rect(wall_cells, map->pass.frame->terrain->wall_height);
        const aabb bounds = aabb_transform(&walls, &to_map);
        summary = (caster_summary){summary.hash + wall_hash, MIN(summary.min_depth, bounds.min.z),
                                   MAX(summary.max_depth, bounds.max.z)};
    } else {
        wall_cells = (cell_rect){};
    }
    const bool is_current =
        slot->generation > 0 && page_key_equals(slot->key, key) && slot->caster_hash == summary.hash;
    slot->key = key;
    slot->generation = map->generation;
    slot->caster_hash = summary.hash;
    if (summary.hash == 0) {
        slot->page.is_empty = true;
    } else if (!is_current) {
        profiler_end_zone(map->profiler, PROFILE_ZONE_SHADING);
        draw_page(map, &slot->page, &area, summary, wall_cells);
        profiler_end_zone(map->profiler, PROFILE_ZONE_SHADOWS);
    }
}

const shadow_page *virtual_shadow_map_load_page(virtual_shadow_map *map, page_key key) {
    const int index = find_slot(map, key);
    map->hints[virtual_shadow_map_get_hint_index(key)] = index;
    page_slot *slot = &map->slots[index];
    if (slot->generation != map->generation || !page_key_equals(slot->key, key)) validate_slot(map, slot, key);
    return &slot->page;
}

vec2s virtual_shadow_map_read_heights(virtual_shadow_map *map, int level, vec3s position, float heights[4]) {
    const double texels_per_meter = 1 << -level;
    const double x = position.x * texels_per_meter, y = position.z * texels_per_meter;
    const page_key key = {level, (int)floor(x / VIRTUAL_PAGE_STRIDE), (int)floor(y / VIRTUAL_PAGE_STRIDE)};
    const shadow_page *page = virtual_shadow_map_get_page(map, key);
    const double column = x - key.x * VIRTUAL_PAGE_STRIDE + SHADOW_PAGE_BORDER - 0.5;
    const double row = y - key.y * VIRTUAL_PAGE_STRIDE + SHADOW_PAGE_BORDER - 0.5;
    for (int i = 0; i < 4; i++) {
        const float depth = page->is_empty ? 1 : page->depths[((int)row + i / 2) * page->size + (int)column + i % 2];
        heights[i] = depth < 1 ? -(page->view.near + depth * (page->view.far - page->view.near)) : -INFINITY;
    }
    return (vec2s){{(float)(column - floor(column)), (float)(row - floor(row))}};
}
