/* The field_type of every type in spec.h. A field of type T is described by T_type. */
#include "core/scenario/spec.h"

/* clang-format off */
#define SCALAR_TYPE(T, value_kind) static const field_type T##_type = {.kind = (value_kind), .size = sizeof(T)}
#define ENUM_TYPE(T, ...) const field_type T##_type = {.kind = FIELD_ENUM, .size = sizeof(T), .enum_names = (const char *const[]){__VA_ARGS__, nullptr}}
#define COLLECTION_TYPE(T, value_kind, ITEM, ...) static const field_type T##_type = {.kind = (value_kind), .size = sizeof(T), .item_type = &ITEM##_type, .syntax = __VA_ARGS__}
#define FIELD_TABLE(T, FIELDS) static const field_descriptor T##_fields[] = {FIELDS(FIELD_DESCRIPTOR, T) {}}
#define OBJECT_TYPE_MEMBERS(T) .kind = FIELD_OBJECT, .size = sizeof(T), .fields = T##_fields
#define SECTION_TYPE(T, FIELDS, ...) FIELD_TABLE(T, FIELDS); static const field_type T##_type = {OBJECT_TYPE_MEMBERS(T), __VA_ARGS__}
#define OR_LAYER .name_description = "one or more names of object layers or classes", .accepts_name_list = true
/* clang-format on */

SCALAR_TYPE(bool, FIELD_BOOL);
SCALAR_TYPE(int, FIELD_INTEGER);
SCALAR_TYPE(int64_t, FIELD_INTEGER);
SCALAR_TYPE(double, FIELD_NUMBER);
SCALAR_TYPE(fraction_value, FIELD_FRACTION);
SCALAR_TYPE(utf8_string, FIELD_STRING);
SCALAR_TYPE(linear_rgb, FIELD_COLOR);
static const field_type file_name_value_type = {
    .kind = FIELD_STRING, .size = sizeof(file_name_value), .is_file_name = true};
static const field_type lifetime_value_type = {.kind = FIELD_NUMBER, .size = sizeof(double), .null_is_infinite = true};
static const field_type instant_rate_type = {.kind = FIELD_NUMBER, .size = sizeof(double), .null_is_infinite = true};
static const field_type area_fraction_type = {
    .kind = FIELD_NUMBER, .size = sizeof(double), .accepts_bool = true, .true_value = 0.25};
static const field_type duration_value_type = {.kind = FIELD_NUMBER, .size = sizeof(double), .keyword = "route"};
static const field_type clip_reference_type = {
    .kind = FIELD_INTEGER, .size = sizeof(clip_reference), .name_description = "the name of a clip"};
static const field_type raw_json_type = {.kind = FIELD_JSON, .size = sizeof(raw_json)};

/* Names are in the order of their enums. */
const field_type scene_texture_type = {
    .kind = FIELD_ENUM,
    .size = sizeof(scene_texture),
    .accepts_file = true,
    .enum_names = (const char *const[]){"none", "brick", "flagstone", "ashlar", "cobble", "planks", "staves", "tiles",
                                        "grit", "turf", "crate", "pottery", "wood", nullptr}};
static ENUM_TYPE(scene_surface, "plain", "grass", "stone", "roof", "leaves", "window", "lamp", "water", "puddle");
static ENUM_TYPE(scene_ground, "false", "true", "flagstone", "cobble", "planks", "grass", "dirt", "sand");
static ENUM_TYPE(route_kind, "grid", "shortest", "straight");
static ENUM_TYPE(model_origin, "base", "model");
static ENUM_TYPE(terrain_kind, "false", "floor", "wall");
static ENUM_TYPE(break_behavior, "vanishes", "breaks", "stays");
static ENUM_TYPE(fracture_kind, "chunks", "splinters", "shards");
static ENUM_TYPE(shatter_material, "stone", "wood", "glass", "metal", "other");
static ENUM_TYPE(shatter_physics, "rigid", "simple");
static ENUM_TYPE(fog_mode, "grid", "rooms");
static ENUM_TYPE(minimap_mode, "false", "true", "large");
static ENUM_TYPE(camera_mode, "follow", "orbit", "fixed", "top");
static ENUM_TYPE(keyframe_ease, "smooth", "in_out", "linear", "cut");
ENUM_TYPE(render_quality, "default", "high");
static ENUM_TYPE(stage_kind, "dungeon", "outdoors");
ENUM_TYPE(event_action, "clear_map", "restore", "open", "close");
ENUM_TYPE(cell_status, "unknown", "explored", "visible", "hidden");
static ENUM_TYPE(expect_route, "scripted", "any");

