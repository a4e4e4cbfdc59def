/* Load stage: the file `hud.font`. */
#include "core/scenario/load/input_files.h"
#include "core/scenario/load/stages.h"

frame_font load_font(const load_context *context, const hud_spec *hud, font_validator validate_font) {
    file_contents file;
    if (!hud->font || !input_files_read(context, hud->node_ids.font, &file)) return (frame_font){};
    const frame_font font = {arena_copy(context->arena, file.bytes, file.size, 1), file.size};
    mem_free(file.bytes);
    const char *message = validate_font ? validate_font(font) : nullptr;
    if (message) LOAD_FAIL(context, hud->node_ids.font, "%s: %s", hud->font, message);
    return font;
}
