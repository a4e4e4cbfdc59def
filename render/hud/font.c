/* Single-line text layout and glyph rasterization with FreeType and a glyph cache. Outlines are loaded in font units
 * and scaled here, so the pixels do not depend on FreeType's hinting engine. */
#include "render/hud/font.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/utf8.h"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <freetype/ftoutln.h>
#include <string.h>

static const uint8_t embedded_font[] = {
#embed FOGSIM_FONT
};

static constexpr int MAX_TEXT_LENGTH = 512; /* In bytes. Longer text is truncated. */
static constexpr int FIXED_26_6_ONE = 1 << 6;
static constexpr int FIXED_16_16_ONE = 1 << 16;
static constexpr int GLYPH_CACHE_SIZE = 1024;

/* A horizontal range of pixels with equal coverage, relative to the glyph's origin. y points down. */
typedef struct {
    int x, y, length;
    float coverage;
} coverage_span;

/* Everything that determines the pixels of a glyph. */
typedef struct {
    uint64_t file_key; /* 0 for the embedded font. */
    uint64_t glyph;
    int64_t scale;           /* From font units to 26.6 pixels, in 16.16 fixed point. */
    int64_t subpixel_offset; /* In 26.6 fixed point. */
} glyph_key;

typedef struct {
    glyph_key key;
    VEC(coverage_span) spans;
} cached_glyph;

struct hud_font {
    FT_Library library;
    FT_Face embedded;
    FT_Face primary; /* May be null. */
    uint64_t primary_key;
    cached_glyph *glyph_cache; /* Direct-mapped, with GLYPH_CACHE_SIZE entries. */
};

/* Opens the font in `file`, or the first font of a collection. Returns nullptr if FreeType rejects it. */
static FT_Face open_face(FT_Library library, frame_font file) {
    FT_Face face;
    return FT_New_Memory_Face(library, file.bytes, (FT_Long)file.size, 0, &face) == FT_Err_Ok ? face : nullptr;
}

static FT_Library create_library(void) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != FT_Err_Ok) mem_fail();
    return library;
}

bool font_has_outlines(frame_font file) {
    FT_Library library = create_library();
    FT_Face face = open_face(library, file);
    const bool has_outlines = face && FT_IS_SCALABLE(face) && FT_Select_Charmap(face, FT_ENCODING_UNICODE) == FT_Err_Ok;
    FT_Done_FreeType(library);
    return has_outlines;
}

hud_font *font_create(void) {
    hud_font *font = MEM_NEW(hud_font, 1);
    font->library = create_library();
    font->glyph_cache = MEM_NEW(cached_glyph, GLYPH_CACHE_SIZE);
    font->embedded = open_face(font->library, (frame_font){embedded_font, sizeof embedded_font});
    if (!font->embedded) mem_fail();
    return font;
}

/* Identifies `file` by its address, its size and its first bytes. Those bytes contain the table directory, whose
 * checksums distinguish a different font at a reused address. */
static uint64_t compute_file_key(frame_font file) {
    constexpr size_t MAX_PREFIX_SIZE = 1024;
    const uint64_t location[] = {(uintptr_t)file.bytes, file.size};
    return hash_add_bytes(hash_add_bytes(0, location, sizeof location), file.bytes, MIN(file.size, MAX_PREFIX_SIZE));
}

void font_set_primary_file(hud_font *font, frame_font file) {
    const uint64_t key = file.size > 0 ? compute_file_key(file) : 0;
    if (key == font->primary_key) return;
    if (font->primary) FT_Done_Face(font->primary);
    font->primary = file.size > 0 ? open_face(font->library, file) : nullptr;
    font->primary_key = key;
}

void font_destroy(hud_font *font) {
    if (!font) return;
    FT_Done_FreeType(font->library);
    for (int i = 0; i < GLYPH_CACHE_SIZE; i++) mem_free(font->glyph_cache[i].spans.items);
    mem_free(font->glyph_cache);
    mem_free(font);
}

