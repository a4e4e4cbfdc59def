/* Rasterizes map cells into the minimap, then draws markers, their labels and the hero. */
#include "render/hud/minimap.h"

#include "core/math/pixel_rect.h"
#include "render/hud/label_layout.h"

const rgba_color minimap_visible_color = {255, 214, 136, 255}, minimap_explored_color = {108, 122, 158, 255},
                 minimap_unknown_color = {6, 6, 10, 255};
static const rgba_color visible_floor = {150, 112, 66, 255}, explored_floor = {44, 52, 76, 255},
                        overview_floor = {132, 142, 170, 255};
static const rgba_color visible_door = {72, 204, 104, 255}, explored_door = {52, 140, 92, 255};
static const rgba_color hero_color = {255, 255, 255, 255}, marker_color = {90, 220, 255, 255},
                        destination_color = {255, 96, 80, 255};
static const rgba_color ally_color = {120, 230, 150, 255}, enemy_color = {255, 56, 48, 255};

static const rgba_color icon_stroke_color = {20, 14, 8, 255}, label_fill_color = {6, 6, 10, 200},
                        border_color = {214, 176, 112, 255};

/* In pixels at a `ui_scale` of 1. */
static constexpr float MARKER_RADIUS = 4.4F;
static constexpr float HERO_RADIUS = 4.6F;
static constexpr float HEADING_RADIUS = 2.8F;
static constexpr float HEADING_DISTANCE = 5;
static constexpr float LABEL_FONT_SIZE = 13;

/* The mapping from the map rectangle `cells` to the image rectangle `pixels`. */
typedef struct {
    const image_buffer *image;
    const frame_data *frame;
    cell_rect cells;
    pixel_rect pixels;
    float ui_scale;
} minimap_view;

static rgba_color lerp_color(rgba_color from, rgba_color to, uint8_t weight) {
    return (rgba_color){draw2d_lerp_channel(from.r, to.r, weight), draw2d_lerp_channel(from.g, to.g, weight),
                        draw2d_lerp_channel(from.b, to.b, weight), 255};
}

static bool is_closed_door(const frame_data *frame, grid_cell cell) {
    return map_is_wall(frame->collision_map, cell) && !map_is_wall(&frame->terrain->map, cell);
}

static rgba_color get_fogged_cell_color(const frame_data *frame, grid_cell cell) {
    const fog_texel fog = fog_texture_get_texel(&frame->fog.texture, cell);
    const bool is_door = is_closed_door(frame, cell), is_wall = map_is_wall(frame->collision_map, cell);
    const rgba_color explored = is_door ? explored_door : is_wall ? minimap_explored_color : explored_floor;
    const rgba_color visible = is_door ? visible_door : is_wall ? minimap_visible_color : visible_floor;
    return lerp_color(lerp_color(minimap_unknown_color, explored, fog.explored), visible, fog.visible);
}

/* Returns the color of pixel (`x`, `y`) under room fog from a fixed number of samples, so that the cost does not depend
 * on the map size. Floor samples are overweighted to keep narrow corridors visible. */
static rgba_color sample_overview_color(const minimap_view *view, int x, int y) {
    constexpr int SAMPLES_PER_AXIS = 2;
    int floor_count = 0;
    for (int i = 0; i < SAMPLES_PER_AXIS * SAMPLES_PER_AXIS; i++) {
        const int column = 2 * (SAMPLES_PER_AXIS * x + i % SAMPLES_PER_AXIS) + 1,
                  row = 2 * (SAMPLES_PER_AXIS * y + i / SAMPLES_PER_AXIS) + 1;
        const grid_cell sample = {
            view->cells.x + column * view->cells.width / (2 * SAMPLES_PER_AXIS * view->pixels.width),
            view->cells.z + row * view->cells.height / (2 * SAMPLES_PER_AXIS * view->pixels.height)};
        if (is_closed_door(view->frame, sample)) return visible_door;
        floor_count += !map_is_wall(view->frame->collision_map, sample);
    }
    return lerp_color(minimap_unknown_color, overview_floor, (uint8_t)MIN(255, 90 * floor_count));
}

