#include "render/shading/builtin_materials.h"

#include "core/base/memory.h"

#define BATTENS {{DECAL_SHAPE_FRAME, .position = 0.37F}, {DECAL_SHAPE_DIAGONAL, .half_width = 0.06F}}

static const decal_layer crate_layers[] = {
    {BATTENS, .ramp_width = 0.045F, .scale = 0.5F},                         /* Their shadow on the planks. */
    {BATTENS, .covers_pattern = true, .scale = 0.86F},                      /* The battens. */
    {BATTENS, .ramp_start = -0.022F, .ramp_width = 0.022F, .scale = 0.65F}, /* They are lighter at their edges. */
    {{{DECAL_SHAPE_OUTLINE, .position = 0.37F, .half_width = 0.003F}}, .scale = 0.5F},
    {{{DECAL_SHAPE_CORNER_DISCS, .position = 0.435F, .half_width = 0.016F}},
     .color = {{0.5F, 0.5F, 0.5F}}}, /* Nails. */
};

static const decal_layer pottery_layers[] = {
    {{{DECAL_SHAPE_BAND, .position = 0.72F, .half_width = 0.055F},
      {DECAL_SHAPE_BAND, .position = 0.3F, .half_width = 0.041F}},
     .scale = 0.14F},
    {{{DECAL_SHAPE_DOTS, 0.51F, 0.022F, .repeat_count = 14, .amplitude = 0.2F}}, .scale = 0.14F},
    {{{DECAL_SHAPE_BAND, 0.72F, 0.009F, .repeat_count = 20, .amplitude = 0.11F},
      {DECAL_SHAPE_BAND, 0.3F, 0.009F, .repeat_count = 20, .amplitude = 0.11F}},
     .color = {{0.8F, 0.52F, 0.22F}}},
};

const builtin_texture builtin_textures[TEXTURE_COUNT] = {
    [TEXTURE_NONE] = {.pattern = {1, 1, 0, 0, 0, 0, 1, 1}},
    [TEXTURE_BRICK] = {.pattern = {0.62F, 0.3125F, 0.43F, 0.011F, 0.26F, 0.15F, 9, 13}},
    [TEXTURE_FLAGSTONE] = {.pattern = {1, 1, 0, 0.014F, 0.17F, 0.1F, 5.7F, 5.7F}},
    [TEXTURE_ASHLAR] = {.pattern = {0.5F, 0.25F, 0.5F, 0.007F, 0.14F, 0.1F, 14, 14}},
    [TEXTURE_COBBLE] = {.pattern = {0.32F, 0.24F, 0.39F, 0.01F, 0.2F, 0.1F, 11, 11}},
    [TEXTURE_PLANKS] = {.pattern = {1.7F, 0.164F, 0.37F, 0.004F, 0.18F, 0.22F, 2.5F, 36}},
    [TEXTURE_STAVES] = {.pattern = {0.1167F, 50, 0, 0.004F, 0.18F, 0.16F, 30, 2.5F}},
    [TEXTURE_TILES] = {.pattern = {0.23F, 0.26F, 0.5F, 0.004F, 0.14F, 0.05F, 8, 8}},
    [TEXTURE_GRIT] = {.pattern = {1, 1, 0, 0, 0, 0.13F, 10, 10}},
    [TEXTURE_TURF] = {.pattern = {1, 1, 0, 0, 0, 0.08F, 3.3F, 3.3F}},
    [TEXTURE_CRATE] = {{0.2F, 50, 0, 0.006F, 0.2F, 0.26F, 34, 2.5F}, {crate_layers, COUNT_OF(crate_layers), false}},
    [TEXTURE_POTTERY] = {{1, 1, 0, 0, 0, 0.09F, 40, 14}, {pottery_layers, COUNT_OF(pottery_layers), true}},
    [TEXTURE_WOOD] = {.pattern = {1, 1, 0, 0, 0, 0.3F, 70, 4}},
};

static scene_material make_terrain_material(const scene_terrain *terrain, uint32_t srgb, scene_texture texture,
                                            scene_surface surface) {
    constexpr float ROUGHNESS = 0.92F;
    const image_buffer *image = terrain->texture_images[texture];
    return (scene_material){.color = image ? glms_vec3_one() : color_from_srgb(srgb),
                            .roughness = ROUGHNESS,
                            .texture = texture,
                            .surface = surface,
                            .image = image};
}

scene_material builtin_materials_get_ground(const scene_terrain *terrain, scene_ground ground) {
    switch (ground) {
    case GROUND_COBBLE: return make_terrain_material(terrain, 0x8f8a82, TEXTURE_COBBLE, SURFACE_STONE);
    case GROUND_PLANKS: return make_terrain_material(terrain, 0x96683c, TEXTURE_PLANKS, SURFACE_PLAIN);
    case GROUND_GRASS: return make_terrain_material(terrain, 0x7cc65a, TEXTURE_TURF, SURFACE_GRASS);
    case GROUND_DIRT: return make_terrain_material(terrain, 0x86603f, TEXTURE_GRIT, SURFACE_PLAIN);
    case GROUND_SAND: return make_terrain_material(terrain, 0xd9c391, TEXTURE_TURF, SURFACE_PLAIN);
    default: return make_terrain_material(terrain, 0x737169, TEXTURE_FLAGSTONE, SURFACE_STONE);
    }
}

scene_material builtin_materials_get_wall(const scene_terrain *terrain, bool is_top) {
    if (is_top) return make_terrain_material(terrain, 0x8b8e84, TEXTURE_ASHLAR, SURFACE_STONE);
    return make_terrain_material(terrain, 0x7b7468, TEXTURE_BRICK, SURFACE_STONE);
}

terrain_mapping builtin_materials_map_terrain(const scene_terrain *terrain, vec3s position, vec3s normal) {
    constexpr float WALL_FOOT_DARKENING = 0.3F;
    const vec3s tangent = builtin_materials_get_terrain_tangent(normal), bitangent = glms_vec3_cross(normal, tangent);
    const vec3s from_cell_edge = {{position.x + 0.5F, position.y, position.z + 0.5F}}; /* Joints follow the cells. */
    return (terrain_mapping){{{glms_vec3_dot(from_cell_edge, tangent), glms_vec3_dot(from_cell_edge, bitangent)}},
                             normal.y == 0 ? 1 - WALL_FOOT_DARKENING * (1 - position.y / terrain->wall_height) : 1};
}
