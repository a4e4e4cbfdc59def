/* Records when each block of an array was last written, so that a copy of the array can be updated incrementally. */
#pragma once

#include "core/base/memory.h"

#include <stdint.h>

constexpr int CHANGE_TRACKER_BLOCK_LENGTH = 1024; /* In elements. */

/* A zeroed tracker has no blocks. */
typedef struct {
    uint64_t version;         /* The number of writes so far. */
    uint64_t *block_versions; /* For each block, `version` after its latest write; 0 if it has its initial contents. */
    int block_count;
} change_tracker;

static inline change_tracker change_tracker_create(int element_count) {
    const int block_count = (element_count + CHANGE_TRACKER_BLOCK_LENGTH - 1) / CHANGE_TRACKER_BLOCK_LENGTH;
    return (change_tracker){0, MEM_NEW(uint64_t, block_count), block_count};
}

static inline change_tracker change_tracker_clone(const change_tracker *tracker) {
    return (change_tracker){tracker->version, MEM_COPY(tracker->block_versions, tracker->block_count),
                            tracker->block_count};
}

static inline void change_tracker_free(change_tracker *tracker) {
    mem_free(tracker->block_versions);
}

/* Records a write to the element at `index`. */
static inline void change_tracker_record_write(change_tracker *tracker, int index) {
    tracker->version++;
    tracker->block_versions[(unsigned)index / CHANGE_TRACKER_BLOCK_LENGTH] = tracker->version;
}
