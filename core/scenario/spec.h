/* The scenario format: every field, declared once. See field_table.h for the columns. */
#pragma once

#include "core/base/compare_limits.h"
#include "core/fog/room_fog.h"
#include "core/frame/frame.h"
#include "core/json/field_table.h"
#include "core/map/route.h"
#include "core/math/pixel_rect_list.h"
#include "core/math/vec3d.h"
#include "core/shatter/hit_particles.h"
#include "core/weather/sun.h"
#include "core/weather/weather.h"

constexpr int SCENARIO_VERSION = 1;
constexpr int MAX_FRAMES = 999'999;
constexpr int MAX_IMAGE_DIMENSION = 8192;
constexpr int MAX_ROOMS = 10'000;
constexpr int MAX_OBSERVERS = 10'000;
constexpr int MAX_TEAMS = 256;
constexpr double MIN_DT = 0.001; /* Seconds. */
constexpr double MAX_DT = 0.25;
constexpr double MIN_KEYFRAME_INTERVAL = 1e-6;

#define RANGE(minimum, maximum) .min = (minimum), .max = (maximum)
#define COORDINATE_RANGE RANGE(-100000, 100000)
#define ANGLE_RANGE RANGE(-36000, 36000)
#define TIME_RANGE RANGE(0, 250000)
#define PIECE_COUNT_RANGE RANGE(SHATTER_MIN_PIECES, SHATTER_MAX_PIECES)
#define MUTABLE .is_mutable = true

typedef const char *utf8_string;
typedef const char *file_name_value; /* A path, relative to the file that contains it. */
typedef const char *raw_json;        /* Any JSON value, as compact text. */
typedef double fraction_value;
typedef vec3s linear_rgb;
typedef double lifetime_value; /* Seconds, or null for infinity. */
typedef double instant_rate;   /* Per second, or null for infinity. */
typedef double area_fraction;  /* From 0 to 1, or a boolean. */
typedef double duration_value; /* Seconds, or "route". */
typedef int clip_reference;    /* An index, or a name. */
typedef vec3d vec3_value;
typedef vec3_value position_value; /* [x, y, z], or [x, z] on the ground. */
typedef vec3_value scale_value;    /* [x, y, z], or one uniform factor. */
typedef struct {
    int width, height;
} image_size;

typedef struct {
    double min, max;
} number_range;

typedef FIELD_LIST_OF(utf8_string) string_list;
typedef FIELD_LIST_OF(linear_rgb) color_list;
typedef FIELD_LIST_OF(double) time_list;
typedef FIELD_LIST_OF(ground_point) point_list;
typedef FIELD_LIST_OF(int) tile_selector_list; /* Integers and names. */
typedef string_list layer_list;                /* Or one name. */
typedef point_list waypoint_list;              /* Points, "tour", or the name of a polyline. */
typedef point_list marker_map;
typedef cell_rect cell_region; /* A rectangle, or the name of an area. */
typedef string_list file_map;
typedef image_size cell_extent; /* [width, height], or one number. */
typedef FIELD_LIST_OF(vec3_value) site_list;
typedef FIELD_LIST_OF(profile_point) profile_list;
typedef FIELD_LIST_OF(cell_rect) rect_list;

static inline vec3s vec3_value_to_vec3s(vec3_value value) {
    return vec3_make(value.x, value.y, value.z);
}

/* clang-format off */
#define LIGHT_FIELDS(X, S) \
    X(S, enabled, bool, "true", "Whether the light is on.") \
    X(S, color, linear_rgb, "\"#ffa050\"", "The color of the light.") \
    X(S, intensity, double, "9", "The intensity of the light at a distance of 1 m.", RANGE(0, 10000)) \
    X(S, range, double, "11", "The distance in meters at which the light falls to zero.", RANGE(0.1, 256)) \
    X(S, decay, double, "1.4", "The exponent of the light's falloff with distance.", RANGE(0, 4)) \
    X(S, height, double, "1.1", "The height of the light in meters above the base of its carrier.", RANGE(0, 1000)) \
    X(S, flicker, double, "1", "The amount of flicker, from 0 (steady) to 1 (a torch).", RANGE(0, 1)) \
    X(S, flame, double, "0.3", "The height of the light's flame in meters; 0 for no flame.", RANGE(0, 100)) \
    X(S, by_weather, bool, "false", "Whether the light's intensity is scaled by the fraction of the weather that is not clear.")
typedef struct { FIELD_MEMBERS(light_spec, LIGHT_FIELDS) } light_spec;

#define SCATTER_FIELDS(X, S) \
    X(S, count, int, nullptr, "The number of instances. An instance that finds no free position is omitted.", RANGE(0, 100000), .is_required = true) \
    X(S, radius, number_range, nullptr, "The inner and outer radius of a ring around the object's position, in which instances are placed at random.", RANGE(0, 10000)) \
    X(S, area, ground_point, nullptr, "Instead of `radius`: the size of a rectangle in which instances are placed at random.", RANGE(0, 10000)) \
    X(S, path, point_list, nullptr, "Instead of `radius`: points, relative to the object's position, along which instances are evenly spaced.", RANGE(-10000, 10000)) \
    X(S, gap, double, nullptr, "The minimum distance in meters from an instance's center to other instances and to earlier objects.", RANGE(0, 1000)) \
    X(S, scale, number_range, "[1, 1]", "The minimum and maximum scale factor of an instance.", RANGE(0.001, 1000)) \
    X(S, turn, double, "360", "The range in degrees over which the yaw of the instances varies.", RANGE(0, 360)) \
    X(S, colors, color_list, nullptr, "The colors from which each instance gets one at random.")
typedef struct { FIELD_MEMBERS(scatter_spec, SCATTER_FIELDS) } scatter_spec;

/* Objects, the entries of a legend, prefabs and their parts share one table. */
enum : unsigned { ROLE_OBJECT = 1, ROLE_LEGEND = 2, ROLE_PART = 4, ROLE_PREFAB = 8, ROLE_POSITIONED = ROLE_OBJECT | ROLE_LEGEND | ROLE_PART };
typedef struct object_spec object_spec;
typedef FIELD_LIST_OF(object_spec) object_list;
typedef object_list part_list, legend_map, entity_map, prefab_map;

