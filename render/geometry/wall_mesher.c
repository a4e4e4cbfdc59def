#include "render/geometry/wall_mesher.h"

#include "core/base/hash.h"
#include "core/frame/known_terrain.h"
#include "render/geometry/greedy_mesher.h"

/* Pixels by which a quad extends past its cells. Snapping would otherwise open cracks at T-junctions. */
static constexpr float OVERLAP_PIXELS = 0.03F;

typedef struct {
    const geometry_pass *pass;
    cell_rect cells;
    float overlap; /* Meters. */
} wall_chunk;

static void submit_quad(void *context, chunk_quad quad) {
    static const int triangles[2][3] = {{0, 1, 2}, {0, 2, 3}};
    const wall_chunk *chunk = context;
    const geometry_pass *pass = chunk->pass;
    const cell_rect cells = quad.cells;
    const int level = quad.level, face = quad.face;
    /* The vertices are relative to the chunk, which keeps the overlap from being lost to rounding. */
    const aabb box = aabb_make_from_cell_rect(cells, known_terrain_get_wall_height(pass->frame, level));
    const vec3s normal = greedy_mesher_get_normal(face);
    const vec3s margin = glms_vec3_scale(glms_vec3_sub(glms_vec3_one(), glms_vec3_abs(normal)), chunk->overlap);
    const aabb expanded = {glms_vec3_sub(box.min, margin), glms_vec3_add(box.max, margin)};
    vec3s vertices[4];
    for (int i = 0; i < COUNT_OF(vertices); i++) vertices[i] = greedy_mesher_get_vertex(&expanded, face, i);
    affine_transform transform = TRANSFORM_IDENTITY;
    transform.origin = vec3_make(chunk->cells.x, 0, chunk->cells.z);
    const vec3s to_viewer =
        frustum_compute_view_vector(pass->culler->view, glms_vec3_add(transform.origin, vertices[0]));
    /* Walls cast with their back faces, so that their lit faces, which cover much of an image, need no filtering. */
    const cull_mode culling = pass->kind == PASS_VISIBILITY ? CULL_BACK : CULL_FRONT;
    if ((glms_vec3_dot(normal, to_viewer) > 0) != (culling == CULL_BACK)) return;

    uint32_t id = draw_list_get_wall_top_id(level);
    if (face != QUAD_FACE_TOP && pass->draws)
        id = draw_list_get_wall_face_id(pass->draws, (grid_cell){chunk->cells.x + cells.x, chunk->cells.z + cells.z},
                                        face);
    triangle_culler_set_mesh(pass->culler, (vertex_stream){vertices, nullptr, sizeof *vertices, COUNT_OF(vertices)},
                             &transform);
    for (int i = 0; i < COUNT_OF(triangles); i++)
        if (triangle_culler_test(pass->culler, triangles[i], culling))
            triangle_culler_draw(pass->culler, triangles[i], id);
}

static void submit_chunk(void *context, cell_rect cells) {
    wall_chunk *chunk = context;
    const geometry_pass *pass = chunk->pass;
    const view_frustum *view = pass->culler->view;
    const aabb bounds = aabb_make_from_cell_rect(cells, pass->frame->terrain->wall_height);
    if (!frustum_intersects_aabb(view, &bounds)) return;
    const float max_w =
        view->is_orthographic ? 1 : frustum_compute_depth(view, aabb_get_support_vertex(&bounds, view->forward));
    chunk->cells = cells;
    chunk->overlap = OVERLAP_PIXELS * max_w / view->focal_length;
    greedy_mesher_visit_walls(pass->frame, cells, pass->includes_kit_walls, submit_quad, chunk);
}

void wall_mesher_submit(const geometry_pass *pass, cell_rect cells) {
    triangle_culler_set_discard(pass->culler, (raster_discard){.coverage = RASTER_FULL_COVERAGE});
    greedy_mesher_visit_chunks(cells, submit_chunk, &(wall_chunk){.pass = pass});
}

uint64_t wall_mesher_compute_hash(const frame_data *frame, cell_rect cells) {
    const cell_rect bordered = rect_expand(cells, 1);
    uint64_t hash = 0;
    for (int z = bordered.z; z < bordered.z + bordered.height; z++) {
        for (int x = bordered.x; x < bordered.x + bordered.width; x++) {
            const int level = known_terrain_get_builtin_wall_level(frame, (grid_cell){x, z});
            if (level > 0) hash += hash_add((uint64_t)(uint32_t)x << 32 | (uint32_t)z, (uint64_t)level);
        }
    }
    return hash == 0 ? 0 : hash_add_bytes(hash, &cells, sizeof cells);
}
