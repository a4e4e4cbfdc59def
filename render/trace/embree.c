#include "render/trace/embree.h"

#include "core/base/memory.h"
#include "core/math/instruction_set.h"

#include <dlfcn.h>

/* One thread builds each BVH, so the order of its primitives, which breaks ties between hits, is reproducible. */
#define COMMON_CONFIG "threads=1,ignore_config_files=1"

/* AVX-512 is excluded so that such a CPU finds the same hits as one with AVX2. */
static const char *get_device_config(void) {
#ifdef __x86_64__
    instruction_set set;
    instruction_set_select(&set);
    return set == INSTRUCTION_SET_BASELINE ? COMMON_CONFIG ",max_isa=sse2" : COMMON_CONFIG ",max_isa=avx2";
#else
    return COMMON_CONFIG;
#endif
}

bool embree_load(embree_api *embree, error_info *error) {
    void *library = dlopen("libembree3.so.3", RTLD_LAZY | RTLD_LOCAL);
    if (!library && mem_is_low()) mem_fail();
    if (!library) return error_set(error, ERROR_SYSTEM, "quality \"high\" needs Embree 3; install libembree3-3");
#define EMBREE_LOOK_UP(name) embree->name = (typeof(rtc##name) *)dlsym(library, "rtc" #name);
    EMBREE_FUNCTIONS(EMBREE_LOOK_UP)
#undef EMBREE_LOOK_UP
    embree->device = embree->NewDevice(get_device_config());
    return embree_check(embree, error);
}

void embree_release(embree_api *embree) {
    if (embree->device) embree->ReleaseDevice(embree->device);
}

bool embree_check(const embree_api *embree, error_info *error) {
    const enum RTCError code = embree->GetDeviceError(embree->device);
    if (code == RTC_ERROR_OUT_OF_MEMORY) mem_fail();
    return code == RTC_ERROR_NONE || error_set(error, ERROR_SYSTEM, "Embree failed with error %d", (int)code);
}
