/* The stages that compile a scenario_spec into a loaded_scenario, in the order in which loader.c runs them.
 *
 * A const parameter is an input, and any other pointer is an output. A stage also runs after errors if the load
 * collects diagnostics. It then skips the checks whose inputs are invalid, and says which of its results are. */
#pragma once

#include "core/scenario/load/entity_index.h"
#include "core/scenario/load/loaded_map.h"

/* Sets the fields whose defaults depend on other fields. */
void load_resolve_defaults(scenario_spec *spec);
/* Returns the mode that the explicit keys of `camera` imply, or `default_mode` if they imply none. */
camera_mode load_infer_camera_mode(const camera_spec *camera, camera_mode default_mode);

/* Also stores generated or imported rooms in `spec->map.rooms`. The caller frees `placements.items` of the result. */
[[nodiscard]] loaded_map load_map(const load_context *context, map_import_options options, scenario_spec *spec,
                                  scene_terrain *terrain);

typedef struct {
    route_path *route;
    recorded_track *track;
} actor_motion_source;

void load_validate_observer_list(const load_context *context, const scenario_spec *spec);
/* Returns true if the hero's arrival time can be computed from `out`. */
[[nodiscard]] bool load_hero(const load_context *context, const scenario_spec *spec, const loaded_map *map,
                             actor_motion_source out);
void load_observers(const load_context *context, observer_list specs, const loaded_map *map,
                    scenario_observer_list *observers);

/* Also sets the `team` of each observer. */
[[nodiscard]] scenario_teams load_teams(const load_context *context, const scenario_spec *spec,
                                        scenario_observer_list *observers);
/* Returns -1 if no team has `name`. */
int load_find_team(const scenario_teams *teams, const char *name);
/* Returns the team that the string node `name` gives, or reports it and returns 0. */
int load_resolve_team(const load_context *context, const scenario_teams *teams, json_node_id name);
/* Checks the total size of the teams' fogs, each of which covers `bounds`. */
void load_check_team_area(const load_context *context, const scenario_spec *spec, const scenario_teams *teams,
                          cell_rect bounds);

/* Also stores imported doors in `spec->map.doors`. Returns false if a door is omitted because of an error. */
[[nodiscard]] bool load_doors(const load_context *context, const loaded_map *map, scenario_spec *spec,
                              entity_index *entities, scenario_door_list *doors);

/* `names` and `bases` are arrays of WEATHER_MAX_PRESETS that the caller provides. */
typedef struct {
    const char **names;
    int *bases;
    int count;
    bool is_complete;
} preset_table;

/* Also fills `weather->resolved_presets`. */
void load_weather(const load_context *context, weather_spec *weather, preset_table *presets,
                  weather_change_list *schedule);
/* Sets `scenario->preset_blend_order` from its complete schedule. */
void load_preset_blend_order(loaded_scenario *scenario);

/* `reader` reads the `set` of each event. */
void load_events(const load_context *context, field_reader *reader, const scenario_spec *spec,
                 const preset_table *presets, const weather_change_list *schedule, scenario_event_list *events);

/* Afterwards every keyframe has the values that any of them gives, with their `has` flags. */
void load_camera_keyframes(const load_context *context, const scenario_event_list *events, scenario_spec *spec);
/* Warns about an `aperture` or a `shutter`, in `spec` or in an event, that is probably in another unit. */
void load_check_camera_lens(const load_context *context, const scenario_event_list *events, const scenario_spec *spec);
/* The caller frees `items` of the result. */
time_warp load_slow_motion(const load_context *context, slow_motion_list list);
/* Warns about each span of `list` that starts at or after `duration`. */
void load_check_slow_motion_range(const load_context *context, slow_motion_list list, double duration);

/* Sets `spec->duration` if it is "route". `route` is null if the hero's arrival time cannot be computed. Returns true
 * if the duration is known. */
[[nodiscard]] bool load_resolve_duration(const load_context *context, const route_path *route,
                                         const recorded_track *track, const scenario_event_list *events,
                                         const time_warp *warp, scenario_spec *spec);

/* Returns the seconds in which the hero walks `route_length`, with the speeds that `events` set. It may be infinite. */
double load_compute_arrival_time(const scenario_spec *spec, const time_warp *warp, double route_length,
                                 const scenario_event_list *events);

void load_validate_fog_keys(const load_context *context, const fog_spec *fog, const scenario_event_list *events);
/* Returns a grid without walls that covers every cell that can be seen, for fog on open ground. */
[[nodiscard]] map_grid load_make_open_grid(const load_context *context, const scenario_spec *spec,
                                           const route_path *hero_route, const scenario_observer_list *observers,
                                           const scenario_event_list *events);
/* Marks the floor that is connected to `hero_route`, or all floor if that is null. Returns the number of cells. */
[[nodiscard]] int load_mark_reachable_cells(const map_grid *grid, const route_path *hero_route, uint8_t *mask);

typedef struct {
    scene_solid_list *solids;
    scenario_object_list *objects;
    scenario_breakable_list *breakables;
    scene_model *hero_limbs; /* LIMB_COUNT of them. */
    const character_model **hero_character;
    scene_terrain *terrain;            /* Gets its `texture_images`. */
    scenario_door_list *doors;         /* Each gets its `leaf_model`. */
    scenario_observer_list *observers; /* Each gets its `model`. */
} model_outputs;

