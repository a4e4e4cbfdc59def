/* Searches for the module relative to the binary that contains this code, so that an installation can be moved. */
#include "core/import/model/gltf/codec_loader.h"

#include "core/base/memory.h"
#include "core/base/string_util.h"

#include <dlfcn.h>
#include <fogsim/version.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

static const char MODULE_NAME[] = "libfogsim_codecs.so." FOGSIM_VERSION;

/* Sets `path` to that of the executable or the shared library that contains this function. */
static bool find_own_binary(char path[static PATH_MAX]) {
    struct link_map *map;
    if (!dladdr1(MODULE_NAME, &(Dl_info){}, (void **)&map, RTLD_DL_LINKMAP)) return false;
    return realpath(map->l_name[0] ? map->l_name : "/proc/self/exe", path) != nullptr;
}

static void *open_module(void) {
    static const char *const directories[] = {"", "../lib/"};
    char binary_path[PATH_MAX], path[PATH_MAX + 2 * sizeof MODULE_NAME];
    const bool has_binary_path = find_own_binary(binary_path);
    for (int i = 0; has_binary_path && i < COUNT_OF(directories); i++) {
        snprintf(path, sizeof path, "%.*s%s%s", path_get_base_directory_length(binary_path, MODULE_NAME), binary_path,
                 directories[i], MODULE_NAME);
        void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        if (module) return module;
    }
    return dlopen(MODULE_NAME, RTLD_LAZY | RTLD_LOCAL);
}

const mesh_codecs *codec_loader_get_codecs(const char *model_path, error_info *error) {
    void *module = dlopen(MODULE_NAME, RTLD_LAZY | RTLD_NOLOAD);
    if (!module) module = open_module();
    if (!module && mem_is_low()) mem_fail();
    const mesh_codecs *codecs = module ? dlsym(module, MESH_CODECS_SYMBOL) : nullptr;
    if (!codecs)
        error_set(error, ERROR_SYSTEM,
                  "%s: cannot load %s, which compressed meshes need; install it with libdraco and libmeshoptimizer",
                  model_path, MODULE_NAME);
    return codecs;
}