typedef enum { BREAK_BEHAVIOR_REMOVE, BREAK_BEHAVIOR_FRACTURE, BREAK_BEHAVIOR_PERSIST } break_behavior;

typedef enum { ORIGIN_BASE, ORIGIN_MODEL } model_origin;
typedef enum { TERRAIN_NONE, TERRAIN_FLOOR, TERRAIN_WALL } terrain_kind;

#define BREAKABLE_ROLES .role_mask = ROLE_OBJECT | ROLE_LEGEND | ROLE_PREFAB
#define BREAK_FIELDS(X, S) \
    X(S, breakable, bool, "false", "Whether a hit breaks the object.", BREAKABLE_ROLES) \
    X(S, inner_color, linear_rgb, nullptr, "The color of the object's cut faces; by default a lighter tint of its surface.", BREAKABLE_ROLES) \
    X(S, inner_texture, scene_texture, nullptr, "A built-in pattern, or a PNG or JPEG file that repeats every meter, for the object's cut faces; by default that of its `material`.", BREAKABLE_ROLES) \
    X(S, material, shatter_material, nullptr, "What the object is made of: stone raises dust, and metal throws sparks. By default it is inferred from `metalness`, `texture` and `surface`.", BREAKABLE_ROLES) \
    X(S, fracture, fracture_kind, nullptr, "The shape of the object's pieces; by default splinters for wood, shards for glass, and otherwise chunks.", BREAKABLE_ROLES) \
    X(S, grain, vec3_value, nullptr, "The direction of splinters, before the object's rotation; by default that of its texture's boards, or its longest axis.", RANGE(-10000, 10000), BREAKABLE_ROLES) \
    X(S, hollow, bool, "false", "Whether a box breaks as six walls, or a lathe as an open vessel.", BREAKABLE_ROLES) \
    X(S, thickness, double, nullptr, "The thickness in meters, after scaling, that every open surface of a model gets when it breaks. By default holes are capped, and sheets get 1% of the model's diagonal.", RANGE(0.0001, 100), BREAKABLE_ROLES) \
    X(S, strength, double, nullptr, "The speed in meters per second of a fall or a collision that breaks the object; by default none does.", RANGE(0.01, 10000), BREAKABLE_ROLES) \
    X(S, hit_radius, double, nullptr, "The radius in meters, before scaling, within which a swing hits the object; by default half its width.", RANGE(0.001, 1000), BREAKABLE_ROLES)

#define MATERIAL_FIELDS(X, S) \
    X(S, color, linear_rgb, "\"#b0aca4\"", "The surface color. In a prefab, it applies to the parts that have no color.") \
    X(S, texture, scene_texture, "\"none\"", "A built-in pattern that modulates the color, or a PNG or JPEG file.") \
    X(S, roughness, double, "0.8", "The surface roughness, from 0 (polished) to 1 (matt).", RANGE(0, 1)) \
    X(S, metalness, double, "0", "The surface metalness, from 0 (paint or stone) to 1 (bare metal).", RANGE(0, 1)) \
    X(S, glow, double, "0", "The light that the surface emits, as a multiple of its color.", RANGE(0, 100)) \
    X(S, surface, scene_surface, "\"plain\"", "The surface type, which determines how the weather affects it.")

#define CLIP_RANGE RANGE(0, 999999)
#define HIDE_NODES_FIELD(X, S, ...) \
    X(S, hide_nodes, string_list, nullptr, "The names of nodes of `model` that are removed, with their descendants.", __VA_ARGS__)

#define OBJECT_FIELDS(X, S) \
    X(S, id, utf8_string, nullptr, "The object's id; by default shape#index.", .role_mask = ROLE_OBJECT) \
    X(S, shape, utf8_string, nullptr, "The name of a primitive or a prefab.", .role_mask = ROLE_POSITIONED) \
    X(S, model, file_name_value, nullptr, "Instead of `shape`: a glTF, GLB or OBJ file.", .role_mask = ROLE_POSITIONED) \
    X(S, origin, model_origin, "\"base\"", "The point of a `model` that is at `position`, and about which it rotates and scales: the center of its base, or the origin of its file.", .role_mask = ROLE_POSITIONED) \
    X(S, animation, clip_reference, nullptr, "The name or index of the clip of `model` that the object loops.", CLIP_RANGE, .role_mask = ROLE_POSITIONED) \
    HIDE_NODES_FIELD(X, S, .role_mask = ROLE_POSITIONED) \
    X(S, position, position_value, "[0, 0]", "The position of the center of the object's base. In a legend, it is relative to the cell's center.", COORDINATE_RANGE, .role_mask = ROLE_POSITIONED) \
    X(S, yaw, double, "0", "The rotation in degrees from +x toward -z.", ANGLE_RANGE, .role_mask = ROLE_POSITIONED) \
    X(S, pitch, double, "0", "The rotation in degrees, about the base, that raises the object's +x axis.", ANGLE_RANGE, .role_mask = ROLE_POSITIONED) \
    X(S, roll, double, "0", "The rotation in degrees, about the base, that tilts the object's top toward +z.", ANGLE_RANGE, .role_mask = ROLE_POSITIONED) \
    X(S, scale, scale_value, "1", "The object's scale factor.", RANGE(0.001, 1000), .role_mask = ROLE_POSITIONED) \
    X(S, size, vec3_value, "[1, 1, 1]", "The object's extent in meters. An instance of a prefab can have one only if the prefab does.", RANGE(0, 10000)) \
    X(S, profile, profile_list, nullptr, "The profile of a lathe, from bottom to top.", RANGE(-1000, 1000), .role_mask = ROLE_POSITIONED) \
    X(S, sides, int, nullptr, "The number of flat sides of a round primitive; by default it is smooth.", RANGE(3, 256), .role_mask = ROLE_POSITIONED) \
    MATERIAL_FIELDS(X, S) \
    X(S, light, light_spec, nullptr, "A point light attached to the object.", .role_mask = ROLE_POSITIONED) \
    X(S, scatter, scatter_spec, nullptr, "Replaces the object with instances at positions that depend on the seed.", .role_mask = ROLE_OBJECT) \
    BREAK_FIELDS(X, S) \
    X(S, pieces, int, nullptr, "The number of pieces that the object breaks into; by default `shatter.pieces`.", PIECE_COUNT_RANGE, .role_mask = ROLE_OBJECT | ROLE_LEGEND) \
    X(S, sites, site_list, nullptr, "Instead of `pieces`: the Voronoi site of each piece, relative to the center of the object's base.", RANGE(-10000, 10000), .role_mask = ROLE_OBJECT | ROLE_LEGEND) \
    X(S, on_break, break_behavior, "\"vanishes\"", "What happens to the part when its prefab breaks. If no part has `breaks`, all those without this key break.", .role_mask = ROLE_PART) \
    X(S, dynamic, bool, nullptr, "true: the object is a rigid body from the start. false: it never moves. By default it falls when the breakable or falling objects that support it break or fall.", .role_mask = ROLE_OBJECT | ROLE_LEGEND) \
    X(S, blocks_sight, bool, "false", "Whether the fog treats the cells under the object as walls, except where it is broken.", .role_mask = ROLE_OBJECT | ROLE_LEGEND) \
    X(S, ground, scene_ground, "true", "The ground type of the cells that have this character.", .role_mask = ROLE_LEGEND) \
    X(S, obstacle, bool, "false", "Whether the cells that have this character block walking, as `map.obstacles` do.", .role_mask = ROLE_LEGEND) \
    X(S, terrain, terrain_kind, nullptr, "Makes the cells walls or floor, which the entry's `shape` or `model` replaces in the image. By default # is a wall, and . with a `model` is floor.", .role_mask = ROLE_LEGEND) \
    X(S, faces, part_list, nullptr, "The parts of a wall that are placed at the middle of each side that borders on floor, with their +z toward it.", .role_mask = ROLE_LEGEND) \
    X(S, corners, part_list, nullptr, "The parts of a wall that are placed at each inner and outer corner.", .role_mask = ROLE_LEGEND) \
    X(S, parts, part_list, nullptr, "The shapes that make up the prefab.", .role_mask = ROLE_PREFAB, .is_required = true)
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the members are in the order of the reference. */
struct object_spec { FIELD_MEMBERS(object_spec, OBJECT_FIELDS) };

