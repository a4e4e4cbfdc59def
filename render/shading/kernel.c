/* Run-time selection among the builds of the kernel. */
#include "render/shading/kernel.h"

#include "core/math/instruction_set.h"

extern const shading_kernel kernel_baseline, kernel_avx2, kernel_avx512;

const shading_kernel *kernel_select(error_info *error) {
    instruction_set set;
    if (!instruction_set_select(&set)) {
        error_set(error, ERROR_SYSTEM, "FOGSIM_SIMD=%.40s is not an instruction set of this CPU; unset it, or use %s",
                  getenv("FOGSIM_SIMD"), instruction_set_get_name(INSTRUCTION_SET_BASELINE));
        return nullptr;
    }
#ifdef __x86_64__
    if (set == INSTRUCTION_SET_AVX512) return &kernel_avx512;
    if (set == INSTRUCTION_SET_AVX2) return &kernel_avx2;
#endif
    return &kernel_baseline;
}
