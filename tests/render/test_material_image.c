/* Renders glTF materials under known lighting, and compares pixels with the formulas of the material model. */
#include "cli/output/atomic_file.h"
#include "core/sim/frame_builder.h"
#include "render/renderer.h"
#include "tests/support/gltf_fixture.h"

static constexpr int IMAGE_SIZE = 96;
static constexpr int CENTER = IMAGE_SIZE / 2;
static constexpr int LEFT = IMAGE_SIZE / 4;
static constexpr int RIGHT = 3 * IMAGE_SIZE / 4;
static constexpr double TOLERANCE = 3;       /* In 8-bit levels. The renderer approximates the sRGB curve. */
static constexpr double MATTE_SHEEN = 0.018; /* The renderer adds it to the color of a matte dielectric. */
static constexpr double GRAY_ALBEDO = 0.5 + MATTE_SHEEN;
static constexpr double DIELECTRIC_REFLECTANCE = 0.04;
static constexpr uint32_t BLACK = 0x000000ff;
static constexpr uint32_t WHITE = 0xffffffff;

#define QUAD_OBJECT "{'model': 'quad.gltf'}"
#define GRAY_PBR "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1], 'metallicFactor': 0}"
#define TEXTURED_PBR \
    "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1], 'metallicFactor': 0, 'baseColorTexture': " \
    "{'index': 0}}"

static frame_renderer *renderer;

/* A white Lambertian surface has the radiance `ambient`, plus `sun` times the cosine to `sun_direction`. */
static frame_lighting make_lighting(double ambient, double sun, vec3s sun_direction) {
    const vec3s ambient_color = glms_vec3_broadcast((float)(M_PI * ambient));
    return (frame_lighting){.sun_direction = glms_vec3_normalize(sun_direction),
                            .sun_color = glms_vec3_broadcast((float)(M_PI * sun)),
                            .sky_ambient = ambient_color,
                            .ground_ambient = ambient_color};
}

static frame_lighting make_ambient_lighting(void) {
    return make_lighting(1, 0, vec3_make(0, 1, 0));
}

/* A quad at the origin fills the image, which is valid until the next call. */
static const image_buffer *render_objects(const char *objects, frame_lighting lighting) {
    sim_state *sim = run_simulation(path_format("{'hud': false, 'size': [96, 96], 'ground': false, 'camera': "
                                                "{'position': [0, 0.5, 20], 'target': [0, 0.5, 0], 'fov': 2.864}, "
                                                "'objects': [%s]}",
                                                objects)
                                        .text,
                                    1);
    frame_builder builder = {};
    frame_data frame = frame_builder_build(sim, &builder);
    frame.lighting = lighting;
    error_info error = {};
    const image_buffer *image = renderer_draw_frame(renderer, &frame, LAYER_COLOR, IMAGE_SIZE, IMAGE_SIZE, &error);
    if (!image) fail_msg("%s", error.message);
    renderer_invalidate_caches(renderer);
    frame_builder_free(&builder);
    free_simulation(sim);
    return image;
}

/* Texture 0 is map.png, with `sampler`. */
static void write_quad(const char *path, gltf_quad quad, const char *sampler, const char *material) {
    write_quads_gltf(path, &quad, 1,
                     path_format("'images': [{'uri': 'map.png'}], 'samplers': [{%s}], 'textures': [{'source': 0, "
                                 "'sampler': 0}], 'materials': [{%s}]",
                                 sampler, material)
                         .text);
}

static const image_buffer *render_quad(gltf_quad quad, const char *sampler, const char *material,
                                       frame_lighting lighting) {
    write_quad("quad.gltf", quad, sampler, material);
    return render_objects(QUAD_OBJECT, lighting);
}

static double decode_srgb(double level) {
    const double value = level / 255;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

/* Applies Khronos PBR Neutral and sRGB to a channel of a color whose smallest channel is `min_radiance`. No channel
 * may exceed 0.8, where highlight compression starts. */
static double compute_channel_level(double radiance, double min_radiance) {
    const double value = radiance - (min_radiance < 0.08 ? min_radiance - 6.25 * min_radiance * min_radiance : 0.04);
    return 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055);
}

static double compute_gray_level(double radiance) {
    return compute_channel_level(radiance, radiance);
}

