#include "render/geometry/instance_geometry.h"

#include "core/scene/part_material.h"
#include "render/geometry/fragment_mesher.h"

/* An emptier puddle changes no pixel by more than a level or two. */
static constexpr float MIN_VISIBLE_PUDDLE_LEVEL = 0.01F;
static constexpr int TRIANGLES_PER_SELECTION = 512;
/* A torch at the height of the hero's head would cast a shadow with no end. For its shadow the hero is scaled to this
 * fraction of the torch's height, which on the floor is the same as holding the torch higher. */
static constexpr float HERO_SHADOW_HEIGHT = 0.72F;

aabb instance_geometry_compute_bounds(const model_instance *instance) {
    const scene_model *model = instance->model;
    aabb bounds = model->bounds;
    for (int i = 0; instance->poses && i < model->part_count; i++) {
        if (!model->parts[i].animation) continue;
        const aabb posed = aabb_transform(&instance->poses[i].pose.bounds, &model->parts[i].transform);
        aabb_include_box(&bounds, &posed);
    }
    return aabb_transform(&bounds, &instance->transform);
}

affine_transform instance_geometry_make_hero_shadow_transform(const frame_data *frame) {
    float height = 0;
    for (int i = 0; i < frame->instance_count && frame->instances[i].is_hero; i++)
        height = MAX(height, instance_geometry_compute_bounds(&frame->instances[i]).max.y);
    affine_transform flatten = TRANSFORM_IDENTITY;
    flatten.y.y = MIN(1.0F, HERO_SHADOW_HEIGHT * frame->hero.torch.light.position.y / height);
    return flatten;
}

placed_part instance_geometry_place_part(const frame_data *frame, const model_instance *instance,
                                         const scene_part *part) {
    placed_part placed = {instance, part, &frame->solids[part->solid],
                          .transform = transform_compose(&instance->transform, &part->transform)};
    const part_pose *pose = model_instance_get_pose(instance, part);
    placed.bounds = aabb_transform(pose ? &pose->pose.bounds : &placed.solid->bounds, &placed.transform);
    return placed;
}

/* Returns false if the part cannot cover a pixel center of the pass. */
static bool place_and_cull_part(const geometry_pass *pass, const model_instance *instance, const scene_part *part,
                                placed_part *placed) {
    *placed = instance_geometry_place_part(pass->frame, instance, part);
    const view_frustum *view = pass->culler->view;
    return frustum_intersects_aabb(view, &placed->bounds) &&
           frustum_may_sample_sphere(view, aabb_get_center(&placed->bounds), aabb_get_radius(&placed->bounds));
}

static void submit_triangles(const geometry_pass *pass, draw_source source, const int *indices, int first, int count,
                             cull_mode culling) {
    int source_index = -1, previous_face = -1;
    uint32_t id = 0;
    for (int start = first; start < first + count; start += TRIANGLES_PER_SELECTION) {
        int survivors[TRIANGLES_PER_SELECTION];
        const int selection_size = MIN(TRIANGLES_PER_SELECTION, first + count - start);
        const int survivor_count =
            triangle_culler_select(pass->culler, &indices[3 * start], selection_size, culling, survivors);
        if (pass->draws && survivor_count > 0 && source_index < 0)
            source_index = VEC_PUSH(pass->draws->sources, source);
        for (int i = 0; i < survivor_count; i++) {
            const int triangle = start + survivors[i];
            const int face = source.mesh ? source.mesh->face_triangles.items[triangle] : triangle;
            if (pass->draws && face != previous_face) id = draw_list_add_primitive(pass->draws, source_index, face);
            previous_face = face;
            triangle_culler_draw(pass->culler, &indices[3 * triangle], id);
        }
    }
}

