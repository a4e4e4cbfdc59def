/* Exponential smoothing over an active list of blocks of 8 cells, with incremental counts and an incremental hash. */
#include "core/fog/grid_fog.h"

#include "core/base/hash.h"
#include "core/fog/fog_lanes.h"
#include "core/fog/sight_cache.h"

#include <limits.h>

static constexpr int BLOCK_LENGTH = VISIBILITY_BLOCK_LENGTH;
static constexpr int BLOCK_VECTOR_COUNT = BLOCK_LENGTH / FOG_LANE_COUNT;
static constexpr int TILE_HEIGHT = 8; /* Blocks of this many rows are consecutive, so that a disc touches few pages. */

typedef union {
    float_lanes vectors[BLOCK_VECTOR_COUNT];
    float cells[BLOCK_LENGTH];
} block_values;

/* Consecutive cells of one row. Each `_bits` member has a bit for each. */
typedef struct {
    block_values visible, explored;
    block_values target; /* From the viewers that are not steady. Zero between steps. */
    int first_cell_index;
    uint8_t cell_count; /* 0 until a cell is seen. Less than BLOCK_LENGTH at the end of a row. */
    uint8_t seen_bits, in_sight_bits;
    bool is_active, has_steady_target;
} cell_block;

/* The rules of one step, in the precision of the cells. */
typedef struct {
    float ease_factor, cutoff;
    float growth, threshold;
} step_factors;

/* Arrays cover the entire map, but only the pages near the viewers' paths are ever committed. */
struct fog_grid {
    map_grid map;
    uint8_t *walls;
    const uint8_t *target_mask;
    int blocks_per_row;
    cell_block *blocks;
    /* For each block with `has_steady_target`, the maximum over the steady viewers of `sight`, kept between steps. */
    block_values *steady_targets;
    VEC(int) steady_blocks;
    double steady_edge_width; /* The `edge_width` of `steady_targets`; 0 if they are invalid. */
    step_factors previous_factors;
    int steady_step_count; /* The steps since a change to `steady_targets` or to the factors woke `steady_blocks`. */
    fog_texel *texels;
    change_tracker texel_tracker;
    int *active_blocks, active_count; /* Indices of the blocks that may still change. A step visits only these. */
    int *seen_blocks, seen_count;
    cell_rect seen_bounds, known_bounds;
    fog_counts counts;
    uint64_t inactive_hash; /* The hash is a sum over cells; this is the sum over inactive blocks. */
    sight_cache sight;
};

fog_grid *fog_create(const map_grid *map, const uint8_t *target_mask) {
    const int area = rect_get_area(map->bounds), blocks_per_row = (map->bounds.width + BLOCK_LENGTH - 1) / BLOCK_LENGTH;
    const int block_count = blocks_per_row * ((map->bounds.height + TILE_HEIGHT - 1) / TILE_HEIGHT * TILE_HEIGHT);
    uint8_t *walls = memcpy(MEM_NEW(uint8_t, area), map->walls, (size_t)area);
    fog_grid *fog = MEM_NEW(fog_grid, 1);
    *fog = (fog_grid){.map = {map->bounds, walls},
                      .walls = walls,
                      .target_mask = target_mask,
                      .blocks_per_row = blocks_per_row,
                      .blocks = MEM_NEW(cell_block, block_count),
                      .steady_targets = MEM_NEW(block_values, block_count),
                      .texels = MEM_NEW(fog_texel, area),
                      .texel_tracker = change_tracker_create(area),
                      .active_blocks = MEM_NEW(int, block_count),
                      .seen_blocks = MEM_NEW(int, block_count),
                      .sight = sight_cache_create(map->bounds)};
    return fog;
}

/* `cell` must be inside the map. */
static inline int get_block_index(const fog_grid *fog, grid_cell cell) {
    const unsigned column = (unsigned)(cell.x - fog->map.bounds.x), row = (unsigned)(cell.z - fog->map.bounds.z);
    const unsigned tile = row / TILE_HEIGHT * (unsigned)fog->blocks_per_row + column / BLOCK_LENGTH;
    return (int)(tile * TILE_HEIGHT + row % TILE_HEIGHT);
}