static void draw_cells(const minimap_view *view) {
    const pixel_rect clipped =
        pixel_rect_intersect(view->pixels, (pixel_rect){0, 0, view->image->width, view->image->height});
    const int cell_size = MAX(1, view->pixels.width / view->cells.width);
    for (int y = clipped.y; y < clipped.y + clipped.height; y++) {
        rgba_color color = minimap_unknown_color;
        for (int x = clipped.x; x < clipped.x + clipped.width; x++) {
            const int offset_x = x - view->pixels.x, offset_y = y - view->pixels.y;
            if (view->frame->fog.rooms.texels) {
                color = sample_overview_color(view, offset_x, offset_y);
            } else if (offset_x % cell_size == 0) {
                color = get_fogged_cell_color(view->frame, (grid_cell){view->cells.x + offset_x / cell_size,
                                                                       view->cells.z + offset_y / cell_size});
            }
            uint8_t *pixel = image_get_pixel(view->image, x, y);
            pixel[0] = color.r;
            pixel[1] = color.g;
            pixel[2] = color.b;
        }
    }
}

/* Sets `view->cells` and the size of `view->pixels`, at most `width` by `height`. Room fog shows the complete map. Grid
 * fog uses an integer number of pixels per cell, and crops around the hero if the map does not fit. */
static void fit_view(minimap_view *view, int width, int height) {
    const cell_rect bounds = view->frame->terrain->map.bounds;
    view->cells = bounds;
    if (view->frame->fog.rooms.texels) {
        const double scale = MIN((double)width / bounds.width, (double)height / bounds.height);
        view->pixels = (pixel_rect){0, 0, MAX(1, (int)(bounds.width * scale)), MAX(1, (int)(bounds.height * scale))};
        return;
    }
    const int max_cell_size = MIN(width / bounds.width, height / bounds.height);
    const int cell_size = max_cell_size >= 1 ? max_cell_size : (int)ceilf(2 * view->ui_scale);
    const frame_guides *guides = &view->frame->guides;
    /* A team may not see the hero, so its minimap is centered on the camera's target. */
    const grid_cell center = point_to_cell(guides->team_name ? vec3_to_ground_point(view->frame->camera.target)
                                                             : view->frame->hero.position);
    const int column_count = CLAMP(width / cell_size, 1, bounds.width),
              row_count = CLAMP(height / cell_size, 1, bounds.height);
    view->cells = (cell_rect){CLAMP(center.x - column_count / 2, bounds.x, bounds.x + bounds.width - column_count),
                              CLAMP(center.z - row_count / 2, bounds.z, bounds.z + bounds.height - row_count),
                              column_count, row_count};
    view->pixels = (pixel_rect){0, 0, column_count * cell_size, row_count * cell_size};
}

static ground_point project_point(const minimap_view *view, ground_point position) {
    return (ground_point){view->pixels.x + (position.x - view->cells.x + 0.5) * view->pixels.width / view->cells.width,
                          view->pixels.y +
                              (position.z - view->cells.z + 0.5) * view->pixels.height / view->cells.height};
}

/* `radius` is in pixels at a `ui_scale` of 1. */
static draw2d_rect make_icon_bounds(const minimap_view *view, ground_point center, float radius) {
    const float pixel_radius = radius * view->ui_scale;
    return (draw2d_rect){(float)center.x - pixel_radius, (float)center.z - pixel_radius, 2 * pixel_radius,
                         2 * pixel_radius};
}

/* `roundness` is 0 for a square and 1 for a disc. */
static void draw_icon(const minimap_view *view, ground_point center, float radius, float roundness, rgba_color color) {
    draw2d_draw_rounded_rect(view->image, make_icon_bounds(view, center, radius), radius * view->ui_scale * roundness,
                             color, icon_stroke_color, view->ui_scale);
}

static bool is_marker_shown(const minimap_view *view, const scene_marker *marker) {
    const grid_cell position = point_to_cell(marker->position);
    return rect_contains_cell(view->cells, position) &&
           (view->frame->fog.rooms.texels || fog_texture_get_opacity(&view->frame->fog.texture, position));
}