#define GENERATE_FIELDS(X, S) \
    X(S, rooms, int, "60", "The number of rooms to generate.", RANGE(1, MAX_ROOMS)) \
    X(S, size, image_size, "[200, 150]", "The size of the generated map in cells.", RANGE(5, MAP_MAX_DIMENSION))
typedef struct { FIELD_MEMBERS(generate_spec, GENERATE_FIELDS) } generate_spec;

#define DOOR_FIELDS(X, S) \
    X(S, id, utf8_string, nullptr, "The door's id; by default door#index.") \
    X(S, cell, grid_cell, nullptr, "The door's cell. For a wide door, it is the end toward -x or -z.", COORDINATE_RANGE, .is_required = true) \
    X(S, size, cell_extent, "1", "The number of cells that the door spans from wall to wall.", RANGE(1, 64)) \
    X(S, open, bool, "false", "Whether the door is initially open.") \
    X(S, opens_within, double, nullptr, "The door opens when the hero is within this distance of the center of one of its cells.", RANGE(0, 1000))
typedef struct { FIELD_MEMBERS(door_spec, DOOR_FIELDS) } door_spec;
typedef FIELD_LIST_OF(door_spec) door_list;

#define MAP_FIELDS(X, S) \
    X(S, rows, string_list, nullptr, "The map as strings of equal length, in which # is wall and . is floor.") \
    X(S, file, file_name_value, nullptr, "Instead of `rows`: a Tiled, LDtk or Moving AI file.") \
    X(S, walls, layer_list, nullptr, "The tile layers, object layers, groups or object classes of `file` that are walls; by default the layer named Walls, or an only layer that is not the ground.") \
    X(S, wall_values, tile_selector_list, nullptr, "The tiles of `walls` that are walls, as tile ids or classes, or as IntGrid values or their names; by default all of them.", RANGE(0, 268435455)) \
    X(S, wall_property, utf8_string, nullptr, "A property of Tiled's tiles. Those for which it is true are walls: in `walls`, or by default in any layer.") \
    X(S, obstacles, layer_list, nullptr, "The layers, groups or object classes of `file` that block walking but not sight.") \
    X(S, obstacle_values, tile_selector_list, nullptr, "The tiles that are obstacles, given as in `wall_values`.", RANGE(0, 268435455)) \
    X(S, obstacle_property, utf8_string, nullptr, "A property of Tiled's tiles. Those for which it is true are obstacles: in `obstacles`, or by default in any layer.") \
    X(S, entities, entity_map, nullptr, "The object that is placed at each object or tile of a class in `file`.") \
    X(S, art, bool, "true", "Whether the tile art of `file` is drawn on the floor and the tops of the walls.") \
    X(S, plan, bool, nullptr, "Whether the top view draws the map as an unlit plan; by default it does for a `file`, unless there is weather.") \
    X(S, level, utf8_string, nullptr, "The level to load from an LDtk project that has several.") \
    X(S, generate, generate_spec, nullptr, "Instead of `rows`: rooms and corridors generated from the seed.") \
    X(S, legend, legend_map, nullptr, "The object, ground, wall or floor that each character in `rows` stands for. With `file` or `generate`, it has only # and `.`.") \
    X(S, rooms, rect_list, nullptr, "The floor rectangle of each room.", COORDINATE_RANGE) \
    X(S, doors, door_list, nullptr, "The map's doors. A closed door blocks sight, light and debris, but never the hero.") \
    X(S, markers, marker_map, nullptr, "Named positions that the minimap shows.", COORDINATE_RANGE) \
    X(S, wall_height, double, "1.25", "The height of the walls in meters. If the legend gives # a model, the default is the height of that.", RANGE(0.01, 100)) \
    X(S, ground, scene_ground, "true", "The ground type of the floor; by default the scenario's `ground`.")
typedef struct { FIELD_MEMBERS(map_spec, MAP_FIELDS) } map_spec;