static inline int get_lane(const fog_grid *fog, grid_cell cell) {
    return (int)((unsigned)(cell.x - fog->map.bounds.x) % BLOCK_LENGTH);
}

/* The vector form of fog_quantize_unorm8. */
static inline int_lanes quantize_lanes(float_lanes fractions) {
    return __builtin_convertvector(255 * fractions + 0.5F, int_lanes);
}

static inline void write_texels(fog_grid *fog, const cell_block *block) {
    typedef uint16_t short_lanes [[gnu::vector_size(sizeof(int_lanes))]];
    static_assert(sizeof(short_lanes) == BLOCK_LENGTH * sizeof(fog_texel) && offsetof(fog_texel, explored) == 1);
    int_lanes pairs[BLOCK_VECTOR_COUNT];
    for (int i = 0; i < BLOCK_VECTOR_COUNT; i++)
        pairs[i] = quantize_lanes(block->visible.vectors[i]) | quantize_lanes(block->explored.vectors[i]) << 8;
    const short_lanes texels =
        __builtin_shufflevector((short_lanes)pairs[0], (short_lanes)pairs[1], 0, 2, 4, 6, 8, 10, 12, 14);
    const int first = block->first_cell_index, count = block->cell_count;
    if (count == BLOCK_LENGTH) {
        memcpy(&fog->texels[first], &texels, sizeof texels);
    } else {
        memcpy(&fog->texels[first], &texels, (size_t)count * sizeof(fog_texel));
    }
    change_tracker_record_write(&fog->texel_tracker, first);
    change_tracker_record_write(&fog->texel_tracker, first + count - 1);
}

fog_grid *fog_clone(const fog_grid *fog) {
    fog_grid *clone = fog_create(&fog->map, fog->target_mask);
    for (int i = 0; i < fog->seen_count; i++) {
        const int index = fog->seen_blocks[i];
        clone->seen_blocks[i] = index;
        clone->blocks[index] = fog->blocks[index];
        write_texels(clone, &clone->blocks[index]);
    }
    clone->steady_blocks = VEC_CLONE(fog->steady_blocks);
    memcpy(clone->active_blocks, fog->active_blocks, (size_t)fog->active_count * sizeof *fog->active_blocks);
    clone->active_count = fog->active_count;
    clone->seen_count = fog->seen_count;
    clone->seen_bounds = fog->seen_bounds;
    clone->known_bounds = fog->known_bounds;
    clone->counts = fog->counts;
    clone->inactive_hash = fog->inactive_hash;
    return clone;
}

void fog_destroy(fog_grid *fog) {
    if (!fog) return;
    sight_cache_free(&fog->sight);
    mem_free(fog->walls);
    mem_free(fog->blocks);
    mem_free(fog->steady_targets);
    mem_free(fog->steady_blocks.items);
    mem_free(fog->texels);
    change_tracker_free(&fog->texel_tracker);
    mem_free(fog->active_blocks);
    mem_free(fog->seen_blocks);
    mem_free(fog);
}

void fog_set_wall(fog_grid *fog, grid_cell cell, bool is_wall) {
    if (!rect_contains_cell(fog->map.bounds, cell) || map_is_wall(&fog->map, cell) == is_wall) return;
    fog->walls[rect_get_cell_index(fog->map.bounds, cell)] = is_wall;
    sight_cache_record_wall_change(&fog->sight, cell);
}

static uint64_t hash_block(const cell_block *block) {
    uint64_t sum = 0;
    for (unsigned bits = block->seen_bits; bits; bits &= bits - 1) {
        const int lane = __builtin_ctz(bits);
        const union {
            float values[2];
            uint64_t bits;
        } converter = {.values = {block->visible.cells[lane], block->explored.cells[lane]}};
        const int cell_index = block->first_cell_index + lane;
        if (converter.bits) sum += hash_add((uint64_t)cell_index, converter.bits);
    }
    return sum;
}

