/* The one translation unit of the kernel. The Makefile compiles it once for each instruction set. */
#include "render/shading/kernel/air.h"
#include "render/shading/kernel/bake.h"
#include "render/shading/kernel/dust_lighting.h"
#include "render/shading/kernel/glow.h"
#include "render/shading/kernel/hit_shading.h"
#include "render/shading/kernel/overlay.h"
#include "render/shading/kernel/region.h"
#include "render/shading/kernel/sky.h"

#if defined(KERNEL_AVX512)
#define KERNEL_SYMBOL kernel_avx512
#define KERNEL_NAME "avx512"
#elif defined(KERNEL_AVX2)
#define KERNEL_SYMBOL kernel_avx2
#define KERNEL_NAME "avx2"
#elif defined(__x86_64__)
#define KERNEL_SYMBOL kernel_baseline
#define KERNEL_NAME "sse2"
#else
#define KERNEL_SYMBOL kernel_baseline
#define KERNEL_NAME "neon"
#endif

static_assert(LANE_COUNT <= KERNEL_MAX_LANES);

extern const shading_kernel KERNEL_SYMBOL;
const shading_kernel KERNEL_SYMBOL = {KERNEL_NAME, shade_region, draw_sky,   draw_overlay,     draw_glow,
                                      sample_air,  bake_span,    light_dust, trace_reflections};
