/* Incremental update of remembered fragment transforms, over a sparse set of active objects. */
#include "core/sim/debris_memory.h"

#include "core/sim/fog_memory.h"

debris_memory debris_memory_create(const loaded_scenario *scenario) {
    const int object_count = scenario->breakables.count;
    int fragment_count = 0;
    for (int i = 0; i < object_count; i++) fragment_count += scenario->breakables.items[i].max_piece_count;
    const debris_memory memory = {MEM_NEW(remembered_debris, object_count), object_count,
                                  MEM_NEW(remembered_fragment, fragment_count), fragment_count,
                                  index_set_create(object_count)};
    for (int i = 0; i < object_count; i++)
        memory.objects[i].fragments = &memory.fragments[scenario->breakables.items[i].first_fragment];
    return memory;
}

debris_memory debris_memory_clone(const debris_memory *memory) {
    debris_memory clone = *memory;
    clone.objects = MEM_COPY(memory->objects, memory->object_count);
    clone.fragments = MEM_COPY_SPARSE(memory->fragments, memory->fragment_count);
    clone.active = index_set_clone(&memory->active);
    for (int i = 0; i < memory->object_count; i++) {
        if (memory->objects[i].pieces.reference_count)
            clone.objects[i].pieces = piece_list_retain(memory->objects[i].pieces);
        clone.objects[i].fragments = clone.fragments + (memory->objects[i].fragments - memory->fragments);
    }
    return clone;
}

void debris_memory_free(debris_memory *memory) {
    for (int i = 0; i < memory->object_count; i++) piece_list_release(&memory->objects[i].pieces);
    mem_free(memory->objects);
    mem_free(memory->fragments);
    index_set_free(&memory->active);
}

/* Invalidates the fragments that would be in sight, and adds the cells of the others to `debris->extent`. */
static void invalidate_fragments_in_sight(remembered_debris *debris, const sim_state *sim, int object) {
    const bool is_object_updated = fog_memory_is_object_in_sight(sim->memory, object);
    for (int i = 0; i < debris->pieces.count; i++) {
        remembered_fragment *fragment = &debris->fragments[i];
        if (!fragment->is_known) continue;
        const grid_cell position = point_to_cell(vec3_to_ground_point(fragment->transform.origin));
        fragment->is_known = !(fragment->is_attached ? is_object_updated : sim_is_in_sight(sim, position));
        if (fragment->is_known) debris->extent = rect_include_cell(debris->extent, position);
    }
}

/* Seeing a fragment of a new list supersedes the fragments of the old one that the new one does not share. */
static void replace_pieces(remembered_debris *debris, piece_list pieces) {
    for (int i = 0; i < debris->pieces.count; i++)
        if (i >= pieces.count || pieces.items[i].vertices != debris->pieces.items[i].vertices)
            debris->fragments[i].is_known = false;
    piece_list_release(&debris->pieces);
    debris->pieces = piece_list_retain(pieces);
}

static void record_fragments_in_sight(remembered_debris *debris, const sim_state *sim, const shatter_rules *rules,
                                      int breakable, piece_list pieces) {
    const int object = sim->scenario->breakables.items[breakable].object;
    const bool is_object_seen =
        fog_memory_is_object_in_sight(sim->memory, object) && fog_memory_get_object(sim->memory, object).is_known;
    for (int i = 0; i < pieces.count; i++) {
        const shatter_fragment fragment = shatter_get_fragment(sim->shatter, breakable, i);
        if (!appearance_shows_fragment(fragment.state)) continue;
        const bool is_attached = fragment.state == FRAGMENT_ATTACHED;
        const grid_cell position = point_to_cell(vec3_to_ground_point(vec3d_to_vec3s(fragment.position)));
        debris->extent = rect_include_cell(debris->extent, position);
        if (!(is_attached ? is_object_seen : sim_is_in_sight(sim, position))) continue;
        if (debris->pieces.items != pieces.items) replace_pieces(debris, pieces);
        debris->fragments[i] =
            (remembered_fragment){true, is_attached, shatter_get_fragment_transform(sim->shatter, rules, breakable, i)};
    }
}

void debris_memory_update(debris_memory *memory, const sim_state *sim, cell_rect sight_bounds) {
    const shatter_rules rules = sim_make_shatter_settings(sim).rules;
    const shatter_hits hits = shatter_get_latest_hits(sim->shatter);
    for (int i = 0; i < hits.count; i++) {
        index_set_insert(&memory->active, hits.objects[i]);
        memory->objects[hits.objects[i]].is_at_rest = false;
    }
    for (int i = memory->active.count - 1; i >= 0; i--) {
        const int breakable = memory->active.members[i], object = sim->scenario->breakables.items[breakable].object;
        remembered_debris *debris = &memory->objects[breakable];
        const shatter_status status = shatter_get_status(sim->shatter, &rules, breakable);
        const bool was_at_rest = debris->is_at_rest;
        debris->is_at_rest = status.moving_count == 0;
        if (was_at_rest && debris->is_at_rest && rect_intersect(debris->extent, sight_bounds).width == 0 &&
            !fog_memory_is_object_in_sight(sim->memory, object))
            continue;
        debris->extent = (cell_rect){};
        invalidate_fragments_in_sight(debris, sim, object);
        if (appearance_has_debris(status.state))
            record_fragments_in_sight(debris, sim, &rules, breakable, status.pieces);
        if (debris->extent.width == 0) index_set_remove(&memory->active, breakable);
    }
}