/* Adds `bits`, which are not 0, to the seen cells of the block that contains `cell`. */
static void mark_seen(fog_grid *fog, grid_cell cell, unsigned bits) {
    const int index = get_block_index(fog, cell);
    const cell_rect bounds = fog->map.bounds;
    const grid_cell first = {cell.x - get_lane(fog, cell), cell.z};
    cell_block *block = &fog->blocks[index];
    if (block->cell_count == 0) {
        block->first_cell_index = rect_get_cell_index(bounds, first);
        block->cell_count = (uint8_t)MIN(BLOCK_LENGTH, bounds.x + bounds.width - first.x);
        fog->seen_blocks[fog->seen_count++] = index;
    }
    block->seen_bits |= (uint8_t)bits;
    const grid_cell lowest = {first.x + __builtin_ctz(bits), first.z},
                    highest = {first.x + UINT_WIDTH - 1 - __builtin_clz(bits), first.z};
    if (!rect_contains_cell(fog->seen_bounds, lowest) || !rect_contains_cell(fog->seen_bounds, highest))
        fog->seen_bounds = rect_include_cell(rect_include_cell(fog->seen_bounds, lowest), highest);
}

static inline void activate_block(fog_grid *fog, int index) {
    cell_block *block = &fog->blocks[index];
    if (block->is_active) return;
    block->is_active = true;
    fog->active_blocks[fog->active_count++] = index;
    fog->inactive_hash -= hash_block(block);
}

static void deactivate_block(fog_grid *fog, cell_block *block) {
    block->is_active = false;
    fog->inactive_hash += hash_block(block);
}

/* The parameters that determine the targets of the cells in one viewer's field of view. */
typedef struct {
    ground_point position;
    grid_cell own_cell;
    double range, edge_width;
    double core_range_squared; /* Within this squared distance the target is certainly 1; negative with a cone. */
    bool has_cone, is_steady;
    viewer_cone cone;
} target_source;

static target_source make_target_source(const fog_rules *rules, const sight_cache_entry *entry) {
    constexpr double ROUNDING_MARGIN = 1e-6;
    const fog_viewer *viewer = &entry->viewer;
    const double range = viewer->radius + 0.5, core_range = range - rules->edge_width - ROUNDING_MARGIN;
    return (target_source){viewer->position,
                           point_to_cell(viewer->position),
                           range,
                           rules->edge_width,
                           core_range > 0 && !viewer->has_cone ? core_range * core_range : -1,
                           viewer->has_cone,
                           entry->is_steady,
                           viewer->has_cone ? fog_viewer_make_cone(viewer) : (viewer_cone){}};
}

/* Returns the unclamped targets of the two cells from `first`, if they are in the field of view. */
static inline double_pair compute_target_pair(const target_source *source, grid_cell first) {
    const double_pair cell_x = (double)first.x + (double_pair){0, 1}, dx = cell_x - source->position.x;
    const double dz = first.z - source->position.z;
    const double_pair distance = lanes_compute_sqrt(dx * dx + dz * dz);
    const double_pair fraction = (source->range - distance) / source->edge_width;
    if (!source->has_cone) return fraction;
    const double_pair forward_distance = dx * source->cone.axis.x + dz * source->cone.axis.z;
    int_lanes is_inside = (int_lanes)(forward_distance + VIEWER_CONE_TOLERANCE >= source->cone.min_cosine * distance);
    if (first.z == source->own_cell.z) is_inside |= (int_lanes)(cell_x == (double)source->own_cell.x);
    return (double_pair)(is_inside & (int_lanes)fraction);
}

