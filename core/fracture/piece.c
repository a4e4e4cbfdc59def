/* Reference counting of piece lists. */
#include "core/fracture/piece.h"

void piece_free(shatter_piece *piece) {
    mem_free(piece->vertices); /* This block also contains the faces, the indices and the neighbor sites. */
    mem_free(piece->bvh.nodes);
}

piece_list piece_list_create(int site_count) {
    const piece_list pieces = {MEM_NEW(shatter_piece, site_count), site_count, site_count, MEM_NEW(_Atomic int, 1),
                               nullptr};
    *pieces.reference_count = 1;
    return pieces;
}

piece_list piece_list_extend(piece_list prefix, const shatter_piece *items, int count) {
    piece_list pieces = piece_list_create(prefix.count + count);
    for (int i = 0; i < pieces.count; i++)
        pieces.items[i] = i < prefix.count ? prefix.items[i] : items[i - prefix.count];
    pieces.site_count = prefix.site_count;
    pieces.prefix = MEM_NEW(piece_list, 1);
    *pieces.prefix = piece_list_retain(prefix);
    return pieces;
}

piece_list piece_list_retain(piece_list pieces) {
    if (pieces.reference_count) *pieces.reference_count += 1;
    return pieces;
}

void piece_list_release(piece_list *pieces) {
    if (!pieces->reference_count) return;
    const int remaining_count = --*pieces->reference_count;
    if (remaining_count == 0) {
        const int shared_count = pieces->prefix ? pieces->prefix->count : 0;
        for (int i = shared_count; i < pieces->count; i++) piece_free(&pieces->items[i]);
        if (pieces->prefix) piece_list_release(pieces->prefix);
        mem_free(pieces->prefix);
        mem_free(pieces->items);
        mem_free((void *)pieces->reference_count);
    }
    *pieces = (piece_list){};
}
