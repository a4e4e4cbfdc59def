#include "render/shading/contact_field.h"

static constexpr float MIN_RADIUS = 0.01F; /* Meters. */
/* The radius is at most this fraction of an object's height, so that its top is clear, and of its width. */
static constexpr float RADIUS_PER_HEIGHT = 0.8F;
static constexpr float RADIUS_PER_WIDTH = 0.7F;
static constexpr float TEXELS_PER_RADIUS = 6;
static constexpr float MIN_TEXELS_PER_RADIUS = 2;
static constexpr float MAX_TEXELS_ACROSS = 512;
/* A side shades at most this many times as far as it is high, so the bevels of a floor shade little. */
static constexpr float EXTENT_PER_HEIGHT = 4;

bool contact_field_make(contact_field *field, const aabb *body, const aabb *bounds) {
    /* An object that is sunk into the ground meets it at a height of 0. */
    const float base = body->min.y < MIN_RADIUS && body->max.y > 0 ? 0 : body->min.y;
    const float body_width = MAX(body->max.x - body->min.x, body->max.z - body->min.z);
    const float radius =
        MIN(CONTACT_MAX_RADIUS, MIN(RADIUS_PER_HEIGHT * (body->max.y - base), RADIUS_PER_WIDTH * body_width));
    const float extent = MAX(bounds->max.x - bounds->min.x, bounds->max.z - bounds->min.z);
    const float texel_size = MAX(radius / TEXELS_PER_RADIUS, extent / MAX_TEXELS_ACROSS);
    if (!(radius >= MIN_RADIUS && radius >= MIN_TEXELS_PER_RADIUS * texel_size && extent >= 0)) return false;
    const float half_height = radius / CONTACT_VERTICAL_FALLOFF;
    /* The texels are aligned to the world, so the shading of a part at rest stays still while other parts move. */
    const vec3s min = {{(floorf((bounds->min.x - radius) / texel_size) - 1) * texel_size, base - half_height,
                        (floorf((bounds->min.z - radius) / texel_size) - 1) * texel_size}};
    const vec3s max = {{bounds->max.x + radius + texel_size, base + half_height, bounds->max.z + radius + texel_size}};
    *field = (contact_field){{min, max},
                             base,
                             radius,
                             texel_size,
                             (int)((max.x - min.x) / texel_size) + 2,
                             .height = (int)((max.z - min.z) / texel_size) + 2};
    return true;
}

bool contact_field_may_shade(const contact_field *field, const aabb *bounds) {
    constexpr int MAX_TEXEL_COUNT = 64;
    const vec3s origin = field->bounds.min;
    const vec3s min = glms_vec3_divs(glms_vec3_sub(aabb_get_closest_point(&field->bounds, bounds->min), origin),
                                     field->texel_size),
                max = glms_vec3_divs(glms_vec3_sub(aabb_get_closest_point(&field->bounds, bounds->max), origin),
                                     field->texel_size);
    const int left = (int)min.x, right = (int)max.x + 1, top = (int)min.z, bottom = (int)max.z + 1;
    if ((right - left + 1) * (bottom - top + 1) > MAX_TEXEL_COUNT) return true;
    const float clearance = CONTACT_VERTICAL_FALLOFF *
                            fabsf(field->base - CLAMP(field->base, bounds->min.y, bounds->max.y)) / field->radius;
    for (int row = top; row <= bottom; row++)
        for (int column = left; column <= right; column++)
            if (field->values[row * field->width + column] > clearance + CONTACT_THRESHOLD) return true;
    return false;
}

/* Raises the four texels around `point` to the cone there. Its x and z are in texels, and its y is the cone's height.
 */
static void add_cone(contact_field *field, vec3s point, float slope) {
    if (!(point.x >= 0 && point.z >= 0 && point.x < (float)(field->width - 1) && point.z < (float)(field->height - 1)))
        return;
    for (int i = 0; i < 4; i++) {
        const int column = (int)point.x + (i & 1), row = (int)point.z + (i >> 1);
        const float dx = (float)column - point.x, dz = (float)row - point.z;
        float *value = &field->values[row * field->width + column];
        *value = MAX(*value, point.y - slope * sqrtf(dx * dx + dz * dz));
    }
}

