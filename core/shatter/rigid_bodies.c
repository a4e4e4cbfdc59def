/* Creates and removes bodies. A fixed prop gets its colliders only when a moving body comes near it. */
#include "core/shatter/rigid_bodies.h"

#include "core/shatter/prop_collider.h"

static constexpr double DENSITY = 1000;     /* Kilograms per cubic meter. */
static constexpr double MIN_VOLUME = 1e-9;  /* Cubic meters. It keeps masses positive. */
static constexpr double FALL_DISTANCE = 50; /* Meters below the scene at which a body stops. */

/* Meters. Colliders are created up to the first beyond a body's reach, and again when less than the second is left. */
static constexpr double COLLIDER_MARGIN = 1.5;
static constexpr double MIN_COLLIDER_MARGIN = 0.5;

/* Of the invisible walls around a map, in meters. */
static constexpr double BOUNDARY_THICKNESS = 20;
static constexpr double BOUNDARY_HEIGHT = 1000;

/* Meters, times the attacker's scale. */
static constexpr double ATTACKER_RADIUS = 0.3;
static constexpr double ATTACKER_HEIGHT = 1.65;
static constexpr double MAX_ATTACKER_SPEED = 50; /* In m/s. A faster move is a teleport. */

/* Keys of bodies without a prop. Those of props are at least 2^32. */
enum : uint64_t { KEY_ATTACKER, KEY_FIRST_BOUNDARY };

static constexpr uint32_t CATEGORY_DAMAGED = 1;
static constexpr quat NO_ROTATION = {.w = 1};

/* `slot` is the index of one of the prop's own bodies, or PROP_MAX_BODIES + that of a piece. */
static physics_body_definition make_definition(const shatter_world *world, int prop, int slot) {
    const shatter_rules *rules = &world->rigid.rules;
    const int object = world->scene.props[prop].breakable;
    const bool is_damaged = slot < PROP_MAX_BODIES && object >= 0 && world->objects[object].state == SHATTER_DAMAGED;
    return (physics_body_definition){.key = ((uint64_t)world->scene.props[prop].key + 1) << 32 | (uint64_t)slot,
                                     .user_data = (int64_t)(prop + 1) << 32 | slot,
                                     .material = {rules->friction_coefficient, rules->bounce},
                                     .categories = is_damaged ? CATEGORY_DAMAGED : 0};
}

body_owner rigid_get_owner(const shatter_world *world, physics_body_id body) {
    const int64_t data = body == PHYSICS_TERRAIN ? 0 : physics_body_get_user_data(world->rigid.physics, body);
    const int slot = (int)(data & INT32_MAX);
    return (body_owner){(int)(data >> 32) - 1, slot < PROP_MAX_BODIES ? BODY_NO_PIECE : slot - PROP_MAX_BODIES};
}

/* Consumes the reference to `definition.shape`. */
static physics_body_id add_body(shatter_world *world, physics_body_definition definition) {
    const physics_body_id body = physics_body_add(world->rigid.physics, &definition);
    physics_shape_release(definition.shape);
    return body;
}

static physics_settings make_physics_settings(const shatter_world *world, const shatter_rules *rules) {
    return (physics_settings){.gravity = {0, -rules->gravity, 0},
                              .restitution_threshold = rules->bounce_cutoff,
                              .impact_threshold = world->rigid.min_strength,
                              .has_ground = world->scene.has_ground_plane,
                              .terrain_material = {rules->friction_coefficient, rules->bounce}};
}

static physics_grid make_grid(const shatter_world *world, const shatter_settings *settings) {
    if (!settings->environment.map) return (physics_grid){};
    /* A scene's doors are props, so its own map has the walls alone. */
    const map_grid *map = &world->scene.terrain->map;
    return (physics_grid){map->bounds, map->walls, settings->environment.wall_height};
}

