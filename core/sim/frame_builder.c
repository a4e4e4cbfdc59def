/* Assembles a frame_data from the camera, lighting, fog, weather and instances. */
#include "core/sim/frame_builder.h"

#include "core/sim/debris_instances.h"
#include "core/sim/fog_memory.h"
#include "core/sim/frame_guides.h"
#include "core/sim/frame_instances.h"
#include "core/sim/lighting.h"
#include "core/sim/shelter_history.h"

static frame_weather make_frame_weather(const sim_state *sim, frame_builder *builder) {
    const weather_state *weather = &sim->weather;
    builder->footprints.count = 0;
    for (int i = 0; i < sim->snow_trail.count; i++)
        VEC_PUSH(builder->footprints, snow_trail_make_frame_footprint(&sim->snow_trail, i, weather->snow_cover));
    return (frame_weather){.enabled = true,
                           .name = sim->scenario->preset_names[sim->scheduled_preset],
                           .rain = (float)weather->current.rain,
                           .snow = (float)weather->current.snow,
                           .wetness = (float)weather->wetness,
                           .snow_cover = (float)weather->snow_cover,
                           .puddle_level = (float)weather->puddle_level,
                           .puddle_area = (float)sim->settings.weather.puddles,
                           .overcast = sim_get_overcast(sim),
                           .wind = weather->current.wind,
                           .drift = {weather->drift_x.total, weather->drift_z.total},
                           .render_params = {WEATHER_RENDER_PARAMS(RULE_COPY_MEMBER, sim->settings.weather)},
                           .footprints = builder->footprints.items,
                           .footprint_count = builder->footprints.count};
}

static frame_room_fog make_frame_room_fog(const sim_state *sim) {
    const room_fog *rooms = fog_of_war_get_rooms(sim->fog_of_war);
    if (!rooms) return (frame_room_fog){};
    return (frame_room_fog){room_fog_get_texels(rooms), room_fog_get_cone(rooms), room_fog_get_status(rooms).phase,
                            sim->settings.fog.memory};
}

static frame_fog make_frame_fog(const sim_state *sim, frame_builder *builder) {
    const fog_spec *spec = &sim->settings.fog;
    builder->visibility_polygon.count = 0;
    const scenario_teams *teams = &sim->scenario->teams;
    const bool is_hero_viewer = scenario_has_hero(sim->scenario) && teams->drawn_team == teams->hero_team;
    if (spec->rays && !fog_of_war_get_rooms(sim->fog_of_war) && is_hero_viewer && spec->radius > 0)
        visibility_polygon_compute(fog_get_walls(sim->fog), (fog_viewer){sim->hero.position, .radius = spec->radius},
                                   &builder->visibility_polygon);
    return (frame_fog){.enabled = true,
                       .rooms = make_frame_room_fog(sim),
                       .texture = fog_get_texture(sim->fog),
                       .walls = &fog_memory_get_sight_walls(sim->memory)->map,
                       .memory_saturation = (float)spec->memory_saturation,
                       .memory_tint = glms_vec3_scale(vec3_value_to_vec3s(spec->memory_tint), (float)spec->memory_gain),
                       .memory_lift = vec3_value_to_vec3s(spec->memory_lift),
                       .visibility_polygon = builder->visibility_polygon.items,
                       .visibility_vertex_count = builder->visibility_polygon.count,
                       .radius = spec->radius};
}

frame_data frame_builder_build(const sim_state *sim, frame_builder *builder) {
    const loaded_scenario *scenario = sim->scenario;
    const scenario_spec *settings = &sim->settings;
    frame_data frame = {
        .seconds = sim->seconds.total,
        .seed = (uint32_t)scenario_derive_seed(scenario, STREAM_PATTERNS),
        .camera =
            camera_make_frame_camera(&sim->camera, &settings->camera, &scenario->focus_bounds, sim->seconds.total),
        .lighting = lighting_compute_for_frame(sim),
        .terrain = &scenario->terrain,
        .collision_map = &sim_get_known_collision_grid(sim)->map,
        .solids = scenario->solids.items,
        .solid_count = scenario->solids.count,
        .quality = settings->quality,
        .hud = {settings->hud.enabled, scenario->font, settings->hud.title, .minimap = settings->fog.minimap}};
    if (sim_is_fog_enabled(sim)) frame.fog = make_frame_fog(sim, builder);
    if (sim_is_weather_enabled(sim)) frame.weather = make_frame_weather(sim, builder);

    frame_instances_add_all(sim, &frame, builder);
    if (sim_is_shatter_enabled(sim)) debris_instances_add_all(sim, &frame, builder);
    frame_guides_add_all(sim, &frame, builder);
    if (frame.weather.enabled && sim->shelters) shelter_history_add_to_frame(sim->shelters, sim, &frame, builder);
    return frame;
}

frame_trackers frame_builder_get_trackers(const sim_state *sim) {
    const change_tracker *collision_map = &sim_get_known_collision_grid(sim)->tracker;
    if (!sim_is_fog_enabled(sim)) return (frame_trackers){.collision_map = collision_map};
    const room_fog *rooms = fog_of_war_get_rooms(sim->fog_of_war);
    return (frame_trackers){collision_map, &fog_memory_get_sight_walls(sim->memory)->tracker,
                            fog_get_texel_tracker(sim->fog), rooms ? room_fog_get_texel_tracker(rooms) : nullptr};
}

void frame_builder_free(frame_builder *builder) {
    mem_free(builder->instances.items);
    arena_free(&builder->pose_arena);
    mem_free(builder->point_lights.items);
    mem_free(builder->visibility_polygon.items);
    mem_free(builder->tints.items);
    mem_free(builder->tint_vertices.items);
    mem_free(builder->actor_marks.items);
    mem_free(builder->debris.items);
    mem_free(builder->fragments.items);
    mem_free(builder->motion_steps.items);
    mem_free(builder->sparks.items);
    mem_free(builder->dust_puffs.items);
    mem_free(builder->footprints.items);
    mem_free(builder->shelters.items);
}
