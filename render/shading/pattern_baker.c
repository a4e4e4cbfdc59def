#include "render/shading/pattern_baker.h"

#include "render/geometry/uv_mapping.h"

#include <string.h>

/* Texels on a side, for a pattern that has blocks and repeats by the meter, and for any other. */
static constexpr int BLOCK_IMAGE_SIZE = 1024;
static constexpr int SMALL_IMAGE_SIZE = 512;
static constexpr float TEXELS_PER_JOINT = 3;
static constexpr float TEXELS_PER_NOISE_CELL = 6;
static constexpr float MAX_TEXELS_PER_METER = 256;
static constexpr int CHANNEL_COUNT = 4;

static_assert(BLOCK_IMAGE_SIZE % PATTERN_SPAN_WIDTH == 0 && SMALL_IMAGE_SIZE % PATTERN_SPAN_WIDTH == 0);

/* Returns the meters that `image_size` texels cover, at a density that resolves the joints and the noise. */
static float compute_extent(const pattern_params *pattern, int image_size) {
    const float noise_density = TEXELS_PER_NOISE_CELL * MAX(pattern->noise_frequency_u, pattern->noise_frequency_v);
    const float joint_density = pattern->joint_half_width > 0 ? TEXELS_PER_JOINT / (2 * pattern->joint_half_width) : 0;
    return (float)image_size / MIN(MAX(noise_density, joint_density), MAX_TEXELS_PER_METER);
}

/* Centers the rectangle on the origin. It repeats along an axis on which it has an integer number of blocks, since a
 * joint hides the seam, and is mirrored along any other. */
static baked_pattern choose_tile(const pattern_params *pattern, float v_offset, int image_size) {
    const float extent = compute_extent(pattern, image_size);
    baked_pattern tile = {.size = {{extent, extent}}, .sampler = {WRAP_MIRROR, WRAP_MIRROR, false}};
    const bool has_blocks = pattern->joint_half_width > 0;
    if (has_blocks) {
        tile.sampler.wrap_u = WRAP_REPEAT;
        tile.size.x = ceilf(extent / pattern->block_width) * pattern->block_width;
    }
    tile.origin = glms_vec2_scale(tile.size, -0.5F);
    if (has_blocks && pattern->block_height < extent) {
        const float height = pattern->block_height;
        tile.sampler.wrap_v = WRAP_REPEAT;
        tile.size.y = ceilf(extent / height) * height;
        tile.origin.y = roundf((v_offset - tile.size.y / 2) / height) * height - v_offset;
    }
    return tile;
}

/* Returns the u of the first joint at or after `min_u`, in the course at `v`. */
static float find_first_joint(const shading_material *material, float min_u, float v) {
    const pattern_params *pattern = &material->pattern;
    const float phase = pattern->row_offset * floorf((v + material->pattern_v_offset) / pattern->block_height);
    return (ceilf(min_u / pattern->block_width + phase) - phase) * pattern->block_width;
}

static void bake_row(const shading_kernel *kernel, const shading_material *material, uint32_t seed,
                     const baked_pattern *tile, int y) {
    const int width = tile->base_color.width, height = tile->base_color.height;
    pattern_span span = {.texel_size = {{tile->size.x / (float)width, tile->size.y / (float)height}}};
    span.v = tile->origin.y + tile->size.y - ((float)y + 0.5F) * span.texel_size.y;
    /* The block that the left edge cuts is taken from beyond the right edge, so that its two parts have one tone. */
    const bool has_blocks = tile->normal_map.pixels;
    const float first_u = has_blocks ? find_first_joint(material, tile->origin.x, span.v) : tile->origin.x;
    for (int x = 0; x < width; x += PATTERN_SPAN_WIDTH) {
        for (int i = 0; i < PATTERN_SPAN_WIDTH; i++) {
            const float u = tile->origin.x + ((float)(x + i) + 0.5F) * span.texel_size.x;
            span.u[i] = u < first_u ? u + tile->size.x : u;
        }
        kernel->bake_span(material, seed, &span);
        memcpy(image_get_pixel(&tile->base_color, x, y), span.colors, sizeof span.colors);
        if (has_blocks) memcpy(image_get_pixel(&tile->normal_map, x, y), span.normals, sizeof span.normals);
    }
}

baked_pattern pattern_baker_bake(const shading_kernel *kernel, const pattern_request *request) {
    /* A roughness of 0 omits the sheen that the kernel adds to a matte color in place of a highlight. */
    const scene_material source = {.color = request->color, .texture = request->texture};
    shading_material material = material_resolve(&source, &(frame_weather){}, nullptr);
    material.pattern_v_offset = request->v_offset;
    if (!request->has_decal) material.decal.layer_count = 0;

    const bool is_fitted = uv_mapping_is_fitted(&source), has_blocks = material.pattern.joint_half_width > 0;
    const int image_size = has_blocks && !is_fitted ? BLOCK_IMAGE_SIZE : SMALL_IMAGE_SIZE;
    baked_pattern tile =
        is_fitted ? (baked_pattern){.size = {{1, 1}}} : choose_tile(&material.pattern, request->v_offset, image_size);
    /* A wrapped decal goes around its solid, which is longer than that is high. */
    const int width = request->has_decal && material.decal.is_wrapped ? 2 * image_size : image_size;
    tile.base_color = image_create(width, image_size, CHANNEL_COUNT);
    if (has_blocks) tile.normal_map = image_create(width, image_size, CHANNEL_COUNT);
    const uint32_t seed = builtin_materials_get_pattern_seed(request->frame_seed);
    for (int y = 0; y < image_size; y++) bake_row(kernel, &material, seed, &tile, y);
    return tile;
}

void pattern_baker_free(baked_pattern *baked) {
    image_free(&baked->base_color);
    image_free(&baked->normal_map);
}