#define assert_gray(image, x, y, radiance) \
    assert_near(image_get_pixel(image, x, y)[1], compute_gray_level(radiance), TOLERANCE)

TEST(normal_map_tilts_the_normal_along_the_uv_axes) {
    constexpr uint32_t RED = 192;
    constexpr uint32_t GREEN = 160;
    constexpr uint32_t BLUE = 230;
    write_rgba_png("map.png", 1, 1, &(uint32_t){RED << 24 | GREEN << 16 | BLUE << 8 | 0xff});
    const struct {
        gltf_quad quad;
        double scale, x_sign, y_sign;
    } cases[] = {{GLTF_UNIT_QUAD, 1, 1, 1},
                 {GLTF_UNIT_QUAD, 0.5, 1, 1},
                 {{.left = 1, .bottom = 1}, 1, -1, 1},
                 {{.right = 1, .top = 1}, 1, 1, -1}};
    const vec3s directions[] = {vec3_make(1, 0, 1), vec3_make(-1, 0, 1), vec3_make(0, 1, 1), vec3_make(0, -1, 1)};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const double scale = cases[i].scale;
        const vec3s normal =
            glms_vec3_normalize(vec3_make(cases[i].x_sign * scale * (RED / 127.5 - 1),
                                          cases[i].y_sign * scale * (GREEN / 127.5 - 1), BLUE / 127.5 - 1));
        const file_path material = path_format(GRAY_PBR ", 'normalTexture': {'index': 0, 'scale': %f}", scale);
        for (int j = 0; j < COUNT_OF(directions); j++) {
            const frame_lighting lighting = make_lighting(0, 1, directions[j]);
            assert_gray(render_quad(cases[i].quad, "", material.text, lighting), LEFT, CENTER,
                        GRAY_ALBEDO * glms_vec3_dot(normal, lighting.sun_direction));
        }
    }
}

TEST(metallic_roughness_map_multiplies_the_factors) {
    constexpr double SUN = 0.1;
    constexpr double COLOR = 0.5;
    const uint32_t texels[] = {0x00a0ffff, 0x00c0ffff, 0xffa080ff, 0xff7000ff};
    for (int i = 0; i < COUNT_OF(texels); i++) {
        write_rgba_png("map.png", 1, 1, &texels[i]);
        const double roughness = 0.75 * (texels[i] >> 16 & 0xff) / 255, metalness = 0.9 * (texels[i] >> 8 & 0xff) / 255;
        /* With the light, the view and the normal parallel, pi times GGX's lobe is 1 / (4 roughness^4). */
        const double specular =
            (DIELECTRIC_REFLECTANCE * (1 - metalness) + COLOR * metalness) / (4 * pow(roughness, 4));
        /* Above a metalness of 0.5, the renderer adds the reflection of surroundings with an albedo of 0.25. */
        const double surroundings = 0.25 * fmax(2 * metalness - 1, 0);
        assert_gray(render_quad(GLTF_UNIT_QUAD, "",
                                "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1], 'roughnessFactor': "
                                "0.75, 'metallicFactor': 0.9, 'metallicRoughnessTexture': {'index': 0}}",
                                make_lighting(0, SUN, vec3_make(0, 0, 1))),
                    CENTER, CENTER, SUN * (COLOR * (1 - metalness + surroundings) + specular));
    }
}

TEST(occlusion_map_attenuates_only_ambient_light) {
    write_rgba_png("map.png", 1, 1, &(uint32_t){0x40ffffff});
    assert_gray(render_quad(GLTF_UNIT_QUAD, "", GRAY_PBR ", 'occlusionTexture': {'index': 0, 'strength': 0.75}",
                            make_lighting(1, 0.25, vec3_make(0, 0, 1))),
                CENTER, CENTER, GRAY_ALBEDO * (0.25 + 1 + 0.75 * (0x40 / 255.0 - 1)));
}

TEST(emissive_map_is_srgb_and_multiplies_the_factor) {
    write_rgba_png("map.png", 1, 1, &(uint32_t){0x80c0ffff});
    const double expected[] = {decode_srgb(0x80), 0.75 * decode_srgb(0xc0), 0.125};
    const image_buffer *image = render_quad(
        GLTF_UNIT_QUAD, "", GRAY_PBR ", 'emissiveTexture': {'index': 0}, 'emissiveFactor': [1, 0.75, 0.125]",
        make_lighting(0, 0, vec3_make(0, 1, 0)));
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_near(image_get_pixel(image, CENTER, CENTER)[i], compute_channel_level(expected[i], expected[2]),
                    TOLERANCE);
}