/* An FT_SpanFunc that appends to the cached_glyph `context`. `y` counts rows upward from the baseline. */
static void append_spans(int y, int span_count, const FT_Span *spans, void *context) {
    cached_glyph *entry = context;
    for (int i = 0; i < span_count; i++) {
        const coverage_span span = {spans[i].x, -1 - y, spans[i].len, (float)spans[i].coverage / 255};
        VEC_PUSH(entry->spans, span);
    }
}

/* Replaces the contents of `entry` with the glyph `key` of `face`. A glyph that fails to load has no spans. */
static void rasterize_glyph(cached_glyph *entry, FT_Face face, glyph_key key) {
    entry->key = key;
    entry->spans.count = 0;
    if (FT_Load_Glyph(face, (FT_UInt)key.glyph, FT_LOAD_NO_SCALE) != FT_Err_Ok) return;
    FT_Outline *outline = &face->glyph->outline;
    FT_Outline_Transform(outline, &(FT_Matrix){.xx = key.scale, .yy = key.scale});
    FT_Outline_Translate(outline, key.subpixel_offset, 0);
    FT_Raster_Params parameters = {
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT, .gray_spans = append_spans, .user = entry};
    FT_Outline_Render(face->glyph->library, outline, &parameters);
}

/* Returns `glyph` rasterized at `scale` pixels per font unit and offset by the fraction of `x`. The result is valid
 * until the next call. */
static const cached_glyph *get_glyph(const hud_font *font, FT_Face face, FT_UInt glyph, float scale, float x) {
    const glyph_key key = {.file_key = face == font->primary ? font->primary_key : 0,
                           .glyph = glyph,
                           .scale = lround((double)scale * FIXED_26_6_ONE * FIXED_16_16_ONE),
                           .subpixel_offset = lroundf((x - floorf(x)) * FIXED_26_6_ONE)};
    cached_glyph *entry = &font->glyph_cache[hash_add_bytes(0, &key, sizeof key) % GLYPH_CACHE_SIZE];
    if (memcmp(&entry->key, &key, sizeof key) != 0) rasterize_glyph(entry, face, key);
    return entry;
}

static void draw_glyph(const image_buffer *image, const cached_glyph *glyph, int x, int baseline, rgba_color color) {
    for (int i = 0; i < glyph->spans.count; i++) {
        const coverage_span span = glyph->spans.items[i];
        for (int offset = 0; offset < span.length; offset++)
            draw2d_blend_pixel(image, x + span.x + offset, baseline + span.y, color, span.coverage);
    }
}

/* Returns the pen position after the last glyph. If `image` is nullptr, nothing is drawn. */
static float lay_out_text(const image_buffer *image, const hud_font *font, const char *text, float size, float x,
                          float baseline, rgba_color color) {
    wchar_t characters[MAX_TEXT_LENGTH];
    const size_t count = utf8_decode(text, strnlen(text, MAX_TEXT_LENGTH), characters);
    for (size_t i = 0; i < count; i++) {
        const FT_ULong character = (FT_ULong)MAX(' ', characters[i]);
        const bool is_primary = font->primary && FT_Get_Char_Index(font->primary, character) != 0;
        FT_Face face = is_primary ? font->primary : font->embedded;
        const float scale = size / (float)face->units_per_EM;
        const FT_UInt glyph = FT_Get_Char_Index(face, character);
        if (image)
            draw_glyph(image, get_glyph(font, face, glyph, scale, x), (int)floorf(x), (int)lroundf(baseline), color);
        FT_Fixed advance;
        if (FT_Get_Advance(face, glyph, FT_LOAD_NO_SCALE, &advance) == FT_Err_Ok) x += scale * (float)advance;
    }
    return x;
}

float font_compute_fitting_size(const hud_font *font, const char *text, float size, float max_width) {
    return size * MIN(1.0F, max_width / MAX(1.0F, font_measure_width(font, text, size)));
}

float font_measure_width(const hud_font *font, const char *text, float size) {
    return lay_out_text(nullptr, font, text, size, 0, 0, (rgba_color){});
}

void font_draw_text(const image_buffer *image, const hud_font *font, const char *text, float size, float x,
                    float baseline, rgba_color color) {
    lay_out_text(image, font, text, size, x, baseline, color);
}
