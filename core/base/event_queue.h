/* A priority queue of one-shot and periodic events. Times are in seconds. */
#pragma once

#include "core/base/memory.h"

typedef struct {
    int index;                 /* The caller's identifier, which also breaks ties. */
    int repeat_count;          /* The number of past occurrences. */
    double start_time, period; /* `period` is 0 for a one-shot event. */
    double due_time;
} event_queue_entry;

/* A binary min-heap. A zeroed one is empty; release it with mem_free(queue.items). */
typedef VEC(event_queue_entry) event_queue;

void event_queue_push(event_queue *queue, int index, double start_time, double period);
/* Removes the earliest event and stores its `index`, if it is due at `now`. A periodic event is rescheduled. */
bool event_queue_pop_due(event_queue *queue, double now, int *index);
