/* A contact sheet: a grid of captioned thumbnails under a title. */
#pragma once

#include "core/base/memory.h"
#include "core/base/string_buffer.h"
#include "render/hud/font.h"

typedef struct {
    image_buffer thumbnail;
    string_buffer caption; /* One or more lines. */
    string_buffer detail;  /* Smaller text at the right of the first line. */
} contact_sheet_cell;

/* A zero-initialized sheet is empty. It owns the thumbnails. */
typedef struct {
    VEC(contact_sheet_cell) cells;
    int column_count; /* If 0, it is chosen for the shape of the sheet. */
} contact_sheet;

/* Returns a copy of the RGB `image` that is reduced, if necessary, to the size of a cell. The caller frees it. */
[[nodiscard]] image_buffer contact_sheet_make_thumbnail(const image_buffer *image);
/* Appends a thumbnail of `image`, captioned with its time and frame number. */
void contact_sheet_add_frame(contact_sheet *sheet, const image_buffer *image, int frame, double seconds);
/* Returns an RGB image, which the caller frees. `sheet` must have at least one cell. */
[[nodiscard]] image_buffer contact_sheet_draw(const contact_sheet *sheet, const char *title, frame_font font_file);
void contact_sheet_free(contact_sheet *sheet);
