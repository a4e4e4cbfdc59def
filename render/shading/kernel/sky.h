/* The sky: a gradient, a layer of clouds from value noise, the sun's glare and the twilight. */
#pragma once

#include "render/image/background_upsample.h"
#include "render/shading/kernel/color.h"
#include "render/shading/kernel/pattern.h"
#include "render/shading/kernel/visibility.h"

/* Returns the radiance that a low sun adds to the sky in the unit `direction`: a wide band along the horizon, which is
 * redder the farther it is from the sun. */
LANES_INLINE vec3v compute_twilight(const frame_lighting *lighting, vec3v direction) {
    const f32v nearness = saturate(0.5F + 0.5F * dot3(direction, splat3(lighting->sun_direction)));
    const f32v squared = nearness * nearness, wide = squared * squared, narrow = wide * wide * wide;
    const f32v band = 1.0F / (1.0F + 40.0F * direction.y * direction.y);
    const vec3s color = lighting->twilight_color;
    const vec3s red_color = {{color.x, 0.6F * color.y, 0.3F * color.z}};
    const vec3s gold_color = {{color.x, 0.5F * (color.x + color.y), color.z}};
    return add_scaled3(scale3(splat3(red_color), 0.55F * wide * band), splat3(gold_color),
                       0.5F * narrow * narrow * band);
}

/* `direction` is a unit vector. There is sky below the horizon too, for scenes that float in it. */
LANES_INLINE vec3v compute_sky_radiance(const shading_context *context, vec3v direction) {
    constexpr float CLOUD_SPEED = 0.03F;
    constexpr float CLOUD_OPACITY = 0.75F;
    constexpr float HAZE_DISTANCE = 20;
    const frame_lighting *lighting = &context->frame->lighting;
    const shading_constants *constants = &context->constants;
    const vec3v horizon = splat3(lighting->horizon_color);
    const f32v height = absolute(direction.y);
    const f32v elevation = smoothstep(0, 0.55F, height) * choose(direction.y < 0, splat(0.6F), splat(1));
    vec3v color = mix3(horizon, splat3(lighting->zenith_color), elevation);

    const f32v distance = 2.4F / (height + 0.22F);
    const f32v x = direction.x * distance + CLOUD_SPEED * constants->seconds, z = direction.z * distance;
    const f32v cloud =
        smoothstep(-0.1F, 0.9F, sample_noise(x, z) + 0.4F * sample_noise(2.7F * z, 2.7F * x)) * saturate(5.0F * height);
    /* Without daylight from above, the clouds overhead are darker than those at the horizon. */
    const float dimness = MIN(1.0F, glms_vec3_max(lighting->twilight_color) + lighting->night_fraction);
    const f32v cloud_brightness = 1.0F - (0.55F * dimness) * elevation;
    const vec3s whitened =
        glms_vec3_adds(glms_vec3_scale(lighting->horizon_color, 0.55F), 0.5F * lighting->horizon_color.z);
    const vec3s cloud_color =
        glms_vec3_lerp(whitened, glms_vec3_scale(lighting->horizon_color, 2.2F), lighting->night_fraction);
    color = mix3(color, scale3(splat3(cloud_color), cloud_brightness), CLOUD_OPACITY * cloud);
    const float thickness = HAZE_DISTANCE * constants->haze_density;
    color = mix3(horizon, color, approximate_exp2(splat(MAX(-thickness * thickness, -30.0F))));

    const f32v sun_cosine = at_least(dot3(direction, splat3(lighting->sun_direction)), 0);
    const f32v wide = sun_cosine * sun_cosine * sun_cosine, narrow = wide * wide;
    const float glare_strength = (1 - 0.6F * dimness) * (1 - 0.92F * lighting->night_fraction);
    color =
        add_scaled3(color, splat3(lighting->glare_color), glare_strength * (0.12F * wide + 0.45F * narrow * narrow));
    if (constants->has_twilight) {
        color = add3(color, compute_twilight(lighting, direction));
        /* The sun lights the undersides of the clouds. */
        color = add_scaled3(color, splat3(lighting->twilight_color),
                            cloud * (0.04F + 0.3F * wide) * (1.0F - 0.6F * elevation));
    }
    return context->frame->fog.enabled ? scale3(color, smoothstep(0, 0.05F, direction.y)) : color;
}

/* Draws up to a tile's count of pixels of `row`, from `column`. */
STAGE void draw_sky_span(const shading_context *context, pixel_rect rect, int row, int column,
                         const image_buffer *background) {
    const int count = MIN(TILE_PIXEL_COUNT, background->width - column), packet_count = (count - 1) / LANE_COUNT + 1;
    const f32v y = splat((float)(rect.y + row * BACKGROUND_SCALE) + 0.5F);
    vec3v values[TILE_PACKET_COUNT];
    i32v pixels[TILE_PACKET_COUNT];
    for (int i = 0; i < packet_count; i++) {
        const f32v x = to_float(rect.x + (get_lane_indices() + column + i * LANE_COUNT) * BACKGROUND_SCALE) + 0.5F;
        values[i] = normalize3(make_rays(context->view, x, y).direction);
    }
    for (int i = 0; i < packet_count; i++)
        values[i] = scale3(compute_sky_radiance(context, values[i]), splat(context->constants.camera_exposure));
    for (int i = 0; i < packet_count; i++) pixels[i] = pack_color(encode_srgb3(compress_highlights(values[i])));
    memcpy(image_get_pixel(background, column, row), pixels, sizeof(int32_t) * (size_t)count);
}

static void draw_sky(const shading_context *context, pixel_rect rect, const image_buffer *background) {
    for (int row = 0; row < background->height; row++)
        for (int column = 0; column < background->width; column += TILE_PIXEL_COUNT)
            draw_sky_span(context, rect, row, column, background);
}
