/* Closed-form ballistic particles with linear drag. */
#include "core/shatter/sparks.h"

#include "core/fracture/random_stream.h"

/* Indices into the random sequence of one spark. */
typedef enum { RANDOM_YAW, RANDOM_SLOPE, RANDOM_SPEED, RANDOM_LIFETIME } random_index;

/* Fractions of `spark_speed`. */
static constexpr double MIN_SPEED = 0.36;
static constexpr double IMPACT_SPEED = 0.27; /* Added along the impact direction. */
/* Vertical over horizontal speed. */
static constexpr double MIN_SLOPE = -0.45;
static constexpr double MAX_SLOPE = 1.05;

/* Fractions of `spark_seconds`. */
static constexpr double MIN_LIFETIME = 0.42;
static constexpr double FADE_DURATION = 0.46;

void sparks_step(spark_burst *burst, const shatter_rules *rules, double dt) {
    if (burst->count == 0) return;
    burst->age += dt;
    if (burst->age >= rules->spark_seconds) *burst = (spark_burst){};
}

shatter_spark sparks_get_particle(const spark_burst *burst, const shatter_rules *rules, int index) {
    const uint64_t key = random_stream_make_key(burst->seed, STREAM_SPARKS, index);
    vec3d velocity = vec3d_from_yaw(random_stream_get_uniform(key, RANDOM_YAW, 0, TAU));
    velocity.y = random_stream_get_uniform(key, RANDOM_SLOPE, MIN_SLOPE, MAX_SLOPE);
    velocity = vec3d_add_scaled(
        vec3d_scale(vec3d_normalize(velocity), random_stream_get_uniform(key, RANDOM_SPEED, MIN_SPEED, 1)),
        burst->direction, IMPACT_SPEED);

    /* The exact trajectory under gravity and linear drag. */
    const double damped_time = (1 - scalar_exp(-rules->spark_drag * burst->age)) / rules->spark_drag;
    vec3d position = vec3d_add_scaled(burst->origin, velocity, rules->spark_speed * damped_time);
    position.y = MAX(0, position.y - rules->gravity * (burst->age - damped_time) / rules->spark_drag);

    const double remaining =
        random_stream_get_uniform(key, RANDOM_LIFETIME, MIN_LIFETIME, 1) - burst->age / rules->spark_seconds;
    return (shatter_spark){vec3d_to_vec3s(position), (float)CLAMP(remaining / FADE_DURATION, 0, 1)};
}