/* `first` is the first cell of a block, and `bits` are its cells that are in the field of view. */
static inline void raise_block_targets(fog_grid *fog, const target_source *source, grid_cell first, unsigned bits) {
    constexpr double CENTER_OFFSET = (BLOCK_LENGTH - 1) / 2.0;
    const double max_dx = fabs(first.x + CENTER_OFFSET - source->position.x) + CENTER_OFFSET;
    const double dz = first.z - source->position.z;
    const bool is_in_core = max_dx * max_dx + dz * dz < source->core_range_squared;
    block_values raised;
    int_lanes raised_lane_bits = {};
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTOR_COUNT; i++) {
        const grid_cell low = {first.x + i * FOG_LANE_COUNT, first.z}, high = {low.x + 2, first.z};
        const float_lanes fraction =
            is_in_core ? (float_lanes){1, 1, 1, 1}
                       : lanes_narrow(compute_target_pair(source, low), compute_target_pair(source, high));
        const int_lanes is_raised = (fraction > 0) & ((lanes_get_bits(i) & (int32_t)bits) != 0);
        raised.vectors[i] = lanes_apply_mask(is_raised, lanes_limit_to_one(fraction));
        raised_lane_bits |= is_raised & lanes_get_bits(i);
    }
    const unsigned raised_bits = (unsigned)lanes_compute_sum(raised_lane_bits);
    if (raised_bits == 0) return;
    const int index = get_block_index(fog, first);
    cell_block *block = &fog->blocks[index];
    activate_block(fog, index);
    if (raised_bits & ~(unsigned)block->seen_bits) mark_seen(fog, first, raised_bits);
    block_values *target = source->is_steady ? &fog->steady_targets[index] : &block->target;
    if (source->is_steady && !block->has_steady_target) {
        block->has_steady_target = true;
        *target = (block_values){};
        VEC_PUSH(fog->steady_blocks, index);
    }
    for (int i = 0; i < BLOCK_VECTOR_COUNT; i++)
        target->vectors[i] = lanes_compute_max(target->vectors[i], raised.vectors[i]);
}

/* Loads what raising a target reads. */
[[gnu::always_inline]] static inline void prefetch_block(const cell_block *block) {
    __builtin_prefetch(&block->target);
    __builtin_prefetch(&block->is_active);
}

static void raise_viewer_targets(fog_grid *fog, const fog_rules *rules, int viewer_index) {
    constexpr int PREFETCH_ROW_COUNT = 4;
    const target_source source = make_target_source(rules, &fog->sight.entries.items[viewer_index]);
    const visibility_mask mask = sight_cache_get_mask(&fog->sight, &fog->map, viewer_index);
    const int end_x = mask.bounds.x + mask.bounds.width, end_z = mask.bounds.z + mask.bounds.height;
    const uint8_t *bits = mask.blocks;
    for (int z = mask.bounds.z; z < end_z; z++) {
        for (int x = mask.bounds.x; x < end_x; x += BLOCK_LENGTH, bits++) {
            prefetch_block(&fog->blocks[get_block_index(fog, (grid_cell){x, MIN(z + PREFETCH_ROW_COUNT, end_z - 1)})]);
            if (*bits) raise_block_targets(fog, &source, (grid_cell){x, z}, *bits);
        }
    }
}

static void wake_steady_blocks(fog_grid *fog) {
    for (int i = 0; i < fog->steady_blocks.count; i++) activate_block(fog, fog->steady_blocks.items[i]);
    fog->steady_step_count = 0;
}

static void clear_steady_targets(fog_grid *fog) {
    wake_steady_blocks(fog);
    for (int i = 0; i < fog->steady_blocks.count; i++)
        fog->blocks[fog->steady_blocks.items[i]].has_steady_target = false;
    fog->steady_blocks.count = 0;
}

