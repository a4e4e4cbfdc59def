/* Breaks loose pieces again. The new pieces are appended to the object's list, so that no index changes. */
#include "core/shatter/shatter_world.h"

static constexpr int SITE_COUNT = 4;
static constexpr int MAX_GENERATION = 3;
static constexpr double MIN_RADIUS = 0.05; /* Meters. A smaller piece does not break. */

typedef VEC(shatter_piece) piece_array;

/* Returns the pieces of `piece`, or an empty list if it cannot break. */
static piece_list fracture_piece(const breakable_state *breakable, int piece) {
    const shatter_piece *geometry = breakable_get_piece(breakable, piece);
    if (geometry->radius < MIN_RADIUS || breakable->current.bodies[piece].generation == MAX_GENERATION)
        return (piece_list){};
    shatter_solid solid;
    if (solid_build_from_piece(&solid, geometry) == SOLID_DEGENERATE) return (piece_list){};
    const site_distribution distribution = {
        .solid = &solid, .seed = hash_add_number(hash_add(breakable->object.seed, (uint64_t)piece), geometry->volume)};
    const piece_list children =
        voronoi_fracture_finish(voronoi_fracture_create_from_distribution(&distribution, SITE_COUNT));
    solid_free(&solid);
    return children;
}

static fragment_body make_child_body(const fragment_body *parent, vec3d local_offset) {
    const vec3d offset = quat_rotate_vector(parent->rotation, local_offset);
    return (fragment_body){.position = vec3d_add(parent->position, offset),
                           .rotation = parent->rotation,
                           .velocity = vec3d_add(parent->velocity, vec3d_cross(parent->angular_velocity, offset)),
                           .angular_velocity = parent->angular_velocity,
                           .phase = FRAGMENT_ASLEEP,
                           .state = FRAGMENT_LOOSE,
                           .generation = (uint8_t)(parent->generation + 1)};
}

/* Moves the geometry of `children` to `added`, and gives each a body. */
static void replace_piece(breakable_state *breakable, int piece, piece_list children, piece_array *added) {
    piece_set *set = &breakable->current;
    const int first = piece_set_get_pieces(set).count + added->count;
    set->bodies = mem_realloc(set->bodies, (size_t)first + (size_t)children.count, sizeof *set->bodies);
    for (int i = 0; i < children.count; i++) {
        const vec3d offset = vec3d_sub(children.items[i].centroid, breakable_get_piece(breakable, piece)->centroid);
        set->bodies[first + i] = make_child_body(&set->bodies[piece], offset);
        VEC_PUSH(*added, children.items[i]);
        children.items[i] = (shatter_piece){};
    }
    breakable_set_piece_moving(breakable, &set->bodies[piece], false);
    set->bodies[piece].state = FRAGMENT_REPLACED;
    breakable->replaced_count++;
}

void refracture_pieces(shatter_world *world, int object, index_list *pieces) {
    breakable_state *breakable = &world->objects[object];
    piece_set *set = &breakable->current;
    const piece_list old_pieces = piece_set_get_pieces(set);
    const int capacity = breakable->object.max_added_piece_count - (old_pieces.count - set->pieces.count);
    piece_array added = {};
    int kept_count = 0;
    for (int i = 0; i < pieces->count; i++) {
        const int piece = pieces->items[i];
        rigid_remove_piece(world, object, piece);
        piece_list children = added.count + SITE_COUNT <= capacity ? fracture_piece(breakable, piece) : (piece_list){};
        if (children.count > 0 && added.count + children.count <= capacity) {
            replace_piece(breakable, piece, children, &added);
        } else {
            pieces->items[kept_count++] = piece;
        }
        piece_list_release(&children);
    }
    pieces->count = kept_count;
    for (int i = 0; i < added.count; i++) VEC_PUSH(*pieces, old_pieces.count + i);
    if (added.count > 0) {
        const piece_list extended = piece_list_extend(old_pieces, added.items, added.count);
        piece_list_release(&set->extended_pieces);
        set->extended_pieces = extended;
        breakable->version++;
    }
    mem_free(added.items);
}