/* Encloses `cells`, and any prop beyond them, so that nothing flies off the map. */
static void add_boundary(shatter_world *world, cell_rect cells) {
    aabb3d inside = aabb3d_from_aabb(aabb_make_from_cell_rect(cells, 0));
    for (int i = 0; i < world->scene.prop_count; i++) {
        const shatter_prop *prop = &world->scene.props[i];
        if (prop->breakable >= 0 || prop->mobility != PROP_FIXED) inside = aabb3d_union(inside, prop->bounds);
    }
    aabb3d outside = aabb3d_expand(inside, BOUNDARY_THICKNESS);
    outside.max.y += BOUNDARY_HEIGHT;
    aabb3d sides[] = {outside, outside, outside, outside};
    sides[0].max.x = inside.min.x;
    sides[1].min.x = inside.max.x;
    sides[2].max.z = inside.min.z;
    sides[3].min.z = inside.max.z;
    for (int i = 0; i < COUNT_OF(sides); i++)
        add_body(world, (physics_body_definition){.key = KEY_FIRST_BOUNDARY + (uint64_t)i,
                                                  .shape = physics_shape_create_box(sides[i]),
                                                  .pose.rotation = NO_ROTATION});
}

void rigid_start_physics(shatter_world *world, const shatter_settings *settings) {
    constexpr double NO_STRENGTH = 1e9;
    rigid_state *rigid = &world->rigid;
    if (rigid->physics) return;
    rigid->prop_index = prop_index_create(world->scene.props, world->scene.prop_count);
    rigid->min_height = MIN(0, rigid->prop_index.bvh.nodes[0].bounds.min.y) - FALL_DISTANCE;
    rigid->min_strength = NO_STRENGTH;
    for (int i = 0; i < world->scene.prop_count; i++)
        if (world->scene.props[i].strength > 0)
            rigid->min_strength = MIN(rigid->min_strength, world->scene.props[i].strength);
    rigid->rules = settings->rules;
    const physics_settings physics = make_physics_settings(world, &settings->rules);
    rigid->physics = physics_world_create(&physics);
    if (settings->environment.map) add_boundary(world, settings->environment.map->bounds);
}

void rigid_create_nearby_colliders(shatter_world *world, vec3d position, double radius, vec3d velocity,
                                   double *margin) {
    const double travel = vec3d_length(velocity) * PHYSICS_MAX_TIME_STEP;
    if (*margin >= MIN_COLLIDER_MARGIN + 2 * travel) return;
    *margin = COLLIDER_MARGIN + 2 * travel;
    index_list *props = &world->rigid.nearby_props;
    box_index_find_overlaps(&world->rigid.prop_index, aabb3d_make_from_sphere(position, radius + *margin), props);
    for (int i = 0; i < props->count; i++) {
        prop_state *state = &world->props[props->items[i]];
        if (state->has_colliders) continue;
        state->has_colliders = true;
        index_set_insert(&world->stale_props, props->items[i]);
    }
}

void rigid_add_piece(shatter_world *world, const shatter_settings *settings, int object, int piece) {
    if (!world->is_rigid) return;
    rigid_start_physics(world, settings);
    const breakable_state *breakable = &world->objects[object];
    const shatter_piece *geometry = breakable_get_piece(breakable, piece);
    fragment_body *body = &breakable->current.bodies[piece];
    physics_body_definition definition = make_definition(world, breakable->prop, PROP_MAX_BODIES + piece);
    definition.type = PHYSICS_DYNAMIC;
    definition.shape = collider_create_piece_hull(geometry, world->rigid.rules.piece_scale, (vec3d){});
    definition.pose = (physics_pose){body->position, body->rotation};
    definition.velocity = (physics_velocity){body->velocity, body->angular_velocity};
    definition.mass = DENSITY * MAX(geometry->volume, MIN_VOLUME);
    definition.ignored_categories = body->exit_seconds > 0 ? CATEGORY_DAMAGED : 0;
    body->rigid_body = add_body(world, definition);
    body->has_rigid_body = true;
    body->collider_margin = 0;
    rigid_create_nearby_colliders(world, body->position, geometry->radius, body->velocity, &body->collider_margin);
}

