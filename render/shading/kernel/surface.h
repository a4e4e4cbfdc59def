/* The material stage: evaluates patterns, maps and weather, and reduces them to the factors that lighting needs. */
#pragma once

#include "render/shading/kernel/texture.h"
#include "render/shading/kernel/tile_art.h"
#include "render/shading/kernel/water.h"
#include "render/shading/kernel/weather.h"

/* The outputs of the stage. */
typedef struct {
    material_packet packets[TILE_PACKET_COUNT];
    packet_set specular_packets;        /* Those in which any lane can have a highlight. */
    vec3v to_viewer[TILE_PACKET_COUNT]; /* Unit vectors, for `specular_packets` only. */
    packet_set transmissive_packets;
    vec3v transmittances[TILE_PACKET_COUNT]; /* Factors on the radiance behind, for `transmissive_packets` only. */
    /* The fraction of the light that standing water mirrors, and the gloss of wet ground. The packets of each set are
     * specular, and only they have weights. */
    packet_set mirror_packets, film_packets;
    f32v mirror_weights[TILE_PACKET_COUNT], film_weights[TILE_PACKET_COUNT];
    packet_set emissive_packets;
    vec3v emitted_radiances[TILE_PACKET_COUNT]; /* For `emissive_packets` only. */
} material_buffer;

/* Sets the lanes `mask` of `weights[packet]`, and adds `packet` to `packets`, unless all of those would be 0. */
LANES_INLINE void store_weight(packet_set *packets, f32v weights[], int packet, lane_mask mask, f32v weight) {
    if (!has_any(mask & (weight > 0))) return;
    weights[packet] = choose(mask, weight, *packets >> packet & 1 ? weights[packet] : (f32v){});
    *packets |= UINT64_C(1) << packet;
}

/* Returns 1 for a surface that has a highlight, falling to 0 for a matte one. */
LANES_INLINE f32v compute_polish(f32v roughness, f32v metalness) {
    constexpr float FADE_WIDTH = 0.15F;
    return saturate((MATTE_ROUGHNESS - roughness) * (1 / FADE_WIDTH) + 100.0F * metalness);
}

STAGE void evaluate_base(const material_inputs *inputs, material_batch *restrict batch) {
    /* A matte surface has a little white in its color in place of a highlight. */
    constexpr float SHEEN = 0.018F;
    const shading_material *restrict material = batch->material;
    const f32v roughness = splat(material->roughness), metalness = splat(material->metalness);
    const bool has_sheen = material->shading_model == SHADING_METALLIC_ROUGHNESS;
    const f32v sheen = has_sheen ? SHEEN * (1.0F - compute_polish(roughness, metalness)) : splat(0);
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const vec3v tinted =
            scale3(multiply3(splat3(material->color), inputs->tile.surfaces[i].tint), inputs->fogs[i].cell_occlusion);
        const vec3v plain = add3(tinted, (vec3v){sheen, sheen, sheen});
        const f32v tone = batch->patterns[i].tone, shift = tone * batch->patterns[i].hue;
        surface_sample *sample = &batch->samples[i];
        sample->color = multiply3(plain, (vec3v){tone + 0.2F * shift, tone, tone - 0.25F * shift});
        sample->emission = splat3(material->emissive);
        sample->alpha = splat(material->alpha);
        sample->roughness = roughness;
        sample->metalness = metalness;
        sample->occlusion = splat(1);
        if (material->decal.layer_count > 0)
            sample->color = apply_decal(&material->decal, &inputs->tile.surfaces[i], sample->color,
                                        scale3(plain, 1.0F + 0.15F * batch->patterns[i].noise), &batch->patterns[i]);
    }
}

STAGE void sample_extra_map(const tile_surfaces *tile, const material_map *map, const pixel_set *pixels,
                            texel_packet texels[restrict]) {
    surface_packet coordinates[TILE_PACKET_COUNT];
    interpolate_uv_set(tile, pixels, map->uv_set, coordinates);
    sample_map(map, coordinates, pixels, texels);
}

/* As sample_map, with the map's own texture coordinates. */
LANES_INLINE void read_map(const tile_surfaces *tile, const material_map *map, const pixel_set *pixels,
                           texel_packet texels[restrict]) {
    if (map->uv_set == 0) {
        sample_map(map, tile->surfaces, pixels, texels);
    } else {
        sample_extra_map(tile, map, pixels, texels);
    }
}