/* Builds every model. Returns false if an object that may block sight is omitted because of an error. */
[[nodiscard]] bool load_models(const load_context *context, const scenario_spec *spec, const loaded_map *map,
                               entity_index *entities, const model_outputs *out);

/* Sets `blocked_cells` of the objects of `scenario`. Returns false if their area exceeds the limit. */
[[nodiscard]] bool load_footprints(const load_context *context, const loaded_scenario *scenario,
                                   scenario_object *objects);
/* Sets the final orientation of each door, and reports those that are supported at neither end. */
void load_orient_doors(const load_context *context, const map_grid *grid, const scenario_object_list *objects,
                       scenario_door_list *doors);

/* Sets the `target` of each event. `entities` must be built. */
void load_resolve_event_targets(const load_context *context, const map_spec *map, const entity_index *entities,
                                scenario_event_list *events);

void load_count_pieces(const load_context *context, const scenario_spec *spec, const scenario_event_list *events,
                       const scenario_object_list *objects, scenario_breakable_list *breakables);
/* Builds the closed solid of each breakable. `seed` is the scenario's for STREAM_SHATTER. */
void load_breakable_solids(const load_context *context, uint64_t seed, const scene_solid *solids,
                           const scenario_object_list *objects, scenario_breakable_list *breakables);
void load_hits(const load_context *context, const scenario_spec *spec, const entity_index *entities,
               const scenario_object_list *objects, scenario_hit_list *hits);
/* Checks the constraints between the numbers in `spec->shatter`, initially and after each event. */
void load_validate_shatter_rules(const load_context *context, const scenario_spec *spec,
                                 const scenario_event_list *events, const scenario_hit_list *hits);
/* Points each breakable's `impact_direction` at its first hit, or else at the nearest point of `hero_route`, which is
 * empty without a hero. */
void load_compute_impact_directions(const scenario_hit_list *hits, const route_path *hero_route,
                                    scenario_breakable_list *breakables);

/* Sets the impact point and the foci of each breakable's pattern, and adds their sites to its `max_piece_count`. */
void load_hit_points(const load_context *context, const scenario_hit_list *hits, const scenario_object_list *objects,
                     scenario_breakable_list *breakables);
/* Converts each `max_piece_count` from a count of sites to a bound of the pieces, and numbers the fragments. */
void load_reserve_fragments(const scenario_hit_list *hits, scenario_breakable_list *breakables);

/* Builds the props, without their keys, and finds the objects that can fall. */
void load_props(const load_context *context, const loaded_scenario *scenario, scenario_props *out);
/* Reports each `restore` whose target can neither break nor move. */
void load_check_restore_targets(const load_context *context, const loaded_scenario *scenario);
/* Reports each hit whose `radius` cannot reach a target that is certain to be in its initial pose. */
void load_check_hit_points(const load_context *context, const loaded_scenario *scenario);

/* `validate_font` may be null. */
[[nodiscard]] frame_font load_font(const load_context *context, const hud_spec *hud, font_validator validate_font);

/* Returns one entry for each of `scenario->spec.expect`. Times are checked against `max_seconds`, which may be
 * infinite. */
[[nodiscard]] const scenario_expectation *load_expectations(const load_context *context,
                                                            const loaded_scenario *scenario, const loaded_map *map,
                                                            const entity_index *entities, double max_seconds);
/* Reports a `golden.ignore` that leaves the golden images, or covers them. */
void load_check_golden_ignore(const load_context *context, const scenario_spec *spec);
/* Each reports the expectations that would pass without checking what they state. `scenario` must have no errors. */
void load_check_run_length(const load_context *context, const loaded_scenario *scenario);
void load_check_sight_coverage(const load_context *context, const loaded_scenario *scenario);
void load_check_region_coverage(const load_context *context, const loaded_scenario *scenario);

/* Sets `out->cells` and `out->mask` to the region of the node `node_id`: a name, or else `cells`. */
bool load_region(const load_context *context, const loaded_map *map, json_node_id node_id, cell_rect cells,
                 scenario_expectation *out);
/* Returns the result for `fog.seen_from`, which is empty without that key. */
[[nodiscard]] scenario_seen_from load_seen_from(const load_context *context, const loaded_scenario *scenario,
                                                const loaded_map *map);
/* Returns the parts of `scenario` that errors have left incomplete. */
[[nodiscard]] scenario_invalid_parts load_find_invalid_parts(const load_context *context,
                                                             const loaded_scenario *scenario, const loaded_map *map,
                                                             const preset_table *presets, const entity_index *entities);

/* Sets each `id_number` and `fragment_id_numbers`. */
void load_assign_id_numbers(mem_arena *arena, scenario_door_list *doors, scenario_observer_list *observers,
                            scenario_object_list *objects, scenario_breakable_list *breakables);
/* Derives the `key` of each prop from the `id_number` of its entity. */
void load_assign_prop_keys(const scenario_object_list *objects, const scenario_door_list *doors,
                           shatter_prop_list *props);
/* Returns the box that a camera frames by default. */
[[nodiscard]] aabb load_compute_focus_bounds(const loaded_scenario *scenario);

/* Returns `spec` with the changes of `event` applied. A zeroed `spec` gives only the changes. */
static inline scenario_spec load_apply_event(const scenario_spec *spec, const scenario_event *event) {
    scenario_spec changed = *spec;
    field_apply_patches(event->patches, event->patch_count, &changed);
    return changed;
}