#define TRACK_COLUMN_FIELDS(X, S) \
    X(S, t, utf8_string, "\"t\"", "The name of the column of times.") \
    X(S, x, utf8_string, "\"x\"", "The name of the column of positions along the map's rows.") \
    X(S, z, utf8_string, "\"z\"", "The name of the column of positions down the map, which is y in a 2D game.") \
    X(S, facing, utf8_string, nullptr, "The name of the column of directions; by default `facing`, if the file has it.")
typedef struct { FIELD_MEMBERS(track_column_spec, TRACK_COLUMN_FIELDS) } track_column_spec;

typedef ground_point axis_factors; /* [x, z], or one factor for both. */
typedef double time_origin_value;  /* A number, or "first". */
#define TRACK_FIELDS(X, S) \
    X(S, file, file_name_value, nullptr, "The CSV file.", .is_required = true) \
    X(S, columns, track_column_spec, nullptr, "The names of the file's columns. With this key, all other columns are ignored.") \
    X(S, scale, axis_factors, "1", "The cells per unit of x and z, such as \"1/16\" for pixels on tiles of 16. A negative factor reverses its axis.", RANGE(-10000, 10000)) \
    X(S, offset, ground_point, "[0, 0]", "The cells that are added after `scale`: [-0.5, -0.5] for pixels from the corner of the map.", RANGE(-1e9, 1e9)) \
    X(S, time_scale, fraction_value, "1", "The seconds per unit of t, such as 0.001 for milliseconds or \"1/60\" for ticks.", RANGE(1e-9, 3600)) \
    X(S, time_origin, time_origin_value, "0", "The value of t at which the scenario starts, or \"first\" for that of the first row.", RANGE(-1e19, 1e19)) \
    X(S, facing_scale, fraction_value, "1", "The degrees per unit of facing: -1 for clockwise degrees, and 57.29578 for radians.", RANGE(-360, 360)) \
    X(S, facing_offset, double, "0", "The degrees that are added after `facing_scale`: 90 if a facing of 0 is up the map.", ANGLE_RANGE)
typedef struct { FIELD_MEMBERS(track_spec, TRACK_FIELDS) } track_spec;
typedef struct { utf8_string file; track_spec options; } track_source; /* `file` applies unless `options.is_present`. */

#define ACTOR_FIELDS(X, S) \
    X(S, path, waypoint_list, nullptr, "The actor's waypoints. An observer needs this or `track`; without either, the hero stands on the first floor cell.", COORDINATE_RANGE) \
    X(S, track, track_source, nullptr, "Instead of `path`: recorded play, as a CSV file of t, x, z and facing, or with other columns and units.") \
    X(S, route, route_kind, "\"grid\"", "The method by which waypoints are joined.") \
    X(S, loop, bool, "false", "Whether the actor returns to the first waypoint and repeats the path.")

#define LOCOMOTION_FIELDS(X, S) \
    X(S, idle, clip_reference, nullptr, "The clip that loops while the actor stands; by default one with a name such as Idle.", CLIP_RANGE) \
    X(S, walk, clip_reference, nullptr, "The clip whose stride is matched to the actor's speed; by default one with a name such as Walk or Run.", CLIP_RANGE)
typedef struct { FIELD_MEMBERS(locomotion_spec, LOCOMOTION_FIELDS) } locomotion_spec;

#define ANIMATIONS_FIELDS(X, S) \
    LOCOMOTION_FIELDS(X, S) \
    X(S, swing, clip_reference, nullptr, "The clip whose slash is timed to the hit of a swing; by default one with a name such as Slash or Attack.", CLIP_RANGE)
typedef struct { FIELD_MEMBERS(animations_spec, ANIMATIONS_FIELDS) } animations_spec;

#define JOINTS_FIELDS(X, S) \
    X(S, torch, utf8_string, nullptr, "The name of the node that carries the torch; by default the left hand.") \
    X(S, sword, utf8_string, nullptr, "The name of the node that carries the sword; by default the right hand.")
typedef struct { FIELD_MEMBERS(joints_spec, JOINTS_FIELDS) } joints_spec;

#define HERO_FIELDS(X, S) \
    ACTOR_FIELDS(X, S) \
    X(S, speed, double, "2.4", "The hero's speed in meters per second.", RANGE(0, 1000), MUTABLE) \
    X(S, team, utf8_string, "\"hero\"", "The name of the hero's team.") \
    X(S, facing, double, "0", "The direction of a stationary hero, in degrees from +x toward -z.", ANGLE_RANGE) \
    X(S, turn_rate, double, "10", "The rate per second at which the hero's facing approaches the direction of travel.", RANGE(0.01, 1000)) \
    X(S, torch, light_spec, nullptr, "The light in the hero's left hand; by default it is on in a dungeon.") \
    X(S, model, file_name_value, nullptr, "A glTF, GLB or OBJ file that replaces the built-in knight.") \
    X(S, animations, animations_spec, nullptr, "The clips of `model`, each as a name or an index.") \
    X(S, joints, joints_spec, nullptr, "The nodes of `model` that carry the torch and the sword.") \
    HIDE_NODES_FIELD(X, S, ) \
    X(S, scale, double, "1", "The hero's scale factor. The knight is 1.65 m tall.", RANGE(0.001, 20)) \
    X(S, color, linear_rgb, "\"#3566b0\"", "The color of the hero's tunic and shield.")
typedef struct { FIELD_MEMBERS(hero_spec, HERO_FIELDS) } hero_spec;

