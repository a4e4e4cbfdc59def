/* Casts rays from a loose piece through the attached ones, to find the side on which it can leave a hole. */
#include "core/shatter/shatter_world.h"

static constexpr double SAMPLE_FRACTION = 0.7; /* Rays start this far from the centroid toward a vertex. */
static constexpr int MAX_RAY_COUNT = 12;
static constexpr double MAX_EXIT_SECONDS = 0.4;

typedef struct {
    int forward, backward;
} ray_counts;

/* Counts 1 on the side of `origin` on which the line along `direction` meets the half-spaces of the faces of `piece`.
 */
static ray_counts intersect_piece(const shatter_piece *piece, vec3d origin, vec3d direction) {
    const vec3d offset = vec3d_sub(piece->centroid, origin);
    const double along = vec3d_dot(offset, direction);
    if (vec3d_length_squared(offset) - along * along > piece->radius * piece->radius) return (ray_counts){};
    double entry = -INFINITY, exit = INFINITY;
    for (int i = 0; i < piece->face_count && entry < exit; i++) {
        const scene_face *face = &piece->faces[i];
        const vec3d normal = vec3d_from_vec3s(face->normal);
        const double distance = vec3d_dot(normal, vec3d_sub(piece_get_face_vertex(piece, face, 0), origin));
        const double rate = vec3d_dot(normal, direction);
        if (rate == 0 && distance < 0) return (ray_counts){};
        if (rate > 0) exit = MIN(exit, distance / rate);
        if (rate < 0) entry = MAX(entry, distance / rate);
    }
    return entry < exit ? (ray_counts){entry + exit > 0, entry + exit <= 0} : (ray_counts){};
}

bool exit_is_reversed(const breakable_state *breakable, int piece, vec3d world_direction) {
    const vec3d direction = quat_inverse_rotate_vector(breakable->pose.rotation, world_direction);
    const piece_list pieces = breakable->current.pieces;
    const shatter_piece *source = &pieces.items[piece];
    const int ray_count = MIN(source->vertex_count, MAX_RAY_COUNT);
    int balance = 0;
    for (int ray = 0; ray < ray_count; ray++) {
        const vec3s vertex = source->vertices[(int64_t)ray * source->vertex_count / ray_count];
        const vec3d origin = vec3d_add_scaled(source->centroid, vec3d_from_vec3s(vertex), SAMPLE_FRACTION);
        ray_counts blocked = {};
        for (int i = 0; i < pieces.count; i++) {
            if (!breakable_is_piece_attached(breakable, i)) continue;
            const ray_counts counts = intersect_piece(&pieces.items[i], origin, direction);
            blocked = (ray_counts){blocked.forward | counts.forward, blocked.backward | counts.backward};
        }
        balance += blocked.forward - blocked.backward;
    }
    return 2 * balance > ray_count;
}

double exit_compute_duration(const breakable_state *breakable, int piece, vec3d world_velocity) {
    const vec3d velocity = quat_inverse_rotate_vector(breakable->pose.rotation, world_velocity);
    const shatter_piece *source = breakable_get_piece(breakable, piece);
    const aabb3d bounds = aabb3d_expand(breakable->object.solid->bounds, source->radius);
    const vec3d ahead = vec3d_sub(bounds.max, source->centroid), behind = vec3d_sub(source->centroid, bounds.min);
    const double speeds[] = {velocity.x, -velocity.x, velocity.y, -velocity.y, velocity.z, -velocity.z};
    const double distances[] = {ahead.x, behind.x, ahead.y, behind.y, ahead.z, behind.z};
    double duration = INFINITY;
    for (int i = 0; i < COUNT_OF(speeds); i++)
        if (speeds[i] > 0) duration = MIN(duration, distances[i] / speeds[i]);
    return duration <= MAX_EXIT_SECONDS ? duration : 0;
}
