/* Puffs expand under linear drag, and thin out. Two in three start in the region that broke, and the others spread from
 * its base, as its pieces land. */
#include "core/shatter/dust.h"

#include "core/fracture/random_stream.h"

/* Indices into the random sequence of one puff. */
typedef enum {
    RANDOM_YAW,
    RANDOM_OFFSET,
    RANDOM_HEIGHT,
    RANDOM_TRAVEL,
    RANDOM_RADIUS,
    RANDOM_LIFETIME,
    RANDOM_DELAY,
    RANDOM_VARIANT
} random_index;

static constexpr int BASE_PUFF_PERIOD = 3;
static constexpr double GOLDEN_ANGLE = 0.381966; /* Revolutions. It spaces successive puffs evenly. */
static constexpr double YAW_JITTER = 0.12;       /* Revolutions. */
static constexpr double DRAG = 3.2;              /* Per second. */

/* Multiples of the cloud's size. */
static constexpr double MIN_TRAVEL = 0.25;
static constexpr double MAX_TRAVEL = 0.75;
static constexpr double BASE_TRAVEL = 0.45;  /* Added for a puff at the base. */
static constexpr double IMPACT_TRAVEL = 0.2; /* Along the impact direction. */
static constexpr double RISE = 0.3;          /* Over a puff's lifetime. */
static constexpr double MIN_RADIUS = 0.55;
static constexpr double MAX_RADIUS = 0.95;

/* Fractions of the final radius. The remainder grows at a constant rate. */
static constexpr double INITIAL_RADIUS = 0.35;
static constexpr double BURST_GROWTH = 0.4;

/* Fractions of `dust_seconds`. */
static constexpr double MIN_LIFETIME = 0.7;
static constexpr double MAX_BASE_DELAY = 0.22;
static constexpr double FADE_IN_DURATION = 0.05;

static constexpr double MAX_OPACITY = 0.7;

static void remove_oldest_cloud(dust_emitter *emitter) {
    emitter->count--;
    for (int i = 0; i < emitter->count; i++) emitter->clouds[i] = emitter->clouds[i + 1];
}

void dust_add_cloud(dust_emitter *emitter, dust_cloud cloud) {
    if (cloud.puff_count == 0) return;
    if (emitter->count == DUST_MAX_CLOUDS) remove_oldest_cloud(emitter);
    emitter->clouds[emitter->count] = cloud;
    emitter->count++;
}

void dust_step(dust_emitter *emitter, const shatter_rules *rules, double dt) {
    for (int i = 0; i < emitter->count; i++) emitter->clouds[i].age += dt;
    while (emitter->count > 0 && emitter->clouds[0].age >= rules->dust_seconds) remove_oldest_cloud(emitter);
}

int dust_count_puffs(const dust_emitter *emitter) {
    int count = 0;
    for (int i = 0; i < emitter->count; i++) count += emitter->clouds[i].puff_count;
    return count;
}

/* Returns a geometric mean of the extents. The smallest is limited, so that a thin plate has a cloud too. */
static double compute_cloud_size(vec3d extent) {
    constexpr double MIN_ASPECT = 0.3;
    const double min = MIN(extent.x, MIN(extent.y, extent.z)), max = MAX(extent.x, MAX(extent.y, extent.z));
    const double median = extent.x + extent.y + extent.z - min - max;
    return sqrt(sqrt(MAX(min, MIN_ASPECT * median) * max) * median);
}

dust_puff dust_get_puff(const dust_cloud *cloud, const shatter_rules *rules, int index) {
    const uint64_t key = random_stream_make_key(cloud->seed, STREAM_DUST, index);
    const bool is_at_base = index % BASE_PUFF_PERIOD == BASE_PUFF_PERIOD - 1;
    const double delay = is_at_base ? random_stream_get_uniform(key, RANDOM_DELAY, 0, MAX_BASE_DELAY) : 0;
    const double elapsed = MAX(0, cloud->age / rules->dust_seconds - delay);
    const double lifetime = random_stream_get_uniform(key, RANDOM_LIFETIME, MIN_LIFETIME, 1) * (1 - delay);
    const double progress = MIN(1.0, elapsed / lifetime);
    const double burst = 1 - scalar_exp(-DRAG * elapsed * rules->dust_seconds);

    const vec3d extent = aabb3d_get_size(cloud->bounds);
    const double size = compute_cloud_size(extent);
    const double revolutions = hash_get_random_unit(cloud->seed, STREAM_DUST) + GOLDEN_ANGLE * index +
                               random_stream_get_uniform(key, RANDOM_YAW, 0, YAW_JITTER);
    const vec3d outward = vec3d_from_yaw(TAU * (revolutions - floor(revolutions)));
    const double offset = sqrt(hash_get_random_unit(key, RANDOM_OFFSET)) / 2;
    const double height = (index + hash_get_random_unit(key, RANDOM_HEIGHT)) / cloud->puff_count;
    const vec3d origin = {cloud->bounds.min.x + extent.x * (0.5 + offset * outward.x),
                          cloud->bounds.min.y + (is_at_base ? 0 : extent.y * height),
                          cloud->bounds.min.z + extent.z * (0.5 + offset * outward.z)};

    const double travel = random_stream_get_uniform(key, RANDOM_TRAVEL, MIN_TRAVEL, MAX_TRAVEL);
    const vec3d displacement = vec3d_add_scaled(vec3d_scale(outward, is_at_base ? travel + BASE_TRAVEL : travel),
                                                cloud->direction, IMPACT_TRAVEL);
    vec3d position = vec3d_add_scaled(origin, displacement, size * burst);
    position.y += size * RISE * progress;

    const double growth = INITIAL_RADIUS + BURST_GROWTH * burst + (1 - INITIAL_RADIUS - BURST_GROWTH) * progress;
    const double radius = size * growth * random_stream_get_uniform(key, RANDOM_RADIUS, MIN_RADIUS, MAX_RADIUS);
    const double opacity = MAX_OPACITY * MIN(1.0, elapsed / FADE_IN_DURATION) * (1 - progress) * sqrt(1 - progress);
    return (dust_puff){vec3d_to_vec3s(position), (float)radius, (float)opacity,
                       (float)hash_get_random_unit(key, RANDOM_VARIANT)};
}

uint64_t dust_add_to_hash(uint64_t hash, const dust_emitter *emitter) {
    for (int i = 0; i < emitter->count; i++) {
        const dust_cloud *cloud = &emitter->clouds[i];
        hash = hash_add(hash_add_number(hash_add(hash, cloud->seed), cloud->age), (uint64_t)cloud->puff_count);
    }
    return hash;
}
