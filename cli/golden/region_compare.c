/* The table of semantic image regions, each defined by a predicate on the pixels of a render layer. */
#include "cli/golden/region_compare.h"

#include "core/base/memory.h"
#include "core/scene/object_id.h"

/* Thresholds on the 8-bit channels of the fog and wet layers. */
static constexpr uint8_t FOG_THRESHOLD = 128;
static constexpr uint8_t COVERAGE_THRESHOLD = 32;

static bool has_fog(const frame_data *frame) {
    return frame->fog.enabled;
}

static bool is_visible(const uint8_t *fog) {
    return fog[0] >= FOG_THRESHOLD;
}

static bool is_remembered(const uint8_t *fog) {
    return fog[0] < FOG_THRESHOLD && fog[1] >= FOG_THRESHOLD;
}

static bool is_unknown(const uint8_t *fog) {
    return fog[0] < FOG_THRESHOLD && fog[1] < FOG_THRESHOLD;
}

static bool has_weather(const frame_data *frame) {
    return frame->weather.enabled;
}

static bool is_wet(const uint8_t *wet) {
    return wet[0] >= COVERAGE_THRESHOLD;
}

static bool is_snow(const uint8_t *wet) {
    return wet[1] >= COVERAGE_THRESHOLD;
}

static bool has_sky(const frame_data *frame) {
    return frame->lighting.has_sky && !frame->fog.enabled;
}

static bool is_background(const uint8_t *ids) {
    return (ids[0] | ids[1] | ids[2]) == 0;
}

static bool has_debris(const frame_data *frame) {
    return frame->shatter.debris_count > 0;
}

static bool is_fragment(const uint8_t *ids) {
    return object_id_get_kind(ids[2]) == OBJECT_ID_FRAGMENT;
}

static bool is_cut_face(const uint8_t *ids) {
    return object_id_get_kind(ids[2]) == OBJECT_ID_CUT_FACE;
}

/* Regions may overlap. The regions of one layer are adjacent, so that the layer is drawn once. */
static const struct {
    const char *name;
    bool (*is_present)(const frame_data *frame);
    render_layer layer;
    region_predicate contains_pixel;
} regions[] = {
    {"visible", has_fog, LAYER_FOG, is_visible},      {"remembered", has_fog, LAYER_FOG, is_remembered},
    {"unknown", has_fog, LAYER_FOG, is_unknown},      {"wet", has_weather, LAYER_WET, is_wet},
    {"snow", has_weather, LAYER_WET, is_snow},        {"sky", has_sky, LAYER_IDS, is_background},
    {"fragment", has_debris, LAYER_IDS, is_fragment}, {"cut face", has_debris, LAYER_IDS, is_cut_face},
};
static_assert(COUNT_OF(regions) <= COMPARE_MAX_REGIONS, "the region count exceeds COMPARE_MAX_REGIONS");

bool region_compare_images(image_comparison *comparison, frame_renderer *renderer, const frame_data *frame,
                           const image_buffer *expected, const image_buffer *actual, const compare_options *options,
                           error_info *error) {
    const image_buffer *layer = nullptr;
    render_layer drawn_layer = LAYER_COUNT;
    for (int i = 0; i < COUNT_OF(regions); i++) {
        if (!regions[i].is_present(frame)) continue;
        if (regions[i].layer != drawn_layer)
            layer = renderer_draw_frame(renderer, frame, regions[i].layer, actual->width, actual->height, error);
        if (!layer) return false;
        drawn_layer = regions[i].layer;
        compare_add_region(comparison, expected, actual, options, regions[i].name, layer, regions[i].contains_pixel);
    }
    return true;
}
