/* The lighting stage: Lambert's diffuse term and a GGX highlight with Kelemen's visibility term, for the sun, the
 * hero's torch and the tile's point lights. */
#pragma once

#include "render/shading/kernel/shadow.h"
#include "render/shading/kernel/surface.h"

/* What reaches the eye, before the material's diffuse and specular factors. */
typedef struct {
    vec3v diffuse, specular;
} light_sum;

typedef struct {
    const surface_packet *surfaces;
    const fog_packet *fogs;
    const material_buffer *materials;
    const pixel_set *pixels;
    const aabb *bounds;    /* Of `pixels`. */
    const flat_tile *flat; /* Null unless `pixels` form one. */
} lighting_inputs;

/* `direction` is a unit vector. `bounced` comes back off walls and floor, whichever way the surface faces. */
LANES_INLINE void add_light(light_sum *sum, const material_buffer *materials, int packet, vec3v direction, vec3s color,
                            f32v direct, f32v bounced) {
    const material_packet *material = &materials->packets[packet];
    const f32v cosine = dot3(material->normal, direction), irradiance = direct * at_least(cosine, 0);
    sum->diffuse = add_scaled3(sum->diffuse, splat3(color), irradiance + bounced);
    if (!(materials->specular_packets >> packet & 1)) return;
    /* With h = direction + to_viewer, which is not normalized. */
    const vec3v to_viewer = materials->to_viewer[packet];
    const f32v h_squared = 2.0F + 2.0F * dot3(direction, to_viewer),
               normal_dot_h = cosine + dot3(material->normal, to_viewer);
    const f32v alpha = material->roughness * material->roughness, alpha_squared = alpha * alpha;
    const f32v denominator = normal_dot_h * normal_dot_h * (alpha_squared - 1.0F) + h_squared;
    const f32v lobe =
        alpha_squared * h_squared * h_squared / (denominator * denominator * at_least(h_squared, 0.4F) + 1e-12F);
    sum->specular = add_scaled3(sum->specular, splat3(color), irradiance * lobe);
}

/* Initializes `sums`. */
STAGE void add_sun(const shading_context *context, const lighting_inputs *inputs, light_sum sums[restrict]) {
    const vec3v direction = splat3(context->constants.sun_direction);
    const vec3s color = context->constants.sun_color;
    const packet_set packets = inputs->pixels->packets;
    f32v occlusions[TILE_PACKET_COUNT];
    pixel_set facing;
    packet_set facing_packets = 0;
    FOR_EACH_PACKET(i, context->sun_map ? packets : 0) {
        facing.masks[i] = inputs->pixels->masks[i] & (dot3(inputs->materials->packets[i].normal, direction) > 0);
        facing_packets |= mark_packet(i, facing.masks[i]);
    }
    facing.packets = facing_packets;
    if (context->traced) {
        FOR_EACH_PACKET(i, facing_packets) occlusions[i] = (f32v){};
        sample_traced_occlusions(context, TRACED_SUN, inputs->surfaces, &facing, occlusions);
    } else if (facing_packets != 0) {
        sample_sun_shadows(context, inputs->surfaces, inputs->flat, &facing, occlusions);
    }
    FOR_EACH_PACKET(i, packets) {
        light_sum sum = {};
        add_light(&sum, inputs->materials, i, direction, color,
                  facing_packets >> i & 1 ? 1.0F - occlusions[i] : splat(1), (f32v){});
        sums[i] = sum;
    }
}

/* How a point light reaches a packet. */
typedef struct {
    f32v strength, inverse_distance;
} light_path;

LANES_INLINE f32v compute_falloff(const shading_light *light, f32v squared_distance) {
    /* A flame has a size, so what is right beside it is not infinitely bright. */
    constexpr float SOURCE_RADIUS_SQUARED = 0.35F;
    const f32v range_fraction = squared_distance * light->inverse_range_squared;
    const f32v window = at_least(1.0F - range_fraction * range_fraction, 0);
    const f32v softened = squared_distance + SOURCE_RADIUS_SQUARED;
    return window * window *
           (light->falloff_exponent == -1 ? 1.0F / softened
                                          : approximate_exp2(light->falloff_exponent * approximate_log2(softened)));
}

LANES_INLINE f32v compute_squared_distance(vec3s position, const surface_packet *surface) {
    const vec3v to_light = subtract3(splat3(position), surface->position);
    return dot3(to_light, to_light) + 1e-6F;
}

