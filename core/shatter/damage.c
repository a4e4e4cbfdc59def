/* Hits: selects the pieces that a hit reaches, and launches them as a new batch. */
#include "core/shatter/shatter_world.h"

/* Meters. Under rigid physics a larger piece spins more slowly, so that its surface is no faster. */
static constexpr double MAX_SPIN_RADIUS = 0.35;
static constexpr double COLLISION_POWER = 0.25; /* Of the burst when a collision breaks an object. */

/* A hit on one object. */
typedef struct {
    shatter_world *world;
    const shatter_settings *settings;
    int object;
    debris_impact impact;
    bool is_local;             /* Some pieces stay attached, so the others have to leave through a hole. */
    vec3d direction;           /* The unit direction in which a local hit travels. */
    physics_velocity velocity; /* Of the object, which its pieces inherit. */
} damage_context;

void damage_clear_stale_hits(shatter_world *world) {
    if (!world->are_hits_stale) return;
    for (int i = 0; i < world->hit_count; i++) world->objects[world->hits[i]].is_in_hit_list = false;
    world->hit_count = 0;
    world->are_hits_stale = false;
}

static void record_hit(shatter_world *world, int object, bool is_collision) {
    breakable_state *breakable = &world->objects[object];
    damage_clear_stale_hits(world);
    breakable->is_broken_by_impact = is_collision && (!breakable->is_in_hit_list || breakable->is_broken_by_impact);
    if (!breakable->is_in_hit_list) world->hits[world->hit_count++] = object;
    breakable->is_in_hit_list = true;
}

/* Returns the inward normal of the side of the solid's bounds that is nearest to `point`, in object space. The top and
 * the bottom count only for a slab. */
static vec3d find_inward_direction(const shatter_solid *solid, vec3d point) {
    const vec3d size = aabb3d_get_size(solid->bounds), offset = vec3d_sub(point, aabb3d_get_center(solid->bounds));
    const vec3d depth = {size.x / 2 - fabs(offset.x), size.y / 2 - fabs(offset.y), size.z / 2 - fabs(offset.z)};
    const bool is_slab = 2 * size.y < MIN(size.x, size.z);
    if (is_slab && depth.y < MIN(depth.x, depth.z)) return (vec3d){0, offset.y >= 0 ? -1 : 1, 0};
    return depth.x < depth.z ? (vec3d){offset.x > 0 ? -1 : 1, 0, 0} : (vec3d){0, 0, offset.z >= 0 ? -1 : 1};
}

static vec3d compute_hit_direction(const breakable_state *breakable, const shatter_hit *hit) {
    if (hit->has_point && !hit->has_source) {
        const vec3d local_point = pose_transform_to_local(breakable->pose, hit->point);
        return quat_rotate_vector(breakable->pose.rotation,
                                  find_inward_direction(breakable->object.solid, local_point));
    }
    const vec3d target = hit->has_point ? hit->point : breakable->pose.position;
    return vec3d_normalize((vec3d){target.x - hit->source.x, 0, target.z - hit->source.z});
}

static damage_context make_context(shatter_world *world, const shatter_settings *settings, int object,
                                   const shatter_hit *hit) {
    const breakable_state *breakable = &world->objects[object];
    const vec3d direction = compute_hit_direction(breakable, hit);
    const debris_impact impact = {.seed = hash_add(breakable->object.seed, (uint64_t)breakable->break_count),
                                  .base = breakable->pose.position,
                                  .center = breakable_transform_to_world(breakable, breakable->current.center_of_mass),
                                  .impact_direction = {direction.x, 0, direction.z},
                                  .power = hit->power};
    return (damage_context){world, settings, object, impact, false, direction, world->props[breakable->prop].velocity};
}

static void start_batch(breakable_state *breakable) {
    if (breakable->state == SHATTER_INTACT) {
        breakable->attached_count = breakable->current.pieces.count;
        for (int i = 0; i < breakable->attached_count; i++)
            breakable->current.bodies[i] = breakable_make_attached_body(breakable, i);
    }
    VEC_PUSH(breakable->batches, (debris_batch){.state = SHATTER_BROKEN});
    breakable->state = breakable->attached_count > 0 ? SHATTER_DAMAGED : SHATTER_BROKEN;
    breakable->break_count++;
    breakable->is_popping = false;
}

/* Adds the launch velocities of `impact` to `velocity`, and starts to simulate the loose `piece` in the latest batch.
 */
