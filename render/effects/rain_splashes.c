/* Splashes where rain lands, as stateless particles. Each cell of a world-aligned grid has one splash at a time, at a
 * random point of the topmost surface. Several grids are overlaid, and each fades out where its cells become small in
 * the image, so the number of splashes is bounded at any distance. */
#include "core/base/hash.h"
#include "core/frame/known_terrain.h"
#include "render/effects/overlay_pass.h"

static constexpr int GRID_COUNT = 4;
static constexpr float FINEST_CELL_SIZE = 0.25F;  /* Meters. It doubles from one grid to the next. */
static constexpr float MIN_CELL_FRACTION = 0.06F; /* Of the image's shorter side; a smaller cell has no splash. */
static constexpr float MAX_GRID_DEPTH = 64;       /* In cells. It bounds the work under a long lens. */
static constexpr float MAX_ASPECT_RATIO = 4;   /* A thinner image counts as this, which bounds the cells across it. */
static constexpr double SPLASH_PERIOD = 0.3;   /* Seconds between the splashes of a cell. */
static constexpr float SPLASH_RADIUS = 0.055F; /* Meters, on average. */
static constexpr float MIN_OPACITY = 0.01F;
static constexpr int BATCH_SIZE = 64;

typedef struct {
    vec3s position, normal;
    uint64_t key;
    float age; /* From 0 to 1. */
    float radius, opacity;
} splash;

typedef struct {
    const overlay_pass *pass;
    int index;
    float cell_size;
    float max_depth; /* Of a splash, under a perspective view. */
    float density;   /* The fraction of the cells that have a splash. */
    splash batch[BATCH_SIZE];
    int batch_count;
} splash_grid;

/* Sets the height and the normal of `drop` from the highest object over it, if that is above its current height.
 * Returns false on an object's edge and on a steep face. */
static bool project_onto_objects(const splash_grid *grid, splash *drop) {
    constexpr int FINEST_LEVEL = -5; /* The levels are those that shading is likely to have drawn. */
    constexpr float MAX_SLOPE = 1.5F;
    const int level = FINEST_LEVEL + MAX(0, grid->index - 2);
    float heights[4];
    const vec2s fraction =
        virtual_shadow_map_read_heights(grid->pass->context->rain_map, level, drop->position, heights);
    for (int i = 0; i < COUNT_OF(heights); i++) heights[i] = MAX(heights[i], drop->position.y);
    const float texels_per_meter = (float)(1 << -level);
    const float x_slope = (heights[1] - heights[0]) * texels_per_meter,
                z_slope = (heights[2] - heights[0]) * texels_per_meter;
    const float diagonal_slope = (heights[3] - heights[0]) * texels_per_meter;
    if (!(fabsf(x_slope) < MAX_SLOPE && fabsf(z_slope) < MAX_SLOPE && fabsf(diagonal_slope) < 2 * MAX_SLOPE))
        return false;
    drop->position.y = heights[0] + (x_slope * fraction.x + z_slope * fraction.y) / texels_per_meter;
    drop->normal = glms_vec3_normalize(vec3_make(-x_slope, 1, -z_slope));
    return true;
}

/* Returns the height of the wall or the ground at `position`, which is far below everything if there is neither. */
static float get_terrain_height(const frame_data *frame, vec3s position) {
    constexpr float NO_TERRAIN_HEIGHT = -1e6F;
    const grid_cell cell = point_to_cell(vec3_to_ground_point(position));
    const int wall_level = frame->terrain->has_map ? known_terrain_get_builtin_wall_level(frame, cell) : 0;
    if (wall_level > 0) return known_terrain_get_wall_height(frame, wall_level);
    return known_terrain_has_ground_plane(frame) ? 0 : NO_TERRAIN_HEIGHT;
}

