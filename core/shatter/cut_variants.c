/* A variant is a sector of the impact direction, and one of a few seeds. It depends on no other object. */
#include "core/shatter/cut_variants.h"

#include "core/base/hash.h"

static constexpr int SECTOR_COUNT = 6;
static constexpr int SEEDS_PER_SECTOR = 2;

static_assert(sizeof(fracture_pattern) == 88,
              "a new member of fracture_pattern must be hashed into the key below, or disable the variants");

#define HASH_RULE(rules, name, ...) key = hash_add_number(key, (rules)->name);

cut_variant cut_variants_select(const shatter_object *object, const shatter_rules *rules, int site_count) {
    const fracture_pattern *pattern = &object->pattern;
    const vec3d direction = object->impact_direction;
    if (object->variant_seed == 0 || object->sites || pattern->has_impact_point)
        return (cut_variant){object->seed, direction, 0};
    const double revolutions = scalar_atan2(-direction.z, direction.x) / TAU;
    const int sector = ((int)round(revolutions * SECTOR_COUNT) + SECTOR_COUNT) % SECTOR_COUNT;
    const uint64_t seed = hash_add(hash_add(object->variant_seed, (uint64_t)sector), object->seed % SEEDS_PER_SECTOR);
    uint64_t key = hash_add(hash_add(seed, (uint64_t)site_count), pattern->kind);
    key = hash_add_numbers(key, (double[]){pattern->grain.x, pattern->grain.y, pattern->grain.z}, 3);
    SITE_RULES(HASH_RULE, rules)
    return (cut_variant){seed, vec3d_from_yaw(TAU * sector / SECTOR_COUNT), key};
}