raster_discard instance_geometry_make_discard(const geometry_pass *pass, float instance_opacity,
                                              const scene_material *material, bool has_vertex_alpha) {
    constexpr float GLASS_SHADOW_OPACITY = 0.25F;
    const material_details *details = material->details;
    float opacity = pass->kind == PASS_VISIBILITY ? 1 : instance_opacity;
    raster_discard discard = {};
    const bool is_blended_shadow = details && details->alpha_mode == ALPHA_BLEND && pass->kind == PASS_SHADOW;
    if (is_blended_shadow) opacity *= details->alpha;
    if (details && pass->kind == PASS_SHADOW) opacity *= 1 - (1 - GLASS_SHADOW_OPACITY) * details->transmission;
    /* A blended texture casts the shadow of its more opaque half. */
    if (is_blended_shadow || (details && details->alpha_mode == ALPHA_MASK)) {
        const float cutoff = is_blended_shadow ? details->alpha / 2 : details->alpha_cutoff;
        if (details->alpha < cutoff || details->alpha == 0) return discard;
        if (material->image || has_vertex_alpha) discard.alpha_cutoff = cutoff / details->alpha;
        if (material->image) discard.mask = mipmap_cache_get(pass->mipmaps, material->image, TEXELS_SRGB);
        discard.sampler = details->base_color_sampler;
    }
    discard.coverage = (int)(opacity * RASTER_FULL_COVERAGE + 0.5F);
    return discard;
}

/* Returns false if nothing of `material` would be drawn. */
static bool set_discard(const geometry_pass *pass, float instance_opacity, const scene_material *material,
                        bool has_vertex_alpha) {
    const raster_discard discard = instance_geometry_make_discard(pass, instance_opacity, material, has_vertex_alpha);
    triangle_culler_set_discard(pass->culler, discard);
    return discard.coverage > 0;
}

const render_mesh *instance_geometry_select_lod(const geometry_pass *pass, const view_frustum *view,
                                                const placed_part *placed) {
    const affine_transform *transform = &placed->transform;
    const float horizontal_scale = sqrtf(MAX(glms_vec3_norm2(transform->x), glms_vec3_norm2(transform->z)));
    const float scale = placed->solid->kind == SOLID_SPHERE ? transform_get_max_scale(transform) : horizontal_scale;
    const float pixels_per_meter =
        frustum_compute_pixels_per_meter(view, aabb_get_closest_point(&placed->bounds, view->position));
    return mesh_cache_get_lod(pass->meshes, pass->frame->solids, placed->part->solid,
                              placed->solid->bounds.max.x * scale * pixels_per_meter);
}

static void submit_primitive(const geometry_pass *pass, const placed_part *placed) {
    if (!set_discard(pass, placed->instance->opacity, &placed->part->material, false)) return;
    const render_mesh *mesh = instance_geometry_select_lod(pass, pass->culler->view, placed);
    const vertex_stream stream = {mesh->vertices.items, nullptr, sizeof(mesh_vertex), mesh->vertices.count};
    triangle_culler_set_mesh(pass->culler, stream, &placed->transform);
    submit_triangles(pass, (draw_source){placed->instance, placed->part, .mesh = mesh}, mesh->indices.items, 0,
                     mesh->indices.count / 3, CULL_BACK);
}

const scene_vertex *instance_geometry_get_model_vertices(const geometry_pass *pass, const placed_part *placed) {
    const part_pose *pose = model_instance_get_pose(placed->instance, placed->part);
    return pose ? skin_cache_get_vertices(pass->skins, placed->part->animation->mesh, pose)
                : placed->solid->mesh->vertices;
}

static void project_model(const geometry_pass *pass, const placed_part *placed) {
    const scene_vertex *vertices = instance_geometry_get_model_vertices(pass, placed);
    const vertex_stream stream = {&vertices->position, &vertices->uv, sizeof *vertices,
                                  placed->solid->mesh->vertex_count};
    triangle_culler_set_mesh(pass->culler, stream, &placed->transform);
    pass->culler->extras = placed->solid->mesh->extras;
}

/* The model must have been projected. With `sorts_translucency`, a translucent submesh goes to the A-buffer. */
static void submit_submesh(const geometry_pass *pass, const placed_part *placed, const scene_submesh *submesh,
                           cull_mode culling, bool sorts_translucency) {
    const scene_material material = part_material_resolve_submesh(placed->part, submesh);
    if (!set_discard(pass, placed->instance->opacity, &material, placed->solid->mesh->extras)) return;
    pass->culler->is_translucent = sorts_translucency && part_material_is_translucent(material.details);
    const draw_source source = {placed->instance, placed->part, .submesh = submesh,
                                .vertices = instance_geometry_get_model_vertices(pass, placed)};
    submit_triangles(pass, source, placed->solid->mesh->indices, submesh->first, submesh->count, culling);
}