void rigid_remove_piece(shatter_world *world, int object, int piece) {
    fragment_body *body = &world->objects[object].current.bodies[piece];
    if (body->has_rigid_body) physics_body_remove(world->rigid.physics, body->rigid_body);
    body->has_rigid_body = false;
}

static collider_shapes create_prop_shapes(const shatter_world *world, int index) {
    const shatter_prop *prop = &world->scene.props[index];
    const breakable_state *breakable = prop_find_breakable(world, index);
    const bool has_model = prop->model && (!breakable || breakable->state == SHATTER_INTACT);
    collider_builder builder = {&world->scene, prop->pose, .is_dynamic = world->props[index].is_released};
    if (has_model) collider_add_model(&builder, prop->model);
    collider_add_model(&builder, prop->persistent_model);
    for (int i = 0; breakable && i < prop->trim.count; i++)
        if (breakable->trim_mask >> i & 1) collider_add_model(&builder, &prop->trim.models[i]);
    collider_add_floor(&builder, prop->floor_cells);
    const bool has_pieces = breakable && !has_model && breakable_has_attached_pieces(breakable);
    for (int i = 0; has_pieces && i < breakable->current.pieces.count; i++)
        if (breakable_is_piece_attached(breakable, i)) collider_add_piece(&builder, breakable_get_piece(breakable, i));
    return collider_finish(&builder);
}

static void add_static_body(shatter_world *world, int prop, physics_shape *shape) {
    if (!shape) return;
    prop_state *state = &world->props[prop];
    physics_body_definition definition = make_definition(world, prop, state->body_count);
    definition.shape = shape;
    definition.pose = world->scene.props[prop].pose;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): rigid_remove_prop has reset `body_count`. */
    state->bodies[state->body_count++] = add_body(world, definition);
}

static void add_dynamic_body(shatter_world *world, int prop, physics_shape *shape) {
    prop_state *state = &world->props[prop];
    const physics_shape_properties *properties = physics_shape_get_properties(shape);
    const vec3d center_shift =
        quat_rotate_vector(state->pose.rotation, vec3d_sub(properties->centroid, state->center_of_mass));
    state->velocity.linear = vec3d_add(state->velocity.linear, vec3d_cross(state->velocity.angular, center_shift));
    state->center_of_mass = properties->centroid;
    state->volume = MAX(properties->volume, MIN_VOLUME);
    state->radius = vec3d_length(vec3d_max(properties->bounds.max, vec3d_scale(properties->bounds.min, -1)));
    state->is_moving = true;
    state->collider_margin = 0;
    physics_body_definition definition = make_definition(world, prop, 0);
    definition.type = PHYSICS_DYNAMIC;
    definition.shape = shape;
    definition.pose = state->pose;
    definition.velocity = state->velocity;
    definition.mass = DENSITY * state->volume;
    state->bodies[state->body_count++] = add_body(world, definition);
    rigid_create_nearby_colliders(world, state->pose.position, state->radius, state->velocity.linear,
                                  &state->collider_margin);
}

void rigid_remove_prop(shatter_world *world, int prop) {
    prop_state *state = &world->props[prop];
    for (int i = 0; i < state->body_count; i++) physics_body_remove(world->rigid.physics, state->bodies[i]);
    state->body_count = 0;
    state->is_moving = false;
}

void rigid_update_prop(shatter_world *world, int prop) {
    prop_state *state = &world->props[prop];
    rigid_remove_prop(world, prop);
    state->has_colliders |= state->is_released;
    if (!state->has_colliders || state->is_toggled != world->scene.props[prop].is_disabled) return;
    const collider_shapes shapes = create_prop_shapes(world, prop);
    if (state->is_released) {
        if (shapes.hulls) add_dynamic_body(world, prop, shapes.hulls);
        return;
    }
    add_static_body(world, prop, shapes.hulls);
    add_static_body(world, prop, shapes.mesh);
    /* Nothing sleeps near a prop that has had no collider, so this wakes only what a restore or a door displaces. */
    if (state->body_count > 0) physics_world_wake_bounds(world->rigid.physics, world->scene.props[prop].bounds);
}

