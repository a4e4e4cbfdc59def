/* Creates an OpenGL 3.3 core context without a window, through OSMesa or EGL. It stays current on the calling thread
 * and is never destroyed, because Mesa cannot be unloaded. */
#pragma once

#include "core/base/error.h"
#include "render/gl/backend.h"
#include "render/gl/function_table.h"

/* `thread_count` is how many threads the software rasterizer may use. */
bool gl_create_context(gl_backend backend, int thread_count, gl_api *gl, gl_driver_info *driver_info,
                       error_info *error);
