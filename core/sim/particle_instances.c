/* Evaluates the particles, and limits each by the visibility of both itself and its source, so that none reveals a hit
 * that is out of sight. */
#include "core/sim/particle_instances.h"

#include "core/map/raycast.h"

static constexpr float DUST_PALENESS = 0.65F;
static const vec3s PALE_DUST_COLOR = {{1, 0.92F, 0.72F}};

/* Returns the `visible` of the cell under `position` if that is in sight, and otherwise 0. */
static float get_visibility(const sim_state *sim, const frame_fog *fog, vec3s position) {
    if (!fog->enabled) return 1;
    const grid_cell ground = point_to_cell(vec3_to_ground_point(position));
    return sim_is_in_sight(sim, ground) ? (float)fog_texture_get_texel(&fog->texture, ground).visible / 255 : 0;
}

static void add_sparks(const sim_state *sim, const shatter_rules *rules, const spark_burst *burst, const frame_fog *fog,
                       frame_builder *builder) {
    if (burst->count == 0) return;
    const float source_visibility = get_visibility(sim, fog, vec3d_to_vec3s(burst->origin));
    for (int i = 0; i < burst->count; i++) {
        const shatter_spark spark = sparks_get_particle(burst, rules, i);
        const float visibility = get_visibility(sim, fog, spark.position);
        const float brightness = spark.brightness * MIN(source_visibility, visibility);
        if (brightness > 0) VEC_PUSH(builder->sparks, (frame_spark){spark.position, brightness});
    }
}

/* Returns `position`, or a point just before the first wall between `source` and it. */
static vec3s stop_at_wall(const frame_data *frame, ground_point source, vec3s position) {
    constexpr double WALL_CLEARANCE = 0.1; /* Meters. */
    if (!frame->terrain->has_map) return position;
    const ground_point target = vec3_to_ground_point(position);
    const double distance = point_compute_distance(source, target);
    if (distance == 0) return position;
    const ground_point probe = point_lerp(source, target, 1 + WALL_CLEARANCE / distance);
    const double free_distance =
        (distance + WALL_CLEARANCE) * raycast_compute_hit_fraction(frame->collision_map, source, probe);
    const ground_point stopped = point_lerp(source, target, MAX(0, free_distance - WALL_CLEARANCE) / distance);
    return vec3_make(stopped.x, position.y, stopped.z);
}

static void add_dust(const sim_state *sim, const shatter_rules *rules, const dust_cloud *cloud, vec3s color,
                     const frame_data *frame, frame_builder *builder) {
    const vec3s center = vec3d_to_vec3s(vec3d_lerp(cloud->bounds.min, cloud->bounds.max, 0.5));
    const float source_visibility = get_visibility(sim, &frame->fog, center);
    for (int i = 0; i < cloud->puff_count && source_visibility > 0; i++) {
        const dust_puff puff = dust_get_puff(cloud, rules, i);
        const vec3s position = stop_at_wall(frame, vec3_to_ground_point(center), puff.position);
        const float visibility = get_visibility(sim, &frame->fog, position);
        const float opacity = puff.opacity * MIN(source_visibility, visibility);
        if (opacity > 0)
            VEC_PUSH(builder->dust_puffs, (frame_dust_puff){position, color, puff.radius, opacity, puff.variant});
    }
}

void particle_instances_add_all(const sim_state *sim, const shatter_rules *rules, frame_data *frame,
                                frame_builder *builder) {
    builder->sparks.count = builder->dust_puffs.count = 0;
    for (int i = 0; i < sim->scenario->breakables.count; i++) {
        const shatter_status status = shatter_get_status(sim->shatter, rules, i);
        add_sparks(sim, rules, &status.sparks, &frame->fog, builder);
        for (int cloud = 0; cloud < status.dust->count; cloud++) {
            const vec3s color =
                glms_vec3_lerp(sim->scenario->breakables.items[i].dust_color, PALE_DUST_COLOR, DUST_PALENESS);
            add_dust(sim, rules, &status.dust->clouds[cloud], color, frame, builder);
        }
    }
    frame->shatter.sparks = builder->sparks.items;
    frame->shatter.spark_count = builder->sparks.count;
    frame->shatter.dust_puffs = builder->dust_puffs.items;
    frame->shatter.dust_puff_count = builder->dust_puffs.count;
}
