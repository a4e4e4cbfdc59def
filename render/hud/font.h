/* Text rendering with a scenario's font or the embedded DejaVu Sans Bold. `size` is the em height in pixels, and `text`
 * is UTF-8. */
#pragma once

#include "core/frame/frame.h"
#include "render/hud/draw2d.h"

typedef struct hud_font hud_font;

[[nodiscard]] hud_font *font_create(void);
void font_destroy(hud_font *font);
/* Uses `file` for every character that it contains, and the embedded font for the others. `file` is empty or has passed
 * font_validate_file, and must stay allocated while text is measured or drawn with it. */
void font_set_primary_file(hud_font *font, frame_font file);
/* Returns true if FreeType can open `file`, and finds outlines and a Unicode character map. */
bool font_has_outlines(frame_font file);

/* Returns the advance width of `text` in pixels. */
float font_measure_width(const hud_font *font, const char *text, float size);
/* Returns the largest font size, up to `size`, at which `text` is at most `max_width` pixels wide. */
float font_compute_fitting_size(const hud_font *font, const char *text, float size, float max_width);
void font_draw_text(const image_buffer *image, const hud_font *font, const char *text, float size, float x,
                    float baseline, rgba_color color);
