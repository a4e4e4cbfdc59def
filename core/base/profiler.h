/* Profiling by consecutive zones. The simulation and the renderer read no clock: they only report the end of each zone.
 */
#pragma once

/* The zones of the simulation and, from SETUP on, those of rendering. */
/* clang-format off */
#define PROFILE_ZONES(X) \
    X(LOAD, "load") X(HERO, "hero") X(FOG, "fog") X(WEATHER, "weather") X(BAKE, "bake") X(DEBRIS, "debris") \
    X(SETUP, "setup") X(SHADOWS, "shadows") X(FOG_FIELD, "fog_field") X(OBJECTS, "objects") X(TERRAIN, "terrain") \
    X(SHADING, "shading") X(REFLECTIONS, "reflections") X(SKY, "sky") X(OVERLAYS, "overlays") \
    X(ANTIALIAS, "smooth") X(HUD, "hud") X(ENCODE, "encode") X(WRITE, "write")
/* clang-format on */

#define PROFILE_ZONE_ENUM(NAME, text) PROFILE_ZONE_##NAME,
typedef enum { PROFILE_ZONES(PROFILE_ZONE_ENUM) PROFILE_ZONE_COUNT } profile_zone;
/* The time between the named zones. */
constexpr profile_zone PROFILE_ZONE_OTHER = PROFILE_ZONE_COUNT;

/* An interface: embed it as the first member of the struct that records the times. */
typedef struct zone_profiler zone_profiler;
struct zone_profiler {
    /* Attributes the time since the previous call to `zone`. */
    void (*end_zone)(zone_profiler *profiler, profile_zone zone);
};

/* `profiler` may be null. */
static inline void profiler_end_zone(zone_profiler *profiler, profile_zone zone) {
    if (profiler) profiler->end_zone(profiler, zone);
}
