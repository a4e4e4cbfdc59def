/* Tests of contact fields, against the distance to the footprint of a box. */
#include "render/shading/contact_field.h"
#include "tests/support/assertions.h"
#include "tests/support/rng.h"

static const scene_solid UNIT_BOX = {.kind = SOLID_BOX, .bounds = {{{-0.5F, 0, -0.5F}}, {{0.5F, 1, 0.5F}}}};

static affine_transform make_box_transform(vec3s size, float yaw, float base) {
    return (affine_transform){vec3_make(size.x * cosf(yaw), 0, size.x * sinf(yaw)), vec3_make(0, size.y, 0),
                              vec3_make(-size.z * sinf(yaw), 0, size.z * cosf(yaw)), vec3_make(0, base, 0)};
}

static contact_field bake_box(const affine_transform *transform) {
    const aabb bounds = aabb_transform(&UNIT_BOX.bounds, transform);
    contact_field field;
    assert_true(contact_field_make(&field, &bounds, &bounds));
    triangle_list triangles = {};
    solid_append_triangles(&UNIT_BOX, transform, 0, &triangles);
    contact_field_bake(&field, &triangles);
    mem_free(triangles.items);
    return field;
}

TEST(a_field_falls_linearly_with_the_distance_from_a_box) {
    rng_state rng = {.seed = 3};
    for (int i = 0; i < 30; i++) {
        const vec3s size =
            vec3_make(0.2 + 3 * rng_next_unit(&rng), 0.8 + rng_next_unit(&rng), 0.2 + rng_next_unit(&rng));
        const float yaw = (float)(TAU * rng_next_unit(&rng)), base = (float)(i % 3) * 0.2F - 0.2F;
        const affine_transform transform = make_box_transform(size, yaw, base);
        const contact_field field = bake_box(&transform);
        assert_near(field.base, MAX(base, 0.0F), 1e-6);
        for (int texel = 0; texel < field.width * field.height; texel++) {
            const int column = texel % field.width, row = texel / field.width;
            const float x = field.bounds.min.x + field.texel_size * (float)column,
                        z = field.bounds.min.z + field.texel_size * (float)row;
            const float outside_x = fabsf(x * cosf(yaw) + z * sinf(yaw)) - size.x / 2,
                        outside_z = fabsf(z * cosf(yaw) - x * sinf(yaw)) - size.z / 2;
            const float distance = hypotf(MAX(outside_x, 0.0F), MAX(outside_z, 0.0F));
            if (distance > 0) assert_near(field.values[texel], MAX(1 - distance / field.radius, 0.0F), 0.12);
        }
        mem_free(field.values);
    }
}

TEST(a_field_does_not_shade_the_top_of_its_own_slab) {
    const affine_transform transform = make_box_transform(vec3_make(1, 0.05, 1), 0, 0);
    const contact_field field = bake_box(&transform);
    assert_true(contact_field_may_shade(&field, &(aabb){{{0.5F, 0, 0}}, {{0.51F, 0, 0.01F}}}));
    assert_false(contact_field_may_shade(&field, &(aabb){{{0.49F, 0.05F, 0}}, {{0.5F, 0.05F, 0.01F}}}));
    mem_free(field.values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_falls_linearly_with_the_distance_from_a_box),
        cmocka_unit_test(a_field_does_not_shade_the_top_of_its_own_slab),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
