/* The shatter world's lifetime and step: the swing, hit-stop and the aging of debris. */
#include "core/base/time_step.h"
#include "core/map/raycast.h"
#include "core/shatter/shatter_world.h"

shatter_world *shatter_create(const shatter_object *objects, int count, const shatter_scene *scene,
                              const shatter_settings *settings) {
    shatter_world *world = MEM_NEW(shatter_world, 1);
    *world = (shatter_world){.objects = MEM_NEW(breakable_state, count),
                             .count = count,
                             .bake.piece_count = settings->piece_count,
                             .scene = *scene,
                             .props = MEM_NEW(prop_state, scene->prop_count),
                             .changed_props = index_set_create(scene->prop_count),
                             .disturbed_props = index_set_create(scene->prop_count),
                             .stale_props = index_set_create(scene->prop_count),
                             .is_rigid = settings->physics == SHATTER_PHYSICS_RIGID,
                             .hits = MEM_NEW(int, count)};
    for (int i = 0; i < scene->prop_count; i++) {
        const shatter_prop *prop = &scene->props[i];
        if (prop->breakable < 0) continue;
        breakable_state *breakable = &world->objects[prop->breakable];
        *breakable = (breakable_state){.object = objects[prop->breakable], .prop = i, .pose = prop->pose};
        VEC_RESERVE(breakable->batches, 1);
        bake_initial_pieces(world, prop->breakable, settings);
    }
    for (int i = 0; i < scene->prop_count; i++)
        if (scene->props[i].mobility == PROP_FREE) prop_release(world, i);
    return world;
}

shatter_world *shatter_clone(const shatter_world *world) {
    shatter_world *clone = MEM_COPY(world, 1);
    clone->objects = MEM_COPY(world->objects, world->count);
    clone->hits = MEM_COPY(world->hits, world->count);
    for (int i = 0; i < world->count; i++) {
        clone->objects[i].current = piece_set_clone(&world->objects[i].current);
        clone->objects[i].next = piece_set_clone(&world->objects[i].next);
        clone->objects[i].batches = VEC_CLONE(world->objects[i].batches);
        VEC_RESERVE(clone->objects[i].batches, 1);
    }
    if (world->bake.fracture) clone->bake.fracture = voronoi_fracture_clone(world->bake.fracture);
    clone->props = MEM_COPY_SPARSE(world->props, world->scene.prop_count);
    clone->changed_props = index_set_clone(&world->changed_props);
    clone->disturbed_props = index_set_clone(&world->disturbed_props);
    clone->stale_props = index_set_clone(&world->stale_props);
    clone->rigid = rigid_clone(&world->rigid);
    return clone;
}

void shatter_destroy(shatter_world *world) {
    if (!world) return;
    voronoi_fracture_destroy(world->bake.fracture);
    for (int i = 0; i < world->count; i++) {
        piece_set_free(&world->objects[i].current);
        piece_set_free(&world->objects[i].next);
        mem_free(world->objects[i].batches.items);
    }
    rigid_free(&world->rigid);
    index_set_free(&world->changed_props);
    index_set_free(&world->disturbed_props);
    index_set_free(&world->stale_props);
    mem_free(world->props);
    mem_free(world->objects);
    mem_free(world->hits);
    mem_free(world);
}

void shatter_start_swing(shatter_world *world, double power) {
    world->is_swinging = true;
    world->swing_time = (kahan_sum){};
    world->swing_power = power;
}

static void apply_sweep(shatter_world *world, const shatter_settings *settings, const swing_attacker *attacker,
                        const sword_sweep *sweep) {
    const map_grid *map = settings->environment.map;
    const shatter_hit hit = {.source = sweep->pivot, .power = world->swing_power};
    for (int i = 0; i < world->count; i++) {
        const breakable_state *breakable = &world->objects[i];
        if (!breakable_has_attached_pieces(breakable)) continue;
        /* The base of an object that has toppled is not under it. */
        const vec3d center = world->props[breakable->prop].is_released ? breakable->current.center_of_mass : (vec3d){};
        const ground_point position = vec3d_to_ground_point(breakable_transform_to_world(breakable, center));
        if (!swing_sweep_overlaps_circle(sweep, position, breakable->object.hit_radius)) continue;
        const aabb3d bounds = breakable_compute_bounds(breakable);
        if (bounds.min.y > sweep->max_height || bounds.max.y < 0) continue;
        /* The ray starts at the attacker's position, since the pivot may be inside a wall. */
        if (map && raycast_compute_hit_fraction(map, attacker->position, position) < 1) continue;
        damage_apply_swing(world, settings, i, &hit, sweep->end_angle > sweep->start_angle ? 1 : -1);
    }
}