TEST(wrap_modes_apply_to_each_axis) {
    constexpr int CELL_COUNT = 6; /* Texels across the quad, whose UVs are from -1 to 2. */
    constexpr int CELL_SIZE = IMAGE_SIZE / CELL_COUNT;
    const uint32_t texels[] = {0x606060ff, 0x909090ff, 0xc0c0c0ff, WHITE};
    const struct {
        int code, texel_indices[CELL_COUNT];
    } modes[] = {{10497, {0, 1, 0, 1, 0, 1}}, {33071, {0, 0, 0, 1, 1, 1}}, {33648, {1, 0, 0, 1, 1, 0}}};
    write_rgba_png("map.png", 2, 2, texels);
    for (int u_mode = 0; u_mode < COUNT_OF(modes); u_mode++) {
        const int v_mode = (u_mode + 1) % COUNT_OF(modes);
        const file_path sampler =
            path_format("'wrapS': %d, 'wrapT': %d, 'magFilter': 9728", modes[u_mode].code, modes[v_mode].code);
        const image_buffer *image =
            render_quad((gltf_quad){0, -1, -1, 2, 2}, sampler.text, TEXTURED_PBR, make_ambient_lighting());
        for (int y = 0; y < CELL_COUNT; y++) {
            for (int x = 0; x < CELL_COUNT; x++) {
                const uint32_t texel = texels[2 * modes[v_mode].texel_indices[y] + modes[u_mode].texel_indices[x]];
                const int pixel_x = x * CELL_SIZE + CELL_SIZE / 2, pixel_y = y * CELL_SIZE + CELL_SIZE / 2;
                assert_gray(image, pixel_x, pixel_y, GRAY_ALBEDO * decode_srgb(texel >> 24));
            }
        }
    }
}

TEST(magnification_is_nearest_or_linear) {
    write_rgba_png("map.png", 2, 1, (uint32_t[]){BLACK, WHITE});
    const char *const material = GRAY_PBR ", 'occlusionTexture': {'index': 0}"; /* A map without a transfer curve. */
    const image_buffer *image = render_quad(GLTF_UNIT_QUAD, "'magFilter': 9728", material, make_ambient_lighting());
    for (int x = LEFT; x < RIGHT; x++) assert_gray(image, x, CENTER, x < CENTER ? 0 : GRAY_ALBEDO);
    image = render_quad(GLTF_UNIT_QUAD, "'magFilter': 9729", material, make_ambient_lighting());
    for (int x = LEFT; x < RIGHT; x++) assert_gray(image, x, CENTER, GRAY_ALBEDO * (x + 0.5 - LEFT) / (RIGHT - LEFT));
}

TEST(minified_checker_averages_to_the_linear_mean) {
    write_rgba_png("map.png", 2, 2, (uint32_t[]){BLACK, WHITE, WHITE, BLACK});
    const char *const samplers[] = {"", "'magFilter': 9728"};
    for (int i = 0; i < COUNT_OF(samplers); i++) {
        const image_buffer *image =
            render_quad((gltf_quad){.right = 131, .bottom = 131}, samplers[i], TEXTURED_PBR, make_ambient_lighting());
        for (int x = LEFT; x < RIGHT; x++) assert_gray(image, x, x, GRAY_ALBEDO / 2);
    }
}

/* Only the top left quadrant passes the cutoff. The top right one would pass it without the alpha factor. */
static void write_masked_quad(void) {
    write_rgba_png("map.png", 2, 2, (uint32_t[]){0x000000ff, 0x000000c0, 0x00000000, 0x00000040});
    write_quad("mask.gltf", GLTF_UNIT_QUAD, "'magFilter': 9728",
               "'alphaMode': 'MASK', 'alphaCutoff': 0.45, 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0.5], "
               "'metallicFactor': 0, 'baseColorTexture': {'index': 0}}");
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
}