#define OBSERVER_FIELDS(X, S) \
    X(S, id, utf8_string, nullptr, "The observer's id; by default observer#index.") \
    ACTOR_FIELDS(X, S) \
    X(S, speed, double, "2.4", "The observer's speed in meters per second.", RANGE(0, 1000)) \
    X(S, radius, double, nullptr, "The observer's sight radius in cells; by default `fog.radius`.", RANGE(0, VISIBILITY_MAX_RADIUS)) \
    X(S, team, utf8_string, nullptr, "The name of the observer's team, whose members share one fog; by default the hero's.") \
    X(S, facing, double, "0", "The direction of a stationary observer, in degrees from +x toward -z. One that moves faces its direction of travel.", ANGLE_RANGE) \
    X(S, turn_rate, double, "10", "The rate per second at which the observer's facing approaches the direction of travel.", RANGE(0.01, 1000)) \
    X(S, half_angle, double, "180", "The angle to each side of its facing within which the observer sees, in degrees.", RANGE(0, VIEWER_MAX_HALF_ANGLE)) \
    X(S, from, double, "0", "The time in seconds at which the observer appears and starts to move.", TIME_RANGE) \
    X(S, until, double, nullptr, "The time in seconds at which the observer disappears.", TIME_RANGE) \
    X(S, shape, utf8_string, nullptr, "The observer's shape; by default `guard` if it has a `half_angle` or another team than the hero's, `scout` if it moves, and otherwise `flare`.") \
    X(S, model, file_name_value, nullptr, "Instead of `shape`: a glTF, GLB or OBJ file.") \
    X(S, animations, locomotion_spec, nullptr, "The clips of `model`, each as a name or an index.") \
    HIDE_NODES_FIELD(X, S, ) \
    X(S, scale, double, "1", "The observer's scale factor.", RANGE(0.001, 1000)) \
    X(S, color, linear_rgb, nullptr, "The observer's color.")
typedef struct { FIELD_MEMBERS(observer_spec, OBSERVER_FIELDS) } observer_spec;
typedef FIELD_LIST_OF(observer_spec) observer_list;

typedef enum { FOG_MODE_GRID, FOG_MODE_ROOMS } fog_mode;

#define RULE_FIELD(X, S, name, value, minimum, maximum, help) X(S, name, double, #value, help, RANGE(minimum, maximum), MUTABLE)
#define FOG_FIELDS(X, S) \
    X(S, enabled, bool, "true", "Whether fog of war is on.", MUTABLE) \
    X(S, mode, fog_mode, "\"grid\"", "The fog algorithm. `radius`, `edge_width` and `rays` apply only to grid, and the keys from `near_radius` to `memory` only to rooms.") \
    FOG_RULES(RULE_FIELD, X, S) \
    X(S, rays, bool, "false", "grid: whether the hero's visibility polygon is drawn on the ground.", MUTABLE) \
    ROOM_FOG_RULES(RULE_FIELD, X, S) \
    X(S, occlusion, bool, "true", "rooms: whether walls block sight in a corridor.", MUTABLE) \
    X(S, memory, bool, "false", "rooms: whether explored cells stay explored, as in grid fog.", MUTABLE) \
    X(S, team, utf8_string, nullptr, "The team whose fog is drawn; by default the hero's, or else the first observer's.") \
    X(S, cones, bool, "true", "Whether the view cone of each drawn observer that has a `half_angle` is drawn on the ground.", MUTABLE) \
    X(S, seen_from, cell_region, nullptr, "A region: the floor from which the hero would see it is tinted. `--seen-from` sets this.", COORDINATE_RANGE) \
    X(S, minimap, minimap_mode, "true", "Whether the minimap is shown, and its size.", MUTABLE) \
    X(S, memory_saturation, double, "0.3", "The fraction of their saturation that explored cells keep.", RANGE(0, 1), MUTABLE) \
    X(S, memory_tint, vec3_value, "[0.62, 0.72, 1]", "The factors on the red, green and blue of explored cells.", RANGE(0, 10), MUTABLE) \
    X(S, memory_gain, double, "1.15", "The factor on the brightness of explored cells.", RANGE(0, 10), MUTABLE) \
    X(S, memory_lift, vec3_value, "[0.01, 0.012, 0.022]", "The linear RGB light added to explored cells.", RANGE(0, 1), MUTABLE)
typedef struct { FIELD_MEMBERS(fog_spec, FOG_FIELDS) } fog_spec;

#define PRESET_WEATHER_VALUES(X, S) \
    X(S, sun, double, nullptr, "The intensity of the sun.", RANGE(0, 100), MUTABLE) \
    X(S, ambient, double, nullptr, "The intensity of the ambient sky light.", RANGE(0, 100), MUTABLE) \
    X(S, sky, linear_rgb, nullptr, "The color of the sky overhead.", MUTABLE) \
    X(S, horizon, linear_rgb, nullptr, "The color of the horizon and of distance fog.", MUTABLE) \
    X(S, fog_density, double, nullptr, "The density of distance fog, per meter.", RANGE(0, 10), MUTABLE) \
    X(S, rain, double, nullptr, "The intensity of rain.", RANGE(0, 1), MUTABLE) \
    X(S, snow, double, nullptr, "The intensity of snowfall.", RANGE(0, 1), MUTABLE) \
    X(S, lightning, double, nullptr, "The storm intensity, which triggers lightning above `weather.lightning_over`.", RANGE(0, 1), MUTABLE) \
    X(S, wind, ground_point, nullptr, "The wind velocity in meters per second, which carries rain and snow.", RANGE(-200, 200), MUTABLE)
#define PRESET_SUN_VALUES(X, S) \
    X(S, sun_elevation, double, nullptr, "The angle in degrees of the sun or the moon above the horizon, outdoors. At or below the horizon it lights only the sky.", RANGE(-90, 90), MUTABLE) \
    X(S, sun_azimuth, double, nullptr, "The direction toward the sun or the moon outdoors, in degrees from +x toward -z.", ANGLE_RANGE, MUTABLE) \
    X(S, sun_color, linear_rgb, nullptr, "The color of the light of the sun or the moon, outdoors.", MUTABLE)
#define PRESET_VALUES(X, S) PRESET_WEATHER_VALUES(X, S) PRESET_SUN_VALUES(X, S)
#define PRESET_FIELDS(X, S) \
    X(S, like, utf8_string, nullptr, "The preset from which omitted values are inherited; by default the built-in one of the same name, or clear. A preset named dusk or night inherits from clear unless it has `like` or a `sun_` key.") \
    PRESET_VALUES(X, S)
typedef struct { FIELD_MEMBERS(preset_spec, PRESET_FIELDS) } preset_spec;
typedef FIELD_LIST_OF(preset_spec) preset_map;

#define SCHEDULE_FIELDS(X, S) \
    X(S, at, double, "0", "The time in seconds at which the preset begins.", TIME_RANGE) \
    X(S, preset, utf8_string, nullptr, "The name of a preset: clear, rain, snow, fog, dusk, night, or a key of `presets`.", .is_required = true)