static void step_swing(shatter_world *world, const shatter_settings *settings, const swing_attacker *attacker,
                       double dt) {
    const double previous_time = world->swing_time.total;
    kahan_sum_add(&world->swing_time, dt);
    sword_sweep sweep;
    if (attacker && swing_compute_sweep(&settings->rules, attacker, previous_time, world->swing_time.total, &sweep))
        apply_sweep(world, settings, attacker, &sweep);
    if (!time_step_is_due(world->swing_time.total, settings->rules.swing_seconds)) return;
    world->is_swinging = false;
    world->swing_time = (kahan_sum){};
}

static void step_simple_debris(breakable_state *breakable, const debris_step_context *context) {
    const piece_list pieces = piece_set_get_pieces(&breakable->current);
    breakable->moving_count = 0;
    for (int i = 0; i < pieces.count; i++) {
        debris_step_fragment(context, &breakable->current.bodies[i], &pieces.items[i]);
        breakable->moving_count += breakable->current.bodies[i].phase != FRAGMENT_ASLEEP;
    }
}

/* Sinking pieces that are at rest stop colliding, and the others keep falling until they are. */
static void set_batch_state(shatter_world *world, int object, int batch, shatter_state state) {
    breakable_state *breakable = &world->objects[object];
    breakable->batches.items[batch].state = state;
    if (batch == breakable->batches.count - 1 && breakable->state != SHATTER_DAMAGED) breakable->state = state;
    for (int i = 0; i < piece_set_get_pieces(&breakable->current).count; i++) {
        fragment_body *body = &breakable->current.bodies[i];
        if (body->state != FRAGMENT_LOOSE || body->batch != batch) continue;
        if (state == SHATTER_REMOVED) {
            body->state = FRAGMENT_REMOVED;
            breakable_set_piece_moving(breakable, body, false);
        }
        if (body->phase == FRAGMENT_ASLEEP) rigid_remove_piece(world, object, i);
    }
}

static void age_batch(shatter_world *world, const shatter_settings *settings, int object, int index, double dt) {
    debris_batch *batch = &world->objects[object].batches.items[index];
    if (batch->state == SHATTER_REMOVED) return;
    kahan_sum_add(&batch->age, dt);
    if (batch->state == SHATTER_BROKEN && time_step_is_due(batch->age.total, settings->lifetime)) {
        set_batch_state(world, object, index, SHATTER_SINKING);
        batch->age = (kahan_sum){};
    }
    if (batch->state != SHATTER_SINKING) return;
    if (batch->age.total > 0) batch->sink_depth += settings->rules.sink_speed * dt;
    if (time_step_is_due(batch->age.total, settings->rules.sink_seconds))
        set_batch_state(world, object, index, SHATTER_REMOVED);
}

static bool has_direct_hit(const shatter_world *world) {
    for (int i = 0; i < world->hit_count; i++)
        if (!world->objects[world->hits[i]].is_broken_by_impact) return true;
    return false;
}

void shatter_start_hit_stop(shatter_world *world, const shatter_rules *rules) {
    world->hit_stop_remaining = rules->hit_stop;
}

void shatter_wake_cell(shatter_world *world, const shatter_settings *settings, grid_cell cell) {
    constexpr double MARGIN = 0.05; /* Meters. */
    if (!world->rigid.physics) return;
    const aabb3d block = aabb3d_make_from_cell(cell, settings->environment.wall_height);
    physics_world_wake_bounds(world->rigid.physics, aabb3d_expand(block, MARGIN));
}

void shatter_step(shatter_world *world, const shatter_settings *settings, const swing_attacker *attacker, double dt) {
    const shatter_rules *rules = &settings->rules;
    damage_clear_stale_hits(world);
    const bool is_frozen = world->hit_stop_remaining > TIME_STEP_EPSILON;
    world->hit_stop_remaining = is_frozen ? world->hit_stop_remaining - dt : 0;
    if (world->is_swinging && !is_frozen) step_swing(world, settings, attacker, dt);
    if (!is_frozen) rigid_step(world, settings, attacker, dt);
    world->attacker.is_present = attacker != nullptr;
    if (attacker) world->attacker.position = attacker->position;

    const debris_step_context context = debris_make_step_context(rules, settings->environment, dt);
    for (int i = 0; i < world->count; i++) {
        breakable_state *breakable = &world->objects[i];
        sparks_step(&breakable->sparks, rules, dt);
        dust_step(&breakable->dust, rules, dt);
        if (breakable->is_popping) {
            kahan_sum_add(&breakable->pop_age, dt);
            breakable->is_popping = !time_step_is_due(breakable->pop_age.total, rules->pop_seconds);
        }
        if (is_frozen) continue;
        if (!world->is_rigid && breakable->moving_count > 0) step_simple_debris(breakable, &context);
        for (int batch = 0; batch < breakable->batches.count; batch++) age_batch(world, settings, i, batch, dt);
    }
    if (!settings->has_manual_hit_stop && has_direct_hit(world)) shatter_start_hit_stop(world, rules);
    world->are_hits_stale = true;
}
