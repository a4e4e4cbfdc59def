/* Triangulates the faces of a model, which may be concave, not planar, or joined to their holes by bridge edges. */
#pragma once

#include "core/fracture/triangulator.h"

/* The time for a concave face can be quadratic in its vertex count. */
constexpr int MAX_CONCAVE_FACE_VERTICES = 10'000;

/* A zeroed one is valid. */
typedef struct {
    VEC(vec3d) positions; /* The input: the face's vertices in order. */
    VEC(int) edge_vertices;
    sweep_triangulator sweep; /* The output is `sweep.triangles`, which index `positions` and keep their winding. */
} face_triangulator;

/* Returns false if the face is concave and over MAX_CONCAVE_FACE_VERTICES. */
[[nodiscard]] bool face_triangulator_run(face_triangulator *triangulator);
void face_triangulator_free(face_triangulator *triangulator);