/* Returns true if the image shows the surface on which `drop` lies: it exists, and nothing is in front of it. */
static bool is_surface_visible(const overlay_pass *pass, const splash *drop) {
    constexpr float HEIGHT_TOLERANCE = 0.02F;
    const view_frustum *view = pass->context->view;
    const vec3s projected = frustum_project_point(view, drop->position);
    const int pixel_index = frustum_find_pixel_index(view, projected);
    if (pixel_index < 0) return false;
    const float pixels_per_meter = view->focal_length / (view->is_orthographic ? 1 : projected.z);
    const vec3s surface = frustum_unproject(view, floorf(projected.x) + 0.5F, floorf(projected.y) + 0.5F,
                                            pass->target->depths[pixel_index]);
    const float distance = glms_vec3_dot(glms_vec3_sub(surface, drop->position), drop->normal);
    return fabsf(distance) < HEIGHT_TOLERANCE + 1 / pixels_per_meter;
}

/* Returns false if `cell` has no visible splash in this frame. */
static bool make_splash(const splash_grid *grid, grid_cell cell, splash *drop) {
    constexpr float FADE_RATE = 4;
    const shading_context *context = grid->pass->context;
    const frame_data *frame = context->frame;
    const uint64_t cell_key =
        hash_add(hash_add(frame->seed, (uint64_t)grid->index), (uint64_t)cell.x << 32 | (uint32_t)cell.z);
    const double clock = frame->seconds / SPLASH_PERIOD + hash_get_random_unit(cell_key, 0);
    const uint64_t key = hash_add(cell_key, (uint64_t)clock);
    const float strength = glm_clamp_zo(8 * (1.125F * grid->density - (float)hash_get_random_unit(key, 0)));
    if (strength == 0) return false;
    *drop = (splash){.position = vec3_make((cell.x + hash_get_random_unit(key, 1)) * grid->cell_size, 0,
                                           (cell.z + hash_get_random_unit(key, 2)) * grid->cell_size),
                     .key = key,
                     .age = (float)(clock - floor(clock)),
                     .radius = SPLASH_RADIUS * (0.6F + 0.8F * (float)hash_get_random_unit(key, 3))};
    drop->position.y = get_terrain_height(frame, drop->position);
    if (!project_onto_objects(grid, drop) || !is_surface_visible(grid->pass, drop)) return false;
    const bool is_orthographic = context->view->is_orthographic;
    const float depth = overlay_pass_compute_haze_depth(grid->pass, drop->position);
    const float fade = is_orthographic ? 1 : glm_clamp_zo(FADE_RATE * (1 - depth / grid->max_depth));
    drop->opacity = strength * fade * overlay_pass_compute_transmittance(grid->pass, depth);
    return drop->opacity > MIN_OPACITY;
}

/* Draws a disc of `radius` that is stretched by `trail`. Nothing is thinner than a pixel or two; it is fainter instead.
 */
static void draw_droplet(const overlay_pass *pass, overlay_style style, vec3s center, vec3s trail, float radius) {
    const view_frustum *view = pass->context->view;
    const float drawn_radius = MAX(radius, 1.2F / frustum_compute_pixels_per_meter(view, center));
    const float trail_x = glms_vec3_dot(trail, view->right), trail_y = glms_vec3_dot(trail, view->up) + 1e-6F;
    const float trail_length = sqrtf(trail_x * trail_x + trail_y * trail_y);
    const vec3s along = glms_vec3_divs(
        glms_vec3_add(glms_vec3_scale(view->right, trail_x), glms_vec3_scale(view->up, trail_y)), trail_length);
    const vec3s across = glms_vec3_cross(along, view->forward);
    style.shape = OVERLAY_FLAKE;
    style.opacity *= radius / drawn_radius;
    if (!(style.opacity > MIN_OPACITY && trail_length > 0)) return;
    overlay_vertex vertices[3];
    for (int i = 0; i < COUNT_OF(vertices); i++) {
        const vec3s offset =
            glms_vec3_add(glms_vec3_scale(across, OVERLAY_FLAKE_UVS[i].x * drawn_radius),
                          glms_vec3_scale(along, OVERLAY_FLAKE_UVS[i].y * (drawn_radius + trail_length)));
        vertices[i] = (overlay_vertex){glms_vec3_add(center, offset), OVERLAY_FLAKE_UVS[i]};
    }
    overlay_pass_draw_polygon(pass, &style, vertices, COUNT_OF(vertices));
}

