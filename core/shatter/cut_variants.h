/* Objects that are slow to cut and have many instances, such as pots, use one of a few variants of their pieces.
 * Instances with the same solid and variant can then share one piece list. */
#pragma once

#include "core/shatter/shatter.h"

/* The inputs of a cut that differ between instances. */
typedef struct {
    uint64_t seed;
    vec3d impact_direction;
    uint64_t key; /* Equal for cuts of one solid that give the same pieces; 0 if the pieces cannot be shared. */
} cut_variant;

/* Returns the object's own seed and direction, unless it has a `variant_seed`. */
cut_variant cut_variants_select(const shatter_object *object, const shatter_rules *rules, int site_count);