/* Adds cones along a segment that is above the field's plane. `max_height` is the height in meters at which they
 * vanish. */
static void add_segment(contact_field *field, vec3s start, vec3s end, float max_height) {
    vec3s ends[] = {start, end};
    for (int i = 0; i < COUNT_OF(ends); i++)
        ends[i] = (vec3s){{(ends[i].x - field->bounds.min.x) / field->texel_size,
                           (max_height - (ends[i].y - field->base)) / field->radius,
                           (ends[i].z - field->bounds.min.z) / field->texel_size}};
    if (MAX(ends[0].y, ends[1].y) <= 0) return;
    const float length = MAX(fabsf(ends[1].x - ends[0].x), fabsf(ends[1].z - ends[0].z));
    const int step_count = 1 + (int)MIN(length, 2 * MAX_TEXELS_ACROSS);
    for (int step = 0; step <= step_count; step++) {
        const vec3s point = glms_vec3_lerp(ends[0], ends[1], (float)step / (float)step_count);
        if (point.y > 0) add_cone(field, point, field->texel_size / field->radius);
    }
}

/* Adds the outline of the part of a triangle that is above the field's plane, unless the triangle is a floor. */
static void add_triangle(contact_field *field, const vec3s vertices[3]) {
    constexpr float MAX_UPWARD_Y = 0.6F;
    constexpr float MAX_DOWNWARD_Y = 0.97F;
    const float base = field->base, top = MAX(vertices[0].y, MAX(vertices[1].y, vertices[2].y)) - base;
    const float max_height = MIN(field->radius, EXTENT_PER_HEIGHT * top);
    if (max_height <= CONTACT_THRESHOLD * field->radius ||
        MIN(vertices[0].y, MIN(vertices[1].y, vertices[2].y)) - base >= max_height)
        return;
    const vec3s normal = vec3_compute_area_normal(vertices[0], vertices[1], vertices[2]);
    const float area = glms_vec3_norm(normal);
    if (normal.y > MAX_UPWARD_Y * area || -normal.y > MAX_DOWNWARD_Y * area) return;
    vec3s outline[2 * 3]; /* Each edge adds at most two points. */
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const vec3s from = vertices[i], to = vertices[(i + 1) % 3];
        if (from.y >= base) outline[count++] = from;
        if ((from.y >= base) != (to.y >= base))
            outline[count++] = glms_vec3_lerp(from, to, (base - from.y) / (to.y - from.y));
    }
    for (int i = 0; i < count; i++) add_segment(field, outline[i], outline[(i + 1) % count], max_height);
}

/* One pass of a chamfer distance transform, through the rows in the `direction` 1 or -1. The border stays 0. */
static void propagate_cones(contact_field *field, int direction) {
    const float step = field->texel_size / field->radius, diagonal_step = GLM_SQRT2f * step;
    const int width = field->width;
    for (int i = 1; i < field->height - 1; i++) {
        float *restrict row = &field->values[(direction > 0 ? i : field->height - 1 - i) * width];
        const float *previous = row - direction * width;
        for (int x = 1; x < width - 1; x++)
            row[x] = MAX(MAX(row[x], previous[x] - step), MAX(previous[x - 1], previous[x + 1]) - diagonal_step);
        for (int k = 1, x = direction > 0 ? 1 : width - 2; k < width - 1; k++, x += direction)
            row[x] = MAX(row[x], row[x - direction] - step);
    }
}

void contact_field_bake(contact_field *field, const triangle_list *triangles) {
    field->values = MEM_NEW(float, field->width * field->height + 1);
    for (int i = 0; i < triangles->count; i += 3) add_triangle(field, &triangles->items[i]);
    propagate_cones(field, 1);
    propagate_cones(field, -1);
}
