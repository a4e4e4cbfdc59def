#include "render/trace/ray_source.h"

#include "core/scene/part_material.h"
#include "render/geometry/greedy_mesher.h"

/* Walls are included up to this many cells outside the view, and at most this many from its focus. */
static constexpr int WALL_MARGIN = 48;
static constexpr int MAX_WALL_DISTANCE = 256;

/* Meters. A part is a housing if it is this close to a light of its own model, or this close to any other light. */
static constexpr float OWN_HOUSING_DISTANCE = 0.3F;
static constexpr float HOUSING_DISTANCE = 0.02F;
/* Meters. A part that is larger along two axes is a wall or a roof, and no housing. */
static constexpr float MAX_HOUSING_WIDTH = 0.9F;

typedef struct {
    ray_source_list *list;
    geometry_pass pass; /* A shadow pass, without a culler. */
    const view_frustum *view;
} source_collector;

/* A mesh under construction, whose triangles belong to polygons. */
typedef struct {
    VEC(vec3s) positions;
    VEC(int) indices;
    VEC(draw_primitive) primitives;
} polygon_mesh;

static bool has_own_light(const model_instance *instance, vec3s position) {
    constexpr float MAX_SQUARED_DISTANCE = 0.01F;
    for (int i = 0; i < instance->model->light_count; i++) {
        const vec3s own = transform_apply_to_point(&instance->transform, instance->model->lights[i].position);
        if (glms_vec3_distance2(own, position) < MAX_SQUARED_DISTANCE) return true;
    }
    return false;
}

bool ray_source_is_housing(const ray_source *source, vec3s position) {
    const model_instance *instance = source->draw.instance;
    if (!instance || instance->is_hero) return false;
    const float distance = glms_vec3_distance(aabb_get_closest_point(&source->bounds, position), position);
    if (distance > OWN_HOUSING_DISTANCE) return false;
    const vec3s size = glms_vec3_sub(source->bounds.max, source->bounds.min);
    if ((size.x > MAX_HOUSING_WIDTH) + (size.y > MAX_HOUSING_WIDTH) + (size.z > MAX_HOUSING_WIDTH) > 1) return false;
    return distance <= HOUSING_DISTANCE || has_own_light(instance, position);
}

static int wrap_texel(float coordinate, int size, texture_wrap wrap) {
    const float wrapped = wrap == WRAP_CLAMP    ? coordinate
                          : wrap == WRAP_REPEAT ? coordinate - floorf(coordinate)
                                                : fabsf(coordinate - 2 * floorf(0.5F * coordinate + 0.5F));
    return (int)fminf(fmaxf(wrapped * (float)size, 0), (float)(size - 1));
}

bool ray_source_test_alpha(const ray_source *source, int triangle, float u, float v) {
    const raster_discard *discard = &source->discard;
    const float weights[] = {1 - u - v, u, v};
    vec2s uv = {};
    float alpha = 0;
    for (int i = 0; i < 3; i++) {
        const int vertex = source->indices[3 * triangle + i];
        alpha += weights[i] * (source->extras ? source->extras[vertex].alpha : 1);
        if (!source->vertices.uvs) continue;
        const char *address = (const char *)source->vertices.uvs + (size_t)vertex * source->vertices.stride;
        uv = glms_vec2_add(uv, glms_vec2_scale(*(const vec2s *)address, weights[i]));
    }
    if (discard->mask) {
        const image_buffer level = mipmap_get_level(discard->mask, 0);
        const uint8_t *texel = image_get_pixel(&level, wrap_texel(uv.x, level.width, discard->sampler.wrap_u),
                                               wrap_texel(1 - uv.y, level.height, discard->sampler.wrap_v));
        alpha *= (float)texel[3] / UINT8_MAX;
    }
    return alpha >= discard->alpha_cutoff;
}

static void add_source(const source_collector *collector, ray_source source) {
    const frame_data *frame = collector->pass.frame;
    if (source.triangle_count == 0 || source.ray_mask == 0) return;
    for (int i = 0; i < frame->point_light_count && !source.is_housing; i++)
        source.is_housing = ray_source_is_housing(&source, frame->point_lights[i].light.position);
    VEC_PUSH(collector->list->sources, source);
}

static void add_primitive(const source_collector *collector, ray_source source, const render_mesh *mesh) {
    const scene_material *material = &source.draw.part->material;
    source.discard = instance_geometry_make_discard(&collector->pass, source.draw.instance->opacity, material, false);
    source.draw.mesh = mesh;
    source.vertices = (vertex_stream){mesh->vertices.items, nullptr, sizeof(mesh_vertex), mesh->vertices.count};
    source.indices = mesh->indices.items;
    source.triangle_count = mesh->indices.count / 3;
    if (source.discard.coverage > 0) add_source(collector, source);
}

