/* Exponential blending of preset weights, and the lightning timer. */
#include "core/weather/weather.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/base/time_step.h"

static double decay_toward(double value, double target, double rate, double dt) {
    const double difference = (value - target) * scalar_exp(-rate * dt);
    constexpr double MIN_DIFFERENCE = 1e-30; /* Avoids subnormal numbers, which are slow. */
    return fabs(difference) < MIN_DIFFERENCE ? target : target + difference;
}

static weather_preset compute_weighted_mean(const double *weights, const weather_input *input) {
    weather_preset mean = {};
    for (int i = 0; i < input->preset_count; i++) {
        const int index = input->blend_order ? input->blend_order[i] : i;
        const weather_preset *preset = &input->presets[index];
        const double weight = weights[index];
        mean.sun += weight * preset->sun;
        mean.ambient += weight * preset->ambient;
        mean.fog_density += weight * preset->fog_density;
        mean.rain += weight * preset->rain;
        mean.snow += weight * preset->snow;
        mean.lightning += weight * preset->lightning;
        mean.sky = glms_vec3_add(mean.sky, glms_vec3_scale(preset->sky, (float)weight));
        mean.horizon = glms_vec3_add(mean.horizon, glms_vec3_scale(preset->horizon, (float)weight));
        mean.wind = (ground_point){mean.wind.x + weight * preset->wind.x, mean.wind.z + weight * preset->wind.z};
    }
    return mean;
}

/* Returns the wetness that the current rain sustains. */
static double blend_presets(weather_state *weather, const weather_input *input) {
    const double intensity = input->rules.intensity;
    weather->current = compute_weighted_mean(weather->weights, input);
    const double rain_wetness = weather->current.rain * MIN(1.0, intensity);
    weather->current.fog_density *= 0.5 + 0.5 * intensity;
    weather->current.rain *= intensity;
    weather->current.snow *= intensity;
    return rain_wetness;
}

/* The precipitation on a piece of ground: the values toward which its state moves. */
typedef struct {
    double wetness, snow_cover;
    bool is_snowing;
} ground_supply;

static ground_state step_ground(ground_state ground, ground_supply supply, const weather_rules *rules, double dt) {
    /* The water that a unit of melted snow cover adds. */
    constexpr double MELT_WETNESS = 2;
    constexpr double MELT_PUDDLE_LEVEL = 0.8;
    constexpr double PUDDLE_FILL_RATE = 0.6; /* Per second. */
    constexpr double PUDDLE_DRYING_FRACTION = 1.0 / 3;
    const double snow_cover = decay_toward(ground.snow_cover, supply.snow_cover,
                                           supply.is_snowing ? rules->settle_rate : rules->melt_rate, dt);
    if (isinf(rules->dry_rate)) return (ground_state){supply.wetness, snow_cover, supply.wetness};

    const double melted = MAX(0.0, ground.snow_cover - snow_cover);
    const double evaporated = rules->dry_rate * dt * (1 - snow_cover);
    const double wetness = CLAMP(ground.wetness + MELT_WETNESS * melted - evaporated, MIN(supply.wetness, 1.0), 1.0);
    /* A puddle keeps its level until the ground around it is drier, so it always dries last. */
    const double drained =
        MAX(ground.puddle_level - PUDDLE_DRYING_FRACTION * evaporated, MIN(ground.puddle_level, wetness));
    const double level = ground.puddle_level < supply.wetness
                             ? decay_toward(ground.puddle_level, supply.wetness, PUDDLE_FILL_RATE, dt)
                             : drained;
    return (ground_state){wetness, snow_cover, MIN(level + MELT_PUDDLE_LEVEL * melted, 1.0)};
}

static ground_supply make_ground_supply(const weather_input *input, double rain_wetness) {
    const double snow = input->presets[input->scheduled_preset].snow;
    return (ground_supply){rain_wetness, snow * MIN(1.0, input->rules.intensity), snow > 0};
}

