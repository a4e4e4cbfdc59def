/* The renderer's input: one frame as plain data, a function of the scenario and the dt values alone. It omits entities
 * in unexplored cells, and contains the last-seen state of those that are out of sight. */
#pragma once

#include "core/base/hash.h"
#include "core/fog/fog_texture.h"
#include "core/fog/view_cone.h"
#include "core/scene/scene.h"
#include "core/weather/render_params.h"

typedef enum {
    PROJECTION_PERSPECTIVE, /* From `position` to `target`. */
    PROJECTION_FITTED,      /* The same direction, from the distance at which `focus_bounds` fits. */
    PROJECTION_TOP_DOWN,    /* Orthographic, looking down on `focus_bounds` with -z up. */
} frame_projection;

typedef struct {
    frame_projection projection;
    vec3s position, target;
    float fov; /* Degrees across the image's shorter side. */
    aabb focus_bounds;
    bool follows_hero;
    float exposure; /* A factor on the radiance, before tone mapping. */
    /* These take effect at high quality only. */
    float aperture;       /* The diameter of the lens in meters; 0 for no depth of field. */
    float focus_distance; /* Meters; 0 to focus on `target`. */
    float shutter_seconds;
} frame_camera;

typedef struct {
    vec3s sun_direction, sun_color;
    vec3s sky_ambient, ground_ambient; /* The hemisphere light. */
    bool sun_casts_shadows;
    bool has_sky;
    vec3s zenith_color, horizon_color, glare_color;
    float haze_density;   /* Density of the distance fog, per meter. */
    vec3s twilight_color; /* What a low sun adds to the sky and the haze, at the horizon under it. */
    float night_fraction; /* From 0 to 1. At 1 the sky has stars, and the sun is drawn as the moon. */
} frame_lighting;

typedef struct {
    mesh_pose pose;
    int index; /* Dense over the poses of the frame: a key for caches, with no effect on the image. */
} part_pose;

typedef struct {
    const scene_model *model;
    affine_transform transform;
    float opacity; /* Less than 1 while the instance fades in from the fog. */
    bool is_hero;
    uint32_t id_color; /* Its color in the ids layer. */
    /* Null for a rigid model. Otherwise one for each part, of which those without an `animation` are zero. */
    const part_pose *poses;
} model_instance;

/* Returns the pose of `part`, which is in the model of `instance`, or nullptr if it is rigid. */
static inline const part_pose *model_instance_get_pose(const model_instance *instance, const scene_part *part) {
    return instance->poses && part->animation ? &instance->poses[part - instance->model->parts] : nullptr;
}

typedef struct {
    const vec3s *vertices; /* Relative to `centroid`, along the axes of object space. */
    const scene_face *faces;
    const int *indices;
    int face_count, vertex_count;
    vec3s centroid; /* In object space. */
    float radius;
    affine_transform transform; /* Maps `vertices` to world space. */
    int id_number;              /* For the ids layer. */
    int index;        /* Dense over the pieces of all objects: a key for caches, with no effect on the image. */
    bool is_attached; /* It is a part of a damaged object, and keeps precipitation off what is below it. */
} frame_fragment;

static inline aabb frame_fragment_get_bounds(const frame_fragment *fragment) {
    return aabb_make_from_sphere(fragment->transform.origin, fragment->radius);
}

/* Returns a key for caches of the geometry of `fragment`. A new fracture may reuse the memory of an earlier one, so the
 * address alone does not identify it. */
static inline uint64_t frame_fragment_compute_geometry_key(const frame_fragment *fragment) {
    const float shape[] = {fragment->centroid.x, fragment->centroid.y, fragment->centroid.z, fragment->radius};
    return hash_add_bytes(hash_add((uintptr_t)fragment->vertices, (uint64_t)fragment->face_count), shape, sizeof shape);
}

/* The fragments of one object. */
typedef struct {
    const scene_part *source_part; /* The fractured solid, in object space. */
    scene_material inner_material;
    aabb bounds;
    int first, count;
    vec3s grain; /* In object space: the direction of v on the cut faces. Zero selects up. */
} frame_debris;

typedef struct {
    vec3s position;
    float brightness;
} frame_spark;

typedef struct {
    vec3s position;
    vec3s color; /* Before lighting. */
    float radius, opacity;
    float variant; /* From 0 to 1. It selects the outline. */
} frame_dust_puff;

constexpr int TRAIL_EDGE_COUNT = 24;

/* The recent positions of the blade, oldest first. */
typedef struct {
    float strength; /* 0 if there is no trail. */
    vec3s base_positions[TRAIL_EDGE_COUNT], tip_positions[TRAIL_EDGE_COUNT];
} frame_trail;

typedef struct {
    const frame_debris *debris;
    int debris_count;
    const frame_fragment *fragments;
    const frame_spark *sparks;
    int spark_count;
    frame_trail trail;
    const frame_dust_puff *dust_puffs;
    int dust_puff_count;
} frame_shatter;