static void assert_top_left_is_black(const image_buffer *image, double other_radiance) {
    assert_gray(image, LEFT, LEFT, 0);
    assert_gray(image, RIGHT, LEFT, other_radiance);
    assert_gray(image, LEFT, RIGHT, other_radiance);
    assert_gray(image, RIGHT, RIGHT, other_radiance);
}

TEST(alpha_mask_discards_pixels_below_the_cutoff) {
    write_masked_quad();
    assert_top_left_is_black(
        render_objects(QUAD_OBJECT ", {'model': 'mask.gltf', 'position': [0, 0, 1]}", make_ambient_lighting()),
        GRAY_ALBEDO);
}

TEST(alpha_mask_applies_to_the_shadow) {
    write_masked_quad();
    frame_lighting lighting = make_lighting(0, 1, vec3_make(1, 2, 2));
    lighting.sun_casts_shadows = true;
    assert_top_left_is_black(render_objects(QUAD_OBJECT ", {'model': 'mask.gltf', 'position': [1, 2, 2]}", lighting),
                             GRAY_ALBEDO * lighting.sun_direction.z);
}

/* The renderer blends tone-mapped sRGB levels. */
static double blend_over(double background_level, double albedo, double alpha) {
    return background_level + alpha * (compute_gray_level(albedo) - background_level);
}

TEST(alpha_blend_uses_the_product_of_factor_and_texture) {
    write_rgba_png("map.png", 2, 1, (uint32_t[]){0x000000ff, 0x00000080});
    write_quad("glass.gltf", GLTF_UNIT_QUAD, "'magFilter': 9728",
               "'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0.5], 'metallicFactor': 0, "
               "'baseColorTexture': {'index': 0}}");
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
    const double background = compute_gray_level(GRAY_ALBEDO);
    const image_buffer *image =
        render_objects(QUAD_OBJECT ", {'model': 'glass.gltf', 'position': [0, 0, 1]}", make_ambient_lighting());
    assert_near(image_get_pixel(image, LEFT, CENTER)[1], blend_over(background, 0, 0.5), TOLERANCE);
    assert_near(image_get_pixel(image, RIGHT, CENTER)[1], blend_over(background, 0, 0.5 * 0x80 / 255), TOLERANCE);
    image = render_objects(QUAD_OBJECT ", {'model': 'glass.gltf', 'position': [0, 0, -1]}", make_ambient_lighting());
    assert_gray(image, LEFT, CENTER, GRAY_ALBEDO);
}

#define BLENDED_MATERIAL(color) \
    "'alphaMode': 'BLEND', 'pbrMetallicRoughness': {'baseColorFactor': [" color ", 0.5], 'metallicFactor': 0}"
#define DARK_MATERIAL BLENDED_MATERIAL("0.1, 0.1, 0.1")
#define LIGHT_MATERIAL BLENDED_MATERIAL("0.7, 0.7, 0.7")

static void assert_blend_order(const image_buffer *image, bool is_dark_in_front) {
    const double albedos[] = {0.1 + MATTE_SHEEN, 0.7 + MATTE_SHEEN};
    const double background = blend_over(compute_gray_level(GRAY_ALBEDO), albedos[is_dark_in_front], 0.5);
    assert_near(image_get_pixel(image, LEFT, CENTER)[1], blend_over(background, albedos[!is_dark_in_front], 0.5),
                TOLERANCE);
}

TEST(blended_objects_are_drawn_back_to_front) {
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
    write_quad("dark.gltf", GLTF_UNIT_QUAD, "", DARK_MATERIAL);
    write_quad("light.gltf", GLTF_UNIT_QUAD, "", LIGHT_MATERIAL);
    for (int dark_z = 1; dark_z <= 3; dark_z += 2) {
        const file_path objects = path_format(QUAD_OBJECT ", {'model': 'dark.gltf', 'position': [0, 0, %d]}, "
                                                          "{'model': 'light.gltf', 'position': [0, 0, 2]}",
                                              dark_z);
        assert_blend_order(render_objects(objects.text, make_ambient_lighting()), dark_z > 2);
    }
}

