/* Builds the profiles of lathes, cylinders, cones and spheres. */
#include "core/scene/lathe_profile.h"

static void append_point(lathe_profile *polyline, double radius, double height) {
    const profile_point *last = polyline->count ? &polyline->items[polyline->count - 1] : nullptr;
    if (!last || last->radius != radius || last->height != height) VEC_PUSH(*polyline, (profile_point){radius, height});
}

double lathe_profile_sum_frustum_volumes(const lathe_profile *profile) {
    double sum = 0;
    for (int i = 1; i < profile->count; i++) {
        const profile_point from = profile->items[i - 1], to = profile->items[i];
        sum += (to.height - from.height) * (from.radius * (from.radius + to.radius) + to.radius * to.radius);
    }
    return sum;
}

static lathe_profile make_lathe_profile(const profile_point *profile, int count, bool is_reversed) {
    if (count == 0) return (lathe_profile){};
    const profile_point first = profile[is_reversed ? count - 1 : 0], last = profile[is_reversed ? 0 : count - 1];
    const bool has_caps = first.radius != last.radius || first.height != last.height;
    lathe_profile polyline = {};
    if (has_caps) append_point(&polyline, 0, first.height);
    for (int i = 0; i < count; i++) {
        const profile_point point = profile[is_reversed ? count - 1 - i : i];
        append_point(&polyline, point.radius, point.height);
    }
    if (has_caps) append_point(&polyline, 0, last.height);
    if (is_reversed || lathe_profile_sum_frustum_volumes(&polyline) >= 0) return polyline;
    mem_free(polyline.items);
    return make_lathe_profile(profile, count, true);
}

lathe_profile lathe_profile_create(const scene_solid *solid, int side_count) {
    if (solid->kind == SOLID_LATHE) return make_lathe_profile(solid->profile, solid->profile_count, false);
    const int ring_count = (side_count + 1) / 2;
    lathe_profile polyline = {};
    append_point(&polyline, 0, 0);
    for (int i = 1; solid->kind == SOLID_SPHERE && i < ring_count; i++)
        append_point(&polyline, scalar_sin(TAU / 2 * i / ring_count) / 2,
                     (1 - scalar_cos(TAU / 2 * i / ring_count)) / 2);
    if (solid->kind != SOLID_SPHERE) append_point(&polyline, 0.5, 0);
    if (solid->kind == SOLID_CYLINDER) append_point(&polyline, 0.5, 1);
    append_point(&polyline, 0, 1);
    return polyline;
}

aabb lathe_profile_compute_bounds(const profile_point *points, int count) {
    if (count == 0) return (aabb){{{-0.5F, 0, -0.5F}}, {{0.5F, 1, 0.5F}}};
    aabb box = AABB_EMPTY;
    for (int i = 0; i < count; i++) {
        const profile_point point = points[i];
        aabb_include_point(&box, vec3_make(-point.radius, point.height, -point.radius));
        aabb_include_point(&box, vec3_make(point.radius, point.height, point.radius));
    }
    return box;
}
