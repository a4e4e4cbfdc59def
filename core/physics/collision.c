/* Speculative contacts: a pair gets the points that its bodies can reach within the step. */
#include "core/physics/collision.h"

#include "core/physics/primitive.h"

static constexpr int MAX_PATCHES = 12;
/* Patches whose normals are within about 4 degrees are merged, and within 25 inherit each other's forces. */
static constexpr float MERGE_COSINE = 0.9975F;
static constexpr float INHERIT_COSINE = 0.9F;
/* Manifolds are reused until the bodies have moved by this fraction of their margin. */
static constexpr float REUSE_FRACTION = 0.5F;
/* The maximum acceleration that a kinematic body gives, in m/s². */
static constexpr float MAX_PUSH_ACCELERATION = 100;

/* Normals are in the frame of A, and positions are relative to the center of mass of B. */
typedef struct {
    const physics_kernel *kernel;
    vec3s displacement; /* Of B relative to A, in this step. */
    float margin;       /* Without `displacement`. */
    float max_margin;
    int patch_count;
    contact_patch patches[MAX_PATCHES];
} patch_set;

static float compute_margin(const patch_set *set, vec3s normal) {
    const float approach = -glms_vec3_dot(set->displacement, normal);
    return set->margin + MAX(approach, 0.0F);
}

static void merge_patch(contact_patch *target, const contact_patch *patch) {
    contact_point points[2 * MANIFOLD_MAX_POINTS];
    for (int i = 0; i < target->point_count; i++) points[i] = target->points[i];
    for (int i = 0; i < patch->point_count; i++) points[target->point_count + i] = patch->points[i];
    if (patch->points[0].separation < target->points[0].separation) target->normal = patch->normal;
    manifold_reduce_points(target, points, target->point_count + patch->point_count);
}

static void add_patch(patch_set *set, const contact_patch *patch) {
    contact_patch *shallowest = &set->patches[0];
    for (contact_patch *other = set->patches; other < set->patches + set->patch_count; other++) {
        if (glms_vec3_dot(other->normal, patch->normal) > MERGE_COSINE) {
            merge_patch(other, patch);
            return;
        }
        if (other->points[0].separation > shallowest->points[0].separation) shallowest = other;
    }
    if (set->patch_count < MAX_PATCHES)
        set->patches[set->patch_count++] = *patch;
    else if (patch->points[0].separation < shallowest->points[0].separation)
        *shallowest = *patch;
}

/* Returns the best axis. */
static separating_axis collide_primitives(patch_set *set, const primitive_pair *pair) {
    const closest_features features = set->kernel->find_closest_features(&pair->hulls, set->max_margin);
    const float margin = compute_margin(set, features.axis.normal);
    if (features.axis.separation > MIN(margin, set->max_margin)) return features.axis;
    contact_patch patch;
    primitive_compute_patch(set->kernel, pair, &features, margin, &patch);
    const vec3s offset = glms_vec3_sub(pair->center_b, pair->hulls.b_to_a.origin);
    for (int i = 0; i < patch.point_count; i++)
        patch.points[i].position = glms_vec3_add(patch.points[i].position, offset);
    if (patch.point_count > 0) add_patch(set, &patch);
    return features.axis;
}

static void visit_primitives(void *context, const primitive_pair *pair) {
    collide_primitives(context, pair);
}

/* Returns a lower bound of the distance between two hulls. The last axis usually still separates them. */
static float collide_hulls(patch_set *set, body_pair *pair, const rigid_body *a, const rigid_body *b) {
    const primitive_pair primitives = {
        .hulls = {&a->shape->hull, &b->shape->hull, body_compute_relative_transform(a, b)}};
    if (!pair->manifold) {
        if (glms_vec3_norm2(pair->axis) == 0) pair->axis = vec3_make_unit(primitives.hulls.b_to_a.origin);
        const float separation = set->kernel->compute_separation(&primitives.hulls, pair->axis);
        if (separation > compute_margin(set, pair->axis)) return separation;
    }
    const separating_axis axis = collide_primitives(set, &primitives);
    pair->axis = axis.normal;
    return axis.separation;
}

/* Gives each point's force to the nearest point of `manifold`. */
static void inherit_forces(contact_manifold *manifold, const contact_manifold *old) {
    for (int i = 0; i < old->point_count; i++) {
        if (old->normal_forces[i] == 0) continue;
        int nearest = 0;
        float min_distance = INFINITY;
        for (int j = 0; j < manifold->point_count; j++) {
            const float distance = glms_vec3_distance2(manifold_get_anchor(manifold, j), manifold_get_anchor(old, i));
            nearest = distance < min_distance ? j : nearest;
            min_distance = MIN(distance, min_distance);
        }
        manifold->normal_forces[nearest] += old->normal_forces[i];
    }
    manifold->friction_force = glms_vec3_add(manifold->friction_force, old->friction_force);
    manifold->friction_torque = glms_vec3_add(manifold->friction_torque, old->friction_torque);
}

