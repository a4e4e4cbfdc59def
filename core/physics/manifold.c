/* Reduction of contact points to four. */
#include "core/physics/manifold.h"

/* A point this much above the deepest one, in meters, counts half as much in the reduction. */
static constexpr float HALF_WEIGHT_SEPARATION = 0.001F;
static constexpr float MIN_POINT_DISTANCE = 1e-4F;

void manifold_reduce_points(contact_patch *patch, const contact_point *points, int point_count) {
    patch->point_count = 0;
    if (point_count <= 0) return;
    int deepest = 0;
    for (int i = 1; i < point_count; i++) deepest = points[i].separation < points[deepest].separation ? i : deepest;
    const contact_point first = points[deepest];
    patch->points[0] = first;
    patch->point_count = 1;
    float weights[MANIFOLD_MAX_CANDIDATES];
    int farthest = deepest;
    float max_score = 0;
    for (int i = 0; i < point_count; i++) {
        weights[i] = HALF_WEIGHT_SEPARATION / (HALF_WEIGHT_SEPARATION + points[i].separation - first.separation);
        const float score = weights[i] * glms_vec3_distance2(points[i].position, first.position);
        farthest = score > max_score ? i : farthest;
        max_score = MAX(score, max_score);
    }
    const vec3s diagonal = glms_vec3_sub(points[farthest].position, first.position);
    const float length = glms_vec3_norm(diagonal);
    if (length < MIN_POINT_DISTANCE) return;
    patch->points[1] = points[farthest];
    patch->point_count = 2;

    /* The third point is the farthest from the first edge, and the fourth is the farthest outside that triangle. */
    const vec3s side = glms_vec3_cross(patch->normal, diagonal);
    int third = -1;
    max_score = MIN_POINT_DISTANCE * length;
    for (int i = 0; i < point_count; i++) {
        const float score = weights[i] * fabsf(glms_vec3_dot(side, glms_vec3_sub(points[i].position, first.position)));
        third = score > max_score ? i : third;
        max_score = MAX(score, max_score);
    }
    if (third < 0) return;
    patch->points[patch->point_count++] = points[third];
    if (point_count == 3) return;
    const bool is_counterclockwise = glms_vec3_dot(side, glms_vec3_sub(points[third].position, first.position)) > 0;
    const vec3s normal = glms_vec3_scale(patch->normal, is_counterclockwise ? 1 : -1);
    int fourth = -1;
    max_score = MIN_POINT_DISTANCE * length;
    for (int edge = 0; edge < 3; edge++) {
        const vec3s start = patch->points[edge].position;
        const vec3s outward = glms_vec3_cross(glms_vec3_sub(patch->points[(edge + 1) % 3].position, start), normal);
        for (int i = 0; i < point_count; i++) {
            const float score = weights[i] * glms_vec3_dot(outward, glms_vec3_sub(points[i].position, start));
            fourth = score > max_score ? i : fourth;
            max_score = MAX(score, max_score);
        }
    }
    if (fourth >= 0) patch->points[patch->point_count++] = points[fourth];
}
