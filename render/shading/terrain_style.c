#include "render/shading/terrain_style.h"

/* Where a plan has no art, its floor is pale and its walls are dark, but not as dark as the fog. */
static void apply_plan_style(terrain_surface surface, shading_material *material) {
    constexpr uint32_t WALL_COLOR = 0x465068;
    constexpr float FLOOR_GAIN = 3.2F;
    constexpr float MAX_FLOOR_CHANNEL = 0.65F;
    constexpr float PATTERN_CONTRAST = 0.25F;
    material->shading_model = SHADING_UNLIT;
    material->pattern.block_variation *= PATTERN_CONTRAST;
    material->pattern.noise_amplitude *= PATTERN_CONTRAST;
    if (material->base_color_map.texture) return;
    if (surface == TERRAIN_SURFACE_GROUND) {
        const float gain = CLAMP(MAX_FLOOR_CHANNEL / glms_vec3_max(material->color), 1.0F, FLOOR_GAIN);
        material->color = glms_vec3_scale(material->color, gain);
    } else {
        material->color = color_from_srgb(WALL_COLOR);
        material->pattern = builtin_textures[TEXTURE_NONE].pattern;
    }
}

void terrain_style_apply(const frame_data *frame, terrain_surface surface, shading_material *material) {
    const bool is_plan = terrain_style_is_plan(frame);
    if (is_plan) apply_plan_style(surface, material);
    if (!frame->terrain->art) return;
    material->has_uvs = true;
    material->art = surface == TERRAIN_SURFACE_WALL_FACE             ? ART_CELL_AVERAGE
                    : surface == TERRAIN_SURFACE_WALL_TOP && is_plan ? ART_OUTLINED
                                                                     : ART_PLAIN;
}
