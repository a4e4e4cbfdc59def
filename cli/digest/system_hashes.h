/* The systems that a digest tells apart. */
#pragma once

#include <stdint.h>

/* Increment it whenever the hashes of an unchanged run change: a member added to the frame data or to the state, a
 * system added here, or another encoding. `test` then asks for `approve` and does not report a divergence. */
constexpr int DIGEST_VERSION = 2;

/* Enum suffix and name. A change of state is a `simulation` failure. */
#define STATE_SYSTEMS(X) \
    X(MAP, "map") \
    X(HERO, "hero") \
    X(DOORS, "doors") \
    X(OBSERVERS, "observers") \
    X(FOG, "fog") \
    X(WEATHER, "weather") \
    X(SHATTER, "shatter") \
    X(PHYSICS, "physics")

/* The parts of frame_data. A change of these alone is a `drawing` failure. */
#define VIEW_SYSTEMS(X) \
    X(SEED, "seed") \
    X(CAMERA, "camera") \
    X(LIGHTING, "lighting") \
    X(TERRAIN, "terrain") \
    X(OBJECTS, "objects") \
    X(LIGHTS, "lights") \
    X(HERO, "hero") \
    X(FOG, "fog") \
    X(WEATHER, "weather") \
    X(SHATTER, "shatter") \
    X(HUD, "hud")

#define STATE_SYSTEM_ENUM(NAME, name) SYSTEM_STATE_##NAME,
#define VIEW_SYSTEM_ENUM(NAME, name) SYSTEM_VIEW_##NAME,
typedef enum { STATE_SYSTEMS(STATE_SYSTEM_ENUM) VIEW_SYSTEMS(VIEW_SYSTEM_ENUM) SYSTEM_COUNT } system_id;
constexpr system_id FIRST_VIEW_SYSTEM = SYSTEM_VIEW_SEED;

/* The hash of each system in one frame; 0 for a system that is absent or disabled. */
typedef struct {
    uint64_t values[SYSTEM_COUNT];
} system_hashes;
