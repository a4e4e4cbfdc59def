/* Load stage: checks the rectangles of `golden.ignore` against the size of the golden images. */
#include "core/scenario/load/stages.h"

void load_check_golden_ignore(const load_context *context, const scenario_spec *spec) {
    const golden_spec *golden = &spec->golden;
    const pixel_rect_list rects = golden->ignore;
    const image_size size = golden->size;
    const bool is_size_known = !load_has_invalid_field(context, golden->node_id, "size") &&
                               (golden->has.size || !load_has_invalid_field(context, spec->node_id, "size"));
    if (!golden->enabled || rects.count == 0 || !is_size_known) return;
    if (rects.count > COMPARE_MAX_IGNORED_RECTS) {
        LOAD_FAIL(context, golden->node_ids.ignore, "%d rectangles exceed the limit of %d", rects.count,
                  COMPARE_MAX_IGNORED_RECTS);
        return;
    }
    const int index = pixel_rect_list_find_invalid(rects, (pixel_rect){0, 0, size.width, size.height});
    if (index >= 0) {
        const pixel_rect rect = rects.items[index];
        LOAD_FAIL_AT_NODE(context, load_get_item(context, golden->node_ids.ignore, index),
                          "expected a non-empty [x, y, width, height] within the golden images, which are %dx%d pixels "
                          "(%s), found [%d, %d, %d, %d]",
                          size.width, size.height, golden->has.size ? "golden.size" : "size", rect.x, rect.y,
                          rect.width, rect.height);
    } else if (pixel_rect_list_covers_image(rects, size.width, size.height)) {
        LOAD_FAIL(context, golden->node_ids.ignore,
                  "the rectangles cover all %dx%d pixels, so none would be compared; to check no images, use "
                  "\"golden\": \"state\"",
                  size.width, size.height);
    }
}
