/* Fuzz target for mesh repair and fracture. Each byte of the input is a vertex, and each three are a triangle. */
#include "core/fracture/piece_adjacency.h"
#include "core/fracture/voronoi_fracture.h"
#include "tests/core/fracture/site_fixture.h"
#include "tests/fuzz/harness.h"

static constexpr int MAX_VERTEX_COUNT = 300;
static constexpr int SITE_COUNT = 4;

/* Six bits select a point of a 4 x 4 x 4 grid, so that many triangles share edges and planes. The other two select a
 * displacement near one of the repair's tolerances. */
static vec3s decode_vertex(uint8_t byte) {
    static const double displacements[] = {0, 2e-5, 1e-3, 0.3};
    const vec3d direction = {hash_get_random_unit(byte, 0), hash_get_random_unit(byte, 1),
                             hash_get_random_unit(byte, 2)};
    return vec3d_to_vec3s(
        vec3d_add_scaled((vec3d){byte & 3, byte >> 2 & 3, byte >> 4 & 3}, direction, displacements[byte >> 6]));
}

/* The sum of an antisymmetric function of the directed edges is 0 if each has a reverse. */
static bool is_closed(const shatter_piece *piece) {
    uint64_t sum = 0;
    for (int i = 0; i < piece->face_count; i++) {
        const int *indices = &piece->indices[piece->faces[i].first], count = piece->faces[i].count;
        for (int k = 0; k < count; k++) {
            const uint64_t from = (uint64_t)indices[k], to = (uint64_t)indices[(k + 1) % count];
            sum += hash_add(from, to) - hash_add(to, from);
        }
    }
    return sum == 0;
}

static void check_fracture(const shatter_solid *solid, bool breaks_again) {
    const site_distribution distribution = make_chunk_distribution(solid, 1, (vec3d){1, 0, 0}, SITE_COUNT);
    piece_list pieces = voronoi_fracture_finish(voronoi_fracture_create_from_distribution(&distribution, SITE_COUNT));
    fuzz_assert(pieces.count <= voronoi_fracture_get_max_piece_count(solid, SITE_COUNT), "a bounded piece count", "");
    for (int i = 0; i < pieces.count; i++)
        fuzz_assert(is_closed(&pieces.items[i]) && isfinite(pieces.items[i].radius), "a closed, finite piece", "");
    mem_free(piece_adjacency_find_links(pieces).items);
    shatter_solid piece_solid;
    if (breaks_again && solid_build_from_piece(&piece_solid, &pieces.items[0]) != SOLID_DEGENERATE) {
        check_fracture(&piece_solid, false);
        solid_free(&piece_solid);
    }
    piece_list_release(&pieces);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const int vertex_count = (int)MIN(size, MAX_VERTEX_COUNT);
    scene_vertex vertices[MAX_VERTEX_COUNT] = {};
    int indices[MAX_VERTEX_COUNT];
    for (int i = 0; i < vertex_count; i++) {
        vertices[i].position = decode_vertex(data[i]);
        indices[i] = i;
    }
    const scene_mesh mesh = {vertices, indices, vertex_count, .triangle_count = vertex_count / 3};
    const double thickness = vertex_count % 3 == 2 ? 0.1 : 0;
    shatter_solid solid;
    if (solid_build_from_mesh(&solid, editable_mesh_create(&mesh), thickness, &TRANSFORM_IDENTITY) == SOLID_DEGENERATE)
        return 0;
    check_fracture(&solid, true);
    solid_free(&solid);
    return 0;
}
