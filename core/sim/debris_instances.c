/* Builds the frame's debris from the live fragments or, under fog, from the remembered ones. */
#include "core/sim/debris_instances.h"

#include "core/sim/fog_memory.h"
#include "core/sim/frame_instances.h"
#include "core/sim/hero_rig.h"
#include "core/sim/particle_instances.h"

static scene_material make_inner_material(const sim_state *sim, const scenario_breakable *breakable) {
    scene_material material = breakable->inner_material;
    if (!sim->settings.shatter.highlight_inner) return material;
    material.color = color_from_srgb(0x8a3a10);
    material.emission = 1;
    return material;
}

static frame_fragment make_fragment(const scenario_breakable *breakable, piece_list pieces, int index,
                                    affine_transform transform, bool is_attached) {
    const shatter_piece *piece = &pieces.items[index];
    return (frame_fragment){piece->vertices,
                            piece->faces,
                            piece->indices,
                            piece->face_count,
                            piece->vertex_count,
                            vec3d_to_vec3s(piece->centroid),
                            (float)piece->radius,
                            transform,
                            breakable->fragment_id_numbers[index],
                            breakable->first_fragment + index,
                            is_attached};
}

frame_fragment debris_instances_make_live_fragment(const sim_state *sim, const shatter_rules *rules, int breakable,
                                                   piece_list pieces, int index) {
    return make_fragment(&sim->scenario->breakables.items[breakable], pieces, index,
                         shatter_get_fragment_transform(sim->shatter, rules, breakable, index),
                         shatter_get_fragment(sim->shatter, breakable, index).state == FRAGMENT_ATTACHED);
}

static void add_live_fragments(const sim_state *sim, const shatter_rules *rules, int index, frame_builder *builder) {
    const shatter_status status = shatter_get_status(sim->shatter, rules, index);
    if (!appearance_has_debris(status.state)) return;
    for (int i = 0; i < status.pieces.count; i++) {
        if (!appearance_shows_fragment(shatter_get_fragment(sim->shatter, index, i).state)) continue;
        VEC_PUSH(builder->fragments, debris_instances_make_live_fragment(sim, rules, index, status.pieces, i));
    }
}

static void add_remembered_fragments(const sim_state *sim, const frame_fog *fog, int index, frame_builder *builder) {
    const remembered_debris *debris = fog_memory_get_debris(sim->memory, index);
    if (debris->pieces.count == 0) return;
    const scenario_breakable *breakable = &sim->scenario->breakables.items[index];
    const bool is_object_shown = frame_instances_compute_opacity(sim, fog, breakable->object) > 0;
    for (int i = 0; i < debris->pieces.count; i++) {
        const remembered_fragment *fragment = &debris->fragments[i];
        if (!fragment->is_known) continue;
        const grid_cell cell = point_to_cell(vec3_to_ground_point(fragment->transform.origin));
        if (fragment->is_attached ? is_object_shown : fog_texture_get_opacity(&fog->texture, cell) > 0)
            VEC_PUSH(builder->fragments,
                     make_fragment(breakable, debris->pieces, i, fragment->transform, fragment->is_attached));
    }
}

frame_debris debris_instances_make_debris(const sim_state *sim, int index, int first, const frame_builder *builder) {
    const scenario_breakable *breakable = &sim->scenario->breakables.items[index];
    frame_debris debris = {&breakable->source_part,
                           make_inner_material(sim, breakable),
                           AABB_EMPTY,
                           first,
                           builder->fragments.count - first,
                           vec3d_to_vec3s(breakable->shatter_params.pattern.grain)};
    for (int i = first; i < builder->fragments.count; i++) {
        const aabb bounds = frame_fragment_get_bounds(&builder->fragments.items[i]);
        aabb_include_box(&debris.bounds, &bounds);
    }
    return debris;
}

static void add_debris(const sim_state *sim, const shatter_rules *rules, int index, const frame_fog *fog,
                       frame_builder *builder) {
    const int first = builder->fragments.count;
    if (fog->enabled) {
        add_remembered_fragments(sim, fog, index, builder);
    } else {
        add_live_fragments(sim, rules, index, builder);
    }
    if (builder->fragments.count == first) return;
    VEC_PUSH(builder->debris, debris_instances_make_debris(sim, index, first, builder));
}

/* Returns true if the frame shows an object that has a piece count of its own. */
static bool shows_own_piece_count(const sim_state *sim, const frame_fog *fog) {
    const loaded_scenario *scenario = sim->scenario;
    for (int i = 0; i < scenario->breakables.count; i++) {
        const scenario_breakable *breakable = &scenario->breakables.items[i];
        if (breakable->shatter_params.piece_count > 0 &&
            frame_instances_compute_opacity(sim, fog, breakable->object) > 0)
            return true;
    }
    return false;
}

void debris_instances_add_all(const sim_state *sim, frame_data *frame, frame_builder *builder) {
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    builder->debris.count = builder->fragments.count = 0;
    for (int i = 0; i < sim->scenario->breakables.count; i++) add_debris(sim, &rules, i, &frame->fog, builder);
    frame->shatter =
        (frame_shatter){.debris = builder->debris.items,
                        .debris_count = builder->debris.count,
                        .fragments = builder->fragments.items,
                        .trail = frame->hero.is_present ? hero_rig_compute_trail(sim, &rules) : (frame_trail){}};
    particle_instances_add_all(sim, &rules, frame, builder);
    /* The HUD shows piece counts only with a `shatter` section; otherwise they would reveal hidden objects. */
    if (sim->settings.shatter.is_present) {
        frame->hud.piece_count = shows_own_piece_count(sim, &frame->fog) ? 0 : sim->settings.shatter.pieces;
        frame->hud.pending_piece_count = shatter_count_pending_pieces(sim->shatter);
    }
}