static void launch_piece(const damage_context *context, const debris_impact *impact, int piece,
                         physics_velocity velocity) {
    shatter_world *world = context->world;
    breakable_state *breakable = &world->objects[context->object];
    fragment_body *body = &breakable->current.bodies[piece];
    const shatter_piece *geometry = breakable_get_piece(breakable, piece);
    const debris_environment environment = world->is_rigid ? (debris_environment){} : context->settings->environment;
    debris_launch_fragment(&context->settings->rules, environment, impact, body, geometry, piece);
    if (context->is_local) {
        const bool is_reversed = exit_is_reversed(breakable, piece, context->direction);
        debris_redirect_fragment(body, vec3d_scale(context->direction, is_reversed ? -1 : 1));
        body->exit_seconds = exit_compute_duration(breakable, piece, body->velocity);
    }
    if (world->is_rigid) {
        const double spin_scale = MAX_SPIN_RADIUS / MAX(geometry->radius, MAX_SPIN_RADIUS);
        body->velocity = vec3d_add(body->velocity, velocity.linear);
        body->angular_velocity = vec3d_add_scaled(velocity.angular, body->angular_velocity, spin_scale);
    }
    body->batch = breakable->batches.count - 1;
    breakable_set_piece_moving(breakable, body, true);
    rigid_add_piece(world, context->settings, context->object, piece);
}

static void loosen_piece(const damage_context *context, int piece) {
    breakable_state *breakable = &context->world->objects[context->object];
    fragment_body *body = &breakable->current.bodies[piece];
    *body = breakable_make_attached_body(breakable, piece);
    body->state = FRAGMENT_LOOSE;
    const vec3d center = breakable_transform_to_world(breakable, context->world->props[breakable->prop].center_of_mass);
    physics_velocity velocity = context->velocity;
    velocity.linear = vec3d_add(velocity.linear, vec3d_cross(velocity.angular, vec3d_sub(body->position, center)));
    launch_piece(context, &context->impact, piece, velocity);
    breakable->attached_count--;
    if (breakable->attached_count == 0) breakable->state = SHATTER_BROKEN;
}

static void finish_damage(shatter_world *world, int object) {
    prop_mark_changed(world, world->objects[object].prop);
    prop_release_dependents(world, object);
}

static void loosen_all_pieces(const damage_context *context) {
    breakable_state *breakable = &context->world->objects[context->object];
    start_batch(breakable);
    for (int i = 0; i < breakable->current.pieces.count; i++)
        if (breakable->current.bodies[i].state == FRAGMENT_ATTACHED) loosen_piece(context, i);
    finish_damage(context->world, context->object);
}

static void drop_pieces(damage_context context, const index_list *pieces) {
    context.impact.power = 0;
    context.is_local = false;
    for (int i = 0; i < pieces->count; i++) loosen_piece(&context, pieces->items[i]);
}

/* Returns a surface point on the impact side, at most at shoulder height. */
static vec3d compute_default_point(const damage_context *context) {
    const breakable_state *breakable = &context->world->objects[context->object];
    const shatter_solid *solid = breakable->object.solid;
    vec3d inside = breakable->current.center_of_mass;
    inside.y = MAX(solid->bounds.min.y, MIN(inside.y, context->settings->rules.shoulder_height));
    const vec3d outside =
        vec3d_add_scaled(inside, quat_inverse_rotate_vector(breakable->pose.rotation, context->impact.impact_direction),
                         -breakable->object.hit_radius);
    return breakable_transform_to_world(breakable, solid_clamp_point(solid, outside));
}

static void emit_particles(const damage_context *context, vec3d point, aabb3d bounds) {
    breakable_state *breakable = &context->world->objects[context->object];
    const bool is_swing = vec3d_length_squared(context->impact.swing_direction) > 0;
    const particle_source source = {breakable->object.material, is_swing, context->impact.seed, point,
                                    context->direction,         bounds};
    hit_particles_emit(&source, &context->settings->rules, &breakable->sparks, &breakable->dust);
}

static void break_object(const damage_context *context, bool is_collision) {
    loosen_all_pieces(context);
    emit_particles(context, compute_default_point(context),
                   breakable_compute_bounds(&context->world->objects[context->object]));
    record_hit(context->world, context->object, is_collision);
}

/* Returns the squared distance from the world-space `point` to the bounding box of `piece`, along its own axes. */
static double compute_squared_box_distance(const shatter_piece *piece, const shatter_fragment *fragment, vec3d point) {
    aabb3d bounds = AABB3D_EMPTY;
    for (int i = 0; i < piece->vertex_count; i++) aabb3d_include_point(&bounds, vec3d_from_vec3s(piece->vertices[i]));
    const physics_pose pose = {fragment->position, fragment->rotation};
    return aabb3d_compute_squared_distance(&bounds, pose_transform_to_local(pose, point));
}

/* Appends the pieces in `state` whose centroids are within `radius` of `point`. If there is none, it appends the
 * nearest piece that the sphere touches. Sinking pieces are ignored. */
static void select_pieces(const damage_context *context, fragment_state state, vec3d point, double radius,
                          index_list *pieces) {
    const breakable_state *breakable = &context->world->objects[context->object];
    int nearest = -1;
    double min_distance = INFINITY;
    for (int i = 0; i < piece_set_get_pieces(&breakable->current).count; i++) {
        const shatter_fragment fragment = shatter_get_fragment(context->world, context->object, i);
        if (fragment.state != state) continue;
        if (state == FRAGMENT_LOOSE &&
            breakable->batches.items[breakable->current.bodies[i].batch].state != SHATTER_BROKEN)
            continue;
        const shatter_piece *piece = breakable_get_piece(breakable, i);
        const double distance = vec3d_length(vec3d_sub(fragment.position, point));
        if (distance <= radius) VEC_PUSH(*pieces, i);
        if (pieces->count > 0 || distance >= MIN(min_distance, radius + piece->radius)) continue;
        if (compute_squared_box_distance(piece, &fragment, point) > radius * radius) continue;
        nearest = i;
        min_distance = distance;
    }
    if (pieces->count == 0 && nearest >= 0) VEC_PUSH(*pieces, nearest);
}

