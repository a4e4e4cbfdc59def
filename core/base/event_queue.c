/* A binary min-heap of events, ordered by due time and then by index. */
#include "core/base/event_queue.h"

#include "core/base/binary_heap.h"
#include "core/base/time_step.h"

static bool is_earlier([[maybe_unused]] const void *context, const void *first_item, const void *second_item) {
    const event_queue_entry *first = first_item, *second = second_item;
    return first->due_time != second->due_time ? first->due_time < second->due_time : first->index < second->index;
}

static const heap_order due_time_order = {sizeof(event_queue_entry), is_earlier, nullptr};

static void insert_entry(event_queue *queue, event_queue_entry entry) {
    const int index = VEC_PUSH(*queue, entry);
    heap_insert_item(queue->items, index, &entry, due_time_order);
}

void event_queue_push(event_queue *queue, int index, double start_time, double period) {
    insert_entry(queue, (event_queue_entry){.index = index,
                                            .start_time = start_time,
                                            .period = period,
                                            .due_time = scalar_round_decimal(start_time)});
}

bool event_queue_pop_due(event_queue *queue, double now, int *index) {
    if (queue->count == 0 || !time_step_is_due(now, queue->items[0].due_time)) return false;
    event_queue_entry entry = queue->items[0];
    heap_remove_min(queue->items, &queue->count, due_time_order);
    *index = entry.index;
    if (entry.period > 0) {
        entry.repeat_count++;
        entry.due_time = scalar_round_decimal(entry.start_time + entry.repeat_count * entry.period);
        insert_entry(queue, entry);
    }
    return true;
}
