/* Lays out the HUD: status labels at the top left, the minimap at the top right and the legend at the bottom. */
#include "render/hud/hud.h"

#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/frame/known_terrain.h"
#include "render/hud/minimap.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

static constexpr int REFERENCE_HEIGHT = 720;
static constexpr float MIN_FONT_SIZE = 2;
/* Label metrics, in ems. */
static constexpr float LABEL_HEIGHT = 1.8F;
static constexpr float LABEL_PADDING = 0.7F;
static constexpr float LABEL_PADDING_WITH_SWATCH = 1.9F;
static constexpr float SWATCH_SIZE = 0.84F;

static const rgba_color swatch_stroke_color = {255, 255, 255, 110};
static const rgba_color label_fill_color = {14, 12, 22, 200}, label_stroke_color = {255, 255, 255, 36};

typedef struct {
    const image_buffer *image;
    const hud_font *font;
    float ui_scale; /* 1 at 1280 x 720. */
} hud_context;

/* Draws `text` on a rounded rectangle, after a color swatch unless `swatch` is nullptr. The font size is reduced to fit
 * `area`. Returns the label's bounds. */
static draw2d_rect draw_label(const hud_context *context, const char *text, draw2d_rect area, rgba_color color,
                              const rgba_color *swatch) {
    const float left_padding = swatch ? LABEL_PADDING_WITH_SWATCH : LABEL_PADDING;
    const float width_in_ems = left_padding + font_measure_width(context->font, text, 1) + LABEL_PADDING;
    const float size = MIN(area.height / LABEL_HEIGHT, area.width / width_in_ems);
    const draw2d_rect bounds = {roundf(area.x), roundf(area.y), roundf(width_in_ems * size),
                                roundf(LABEL_HEIGHT * size)};
    if (size < MIN_FONT_SIZE) return (draw2d_rect){};
    draw2d_draw_rounded_rect(context->image, bounds, bounds.height / 2, label_fill_color, label_stroke_color, 1);
    if (swatch) {
        const float swatch_size = SWATCH_SIZE * size;
        const draw2d_rect swatch_bounds = {bounds.x + LABEL_PADDING * size,
                                           bounds.y + bounds.height / 2 - SWATCH_SIZE / 2 * size, swatch_size,
                                           swatch_size};
        draw2d_draw_rounded_rect(context->image, swatch_bounds, 0.2F * size, *swatch, swatch_stroke_color, 1);
    }
    font_draw_text(context->image, context->font, text, size, bounds.x + left_padding * size,
                   bounds.y + bounds.height / 2 + 0.36F * size, color);
    return bounds;
}

static void draw_legend(const hud_context *context, float margin) {
    const struct {
        const char *name;
        const rgba_color *swatch;
    } states[] = {{"Visible", &minimap_visible_color},
                  {"Explored", &minimap_explored_color},
                  {"Unknown", &minimap_unknown_color}};
    const float height = 32 * context->ui_scale;
    draw2d_rect area = {margin, (float)context->image->height - margin - height, (float)context->image->width, height};
    for (int i = 0; i < COUNT_OF(states); i++) {
        const draw2d_rect bounds = draw_label(context, states[i].name, area, draw2d_text_color, states[i].swatch);
        area.x += bounds.width + 8 * context->ui_scale;
    }
}

/* Draws a label at the top of `area`, and moves `area` below it. */
PRINTF_LIKE(4)
static void draw_status_label(const hud_context *context, draw2d_rect *area, rgba_color color, const char *format,
                              ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const draw2d_rect bounds = draw_label(context, text, *area, color, nullptr);
    area->y += bounds.height + 6 * context->ui_scale;
}

static void draw_status_labels(const hud_context *context, const frame_data *frame, draw2d_rect area) {
    static const char *const phase_names[] = {"In a room", "Entering a room", "Leaving a room", "In a corridor"};
    const frame_hud *hud = &frame->hud;
    const char *weather = frame->weather.name;
    if (hud->title && *hud->title) draw_status_label(context, &area, draw2d_text_color, "%s", hud->title);
    if (weather && *weather)
        draw_status_label(context, &area, draw2d_text_color, "%c%s", toupper((unsigned char)weather[0]), weather + 1);
    if (frame->fog.rooms.texels)
        draw_status_label(context, &area, draw2d_accent_color, "%s", phase_names[frame->fog.rooms.phase]);
    if (frame->fog.enabled && frame->guides.team_name)
        draw_status_label(context, &area, draw2d_accent_color, "Line of sight \u00b7 team %s", frame->guides.team_name);
    if (known_terrain_has_grid_fog(&frame->fog) && !frame->guides.team_name)
        draw_status_label(context, &area, draw2d_accent_color, "Line of sight \u00b7 radius %g cells",
                          frame->fog.radius);
    if (hud->piece_count)
        draw_status_label(context, &area, draw2d_accent_color, "%d Voronoi pieces each", hud->piece_count);
    if (hud->pending_piece_count)
        draw_status_label(context, &area, draw2d_text_color, "Cutting \u00b7 %d left", hud->pending_piece_count);
}

void hud_draw(const image_buffer *image, hud_font *font, const frame_data *frame) {
    font_set_primary_file(font, frame->hud.font);
    /* The scale falls more slowly than the resolution, so that text stays legible in small images. */
    const float resolution_scale = (float)MIN(image->width, image->height) / REFERENCE_HEIGHT;
    const hud_context context = {image, font, MIN(1.3F * resolution_scale, 0.3F + 0.7F * resolution_scale)};
    const float margin = 14 * context.ui_scale, width = (float)image->width - 2 * margin;
    draw2d_rect area = {margin, margin, width, 34 * context.ui_scale};
    if (frame->fog.enabled && frame->hud.minimap != MINIMAP_NONE) {
        const float scale = frame->hud.minimap == MINIMAP_LARGE ? 2 * context.ui_scale : context.ui_scale;
        const float minimap_width = MIN(246 * scale, 0.41F * width);
        const draw2d_rect minimap_area = {margin + width - minimap_width, margin, minimap_width, 184 * scale};
        const float drawn_width = minimap_draw(image, font, frame, minimap_area, context.ui_scale);
        area.width -= drawn_width + margin;
    }
    draw_status_labels(&context, frame, area);
    if (frame->fog.enabled && (!frame->fog.rooms.texels || frame->fog.rooms.has_memory)) draw_legend(&context, margin);
}
