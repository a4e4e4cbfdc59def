/* The one translation unit of the physics kernel. The Makefile compiles it once for each instruction set. */
#include "core/physics/kernel/bvh_query.h"
#include "core/physics/kernel/contact_points.h"
#include "core/physics/kernel/contact_solver.h"
#include "core/physics/kernel/separating_axis.h"

#ifdef KERNEL_AVX2
#define KERNEL_SYMBOL physics_kernel_avx2
#else
#define KERNEL_SYMBOL physics_kernel_baseline
#endif

static_assert(LANE_COUNT <= PHYSICS_MAX_LANES);

const physics_kernel KERNEL_SYMBOL = {.lane_count = LANE_COUNT,
                                      .batch_size = sizeof(contact_batch),
                                      .query_bvh = query_bvh,
                                      .compute_bounds = compute_bounds,
                                      .compute_separation = compute_separation,
                                      .find_closest_features = find_closest_features,
                                      .find_support_face = find_support_face,
                                      .compute_patch = compute_patch,
                                      .solve_contacts = solve_contacts};
