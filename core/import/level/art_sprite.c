/* Inverse mapping from texels to a sprite's pixels, with nearest samples and a box filter. */
#include "core/import/level/art_sprite.h"

static constexpr double EPSILON = 1e-6;

art_quad art_quad_flip(art_quad quad, bool flips_x, bool flips_y) {
    return (art_quad){art_quad_get_point(quad, flips_x, flips_y),
                      flips_x ? (ground_point){-quad.x_axis.x, -quad.x_axis.z} : quad.x_axis,
                      flips_y ? (ground_point){-quad.y_axis.x, -quad.y_axis.z} : quad.y_axis};
}

cell_rect art_quad_get_cells(art_quad quad) {
    constexpr double LIMIT = 1e6;
    ground_point min = quad.origin, max = quad.origin;
    for (int corner = 1; corner < 4; corner++) {
        const ground_point point = art_quad_get_point(quad, corner & 1, corner >> 1);
        min = (ground_point){MIN(min.x, point.x), MIN(min.z, point.z)};
        max = (ground_point){MAX(max.x, point.x), MAX(max.z, point.z)};
    }
    const grid_cell first = {(int)floor(CLAMP(min.x + EPSILON, -LIMIT, LIMIT)),
                             (int)floor(CLAMP(min.z + EPSILON, -LIMIT, LIMIT))};
    return (cell_rect){first.x, first.z, (int)ceil(CLAMP(max.x - EPSILON, -LIMIT, LIMIT)) - first.x,
                       (int)ceil(CLAMP(max.z - EPSILON, -LIMIT, LIMIT)) - first.z};
}

/* Returns the map from cells to the sprite's pixels, as the image of the unit cell. */
static art_quad invert_placement(const art_sprite *sprite) {
    const art_quad quad = sprite->quad;
    const double determinant = quad.x_axis.x * quad.y_axis.z - quad.x_axis.z * quad.y_axis.x;
    const double width = sprite->source.width / determinant, height = sprite->source.height / determinant;
    art_quad inverse = {.x_axis = {quad.y_axis.z * width, -quad.x_axis.z * height},
                        .y_axis = {-quad.y_axis.x * width, quad.x_axis.x * height}};
    inverse.origin = art_quad_get_point(inverse, -quad.origin.x, -quad.origin.z);
    return inverse;
}

int art_sprite_get_sample_count(const art_sprite *sprite, art_canvas canvas) {
    const art_quad inverse = invert_placement(sprite);
    const double pixels_per_texel = MAX((fabs(inverse.x_axis.x) + fabs(inverse.x_axis.z)) / canvas.width,
                                        (fabs(inverse.y_axis.x) + fabs(inverse.y_axis.z)) / canvas.height);
    if (pixels_per_texel > 2 + EPSILON) return 4;
    const bool is_axis_aligned = fabs(inverse.x_axis.x * inverse.x_axis.z) < EPSILON;
    return is_axis_aligned && pixels_per_texel < 1 + EPSILON ? 1 : 2;
}

/* Adds the pixel at `position`, from 0 to 255 and multiplied by its alpha from 0 to 255, to `sums`. */
static void add_sample(const art_sprite *sprite, ground_point position, uint32_t sums[static 4]) {
    if (!(position.x >= 0 && position.x < sprite->source.width && position.z >= 0 &&
          position.z < sprite->source.height))
        return;
    const int x = sprite->source.x + (int)position.x, y = sprite->source.z + (int)position.z;
    if (x < 0 || y < 0 || x >= sprite->image->width || y >= sprite->image->height) return;
    const uint8_t *pixel = image_get_pixel(sprite->image, x, y);
    const uint32_t red = pixel[0], green = pixel[1], blue = pixel[2], alpha = pixel[3];
    if ((0xffU << 24 | red << 16 | green << 8 | blue) == sprite->transparent_color) return;
    sums[0] += red * alpha;
    sums[1] += green * alpha;
    sums[2] += blue * alpha;
    sums[3] += alpha;
}

bool art_sprite_draw_beneath(const art_sprite *sprite, grid_cell cell, art_canvas canvas) {
    constexpr float MIN_OPAQUE_ALPHA = 0.999F;
    const int sample_count = art_sprite_get_sample_count(sprite, canvas);
    const art_quad inverse = invert_placement(sprite);
    const double step_x = 1.0 / (canvas.width * sample_count), step_z = 1.0 / (canvas.height * sample_count);
    const float alpha_scale = sprite->tint.alpha / (float)(UINT8_MAX * sample_count * sample_count);
    bool is_opaque = true;
    for (int y = 0; y < canvas.height; y++) {
        for (int x = 0; x < canvas.width; x++) {
            art_color *texel = &canvas.texels[y * canvas.width + x];
            if (texel->alpha >= MIN_OPAQUE_ALPHA) continue;
            uint32_t sums[4] = {};
            for (int row = y * sample_count; row < (y + 1) * sample_count; row++)
                for (int column = x * sample_count; column < (x + 1) * sample_count; column++)
                    add_sample(sprite,
                               art_quad_get_point(inverse, cell.x + (column + 0.5 - EPSILON) * step_x,
                                                  cell.z + (row + 0.5 - EPSILON) * step_z),
                               sums);
            const float weight = (1 - texel->alpha) * alpha_scale, color_weight = weight * (1.0F / UINT8_MAX);
            texel->red += (float)sums[0] * color_weight * sprite->tint.red;
            texel->green += (float)sums[1] * color_weight * sprite->tint.green;
            texel->blue += (float)sums[2] * color_weight * sprite->tint.blue;
            texel->alpha += (float)sums[3] * weight;
            is_opaque &= texel->alpha >= MIN_OPAQUE_ALPHA;
        }
    }
    return is_opaque;
}