typedef struct {
    scene_light light;      /* Its color and flame height include the flicker. */
    float flame_visibility; /* The fog's `visible` value at the flame. */
} frame_light;

typedef struct {
    const room_texel *texels; /* Laid out as the fog's texture; nullptr under grid fog. */
    view_cone cone;
    room_phase phase;
    bool has_memory;
} frame_room_fog;

typedef struct {
    bool enabled;
    frame_room_fog rooms;
    fog_texture texture;
    const map_grid *walls; /* The sight blockers: the map's walls, doors and blocking objects. */
    /* Explored cells out of sight are shaded as mix(luma, lit, saturation) * tint + lift. */
    float memory_saturation;
    vec3s memory_tint, memory_lift;
    const ground_point *visibility_polygon; /* The hero's visibility polygon, if it is drawn. */
    int visibility_vertex_count;
    double radius;
} frame_fog;

constexpr int FRAME_MAX_FOOTPRINTS = 512;

typedef struct {
    vec2s position, direction; /* The x and z of its center, and a unit vector from heel to toe. */
    float length;              /* Meters. */
    float depth;               /* 1 when it is new, and 0 when snow has filled it. */
    bool is_left;
} frame_footprint;

constexpr int FRAME_MAX_SHELTERS = 64;

/* A shape under which surfaces have their own wetness, snow cover and puddle level. It is not drawn. */
typedef struct {
    model_instance instance; /* Its model is null if the shape is `debris`. Its `id_color` is always the object's. */
    /* Its fragments are in the array of `frame_shatter`, after the visible ones, in the order of their `index`. Its
     * `source_part` is set for any breakable object. */
    frame_debris debris;
    affine_transform object_to_world;
    bool is_present; /* The shape is that of the frame's instance with the same model. */
    float wetness, snow_cover, puddle_level;
} frame_shelter;

typedef struct {
    bool enabled;
    const char *name; /* The name of the scheduled preset, in UTF-8. */
    float rain, snow; /* Precipitation rates: 1 for a full preset at intensity 1. */
    float wetness, snow_cover, puddle_level;
    float puddle_area;        /* The fraction of level ground under puddles at a `puddle_level` of 1. */
    float overcast;           /* 1 - the weight of the clear preset. */
    ground_point wind, drift; /* The velocity in m/s, and its integral in meters. */
    weather_render_params render_params;
    const frame_footprint *footprints;
    int footprint_count;
    const frame_shelter *shelters; /* Where two overlap, the later one applies. */
    int shelter_count;
} frame_weather;

typedef enum { MINIMAP_NONE, MINIMAP_SMALL, MINIMAP_LARGE } minimap_mode;

/* A TrueType or OpenType file; empty for the built-in one. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} frame_font;

typedef struct {
    bool enabled;
    frame_font font;
    const char *title; /* UTF-8, or nullptr. */
    minimap_mode minimap;
    int piece_count, pending_piece_count; /* Each is displayed unless it is 0. */
} frame_hud;

typedef struct {
    bool is_present;
    ground_point position, destination; /* `destination` is the end of the route. */
    double facing;
    bool has_torch;
    frame_light torch; /* The only point light for which objects, and not just walls, cast shadows. */
} frame_hero;

/* A translucent, level polygon: the fan of triangles around its first vertex. */
typedef struct {
    int first, count; /* In the `vertices` of frame_guides. */
    float height;
    vec3s color; /* sRGB. */
    float opacity;
    float cone_radius; /* If it is not 0, the polygon has an outline, and fades toward this distance from its first
                          vertex. */
} frame_tint;

/* An observer on the minimap. */
typedef struct {
    ground_point position;
    double facing;
    bool has_cone, is_enemy;
} frame_actor_mark;

/* Overlays that annotate the scene. */
typedef struct {
    const frame_tint *tints;
    int tint_count;
    const ground_point *vertices;
    int vertex_count;
    const frame_actor_mark *marks;
    int mark_count;
    const char *team_name; /* That of the drawn team, unless it is the hero's or the only one. */
} frame_guides;

/* How the frame changes in one short step of time. It is zero without motion blur. */
typedef struct {
    float steps_per_shutter;
    vec3s camera_position, camera_target; /* After the step. */
    float fov_change;
    const affine_transform *steps; /* In world space: one for each instance, and then for each fragment. */
    int step_count;
} frame_motion;

typedef enum { QUALITY_DEFAULT, QUALITY_HIGH } render_quality;

typedef struct {
    double seconds;
    uint32_t seed;
    frame_camera camera;
    frame_lighting lighting;
    const scene_terrain *terrain;
    const map_grid *collision_map; /* The map's walls and the closed doors. */
    const scene_solid *solids;
    int solid_count;
    const model_instance *instances; /* The hero's limbs come first. */
    int instance_count;
    const frame_light *point_lights;
    int point_light_count;
    frame_hero hero;
    frame_fog fog;
    frame_weather weather;
    frame_shatter shatter;
    frame_hud hud;
    render_quality quality;
    frame_guides guides;
    frame_motion motion;
} frame_data;