STAGE void apply_maps(const tile_surfaces *tile, material_batch *restrict batch) {
    const shading_material *material = batch->material;
    const packet_set packets = batch->pixels.packets;
    surface_sample *samples = batch->samples;
    texel_packet texels[TILE_PACKET_COUNT];
    if (material->base_color_map.texture) {
        read_map(tile, &material->base_color_map, &batch->pixels, texels);
        FOR_EACH_PACKET(i, packets) {
            samples[i].color = multiply3(samples[i].color, texels[i].rgb);
            if (material->alpha_mode != ALPHA_OPAQUE) samples[i].alpha *= texels[i].alpha;
        }
    }
    if (material->metallic_roughness_map.texture && material->shading_model == SHADING_METALLIC_ROUGHNESS) {
        read_map(tile, &material->metallic_roughness_map, &batch->pixels, texels);
        FOR_EACH_PACKET(i, packets) {
            samples[i].roughness = at_least(samples[i].roughness * texels[i].rgb.y, MIN_ROUGHNESS);
            samples[i].metalness *= texels[i].rgb.z;
        }
    }
    if (material->occlusion_map.texture) {
        read_map(tile, &material->occlusion_map, &batch->pixels, texels);
        FOR_EACH_PACKET(i, packets)
            samples[i].occlusion = mix(splat(1), texels[i].rgb.x, splat(material->occlusion_strength));
    }
    if (material->emissive_map.texture) {
        read_map(tile, &material->emissive_map, &batch->pixels, texels);
        FOR_EACH_PACKET(i, packets) samples[i].emission = multiply3(samples[i].emission, texels[i].rgb);
    }
}

/* Where the art is opaque, it also hides the relief of the pattern. */
STAGE void apply_tile_art(const material_inputs *inputs, material_batch *restrict batch) {
    const art_usage usage = batch->material->art;
    texel_packet texels[TILE_PACKET_COUNT];
    sample_tile_art(inputs->tile.context->frame, usage, inputs->tile.surfaces, &batch->pixels, texels);
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        pattern_packet *pattern = &batch->patterns[i];
        const f32v transparency = 1.0F - texels[i].alpha;
        if (usage != ART_CELL_AVERAGE) {
            pattern->tone = mix(splat(1), pattern->tone, transparency);
            pattern->u_tilt *= transparency;
            pattern->v_tilt *= transparency;
            pattern->groove *= transparency;
        }
        const f32v shade = inputs->fogs[i].cell_occlusion * (usage == ART_CELL_AVERAGE ? pattern->tone : splat(1));
        const vec3v art = scale3(multiply3(texels[i].rgb, inputs->tile.surfaces[i].tint), shade);
        batch->samples[i].color = add_scaled3(art, batch->samples[i].color, transparency);
    }
}

STAGE void apply_specular_glossiness(const tile_surfaces *tile, material_batch *restrict batch) {
    const shading_material *material = batch->material;
    const material_map *map = &material->metallic_roughness_map;
    texel_packet texels[TILE_PACKET_COUNT];
    if (map->texture) read_map(tile, map, &batch->pixels, texels);
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        surface_sample *sample = &batch->samples[i];
        vec3v reflectance = splat3(material->specular);
        if (map->texture) {
            reflectance = multiply3(reflectance, texels[i].rgb);
            sample->roughness = 1.0F - (1.0F - sample->roughness) * texels[i].alpha;
        }
        batch->reflectances[i] = reflectance;
        sample->color = scale3(sample->color, 1.0F - get_max_channel(reflectance));
    }
}

STAGE void apply_coverage(const tile_surfaces *tile, material_batch *restrict batch) {
    const shading_material *material = batch->material;
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const f32v alpha = batch->samples[i].alpha * interpolate_vertex_alpha(tile, i, batch->pixels.masks[i]);
        batch->samples[i].alpha =
            material->alpha_mode == ALPHA_MASK ? zero_unless(alpha >= material->alpha_cutoff, splat(1)) : alpha;
    }
}