/* Returns true if no mask or translucency lets anything show through the part. */
static bool is_part_opaque(const scene_part *part, const scene_mesh *mesh) {
    for (int i = 0; mesh && !part->overrides.texture && i < mesh->submesh_count; i++) {
        const material_details *details = mesh->submeshes[i].details;
        if (details && (details->alpha_mode != ALPHA_OPAQUE || details->transmission > 0)) return false;
    }
    return true;
}

static void defer_layer(const geometry_pass *pass, blend_layer layer, blend_layer_list *layers) {
    layer.depth = frustum_compute_depth(pass->culler->view, aabb_get_center(&layer.bounds));
    layer.order = layers->count;
    VEC_PUSH(*layers, layer);
}

static void submit_model(const geometry_pass *pass, const placed_part *placed, bool sorts_translucency) {
    const scene_mesh *mesh = placed->solid->mesh;
    const vec3s viewer = pass->culler->view->position;
    const bool hides_back_faces = mesh->is_closed && is_part_opaque(placed->part, mesh) &&
                                  !glms_vec3_eqv(aabb_get_closest_point(&placed->bounds, viewer), viewer);
    project_model(pass, placed);
    for (int i = 0; i < mesh->submesh_count; i++) {
        const scene_submesh *submesh = &mesh->submeshes[i];
        const bool is_culled = hides_back_faces || (pass->kind == PASS_VISIBILITY && !submesh->is_two_sided);
        submit_submesh(pass, placed, submesh, is_culled ? CULL_BACK : CULL_NONE, sorts_translucency);
    }
}

static void submit_part(const geometry_pass *pass, const placed_part *placed, bool sorts_translucency) {
    if (placed->solid->mesh) {
        submit_model(pass, placed, sorts_translucency);
    } else {
        submit_primitive(pass, placed);
    }
}

void instance_geometry_submit(const geometry_pass *pass, const model_instance *instance, blend_layer_list *layers) {
    const aabb bounds = instance_geometry_compute_bounds(instance);
    if (!frustum_may_sample_sphere(pass->culler->view, aabb_get_center(&bounds), aabb_get_radius(&bounds))) return;
    const bool is_deferred = layers && instance->opacity < 1;
    if (is_deferred) defer_layer(pass, (blend_layer){instance, .bounds = bounds}, layers);
    for (int i = 0; i < instance->model->part_count; i++) {
        const scene_part *part = &instance->model->parts[i];
        const scene_surface surface = part->material.surface;
        placed_part placed;
        if (surface == SURFACE_PUDDLE) {
            const bool is_wet = pass->frame->weather.puddle_level > MIN_VISIBLE_PUDDLE_LEVEL;
            if (layers && is_wet && place_and_cull_part(pass, instance, part, &placed))
                defer_layer(pass, (blend_layer){instance, part, .bounds = placed.bounds}, layers);
            continue;
        }
        const bool is_skipped = is_deferred || (surface == SURFACE_WATER && pass->kind != PASS_VISIBILITY);
        if (!is_skipped && place_and_cull_part(pass, instance, part, &placed))
            submit_part(pass, &placed, layers != nullptr);
    }
}

void instance_geometry_submit_layer(const geometry_pass *pass, const blend_layer *layer) {
    if (!layer->part) {
        instance_geometry_submit(pass, layer->instance, nullptr);
        return;
    }
    placed_part placed;
    if (place_and_cull_part(pass, layer->instance, layer->part, &placed)) submit_part(pass, &placed, false);
}

/* The fragment that is being submitted. */
typedef struct {
    const geometry_pass *pass;
    draw_source source;
    int source_index; /* In the pass's draw list; -1 until a triangle is drawn. */
    VEC(int) polygon; /* The integers from 0, for faces that have their own vertices. */
} fragment_submission;

/* `polygon` indexes the culler's current mesh. */
static inline void submit_face(fragment_submission *submission, int face_index, const int *polygon, int count) {
    const geometry_pass *pass = submission->pass;
    uint32_t id = 0;
    for (int last = 2; last < count; last++) {
        const int triangle[] = {polygon[0], polygon[last - 1], polygon[last]};
        if (!triangle_culler_test(pass->culler, triangle, CULL_BACK)) continue;
        if (pass->draws && submission->source_index < 0)
            submission->source_index = VEC_PUSH(pass->draws->sources, submission->source);
        if (pass->draws && id == 0) id = draw_list_add_primitive(pass->draws, submission->source_index, face_index);
        triangle_culler_draw(pass->culler, triangle, id);
    }
}

