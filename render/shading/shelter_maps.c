#include "render/shading/shelter_maps.h"

static void free_map(shelter_map *map) {
    virtual_shadow_map_clear(&map->map);
    mem_free(map->casters.items);
}

void shelter_maps_clear(shelter_maps *shelters) {
    for (int i = 0; i < FRAME_MAX_SHELTERS && shelters->maps[i]; i++) {
        free_map(shelters->maps[i]);
        mem_free(shelters->maps[i]);
    }
    free_map(&shelters->settled);
    *shelters = (shelter_maps){};
}

static void begin_map(shelter_map *map, geometry_pass pass, int pixel_count) {
    map->bounds = AABB_EMPTY;
    for (int i = 0; i < map->casters.count; i++) {
        aabb_include_box(&map->bounds, &map->casters.items[i].bounds);
    }
    virtual_shadow_map_begin(&map->map, pass, &map->casters, vec3_make(0, -1, 0), pixel_count);
}

/* Returns the index of the present shelter that `caster` draws, or -1. */
static int find_present_shelter(const frame_weather *weather, const shadow_caster *caster) {
    for (int i = 0; caster->instance && i < weather->shelter_count; i++)
        if (weather->shelters[i].is_present && weather->shelters[i].instance.model == caster->instance->model) return i;
    return -1;
}

void shelter_maps_begin(shelter_maps *shelters, geometry_pass pass, const shadow_caster_list *casters,
                        int pixel_count) {
    const frame_weather *weather = &pass.frame->weather;
    shelters->has_present_shelter = false;
    for (int i = 0; i < weather->shelter_count; i++) {
        const frame_shelter *shelter = &weather->shelters[i];
        if (!shelters->maps[i]) shelters->maps[i] = MEM_NEW(shelter_map, 1);
        shadow_caster_list *own_casters = &shelters->maps[i]->casters;
        own_casters->count = 0;
        if (shelter->is_present) {
            shelters->has_present_shelter = true;
        } else if (shelter->instance.model) {
            shadow_casters_add_instance(own_casters, &shelter->instance);
        } else {
            shadow_casters_add_debris(own_casters, &shelter->debris, pass.frame->shatter.fragments);
        }
    }
    if (shelters->has_present_shelter) {
        shelters->settled.casters.count = 0;
        for (int i = 0; i < casters->count; i++) {
            const int index = find_present_shelter(weather, &casters->items[i]);
            shelter_map *map = index < 0 ? &shelters->settled : shelters->maps[index];
            VEC_PUSH(map->casters, casters->items[i]);
        }
        begin_map(&shelters->settled, pass, pixel_count);
    }
    /* A shelter covers a small part of the image, and gets the smallest page cache. */
    for (int i = 0; i < weather->shelter_count; i++) begin_map(shelters->maps[i], pass, 0);
}