typedef struct { FIELD_MEMBERS(schedule_spec, SCHEDULE_FIELDS) } schedule_spec;
typedef FIELD_LIST_OF(schedule_spec) schedule_list;

#define WEATHER_FIELDS(X, S) \
    X(S, enabled, bool, "true", "Whether weather is on.", MUTABLE) \
    X(S, schedule, schedule_list, nullptr, "The times at which presets begin. The weather is clear before the first.") \
    X(S, repeat, double, nullptr, "The period in seconds with which the schedule repeats.", RANGE(MIN_DT, 250000), MUTABLE) \
    X(S, presets, preset_map, nullptr, "Overrides of the built-in presets, and custom presets.", MUTABLE) \
    X(S, dry_rate, instant_rate, "null", "The wetness that the ground loses per second; puddles dry at a third of it. With null, wetness follows the rain without delay.", RANGE(0, WEATHER_MAX_DRY_RATE), MUTABLE) \
    X(S, puddles, area_fraction, "false", "The fraction of level ground on which puddles form in full rain; true is 0.25.", RANGE(0, 1), MUTABLE) \
    X(S, footprints, bool, "true", "Whether the hero leaves footprints in snow.", MUTABLE) \
    X(S, footprint_fill_rate, double, "0.08", "The fraction of a footprint's depth that full snowfall fills per second.", RANGE(0, 1000), MUTABLE) \
    WEATHER_RULES(RULE_FIELD, X, S) \
    WEATHER_RENDER_PARAMS(RULE_FIELD, X, S)
typedef struct {
    FIELD_MEMBERS(weather_spec, WEATHER_FIELDS)
    preset_spec resolved_presets[WEATHER_MAX_PRESETS]; /* Every preset, with its omitted values inherited. */
} weather_spec;

#define SHATTER_FIELDS(X, S) \
    X(S, enabled, bool, "true", "Whether hits break objects.", MUTABLE) \
    X(S, physics, shatter_physics, "\"rigid\"", "rigid: pieces collide with everything, and objects fall. simple: pieces collide only with the floor, walls and closed doors, which is much faster.") \
    X(S, pieces, int, "12", "The default number of pieces that an object breaks into.", PIECE_COUNT_RANGE, MUTABLE) \
    X(S, highlight_inner, bool, "false", "Whether cut faces glow.", MUTABLE) \
    X(S, lifetime, lifetime_value, "3", "The time in seconds until debris sinks; null keeps it indefinitely.", TIME_RANGE, MUTABLE) \
    SHATTER_RULES(RULE_FIELD, X, S)
typedef struct { FIELD_MEMBERS(shatter_spec, SHATTER_FIELDS) } shatter_spec;

#define TIMING_FIELDS(X, S) \
    X(S, at, double, nullptr, "The time in seconds of the first occurrence.", TIME_RANGE, .is_required = true) \
    X(S, every, double, nullptr, "The period in seconds between occurrences; by default there is only one.", RANGE(MIN_DT, 250000))

#define HIT_FIELDS(X, S) \
    TIMING_FIELDS(X, S) \
    X(S, target, utf8_string, nullptr, "The id of the object that is hit. A hit with a `point` and a `radius` needs none, and then reaches every object.") \
    X(S, point, vec3_value, nullptr, "The position at which the hit lands, in world coordinates.", COORDINATE_RANGE) \
    X(S, radius, double, nullptr, "The distance in meters from `point` within which pieces come loose, or break again; by default the entire target breaks.", RANGE(0.001, 10000)) \
    X(S, from, ground_point, nullptr, "The point from which the hit comes; by default the hero's position, or -x without a hero. A hit with a `point` goes into the nearest side by default.", COORDINATE_RANGE) \
    X(S, swing, bool, "false", "Instead of `target`: whether the hero swings the sword.") \
    X(S, power, double, nullptr, "The factor on the speed of the pieces; by default `shatter.power`.", RANGE(0, 100))
typedef struct { FIELD_MEMBERS(hit_spec, HIT_FIELDS) } hit_spec;
typedef FIELD_LIST_OF(hit_spec) hit_list;

typedef enum { CAMERA_FOLLOW, CAMERA_ORBIT, CAMERA_FIXED, CAMERA_TOP } camera_mode;

typedef enum { EASE_SMOOTH, EASE_IN_OUT, EASE_LINEAR, EASE_CUT } keyframe_ease;

#define FOV_RANGE RANGE(1, 150)
#define KEYFRAME_FIELDS(X, S) \
    X(S, at, double, nullptr, "The time in seconds at which the camera has the keyframe's values.", TIME_RANGE, .is_required = true) \
    X(S, position, position_value, nullptr, "The camera's position; by default that of the previous keyframe, or `camera.position`.", COORDINATE_RANGE) \
    X(S, target, position_value, nullptr, "The point that the camera looks at; by default that of the previous keyframe, or `camera.target`.", COORDINATE_RANGE) \
    X(S, fov, double, nullptr, "The field of view in degrees; by default that of the previous keyframe, or `camera.fov`.", FOV_RANGE) \
    X(S, ease, keyframe_ease, "\"smooth\"", "The motion at the keyframe. smooth: it passes through, or rests if this is an end. in_out: it rests. linear: it does not slow down or curve. cut: it jumps here.")
typedef struct { FIELD_MEMBERS(keyframe_spec, KEYFRAME_FIELDS) } keyframe_spec;
typedef FIELD_LIST_OF(keyframe_spec) keyframe_list;

