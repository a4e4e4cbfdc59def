/* The phases of a fragment: tumbling, toppling onto a hull face, sliding flat, and asleep. */
#include "core/shatter/debris_dynamics.h"

#include "core/fracture/random_stream.h"

/* Indices into the random sequence of one fragment. */
typedef enum { RANDOM_AXIS_Y, RANDOM_AXIS_YAW, RANDOM_AWAY, RANDOM_ALONG, RANDOM_UP, RANDOM_SPIN } random_index;

static constexpr int ROLL_REFERENCE_RATE = 60;  /* Hertz: the step rate at which `roll_share` is defined. */
static constexpr double ROLL_RADIUS = 0.6;      /* Fraction of the piece's radius. */
static constexpr double MIN_ROLL_RADIUS = 0.05; /* Meters. It bounds the spin of tiny pieces. */
/* Meters by which a base may be below a wall's top and still stand on it. */
static constexpr double WALL_TOP_EPSILON = 1e-3;
static constexpr double SAME_FACE_COSINE = 1 - 1e-12; /* Normals with at least this cosine are equal. */

static constexpr int MAX_TOPPLE_COUNT = 24;

debris_step_context debris_make_step_context(const shatter_rules *rules, debris_environment environment, double dt) {
    const double angle = MIN(rules->topple_rate * dt, TAU / 4), cosine = scalar_cos(angle);
    return (debris_step_context){rules, environment, dt, cosine, scalar_sin(angle) / (1 + cosine)};
}

static vec3d sample_unit_vector(uint64_t key) {
    const double y = random_stream_get_uniform(key, RANDOM_AXIS_Y, -1, 1);
    return vec3d_add_scaled((vec3d){0, y, 0}, vec3d_from_yaw(random_stream_get_uniform(key, RANDOM_AXIS_YAW, 0, TAU)),
                            sqrt(1 - y * y));
}

void debris_launch_fragment(const shatter_rules *rules, debris_environment environment, const debris_impact *impact,
                            fragment_body *body, const shatter_piece *piece, int index) {
    const uint64_t key = random_stream_make_key(impact->seed, STREAM_DEBRIS, index);
    const vec3d initial_position = body->position, offset = vec3d_sub(initial_position, impact->center);
    if (environment.map) {
        /* An object may penetrate a wall. Its pieces must start on the same side as its base. */
        const grid_cell base = point_to_cell(vec3d_to_ground_point(impact->base));
        body->is_on_wall =
            map_is_wall(environment.map, base) && impact->base.y >= environment.wall_height - WALL_TOP_EPSILON;
        body->position = (vec3d){impact->base.x, initial_position.y, impact->base.z};
        wall_collision_move_body(environment.map, rules, body, initial_position.x - impact->base.x,
                                 initial_position.z - impact->base.z);
        wall_collision_resolve_penetration(environment.map, rules, body, piece);
    }
    vec3d velocity = vec3d_scale(offset, rules->burst_out);
    velocity = vec3d_add_scaled(velocity, impact->impact_direction,
                                random_stream_get_uniform(key, RANDOM_AWAY, rules->away_min, rules->away_max));
    velocity = vec3d_add_scaled(velocity, impact->swing_direction,
                                random_stream_get_uniform(key, RANDOM_ALONG, rules->along_min, rules->along_max));
    velocity.y = random_stream_get_uniform(key, RANDOM_UP, rules->up_min, rules->up_max);
    body->velocity = vec3d_add_scaled(vec3d_scale(velocity, impact->power), DIRECTION_DOWN,
                                      -rules->burst_up * MIN(impact->power, 1) * offset.y);
    body->angular_velocity =
        vec3d_scale(sample_unit_vector(key),
                    random_stream_get_uniform(key, RANDOM_SPIN, rules->spin_min, rules->spin_max) * impact->power);
}

void debris_redirect_fragment(fragment_body *body, vec3d direction) {
    constexpr double RETAINED_FRACTION = 0.2;
    const double speed = vec3d_length(body->velocity);
    body->velocity = vec3d_lerp(vec3d_scale(direction, speed), body->velocity, RETAINED_FRACTION);
    body->angular_velocity = vec3d_scale(body->angular_velocity, RETAINED_FRACTION);
}

static double compute_squared_slide_speed(const fragment_body *body) {
    return body->velocity.x * body->velocity.x + body->velocity.z * body->velocity.z;
}

static void integrate_flight(const debris_step_context *context, fragment_body *body) {
    body->velocity.y -= context->rules->gravity * context->dt;
    body->position.y += body->velocity.y * context->dt;
    /* The first two Taylor terms of the tangent of half the angle. */
    const vec3d half_rotation = vec3d_scale(body->angular_velocity, context->dt / 2);
    body->rotation = quat_concatenate(
        body->rotation, (quat){vec3d_scale(half_rotation, 1 + vec3d_length_squared(half_rotation) / 3), 1});
}

/* Returns the height of the centroid when `piece` rests on `face`. */
static float compute_rest_height(const shatter_piece *piece, const scene_face *face) {
    return glms_vec3_dot(face->normal, piece->vertices[piece->indices[face->first]]);
}

/* Returns the face normal nearest to `down`. Rotating toward it keeps it the nearest, so it need not be stored. The
 * edges of a board and the ends of a splinter are not candidates. */
