/* Rigs that tests define in code. */
#pragma once

#include "core/animation/skinning.h"
#include "tests/support/testing.h"

static inline rig_node make_node(int parent, double x, double y, double z) {
    rig_node node = {"", parent, TRANSFORM_IDENTITY, vec3_make(x, y, z), {{1, 1, 1}}, .rotation = {0, 0, 0, 1}};
    node.transform.origin = node.translation;
    return node;
}

#define assert_vector_near(actual, expected_x, expected_y, expected_z) \
    do { \
        const vec3s vector_ = (actual); \
        assert_near(vector_.x, expected_x, 1e-5); \
        assert_near(vector_.y, expected_y, 1e-5); \
        assert_near(vector_.z, expected_z, 1e-5); \
    } while (0)
