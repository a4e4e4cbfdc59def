/* Releases props when their supports go, and restores them. rigid_step gives them matching bodies. */
#include "core/shatter/prop_contact.h"
#include "core/shatter/shatter_world.h"

/* Returns true if the pieces of `breakable` at `contact` are all attached. */
static bool is_contact_intact(const breakable_state *breakable, aabb3d contact) {
    if (breakable->state != SHATTER_DAMAGED) return breakable->state == SHATTER_INTACT;
    bool has_attached_piece = false;
    for (int i = 0; i < breakable->current.pieces.count; i++) {
        const shatter_piece *piece = breakable_get_piece(breakable, i);
        const vec3d centroid = breakable_transform_to_world(breakable, piece->centroid);
        if (aabb3d_compute_squared_distance(&contact, centroid) > piece->radius * piece->radius) continue;
        const aabb3d bounds = breakable_compute_piece_bounds(breakable, i);
        if (!aabb3d_overlaps_box(&bounds, &contact)) continue;
        if (!breakable_is_piece_attached(breakable, i)) return false;
        has_attached_piece = true;
    }
    return has_attached_piece;
}

static uint64_t compute_trim_mask(const shatter_prop *prop, const breakable_state *breakable) {
    if (breakable->state != SHATTER_DAMAGED) return 0;
    breakable_state initial = *breakable;
    initial.pose = prop->pose;
    uint64_t mask = 0;
    for (int i = 0; i < prop->trim.count; i++) {
        const aabb3d bounds = aabb3d_expand(aabb3d_from_aabb(prop->trim.models[i].bounds), CONTACT_TOLERANCE);
        mask |= (uint64_t)is_contact_intact(&initial, bounds) << i;
    }
    return mask;
}

void prop_mark_changed(shatter_world *world, int prop) {
    breakable_state *breakable = prop_find_breakable(world, prop);
    if (breakable) breakable->trim_mask = compute_trim_mask(&world->scene.props[prop], breakable);
    index_set_insert(&world->changed_props, prop);
    if (world->is_rigid) index_set_insert(&world->stale_props, prop);
    if (world->props[prop].is_released || (breakable && breakable->state != SHATTER_INTACT)) {
        index_set_insert(&world->disturbed_props, prop);
    } else {
        index_set_remove(&world->disturbed_props, prop);
    }
}

void prop_release(shatter_world *world, int prop) {
    if (!world->is_rigid) return;
    index_list stack = {};
    VEC_PUSH(stack, prop);
    while (stack.count > 0) {
        const int index = stack.items[--stack.count];
        const shatter_prop *source = &world->scene.props[index];
        prop_state *state = &world->props[index];
        if (state->is_released || source->mobility == PROP_FIXED) continue;
        state->is_released = true;
        state->pose = source->pose;
        prop_mark_changed(world, index);
        for (int i = 0; i < source->dependent_count; i++) VEC_PUSH(stack, source->dependents[i].dependent);
    }
    mem_free(stack.items);
}

bool prop_is_support_present(const shatter_world *world, const prop_support *support) {
    if (support->supporter == PROP_TERRAIN) return true;
    if (world->props[support->supporter].is_released) return false;
    const breakable_state *breakable = prop_find_breakable(world, support->supporter);
    return !breakable || support->is_persistent || is_contact_intact(breakable, support->bounds);
}

void prop_release_dependents(shatter_world *world, int object) {
    const shatter_prop *prop = &world->scene.props[world->objects[object].prop];
    for (int i = 0; i < prop->dependent_count; i++)
        if (!prop_is_support_present(world, &prop->dependents[i])) prop_release(world, prop->dependents[i].dependent);
}

static bool has_all_supports(const shatter_world *world, int prop) {
    const shatter_prop *source = &world->scene.props[prop];
    for (int i = 0; i < source->support_count; i++)
        if (!prop_is_support_present(world, &source->supports[i])) return false;
    return true;
}

static void restore_pieces(shatter_world *world, int object) {
    breakable_state *breakable = &world->objects[object];
    if (breakable->state == SHATTER_INTACT) return;
    for (int i = 0; world->is_rigid && i < piece_set_get_pieces(&breakable->current).count; i++)
        rigid_remove_piece(world, object, i);
    if (breakable->current.extended_pieces.count > 0) breakable->version++;
    piece_list_release(&breakable->current.extended_pieces);
    breakable->state = SHATTER_INTACT;
    breakable->batches.count = breakable->moving_count = breakable->replaced_count = 0;
    breakable->pop_age = (kahan_sum){};
    breakable->is_popping = true;
    bake_promote_pieces(breakable);
}

static void reset_pose(shatter_world *world, int prop) {
    prop_state *state = &world->props[prop];
    state->is_released = state->is_moving = false;
    state->velocity = (physics_velocity){};
    state->lagged_velocity = (vec3d){};
    breakable_state *breakable = prop_find_breakable(world, prop);
    if (breakable) breakable->pose = world->scene.props[prop].pose;
    prop_mark_changed(world, prop);
}

static void restore_single_prop(shatter_world *world, int prop) {
    if (world->scene.props[prop].breakable >= 0) restore_pieces(world, world->scene.props[prop].breakable);
    reset_pose(world, prop);
}

/* Returns the props that fell from `prop`, directly or not, to their initial poses if they have all their supports. */
static void reset_dependents(shatter_world *world, int prop) {
    index_list stack = {};
    VEC_PUSH(stack, prop);
    while (stack.count > 0) {
        const shatter_prop *supporter = &world->scene.props[stack.items[--stack.count]];
        for (int i = 0; i < supporter->dependent_count; i++) {
            const int dependent = supporter->dependents[i].dependent;
            if (!world->props[dependent].is_released || !has_all_supports(world, dependent)) continue;
            reset_pose(world, dependent);
            VEC_PUSH(stack, dependent);
        }
    }
    mem_free(stack.items);
}

static void release_if_unsupported(shatter_world *world, int prop) {
    if (world->scene.props[prop].mobility == PROP_FREE || !has_all_supports(world, prop)) prop_release(world, prop);
}

void shatter_restore_prop(shatter_world *world, int prop) {
    if (!index_set_contains(&world->disturbed_props, prop)) return;
    restore_single_prop(world, prop);
    if (world->is_rigid && world->scene.props[prop].dependent_count > 0) reset_dependents(world, prop);
    release_if_unsupported(world, prop);
}

void shatter_restore_all(shatter_world *world) {
    index_list free_props = {};
    while (world->disturbed_props.count > 0) {
        const int prop = world->disturbed_props.members[0];
        restore_single_prop(world, prop);
        if (world->is_rigid && world->scene.props[prop].mobility == PROP_FREE) VEC_PUSH(free_props, prop);
    }
    for (int i = 0; i < free_props.count; i++) prop_release(world, free_props.items[i]);
    mem_free(free_props.items);
}

void shatter_set_prop_enabled(shatter_world *world, int prop, bool is_enabled) {
    prop_state *state = &world->props[prop];
    const bool is_toggled = is_enabled == world->scene.props[prop].is_disabled;
    if (state->is_toggled == is_toggled) return;
    state->is_toggled = is_toggled;
    if (state->has_colliders) index_set_insert(&world->stale_props, prop);
}

int shatter_pop_changed_prop(shatter_world *world) {
    if (world->changed_props.count == 0) return -1;
    const int prop = world->changed_props.members[world->changed_props.count - 1];
    index_set_remove(&world->changed_props, prop);
    return prop;
}