/* Less of the sky reaches a surface beside an object, and less of any other light too. */
STAGE void apply_contacts(const contact_buffer *contacts, material_batch *restrict batch) {
    constexpr float DARKENING = 0.62F;
    constexpr float AMBIENT_DARKENING = 0.55F;
    FOR_EACH_PACKET(i, batch->pixels.packets & contacts->packets) {
        surface_sample *sample = &batch->samples[i];
        sample->color = scale3(sample->color, 1.0F - DARKENING * contacts->occlusions[i]);
        sample->occlusion *= 1.0F - AMBIENT_DARKENING * contacts->occlusions[i];
        batch->patterns[i].tone *= 1.0F - contacts->occlusions[i]; /* It scales the reflection of a film of water. */
    }
}

STAGE void compute_normals(const tile_surfaces *tile, material_batch *restrict batch) {
    const shading_material *restrict material = batch->material;
    texel_packet texels[TILE_PACKET_COUNT];
    if (material->normal_map.texture) read_map(tile, &material->normal_map, &batch->pixels, texels);
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const surface_packet *surface = &tile->surfaces[i];
        vec3v normal = surface->normal;
        if (material->has_tangents) {
            vec3v tangent = surface->tangent;
            f32v u_tilt = batch->patterns[i].u_tilt, v_tilt = batch->patterns[i].v_tilt;
            if (material->normal_map.texture) {
                u_tilt += material->normal_scale * (2.0F * texels[i].rgb.x - 1.0F);
                v_tilt += material->normal_scale * (2.0F * texels[i].rgb.y - 1.0F);
                tangent = normalize3(add_scaled3(tangent, normal, -dot3(tangent, normal)));
                normal = scale3(normal, 2.0F * texels[i].rgb.z - 1.0F);
            }
            const lane_mask is_mirrored = (surface->tags & (int32_t)TAG_MIRRORED) != 0;
            normal = add_scaled3(add_scaled3(normal, tangent, u_tilt), cross3(surface->normal, tangent),
                                 choose(is_mirrored, -v_tilt, v_tilt));
        }
        batch->samples[i].normal = normal;
    }
    FOR_EACH_PACKET(i, batch->pixels.packets) batch->samples[i].normal = normalize3(batch->samples[i].normal);
}

/* Metal has no diffuse term, so the ambient light alone would leave it dark. It also mirrors the sky, and surroundings
 * that the lights shine on, for which a diffuse term stands in. */
LANES_INLINE void add_surroundings(const shading_constants *constants, const surface_sample *sample, vec3v reflectance,
                                   f32v reflected_up, material_packet *result) {
    constexpr float SURROUNDINGS_ALBEDO = 0.25F;
    constexpr float MIN_HORIZON_WIDTH = 0.15F;
    const f32v horizon_width = MIN_HORIZON_WIDTH + 2.0F * sample->roughness;
    const f32v sky_fraction = saturate(0.5F + reflected_up / horizon_width);
    result->diffuse = add_scaled3(result->diffuse, reflectance, splat(SURROUNDINGS_ALBEDO));
    result->emission = add_scaled3(result->emission, multiply3(reflectance, splat3(constants->mirrored_sky)),
                                   sky_fraction * sample->occlusion);
}

/* Adds the highlights and the reflections of the sky, for `packet` of `batch`. Returns the weight of its film of water.
 */
