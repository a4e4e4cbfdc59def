#include "cli/export/terrain_exporter.h"

#include "core/base/string_buffer.h"
#include "core/frame/known_terrain.h"
#include "render/geometry/greedy_mesher.h"

/* A map has a node for each square of this many cells on a side, which bounds the size of a mesh. */
static constexpr int NODE_CELL_COUNT = 16 * CELL_CHUNK_SIZE;
/* Meters by which the square that stands for an infinite ground extends past what the camera frames. */
static constexpr int GROUND_MARGIN = 200;

typedef struct {
    geometry_exporter *geometry;
    const frame_data *frame;
    grid_cell chunk_origin;
} terrain_context;

typedef void (*chunk_mesher)(terrain_context *context, cell_rect cells);

static void add_quad(const terrain_context *context, chunk_quad quad, float height, const material_request *request) {
    quad.cells.x += context->chunk_origin.x;
    quad.cells.z += context->chunk_origin.z;
    const aabb box = aabb_make_from_cell_rect(quad.cells, height);
    const vec3s normal = greedy_mesher_get_normal(quad.face);
    export_vertex vertices[4];
    for (int i = 0; i < COUNT_OF(vertices); i++) {
        const vec3s position = greedy_mesher_get_vertex(&box, quad.face, i);
        const terrain_mapping mapping = builtin_materials_map_terrain(context->frame->terrain, position, normal);
        vertices[i] = (export_vertex){position, normal, mapping.uv, .color = glms_vec3_broadcast(mapping.tint)};
    }
    const exported_material material = material_exporter_add_material(&context->geometry->materials, request);
    mesh_assembler *assembler = &context->geometry->assembler;
    mesh_assembler_add_triangle(assembler, &material, vertices);
    mesh_assembler_add_triangle(assembler, &material, (export_vertex[]){vertices[0], vertices[2], vertices[3]});
}

/* The level of `quad` is a scene_ground. */
static void add_ground_quad(void *context, chunk_quad quad) {
    static const char *const names[GROUND_COUNT] = {[GROUND_DEFAULT] = "ground", [GROUND_FLAGSTONE] = "flagstone",
                                                    [GROUND_COBBLE] = "cobble",  [GROUND_PLANKS] = "planks",
                                                    [GROUND_GRASS] = "grass",    [GROUND_DIRT] = "dirt",
                                                    [GROUND_SAND] = "sand"};
    const scene_terrain *terrain = ((const terrain_context *)context)->frame->terrain;
    const material_request request = {
        names[quad.level], builtin_materials_get_ground(terrain, (scene_ground)quad.level), .is_terrain = true};
    add_quad(context, quad, 0, &request);
}

static void add_wall_quad(void *context, chunk_quad quad) {
    const scene_terrain *terrain = ((const terrain_context *)context)->frame->terrain;
    const bool is_top = quad.face == QUAD_FACE_TOP;
    const material_request request = {is_top ? "wall_top" : "wall_side", builtin_materials_get_wall(terrain, is_top),
                                      .is_terrain = true};
    add_quad(context, quad, terrain->wall_height, &request);
}

static void add_ground_chunk(terrain_context *context, cell_rect cells) {
    cell_chunk chunk = {.cells = cells};
    for (int z = 0; z < cells.height; z++)
        for (int x = 0; x < cells.width; x++)
            chunk.levels[z + 1][x + 1] =
                (uint8_t)known_terrain_get_ground(context->frame, (grid_cell){cells.x + x, cells.z + z});
    greedy_mesher_visit_tops(&chunk, add_ground_quad, context);
}

static void add_wall_chunk(terrain_context *context, cell_rect cells) {
    greedy_mesher_visit_walls(context->frame, cells, false, add_wall_quad, context);
}

static int count_squares(int length, int square_size) {
    return (length + square_size - 1) / square_size;
}

/* Returns the number of squares of `size` cells that cover `cells`. */
static int count_tiles(cell_rect cells, int size) {
    return count_squares(cells.width, size) * count_squares(cells.height, size);
}

/* Returns the part of `cells` in the square `index`, in row-major order. */
static cell_rect get_tile(cell_rect cells, int size, int index) {
    const int column_count = count_squares(cells.width, size);
    const cell_rect square = {cells.x + index % column_count * size, cells.z + index / column_count * size, size, size};
    return rect_intersect(square, cells);
}

static void finish_node(geometry_exporter *geometry, node_tree *tree, const char *name) {
    const int mesh_index = mesh_assembler_finish_mesh(&geometry->assembler, name);
    if (mesh_index >= 0) node_tree_add_node(tree, NODE_NO_PARENT, name, mesh_index);
}

static bool add_map_nodes(terrain_context *context, node_tree *tree, chunk_mesher add_chunk, const char *name,
                          error_info *error) {
    const cell_rect bounds = context->frame->terrain->map.bounds;
    const int node_count = count_tiles(bounds, NODE_CELL_COUNT);
    for (int i = 0; i < node_count; i++) {
        const cell_rect node_cells = get_tile(bounds, NODE_CELL_COUNT, i);
        for (int j = 0; j < count_tiles(node_cells, CELL_CHUNK_SIZE); j++) {
            const cell_rect chunk_cells = get_tile(node_cells, CELL_CHUNK_SIZE, j);
            context->chunk_origin = (grid_cell){chunk_cells.x, chunk_cells.z};
            add_chunk(context, chunk_cells);
        }
        finish_node(context->geometry, tree, geometry_exporter_format_name(name, i, node_count).text);
        if (!glb_writer_check_size(tree->glb, 0, error)) return false;
    }
    return true;
}

bool terrain_exporter_add_nodes(geometry_exporter *geometry, node_tree *tree, const frame_data *frame,
                                error_info *error) {
    terrain_context context = {.geometry = geometry, .frame = frame};
    if (frame->terrain->has_map)
        return add_map_nodes(&context, tree, add_ground_chunk, "ground", error) &&
               add_map_nodes(&context, tree, add_wall_chunk, "walls", error);
    if (frame->terrain->ground == GROUND_NONE) return true;
    const cell_rect cells = rect_expand(aabb_get_cell_rect(&frame->camera.focus_bounds), GROUND_MARGIN);
    add_ground_quad(&context, (chunk_quad){cells, (int)frame->terrain->ground, QUAD_FACE_TOP});
    finish_node(geometry, tree, "ground");
    return true;
}