static void replace_all_bodies(shatter_world *world, const shatter_settings *settings) {
    for (int i = 0; i < world->scene.prop_count; i++)
        if (world->props[i].body_count > 0) index_set_insert(&world->stale_props, i);
    for (int object = 0; object < world->count; object++) {
        const piece_set *set = &world->objects[object].current;
        for (int i = 0; i < piece_set_get_pieces(set).count; i++) {
            if (!set->bodies[i].has_rigid_body) continue;
            rigid_remove_piece(world, object, i);
            rigid_add_piece(world, settings, object, i);
        }
    }
}

void rigid_apply_settings(shatter_world *world, const shatter_settings *settings) {
    rigid_state *rigid = &world->rigid;
    const shatter_rules *rules = &settings->rules;
    const bool are_bodies_stale = rules->piece_scale != rigid->rules.piece_scale ||
                                  rules->bounce != rigid->rules.bounce ||
                                  rules->friction_coefficient != rigid->rules.friction_coefficient;
    rigid->rules = *rules;
    const physics_settings physics = make_physics_settings(world, rules);
    const physics_grid grid = make_grid(world, settings);
    physics_world_set_settings(rigid->physics, &physics);
    physics_world_set_grid(rigid->physics, &grid);
    if (are_bodies_stale) replace_all_bodies(world, settings);
}

static physics_pose make_ground_pose(ground_point position) {
    return (physics_pose){{position.x, 0, position.z}, NO_ROTATION};
}

void rigid_move_attacker(shatter_world *world, const swing_attacker *attacker, double dt) {
    attacker_state *state = &world->attacker;
    physics_world *physics = world->rigid.physics;
    if (state->has_body && (!attacker || attacker->scale != state->body_scale)) {
        physics_body_remove(physics, state->body);
        state->has_body = false;
    }
    if (!attacker) return;
    const bool is_teleport =
        !state->is_present || point_compute_distance(state->position, attacker->position) > MAX_ATTACKER_SPEED * dt;
    const ground_point start = is_teleport ? attacker->position : state->position;
    if (!state->has_body) {
        physics_shape *shape =
            collider_create_cylinder(ATTACKER_RADIUS * attacker->scale, ATTACKER_HEIGHT * attacker->scale);
        state->body = add_body(world, (physics_body_definition){.key = KEY_ATTACKER,
                                                                .type = PHYSICS_KINEMATIC,
                                                                .shape = shape,
                                                                .pose = make_ground_pose(start)});
        state->has_body = true;
        state->body_scale = attacker->scale;
    }
    const bool was_moving = state->is_moving;
    state->is_moving = point_compute_distance(start, attacker->position) > 0;
    if (!was_moving && !state->is_moving && point_compute_distance(start, state->body_position) == 0) return;
    /* The pose is set in every step, so that it does not depend on when the body was created. */
    state->body_position = start;
    physics_body_set_pose(physics, state->body, make_ground_pose(start));
    const vec3d velocity = {(attacker->position.x - start.x) / dt, 0, (attacker->position.z - start.z) / dt};
    physics_body_set_velocity(physics, state->body, (physics_velocity){.linear = velocity});
}

rigid_state rigid_clone(const rigid_state *rigid) {
    if (!rigid->physics) return (rigid_state){};
    return (rigid_state){.physics = physics_world_clone(rigid->physics),
                         .prop_index = box_index_clone(&rigid->prop_index),
                         .min_height = rigid->min_height,
                         .min_strength = rigid->min_strength,
                         .rules = rigid->rules};
}

void rigid_free(rigid_state *rigid) {
    physics_world_free(rigid->physics);
    box_index_free(&rigid->prop_index);
    mem_free(rigid->nearby_props.items);
    mem_free(rigid->breaks.items);
}