LANES_INLINE f32v add_specular(const shading_constants *constants, const material_batch *batch, int packet,
                               vec3v to_viewer, material_packet *result) {
    const surface_sample *sample = &batch->samples[packet];
    const pattern_packet *pattern = &batch->patterns[packet];
    constexpr float MAX_DIFFUSE_METALNESS = 0.5F; /* Up to this, the diffuse term keeps a surface bright. */
    /* Joints are rough, or each would catch a line of light. */
    const f32v flatness = 1.0F - pattern->groove;
    const f32v polish = compute_polish(sample->roughness, sample->metalness) * flatness;
    const f32v dielectric = DIELECTRIC_REFLECTANCE * (1.0F - sample->metalness) * polish;
    const f32v facing = dot3(sample->normal, to_viewer), reflected_up = 2.0F * facing * sample->normal.y - to_viewer.y;
    const vec3v environment = compute_ambient(constants, reflected_up);
    result->specular = add_scaled3((vec3v){dielectric, dielectric, dielectric}, sample->color, sample->metalness);
    if (batch->material->shading_model == SHADING_SPECULAR_GLOSSINESS) {
        const vec3v reflectance = scale3(batch->reflectances[packet], 1.0F - sample->metalness);
        result->specular = add_scaled3(reflectance, sample->color, sample->metalness);
        add_surroundings(constants, sample, result->specular, reflected_up, result);
    } else if (batch->material->metalness > MAX_DIFFUSE_METALNESS) {
        const f32v weight = saturate((sample->metalness - MAX_DIFFUSE_METALNESS) * (1 / (1 - MAX_DIFFUSE_METALNESS)));
        add_surroundings(constants, sample, scale3(sample->color, weight), reflected_up, result);
    }
    result->emission = add_scaled3(result->emission, multiply3(result->specular, environment), sample->occlusion);
    if (!constants->has_weather || (constants->wetness == 0 && !constants->has_puddles)) return (f32v){};

    /* A film of water mirrors the sky: mostly at grazing angles, and where it has pooled. */
    constexpr float FILM_REFLECTANCE = 0.035F;
    constexpr float MIN_STREAK_REFLECTANCE = 0.1F;
    constexpr float FILM_HIGHLIGHT = 0.13F;
    const f32v grazing = 1.0F - saturate(facing), gloss = sample->wetness * (1.0F - sample->roughness);
    const f32v pooling = 0.4F + 1.9F * smoothstep(-0.2F, 1.1F, pattern->noise);
    const f32v film = gloss * gloss * pooling * pattern->tone * (1.0F - sample->puddle);
    const f32v reflectance = (FILM_REFLECTANCE + grazing * grazing * grazing) * film;
    const f32v highlight = FILM_HIGHLIGHT * gloss * polish;
    result->emission = add_scaled3(result->emission, splat3(constants->horizon_color), reflectance);
    result->specular = add3(result->specular, (vec3v){highlight, highlight, highlight});
    return (MIN_STREAK_REFLECTANCE + grazing * grazing) * film * gloss * gloss * flatness;
}

/* With `is_first`, it writes every lane. */
LANES_INLINE void store_material(material_packet *result, const material_packet *value, lane_mask mask, bool is_first) {
    result->diffuse = is_first ? value->diffuse : choose3(mask, value->diffuse, result->diffuse);
    result->specular = is_first ? value->specular : choose3(mask, value->specular, result->specular);
    result->emission = is_first ? value->emission : choose3(mask, value->emission, result->emission);
    result->normal = is_first ? value->normal : choose3(mask, value->normal, result->normal);
    result->roughness = is_first ? value->roughness : choose(mask, value->roughness, result->roughness);
    result->alpha = is_first ? value->alpha : choose(mask, value->alpha, result->alpha);
}

/* Stores the weight of the `film` in `packet` of `batch` where it is on the ground, and covers `value` with its
 * puddles. */
LANES_INLINE void add_water(const material_inputs *inputs, const material_batch *batch, int packet, f32v film,
                            material_packet *value, material_buffer *output) {
    const surface_packet *surface = &inputs->tile.surfaces[packet];
    const lane_mask mask = batch->pixels.masks[packet];
    store_weight(&output->film_packets, output->film_weights, packet, mask,
                 film * saturate(10.0F * surface->face_normal.y - 8.5F));
    const f32v puddle = batch->samples[packet].puddle;
    if (!has_any(mask & (puddle > 0))) return;
    const water_layer water = {puddle, inputs->exposures[packet], output->to_viewer[packet], PUDDLE_SWELL_TILT};
    store_weight(&output->mirror_packets, output->mirror_weights, packet, mask,
                 cover_with_water(inputs->tile.context, surface, &water, value));
}

/* `written` has the packets in which another material has been stored. */
STAGE void store_solid(const material_inputs *inputs, const material_batch *batch, packet_set glossy,
                       packet_set written, material_buffer *restrict output) {
    const shading_constants *restrict constants = &inputs->tile.context->constants;
    const shading_material *restrict material = batch->material;
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const surface_sample *sample = &batch->samples[i];
        const vec3v diffuse = scale3(sample->color, 1.0F - sample->metalness);
        const vec3v ambient = compute_ambient(constants, sample->normal.y);
        const vec3v steady_light = add_scaled3(splat3(glms_vec3_broadcast(material->glow)), ambient, sample->occlusion);
        material_packet value = {
            diffuse,           {},           add3(sample->emission, multiply3(diffuse, steady_light)), sample->normal,
            sample->roughness, sample->alpha};
        if (glossy >> i & 1) {
            const f32v film = add_specular(constants, batch, i, output->to_viewer[i], &value);
            if (constants->has_weather) add_water(inputs, batch, i, film, &value, output);
        }
        if (written >> i & 1) {
            store_material(&output->packets[i], &value, batch->pixels.masks[i], false);
        } else {
            store_material(&output->packets[i], &value, batch->pixels.masks[i], true);
        }
    }
}

