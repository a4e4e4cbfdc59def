#include "render/gl/context.h"

#include "core/base/memory.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const gl_backend_names[BACKEND_COUNT] = {"auto", "osmesa", "egl", "gpu"};

typedef void (*gl_function)(void);
typedef gl_function (*function_loader)(const char *name);

/* From OSMesa's header, which newer systems no longer have. */
enum {
    OSMESA_FORMAT = 0x22,
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37,
};
typedef struct osmesa_context osmesa_context;
typedef osmesa_context *(*osmesa_create)(const int *attributes, osmesa_context *share);
typedef GLboolean (*osmesa_make_current)(osmesa_context *context, void *pixels, GLenum type, GLsizei width,
                                         GLsizei height);

static function_loader create_osmesa_context(void) {
    void *library = dlopen("libOSMesa.so.8", RTLD_NOW | RTLD_LOCAL);
    if (!library) return nullptr;
    const osmesa_create create = (osmesa_create)dlsym(library, "OSMesaCreateContextAttribs");
    const osmesa_make_current make_current = (osmesa_make_current)dlsym(library, "OSMesaMakeCurrent");
    const int attributes[] = {OSMESA_FORMAT,
                              GL_RGBA,
                              OSMESA_PROFILE,
                              OSMESA_CORE_PROFILE,
                              OSMESA_CONTEXT_MAJOR_VERSION,
                              3,
                              OSMESA_CONTEXT_MINOR_VERSION,
                              3,
                              0};
    osmesa_context *context = create && make_current ? create(attributes, nullptr) : nullptr;
    static GLubyte unused_pixel[4]; /* All drawing goes to framebuffer objects. */
    if (!context || !make_current(context, unused_pixel, GL_UNSIGNED_BYTE, 1, 1)) return nullptr;
    return (function_loader)dlsym(library, "OSMesaGetProcAddress");
}

static bool create_device_context(function_loader load_function, EGLDeviceEXT device) {
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGLDisplay display = ((PFNEGLGETPLATFORMDISPLAYEXTPROC)load_function("eglGetPlatformDisplayEXT"))(
        EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    if (!((PFNEGLINITIALIZEPROC)load_function("eglInitialize"))(display, nullptr, nullptr)) return false;
    if (!((PFNEGLBINDAPIPROC)load_function("eglBindAPI"))(EGL_OPENGL_API)) return false;
    EGLContext context = ((PFNEGLCREATECONTEXTPROC)load_function("eglCreateContext"))(display, EGL_NO_CONFIG_KHR,
                                                                                      EGL_NO_CONTEXT, attributes);
    return context &&
           ((PFNEGLMAKECURRENTPROC)load_function("eglMakeCurrent"))(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static function_loader create_egl_context(bool needs_software) {
    enum { MAX_DEVICES = 16 };
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    const function_loader load_function = library ? (function_loader)dlsym(library, "eglGetProcAddress") : nullptr;
    if (!load_function) return nullptr;
    const PFNEGLQUERYDEVICESEXTPROC query_devices = (PFNEGLQUERYDEVICESEXTPROC)load_function("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC query_device_string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)load_function("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!query_devices || !query_device_string || !query_devices(MAX_DEVICES, devices, &count)) return nullptr;
    for (int i = 0; i < count; i++) {
        const char *extensions = query_device_string(devices[i], EGL_EXTENSIONS);
        const bool is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (is_software == needs_software && create_device_context(load_function, devices[i])) return load_function;
    }
    return nullptr;
}

bool gl_create_context(gl_backend backend, int thread_count, gl_api *gl, gl_driver_info *driver_info,
                       error_info *error) {
    static const char *const failure_messages[BACKEND_COUNT] = {
        [BACKEND_AUTO] = "found neither OSMesa nor Mesa's EGL; install libosmesa6, or libegl1 and libegl-mesa0",
        [BACKEND_OSMESA] = "cannot start OSMesa; install libosmesa6, or use --backend egl",
        [BACKEND_EGL] = "cannot start Mesa's software EGL; install libegl1, libegl-mesa0 and libgl1-mesa-dri",
        [BACKEND_GPU] = "found no GPU with OpenGL 3.3 through EGL; leave out --backend to draw in software"};
    char thread_count_text[16];
    snprintf(thread_count_text, sizeof thread_count_text, "%d",
             thread_count > 1 ? thread_count : 0); /* With 0, the caller's thread does the work. */
    setenv("LP_NUM_THREADS", thread_count_text, true);
    /* The shaders are trivial, and two versions of Mesa that share a cache can crash on each other's entries. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);

    function_loader load_function =
        backend == BACKEND_AUTO || backend == BACKEND_OSMESA ? create_osmesa_context() : nullptr;
    driver_info->backend = load_function ? BACKEND_OSMESA : backend == BACKEND_AUTO ? BACKEND_EGL : backend;
    if (driver_info->backend != BACKEND_OSMESA) load_function = create_egl_context(driver_info->backend == BACKEND_EGL);
    if (!load_function && backend != BACKEND_GPU && mem_is_low()) mem_fail();
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): `backend` is never BACKEND_COUNT. */
    if (!load_function) return error_set(error, ERROR_SYSTEM, "%s", failure_messages[backend]);

#define GL_LOOK_UP(name, NAME) gl->name = (PFNGL##NAME##PROC)load_function("gl" #name);
    GL_FUNCTIONS(GL_LOOK_UP)
#undef GL_LOOK_UP
    snprintf(driver_info->renderer, sizeof driver_info->renderer, "%s", (const char *)gl->GetString(GL_RENDERER));
    snprintf(driver_info->version, sizeof driver_info->version, "%s", (const char *)gl->GetString(GL_VERSION));
    return true;
}
