/* An atomic count of the live handles. */
#include "core/api/handle.h"

#include "core/base/memory.h"

static _Atomic int handle_count;

void *api_allocate_handle(size_t size) {
    handle_count++;
    return mem_alloc(1, size);
}

void api_free_handle(void *handle) {
    mem_free(handle);
    handle_count--;
}

int api_count_handles(void) {
    return handle_count;
}