TEST(blended_submeshes_are_drawn_back_to_front) {
    for (int dark_z = 1; dark_z <= 3; dark_z += 2) {
        const gltf_quad quads[] = {{.z = 0}, {.z = (float)dark_z}, {.z = 2}};
        write_quads_gltf("quad.gltf", quads, COUNT_OF(quads),
                         "'materials': [{" GRAY_PBR "}, {" DARK_MATERIAL "}, {" LIGHT_MATERIAL "}]");
        assert_blend_order(render_objects(QUAD_OBJECT, make_ambient_lighting()), dark_z > 2);
    }
}

TEST(back_faces_are_culled_unless_double_sided_and_then_have_reversed_normals) {
    const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const frame_lighting lighting = make_lighting(0, 1, vec3_make(0.6, 0, 0.8));
    write_rgba_png("map.png", 1, 1, &(uint32_t){0xcc80e6ff}); /* The normal (0.6, 0, 0.8). */
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
    for (int i = 0; i < 2 * COUNT_OF(modes); i++) {
        const bool is_double_sided = i % 2;
        write_quad("back.gltf", GLTF_UNIT_QUAD, "",
                   path_format(GRAY_PBR ", 'normalTexture': {'index': 0}, 'alphaMode': '%s', 'doubleSided': %s",
                               modes[i / 2], is_double_sided ? "true" : "false")
                       .text);
        /* Rotated by 180 degrees and then reversed, the mapped normal points at the light. */
        assert_gray(render_objects(QUAD_OBJECT ", {'model': 'back.gltf', 'position': [0, 0, 1], 'yaw': 180}", lighting),
                    LEFT, CENTER, GRAY_ALBEDO * (is_double_sided ? 1 : 0.8));
    }
}

#define UNLIT "'extensions': {'KHR_materials_unlit': {}}"

TEST(a_map_is_sampled_with_its_own_coordinates) {
    write_rgba_png("map.png", 2, 1, (uint32_t[]){BLACK, WHITE});
    /* TEXCOORD_1 repeats the map twice. The base color uses TEXCOORD_0, and is white on the right half. */
    const image_buffer *image =
        render_quad(GLTF_UNIT_QUAD, "'magFilter': 9728",
                    TEXTURED_PBR ", 'emissiveFactor': [0.2, 0.2, 0.2], 'emissiveTexture': {'index': 0, 'texCoord': 1}",
                    make_ambient_lighting());
    const double radiances[] = {0, 0.2, GRAY_ALBEDO, GRAY_ALBEDO + 0.2};
    for (int i = 0; i < COUNT_OF(radiances); i++) {
        const int x = (2 * i + 1) * IMAGE_SIZE / 8;
        assert_gray(image, x, CENTER, radiances[i]);
    }
}

TEST(the_tangents_of_a_normal_map_follow_its_own_transform) {
    write_rgba_png("map.png", 1, 1, &(uint32_t){0xcc80e6ff}); /* The normal (0.6, 0, 0.8). */
    const char *const material = "'pbrMetallicRoughness': {'baseColorFactor': [0.5, 0.5, 0.5, 1], 'metallicFactor': 0, "
                                 "'baseColorTexture': {'index': 0}}, 'normalTexture': {'index': 0, 'extensions': "
                                 "{'KHR_texture_transform': {'scale': [-1, 1]}}}";
    const image_buffer *image = render_quad(GLTF_UNIT_QUAD, "", material, make_lighting(0, 1, vec3_make(-0.6, 0, 0.8)));
    assert_gray(image, LEFT, CENTER, GRAY_ALBEDO * decode_srgb(0x80));
}

TEST(emissive_strength_multiplies_the_factor) {
    assert_gray(render_quad(GLTF_UNIT_QUAD, "",
                            GRAY_PBR ", 'emissiveFactor': [0.1, 0.1, 0.1], 'extensions': "
                                     "{'KHR_materials_emissive_strength': {'emissiveStrength': 6}}",
                            make_lighting(0, 0, vec3_make(0, 1, 0))),
                LEFT, CENTER, 0.6);
}

