/* Site distributions with the default rules, for the fracture tests and the fuzzer. */
#pragma once

#include "core/fracture/site_sampler.h"

constexpr site_rules SITE_DEFAULT_RULES = {SITE_RULES(RULE_DEFAULT, )};

static inline site_distribution make_chunk_distribution(const shatter_solid *solid, uint64_t seed,
                                                        vec3d impact_direction, int count) {
    return sites_make_distribution(solid, &SITE_DEFAULT_RULES, &(fracture_pattern){}, seed, impact_direction, count);
}