/* Moves the transmitted part of the base color to `output->transmittances`, and adds the Fresnel reflection. Light
 * passes straight through, so in place of blurring it a rough surface scatters some of it diffusely. */
STAGE void apply_transmission(const tile_surfaces *tile, material_batch *restrict batch,
                              material_buffer *restrict output) {
    constexpr float ROUGH_SCATTERING = 0.5F;
    const shading_material *material = batch->material;
    const shading_constants *constants = &tile->context->constants;
    const vec3v environment = splat3(glms_vec3_add(constants->ambient, constants->mirrored_sky));
    texel_packet texels[TILE_PACKET_COUNT];
    if (material->transmission_map.texture) read_map(tile, &material->transmission_map, &batch->pixels, texels);
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        surface_sample *sample = &batch->samples[i];
        f32v fraction = material->transmission * (1.0F - sample->metalness) *
                        (1.0F - ROUGH_SCATTERING * sample->roughness * sample->roughness);
        if (material->transmission_map.texture) fraction *= texels[i].rgb.x;
        const f32v grazing = 1.0F - saturate(dot3(sample->normal, output->to_viewer[i])), squared = grazing * grazing;
        const f32v fresnel = (1 - DIELECTRIC_REFLECTANCE) * squared * squared * grazing;
        const vec3v transmittance = scale3(sample->color, fraction * (1 - DIELECTRIC_REFLECTANCE - fresnel));
        const vec3v previous = output->transmissive_packets >> i & 1 ? output->transmittances[i] : (vec3v){};
        output->transmittances[i] = choose3(batch->pixels.masks[i], transmittance, previous);
        sample->color = scale3(sample->color, 1.0F - fraction);
        sample->emission = add_scaled3(sample->emission, environment, fresnel * fraction);
    }
    output->transmissive_packets |= batch->pixels.packets;
}

/* Stores the light that `batch` emits, without what it reflects. */
STAGE void store_emission(const material_batch *batch, material_buffer *restrict output) {
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const surface_sample *sample = &batch->samples[i];
        const vec3v radiance =
            add_scaled3(sample->emission, sample->color, batch->material->glow * (1.0F - sample->metalness));
        const lane_mask is_emissive = batch->pixels.masks[i] & (get_max_channel(radiance) > 0);
        const vec3v previous = output->emissive_packets >> i & 1 ? output->emitted_radiances[i] : (vec3v){};
        output->emitted_radiances[i] = choose3(is_emissive, radiance, previous);
        output->emissive_packets |= mark_packet(i, is_emissive);
    }
}

/* The toe of the tone curve is undone, so that the image has the base color itself, unless that is nearly white. */
STAGE void store_unlit(const surface_packet surfaces[], const material_batch *batch, packet_set written,
                       material_buffer *restrict output) {
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const surface_sample *sample = &batch->samples[i];
        const material_packet value = {.emission = invert_toe(sample->color),
                                       .normal = surfaces[i].face_normal,
                                       .roughness = splat(1),
                                       .alpha = sample->alpha};
        store_material(&output->packets[i], &value, batch->pixels.masks[i], !(written >> i & 1));
    }
}

STAGE void store_water(const shading_context *context, const material_inputs *inputs, const material_batch *batch,
                       packet_set written, material_buffer *output) {
    weather_packet weathers[TILE_PACKET_COUNT];
    compute_local_weather(context, inputs->tile.surfaces, &batch->pixels, inputs->exposures, weathers);
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const surface_packet *surface = &inputs->tile.surfaces[i];
        const water_layer water = {splat(1), inputs->exposures[i], output->to_viewer[i],
                                   batch->material->water == WATER_POND ? POND_SWELL_TILT : PUDDLE_SWELL_TILT};
        material_packet value = make_water_bed(&context->constants, batch->material, surface, weathers[i]);
        store_weight(&output->mirror_packets, output->mirror_weights, i, batch->pixels.masks[i] & (value.alpha > 0),
                     cover_with_water(context, surface, &water, &value));
        store_material(&output->packets[i], &value, batch->pixels.masks[i], !(written >> i & 1));
    }
}

