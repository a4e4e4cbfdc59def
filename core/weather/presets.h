/* The built-in weather presets. */
#pragma once

#include "core/weather/sun.h"
#include "core/weather/weather.h"

typedef enum { WEATHER_CLEAR, WEATHER_RAIN, WEATHER_SNOW, WEATHER_FOG, WEATHER_BUILTIN_COUNT } weather_kind;

extern const char *const weather_kind_names[WEATHER_BUILTIN_COUNT];

/* Writes one preset for each weather_kind. */
void weather_get_builtin_presets(weather_preset presets[WEATHER_BUILTIN_COUNT]);

/* The built-in presets that have a sun of their own. A scenario has one only if it refers to it. */
typedef enum { TIME_OF_DAY_DUSK, TIME_OF_DAY_NIGHT, TIME_OF_DAY_COUNT } time_of_day;

extern const char *const time_of_day_names[TIME_OF_DAY_COUNT];

typedef struct {
    weather_preset weather;
    sun_params sun;
} time_of_day_preset;

time_of_day_preset weather_get_time_of_day_preset(time_of_day time);
