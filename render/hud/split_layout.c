/* Computes split-screen viewports from the screen size, and draws their labels. */
#include "render/hud/split_layout.h"

pixel_rect split_layout_get_viewport(const image_buffer *screen, split_side side) {
    const int header_height = MIN(screen->height / 3, 10 + MIN(screen->width, screen->height) / 22);
    const int width = screen->width / 2 - (1 + screen->width / 800);
    return (pixel_rect){side == SPLIT_SIDE_LEFT ? 0 : screen->width - width, header_height, width,
                        screen->height - header_height};
}

void split_layout_draw_label(const image_buffer *screen, const hud_font *font, split_side side, const char *text) {
    const pixel_rect viewport = split_layout_get_viewport(screen, side);
    const float header_height = (float)viewport.y, width = (float)viewport.width;
    const float size = font_compute_fitting_size(font, text, 0.52F * header_height, 0.94F * width);
    font_draw_text(screen, font, text, size, (float)viewport.x + (width - font_measure_width(font, text, size)) / 2,
                   header_height / 2 + 0.36F * size, side == SPLIT_SIDE_LEFT ? draw2d_text_color : draw2d_accent_color);
}
