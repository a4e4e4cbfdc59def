/* Packs the accumulated geometry of a piece into one allocation. */
#include "core/fracture/piece_builder.h"

#include <string.h>

/* Returns the centroid relative to the site. */
static vec3d compute_centroid(const piece_builder *builder) {
    return builder->volume_times_six > 0 ? vec3d_scale(builder->moment, 0.25 / builder->volume_times_six) : (vec3d){};
}

/* The four arrays share one block. */
shatter_piece piece_builder_allocate_piece(const piece_builder *builder, vec3d site) {
    shatter_piece piece = {.site = site,
                           .centroid = vec3d_add(site, compute_centroid(builder)),
                           .volume = MAX(builder->volume_times_six, 0) / 6,
                           .vertex_count = builder->vertices.count,
                           .face_count = builder->faces.count,
                           .index_count = builder->indices.count};
    const int byte_count = piece.vertex_count * (int)sizeof(vec3s) + piece.face_count * (int)sizeof(scene_face) +
                           (piece.index_count + piece.face_count) * (int)sizeof(int);
    piece.vertices = mem_realloc(nullptr, (size_t)byte_count, 1); /* Zeroing the block would not be incremental. */
    piece.faces = (scene_face *)(piece.vertices + piece.vertex_count);
    piece.indices = (int *)(piece.faces + piece.face_count);
    piece.neighbor_sites = piece.indices + piece.index_count;
    return piece;
}

static void copy_elements(void *destination, const void *source, size_t size, int first, int end) {
    if (first < end)
        memcpy((char *)destination + (size_t)first * size, (const char *)source + (size_t)first * size,
               (size_t)(end - first) * size);
}

void piece_builder_copy_range(shatter_piece *piece, const piece_builder *builder, int first, int end) {
    copy_elements(piece->faces, builder->faces.items, sizeof(scene_face), first, MIN(end, piece->face_count));
    copy_elements(piece->indices, builder->indices.items, sizeof(int), first, MIN(end, piece->index_count));
    copy_elements(piece->neighbor_sites, builder->neighbor_sites.items, sizeof(int), first,
                  MIN(end, piece->face_count));
    const vec3d centroid = compute_centroid(builder);
    double max_squared_radius = 0;
    for (int i = first, last = MIN(end, piece->vertex_count); i < last; i++) {
        const vec3d vertex = vec3d_sub(builder->vertices.items[i], centroid);
        const double squared_radius = vec3d_length_squared(vertex);
        piece->vertices[i] = vec3d_to_vec3s(vertex);
        max_squared_radius = MAX(max_squared_radius, squared_radius);
    }
    piece->radius = MAX(piece->radius, sqrt(max_squared_radius));
}

void piece_builder_free(piece_builder *builder) {
    mem_free(builder->vertex_map.items);
    mem_free(builder->indices.items);
    mem_free(builder->vertices.items);
    mem_free(builder->faces.items);
    mem_free(builder->neighbor_sites.items);
}