COLLECTION_TYPE(ground_point, FIELD_TUPLE, double, "[x, z]");
COLLECTION_TYPE(vec3_value, FIELD_TUPLE, double, "three numbers in a list");
COLLECTION_TYPE(position_value, FIELD_TUPLE, double, "a point [x, z] or [x, y, z]",
                .shorthand = FIELD_SHORTHAND_GROUND_POINT);
COLLECTION_TYPE(scale_value, FIELD_TUPLE, double, "a number, or [x, y, z]", .shorthand = FIELD_SHORTHAND_SCALAR);
COLLECTION_TYPE(profile_point, FIELD_TUPLE, double, "[radius, height]");
COLLECTION_TYPE(number_range, FIELD_TUPLE, double, "[min, max]");
COLLECTION_TYPE(grid_cell, FIELD_TUPLE, int, "a cell [x, z]");
COLLECTION_TYPE(cell_rect, FIELD_TUPLE, int, "a rectangle [x, z, width, height]");
COLLECTION_TYPE(cell_region, FIELD_TUPLE, int, "a rectangle [x, z, width, height]",
                .name_description = "the name of an area");
COLLECTION_TYPE(pixel_rect, FIELD_TUPLE, int, "a rectangle [x, y, width, height]");
COLLECTION_TYPE(image_size, FIELD_TUPLE, int, "[width, height]");

COLLECTION_TYPE(cell_extent, FIELD_TUPLE, int, "a number, or [width, height]", .shorthand = FIELD_SHORTHAND_SCALAR);

COLLECTION_TYPE(string_list, FIELD_LIST, utf8_string, "a list of strings");
COLLECTION_TYPE(color_list, FIELD_LIST, linear_rgb, "a list of colors");
COLLECTION_TYPE(time_list, FIELD_LIST, double, "a list of times");
COLLECTION_TYPE(point_list, FIELD_LIST, ground_point, "a list of ground points, such as [[4, 3], [9, 3]]");
const field_type waypoint_list_type = {.kind = FIELD_LIST,
                                       .size = sizeof(waypoint_list),
                                       .item_type = &ground_point_type,
                                       .syntax = "a list of ground points, such as [[4, 3], [9, 3]]",
                                       .keyword = "tour",
                                       .name_description = "the name of a polyline"};
static const field_type tile_selector_type = {.kind = FIELD_INTEGER, .size = sizeof(int), .name_description = "a name"};
COLLECTION_TYPE(tile_selector_list, FIELD_LIST, tile_selector, "a list of integers and names");
COLLECTION_TYPE(layer_list, FIELD_LIST, utf8_string, "a list of names", .name_description = "one name");
COLLECTION_TYPE(marker_map, FIELD_MAP, ground_point, "an object with a ground point for each name", OR_LAYER);
COLLECTION_TYPE(file_map, FIELD_MAP, file_name_value, "an object with a file for each name");
COLLECTION_TYPE(site_list, FIELD_LIST, vec3_value, "a list of [x, y, z]");
COLLECTION_TYPE(profile_list, FIELD_LIST, profile_point, "a list of [radius, height]");
COLLECTION_TYPE(pixel_rect_list, FIELD_LIST, pixel_rect, "a list of [x, y, width, height]");
COLLECTION_TYPE(rect_list, FIELD_LIST, cell_rect, "a list of [x, z, width, height]", OR_LAYER);

SECTION_TYPE(light_spec, LIGHT_FIELDS, .accepts_bool = true);
SECTION_TYPE(scatter_spec, SCATTER_FIELDS, );

static const field_type part_type; /* Parts are in prefabs, and share their table. */
COLLECTION_TYPE(part_list, FIELD_LIST, part, "a list of parts");
SECTION_TYPE(object_spec, OBJECT_FIELDS, .role = ROLE_OBJECT);
static const field_type part_type = {OBJECT_TYPE_MEMBERS(object_spec), .role = ROLE_PART};
static const field_type legend_entry_type = {OBJECT_TYPE_MEMBERS(object_spec), .role = ROLE_LEGEND};
static const field_type prefab_type = {OBJECT_TYPE_MEMBERS(object_spec), .role = ROLE_PREFAB};
COLLECTION_TYPE(object_list, FIELD_LIST, object_spec, "a list of objects");
COLLECTION_TYPE(legend_map, FIELD_MAP, legend_entry, "an object with a key for each character");
COLLECTION_TYPE(entity_map, FIELD_MAP, legend_entry, "an object with a key for each class");
COLLECTION_TYPE(prefab_map, FIELD_MAP, prefab, "an object with a key for each prefab");