static void init_manifold(contact_manifold *manifold, const physics_world *world, const rigid_body *a,
                          const rigid_body *b, const contact_patch *patch) {
    const bool is_dynamic = a->type == PHYSICS_DYNAMIC;
    const vec3s normal = transform_apply_to_vector(&a->basis, patch->normal);
    *manifold = (contact_manifold){
        .normal = normal,
        .friction = a->friction_root * b->friction_root,
        .restitution = MAX(a->restitution, b->restitution),
        .rolling_radius = is_dynamic ? MIN(a->rolling_radius, b->rolling_radius) : b->rolling_radius,
        .max_force = INFINITY,
        .gravity = is_dynamic ? 0 : -glms_vec3_dot(normal, vec3d_to_vec3s(world->settings.gravity)),
        .separations = {0, MANIFOLD_UNUSED_SEPARATION, MANIFOLD_UNUSED_SEPARATION, MANIFOLD_UNUSED_SEPARATION},
        .point_count = patch->point_count};
    for (int i = 0; i < patch->point_count; i++) {
        const vec3s anchor = transform_apply_to_vector(&a->basis, patch->points[i].position);
        for (int axis = 0; axis < 3; axis++) manifold->anchors[axis][i] = anchor.raw[axis];
        manifold->separations[i] = patch->points[i].separation;
    }
}

/* A kinematic body stops what flies into it, but pushes with a limited force and without a rebound. */
static void limit_kinematic_contact(contact_manifold *manifold, const rigid_body *b, float dt) {
    const float approach_speed = -glms_vec3_dot(b->linear_velocity, manifold->normal);
    manifold->max_force = (MAX_PUSH_ACCELERATION + MAX(approach_speed, 0.0F) / dt) * b->mass;
    manifold->restitution = 0;
}

static void replace_manifolds(physics_world *world, body_pair *pair, const patch_set *set, float dt) {
    const rigid_body *a = &world->bodies.items[pair->bodies[0]], *b = &world->bodies.items[pair->bodies[1]];
    contact_manifold manifolds[MAX_PATCHES];
    for (int i = 0; i < set->patch_count; i++) {
        init_manifold(&manifolds[i], world, a, b, &set->patches[i]);
        if (a->type == PHYSICS_KINEMATIC) limit_kinematic_contact(&manifolds[i], b, dt);
    }
    for (int index = pair->manifold; index; index = world->manifolds.items[index].next) {
        const contact_manifold *old = &world->manifolds.items[index];
        contact_manifold *successor = nullptr;
        float max_cosine = INHERIT_COSINE;
        for (int i = 0; i < set->patch_count; i++) {
            const float cosine = glms_vec3_dot(manifolds[i].normal, old->normal);
            successor = cosine > max_cosine ? &manifolds[i] : successor;
            max_cosine = MAX(cosine, max_cosine);
        }
        if (successor) inherit_forces(successor, old);
    }
    pair_release_manifolds(world, pair);
    for (int i = 0; i < set->patch_count; i++) {
        manifolds[i].next = pair->manifold;
        pair->manifold = world->free_manifolds.count > 0 ? world->free_manifolds.items[--world->free_manifolds.count]
                                                         : VEC_PUSH(world->manifolds, (contact_manifold){});
        world->manifolds.items[pair->manifold] = manifolds[i];
    }
}

void collision_update_pair(physics_world *world, body_pair *pair, float dt) {
    const rigid_body *a = &world->bodies.items[pair->bodies[0]], *b = &world->bodies.items[pair->bodies[1]];
    const float rest_margin = MIN(a->margin, b->margin);
    const vec3s displacement = glms_vec3_sub(b->expected_displacement, a->expected_displacement);
    patch_set set;
    set.kernel = world->kernel;
    set.displacement = transform_apply_transpose(&a->basis, displacement);
    set.margin = rest_margin + a->spin_travel + b->spin_travel;
    set.max_margin = set.margin + glms_vec3_norm(displacement);
    set.patch_count = 0;
    float distance = 0;
    if (a->shape && a->shape->kind == SHAPE_HULL && b->shape->kind == SHAPE_HULL)
        distance = collide_hulls(&set, pair, a, b);
    else
        primitive_visit_pairs(world, pair->bodies[0], b, displacement, set.margin, visit_primitives, &set);
    if (pair->manifold || set.patch_count > 0) replace_manifolds(world, pair, &set, dt);
    const float allowance = set.patch_count > 0 ? REUSE_FRACTION * rest_margin : distance - rest_margin;
    pair->travel_limit = a->travel + b->travel + allowance;
}
