/* The values of the built-in presets. */
#include "core/weather/presets.h"

#include "core/math/color.h"

const char *const weather_kind_names[WEATHER_BUILTIN_COUNT] = {"clear", "rain", "snow", "fog"};
const char *const time_of_day_names[TIME_OF_DAY_COUNT] = {"dusk", "night"};

static weather_preset make_dry_preset(double sun, double ambient, uint32_t sky, uint32_t horizon, double fog_density) {
    return (weather_preset){sun, ambient, fog_density, .sky = color_from_srgb(sky), color_from_srgb(horizon)};
}

void weather_get_builtin_presets(weather_preset presets[WEATHER_BUILTIN_COUNT]) {
    presets[WEATHER_CLEAR] = make_dry_preset(2.7, 1.1, 0x3b8ee6, 0xcbe7ff, 0.004);
    presets[WEATHER_RAIN] = make_dry_preset(0.45, 0.75, 0x4a5568, 0x8a94a6, 0.035);
    presets[WEATHER_SNOW] = make_dry_preset(0.9, 1, 0x8e9fb8, 0xdfe6f0, 0.03);
    presets[WEATHER_FOG] = make_dry_preset(0.7, 0.95, 0xb8c2cc, 0xd6dce2, 0.085);
    presets[WEATHER_RAIN].rain = presets[WEATHER_RAIN].lightning = presets[WEATHER_SNOW].snow = 1;
}

time_of_day_preset weather_get_time_of_day_preset(time_of_day time) {
    if (time == TIME_OF_DAY_DUSK)
        return (time_of_day_preset){make_dry_preset(3.6, 0.62, 0x34487f, 0xa88a98, 0.008),
                                    {11, 155, color_from_srgb(0xffa45c)}};
    return (time_of_day_preset){make_dry_preset(0.75, 0.27, 0x18203a, 0x2c3854, 0.008),
                                {35, 190, color_from_srgb(0xb4c8ff)}};
}
