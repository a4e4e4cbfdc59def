/* The libraries that can provide OpenGL, and the identity of the driver in use. */
#pragma once

typedef enum { BACKEND_AUTO, BACKEND_OSMESA, BACKEND_EGL, BACKEND_GPU, BACKEND_COUNT } gl_backend;

extern const char *const gl_backend_names[BACKEND_COUNT];

typedef struct {
    gl_backend backend; /* Never BACKEND_AUTO. */
    char renderer[128], version[128];
} gl_driver_info;
