/* A worklist propagates from the breakable and free props to those that they carry, to the least fixed point. */
#include "core/shatter/support_graph.h"

#include "core/shatter/prop_contact.h"

/* A prop whose bounds overlap those of more props has no supports, which bounds the cost of each. */
static constexpr int MAX_NEIGHBORS = 1024;
static constexpr int MAX_TOTAL_NEIGHBORS = 100'000'000; /* Shared among the props that carry others. */
static constexpr int64_t MAX_COST = 200'000'000;        /* A few seconds. */
static constexpr int MIN_CACHED_VERTICES = 200'000;

typedef struct {
    bool is_analyzed, can_fall;
    int first_support;      /* Index into the analysis's `supports`. */
    prop_surface *surfaces; /* Null, or those of its `model` and its `persistent_model`. */
} prop_node;

typedef struct {
    shatter_prop *props;
    const scene_solid *solids;
    const scene_terrain *terrain;
    box_index index;
    prop_node *nodes;
    VEC(prop_support) supports;
    VEC(int) worklist, cached_props;
    int cached_vertex_count, max_vertex_count; /* In the cache, and in the largest prop so far. */
    int64_t budget;                            /* For prop_contact_find. */
} support_analysis;

static void clear_surface_cache(support_analysis *analysis) {
    for (int i = 0; i < analysis->cached_props.count; i++) {
        prop_node *node = &analysis->nodes[analysis->cached_props.items[i]];
        prop_surface_free(&node->surfaces[0]);
        prop_surface_free(&node->surfaces[1]);
        mem_free(node->surfaces);
        node->surfaces = nullptr;
    }
    analysis->cached_props.count = 0;
    analysis->cached_vertex_count = 0;
}

/* The result is valid until the next call. */
static prop_surface *get_surfaces(support_analysis *analysis, int prop) {
    prop_node *node = &analysis->nodes[prop];
    if (node->surfaces) return node->surfaces;
    if (analysis->cached_vertex_count > MIN_CACHED_VERTICES + 2 * (int64_t)analysis->max_vertex_count)
        clear_surface_cache(analysis);
    node->surfaces = MEM_NEW(prop_surface, 2);
    prop_surface_add_model(&node->surfaces[0], analysis->solids, analysis->props[prop].model);
    prop_surface_add_model(&node->surfaces[1], analysis->solids, analysis->props[prop].persistent_model);
    const int vertex_count = node->surfaces[0].triangles.count + node->surfaces[1].triangles.count;
    analysis->cached_vertex_count += vertex_count;
    analysis->max_vertex_count = MAX(analysis->max_vertex_count, vertex_count);
    analysis->budget -= (int64_t)CONTACT_PAIR_COST * vertex_count / 3;
    VEC_PUSH(analysis->cached_props, prop);
    return node->surfaces;
}

/* Keeps only the supports whose kind has the highest precedence so far, which is `*best_kind`. */
static void add_support(support_analysis *analysis, prop_support support, contact_kind kind, contact_kind *best_kind) {
    if (kind == CONTACT_NONE || kind > *best_kind) return;
    if (kind < *best_kind) analysis->supports.count = analysis->nodes[support.dependent].first_support;
    *best_kind = kind;
    VEC_PUSH(analysis->supports, support);
}

static void add_prop_supports(support_analysis *analysis, int index, contact_kind *best_kind) {
    const shatter_prop *prop = &analysis->props[index];
    aabb3d search_bounds = aabb3d_expand(prop->bounds, CONTACT_TOLERANCE);
    search_bounds.min.y -= CONTACT_MAX_GAP;
    index_list neighbors = {};
    if (analysis->budget < 0 ||
        !box_index_find_limited_overlaps(&analysis->index, search_bounds, MAX_NEIGHBORS, &neighbors))
        neighbors.count = 0;
    prop_surface surface = {};
    if (neighbors.count > 1) {
        prop_surface_add_model(&surface, analysis->solids, prop->model);
        prop_surface_add_model(&surface, analysis->solids, prop->persistent_model);
    }
    for (int i = 0; i < neighbors.count && analysis->budget >= 0; i++) {
        const int neighbor = neighbors.items[i];
        for (int is_persistent = 0; is_persistent < 2 && neighbor != index; is_persistent++) {
            const prop_contact contact =
                prop_contact_find(prop, &surface, &analysis->props[neighbor],
                                  &get_surfaces(analysis, neighbor)[is_persistent], &analysis->budget);
            add_support(analysis, (prop_support){neighbor, index, is_persistent, contact.bounds}, contact.kind,
                        best_kind);
        }
    }
    prop_surface_free(&surface);
    mem_free(neighbors.items);
}

