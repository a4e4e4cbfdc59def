/* Procedural patterns and decals: value noise, courses of beveled blocks, and signed distance fields. They never
 * repeat, are sharp at any distance, and are filtered by the pixel's footprint so that they do not shimmer. */
#pragma once

#include "render/shading/kernel/tile.h"

constexpr uint32_t HASH_X = 0x9e3779b1U;
constexpr uint32_t HASH_Y = 0x85ebca77U;
constexpr uint32_t HASH_MIX = 0x2c1b3c6dU;
constexpr float HASH_TO_SIGNED_UNIT = 1.0F / 2147483648.0F;

/* A cell of a noise's lattice: the hashes at its vertices, by rows, and a position in it. */
typedef struct {
    f32v values[4], u, v;
} noise_cell;

LANES_INLINE noise_cell find_noise_cell(f32v x, f32v y, uint32_t seed) {
    const f32v left = round_down(x), top = round_down(y);
    const u32v x0 = (u32v)to_int(left) * HASH_X + seed, y0 = (u32v)to_int(top) * HASH_Y;
    const u32v x1 = x0 + HASH_X, y1 = y0 + HASH_Y;
    return (noise_cell){{to_float((i32v)((x0 ^ y0) * HASH_MIX)), to_float((i32v)((x1 ^ y0) * HASH_MIX)),
                         to_float((i32v)((x0 ^ y1) * HASH_MIX)), to_float((i32v)((x1 ^ y1) * HASH_MIX))},
                        x - left,
                        y - top};
}

/* Returns value noise from -1 to 1. The coordinates must be in the range of int32_t. */
LANES_INLINE f32v sample_noise(f32v x, f32v y) {
    const noise_cell cell = find_noise_cell(x, y, 0);
    const f32v upper = mix(cell.values[0], cell.values[1], cell.u), lower = mix(cell.values[2], cell.values[3], cell.u);
    return mix(upper, lower, cell.v) * HASH_TO_SIGNED_UNIT;
}

typedef struct {
    f32v noise;          /* From -1 to 1. */
    f32v tone, hue;      /* A factor on the color, and a shift toward red or blue. */
    f32v u_tilt, v_tilt; /* The slope of the surface. */
    f32v groove;         /* The fraction of the pixel that is a joint or its bevel. */
} pattern_packet;

/* A pixel's footprint along u and v. */
LANES_INLINE f32v get_u_footprint(const surface_packet *surface) {
    return clamp(absolute(surface->du_dx) + absolute(surface->du_dy), 1e-7F, 1e6F);
}

LANES_INLINE f32v get_v_footprint(const surface_packet *surface) {
    return clamp(absolute(surface->dv_dx) + absolute(surface->dv_dy), 1e-7F, 1e6F);
}

/* A block's profile along one axis. */
typedef struct {
    f32v coverage; /* The fraction of the pixel that is not joint. */
    f32v interior; /* 0 in the middle of a joint, where neighboring blocks must agree. */
    f32v tilt;
    f32v face; /* The fraction of the pixel that is neither joint nor bevel. */
} block_profile;

/* `offset` is from the block's center, in blocks. The other lengths are in meters. */
LANES_INLINE block_profile evaluate_block(f32v offset, float size, float joint_half_width, f32v footprint, f32v noise) {
    constexpr float BEVEL_PER_JOINT = 3.5F;
    constexpr float GROOVE_PER_BEVEL = 1.1F;
    constexpr float EDGE_ROUGHNESS = 0.4F;
    const f32v edge_distance = (0.5F - absolute(offset)) * size, pixels_per_meter = 1.0F / footprint;
    const f32v inset = edge_distance * pixels_per_meter, joint = joint_half_width * pixels_per_meter;
    const f32v interior = saturate(inset - 0.3F);
    const f32v bevel = at_least(1.0F - edge_distance * (1 / (BEVEL_PER_JOINT * joint_half_width)), 0) * interior;
    const f32v groove = (GROOVE_PER_BEVEL * BEVEL_PER_JOINT) * joint;
    return (block_profile){
        saturate((inset + 0.5F - joint) - (EDGE_ROUGHNESS * joint) * noise) + at_least(0.5F - joint - inset, 0),
        interior, with_sign(bevel, offset), saturate(inset + 0.5F - groove) + at_least(0.5F - groove - inset, 0)};
}

/* Returns the pattern's noise, which fades out before it would alias. */
LANES_INLINE f32v evaluate_noise(const shading_material *material, const surface_packet *surface) {
    const pattern_params *pattern = &material->pattern;
    const f32v detail = saturate(1.5F - get_u_footprint(surface) * (2 * pattern->noise_frequency_u) -
                                 get_v_footprint(surface) * (2 * pattern->noise_frequency_v));
    return sample_noise(surface->u * pattern->noise_frequency_u,
                        (surface->v + material->pattern_v_offset) * pattern->noise_frequency_v) *
           detail;
}

