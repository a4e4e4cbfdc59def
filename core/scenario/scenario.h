/* A loaded, validated scenario: immutable plain data that refers to no JSON node. The simulation owns all mutable
 * state. */
#pragma once

#include "core/actor/track.h"
#include "core/animation/character.h"
#include "core/base/file.h"
#include "core/base/hash.h"
#include "core/base/time_warp.h"
#include "core/import/image/image_decode.h"
#include "core/json/diagnostics.h"
#include "core/json/field_patch.h"
#include "core/scenario/spec.h"
#include "core/scene/object_id.h"
#include "core/shatter/shatter.h"

typedef struct {
    const char *id;
    const object_spec *spec; /* Shared by all instances of a legend entry or a scatter. */
    scene_model model;       /* In world space. */
    vec3d position;          /* Of the center of its base, without the rounding of `base_transform`. */
    grid_cell anchor_cell;
    int breakable;           /* Index into `breakables`; -1 if it is unbreakable. */
    rect_list blocked_cells; /* Its footprint on the map, if it has `blocks_sight`. The rectangles may overlap. */
    int id_number;           /* Its number in the ids layer. */

    affine_transform base_transform; /* Its position and rotation, which `model` includes. */
    vec3s scale;                     /* Its scale factor, which `model` includes. */
} scenario_object;

typedef struct {
    int object;
    scene_model static_model; /* The parts that persist when it breaks. The object's model omits them. */
    prop_trim trim;
    scene_part source_part; /* The part that breaks, or a compound of several, in object space. */
    double thickness;       /* Of the sheets of a model, in meters; 0 for the default. */
    bool is_hollow_box;
    scene_material inner_material; /* Of its cut faces. */
    vec3s dust_color;
    double strength; /* In m/s; 0 for none. */
    shatter_object shatter_params;
    int first_fragment;             /* The index of its first piece among those of all objects. */
    int max_piece_count;            /* An upper bound of its piece count, under any event. */
    const int *fragment_id_numbers; /* The `max_piece_count` numbers of its pieces in the ids layer. */
} scenario_breakable;

typedef struct {
    const door_spec *spec;
    const char *id;
    cell_rect cells;
    bool is_along_x;
    scene_model leaf_model; /* One of its two leaves, along +x from a hinge at the origin. */
    int id_number;          /* Its number in the ids layer. */
} scenario_door;

typedef struct {
    const observer_spec *spec;
    const char *id;
    route_path route;
    recorded_track track;
    scene_model model;
    const character_model *character; /* Null unless `model` has a clip to stand or walk with. */
    double end_time;                  /* Its `until` in seconds; infinite by default. */
    int id_number;                    /* Its number in the ids layer. */
    int team;                         /* Index into `teams`. */
    bool is_guard;                    /* It has a cone, or is not of the hero's team. */
} scenario_observer;

/* An actor is the index of an observer, or this. */
constexpr int ACTOR_HERO = -1;

typedef struct {
    const char *name;
    const int *actors; /* Its observers in order, and then the hero. */
    int actor_count;
} scenario_team;

typedef struct {
    const scenario_team *items; /* At least one. */
    int count;
    int hero_team; /* -1 if neither a hero nor an observer is in it. */
    int drawn_team;
} scenario_teams;

/* The cells of `fog.seen_from` and the floor that sees them, each as runs along rows. */
typedef struct {
    rect_list region_floor, region_walls;
    rect_list reachable_floor, unreachable_floor;
} scenario_seen_from;

typedef struct {
    const hit_spec *spec;
    int target; /* Index into the breakables; -1 for a swing, or for a hit on everything near its point. */
} scenario_hit;

typedef struct {
    const event_spec *spec;
    const field_patch *patches; /* Its `set`, to be applied to a copy of the scenario_spec. */
    int patch_count;
    int target; /* Index of the object or door that its action applies to; -1 for all. */
} scenario_event;

typedef struct {
    const expect_spec *spec;
    cell_rect cells;            /* The bounds of the cells that it checks. */
    const uint8_t *mask;        /* 1 for each of `cells` that it checks; null if it checks all. */
    int door;                   /* Index of the door whose opening ends it, or -1. */
    raw_json cells_json;        /* Its `cell` or `region` as the file gives it; null if it has neither. */
    const char *value_location; /* "FILE:LINE:COLUMN: PATH" of its `value` key, for errors found while simulating. */
    int team;                   /* Whose fog it checks. */
    const int *viewers;         /* The actors that its `observer` names. */
    int viewer_count;
    int target; /* The actor that its `sees` or `never_sees` names. */
} scenario_expectation;

typedef struct {
    double seconds;
    int preset;
    int source_index; /* Index in `weather.schedule`. */
} weather_change;

typedef VEC(scene_solid) scene_solid_list;
typedef VEC(scenario_object) scenario_object_list;
typedef VEC(scenario_event) scenario_event_list;
typedef VEC(scenario_breakable) scenario_breakable_list;
typedef VEC(scenario_hit) scenario_hit_list;
typedef VEC(scenario_door) scenario_door_list;
typedef VEC(scenario_observer) scenario_observer_list;
typedef VEC(weather_change) weather_change_list;