static void add_model(const source_collector *collector, ray_source source, const placed_part *placed) {
    const scene_mesh *mesh = placed->solid->mesh;
    const scene_vertex *vertices = instance_geometry_get_model_vertices(&collector->pass, placed);
    source.draw.vertices = vertices;
    source.vertices = (vertex_stream){&vertices->position, &vertices->uv, sizeof *vertices, mesh->vertex_count};
    source.extras = mesh->extras;
    source.is_rigid = vertices == mesh->vertices;
    for (int i = 0; i < mesh->submesh_count; i++) {
        const scene_submesh *submesh = &mesh->submeshes[i];
        const scene_material material = part_material_resolve_submesh(placed->part, submesh);
        source.discard =
            instance_geometry_make_discard(&collector->pass, placed->instance->opacity, &material, mesh->extras);
        source.draw.submesh = submesh;
        source.indices = &mesh->indices[3 * submesh->first];
        source.triangle_count = submesh->count;
        source.first_triangle = submesh->first;
        if (source.discard.coverage > 0) add_source(collector, source);
    }
}

static void add_instance(const source_collector *collector, const model_instance *instance, unsigned ray_mask) {
    const view_frustum *view = collector->view;
    const aabb bounds = instance_geometry_compute_bounds(instance);
    const float distance = glms_vec3_distance(aabb_get_closest_point(&bounds, view->position), view->position);
    if (!view->is_orthographic && distance > 2 * view->far) return;
    for (int i = 0; i < instance->model->part_count; i++) {
        const scene_part *part = &instance->model->parts[i];
        if (part->material.surface == SURFACE_PUDDLE) continue;
        const placed_part placed = instance_geometry_place_part(collector->pass.frame, instance, part);
        const bool casts_shadows = part->material.surface != SURFACE_WATER && !instance->model->is_floor;
        const ray_source source = {.draw = {.instance = instance, .part = part},
                                   .transform = placed.transform,
                                   .bounds = placed.bounds,
                                   .is_rigid = true,
                                   .ray_mask = ray_mask & (casts_shadows ? RAY_ANY : RAY_REFLECTION)};
        if (placed.solid->mesh) {
            add_model(collector, source, &placed);
        } else {
            add_primitive(collector, source, instance_geometry_select_lod(&collector->pass, view, &placed));
        }
    }
}

/* As in the torch's shadow map, the hero shades its own torch with a flattened copy. */
static void add_instances(const source_collector *collector) {
    const frame_data *frame = collector->pass.frame;
    const affine_transform flatten =
        frame->hero.has_torch ? instance_geometry_make_hero_shadow_transform(frame) : TRANSFORM_IDENTITY;
    for (int i = 0; i < frame->instance_count; i++) {
        const model_instance *instance = &frame->instances[i];
        const bool has_copy = instance->is_hero && frame->hero.has_torch;
        add_instance(collector, instance, has_copy ? RAY_ANY & ~RAY_TORCH : RAY_ANY);
        if (!has_copy) continue;
        model_instance *copy = arena_copy(&collector->list->arena, instance, 1, sizeof *instance);
        copy->transform = transform_compose(&flatten, &instance->transform);
        add_instance(collector, copy, RAY_TORCH);
    }
}

/* Triangulates the convex polygon of `count` vertices: those that `indices` lists, or if it is null those from `first`.
 */
static void add_polygon(polygon_mesh *mesh, const int *indices, int first, int count, draw_primitive primitive) {
    for (int last = 2; last < count; last++) {
        const int fan[] = {first, first + last - 1, first + last};
        for (int i = 0; i < 3; i++) VEC_PUSH(mesh->indices, indices ? indices[fan[i]] : fan[i]);
        VEC_PUSH(mesh->primitives, primitive);
    }
}

/* Adds `source` with the triangles of `mesh`, and with its positions if it has any. Frees `mesh`. */
static void add_polygon_mesh(const source_collector *collector, ray_source source, polygon_mesh *mesh) {
    mem_arena *arena = &collector->list->arena;
    if (mesh->positions.count > 0)
        source.vertices =
            (vertex_stream){ARENA_COPY_VEC(arena, mesh->positions), nullptr, sizeof(vec3s), mesh->positions.count};
    source.triangle_count = mesh->primitives.count;
    if (source.triangle_count > 0) {
        source.indices = ARENA_COPY_VEC(arena, mesh->indices);
        source.primitives = ARENA_COPY_VEC(arena, mesh->primitives);
        add_source(collector, source);
    }
    mem_free(mesh->positions.items);
    mem_free(mesh->indices.items);
    mem_free(mesh->primitives.items);
}

typedef struct {
    const source_collector *collector;
    ray_source source;
} fragment_visit;

static void add_face_with_alpha(void *context, const fragment_face *face) {
    const fragment_visit *fragment = context;
    mem_arena *arena = &fragment->collector->list->arena;
    const size_t count = (size_t)face->vertex_count;
    const mesh_vertex *vertices = arena_copy(arena, face->vertices, count, sizeof *vertices);
    ray_source source = fragment->source;
    source.vertices = (vertex_stream){vertices, &vertices->uv, sizeof *vertices, face->vertex_count};
    source.extras = face->extras ? arena_copy(arena, face->extras, count, sizeof *face->extras) : nullptr;
    source.discard = instance_geometry_make_discard(&fragment->collector->pass, 1, face->material, face->extras);
    if (source.discard.coverage == 0) return;
    polygon_mesh mesh = {};
    add_polygon(&mesh, nullptr, 0, face->vertex_count, (draw_primitive){.index = face->index});
    add_polygon_mesh(fragment->collector, source, &mesh);
}