/* The ring is lifted off the surface, so that the depth test does not cut it. */
static void draw_ring(const overlay_pass *pass, overlay_style style, const splash *drop, const vec3s tangents[2]) {
    constexpr float LIFT = 0.004F;
    constexpr float END_AGE = 0.6F;
    const float age = drop->age / END_AGE, radius = drop->radius * (0.2F + 0.8F * sqrtf(age));
    if (age >= 1) return;
    style.shape = OVERLAY_RING;
    style.opacity *= 0.5F * (1 - age);
    const vec3s center = glms_vec3_add(drop->position, glms_vec3_scale(drop->normal, LIFT));
    overlay_pass_draw_quad(pass, &style, center, glms_vec3_scale(tangents[0], radius),
                           glms_vec3_scale(tangents[1], radius));
}

/* A ring, and a crown of droplets on parabolas. From afar, one droplet stands for the crown. */
static void draw_splash(const overlay_pass *pass, const splash *drop) {
    constexpr int DROPLET_COUNT = 6;
    constexpr float DROPLET_RADIUS = 0.045F; /* Relative to the splash, as are the next two. */
    constexpr float CROWN_HEIGHT = 1.3F;
    constexpr float TRAIL_AGE = 0.035F;
    constexpr float MIN_DETAILED_PIXELS = 4;
    const float pixel_radius = drop->radius * frustum_compute_pixels_per_meter(pass->context->view, drop->position);
    const float detail = glm_clamp_zo(pixel_radius / MIN_DETAILED_PIXELS - 1), age = drop->age;
    overlay_style style = {.color = precipitation_get_rain_color(pass)};
    if (detail < 1) {
        style.opacity = 0.6F * drop->opacity * (1 - detail) * (1 - age) * (1 - age);
        draw_droplet(pass, style,
                     glms_vec3_add(drop->position, glms_vec3_scale(drop->normal, (0.3F + age) * drop->radius)),
                     glms_vec3_zero(), (0.3F + 0.3F * age) * drop->radius);
    }
    if (detail == 0) return;
    const vec3s tangent = glms_vec3_normalize(vec3_make(drop->normal.y, -drop->normal.x, 0));
    const vec3s tangents[2] = {tangent, glms_vec3_cross(drop->normal, tangent)};
    style.opacity = drop->opacity * detail;
    draw_ring(pass, style, drop, tangents);
    style.opacity *= 0.55F * (1 - age * age);
    for (int i = 0; i < DROPLET_COUNT; i++) {
        const uint64_t key = hash_add(drop->key, (uint64_t)i);
        const float angle = (float)((i + hash_get_random_unit(key, 0)) * (TAU / DROPLET_COUNT));
        const float distance = drop->radius * (0.6F + (float)hash_get_random_unit(key, 1));
        const float height = CROWN_HEIGHT * drop->radius * (0.4F + 0.6F * (float)hash_get_random_unit(key, 2));
        const vec3s outward = glms_vec3_add(glms_vec3_scale(tangents[0], distance * cosf(angle)),
                                            glms_vec3_scale(tangents[1], distance * sinf(angle)));
        const vec3s offset = glms_vec3_add(glms_vec3_scale(outward, 0.1F + age),
                                           glms_vec3_scale(drop->normal, 4 * height * age * (1 - age)));
        const vec3s velocity = glms_vec3_add(outward, glms_vec3_scale(drop->normal, 4 * height * (1 - 2 * age)));
        draw_droplet(pass, style, glms_vec3_add(drop->position, offset), glms_vec3_scale(velocity, TRAIL_AGE),
                     DROPLET_RADIUS * drop->radius);
    }
}