/* Draws the names of the markers, omitting those with no unoccupied position. */
static void draw_marker_labels(const minimap_view *view, const hud_font *font, draw2d_rect panel) {
    const scene_marker *markers = view->frame->terrain->markers, *end = markers + view->frame->terrain->marker_count;
    const float size = LABEL_FONT_SIZE * view->ui_scale;
    label_layout layout = label_layout_create(panel, 2 * view->ui_scale);
    for (const scene_marker *marker = markers; marker < end; marker++)
        if (is_marker_shown(view, marker))
            label_layout_reserve_rect(&layout,
                                      make_icon_bounds(view, project_point(view, marker->position), MARKER_RADIUS));
    for (const scene_marker *marker = markers; marker < end; marker++) {
        if (!is_marker_shown(view, marker)) continue;
        draw2d_rect label = {.width = font_measure_width(font, marker->name, size) + 0.4F * size,
                             .height = 1.2F * size};
        if (!label_layout_position_label(
                &layout, make_icon_bounds(view, project_point(view, marker->position), MARKER_RADIUS), &label))
            continue;
        draw2d_draw_rounded_rect(view->image, label, 0.3F * size, label_fill_color, (rgba_color){}, 0);
        font_draw_text(view->image, font, marker->name, size, label.x + 0.2F * size, label.y + 0.96F * size,
                       marker_color);
    }
    label_layout_free(&layout);
}

static void draw_markers(const minimap_view *view) {
    for (int i = 0; i < view->frame->terrain->marker_count; i++) {
        const scene_marker *marker = &view->frame->terrain->markers[i];
        if (is_marker_shown(view, marker))
            draw_icon(view, project_point(view, marker->position), MARKER_RADIUS, 0.25F, marker_color);
    }
}

static void draw_heading(const minimap_view *view, ground_point center, double facing, float scale, rgba_color color) {
    const double yaw = facing / DEGREES_PER_RADIAN;
    const float distance = scale * HEADING_DISTANCE * view->ui_scale;
    const ground_point heading = {center.x + distance * scalar_cos(yaw), center.z - distance * scalar_sin(yaw)};
    draw_icon(view, heading, scale * HEADING_RADIUS, 1, color);
}

static void draw_actor_marks(const minimap_view *view) {
    constexpr float MARK_SCALE = 0.85F; /* Relative to the hero's. */
    for (int i = 0; i < view->frame->guides.mark_count; i++) {
        const frame_actor_mark *mark = &view->frame->guides.marks[i];
        if (!rect_contains_cell(view->cells, point_to_cell(mark->position))) continue;
        const ground_point center = project_point(view, mark->position);
        const rgba_color color = mark->is_enemy ? enemy_color : ally_color;
        if (mark->has_cone) draw_heading(view, center, mark->facing, MARK_SCALE, color);
        draw_icon(view, center, MARK_SCALE * HERO_RADIUS, 1, color);
    }
}

static void draw_hero(const minimap_view *view) {
    const frame_hero *hero = &view->frame->hero;
    const ground_point center = project_point(view, hero->position);
    if (view->frame->fog.rooms.texels)
        draw_icon(view, project_point(view, hero->destination), MARKER_RADIUS, 1, destination_color);
    draw_heading(view, center, hero->facing, 1, hero_color);
    draw_icon(view, center, HERO_RADIUS, 1, hero_color);
}

float minimap_draw(const image_buffer *image, const hud_font *font, const frame_data *frame, draw2d_rect area,
                   float ui_scale) {
    const int border = (int)ceilf(7 * ui_scale);
    minimap_view view = {.image = image, .frame = frame, .ui_scale = ui_scale};
    fit_view(&view, (int)area.width - 2 * border, (int)area.height - 2 * border);
    view.pixels.x = (int)(area.x + area.width) - border - view.pixels.width;
    view.pixels.y = (int)area.y + border;
    const draw2d_rect panel = {(float)(view.pixels.x - border), (float)(view.pixels.y - border),
                               (float)(view.pixels.width + 2 * border), (float)(view.pixels.height + 2 * border)};
    draw2d_draw_rounded_rect(image, panel, 9 * ui_scale, minimap_unknown_color, border_color, 2 * ui_scale);
    draw_cells(&view);
    draw_markers(&view);
    if (frame->hud.minimap == MINIMAP_LARGE) draw_marker_labels(&view, font, panel);
    draw_actor_marks(&view);
    if (frame->hero.is_present) draw_hero(&view);
    return panel.width;
}