static void add_fragment(const source_collector *collector, const frame_debris *debris,
                         const frame_fragment *fragment) {
    const ray_source source = {.draw = {.debris = debris, .fragment = fragment},
                               .vertices = {fragment->vertices, nullptr, sizeof(vec3s), fragment->vertex_count},
                               .transform = fragment->transform,
                               .ray_mask = RAY_ANY,
                               .discard.coverage = RASTER_FULL_COVERAGE};
    if (!instance_geometry_is_debris_opaque(collector->pass.frame->solids, debris)) {
        fragment_visit context = {collector, source};
        instance_geometry_visit_faces(&collector->pass, debris, fragment, add_face_with_alpha, &context);
        return;
    }
    polygon_mesh mesh = {};
    for (int i = 0; i < fragment->face_count; i++)
        add_polygon(&mesh, fragment->indices, fragment->faces[i].first, fragment->faces[i].count,
                    (draw_primitive){.index = i});
    add_polygon_mesh(collector, source, &mesh);
}

typedef struct {
    const frame_data *frame;
    bool includes_kit_walls;
    cell_rect chunk;
    polygon_mesh mesh;
} wall_builder;

static void add_wall_quad(void *context, chunk_quad quad) {
    wall_builder *builder = context;
    cell_rect cells = quad.cells;
    cells.x += builder->chunk.x;
    cells.z += builder->chunk.z;
    const aabb box = aabb_make_from_cell_rect(cells, known_terrain_get_wall_height(builder->frame, quad.level));
    draw_primitive primitive = {DRAW_SOURCE_WALL_TOP, quad.level};
    if (quad.face != QUAD_FACE_TOP) primitive = draw_primitive_make_wall_face((grid_cell){cells.x, cells.z}, quad.face);
    add_polygon(&builder->mesh, nullptr, builder->mesh.positions.count, 4, primitive);
    for (int i = 0; i < 4; i++) VEC_PUSH(builder->mesh.positions, greedy_mesher_get_vertex(&box, quad.face, i));
}

static void add_wall_chunk(void *context, cell_rect chunk) {
    wall_builder *builder = context;
    builder->chunk = chunk;
    greedy_mesher_visit_walls(builder->frame, chunk, builder->includes_kit_walls, add_wall_quad, builder);
}

/* With `includes_kit_walls`, it adds the blocks that stop the torch between the pieces of a kit. */
static void add_walls(const source_collector *collector, bool includes_kit_walls) {
    const frame_data *frame = collector->pass.frame;
    const cell_rect known = known_terrain_get_bounds(frame);
    const cell_rect visible = frustum_compute_ground_cells(collector->view, known, frame->terrain->wall_height);
    const ground_point focus = vec3_to_ground_point(frustum_get_focus(collector->view, &frame->camera));
    const cell_rect nearby = rect_intersect(known, rect_make_around_point(focus, MAX_WALL_DISTANCE));
    const cell_rect cells = visible.width > 0 ? rect_intersect(nearby, rect_expand(visible, WALL_MARGIN)) : nearby;
    wall_builder builder = {.frame = frame, .includes_kit_walls = includes_kit_walls};
    greedy_mesher_visit_chunks(cells, add_wall_chunk, &builder);
    const ray_source source = {.transform = TRANSFORM_IDENTITY,
                               .ray_mask = includes_kit_walls ? RAY_TORCH : RAY_ANY,
                               .is_one_sided = includes_kit_walls,
                               .discard.coverage = RASTER_FULL_COVERAGE};
    add_polygon_mesh(collector, source, &builder.mesh);
}

void ray_source_list_collect(ray_source_list *list, const frame_data *frame, const view_frustum *view,
                             mipmap_cache *mipmaps) {
    list->sources.count = 0;
    arena_free(&list->arena);
    if (list->meshes.count != frame->solid_count) mesh_cache_reset(&list->meshes, frame->solid_count);
    skin_cache_begin_frame(&list->skins);
    const source_collector collector = {
        list, {PASS_SHADOW, frame, .meshes = &list->meshes, .mipmaps = mipmaps, .skins = &list->skins}, view};
    add_instances(&collector);
    for (int i = 0; i < frame->shatter.debris_count; i++) {
        const frame_debris *debris = &frame->shatter.debris[i];
        for (int index = debris->first; index < debris->first + debris->count; index++)
            add_fragment(&collector, debris, &frame->shatter.fragments[index]);
    }
    if (!frame->terrain->has_map) return;
    add_walls(&collector, false);
    if (frame->hero.has_torch && frame->terrain->kit.wall_tiles) add_walls(&collector, true);
}

void ray_source_list_clear(ray_source_list *list) {
    mem_free(list->sources.items);
    arena_free(&list->arena);
    mesh_cache_free(&list->meshes);
    skin_cache_free(&list->skins);
    *list = (ray_source_list){};
}