/* A splash is drawn only as far as the fog shows both ends of each of its diameters along the axes. */
static void draw_batch(splash_grid *grid) {
    constexpr int SAMPLES_PER_SPLASH = 4;
    constexpr float EXTENT = 1.8F; /* Of the droplets, relative to the radius. */
    const overlay_pass *pass = grid->pass;
    if (pass->context->frame->fog.enabled && grid->batch_count > 0) {
        air_sample samples[SAMPLES_PER_SPLASH * BATCH_SIZE];
        const int sample_count = SAMPLES_PER_SPLASH * grid->batch_count;
        for (int i = 0; i < sample_count; i++) {
            const splash *drop = &grid->batch[i / SAMPLES_PER_SPLASH];
            samples[i] = (air_sample){.position = drop->position};
            samples[i].position.raw[i & 2] += (i & 1 ? EXTENT : -EXTENT) * drop->radius;
        }
        pass->kernel->sample_air(pass->context, samples, sample_count);
        for (int i = 0; i < grid->batch_count; i++) {
            const air_sample *own = &samples[SAMPLES_PER_SPLASH * i];
            grid->batch[i].opacity *=
                MIN(MIN(own[0].visibility, own[1].visibility), MIN(own[2].visibility, own[3].visibility));
        }
    }
    for (int i = 0; i < grid->batch_count; i++)
        if (grid->batch[i].opacity > MIN_OPACITY) draw_splash(pass, &grid->batch[i]);
    grid->batch_count = 0;
}

/* Returns the bounds of the part of the view that is nearer than `grid->max_depth`. */
static aabb compute_grid_bounds(const splash_grid *grid) {
    const view_frustum *view = grid->pass->context->view;
    aabb bounds = {view->position, view->position};
    for (int i = 0; i < 4; i++)
        aabb_include_point(&bounds, frustum_unproject(view, i & 1 ? (float)view->width : 0,
                                                      i & 2 ? (float)view->height : 0, grid->max_depth));
    return bounds;
}

static void draw_grid(splash_grid *grid) {
    const shading_context *context = grid->pass->context;
    const view_frustum *view = context->view;
    const float longer_side = (float)MAX(view->width, view->height);
    const float shorter_side = MAX((float)MIN(view->width, view->height), longer_side / MAX_ASPECT_RATIO),
                size = grid->cell_size;
    const float depth_in_cells = view->focal_length / (MIN_CELL_FRACTION * shorter_side);
    if (view->is_orthographic && size * depth_in_cells < 1) return;
    grid->max_depth = size * MIN(depth_in_cells, MAX_GRID_DEPTH);
    const aabb bounds = compute_grid_bounds(grid);
    const float min_height = view->is_orthographic ? view->position.y - view->far : bounds.min.y;
    const int last_x = (int)floorf(bounds.max.x / size), last_z = (int)floorf(bounds.max.z / size);
    for (int z = (int)floorf(bounds.min.z / size); z <= last_z; z++) {
        for (int x = (int)floorf(bounds.min.x / size); x <= last_x; x++) {
            const aabb column = {{{(float)x * size, min_height, (float)z * size}},
                                 {{(float)(x + 1) * size, bounds.max.y, (float)(z + 1) * size}}};
            if (!frustum_intersects_aabb(view, &column)) continue;
            grid->batch_count += make_splash(grid, (grid_cell){x, z}, &grid->batch[grid->batch_count]);
            if (grid->batch_count == BATCH_SIZE) draw_batch(grid);
        }
    }
    draw_batch(grid);
}

void rain_splashes_draw(const overlay_pass *pass) {
    constexpr double FULL_RAIN_COUNT = 2600; /* The number of streaks at which every cell has splashes. */
    const frame_weather *weather = &pass->context->frame->weather;
    const double strength = MIN(1.0, weather->rain * weather->render_params.rain_count / FULL_RAIN_COUNT);
    const float density = (float)(strength * weather->render_params.splash_density);
    if (density < MIN_OPACITY || !pass->context->rain_map) return;
    for (int i = 0; i < GRID_COUNT; i++)
        draw_grid(&(splash_grid){pass, i, ldexpf(FINEST_CELL_SIZE, i), .density = density});
}