typedef VEC(shatter_prop) shatter_prop_list;

/* Empty unless an object is breakable or dynamic. */
typedef struct {
    /* One for each object; then each door, closed and open; then the ground of a map that has pits. */
    shatter_prop_list list;
    index_list changeable_objects; /* Those that can break or move, in order. */
    bool has_ground_plane;
} scenario_props;

/* The knight's parts, each modelled with its joint at the origin. */
typedef enum { LIMB_BODY, LIMB_LEG, LIMB_ARM, LIMB_SWORD_ARM, LIMB_SHIELD, LIMB_TORCH, LIMB_COUNT } hero_limb;

typedef struct {
    const char *name; /* The path of its file, as given. */
    mem_arena arena;
    scenario_spec spec;   /* With all defaults resolved. */
    uint64_t fingerprint; /* A hash of its JSON values and of every file that it names. */
    int variant_count;    /* The number of variants that its file defines. */

    frame_font font;
    scene_terrain terrain;
    int wall_cell_count;
    map_grid walk_grid;            /* The cells that block walking: the walls of `terrain.map`, and `map.obstacles`. */
    const uint8_t *reachable_mask; /* 1 for each floor cell that is connected to the hero's route. */
    int reachable_cell_count;
    aabb focus_bounds; /* What the camera frames by default. */

    route_path route;     /* Empty without a hero. */
    recorded_track track; /* Empty unless the hero has one. `route` then joins its samples. */
    scene_model limbs[LIMB_COUNT];
    const character_model *hero_character; /* Null unless LIMB_BODY is an animated model. */
    scene_solid_list solids;
    scenario_object_list objects;
    scenario_event_list events;
    scenario_breakable_list breakables;
    scenario_props props;
    scenario_hit_list hits;
    bool has_swings;
    scenario_door_list doors;
    scenario_observer_list observers;
    scenario_teams teams;
    scenario_seen_from seen_from;
    const scenario_expectation *expectations; /* One for each of spec.expect. */

    const char *preset_names[WEATHER_MAX_PRESETS]; /* Parallel to spec.weather.resolved_presets. */
    int preset_bases[WEATHER_MAX_PRESETS];         /* The index of the preset that each inherits from. */
    /* The built-in presets, and then the others as the schedule first names them. Sums in this order round alike
     * whatever the order of the keys of `presets`. */
    int preset_blend_order[WEATHER_MAX_PRESETS];
    int preset_count;
    weather_change_list weather_schedule; /* Sorted by time. */
    time_warp slow_motion;
} loaded_scenario;

/* Returns the 1-based number of the first frame at or after the scenario time `seconds`, at the scenario's `dt`. */
static inline int scenario_compute_frame(const loaded_scenario *scenario, double seconds) {
    return time_warp_compute_frame(&scenario->slow_motion, seconds, scenario->spec.dt);
}

typedef struct {
    const char *path;
    const char *text;             /* If not null, it is parsed instead of the file. */
    const char *const *overrides; /* PATH=VALUE */
    int override_count;
} scenario_source;

/* The parts of a scenario that errors have left missing or incomplete. All false for a valid one. */
typedef struct {
    bool map, hero, fog, weather, shatter, doors, observers, objects, events;
} scenario_invalid_parts;

/* Reports `cause` at the `value` key of the expectation `index`. Returns false if checking should stop. */
typedef struct {
    bool (*report)(const void *context, int index, const error_info *cause);
    const void *context;
} expectation_error_sink;

/* Checks the `value` paths of expectations. It runs last, and `scenario` may have other errors. */
typedef void (*scenario_value_checker)(const loaded_scenario *scenario, const scenario_invalid_parts *invalid,
                                       expectation_error_sink sink);

/* Returns an error message, or null if `font` is valid. */
typedef const char *(*font_validator)(frame_font font);

typedef struct scenario_document scenario_document;

/* Each member may be zero. */
typedef struct {
    const char *variant;             /* Selects one of the file's variants, as variant_matches_selector does. */
    font_validator validate_font;    /* Called for `hud.font`. */
    diagnostic_log *diagnostics;     /* Receives every error. Without it, loading stops at the first. */
    file_observer observe_file;      /* Called for the scenario and each file it depends on, even if the load fails. */
    warning_observer report_warning; /* Called for each valid input that is ignored or ambiguous. */
    image_decoder decode_texture;    /* Replaces image_decode for the textures of objects and models. */
    scenario_value_checker check_values;
    scenario_document *document; /* Receives the JSON tree if the load succeeds. Free it with scenario_document_free. */
    bool accepts_level;          /* The path may be a level file, which is then loaded as a preview of itself. */
    bool skips_art;              /* For a scenario that will not be drawn. It changes the fingerprint. */
    bool skips_abstract; /* Of an `abstract` file, only the keys and values are checked, and the result is null. */
} scenario_options;

