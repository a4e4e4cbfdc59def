#include "render/geometry/fragment_mesher.h"

/* A face whose normal has a larger vertical part is horizontal. */
static constexpr float HORIZONTAL_COSINE = 0.99999F;

static fragment_submesh make_submesh(const scene_solid *solid, const scene_part *part, const scene_submesh *source) {
    return (fragment_submesh){model_surface_make(solid, part, source), source,
                              .to_solid = transform_invert(&part->transform), .mesh.has_uvs = source != nullptr};
}

fragment_mesher fragment_mesher_create(mesh_cache *meshes, const scene_solid *solids, const frame_debris *debris) {
    const scene_part_list parts = scene_part_list_components(solids, debris->source_part);
    fragment_mesher mesher = {.first_submeshes = MEM_NEW(int, parts.count), parts.count, debris->grain};
    for (int i = 0; i < parts.count; i++) {
        const scene_mesh *model = solids[parts.items[i].solid].mesh;
        mesher.first_submeshes[i] = mesher.cut_submesh_index;
        mesher.cut_submesh_index += model ? model->submesh_count : 1;
    }
    mesher.submeshes = MEM_NEW(fragment_submesh, mesher.cut_submesh_index + 1);
    for (int i = 0; i < parts.count; i++) {
        const scene_part *part = &parts.items[i];
        const scene_solid *solid = &solids[part->solid];
        fragment_submesh *submeshes = &mesher.submeshes[mesher.first_submeshes[i]];
        for (int k = 0; solid->mesh && k < solid->mesh->submesh_count; k++)
            submeshes[k] = make_submesh(solid, part, &solid->mesh->submeshes[k]);
        if (solid->mesh) continue;
        *submeshes = make_submesh(solid, part, nullptr);
        submeshes->intact_mesh = mesh_cache_get_lod(meshes, solids, part->solid, 0);
    }
    fragment_submesh *cut = &mesher.submeshes[mesher.cut_submesh_index];
    *cut = make_submesh(&solids[debris->source_part->solid], debris->source_part, nullptr);
    cut->surface.part.material = debris->inner_material;
    return mesher;
}

void fragment_mesher_free(fragment_mesher *mesher) {
    for (int i = 0; i <= mesher->cut_submesh_index; i++) mesh_free(&mesher->submeshes[i].mesh);
    mem_free(mesher->submeshes);
    mem_free(mesher->first_submeshes);
}

/* Returns the face of its own part that the outer `face` lies in. */
static int get_part_face(const fragment_mesher *mesher, const scene_face *face) {
    return face->source_face / mesher->part_count;
}

static vec3s compute_position(const fragment_submesh *submesh, const frame_fragment *fragment, const scene_face *face,
                              int vertex) {
    const vec3s offset = fragment->vertices[fragment->indices[face->first + vertex]];
    return transform_apply_to_point(&submesh->to_solid, glms_vec3_add(offset, fragment->centroid));
}

/* The mesh of a box or a wedge has a surface id for each face, in the order of `source_face`. */
static vec3s find_box_tangent(const render_mesh *intact_mesh, int source_face) {
    int index = 0;
    while (intact_mesh->vertices.items[index].surface_id != source_face) index++;
    return intact_mesh->vertices.items[index].tangent;
}

static vec3s compute_normal(const fragment_submesh *submesh, const scene_face *face) {
    return glms_vec3_normalize(transform_apply_transpose(&submesh->surface.part.transform, face->normal));
}

/* Returns the direction of u on a cut face, in the solid's space, for which v follows the grain. Returns `fallback` if
 * there is no grain, or if the face is perpendicular to it. */
static vec3s compute_cut_tangent(const fragment_mesher *mesher, const scene_face *face, vec3s fallback) {
    constexpr float MIN_SQUARED_SINE = 1e-4F;
    const vec3s tangent = glms_vec3_cross(glms_vec3_normalize(mesher->grain), face->normal);
    if (glms_vec3_norm2(tangent) < MIN_SQUARED_SINE) return fallback;
    const affine_transform *to_solid = &mesher->submeshes[mesher->cut_submesh_index].to_solid;
    return glms_vec3_normalize(transform_apply_to_vector(to_solid, glms_vec3_normalize(tangent)));
}