/* A maximum cannot be undone, so the steady targets are rebuilt from the cached masks when a viewer leaves them. */
static void raise_targets(fog_grid *fog, const fog_rules *rules, const fog_viewer *viewers, int viewer_count) {
    const bool needs_rebuild = sight_cache_update_viewers(&fog->sight, &fog->map, viewers, viewer_count) ||
                               fog->steady_edge_width != rules->edge_width;
    fog->steady_edge_width = rules->edge_width;
    if (needs_rebuild) clear_steady_targets(fog);
    for (int i = 0; i < viewer_count; i++) {
        const sight_cache_entry *entry = &fog->sight.entries.items[i];
        const bool is_included = entry->is_steady && entry->was_steady && !needs_rebuild;
        if (!is_included && viewers[i].radius > 0) raise_viewer_targets(fog, rules, i);
    }
}

/* Raises `explored` in the lanes of `*explored` in which `level` is over the threshold. Returns a mask of those that
 * now count as explored, and did not. */
static inline int_lanes explore_lanes(float_lanes *explored, float_lanes level, step_factors factors) {
    const float_lanes previous = *explored;
    *explored = lanes_select(level > factors.threshold, lanes_limit_to_one(previous + factors.growth), previous);
    return (*explored > FOG_COUNT_THRESHOLD) & (previous <= FOG_COUNT_THRESHOLD);
}

static inline void count_explored_cells(fog_grid *fog, const cell_block *block, unsigned bits) {
    for (; bits; bits &= bits - 1) {
        fog->counts.explored++;
        fog->counts.explored_targets +=
            fog->target_mask && fog->target_mask[block->first_cell_index + __builtin_ctz(bits)];
    }
}

/* Returns true if `block`, which has `steady_target`, is at a fixed point of step_block. */
static bool is_block_settled(const cell_block *block, const block_values *steady_target, step_factors factors) {
    int_lanes is_changing = {};
    for (int i = 0; i < BLOCK_VECTOR_COUNT; i++) {
        const float_lanes target = steady_target->vectors[i], visible = block->visible.vectors[i];
        float_lanes explored = block->explored.vectors[i];
        explore_lanes(&explored, target, factors);
        const int_lanes was_in_sight = (lanes_get_bits(i) & block->in_sight_bits) != 0;
        is_changing |= (block->target.vectors[i] != 0) |
                       (visible + (target - visible) * factors.ease_factor != visible) |
                       (explored != block->explored.vectors[i]) | (was_in_sight != (target > 0)) |
                       ((target == 0) & (visible != 0));
    }
    return lanes_compute_sum(is_changing) == 0;
}

/* Adds the change in the number of visible cells to the lanes of `count_changes`. Returns true if the block is in
 * sight or fading. */
static inline bool step_block(fog_grid *fog, int index, step_factors factors, int_lanes *count_changes) {
    constexpr int EXPLORED_SHIFT = BLOCK_LENGTH;
    constexpr int ACTIVE_SHIFT = 2 * BLOCK_LENGTH;
    cell_block *block = &fog->blocks[index];
    int_lanes lane_bits = {}; /* Three sets of bits: in sight, newly explored and active. */
#pragma GCC unroll 2
    for (int i = 0; i < BLOCK_VECTOR_COUNT; i++) {
        float_lanes target = block->target.vectors[i], visible = block->visible.vectors[i];
        if (block->has_steady_target) target = lanes_compute_max(target, fog->steady_targets[index].vectors[i]);
        const int_lanes was_counted = visible > FOG_COUNT_THRESHOLD;
        visible += (target - visible) * factors.ease_factor;
        const int_lanes is_in_sight = target > 0, is_active = is_in_sight | (visible >= factors.cutoff);
        const int_lanes is_explored = explore_lanes(&block->explored.vectors[i], target, factors);
        const int_lanes bits = lanes_get_bits(i);
        block->visible.vectors[i] = lanes_apply_mask(is_active, visible);
        block->target.vectors[i] = (float_lanes){};
        *count_changes += was_counted - (visible > FOG_COUNT_THRESHOLD);
        lane_bits |= (is_in_sight & bits) | (is_explored & bits << EXPLORED_SHIFT) | (is_active & bits << ACTIVE_SHIFT);
    }
    const unsigned bits = (unsigned)lanes_compute_sum(lane_bits);
    block->in_sight_bits = (uint8_t)bits;
    count_explored_cells(fog, block, (uint8_t)(bits >> EXPLORED_SHIFT));
    write_texels(fog, block);
    return bits >> ACTIVE_SHIFT != 0;
}