static vec3d find_downward_normal(const shatter_piece *piece, vec3d down) {
    constexpr float MAX_REST_HEIGHT_RATIO = 2.5F;
    float min_height = INFINITY;
    for (int i = 0; i < piece->face_count; i++)
        min_height = MIN(min_height, compute_rest_height(piece, &piece->faces[i]));
    vec3d target_normal = down;
    double max_cosine = -INFINITY;
    for (int i = 0; i < piece->face_count; i++) {
        const vec3d normal = vec3d_from_vec3s(piece->faces[i].normal);
        if (vec3d_dot(normal, down) <= max_cosine) continue;
        if (compute_rest_height(piece, &piece->faces[i]) > MAX_REST_HEIGHT_RATIO * fabsf(min_height)) continue;
        max_cosine = vec3d_dot(normal, down);
        target_normal = normal;
    }
    return target_normal;
}

/* A hull may have thousands of small faces, and would balance on the most downward one. The piece therefore topples
 * toward the face under its centroid, which lowers the centroid each time, until it rests on that face. Returns true
 * if there is a further face to topple toward. */
static bool select_next_rest_face(fragment_body *body, const shatter_piece *piece, vec3d down) {
    const bool is_at_limit = body->topple_count == MAX_TOPPLE_COUNT;
    body->topple_count++;
    if (is_at_limit) return false;
    body->rest_normal = hull_find_face_normal(piece, down);
    return vec3d_dot(body->rest_normal, down) < SAME_FACE_COSINE;
}

static void topple_body(const debris_step_context *context, fragment_body *body, const shatter_piece *piece) {
    const vec3d down = quat_inverse_rotate_vector(body->rotation, DIRECTION_DOWN);
    const bool is_convex = piece_is_convex(piece);
    if (!is_convex && body->topple_count == 0) select_next_rest_face(body, piece, down);
    const vec3d target_normal = is_convex ? find_downward_normal(piece, down) : body->rest_normal;
    const vec3d normal = vec3d_normalize(quat_rotate_vector(body->rotation, target_normal));
    const vec3d axis = vec3d_cross(normal, DIRECTION_DOWN);
    const bool is_aligned = -normal.y >= context->topple_cos;
    const quat rotation =
        is_aligned ? (quat){axis, 1 - normal.y} : (quat){vec3d_scale(vec3d_normalize(axis), context->topple_tan), 1};
    body->rotation = quat_concatenate(body->rotation, rotation);
    if (is_aligned && (is_convex || !select_next_rest_face(body, piece, target_normal))) body->phase = FRAGMENT_FLAT;
}

static void apply_floor_contact(const debris_step_context *context, fragment_body *body, const shatter_piece *piece) {
    const shatter_rules *rules = context->rules;
    const double fall_speed = -body->velocity.y, rebound = rules->bounce * fall_speed;
    /* A rebound that one step of gravity cancels would repeat forever. */
    if (fall_speed > 0)
        body->velocity.y = fall_speed >= rules->bounce_cutoff && rebound > rules->gravity * context->dt ? rebound : 0;
    const double radius = MAX(ROLL_RADIUS * rules->piece_scale * piece->radius, MIN_ROLL_RADIUS);
    const vec3d rolling_velocity = vec3d_scale(vec3d_cross(body->velocity, DIRECTION_DOWN), 1 / radius);
    body->angular_velocity =
        vec3d_lerp(body->angular_velocity, rolling_velocity,
                   scalar_compute_ease_factor(rules->roll_share * ROLL_REFERENCE_RATE, context->dt));
    body->angular_velocity =
        vec3d_scale(body->angular_velocity, 1 - scalar_compute_ease_factor(rules->roll_drag, context->dt));
    if (body->velocity.y == 0 && compute_squared_slide_speed(body) < rules->settle_speed * rules->settle_speed) {
        body->phase = FRAGMENT_TOPPLING;
        body->angular_velocity = (vec3d){};
        body->topple_count = 0;
    }
}

/* Returns true if `body` touches the floor. A body that has stopped tumbling stays on the floor. */
static bool clamp_to_floor(const debris_step_context *context, fragment_body *body, const shatter_piece *piece) {
    const double floor_height = body->is_on_wall ? context->environment.wall_height : 0;
    const bool is_tumbling = body->phase == FRAGMENT_TUMBLING;
    if (is_tumbling && body->position.y > floor_height + piece->radius) return false;
    const double rest_height =
        floor_height + fragment_compute_support(body, piece, context->rules->piece_scale, DIRECTION_DOWN);
    if (is_tumbling && body->position.y > rest_height) return false;
    body->position.y = rest_height;
    return true;
}

void debris_step_fragment(const debris_step_context *context, fragment_body *body, const shatter_piece *piece) {
    const shatter_rules *rules = context->rules;
    if (body->phase == FRAGMENT_ASLEEP) return;
    if (body->phase == FRAGMENT_TUMBLING) integrate_flight(context, body);
    if (body->phase == FRAGMENT_TOPPLING) topple_body(context, body, piece);

    const bool was_on_wall = body->is_on_wall;
    wall_collision_move_body(context->environment.map, rules, body, body->velocity.x * context->dt,
                             body->velocity.z * context->dt);
    wall_collision_resolve_penetration(context->environment.map, rules, body, piece);
    if (body->is_on_wall != was_on_wall) body->phase = FRAGMENT_TUMBLING;

    if (!clamp_to_floor(context, body, piece)) return;
    const double damping = 1 - scalar_compute_ease_factor(rules->friction, context->dt);
    body->velocity.x *= damping;
    body->velocity.z *= damping;
    if (body->phase == FRAGMENT_TUMBLING) apply_floor_contact(context, body, piece);
    if (body->phase == FRAGMENT_FLAT && compute_squared_slide_speed(body) < rules->sleep_speed * rules->sleep_speed) {
        body->phase = FRAGMENT_ASLEEP;
        body->velocity = (vec3d){};
    }
}