static void find_supports(support_analysis *analysis, int index) {
    prop_node *node = &analysis->nodes[index];
    if (node->is_analyzed) return;
    node->is_analyzed = true;
    node->first_support = analysis->supports.count;
    contact_kind best_kind = CONTACT_NONE;
    const prop_contact contact = prop_contact_find_terrain(&analysis->props[index], analysis->terrain);
    add_support(analysis, (prop_support){PROP_TERRAIN, index, true, contact.bounds}, contact.kind, &best_kind);
    if (best_kind != CONTACT_RESTING) add_prop_supports(analysis, index, &best_kind);
    analysis->props[index].support_count = analysis->supports.count - node->first_support;
}

static bool is_removable(const support_analysis *analysis, const prop_support *support) {
    if (support->supporter == PROP_TERRAIN) return false;
    return analysis->nodes[support->supporter].can_fall ||
           (analysis->props[support->supporter].breakable >= 0 && !support->is_persistent);
}

static void examine_prop(support_analysis *analysis, int index) {
    prop_node *node = &analysis->nodes[index];
    const shatter_prop *prop = &analysis->props[index];
    if (node->can_fall || prop->mobility != PROP_SUPPORTED) return;
    find_supports(analysis, index);
    if (prop->support_count == 0) return;
    for (int i = 0; i < prop->support_count; i++)
        if (!is_removable(analysis, &analysis->supports.items[node->first_support + i])) return;
    node->can_fall = true;
    VEC_PUSH(analysis->worklist, index);
}

static void propagate_falls(support_analysis *analysis) {
    index_list neighbors = {};
    for (int i = 0; i < analysis->worklist.count; i++) {
        aabb3d search_bounds = aabb3d_expand(analysis->props[analysis->worklist.items[i]].bounds, CONTACT_TOLERANCE);
        search_bounds.max.y += CONTACT_MAX_GAP;
        const int max_count = MAX(MAX_NEIGHBORS, MAX_TOTAL_NEIGHBORS / analysis->worklist.count);
        box_index_find_limited_overlaps(&analysis->index, search_bounds, max_count, &neighbors);
        for (int neighbor = 0; neighbor < neighbors.count; neighbor++)
            examine_prop(analysis, neighbors.items[neighbor]);
    }
    mem_free(neighbors.items);
}

static int compare_supporters(const void *first_item, const void *second_item) {
    const prop_support *first = first_item, *second = second_item;
    if (first->supporter != second->supporter) return THREE_WAY_COMPARE(first->supporter, second->supporter);
    if (first->dependent != second->dependent) return THREE_WAY_COMPARE(first->dependent, second->dependent);
    return THREE_WAY_COMPARE(first->is_persistent, second->is_persistent);
}

static void store_results(support_analysis *analysis, int prop_count, mem_arena *arena) {
    const prop_support *supports = ARENA_COPY_VEC(arena, analysis->supports);
    for (int i = 0; i < prop_count; i++) {
        shatter_prop *prop = &analysis->props[i];
        prop->supports = &supports[analysis->nodes[i].first_support];
        if (!analysis->nodes[i].can_fall) prop->mobility = PROP_FIXED;
    }
    int dependent_count = 0;
    for (int i = 0; i < analysis->supports.count; i++)
        if (analysis->props[supports[i].dependent].mobility == PROP_SUPPORTED)
            analysis->supports.items[dependent_count++] = supports[i];
    analysis->supports.count = dependent_count;
    VEC_SORT(analysis->supports, compare_supporters);
    const prop_support *dependents = ARENA_COPY_VEC(arena, analysis->supports);
    for (int i = dependent_count - 1; i >= 0; i--) {
        shatter_prop *supporter = &analysis->props[dependents[i].supporter];
        supporter->dependents = &dependents[i];
        supporter->dependent_count++;
    }
}

bool support_graph_build(shatter_prop *props, int prop_count, const scene_solid *solids, const scene_terrain *terrain,
                         mem_arena *arena) {
    support_analysis analysis = {.props = props,
                                 .solids = solids,
                                 .terrain = terrain,
                                 .index = prop_index_create(props, prop_count),
                                 .nodes = MEM_NEW(prop_node, prop_count),
                                 .budget = MAX_COST};
    for (int i = 0; i < prop_count; i++) {
        analysis.nodes[i].can_fall = props[i].mobility == PROP_FREE;
        if (props[i].breakable >= 0) find_supports(&analysis, i);
        if (props[i].breakable >= 0 || props[i].mobility == PROP_FREE) VEC_PUSH(analysis.worklist, i);
    }
    propagate_falls(&analysis);
    store_results(&analysis, prop_count, arena);
    clear_surface_cache(&analysis);
    box_index_free(&analysis.index);
    mem_free(analysis.nodes);
    mem_free(analysis.supports.items);
    mem_free(analysis.worklist.items);
    mem_free(analysis.cached_props.items);
    return analysis.budget >= 0;
}