SECTION_TYPE(generate_spec, GENERATE_FIELDS, );
SECTION_TYPE(door_spec, DOOR_FIELDS, );
COLLECTION_TYPE(door_list, FIELD_LIST, door_spec, "a list of doors", OR_LAYER);
SECTION_TYPE(track_column_spec, TRACK_COLUMN_FIELDS, );
COLLECTION_TYPE(axis_factors, FIELD_TUPLE, fraction_value, "a number or fraction, or [x, z]",
                .shorthand = FIELD_SHORTHAND_SCALAR);
static const field_type time_origin_value_type = {.kind = FIELD_NUMBER, .size = sizeof(double), .keyword = "first"};
SECTION_TYPE(track_spec, TRACK_FIELDS, .syntax = "{\"file\": FILE, ...}");
static const field_type track_source_type = {.kind = FIELD_STRING,
                                             .size = sizeof(track_source),
                                             .is_file_name = true,
                                             .object_type = &track_spec_type,
                                             .object_offset = offsetof(track_source, options)};
SECTION_TYPE(animations_spec, ANIMATIONS_FIELDS, );
SECTION_TYPE(locomotion_spec, LOCOMOTION_FIELDS, );
SECTION_TYPE(joints_spec, JOINTS_FIELDS, );
SECTION_TYPE(observer_spec, OBSERVER_FIELDS, );
COLLECTION_TYPE(observer_list, FIELD_LIST, observer_spec, "a list of observers");
SECTION_TYPE(map_spec, MAP_FIELDS, );
SECTION_TYPE(hero_spec, HERO_FIELDS, );
SECTION_TYPE(fog_spec, FOG_FIELDS, );
SECTION_TYPE(preset_spec, PRESET_FIELDS, );
COLLECTION_TYPE(preset_map, FIELD_MAP, preset_spec, "an object with a key for each preset");
SECTION_TYPE(schedule_spec, SCHEDULE_FIELDS, );
COLLECTION_TYPE(schedule_list, FIELD_LIST, schedule_spec, "a list of changes");
SECTION_TYPE(weather_spec, WEATHER_FIELDS, );
SECTION_TYPE(shatter_spec, SHATTER_FIELDS, );
SECTION_TYPE(hit_spec, HIT_FIELDS, );
COLLECTION_TYPE(hit_list, FIELD_LIST, hit_spec, "a list of hits");
SECTION_TYPE(keyframe_spec, KEYFRAME_FIELDS, );
COLLECTION_TYPE(keyframe_list, FIELD_LIST, keyframe_spec, "a list of keyframes");
SECTION_TYPE(camera_spec, CAMERA_FIELDS, );
SECTION_TYPE(slow_motion_spec, SLOW_MOTION_FIELDS, );
COLLECTION_TYPE(slow_motion_list, FIELD_LIST, slow_motion_spec, "a list of spans");
SECTION_TYPE(hud_spec, HUD_FIELDS, .accepts_bool = true);
SECTION_TYPE(golden_spec, GOLDEN_FIELDS, .accepts_bool = true, .keyword = "state");
SECTION_TYPE(event_spec, EVENT_FIELDS, );
COLLECTION_TYPE(event_list, FIELD_LIST, event_spec, "a list of events");
SECTION_TYPE(door_trigger_spec, DOOR_TRIGGER_FIELDS, .syntax = "{\"opened\": DOOR}");
static const field_type deadline_spec_type = {.kind = FIELD_NUMBER,
                                              .size = sizeof(deadline_spec),
                                              .object_type = &door_trigger_spec_type,
                                              .object_offset = offsetof(deadline_spec, door)};
SECTION_TYPE(expect_spec, EXPECT_FIELDS, );
COLLECTION_TYPE(expect_list, FIELD_LIST, expect_spec, "a list of checks");
COLLECTION_TYPE(value_list, FIELD_LIST, raw_json, "a list of values");
COLLECTION_TYPE(variant_map, FIELD_MAP, value_list, "an object with a list of values for each path");

FIELD_TABLE(scenario_spec, SCENARIO_FIELDS);
const field_type scenario_spec_type = {OBJECT_TYPE_MEMBERS(scenario_spec)};