TEST(an_unlit_material_shows_its_base_color_under_any_light) {
    const uint32_t colors[] = {0x202020ff, 0x80c040ff, 0xd01060ff};
    for (int i = 0; i < COUNT_OF(colors); i++) {
        write_rgba_png("map.png", 1, 1, &colors[i]);
        const image_buffer *image =
            render_quad(GLTF_UNIT_QUAD, "", "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}, " UNLIT,
                        make_lighting(i, 2 * i, vec3_make(0, 0, 1)));
        for (int channel = 0; channel < 3; channel++)
            assert_near(image_get_pixel(image, LEFT, CENTER)[channel], colors[i] >> (24 - 8 * channel) & 0xff,
                        TOLERANCE);
    }
}

/* Under uniform light, the radiance is diffuse * (1 - specular) + specular. */
TEST(specular_glossiness_replaces_the_metallic_roughness_model) {
    write_rgba_png("map.png", 2, 1, (uint32_t[]){BLACK, 0xbcbcbcff});
    const image_buffer *image = render_quad(
        GLTF_UNIT_QUAD, "'magFilter': 9728",
        GRAY_PBR ", 'extensions': {'KHR_materials_pbrSpecularGlossiness': {'diffuseFactor': [0.2, 0.2, 0.2, 1], "
                 "'specularFactor': [0.8, 0.8, 0.8], 'specularGlossinessTexture': {'index': 0}}}",
        make_ambient_lighting());
    const double specular = 0.8 * decode_srgb(0xbc);
    assert_gray(image, LEFT, CENTER, 0.2);
    assert_gray(image, RIGHT, CENTER, 0.2 * (1 - specular) + specular);
}

TEST(polished_metal_is_not_black_outside_its_highlight) {
    const image_buffer *image = render_quad(GLTF_UNIT_QUAD, "", "'pbrMetallicRoughness': {'roughnessFactor': 0}",
                                            make_lighting(0, 1, vec3_make(0.8, 0, 0.6)));
    assert_in_range(image_get_pixel(image, LEFT, CENTER)[1], 80, 160);
}

TEST(transmission_multiplies_what_is_behind_by_the_base_color_and_its_map) {
    write_rgba_png("map.png", 2, 1, (uint32_t[]){BLACK, WHITE});
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "",
               "'pbrMetallicRoughness': {'baseColorFactor': [0, 0, 0, 1]}, 'emissiveFactor': [0.6, 0.6, 0.6]");
    write_quad(
        "glass.gltf", GLTF_UNIT_QUAD, "'magFilter': 9728",
        "'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0.25, 1], 'metallicFactor': 0, 'roughnessFactor': 0}, "
        "'extensions': {'KHR_materials_transmission': {'transmissionFactor': 1, 'transmissionTexture': {'index': 0}}}");
    const image_buffer *image = render_objects(QUAD_OBJECT ", {'model': 'glass.gltf', 'position': [0, 0, 1]}",
                                               make_lighting(0, 0, vec3_make(0, 1, 0)));
    const double transmitted = 0.6 * (1 - DIELECTRIC_REFLECTANCE);
    assert_gray(image, LEFT, CENTER, 0);
    for (int channel = 0; channel < 3; channel++)
        assert_near(image_get_pixel(image, RIGHT, CENTER)[channel],
                    compute_channel_level(transmitted / (1 << channel), transmitted / 4), TOLERANCE);
}

/* A black quad whose vertex alpha grows from 0 at its left edge to 1 at its right edge. */
static void write_fading_quad(const char *mode) {
    const gltf_array arrays[] = {GLTF_FLOATS("VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0),
                                 GLTF_FLOATS("VEC4", 4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1)};
    write_arrays_gltf(
        "glass.gltf", arrays, COUNT_OF(arrays),
        path_format("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0, "
                    "'COLOR_0': 1}, 'mode': 5, 'material': 0}]}], 'materials': [{'alphaMode': '%s', " UNLIT "}]",
                    mode)
            .text);
}

TEST(vertex_alpha_applies_in_each_mode) {
    const struct {
        const char *mode;
        double left_alpha, right_alpha;
    } cases[] = {{"OPAQUE", 1, 1}, {"MASK", 0, 1}, {"BLEND", 0.25, 0.75}};
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        write_fading_quad(cases[i].mode);
        const image_buffer *image =
            render_objects("{'model': 'quad.gltf', 'position': [0, -0.5, -1], 'scale': 2}, {'model': 'glass.gltf'}",
                           make_ambient_lighting());
        const double background = compute_gray_level(GRAY_ALBEDO);
        assert_near(image_get_pixel(image, LEFT, CENTER)[1], blend_over(background, 0, cases[i].left_alpha), TOLERANCE);
        assert_near(image_get_pixel(image, RIGHT, CENTER)[1], blend_over(background, 0, cases[i].right_alpha),
                    TOLERANCE);
    }
}

