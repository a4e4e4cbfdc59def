/* Binds each vertex to a compact list of joints, and deforms it by their matrices. */
#include "core/animation/skinning.h"

static constexpr float MAX_COORDINATE = 1e6F;

typedef struct {
    const scene_rig *rig;
    VEC(skin_joint) joints;
    VEC(rig_influence) influences;
    int *joint_numbers; /* 1 + the index in `joints`, or 0: for each of the rig's joints, and then for each node. */
} mesh_binder;

static vec3s compute_morph_extent(const scene_rig *rig, const bind_vertex *vertex) {
    const rig_primitive *primitive = &rig->primitives[vertex->primitive];
    vec3s extent = {};
    for (int i = 0; i < rig->nodes[primitive->node].weight_count; i++) {
        const vec3s *displacements = primitive->targets[i].positions;
        if (displacements) extent = glms_vec3_add(extent, glms_vec3_abs(displacements[vertex->primitive_vertex]));
    }
    return extent;
}

/* `key` indexes `binder->joint_numbers`. */
static void add_influence(mesh_binder *binder, int key, float weight) {
    const scene_rig *rig = binder->rig;
    if (binder->joint_numbers[key] == 0) {
        const rig_joint joint =
            key < rig->joint_count ? rig->joints[key] : (rig_joint){key - rig->joint_count, TRANSFORM_IDENTITY};
        binder->joint_numbers[key] =
            1 + VEC_PUSH(binder->joints, (skin_joint){joint.node, joint.inverse_bind, .bounds = AABB_EMPTY});
    }
    VEC_PUSH(binder->influences, (rig_influence){binder->joint_numbers[key] - 1, weight});
}

static bind_vertex bind_rig_vertex(mesh_binder *binder, int rig_vertex) {
    const scene_rig *rig = binder->rig;
    const int primitive_index = rig_find_primitive(rig, rig_vertex);
    const rig_primitive *primitive = &rig->primitives[primitive_index];
    const int index = rig_vertex - primitive->first_vertex, first_influence = binder->influences.count;
    for (int i = 0; primitive->skin != RIG_NONE && i < primitive->influence_count; i++) {
        const rig_influence influence = primitive->influences[index * primitive->influence_count + i];
        if (influence.weight > 0)
            add_influence(binder, rig->skins[primitive->skin].first_joint + influence.joint, influence.weight);
    }
    if (binder->influences.count == first_influence) add_influence(binder, rig->joint_count + primitive->node, 1);
    const bind_vertex vertex = {primitive->positions[index],
                                primitive->normals ? primitive->normals[index] : glms_vec3_zero(),
                                first_influence,
                                binder->influences.count - first_influence,
                                primitive_index,
                                index};
    const vec3s morph_extent = compute_morph_extent(rig, &vertex);
    for (int i = first_influence; i < binder->influences.count; i++) {
        skin_joint *joint = &binder->joints.items[binder->influences.items[i].joint];
        aabb_include_point(&joint->bounds, vertex.position);
        joint->morph_extent = glms_vec3_maxv(joint->morph_extent, morph_extent);
    }
    return vertex;
}

static bool is_flat(const bind_vertex *vertex) {
    return glms_vec3_eq(vertex->normal, 0);
}

const skinned_mesh *skinning_bind_mesh(const scene_mesh *source, mem_arena *arena) {
    const scene_rig *rig = source->rig;
    mesh_binder binder = {rig, .joint_numbers = MEM_NEW(int, rig->joint_count + rig->node_count)};
    bind_vertex *vertices = ARENA_NEW(arena, bind_vertex, source->vertex_count);
    bool has_flat_vertices = false;
    for (int i = 0; i < source->vertex_count; i++) {
        vertices[i] = bind_rig_vertex(&binder, source->rig_vertices[i]);
        has_flat_vertices |= is_flat(&vertices[i]);
    }
    skinned_mesh *mesh = ARENA_NEW(arena, skinned_mesh, 1);
    *mesh = (skinned_mesh){source,
                           vertices,
                           ARENA_COPY_VEC(arena, binder.influences),
                           ARENA_COPY_VEC(arena, binder.joints),
                           binder.joints.count,
                           has_flat_vertices};
    mem_free(binder.joints.items);
    mem_free(binder.influences.items);
    mem_free(binder.joint_numbers);
    return mesh;
}

bool skinning_is_in_range(const aabb *box) {
    for (int i = 0; i < 3; i++)
        if (!(box->min.raw[i] >= -MAX_COORDINATE && box->max.raw[i] <= MAX_COORDINATE)) return false;
    return true;
}

/* A skinned position is a convex combination of its images under its joints, so the joints' boxes enclose it. */
mesh_pose skinning_make_pose(const skinned_mesh *mesh, const rig_pose *pose, mem_arena *arena) {
    float *weights = ARENA_NEW(arena, float, pose->rig->weight_count), max_weight = 0;
    for (int i = 0; i < pose->rig->weight_count; i++) {
        weights[i] = CLAMP(pose->weights[i], -MAX_COORDINATE, MAX_COORDINATE);
        max_weight = MAX(max_weight, fabsf(weights[i]));
    }
    affine_transform *joints = ARENA_NEW(arena, affine_transform, mesh->joint_count);
    aabb bounds = AABB_EMPTY;
    for (int i = 0; i < mesh->joint_count; i++) {
        const skin_joint *joint = &mesh->joints[i];
        const vec3s margin = glms_vec3_scale(joint->morph_extent, max_weight);
        const aabb morphed = {glms_vec3_sub(joint->bounds.min, margin), glms_vec3_add(joint->bounds.max, margin)};
        const affine_transform matrix = transform_compose(&pose->transforms[joint->node], &joint->inverse_bind);
        aabb posed = aabb_transform(&morphed, &matrix);
        if (skinning_is_in_range(&posed)) {
            joints[i] = pose->transforms[joint->node];
        } else {
            posed = (aabb){};
        }
        aabb_include_box(&bounds, &posed);
    }
    return (mesh_pose){joints, weights, bounds};
}