#define CAMERA_FIELDS(X, S) \
    X(S, mode, camera_mode, nullptr, "The camera's behavior; by default `follow` with a hero, and otherwise `fixed`.", MUTABLE) \
    X(S, fov, double, "40", "The field of view in degrees across the shorter side of the image.", FOV_RANGE, MUTABLE) \
    X(S, exposure, double, "1", "The factor on the light that reaches the camera, before tone mapping: 2 is one stop brighter.", RANGE(0.01, 100), MUTABLE) \
    X(S, shutter, fraction_value, "0", "At high quality: the seconds for which the shutter is open, such as \"1/120\"; 0 for no motion blur.", RANGE(0, 1), MUTABLE) \
    X(S, aperture, double, "0", "At high quality: the diameter of the lens in meters, such as 0.1; 0 for no depth of field.", RANGE(0, 10), MUTABLE) \
    X(S, focus, double, nullptr, "With `aperture`: the distance in meters that is sharp; by default that of the point that the camera looks at.", RANGE(0.01, 100000), MUTABLE) \
    X(S, offset, vec3_value, "[0, 7.2, 5.7]", "follow: the camera's position relative to the hero.", RANGE(-10000, 10000), MUTABLE) \
    X(S, look_ahead, double, nullptr, "follow: the horizontal distance in meters to the point that the camera looks at; by default 0.3 m short of the hero.", RANGE(0, 10000), MUTABLE) \
    X(S, ease_rate, double, "3", "follow: the rate per second at which the camera approaches the hero.", RANGE(0.01, 1000), MUTABLE) \
    X(S, position, position_value, nullptr, "fixed: the camera's position; by default one that frames the entire scene.", COORDINATE_RANGE, MUTABLE) \
    X(S, target, position_value, nullptr, "fixed, orbit: the point that the camera looks at; by default the center of the scene.", COORDINATE_RANGE, MUTABLE) \
    X(S, keyframes, keyframe_list, nullptr, "fixed: a path for `position`, `target` and `fov`, in time order.") \
    X(S, radius, double, nullptr, "orbit: the horizontal distance in meters from the target; by default one that frames the scene.", RANGE(0.01, 100000), MUTABLE) \
    X(S, height, double, nullptr, "orbit: the camera's height in meters above the ground; by default derived from the radius.", COORDINATE_RANGE, MUTABLE) \
    X(S, start, double, "-90", "orbit: the camera's initial direction from the target, as a yaw in degrees.", ANGLE_RANGE, MUTABLE) \
    X(S, speed, double, "10", "orbit: the angular speed in degrees per second.", ANGLE_RANGE, MUTABLE)
typedef struct { FIELD_MEMBERS(camera_spec, CAMERA_FIELDS) } camera_spec;

#define SLOW_MOTION_FIELDS(X, S) \
    X(S, from, double, "0", "The time in seconds at which the span starts.", TIME_RANGE) \
    X(S, until, double, nullptr, "The time in seconds at which the span ends.", TIME_RANGE, .is_required = true) \
    X(S, speed, fraction_value, nullptr, "The playback speed: at 0.25 the span has four times as many frames.", RANGE(0.01, 1), .is_required = true) \
    X(S, ramp, double, "0", "The seconds at each end of the span over which the speed changes gradually.", TIME_RANGE)
typedef struct { FIELD_MEMBERS(slow_motion_spec, SLOW_MOTION_FIELDS) } slow_motion_spec;
typedef FIELD_LIST_OF(slow_motion_spec) slow_motion_list;

#define HUD_FIELDS(X, S) \
    X(S, enabled, bool, "true", "Whether labels and the minimap are drawn.", MUTABLE) \
    X(S, title, utf8_string, nullptr, "A caption at the top left of the image.", MUTABLE) \
    X(S, font, file_name_value, nullptr, "A TrueType or OpenType file, for scripts that the built-in font lacks.")
typedef struct { FIELD_MEMBERS(hud_spec, HUD_FIELDS) } hud_spec;

typedef enum { ACTION_CLEAR_MAP, ACTION_RESTORE, ACTION_OPEN, ACTION_CLOSE } event_action;

#define EVENT_FIELDS(X, S) \
    TIMING_FIELDS(X, S) \
    X(S, set, raw_json, nullptr, "The fields to change, as dotted paths with their new values.") \
    X(S, action, event_action, nullptr, "The action to perform.", .alias = "do") \
    X(S, target, utf8_string, nullptr, "The id of the door or object that the action applies to; by default all of them.")
typedef struct { FIELD_MEMBERS(event_spec, EVENT_FIELDS) } event_spec;
typedef FIELD_LIST_OF(event_spec) event_list;

#define LIMIT_FIELD(X, S, name, value, minimum, maximum, help) X(S, name, double, #value, help, RANGE(minimum, maximum))
#define GOLDEN_FIELDS(X, S) \
    X(S, enabled, bool, "true", "Whether images and the digest are compared.") \
    X(S, at, time_list, nullptr, "The times in seconds of the golden images; by default a quarter, half and all of `duration`.", TIME_RANGE) \
    X(S, size, image_size, nullptr, "The size of the golden images in pixels; by default the scenario's `size`.", RANGE(1, MAX_IMAGE_DIMENSION)) \
    X(S, ignore, pixel_rect_list, nullptr, "The rectangles of the golden images that are not compared, in pixels from the top left corner.", RANGE(0, MAX_IMAGE_DIMENSION)) \
    COMPARE_LIMITS(LIMIT_FIELD, X, S)
typedef struct {
    FIELD_MEMBERS(golden_spec, GOLDEN_FIELDS)
    bool is_state_only; /* The section is the keyword "state". */
} golden_spec;

typedef enum { CELL_UNKNOWN, CELL_EXPLORED, CELL_VISIBLE, CELL_HIDDEN } cell_status;
typedef enum { EXPECT_ROUTE_SCRIPTED, EXPECT_ROUTE_ANY } expect_route;

#define DOOR_TRIGGER_FIELDS(X, S) \
    X(S, opened, utf8_string, nullptr, "The id of the door whose opening ends the expectation.", .is_required = true)
typedef struct { FIELD_MEMBERS(door_trigger_spec, DOOR_TRIGGER_FIELDS) } door_trigger_spec;
typedef struct { double seconds; door_trigger_spec door; } deadline_spec; /* `seconds` applies unless `door.is_present`. */