/* Returns null on an error. `source->path` must outlive the scenario. */
[[nodiscard]] loaded_scenario *scenario_load_with_options(const scenario_source *source, scenario_options options,
                                                          error_info *error);

static inline loaded_scenario *scenario_load(const scenario_source *source, error_info *error) {
    return scenario_load_with_options(source, (scenario_options){}, error);
}

void scenario_free(loaded_scenario *scenario);

/* Propagates preset values in `weather` to the presets that inherit them. Call it after an event changes one. */
void scenario_inherit_presets(const loaded_scenario *scenario, weather_spec *weather);

/* Independent random streams. Their values are hashed into seeds, so goldens depend on them. */
typedef enum { STREAM_PATTERNS, STREAM_SCATTER, STREAM_LIGHTNING, STREAM_SHATTER, STREAM_MAP } random_stream;

static inline uint64_t scenario_spec_derive_seed(const scenario_spec *spec, random_stream stream) {
    return hash_add(stream, (uint64_t)spec->seed);
}

static inline uint64_t scenario_derive_seed(const loaded_scenario *scenario, random_stream stream) {
    return scenario_spec_derive_seed(&scenario->spec, stream);
}

static inline bool scenario_has_hero(const loaded_scenario *scenario) {
    return scenario->spec.hero.is_present;
}

static inline bool scenario_has_fog(const loaded_scenario *scenario) {
    return scenario->spec.fog.is_present;
}

static inline int scenario_get_actor_team(const loaded_scenario *scenario, int actor) {
    return actor == ACTOR_HERO ? scenario->teams.hero_team : scenario->observers.items[actor].team;
}

static inline const char *scenario_get_actor_id(const loaded_scenario *scenario, int actor) {
    return actor == ACTOR_HERO ? "hero" : scenario->observers.items[actor].id;
}

/* Only the hero's team can have room fog. */
static inline bool scenario_has_room_fog(const loaded_scenario *scenario, int team) {
    return scenario->spec.fog.mode == FOG_MODE_ROOMS && team == scenario->teams.hero_team;
}

/* Returns true if the snapshot has the `team`, `facing` and `sees_hero` of the observer. */
static inline bool observer_has_sight_keys(const observer_spec *spec) {
    return spec->has.team || spec->has.facing || spec->has.half_angle;
}

static inline bool scenario_has_weather(const loaded_scenario *scenario) {
    return scenario->spec.weather.is_present;
}

static inline bool scenario_has_shatter(const loaded_scenario *scenario) {
    return scenario->props.list.count > 0 || scenario->hits.count > 0 || scenario->spec.shatter.is_present;
}

/* Returns true if `object` can break or move. */
static inline bool scenario_can_object_change(const loaded_scenario *scenario, int object) {
    return scenario->objects.items[object].breakable >= 0 ||
           (scenario->props.list.count > 0 && scenario->props.list.items[object].mobility != PROP_FIXED);
}

/* Returns the index of the prop of `door` in one of its states. */
static inline int scenario_get_door_prop(const loaded_scenario *scenario, int door, bool is_open) {
    return scenario->objects.count + 2 * door + is_open;
}

constexpr int DOOR_LEAF_COUNT = 2;

/* Returns the transform from the `leaf_model` of `door` to the world. */
affine_transform scenario_compute_leaf_transform(const scenario_door *door, int leaf, bool is_open);

/* Returns the cells of the map under the bounding box of `object`, including its position and its unbreakable parts. */
static inline cell_rect scenario_get_object_cells(const loaded_scenario *scenario, const scenario_object *object) {
    cell_rect cells = rect_include_cell(aabb_get_cell_rect(&object->model.bounds), object->anchor_cell);
    if (object->breakable >= 0)
        cells =
            rect_union(cells, aabb_get_cell_rect(&scenario->breakables.items[object->breakable].static_model.bounds));
    return rect_intersect(cells, scenario->terrain.map.bounds);
}

static inline bool golden_is_state_only(const scenario_spec *spec) {
    return spec->golden.is_state_only;
}

static inline bool expect_has_until_seconds(const expect_spec *expect) {
    return expect->has.until && !expect->until.door.is_present;
}

/* Returns the first and the last time in seconds at which `expect` may be checked. */
static inline number_range expect_get_period(const expect_spec *expect, double duration) {
    if (expect->has.at) return (number_range){expect->at, expect->at};
    return (number_range){expect->from, expect_has_until_seconds(expect) ? expect->until.seconds : duration};
}

static inline bool event_has_action(const event_spec *event, event_action action) {
    return event->has.action && event->action == action;
}

/* Returns the light of `spec` for a carrier at the origin. */
static inline scene_light light_make_from_spec(const light_spec *spec) {
    return (scene_light){vec3_make(0, spec->height, 0),
                         glms_vec3_scale(spec->color, (float)spec->intensity),
                         (float)spec->range,
                         (float)spec->decay,
                         (float)spec->flicker,
                         (float)spec->flame,
                         spec->by_weather};
}