static void step_lightning(weather_state *weather, const weather_input *input, double seconds, double dt) {
    const weather_rules *rules = &input->rules;
    const bool is_stormy = weather->current.lightning > rules->lightning_over;
    weather->flash_intensity =
        is_stormy ? MAX(0.0, scalar_round_decimal(weather->flash_intensity - rules->lightning_fade * dt)) : 0;
    weather->has_struck =
        is_stormy && scalar_round_decimal(seconds - MAX(weather->next_strike_time, rules->lightning_from)) >= 0;
    if (weather->has_struck) {
        /* A strike is delayed to the end of a step, which must not exceed the maximum interval. */
        const double spread = MAX(0.0, rules->lightning_spread - TIME_STEP_MAX);
        weather->next_strike_time = seconds + rules->lightning_gap +
                                    spread * hash_get_random_unit(input->seed, (uint64_t)weather->strike_count);
        weather->strike_count++;
        weather->flash_intensity = 1;
    }
    /* A strike has a main flash and, as it decays, one return stroke. */
    weather->is_flashing =
        weather->flash_intensity > 0.5 || (weather->flash_intensity > 0.15 && weather->flash_intensity < 0.3);
    if (weather->is_flashing) weather->current.ambient += rules->lightning_ambient;
}

weather_state weather_start(const weather_input *input) {
    weather_state weather = {};
    weather.weights[input->scheduled_preset] = 1;
    weather.wetness = blend_presets(&weather, input);
    weather.puddle_level = weather.wetness;
    return weather;
}

void weather_step(weather_state *weather, const weather_input *input, double seconds, double dt) {
    const weather_rules *rules = &input->rules;
    for (int i = 0; i < input->preset_count; i++)
        weather->weights[i] = decay_toward(weather->weights[i], i == input->scheduled_preset, rules->blend_rate, dt);
    const ground_supply supply = make_ground_supply(input, blend_presets(weather, input));
    const ground_state ground = step_ground(weather_get_open_ground(weather), supply, rules, dt);
    weather->wetness = ground.wetness;
    weather->snow_cover = ground.snow_cover;
    weather->puddle_level = ground.puddle_level;
    kahan_sum_add(&weather->drift_x, weather->current.wind.x * dt);
    kahan_sum_add(&weather->drift_z, weather->current.wind.z * dt);
    step_lightning(weather, input, seconds, dt);
}

ground_state weather_step_local_ground(ground_state ground, const weather_state *weather, const weather_input *input,
                                       double previous_snow_cover, bool is_covered, double dt) {
    constexpr double SOAK_RATE = 1; /* Per second. Covered ground also dries at this rate without a `dry_rate`. */
    /* At the entire default `settle_rate`, the ground would be white before the pieces of its roof land. */
    constexpr double DEFICIT_RATE_FRACTION = 0.25;
    const double rain_wetness = weather->current.rain / MAX(1.0, input->rules.intensity);
    const double wetness =
        MIN(decay_toward(ground.wetness, is_covered ? 0 : rain_wetness, SOAK_RATE, dt), rain_wetness);
    const ground_supply covered_supply = {.wetness = isinf(input->rules.dry_rate) ? wetness : 0};
    const ground_supply supply = is_covered ? covered_supply : make_ground_supply(input, wetness);
    ground_state result = step_ground(ground, supply, &input->rules, dt);
    if (!supply.is_snowing) return result;
    const double snow_deficit = decay_toward(MAX(0.0, previous_snow_cover - ground.snow_cover), 0,
                                             DEFICIT_RATE_FRACTION * input->rules.settle_rate, dt);
    if (snow_deficit > 0) result.snow_cover = CLAMP(weather->snow_cover - snow_deficit, 0.0, result.snow_cover);
    return result;
}

uint64_t weather_compute_hash(const weather_state *weather) {
    const weather_preset *current = &weather->current;
    const double fields[] = {current->sun,
                             current->ambient,
                             current->fog_density,
                             current->rain,
                             current->snow,
                             current->lightning,
                             current->sky.x,
                             current->sky.y,
                             current->sky.z,
                             current->horizon.x,
                             current->horizon.y,
                             current->horizon.z,
                             weather->wetness,
                             weather->snow_cover,
                             weather->drift_x.total,
                             weather->drift_z.total,
                             weather->flash_intensity,
                             weather->next_strike_time};
    const uint64_t hash =
        hash_add_numbers(hash_add_numbers(0, fields, COUNT_OF(fields)), weather->weights, WEATHER_MAX_PRESETS);
    /* Without a `dry_rate` the level is the wetness, and adds nothing. */
    return weather->puddle_level == weather->wetness ? hash : hash_add_number(hash, weather->puddle_level);
}
