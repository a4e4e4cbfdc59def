/* Rejection sampling against an occupancy grid. Random numbers are hashes of the scatter, instance and attempt. */
#include "core/scenario/load/scatter.h"

#include "core/base/hash.h"

static constexpr int MAX_ATTEMPTS = 60;

/* Indices into an instance's random sequence. Attempt n uses RANDOM_FIRST_ATTEMPT + n. */
enum { RANDOM_YAW, RANDOM_SCALE, RANDOM_COLOR, RANDOM_FIRST_ATTEMPT };

static bool check_range(const load_context *context, number_range range, json_node_id node) {
    return range.min <= range.max ||
           LOAD_FAIL(context, node, "expected the smaller number first, found [%g, %g]", range.min, range.max);
}

bool scatter_validate_spec(const load_context *context, const scatter_spec *scatter) {
    if (scatter->has.radius + scatter->has.area + scatter->has.path != 1)
        return LOAD_FAIL(context, scatter->node_id, "a scatter needs one of \"radius\", \"area\" and \"path\"");
    if (scatter->has.path && scatter->path.count < 2)
        return LOAD_FAIL(context, scatter->node_ids.path, "expected at least two points");
    return check_range(context, scatter->radius, scatter->node_ids.radius) &&
           check_range(context, scatter->scale, scatter->node_ids.scale);
}

/* A square grid around one scatter, on which its gap is enforced. Its own instances are rasterized into `is_occupied`.
 * Earlier objects are looked up in the quadtree, and only for the cells that are tried. */
typedef struct {
    const scatter_generator *generator;
    vec3s center;
    double gap;
    cell_rect bounds;
    double cells_per_meter;
    bool *is_occupied;
} occupancy_grid;

/* Axis-aligned, in grid cells. */
typedef struct {
    ground_point center, radii;
} ellipse;

static ground_point convert_to_grid(const occupancy_grid *grid, ground_point offset) {
    return (ground_point){offset.x * grid->cells_per_meter, offset.z * grid->cells_per_meter};
}

static double compute_half_width(const ellipse *shape, int row) {
    const double height = shape->radii.z > 0 ? (row - shape->center.z) / shape->radii.z : 0;
    return shape->radii.x * sqrt(MAX(0.0, 1 - height * height));
}

static bool contains_cell(const ellipse *shape, grid_cell target) {
    if (target.z < shape->center.z - shape->radii.z || target.z > shape->center.z + shape->radii.z) return false;
    const double half_width = compute_half_width(shape, target.z);
    return target.x >= shape->center.x - half_width && target.x <= shape->center.x + half_width;
}

static ellipse make_disc(const occupancy_grid *grid, ground_point offset, double radius) {
    return (ellipse){convert_to_grid(grid, offset), convert_to_grid(grid, (ground_point){radius, radius})};
}

/* Returns the ellipse that is inscribed in an object's `bounds`, with both radii increased by the gap. */
static ellipse make_footprint(const occupancy_grid *grid, const aabb *bounds) {
    const vec3s offset = glms_vec3_sub(aabb_get_center(bounds), grid->center);
    const vec3s size = glms_vec3_sub(bounds->max, bounds->min);
    const ground_point radii = {size.x / 2 + grid->gap, size.z / 2 + grid->gap};
    return (ellipse){convert_to_grid(grid, vec3_to_ground_point(offset)), convert_to_grid(grid, radii)};
}

/* Occupies exactly the cells for which contains_cell is true. `shape` must overlap the grid. */
static void occupy_ellipse(const occupancy_grid *grid, ellipse shape) {
    const double limit = -grid->bounds.x;
    const int first_row = (int)ceil(MAX(shape.center.z - shape.radii.z, -limit));
    const int last_row = (int)floor(MIN(shape.center.z + shape.radii.z, limit));
    for (int row = first_row; row <= last_row; row++) {
        const double half_width = compute_half_width(&shape, row);
        const int first = (int)ceil(MAX(shape.center.x - half_width, -limit));
        const int last = (int)floor(MIN(shape.center.x + half_width, limit));
        const int cell_count = last - first + 1;
        if (cell_count > 0)
            memset(&grid->is_occupied[rect_get_cell_index(grid->bounds, (grid_cell){first, row})], true,
                   (size_t)cell_count);
    }
}

static occupancy_grid create_grid(scatter_generator *generator, const scatter_spec *scatter, vec3s center) {
    constexpr int MIN_HALF_SIZE = 128;       /* Cells. */
    constexpr int MAX_HALF_SIZE = 2048;      /* Cells. */
    constexpr double CELLS_PER_INSTANCE = 8; /* Along one half axis. */
    constexpr double MIN_EXTENT = 0.001;     /* Meters. */
    double extent = MAX(scatter->radius.max, MAX(scatter->area.x, scatter->area.z) / 2);
    for (int i = 0; i < scatter->path.count; i++)
        extent = MAX(extent, point_compute_distance(scatter->path.items[i], (ground_point){0, 0}));
    const int half_size = (int)CLAMP(CELLS_PER_INSTANCE * sqrt(scatter->count), MIN_HALF_SIZE, MAX_HALF_SIZE);
    const cell_rect bounds = rect_expand((cell_rect){0, 0, 1, 1}, half_size);
    object_quadtree_update(&generator->quadtree, generator->objects);
    return (occupancy_grid){.generator = generator,
                            .center = center,
                            .gap = scatter->gap,
                            .bounds = bounds,
                            .cells_per_meter = half_size / MAX(extent, MIN_EXTENT),
                            .is_occupied = MEM_NEW(bool, rect_get_area(bounds))};
}