static bool are_factors_equal(step_factors first, step_factors second) {
    return first.ease_factor == second.ease_factor && first.growth == second.growth &&
           first.threshold == second.threshold;
}

void fog_step(fog_grid *fog, const fog_rules *rules, const fog_viewer *viewers, int viewer_count, double dt) {
    constexpr int MIN_STEADY_STEP_COUNT = 30; /* Waking a block costs more than stepping it. */
    constexpr int PREFETCH_DISTANCE = 24;     /* In blocks. */
    raise_targets(fog, rules, viewers, viewer_count);

    const step_factors factors = {(float)scalar_compute_ease_factor(rules->fade_rate, dt), (float)rules->fade_cutoff,
                                  (float)(rules->explore_rate * dt), (float)rules->explore_threshold};
    if (!are_factors_equal(factors, fog->previous_factors)) wake_steady_blocks(fog);
    fog->previous_factors = factors;
    const bool may_settle = fog->steady_step_count >= MIN_STEADY_STEP_COUNT;
    if (!may_settle) fog->steady_step_count++;
    const int active_count = fog->active_count;
    int_lanes count_changes = {};
    int retained_count = 0;
    for (int i = 0; i < active_count; i++) {
        const cell_block *upcoming = &fog->blocks[fog->active_blocks[MIN(i + PREFETCH_DISTANCE, active_count - 1)]];
        __builtin_prefetch(upcoming);
        prefetch_block(upcoming);
        const cell_block *loaded = &fog->blocks[fog->active_blocks[MIN(i + PREFETCH_DISTANCE / 2, active_count - 1)]];
        __builtin_prefetch(&fog->texels[loaded->first_cell_index], 1);
        const int index = fog->active_blocks[i];
        const cell_block *block = &fog->blocks[index];
        const bool is_settled =
            may_settle && block->has_steady_target && is_block_settled(block, &fog->steady_targets[index], factors);
        if (!is_settled && step_block(fog, index, factors, &count_changes)) {
            fog->active_blocks[retained_count++] = index;
        } else {
            deactivate_block(fog, &fog->blocks[index]);
        }
    }
    fog->counts.visible += lanes_compute_sum(count_changes);
    fog->active_count = retained_count;
    fog->known_bounds = fog->seen_bounds;
}

void fog_set_visibility(fog_grid *fog, grid_cell cell, float visible) {
    const int index = get_block_index(fog, cell), lane = get_lane(fog, cell);
    cell_block *block = &fog->blocks[index];
    const float previous = block->visible.cells[lane];
    if (visible == 0 && previous == 0) return;
    const unsigned bit = 1U << lane;
    activate_block(fog, index);
    if (!(block->seen_bits & bit)) mark_seen(fog, cell, bit);
    fog->counts.visible += (visible > FOG_COUNT_THRESHOLD) - (previous > FOG_COUNT_THRESHOLD);
    block->visible.cells[lane] = visible;
    block->in_sight_bits = (uint8_t)(visible > 0 ? block->in_sight_bits | bit : block->in_sight_bits & ~bit);
}

/* Returns true if a cell of `block` is still being explored. */
static bool explore_block(fog_grid *fog, cell_block *block, step_factors factors) {
    int_lanes explored_bits = {}, is_pending = {};
    for (int i = 0; i < BLOCK_VECTOR_COUNT; i++) {
        const float_lanes visible = block->visible.vectors[i];
        explored_bits |= explore_lanes(&block->explored.vectors[i], visible, factors) & lanes_get_bits(i);
        is_pending |= (visible > factors.threshold) & (block->explored.vectors[i] < 1);
    }
    count_explored_cells(fog, block, (unsigned)lanes_compute_sum(explored_bits));
    return lanes_compute_sum(is_pending) != 0;
}