STAGE void trace_paths(shading_light light, const surface_packet surfaces[], packet_set packets,
                       light_path paths[restrict]) {
    FOR_EACH_PACKET(i, packets) {
        const f32v squared_distance = compute_squared_distance(light.position, &surfaces[i]);
        paths[i] = (light_path){compute_falloff(&light, squared_distance), 1.0F / square_root(squared_distance)};
    }
}

/* As trace_paths, with the falloff as a parabola through three squared distances across `bounds`. Returns false if they
 * are too far apart for that to be accurate. */
LANES_INLINE bool trace_paths_in_bounds(const shading_light *light, const aabb *bounds, const surface_packet surfaces[],
                                        packet_set packets, light_path paths[restrict]) {
    constexpr float MAX_RATIO = 1.3F;
    constexpr float MIN_HALF_WIDTH = 1e-4F;
    const vec3s position = light->position;
    float min = 0, max = 0;
    for (int axis = 0; axis < 3; axis++) {
        const float below = bounds->min.raw[axis] - position.raw[axis],
                    above = position.raw[axis] - bounds->max.raw[axis];
        const float nearest = MAX(MAX(below, above), 0.0F), farthest = MIN(below, above);
        min += nearest * nearest;
        max += farthest * farthest;
    }
    if (!(max < MAX_RATIO * min && max * light->inverse_range_squared < 1)) return false;
    const float center = (min + max) / 2, half_width = (max - min) / 2 + MIN_HALF_WIDTH * max;
    const f32v nodes = compute_falloff(light, center + half_width * to_float((get_lane_indices() & 3) - 1));
    const float value = nodes[1], slope = (nodes[2] - nodes[0]) / (2 * half_width);
    const float curvature = (nodes[0] + nodes[2] - 2 * value) / (2 * half_width * half_width);
    FOR_EACH_PACKET(i, packets) {
        const f32v squared_distance = compute_squared_distance(position, &surfaces[i]),
                   offset = squared_distance - center;
        paths[i] = (light_path){value + offset * (slope + offset * curvature), 1.0F / square_root(squared_distance)};
    }
    return true;
}

/* Dims `paths` where a wall stops `light`. */
STAGE void apply_wall_occlusion(shading_light light, const surface_packet surfaces[], packet_set packets,
                                light_path paths[restrict]) {
    FOR_EACH_PACKET(i, packets) {
        const f32v x = surfaces[i].position.x - light.position.x, z = surfaces[i].position.z - light.position.z;
        const f32v cosine = x / (absolute(x) + absolute(z) + 1e-6F);
        const f32v ray = clamp((float)LIGHT_RAYS_PER_QUADRANT * choose(z < 0, 3.0F + cosine, 1.0F - cosine), 0,
                               (float)LIGHT_RAY_COUNT);
        const i32v index = to_int(ray);
        const f32v wall_distance =
            mix((f32v)gather(light.distances, index), (f32v)gather(light.distances + 1, index), ray - to_float(index));
        paths[i].strength *= saturate(2.0F + (wall_distance - compute_length(x, z)) * (1 / LIGHT_WALL_PENETRATION));
    }
}

/* `visibilities` scales the direct light, and may be null. */
LANES_INLINE void accumulate_point_light(shading_light light, const lighting_inputs *inputs, packet_set packets,
                                         const light_path paths[], const f32v *visibilities, float bounce,
                                         light_sum sums[restrict]) {
    FOR_EACH_PACKET(i, packets) {
        const vec3v direction =
            scale3(subtract3(splat3(light.position), inputs->surfaces[i].position), paths[i].inverse_distance);
        const f32v strength = paths[i].strength;
        add_light(&sums[i], inputs->materials, i, direction, light.color,
                  visibilities ? strength * visibilities[i] : strength, bounce * strength);
    }
}

STAGE void trace_lamp_visibilities(const shading_context *context, int lamp_index, const lighting_inputs *inputs,
                                   const light_path paths[], f32v visibilities[restrict]) {
    pixel_set lit = {};
    FOR_EACH_PACKET(i, inputs->pixels->packets) {
        visibilities[i] = (f32v){};
        lit.masks[i] = inputs->pixels->masks[i] & (paths[i].strength > 0);
        lit.packets |= mark_packet(i, lit.masks[i]);
    }
    sample_traced_occlusions(context, TRACED_FIRST_LAMP + lamp_index, inputs->surfaces, &lit, visibilities);
    FOR_EACH_PACKET(i, inputs->pixels->packets) visibilities[i] = 1.0F - visibilities[i];
}