bool instance_geometry_is_debris_opaque(const scene_solid *solids, const frame_debris *debris) {
    const scene_part_list parts = scene_part_list_components(solids, debris->source_part);
    for (int i = 0; i < parts.count; i++)
        if (!is_part_opaque(&parts.items[i], solids[parts.items[i].solid].mesh)) return false;
    return true;
}

void instance_geometry_visit_faces(const geometry_pass *pass, const frame_debris *debris,
                                   const frame_fragment *fragment,
                                   void (*visit)(void *context, const fragment_face *face), void *context) {
    fragment_mesher mesher = fragment_mesher_create(pass->meshes, pass->frame->solids, debris);
    VEC(vertex_extras) extras = {};
    for (int i = 0; i < fragment->face_count; i++) {
        const scene_face *face = &fragment->faces[i];
        fragment_submesh *submesh = &mesher.submeshes[fragment_mesher_add_face(&mesher, fragment, i)];
        mesh_vertex *vertices = submesh->mesh.vertices.items;
        submesh->mesh.vertices.count = submesh->mesh.indices.count = 0;
        const bool has_extras = fragment_mesher_has_extras(submesh);
        extras.count = 0;
        for (int k = 0; has_extras && k < face->count; k++)
            VEC_PUSH(extras, fragment_mesher_compute_extras(&mesher, face, vertices[k].position));
        for (int k = 0; k < face->count; k++)
            vertices[k].position = fragment->vertices[fragment->indices[face->first + k]];
        visit(context, &(fragment_face){i, &submesh->surface.part.material, vertices,
                                        has_extras ? extras.items : nullptr, face->count});
    }
    mem_free(extras.items);
    fragment_mesher_free(&mesher);
}

static void submit_face_with_alpha(void *context, const fragment_face *face) {
    fragment_submission *submission = context;
    const geometry_pass *pass = submission->pass;
    if (!set_discard(pass, 1, face->material, face->extras)) return;
    pass->culler->is_translucent =
        pass->kind == PASS_VISIBILITY && part_material_is_translucent(face->material->details);
    for (int i = submission->polygon.count; i < face->vertex_count; i++) VEC_PUSH(submission->polygon, i);
    const vertex_stream stream = {face->vertices, &face->vertices->uv, sizeof *face->vertices, face->vertex_count};
    triangle_culler_set_mesh(pass->culler, stream, &submission->source.fragment->transform);
    pass->culler->extras = face->extras;
    submit_face(submission, face->index, submission->polygon.items, face->vertex_count);
}

void instance_geometry_submit_fragment(const geometry_pass *pass, const frame_debris *debris,
                                       const frame_fragment *fragment) {
    triangle_culler *culler = pass->culler;
    if (!frustum_may_sample_sphere(culler->view, fragment->transform.origin, fragment->radius)) return;
    fragment_submission submission = {pass, {.debris = debris, .fragment = fragment}, .source_index = -1};
    if (!instance_geometry_is_debris_opaque(pass->frame->solids, debris)) {
        instance_geometry_visit_faces(pass, debris, fragment, submit_face_with_alpha, &submission);
        mem_free(submission.polygon.items);
        return;
    }
    triangle_culler_set_discard(culler, (raster_discard){.coverage = RASTER_FULL_COVERAGE});
    const vertex_stream stream = {fragment->vertices, nullptr, sizeof(vec3s), fragment->vertex_count};
    triangle_culler_set_mesh(culler, stream, &fragment->transform);
    /* The viewer's direction in the fragment's space, up to the fragment's uniform scale. */
    const affine_transform *transform = &fragment->transform;
    const vec3s to_viewer = frustum_compute_view_vector(culler->view, transform->origin);
    const vec3s local_viewer = transform_apply_transpose(transform, to_viewer);
    for (int i = 0; i < fragment->face_count; i++) {
        const scene_face *face = &fragment->faces[i];
        const float max_plane_offset = culler->view->is_orthographic ? 0 : fragment->radius;
        if (glms_vec3_dot(face->normal, local_viewer) < -max_plane_offset) continue;
        submit_face(&submission, i, &fragment->indices[face->first], face->count);
    }
}
