/* Exports a run as an animated glTF scene, from the frame data of each of its frames. */
#pragma once

#include "cli/jobs/timeline.h"
#include "render/shading/kernel.h"

typedef struct {
    const loaded_scenario *scenario;
    const shading_kernel *kernel;
    image_size size; /* Of the image, which sets the camera's projection. */
    const char *path;
    size_t max_file_size;
} animation_request;

typedef struct {
    int frame_count, node_count, piece_count;
} animation_summary;

/* Simulates `timeline`, and writes the file. The result is meaningless if `error` is set. */
animation_summary animation_export_write_file(const animation_request *request, frame_timeline *timeline,
                                              error_info *error);