/* Adds the blocks and their joints to `patterns`, which have their noise. */
STAGE void apply_blocks(const shading_material *material, uint32_t seed, const surface_packet surfaces[],
                        packet_set packets, pattern_packet patterns[]) {
    constexpr float JOINT_TONE = 0.22F;
    constexpr float BLOCK_TILT = 0.2F;
    const pattern_params params = material->pattern;
    const float variation = params.block_variation * HASH_TO_SIGNED_UNIT, v_offset = material->pattern_v_offset;
    f32v u_offsets[TILE_PACKET_COUNT], v_offsets[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, packets) {
        const f32v y = (surfaces[i].v + v_offset) * (1 / params.block_height), row = round_down(y);
        const f32v x = surfaces[i].u * (1 / params.block_width) + params.row_offset * row, column = round_down(x);
        const u32v block = ((((u32v)to_int(column) * HASH_X) ^ ((u32v)to_int(row) * HASH_Y)) + seed) * HASH_MIX;
        u_offsets[i] = x - column - 0.5F;
        v_offsets[i] = y - row - 0.5F;
        patterns[i].tone = to_float((i32v)block) * variation;
        patterns[i].hue = to_float((i32v)(block << 11)) * variation;
    }
    FOR_EACH_PACKET(i, packets) {
        const f32v noise = patterns[i].noise, block_tone = patterns[i].tone, block_hue = patterns[i].hue;
        const block_profile along = evaluate_block(u_offsets[i], params.block_width, params.joint_half_width,
                                                   get_u_footprint(&surfaces[i]), noise);
        const block_profile across = evaluate_block(v_offsets[i], params.block_height, params.joint_half_width,
                                                    get_v_footprint(&surfaces[i]), noise);
        const f32v interior = along.interior * across.interior;
        patterns[i].tone = (1.0F + block_tone * interior + noise * params.noise_amplitude) *
                           (JOINT_TONE + (1 - JOINT_TONE) * along.coverage * across.coverage);
        patterns[i].hue = block_hue * interior;
        patterns[i].groove = 1.0F - along.face * across.face;
        patterns[i].u_tilt = along.tilt + BLOCK_TILT * block_hue;
        patterns[i].v_tilt = across.tilt + BLOCK_TILT * block_tone;
    }
}

STAGE void evaluate_patterns(const shading_material *restrict material, uint32_t seed, const surface_packet surfaces[],
                             packet_set packets, pattern_packet patterns[restrict]) {
    FOR_EACH_PACKET(i, packets) {
        const f32v noise = material->has_noise ? evaluate_noise(material, &surfaces[i]) : (f32v){};
        patterns[i] = (pattern_packet){.noise = noise, .tone = 1.0F + noise * material->pattern.noise_amplitude};
    }
    if (material->pattern.joint_half_width > 0) apply_blocks(material, seed, surfaces, packets, patterns);
}

LANES_INLINE f32v compute_length(f32v x, f32v y) {
    return square_root(x * x + y * y);
}

/* Returns the distance to the edge of `shape`: negative inside. */
LANES_INLINE f32v evaluate_shape(const decal_shape *shape, f32v u, f32v v) {
    const f32v x = absolute(u - 0.5F), y = absolute(v - 0.5F);
    const f32v repeated = u * shape->repeat_count, phase = repeated - round_down(repeated) - 0.5F;
    switch (shape->kind) {
    case DECAL_SHAPE_FRAME: return shape->position - maximum(x, y);
    case DECAL_SHAPE_OUTLINE: return absolute(shape->position - maximum(x, y)) - shape->half_width;
    case DECAL_SHAPE_DIAGONAL: return (float)M_SQRT1_2 * absolute(u - v) - shape->half_width;
    case DECAL_SHAPE_CORNER_DISCS: return compute_length(x - shape->position, y - shape->position) - shape->half_width;
    case DECAL_SHAPE_BAND:
        return absolute(v - shape->position - shape->amplitude * (absolute(phase) - 0.25F)) - shape->half_width;
    case DECAL_SHAPE_DOTS: return compute_length(shape->amplitude * phase, v - shape->position) - shape->half_width;
    case DECAL_SHAPE_NONE: break;
    }
    return splat(1);
}

/* Returns `color` under the material's decal, and flattens `pattern` where the decal covers it. `plain` is the color
 * without blocks. */
static vec3v apply_decal(const decal_params *decal, const surface_packet *surface, vec3v color, vec3v plain,
                         pattern_packet *pattern) {
    const lane_mask has_decal = (surface->tags & (int32_t)TAG_DECAL) != 0;
    const f32v v_footprint = get_v_footprint(surface);
    const f32v inverse_footprint =
        1.0F / (decal->is_wrapped ? 1.2F * v_footprint : maximum(get_u_footprint(surface), v_footprint));
    for (int i = 0; i < decal->layer_count; i++) {
        const decal_layer *layer = &decal->layers[i];
        const f32v distance = minimum(evaluate_shape(&layer->shapes[0], surface->u, surface->v),
                                      evaluate_shape(&layer->shapes[1], surface->u, surface->v));
        const f32v ramp = layer->ramp_width > 0 ? 1.0F - (distance - layer->ramp_start) * (1 / layer->ramp_width)
                                                : 0.5F - distance * inverse_footprint;
        const f32v coverage = zero_unless(has_decal, saturate(ramp));
        color =
            mix3(color, add_scaled3(splat3(layer->color), layer->covers_pattern ? plain : color, splat(layer->scale)),
                 coverage);
        if (!layer->covers_pattern) continue;
        pattern->u_tilt *= 1.0F - coverage;
        pattern->v_tilt *= 1.0F - coverage;
        pattern->groove *= 1.0F - coverage;
    }
    return color;
}