/* Returns the packets of `batch`, whose material `has_specular`, but for those that are matte and dry. */
STAGE packet_set find_glossy_packets(const shading_context *context, const material_batch *batch) {
    const shading_material *material = batch->material;
    if (material->transmission > 0 || material->shading_model == SHADING_SPECULAR_GLOSSINESS || context->traced)
        return batch->pixels.packets;
    packet_set packets = 0;
    FOR_EACH_PACKET(i, batch->pixels.packets) {
        const surface_sample *sample = &batch->samples[i];
        lane_mask is_glossy = (sample->roughness < MATTE_ROUGHNESS) | (sample->metalness > 0);
        if (context->constants.has_weather) is_glossy |= sample->wetness > 0;
        packets |= mark_packet(i, batch->pixels.masks[i] & is_glossy);
    }
    return packets;
}

STAGE void add_specular_packets(const tile_surfaces *tile, packet_set packets, material_buffer *restrict output) {
    const view_frustum *view = tile->context->view;
    const hit_packet *hits = get_hit_packets(tile->context);
    FOR_EACH_PACKET(i, packets & ~output->specular_packets)
        output->to_viewer[i] = hits ? hits[i].to_viewer : compute_view_vector(view, tile->surfaces[i].position);
    output->specular_packets |= packets;
}

/* traced_shading.h defines it. */
static void apply_traced_light(const shading_context *context, material_batch *batch, const material_buffer *output);

static void evaluate_materials(const shading_context *context, const material_inputs *inputs, const pixel_set *pixels,
                               material_buffer *output) {
    pixel_set pending = *pixels;
    i32v indices[TILE_PACKET_COUNT];
    FOR_EACH_PACKET(i, pending.packets) indices[i] = inputs->tile.surfaces[i].materials;
    material_batch batch;
    output->specular_packets = 0;
    output->transmissive_packets = 0;
    output->emissive_packets = 0;
    output->mirror_packets = 0;
    output->film_packets = 0;
    for (packet_set written = 0; pending.packets != 0; written |= batch.pixels.packets) {
        const shading_material *material =
            &context->surfaces->materials.items[take_equal_keys(&pending, indices, &batch.pixels)];
        const packet_set packets = batch.pixels.packets;
        batch.material = material;
        if (material->water != WATER_NONE) {
            add_specular_packets(&inputs->tile, packets, output);
            store_water(context, inputs, &batch, written, output);
            continue;
        }
        evaluate_patterns(material, context->constants.seed, inputs->tile.surfaces, packets, batch.patterns);
        evaluate_base(inputs, &batch);
        if (material->has_maps) apply_maps(&inputs->tile, &batch);
        if (material->art != ART_NONE) apply_tile_art(inputs, &batch);
        if (material->alpha_mode != ALPHA_OPAQUE) apply_coverage(&inputs->tile, &batch);
        if (material->shading_model == SHADING_UNLIT) {
            store_unlit(inputs->tile.surfaces, &batch, written, output);
            continue;
        }
        if (material->shading_model == SHADING_SPECULAR_GLOSSINESS) apply_specular_glossiness(&inputs->tile, &batch);
        weather_batch weather;
        if (context->constants.has_weather) apply_weather(inputs, &batch, &weather);
        if (material->has_emission) store_emission(&batch, output);
        compute_normals(&inputs->tile, &batch);
        if (context->constants.has_weather) apply_weather_relief(inputs, &weather, &batch);
        const packet_set glossy = material->has_specular ? find_glossy_packets(context, &batch) : 0;
        add_specular_packets(&inputs->tile, glossy, output);
        if (material->transmission > 0) apply_transmission(&inputs->tile, &batch, output);
        if (context->traced) apply_traced_light(context, &batch, output);
        if (inputs->contacts->packets != 0 && material->glow == 0) apply_contacts(inputs->contacts, &batch);
        store_solid(inputs, &batch, glossy, written, output);
    }
}
