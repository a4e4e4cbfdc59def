/* Chooses a contact sheet's column count by minimizing a cost function, and draws the grid. */
#include "render/hud/contact_sheet.h"

#include "render/image/downsample.h"

#include <string.h>

static constexpr int MAX_THUMBNAIL_SIZE = 640;
static constexpr int MIN_CELL_WIDTH = 160;
static constexpr int GAP = 14;
static constexpr int CAPTION_LINE_HEIGHT = 28;
static constexpr int CAPTION_FONT_SIZE = 20;
static constexpr int CAPTION_MARGIN = 6;
static constexpr float DETAIL_SCALE = 0.8F;
static constexpr float ASCENT = 0.8F; /* As a fraction of the font size. */
static constexpr int TITLE_HEIGHT = 56;
static constexpr int TITLE_FONT_SIZE = 26;
static constexpr int TITLE_BASELINE = 38;
static constexpr double TARGET_ASPECT_RATIO = 1.5;
static constexpr double EMPTY_CELL_COST = 0.4;

image_buffer contact_sheet_make_thumbnail(const image_buffer *image) {
    const int max_dimension = MAX(MAX_THUMBNAIL_SIZE, MAX(image->width, image->height));
    return downsample_image(image, MAX(1, image->width * MAX_THUMBNAIL_SIZE / max_dimension),
                            MAX(1, image->height * MAX_THUMBNAIL_SIZE / max_dimension));
}

void contact_sheet_add_frame(contact_sheet *sheet, const image_buffer *image, int frame, double seconds) {
    VEC_PUSH(sheet->cells, (contact_sheet_cell){contact_sheet_make_thumbnail(image),
                                                string_buffer_format("%.8g s", round(seconds * 1000) / 1000),
                                                string_buffer_format("frame %d", frame)});
}

void contact_sheet_free(contact_sheet *sheet) {
    for (int i = 0; i < sheet->cells.count; i++) image_free(&sheet->cells.items[i].thumbnail);
    mem_free(sheet->cells.items);
}

static int compute_row_count(int cell_count, int column_count) {
    return (cell_count + column_count - 1) / column_count;
}

/* Returns the column count with the best trade-off between TARGET_ASPECT_RATIO and the number of empty cells. */
static int choose_column_count(int cell_count, int cell_width, int cell_height) {
    int best_column_count = 1;
    double min_cost = INFINITY;
    for (int column_count = 1; column_count <= cell_count; column_count++) {
        const int row_count = compute_row_count(cell_count, column_count);
        const double relative_aspect =
            (double)(column_count * cell_width) / (row_count * cell_height) / TARGET_ASPECT_RATIO;
        const double cost =
            MAX(relative_aspect, 1 / relative_aspect) + EMPTY_CELL_COST * (column_count * row_count - cell_count);
        if (cost < min_cost) best_column_count = column_count;
        min_cost = MIN(min_cost, cost);
    }
    return best_column_count;
}

/* The dimensions that every cell shares, in pixels. */
typedef struct {
    int width, thumbnail_height, line_count;
    float font_size;
} cell_layout;

static cell_layout measure_cells(const contact_sheet *sheet, const hud_font *font) {
    cell_layout layout = {.width = MIN_CELL_WIDTH, .font_size = CAPTION_FONT_SIZE};
    for (int i = 0; i < sheet->cells.count; i++) {
        layout.width = MAX(layout.width, sheet->cells.items[i].thumbnail.width);
        layout.thumbnail_height = MAX(layout.thumbnail_height, sheet->cells.items[i].thumbnail.height);
    }
    for (int i = 0; i < sheet->cells.count; i++) {
        contact_sheet_cell cell = sheet->cells.items[i];
        char *remainder = cell.caption.text;
        for (int line = 0; remainder; line++) {
            string_buffer text = string_buffer_format("%s", strsep(&remainder, "\n"));
            if (line == 0 && *cell.detail.text) string_buffer_append(&text, " ", "%s", cell.detail.text);
            layout.font_size = font_compute_fitting_size(font, text.text, layout.font_size, (float)layout.width);
            layout.line_count = MAX(layout.line_count, line + 1);
        }
    }
    return layout;
}

static void draw_cell(const image_buffer *image, const hud_font *font, cell_layout layout, contact_sheet_cell cell,
                      int x, int y) {
    draw2d_blit_image(image, &cell.thumbnail, x, y);
    const float baseline = (float)(y + cell.thumbnail.height + CAPTION_MARGIN) + ASCENT * layout.font_size;
    char *remainder = cell.caption.text;
    for (int line = 0; remainder; line++)
        font_draw_text(image, font, strsep(&remainder, "\n"), layout.font_size, (float)x,
                       baseline + (float)(line * CAPTION_LINE_HEIGHT), draw2d_accent_color);
    const float detail_size = DETAIL_SCALE * layout.font_size;
    const float detail_x = (float)(x + layout.width) - font_measure_width(font, cell.detail.text, detail_size);
    font_draw_text(image, font, cell.detail.text, detail_size, detail_x, baseline, draw2d_muted_color);
}

image_buffer contact_sheet_draw(const contact_sheet *sheet, const char *title, frame_font font_file) {
    hud_font *font = font_create();
    font_set_primary_file(font, font_file);
    const cell_layout layout = measure_cells(sheet, font);
    const int cell_count = sheet->cells.count, column_stride = layout.width + GAP;
    const int row_stride = layout.thumbnail_height + layout.line_count * CAPTION_LINE_HEIGHT + GAP;
    const int column_count =
        sheet->column_count ? sheet->column_count : choose_column_count(cell_count, column_stride, row_stride);
    const image_buffer image = image_create(GAP + column_count * column_stride,
                                            TITLE_HEIGHT + compute_row_count(cell_count, column_count) * row_stride, 3);
    draw2d_clear(&image, draw2d_background_color);
    font_draw_text(&image, font, title,
                   font_compute_fitting_size(font, title, TITLE_FONT_SIZE, (float)(image.width - 2 * GAP)), GAP,
                   TITLE_BASELINE, draw2d_text_color);
    for (int i = 0; i < cell_count; i++)
        draw_cell(&image, font, layout, sheet->cells.items[i], GAP + i % column_count * column_stride,
                  TITLE_HEIGHT + i / column_count * row_stride);
    font_destroy(font);
    return image;
}
