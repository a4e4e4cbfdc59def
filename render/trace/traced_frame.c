#include "render/trace/traced_frame.h"

#include <stdatomic.h>
#include <string.h>

static void free_geometry(geometry_buffer *geometry) {
    mem_free(geometry->depths);
    mem_free(geometry->face_normals);
    mem_free(geometry->normals);
    mem_free(geometry->reflector_depths);
    mem_free(geometry->reflector_xy);
    mem_free(geometry->reflector_z);
}

/* Returns `count` zeroed elements of 32 bits. */
static void *create_plane(int count) {
    const size_t size = (size_t)count * sizeof(uint32_t);
    return memset(mem_alloc_huge_pages(size), 0, size);
}

void traced_frame_begin(traced_frame *frame, view_frustum view, pixel_rect tiles) {
    geometry_buffer *geometry = &frame->geometry;
    const int count = tiles.width * tiles.height;
    frame->view = view;
    mem_free(frame->row_owners);
    frame->row_owners = MEM_NEW(typeof(*frame->row_owners), tiles.height / TRACE_BLOCK_SIZE);
    if (tiles.width == geometry->width && tiles.height == geometry->height) {
        memset(geometry->depths, 0, (size_t)count * sizeof *geometry->depths);
        return;
    }
    free_geometry(geometry);
    *geometry = (geometry_buffer){tiles.width,         tiles.height,        create_plane(count), create_plane(count),
                                  create_plane(count), create_plane(count), create_plane(count), create_plane(count)};
}

bool traced_frame_claim_row(const traced_frame *frame, int y, const void *owner) {
    const void *current_owner = nullptr;
    return atomic_compare_exchange_strong(&frame->row_owners[y / TRACE_BLOCK_SIZE], &current_owner, owner) ||
           current_owner == owner;
}

void traced_frame_free(traced_frame *frame) {
    free_geometry(&frame->geometry);
    mem_free(frame->row_owners);
    mem_free(frame->tracer.lights.items);
    mem_free(frame->visibility_maps.items);
}
