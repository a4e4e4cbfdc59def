/* The spark particles of one hit. Each is a closed-form function of the burst's age, and has no state. */
#pragma once

#include "core/math/vec3d.h"
#include "core/shatter/shatter_rules.h"

/* A zero-initialized burst has no sparks. */
typedef struct {
    uint64_t seed;
    vec3d origin, direction; /* `direction` is that of the impact. */
    double age;
    int count;
} spark_burst;

typedef struct {
    vec3s position;
    float brightness; /* From 1 to 0, when the spark has expired. */
} shatter_spark;

/* Ages `burst` by `dt`, and clears it after `rules->spark_seconds`. */
void sparks_step(spark_burst *burst, const shatter_rules *rules, double dt);
shatter_spark sparks_get_particle(const spark_burst *burst, const shatter_rules *rules, int index);