#define EXPECT_FIELDS(X, S) \
    X(S, at, double, nullptr, "The time in seconds at which the expectation is checked.", TIME_RANGE) \
    X(S, from, double, "0", "Instead of `at`: the time in seconds from which the expectation is checked.", TIME_RANGE) \
    X(S, until, deadline_spec, nullptr, "Instead of `at`: the time in seconds, or the opening of a door, until which the expectation is checked.", TIME_RANGE) \
    X(S, value, utf8_string, nullptr, "The dotted path of a snapshot value, such as fog.visible_cells.") \
    X(S, min, double, nullptr, "The inclusive minimum of the value.", RANGE(-1e15, 1e15)) \
    X(S, max, double, nullptr, "The inclusive maximum of the value.", RANGE(-1e15, 1e15)) \
    X(S, equals, raw_json, nullptr, "The expected value.") \
    X(S, sequence, raw_json, nullptr, "The values that the path is expected to have, in order.") \
    X(S, cell, grid_cell, nullptr, "The cell whose fog state is checked.", COORDINATE_RANGE) \
    X(S, region, cell_region, nullptr, "Instead of `cell`: the area in which every cell's fog state is checked.", COORDINATE_RANGE) \
    X(S, is, cell_status, nullptr, "The expected fog state of the cell or region.") \
    X(S, team, utf8_string, nullptr, "The team whose fog `is` applies to; by default that of `fog.team`.") \
    X(S, route, expect_route, "\"scripted\"", "any: the cells must be `unknown` from every position that the hero can reach with the doors as they are at 0 s, and in the scripted run.") \
    X(S, observer, utf8_string, nullptr, "The id of the observer whose sight is checked, or `hero`, or a team for any of its members.") \
    X(S, sees, utf8_string, nullptr, "The observer, or `hero`, that `observer` must see at some time that is checked.") \
    X(S, never_sees, utf8_string, nullptr, "The observer, or `hero`, that `observer` must see at no time that is checked.")
typedef struct { FIELD_MEMBERS(expect_spec, EXPECT_FIELDS) } expect_spec;
typedef FIELD_LIST_OF(expect_spec) expect_list;

typedef FIELD_LIST_OF(raw_json) value_list;
typedef FIELD_LIST_OF(value_list) variant_map;

typedef enum { STAGE_DUNGEON, STAGE_OUTDOORS } stage_kind;

#define SCENARIO_FIELDS(X, S) \
    X(S, schema, utf8_string, nullptr, "The JSON Schema for editors. fogsim ignores it.", .alias = "$schema") \
    X(S, version, int, "1", "The version of the scenario format.", RANGE(1, SCENARIO_VERSION)) \
    X(S, extends, file_name_value, nullptr, "The scenario file that this one starts from. Objects merge by key, other values replace the inherited ones, and null removes them.") \
    X(S, abstract, bool, nullptr, "Whether the file is only a base for others. If so, `test`, `approve` and `bench` skip it, and `validate` checks only its keys and values.") \
    X(S, variants, variant_map, nullptr, "Dotted paths, each with a list of values. Each combination is a case of `test`, `approve` and `bench`.") \
    X(S, seed, int64_t, "1", "The seed of all randomness.", RANGE(-9007199254740991, 9007199254740991)) \
    X(S, duration, duration_value, "5", "The length of the run in seconds, or \"route\" to end it when the hero arrives.", TIME_RANGE) \
    X(S, dt, fraction_value, "\"1/60\"", "The time step between frames in seconds.", RANGE(MIN_DT, MAX_DT)) \
    X(S, size, image_size, "[1280, 720]", "The image size in pixels.", RANGE(1, MAX_IMAGE_DIMENSION)) \
    X(S, quality, render_quality, "\"default\"", "`high` traces shadows, ambient occlusion and reflections, and supersamples. It is many times slower.") \
    X(S, stage, stage_kind, nullptr, "The lighting and the backdrop; by default outdoors with weather, and otherwise dungeon.") \
    X(S, ground, scene_ground, "true", "The ground type; false removes the ground.") \
    X(S, map, map_spec, nullptr, "The walls and the floor. Without a map, the ground is open.") \
    X(S, hero, hero_spec, nullptr, "The player character. Without this section, there is none.", MUTABLE) \
    X(S, observers, observer_list, nullptr, "Scouts, guards and other viewers, of the hero's team or of others.") \
    X(S, fog, fog_spec, nullptr, "Fog of war. Without this section, everything is visible.", MUTABLE) \
    X(S, weather, weather_spec, nullptr, "The sky, distance fog, rain and snow.", MUTABLE) \
    X(S, shatter, shatter_spec, nullptr, "The parameters of fracture and debris.", MUTABLE) \
    X(S, objects, object_list, nullptr, "The objects in the scene.") \
    X(S, prefabs, prefab_map, nullptr, "Named shapes that consist of parts.") \
    X(S, textures, file_map, nullptr, "PNG or JPEG files that replace built-in patterns, by pattern name.") \
    X(S, hits, hit_list, nullptr, "Scheduled hits on breakable objects.") \
    X(S, events, event_list, nullptr, "Scheduled changes and actions.") \
    X(S, camera, camera_spec, nullptr, "The camera's mode and placement.", MUTABLE) \
    X(S, slow_motion, slow_motion_list, nullptr, "The spans of time that play slowly. They add frames, and change no other time in the scenario.") \
    X(S, hud, hud_spec, nullptr, "The labels over the image; false hides them.", MUTABLE) \
    X(S, golden, golden_spec, nullptr, "What `fogsim test` compares: images and a digest of every frame, or with \"state\" only the digest.") \
    X(S, expect, expect_list, nullptr, "The expectations that `fogsim test` checks on the simulation.")
typedef struct { FIELD_MEMBERS(scenario_spec, SCENARIO_FIELDS) } scenario_spec;
/* clang-format on */

/* Returns the maximum distance of the hero's sight, in cells. */
static inline double fog_spec_get_sight_radius(const fog_spec *fog) {
    if (fog->mode == FOG_MODE_GRID) return fog->radius;
    return MIN(MAX(fog->near_radius, fog->forward_distance) * fog->range_scale, VISIBILITY_MAX_RADIUS);
}

/* Returns true if `value` points to a field of `fog` that `mode` does not use. Room fog also uses the fade fields with
 * `occlusion`, and the exploration fields with `memory`. */
static inline bool fog_spec_is_field_unused(const fog_spec *fog, fog_mode mode, const void *value) {
    if (mode == FOG_MODE_ROOMS) return value == &fog->radius || value == &fog->edge_width || value == &fog->rays;
    return ROOM_FOG_RULES(FIELD_IS_MEMBER, fog) value == &fog->occlusion || value == &fog->memory;
}

extern const field_type scenario_spec_type, waypoint_list_type, scene_texture_type, event_action_type, cell_status_type,
    render_quality_type;
