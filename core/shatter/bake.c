/* Baking of pieces: synchronous at creation, and time-sliced by a work budget after the piece count changes. */
#include "core/shatter/cut_variants.h"
#include "core/shatter/shatter_world.h"

/* In the work units of voronoi_fracture, about 0.6 ns each. Work is counted and not timed, so runs are
 * deterministic. */
static constexpr int STEP_WORK = 800000;
static constexpr int OBJECT_WORK = 4000;
static constexpr int VISIT_WORK = 20;
static constexpr int COMMIT_WORK = 150;

static constexpr int SHARING_WINDOW = 128; /* The number of preceding objects that are searched for equal pieces. */

static int get_site_count(const shatter_object *object, int default_count) {
    if (object->piece_count > 0) return object->piece_count;
    return default_count + fracture_pattern_count_focus_sites(&object->pattern);
}

static voronoi_fracture *start_fracture(const shatter_object *object, const shatter_rules *rules, int count) {
    if (object->sites) return voronoi_fracture_create_from_sites(object->solid, object->sites, count);
    const site_rules cluster_rules = {SITE_RULES(RULE_COPY_MEMBER, *rules)};
    const cut_variant variant = cut_variants_select(object, rules, count);
    const site_distribution distribution = sites_make_distribution(object->solid, &cluster_rules, &object->pattern,
                                                                   variant.seed, variant.impact_direction, count);
    return voronoi_fracture_create_from_distribution(&distribution, count);
}

/* Takes over the reference to `pieces`. */
static piece_set make_piece_set(piece_list pieces, const shatter_solid *solid, uint64_t variant_key) {
    piece_set set = {.pieces = pieces, .variant_key = variant_key};
    set.bodies = MEM_NEW(fragment_body, set.pieces.count);
    for (int i = 0; i < set.pieces.count; i++) {
        const shatter_piece *piece = &set.pieces.items[i];
        set.center_of_mass = vec3d_add_scaled(set.center_of_mass, piece->centroid, piece->volume / solid->volume);
        set.hash = hash_add_number(set.hash, piece->volume);
    }
    return set;
}

piece_set piece_set_clone(const piece_set *set) {
    if (!set->bodies) return (piece_set){};
    piece_set clone = *set;
    clone.pieces = piece_list_retain(set->pieces);
    clone.extended_pieces = piece_list_retain(set->extended_pieces);
    clone.bodies = MEM_COPY(set->bodies, piece_set_get_pieces(set).count);
    clone.links = VEC_CLONE(set->links);
    return clone;
}

void piece_set_free(piece_set *set) {
    piece_list_release(&set->pieces);
    piece_list_release(&set->extended_pieces);
    mem_free(set->bodies);
    mem_free(set->links.items);
    *set = (piece_set){};
}

/* Returns a reference to the pieces of an object before `index` that has its solid and `variant_key`, or an empty list.
 */
static piece_list retain_shared_pieces(const shatter_world *world, int index, uint64_t variant_key) {
    for (int i = index - 1; variant_key != 0 && i >= MAX(0, index - SHARING_WINDOW); i--) {
        const breakable_state *other = &world->objects[i];
        if (other->object.solid != world->objects[index].object.solid) continue;
        if (other->current.variant_key == variant_key) return piece_list_retain(other->current.pieces);
        if (other->next.variant_key == variant_key) return piece_list_retain(other->next.pieces);
    }
    return (piece_list){};
}

void bake_initial_pieces(shatter_world *world, int index, const shatter_settings *settings) {
    const shatter_object *object = &world->objects[index].object;
    const int count = get_site_count(object, settings->piece_count);
    const uint64_t variant_key = cut_variants_select(object, &settings->rules, count).key;
    piece_list pieces = retain_shared_pieces(world, index, variant_key);
    if (pieces.count == 0) pieces = voronoi_fracture_finish(start_fracture(object, &settings->rules, count));
    world->objects[index].current = make_piece_set(pieces, object->solid, variant_key);
}

void bake_promote_pieces(breakable_state *breakable) {
    if (!breakable->next.bodies) return;
    piece_set_free(&breakable->current);
    breakable->current = breakable->next;
    breakable->next = (piece_set){};
    breakable->version++;
}

static bool needs_fracture(const breakable_state *breakable, int piece_count) {
    return breakable->object.piece_count == 0 &&
           (breakable->next.bodies ? breakable->next : breakable->current).pieces.site_count !=
               get_site_count(&breakable->object, piece_count);
}

/* Restarts the queue for `piece_count`, and returns the cost in work units. */
static int restart_queue(shatter_world *world, int piece_count) {
    bake_queue *queue = &world->bake;
    const int discarded_count = queue->fracture ? queue->piece_count : 0;
    voronoi_fracture_destroy(queue->fracture);
    *queue = (bake_queue){.piece_count = piece_count};
    for (int i = 0; i < world->count; i++) queue->pending_count += needs_fracture(&world->objects[i], piece_count);
    return COMMIT_WORK * discarded_count + VISIT_WORK * world->count;
}

static void commit_pieces(bake_queue *queue, breakable_state *breakable, piece_list pieces) {
    piece_set_free(&breakable->next);
    breakable->next = make_piece_set(pieces, breakable->object.solid, queue->variant_key);
    if (breakable->state == SHATTER_INTACT) bake_promote_pieces(breakable);
    queue->fracture = nullptr;
    queue->pending_count--;
}

/* Starts the fracture of the queue's current object, or gives it the equal pieces of another. */
static void start_next_object(shatter_world *world, const shatter_rules *rules) {
    bake_queue *queue = &world->bake;
    breakable_state *breakable = &world->objects[queue->object];
    const int site_count = get_site_count(&breakable->object, queue->piece_count);
    queue->variant_key = cut_variants_select(&breakable->object, rules, site_count).key;
    const piece_list shared = retain_shared_pieces(world, queue->object, queue->variant_key);
    if (shared.count > 0) {
        commit_pieces(queue, breakable, shared);
    } else {
        queue->fracture = start_fracture(&breakable->object, rules, site_count);
    }
}

bool shatter_bake(shatter_world *world, const shatter_settings *settings) {
    bake_queue *queue = &world->bake;
    int budget = STEP_WORK;
    if (settings->piece_count != queue->piece_count) budget -= restart_queue(world, settings->piece_count);
    while (budget > 0 && queue->pending_count > 0) {
        breakable_state *breakable = &world->objects[queue->object];
        if (!needs_fracture(breakable, queue->piece_count)) {
            queue->object++;
            budget -= VISIT_WORK;
        } else if (!queue->fracture) {
            start_next_object(world, &settings->rules);
            budget -= OBJECT_WORK + COMMIT_WORK * queue->piece_count;
        } else if (voronoi_fracture_count_remaining(queue->fracture) > 0) {
            budget = voronoi_fracture_advance(queue->fracture, budget);
        } else {
            /* Freeing thousands of old pieces is not incremental, so it gets a separate step. */
            const int work = COMMIT_WORK * (breakable->current.pieces.count + breakable->next.pieces.count);
            if (work > budget && budget < STEP_WORK) break;
            commit_pieces(queue, breakable, voronoi_fracture_finish(queue->fracture));
            budget -= work;
        }
    }
    return budget < STEP_WORK;
}

int shatter_count_pending_pieces(const shatter_world *world) {
    const bake_queue *queue = &world->bake;
    if (!queue->fracture) return queue->pending_count * queue->piece_count;
    /* The last piece counts until the set is committed. */
    return (queue->pending_count - 1) * queue->piece_count + MAX(1, voronoi_fracture_count_remaining(queue->fracture));
}