void fog_step_external(fog_grid *fog, const fog_rules *memory_rules, cell_rect visible_bounds, double dt) {
    const step_factors factors = {.growth = memory_rules ? (float)(memory_rules->explore_rate * dt) : 0,
                                  .threshold = memory_rules ? (float)memory_rules->explore_threshold : 1};
    int retained_count = 0;
    for (int i = 0; i < fog->active_count; i++) {
        const int index = fog->active_blocks[i];
        cell_block *block = &fog->blocks[index];
        if (explore_block(fog, block, factors)) {
            fog->active_blocks[retained_count++] = index;
        } else {
            deactivate_block(fog, block);
        }
        write_texels(fog, block);
    }
    fog->active_count = retained_count;
    fog->known_bounds = memory_rules ? fog->seen_bounds : visible_bounds;
}

void fog_set_explored(fog_grid *fog, grid_cell cell, float explored) {
    const float previous = fog_get_cell(fog, cell).explored;
    if (!rect_contains_cell(fog->map.bounds, cell) || explored == previous) return;
    cell_block *block = &fog->blocks[get_block_index(fog, cell)];
    const int lane = get_lane(fog, cell);
    const int count_change = (explored > FOG_COUNT_THRESHOLD) - (previous > FOG_COUNT_THRESHOLD);
    fog->counts.explored += count_change;
    if (fog->target_mask && fog->target_mask[rect_get_cell_index(fog->map.bounds, cell)])
        fog->counts.explored_targets += count_change;
    if (block->has_steady_target) activate_block(fog, get_block_index(fog, cell));
    if (!block->is_active) fog->inactive_hash -= hash_block(block);
    block->explored.cells[lane] = explored;
    mark_seen(fog, cell, 1U << lane);
    if (!block->is_active) fog->inactive_hash += hash_block(block);
    write_texels(fog, block);
    fog->known_bounds = rect_include_cell(fog->known_bounds, cell);
}

void fog_clear(fog_grid *fog) {
    for (int i = 0; i < fog->seen_count; i++) {
        cell_block *block = &fog->blocks[fog->seen_blocks[i]];
        block->visible = block->explored = (block_values){};
        write_texels(fog, block);
        *block = (cell_block){};
    }
    fog->active_count = fog->seen_count = fog->steady_blocks.count = 0;
    fog->seen_bounds = fog->known_bounds = (cell_rect){};
    fog->counts = (fog_counts){};
    fog->inactive_hash = 0;
    fog->steady_edge_width = 0;
}

const map_grid *fog_get_walls(const fog_grid *fog) {
    return &fog->map;
}

fog_cell fog_get_cell(const fog_grid *fog, grid_cell cell) {
    if (!rect_contains_cell(fog->seen_bounds, cell)) return (fog_cell){};
    const cell_block *block = &fog->blocks[get_block_index(fog, cell)];
    const int lane = get_lane(fog, cell);
    return (fog_cell){block->visible.cells[lane], block->explored.cells[lane], block->seen_bits >> lane & 1};
}

bool fog_is_in_sight(const fog_grid *fog, grid_cell cell) {
    return rect_contains_cell(fog->seen_bounds, cell) &&
           fog->blocks[get_block_index(fog, cell)].in_sight_bits >> get_lane(fog, cell) & 1;
}

fog_counts fog_get_counts(const fog_grid *fog) {
    return fog->counts;
}

fog_texture fog_get_texture(const fog_grid *fog) {
    return (fog_texture){fog->map.bounds, fog->known_bounds, fog->texels};
}

const change_tracker *fog_get_texel_tracker(const fog_grid *fog) {
    return &fog->texel_tracker;
}

uint64_t fog_compute_hash(const fog_grid *fog) {
    uint64_t sum = fog->inactive_hash;
    for (int i = 0; i < fog->active_count; i++) sum += hash_block(&fog->blocks[fog->active_blocks[i]]);
    return sum;
}
