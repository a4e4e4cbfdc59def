/* Resolves the functions of libmicrohttpd with dlsym. The library stays loaded until the process exits. */
#include "cli/preview/microhttpd_api.h"

#include <dlfcn.h>

bool microhttpd_load_api(microhttpd_api *api, error_info *error) {
    void *library = dlopen("libmicrohttpd.so.12", RTLD_LAZY | RTLD_LOCAL);
    bool is_complete = library != nullptr;
#define MICROHTTPD_LOOK_UP(name) \
    api->name = library ? (typeof(api->name))dlsym(library, "MHD_" #name) : nullptr; \
    is_complete &= api->name != nullptr;
    MICROHTTPD_FUNCTIONS(MICROHTTPD_LOOK_UP)
#undef MICROHTTPD_LOOK_UP
    return is_complete || error_set(error, ERROR_SYSTEM, "fogsim preview needs libmicrohttpd; install libmicrohttpd12");
}
