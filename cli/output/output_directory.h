/* The names of the files in a run's output directory. */
#pragma once

#include "cli/platform/path.h"
#include "render/renderer.h"

#define TRACE_FILE_NAME "trace.jsonl"

file_path output_directory_format_frame_name(int frame, render_layer layer);
/* Returns the frame number in `name`, or 0 unless it names a frame of `layer`. */
int output_directory_parse_frame_name(const char *name, render_layer layer);
