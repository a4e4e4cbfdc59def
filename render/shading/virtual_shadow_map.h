/* A virtual shadow map for the sun or for rain: an unbounded, world-aligned pyramid of pages. A page is drawn when a
 * pixel first reads it, and is reused in later frames for as long as the hash of its casters is unchanged. Its contents
 * depend on those casters alone, so shadows neither crawl with the camera nor depend on earlier frames. */
#pragma once

#include "core/base/profiler.h"
#include "render/shading/shadow_casters.h"
#include "render/shading/shadow_page.h"

constexpr int VIRTUAL_PAGE_SIZE = 128;
constexpr int VIRTUAL_PAGE_STRIDE = VIRTUAL_PAGE_SIZE - 2 * SHADOW_PAGE_BORDER;
constexpr int VIRTUAL_MAP_HINT_COUNT = 1024;
/* In meters. An object that is less high above an upward face, such as a slab on grass, does not shelter it. */
constexpr float MIN_ROOF_HEIGHT = 0.16F;
/* From this rate of rain on, the rain map also has the objects that are too low to be a roof, for splashes to land on.
 */
constexpr float MIN_SPLASHING_RAIN = 0.02F;

/* A texel of `level` is 2^level meters high. `x` and `y` count pages along `right` and against `up`. */
typedef struct {
    int level, x, y;
} page_key;

typedef struct {
    page_key key;
    uint64_t generation; /* In which it was last validated; 0 if it is unused. */
    uint64_t caster_hash;
    shadow_page page;
} page_slot;

/* A box in the map's space: along `right`, against `up`, and along `forward`. */
typedef struct {
    aabb bounds;
    int first, count; /* A range of casters, or of groups. */
} caster_node;

/* Zero-initialize it. */
typedef struct {
    geometry_pass pass;
    zone_profiler *profiler;
    view_frustum axes; /* Only its directions are set. The length of `right` is 1 / `texel_aspect`. */
    /* A texel's width over its height. A low light stretches texels along the ground, which this counters. */
    float texel_aspect;
    const shadow_caster_list *casters;
    VEC(caster_node) leaves, groups;

    uint64_t generation;
    page_slot *slots;
    int slot_count;
    int hints[VIRTUAL_MAP_HINT_COUNT]; /* By a hash of the key: the slot that last had it. */
} virtual_shadow_map;

/* Starts a frame of `pixel_count` pixels. `pass` has the kind of the map, and `casters` must outlive the frame. */
void virtual_shadow_map_begin(virtual_shadow_map *map, geometry_pass pass, const shadow_caster_list *casters,
                              vec3s light_direction, int pixel_count);
/* Frees every page. The map can be used again. */
void virtual_shadow_map_clear(virtual_shadow_map *map);
const shadow_page *virtual_shadow_map_load_page(virtual_shadow_map *map, page_key key);
/* For a map that looks straight down: sets `heights` to those of the casters at the 2 x 2 texels of `level` <= 0 around
 * `position`, by rows of z, or to -INFINITY where there is none. Returns the offset from the first, in texels. */
vec2s virtual_shadow_map_read_heights(virtual_shadow_map *map, int level, vec3s position, float heights[4]);

static inline unsigned virtual_shadow_map_get_hint_index(page_key key) {
    return ((unsigned)key.x + 37 * (unsigned)key.y + 421 * (unsigned)key.level) % VIRTUAL_MAP_HINT_COUNT;
}

static inline bool page_key_equals(page_key a, page_key b) {
    return a.level == b.level && a.x == b.x && a.y == b.y;
}

/* The result is valid until the next call. */
static inline const shadow_page *virtual_shadow_map_get_page(virtual_shadow_map *map, page_key key) {
    const page_slot *slot = &map->slots[map->hints[virtual_shadow_map_get_hint_index(key)]];
    if (slot->generation == map->generation && page_key_equals(slot->key, key)) return &slot->page;
    return virtual_shadow_map_load_page(map, key);
}