/* Adds the vertices of a cut face, or of an outer face of a primitive. */
static void add_flat_vertices(const fragment_mesher *mesher, const frame_fragment *fragment, int face_index,
                              fragment_submesh *submesh) {
    const scene_solid *solid = submesh->surface.solid;
    const scene_face *face = &fragment->faces[face_index];
    const vec3s normal = compute_normal(submesh, face);
    const bool is_cut = face->source_face == FACE_CUT, is_horizontal = fabsf(normal.y) > HORIZONTAL_COSINE;
    const bool is_wrapped = !is_cut && solid->kind >= SOLID_CYLINDER && !is_horizontal;
    mesh_vertex vertex = {.normal = normal, .arc_length = NAN, .surface_id = face_index};
    /* Inside a hollow lathe the pattern runs in the same direction as outside. */
    const vec3s start = is_wrapped ? compute_position(submesh, fragment, face, 0) : normal;
    const vec3s outward = start.x * normal.x + start.z * normal.z < 0 ? glms_vec3_negate(normal) : normal;
    vertex.tangent = is_horizontal ? vec3_make(1, 0, 0) : glms_vec3_normalize(vec3_make(outward.z, 0, -outward.x));
    if (is_cut) vertex.tangent = compute_cut_tangent(mesher, face, vertex.tangent);
    if (!is_cut && solid->kind < SOLID_CYLINDER)
        vertex.tangent = find_box_tangent(submesh->intact_mesh, get_part_face(mesher, face));
    /* Angles are measured from the face's own, so that no face straddles the seam. */
    const float face_angle = is_wrapped ? atan2f(outward.z, -outward.x) + (float)TAU / 2 : 0;
    for (int i = 0; i < face->count; i++) {
        const vec3s position = compute_position(submesh, fragment, face, i);
        vertex.position = position;
        if (is_wrapped) {
            const float radial = position.x * -vertex.tangent.z + position.z * vertex.tangent.x;
            vertex.arc_length =
                solid->bounds.max.x * (face_angle + atan2f(glms_vec3_dot(position, vertex.tangent), radial));
        }
        VEC_PUSH(submesh->mesh.vertices, vertex);
    }
}

int fragment_mesher_find_submesh(const fragment_mesher *mesher, const scene_face *face) {
    if (face->source_face == FACE_CUT) return mesher->cut_submesh_index;
    const int first = mesher->first_submeshes[face->source_face % mesher->part_count];
    const scene_mesh *model = mesher->submeshes[first].surface.solid->mesh;
    return first + (model ? scene_mesh_find_submesh(model, get_part_face(mesher, face)) : 0);
}

int fragment_mesher_add_face(const fragment_mesher *mesher, const frame_fragment *fragment, int face_index) {
    const scene_face *face = &fragment->faces[face_index];
    const int submesh_index = fragment_mesher_find_submesh(mesher, face);
    fragment_submesh *submesh = &mesher->submeshes[submesh_index];
    const int first = submesh->mesh.vertices.count;
    if (submesh->mesh.has_uvs) {
        const vec3s normal = compute_normal(submesh, face);
        for (int i = 0; i < face->count; i++) {
            const vec3s position = compute_position(submesh, fragment, face, i);
            VEC_PUSH(submesh->mesh.vertices, model_surface_interpolate_vertex(
                                                 &submesh->surface, get_part_face(mesher, face), position, normal));
        }
    } else {
        add_flat_vertices(mesher, fragment, face_index, submesh);
    }
    for (int i = 2; i < face->count; i++) mesh_add_triangle(&submesh->mesh, first, first + i - 1, first + i);
    return submesh_index;
}

vertex_extras fragment_mesher_compute_extras(const fragment_mesher *mesher, const scene_face *face, vec3s position) {
    const model_surface *surface = &mesher->submeshes[fragment_mesher_find_submesh(mesher, face)].surface;
    return model_surface_interpolate_extras(surface, get_part_face(mesher, face), position);
}