STAGE void add_point_lights(const shading_context *context, const lighting_inputs *inputs, light_sum sums[restrict]) {
    constexpr float BOUNCE = 0.08F;
    const light_culler *lights = context->lights;
    f32v visibilities[TILE_PACKET_COUNT];
    const packet_set packets = inputs->pixels->packets;
    light_path paths[TILE_PACKET_COUNT];
    for (int i = 0; i < lights->tile_lights.count; i++) {
        const shading_light light = lights->tile_lights.items[i];
        if (!trace_paths_in_bounds(&light, inputs->bounds, inputs->surfaces, packets, paths))
            trace_paths(light, inputs->surfaces, packets, paths);
        if (light.distances) apply_wall_occlusion(light, inputs->surfaces, packets, paths);
        if (context->traced) trace_lamp_visibilities(context, light.index, inputs, paths, visibilities);
        accumulate_point_light(light, inputs, packets, paths, context->traced ? visibilities : nullptr, BOUNCE, sums);
    }
}

/* The hero's torch lights only what is visible, so that remembered cells do not flicker. */
LANES_INLINE f32v compute_torch_reach(const fog_packet *fog) {
    return saturate(2.1F * fog->visible - 0.1F);
}

STAGE void add_torch(const shading_context *context, const lighting_inputs *inputs, light_sum sums[restrict]) {
    constexpr float BOUNCE = 0.12F;
    /* The hero's shadow is not true to its height, so the hero is dimmed in place of receiving it. */
    constexpr float HERO_OCCLUSION = 0.7F;
    const shading_light light = context->constants.torch;
    light_path paths[TILE_PACKET_COUNT];
    f32v occlusions[TILE_PACKET_COUNT];
    pixel_set shadowed;
    packet_set visible_packets = 0, lit_packets = 0, shadowed_packets = 0;
    FOR_EACH_PACKET(i, inputs->pixels->packets) visible_packets |= mark_packet(i, inputs->fogs[i].visible > 0);
    if (visible_packets == 0) return;
    if (!trace_paths_in_bounds(&light, inputs->bounds, inputs->surfaces, visible_packets, paths))
        trace_paths(light, inputs->surfaces, visible_packets, paths);
    FOR_EACH_PACKET(i, visible_packets) {
        const surface_packet *surface = &inputs->surfaces[i];
        paths[i].strength *= compute_torch_reach(&inputs->fogs[i]);
        const lane_mask is_lit = inputs->pixels->masks[i] & (paths[i].strength > 0),
                        is_hero = (surface->tags & (int32_t)TAG_HERO) != 0;
        const f32v cosine =
            dot3(inputs->materials->packets[i].normal, subtract3(splat3(light.position), surface->position));
        shadowed.masks[i] = is_lit & ~is_hero & (cosine > 0);
        occlusions[i] = zero_unless(is_hero, splat(HERO_OCCLUSION));
        lit_packets |= mark_packet(i, is_lit);
        shadowed_packets |= mark_packet(i, shadowed.masks[i]);
    }
    shadowed.packets = shadowed_packets;
    if (context->traced) {
        sample_traced_occlusions(context, TRACED_TORCH, inputs->surfaces, &shadowed, occlusions);
    } else {
        sample_cube_shadows(context->torch_map, inputs->surfaces, &shadowed, occlusions);
    }
    FOR_EACH_PACKET(i, lit_packets) occlusions[i] = 1.0F - occlusions[i];
    accumulate_point_light(light, inputs, lit_packets, paths, occlusions, BOUNCE, sums);
}

STAGE void compute_radiances(const shading_context *context, pixel_rect tile, const lighting_inputs *inputs,
                             vec3v radiances[restrict]) {
    light_sum sums[TILE_PACKET_COUNT];
    add_sun(context, inputs, sums);
    if (context->constants.has_torch) add_torch(context, inputs, sums);
    if (light_culler_select_by_pixels(context->lights, tile)) {
        light_culler_select_by_bounds(context->lights, inputs->bounds);
        add_point_lights(context, inputs, sums);
    }
    FOR_EACH_PACKET(i, inputs->pixels->packets) {
        const material_packet *material = &inputs->materials->packets[i];
        radiances[i] = add3(add3(material->emission, multiply3(material->diffuse, sums[i].diffuse)),
                            multiply3(material->specular, sums[i].specular));
    }
}