static void relaunch_pieces(const damage_context *context, vec3d point, index_list *pieces) {
    refracture_pieces(context->world, context->object, pieces);
    const fragment_body *bodies = context->world->objects[context->object].current.bodies;
    debris_impact impact = context->impact;
    impact.center = point;
    for (int i = 0; i < pieces->count; i++) {
        const fragment_body *body = &bodies[pieces->items[i]];
        impact.base = body->position;
        launch_piece(context, &impact, pieces->items[i], (physics_velocity){body->velocity, body->angular_velocity});
    }
}

static void loosen_struck_pieces(damage_context context, vec3d point, const index_list *pieces) {
    fragment_body *bodies = context.world->objects[context.object].current.bodies;
    context.is_local = pieces->count < context.world->objects[context.object].attached_count;
    if (context.is_local) context.impact.center = point;
    /* The direction of each piece depends on which others stay attached. */
    for (int i = 0; i < pieces->count; i++) bodies[pieces->items[i]].state = FRAGMENT_LOOSE;
    index_list unsupported = {};
    if (context.is_local) bonds_find_unsupported_pieces(context.world, context.object, &unsupported);
    drop_pieces(context, &unsupported);
    for (int i = 0; i < pieces->count; i++) loosen_piece(&context, pieces->items[i]);
    mem_free(unsupported.items);
    finish_damage(context.world, context.object);
}

static bool apply_point_hit(const damage_context *context, const shatter_hit *hit) {
    breakable_state *breakable = &context->world->objects[context->object];
    const double loose_radius = isinf(hit->radius) ? 0 : hit->radius;
    const aabb3d bounds = breakable_compute_bounds(breakable);
    index_list attached = {}, loose = {};
    if (aabb3d_compute_squared_distance(&bounds, hit->point) <= hit->radius * hit->radius)
        select_pieces(context, FRAGMENT_ATTACHED, hit->point, hit->radius, &attached);
    if (breakable->state != SHATTER_INTACT) select_pieces(context, FRAGMENT_LOOSE, hit->point, loose_radius, &loose);
    const bool has_effect = attached.count + loose.count > 0;
    if (has_effect) {
        const aabb3d sphere = aabb3d_make_from_sphere(hit->point, attached.count > 0 ? hit->radius : loose_radius);
        const bool is_inside = attached.count > 0 && aabb3d_overlaps_box(&bounds, &sphere);
        emit_particles(context, hit->point, is_inside ? aabb3d_intersect(bounds, sphere) : sphere);
        start_batch(breakable);
        if (loose.count > 0) relaunch_pieces(context, hit->point, &loose);
        if (attached.count > 0) loosen_struck_pieces(*context, hit->point, &attached);
        record_hit(context->world, context->object, false);
    }
    mem_free(attached.items);
    mem_free(loose.items);
    return has_effect;
}

bool shatter_apply_hit(shatter_world *world, const shatter_settings *settings, int object, const shatter_hit *hit) {
    const damage_context context = make_context(world, settings, object, hit);
    if (hit->has_point) return apply_point_hit(&context, hit);
    if (!breakable_has_attached_pieces(&world->objects[object])) return false;
    break_object(&context, false);
    return true;
}

void damage_apply_swing(shatter_world *world, const shatter_settings *settings, int object, const shatter_hit *hit,
                        int swing_sign) {
    damage_context context = make_context(world, settings, object, hit);
    context.impact.swing_direction = vec3d_scale(vec3d_cross(context.direction, DIRECTION_DOWN), swing_sign);
    break_object(&context, false);
}

void damage_apply_impact(shatter_world *world, const shatter_settings *settings, const impact_break *impact) {
    const int object = world->scene.props[impact->prop].breakable;
    if (!breakable_has_attached_pieces(&world->objects[object])) return;
    damage_context context = make_context(world, settings, object, &(shatter_hit){.power = COLLISION_POWER});
    context.impact.impact_direction = context.direction = (vec3d){};
    context.velocity = impact->velocity;
    break_object(&context, true);
}

void damage_split_object(shatter_world *world, const shatter_settings *settings, int object) {
    index_list pieces = {};
    bonds_find_unsupported_pieces(world, object, &pieces);
    if (pieces.count > 0) {
        const damage_context context = make_context(world, settings, object, &(shatter_hit){});
        start_batch(&world->objects[object]);
        drop_pieces(context, &pieces);
        prop_mark_changed(world, world->objects[object].prop);
    }
    mem_free(pieces.items);
}
