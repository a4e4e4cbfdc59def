/* Formats and parses frame file names. */
#include "cli/output/output_directory.h"

#include "core/scenario/spec.h"

#include <string.h>

file_path output_directory_format_frame_name(int frame, render_layer layer) {
    if (layer == LAYER_COLOR) return path_format("frame_%06d.png", frame);
    return path_format("frame_%06d.%s.png", frame, render_layer_names[layer]);
}

int output_directory_parse_frame_name(const char *name, render_layer layer) {
    const long frame = strtol(name + strcspn(name, "0123456789"), nullptr, 10);
    return frame <= MAX_FRAMES && strcmp(name, output_directory_format_frame_name((int)frame, layer).text) == 0
               ? (int)frame
               : 0;
}