/* The instances stand on any object whose top is no higher than this. */
static float get_floor_height(const occupancy_grid *grid) {
    constexpr float HEIGHT_EPSILON = 0.001F;
    return grid->center.y + HEIGHT_EPSILON;
}

typedef struct {
    const occupancy_grid *grid;
    grid_cell target;
} cell_query;

static bool covers_cell(const aabb *bounds, const void *context) {
    const cell_query *query = context;
    if (bounds->max.y <= get_floor_height(query->grid)) return false;
    const ellipse footprint = make_footprint(query->grid, bounds);
    return contains_cell(&footprint, query->target);
}

/* Returns true if the cell at `offset` is covered by an instance or an earlier object. An object that is found is
 * rasterized, so that it is looked up only once. */
static bool test_occupancy(const occupancy_grid *grid, ground_point offset) {
    constexpr double RELATIVE_EPSILON = 1e-6; /* Of make_footprint, which subtracts `grid->center` in float. */
    const grid_cell target = point_to_cell(convert_to_grid(grid, offset));
    if (grid->is_occupied[rect_get_cell_index(grid->bounds, target)]) return true;
    const object_query query = {.position = {grid->center.x + target.x / grid->cells_per_meter,
                                             grid->center.z + target.z / grid->cells_per_meter},
                                .radius =
                                    grid->gap + RELATIVE_EPSILON * (fabsf(grid->center.x) + fabsf(grid->center.z)),
                                .min_height = get_floor_height(grid),
                                .matches = covers_cell,
                                .context = &(cell_query){grid, target}};
    const aabb *match = object_quadtree_find_match(&grid->generator->quadtree, grid->generator->objects, &query);
    if (match) occupy_ellipse(grid, make_footprint(grid, match));
    return match != nullptr;
}

/* Returns a uniformly distributed point of the scatter's rectangle or annulus. */
static ground_point sample_offset(const scatter_spec *scatter, uint64_t key) {
    const double u = hash_get_random_unit(key, 0), v = hash_get_random_unit(key, 1);
    if (scatter->has.area) return (ground_point){(u - 0.5) * scatter->area.x, (v - 0.5) * scatter->area.z};
    const double inner = scatter->radius.min, outer = scatter->radius.max;
    const double radius = sqrt(inner * inner + u * (outer * outer - inner * inner));
    return (ground_point){radius * scalar_cos(TAU * v), radius * scalar_sin(TAU * v)};
}

static scatter_instance sample_variation(const scatter_spec *scatter, uint64_t key) {
    const number_range scale = scatter->scale;
    return (scatter_instance){.yaw = scatter->turn * (hash_get_random_unit(key, RANDOM_YAW) - 0.5),
                              .scale = scale.min + (scale.max - scale.min) * hash_get_random_unit(key, RANDOM_SCALE),
                              .color_index = (int)(hash_get_random_unit(key, RANDOM_COLOR) * scatter->colors.count)};
}

void scatter_generate_instances(scatter_generator *generator, const scatter_spec *scatter, vec3s center, double radius,
                                scatter_instance_list *out) {
    const uint64_t scatter_key = hash_add(generator->seed, (uint64_t)generator->scatter_count);
    generator->scatter_count++;
    const occupancy_grid grid = scatter->has.gap ? create_grid(generator, scatter, center) : (occupancy_grid){};
    route_path path = {};
    if (scatter->has.path) route_plan_path(nullptr, ROUTE_STRAIGHT, scatter->path.items, scatter->path.count, &path);
    const int attempt_count = path.count > 0 ? 1 : MAX_ATTEMPTS;
    for (int i = 0; i < scatter->count; i++) {
        const uint64_t key = hash_add(scatter_key, (uint64_t)i);
        scatter_instance instance = sample_variation(scatter, key);
        for (int attempt = 0; attempt < attempt_count; attempt++) {
            const ground_point offset =
                path.count > 0 ? route_get_sample(&path, route_get_length(&path) * (i + 0.5) / scatter->count).position
                               : sample_offset(scatter, hash_add(key, RANDOM_FIRST_ATTEMPT + (uint64_t)attempt));
            const grid_cell cell = point_to_cell((ground_point){center.x + offset.x, center.z + offset.z});
            if (generator->walls && map_is_wall(generator->walls, cell)) continue;
            if (grid.is_occupied) {
                if (test_occupancy(&grid, offset)) continue;
                occupy_ellipse(&grid, make_disc(&grid, offset, radius * instance.scale + scatter->gap));
            }
            instance.offset = offset;
            VEC_PUSH(*out, instance);
            break;
        }
    }
    mem_free(path.items);
    mem_free(grid.is_occupied);
}