mesh_pose skinning_sample_pose(const skinned_mesh *mesh, int clip, double seconds, mem_arena *arena) {
    rig_pose pose = rig_pose_sample_clip(mesh->source->rig, clip, seconds);
    rig_pose_update_transforms(&pose, mesh->source->origin);
    const mesh_pose result = skinning_make_pose(mesh, &pose, arena);
    rig_pose_free(&pose);
    return result;
}

static bind_vertex morph_vertex(const scene_rig *rig, const float *weights, bind_vertex vertex) {
    const rig_primitive *primitive = &rig->primitives[vertex.primitive];
    const rig_node *node = &rig->nodes[primitive->node];
    for (int i = 0; i < node->weight_count; i++) {
        const float weight = weights[node->first_weight + i];
        const rig_morph_target *target = &primitive->targets[i];
        if (weight == 0) continue;
        if (target->positions)
            vertex.position = glms_vec3_muladds(target->positions[vertex.primitive_vertex], weight, vertex.position);
        if (target->normals)
            vertex.normal = glms_vec3_muladds(target->normals[vertex.primitive_vertex], weight, vertex.normal);
    }
    return vertex;
}

/* The matrices of one joint, for positions and for normals. */
typedef struct {
    affine_transform position, normal;
} joint_matrices;

/* The normal matrix keeps lengths near 1, and keeps a normal outward under a reflection. */
static joint_matrices compute_joint_matrices(const skin_joint *joint, const affine_transform *transform) {
    const affine_transform matrix = transform_compose(transform, &joint->inverse_bind);
    const float scale = transform_get_max_scale(&matrix);
    if (!isnormal(scale)) return (joint_matrices){.position = matrix};
    const affine_transform unit = transform_scale(matrix, glms_vec3_broadcast(1 / scale));
    const affine_transform cofactors = transform_make_normal_matrix(&unit);
    const float sign = glms_vec3_dot(unit.x, cofactors.x) < 0 ? -1 : 1;
    return (joint_matrices){matrix, transform_scale(cofactors, glms_vec3_broadcast(sign))};
}

static vec3s normalize_or_up(vec3s vector) {
    const float squared_length = glms_vec3_norm2(vector);
    return isnormal(squared_length) ? glms_vec3_scale(vector, 1 / sqrtf(squared_length)) : (vec3s){{0, 1, 0}};
}

static void compute_flat_normals(const skinned_mesh *mesh, scene_vertex *vertices) {
    for (int first = 0; first < 3 * mesh->source->triangle_count; first += 3) {
        const int *indices = &mesh->source->indices[first];
        const vec3s start = vertices[indices[0]].position;
        const vec3s normal = normalize_or_up(
            vec3_compute_area_normal(start, vertices[indices[1]].position, vertices[indices[2]].position));
        for (int i = 0; i < 3; i++)
            if (is_flat(&mesh->vertices[indices[i]])) vertices[indices[i]].normal = normal;
    }
}

void skinning_deform_vertices(const skinned_mesh *mesh, const mesh_pose *pose, int step, scene_vertex *out) {
    const scene_mesh *source = mesh->source;
    joint_matrices *palette = MEM_NEW(joint_matrices, mesh->joint_count);
    for (int i = 0; i < mesh->joint_count; i++) palette[i] = compute_joint_matrices(&mesh->joints[i], &pose->joints[i]);
    for (int index = 0, count = 0; index < source->vertex_count; index += step, count++) {
        bind_vertex vertex = mesh->vertices[index];
        if (source->rig->weight_count > 0) vertex = morph_vertex(source->rig, pose->weights, vertex);
        vec3s position = {}, normal = {};
        for (int i = 0; i < vertex.influence_count; i++) {
            const rig_influence influence = mesh->influences[vertex.first_influence + i];
            const joint_matrices *matrices = &palette[influence.joint];
            position = glms_vec3_muladds(transform_apply_to_point(&matrices->position, vertex.position),
                                         influence.weight, position);
            normal = glms_vec3_muladds(transform_apply_to_vector(&matrices->normal, vertex.normal), influence.weight,
                                       normal);
        }
        out[count] = source->vertices[index];
        out[count].position = position;
        out[count].normal = normalize_or_up(normal);
    }
    mem_free(palette);
    if (mesh->has_flat_vertices && step == 1) compute_flat_normals(mesh, out);
}

int skinning_find_dominant_node(const skinned_mesh *mesh, int vertex) {
    const rig_influence *influences = &mesh->influences[mesh->vertices[vertex].first_influence];
    int best = 0;
    for (int i = 1; i < mesh->vertices[vertex].influence_count; i++)
        if (influences[i].weight > influences[best].weight) best = i;
    return mesh->joints[influences[best].joint].node;
}