TEST(every_overlapping_surface_of_a_blended_material_is_drawn_once) {
    constexpr int PANE_COUNT = 3;
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
    write_quads_gltf("glass.gltf", (gltf_quad[]){{.z = 0.1F}, {.z = 0}, {.z = 0.2F}}, PANE_COUNT,
                     "'materials': [{" BLENDED_MATERIAL("0, 0, 0") ", " UNLIT "}]");
    run_checked("sed -i 's/\"material\": [12]/\"material\": 0/g' glass.gltf");
    const image_buffer *image =
        render_objects(QUAD_OBJECT ", {'model': 'glass.gltf', 'position': [0, 0, 1]}", make_ambient_lighting());
    for (int y = LEFT; y < RIGHT; y++)
        for (int x = LEFT; x < RIGHT; x++)
            assert_near(image_get_pixel(image, x, y)[1], compute_gray_level(GRAY_ALBEDO) / (1 << PANE_COUNT),
                        TOLERANCE);
}

TEST(intersecting_blended_surfaces_are_ordered_in_each_pixel) {
    write_quad("quad.gltf", GLTF_UNIT_QUAD, "", GRAY_PBR);
    write_quad("dark.gltf", GLTF_UNIT_QUAD, "", DARK_MATERIAL);
    write_quad("light.gltf", GLTF_UNIT_QUAD, "", LIGHT_MATERIAL);
    for (int yaw = -10; yaw <= 10; yaw += 20) { /* A positive yaw brings the left edge toward the camera. */
        const file_path objects = path_format(QUAD_OBJECT ", {'model': 'dark.gltf', 'position': [0, 0, 2], 'yaw': %d}, "
                                                          "{'model': 'light.gltf', 'position': [0, 0, 2]}",
                                              yaw);
        assert_blend_order(render_objects(objects.text, make_ambient_lighting()), yaw > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        sandboxed_test(normal_map_tilts_the_normal_along_the_uv_axes),
        sandboxed_test(metallic_roughness_map_multiplies_the_factors),
        sandboxed_test(occlusion_map_attenuates_only_ambient_light),
        sandboxed_test(emissive_map_is_srgb_and_multiplies_the_factor),
        sandboxed_test(wrap_modes_apply_to_each_axis),
        sandboxed_test(magnification_is_nearest_or_linear),
        sandboxed_test(minified_checker_averages_to_the_linear_mean),
        sandboxed_test(alpha_mask_discards_pixels_below_the_cutoff),
        sandboxed_test(alpha_mask_applies_to_the_shadow),
        sandboxed_test(alpha_blend_uses_the_product_of_factor_and_texture),
        sandboxed_test(blended_objects_are_drawn_back_to_front),
        sandboxed_test(blended_submeshes_are_drawn_back_to_front),
        sandboxed_test(back_faces_are_culled_unless_double_sided_and_then_have_reversed_normals),
        sandboxed_test(a_map_is_sampled_with_its_own_coordinates),
        sandboxed_test(the_tangents_of_a_normal_map_follow_its_own_transform),
        sandboxed_test(emissive_strength_multiplies_the_factor),
        sandboxed_test(an_unlit_material_shows_its_base_color_under_any_light),
        sandboxed_test(specular_glossiness_replaces_the_metallic_roughness_model),
        sandboxed_test(polished_metal_is_not_black_outside_its_highlight),
        sandboxed_test(transmission_multiplies_what_is_behind_by_the_base_color_and_its_map),
        sandboxed_test(vertex_alpha_applies_in_each_mode),
        sandboxed_test(every_overlapping_surface_of_a_blended_material_is_drawn_once),
        sandboxed_test(intersecting_blended_surfaces_are_ordered_in_each_pixel),
    };
    renderer = renderer_create(BACKEND_AUTO, 1, &(error_info){});
    const int failed = renderer ? cmocka_run_group_tests(tests, nullptr, nullptr) : 1;
    renderer_destroy(renderer);
    return failed;
}
