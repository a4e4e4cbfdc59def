/* Checkpoints are spaced by CPU time, so they are dense where steps are slow. When they reach their limit in number
 * or in memory, every second one is removed and the interval doubles. */
#include "cli/preview/sim_history.h"

#include "cli/platform/system_info.h"

#include <malloc.h>

static constexpr double MIN_CHECKPOINT_INTERVAL = 0.005; /* CPU seconds. */
static constexpr double MAX_CLONE_TIME_FRACTION = 0.1;
static constexpr double MAX_CHECKPOINT_BYTES = 512 << 20;
static constexpr int FRAMES_PER_CLOCK_READ = 8;

static double get_allocated_bytes(void) {
    const struct mallinfo2 usage = mallinfo2();
    return (double)(usage.uordblks + usage.hblkhd);
}

/* Retains the last checkpoint, and every second one before it. */
static void decimate_checkpoints(sim_history *history) {
    int retained_count = 0;
    for (int i = 0; i < history->checkpoint_count; i++) {
        if ((history->checkpoint_count - i) % 2 == 0) {
            sim_destroy(history->checkpoints[i]);
            continue;
        }
        history->checkpoints[retained_count] = history->checkpoints[i];
        retained_count++;
    }
    history->checkpoint_count = retained_count;
    history->checkpoint_interval *= 2;
}

static void add_checkpoint(sim_history *history) {
    const double start_bytes = get_allocated_bytes(), start_time = system_info_get_thread_cpu_time();
    history->checkpoints[history->checkpoint_count] = sim_clone(history->sim);
    history->checkpoint_count++;
    const double clone_time = system_info_get_thread_cpu_time() - start_time;
    const double estimated_bytes = (get_allocated_bytes() - start_bytes) * history->checkpoint_count;
    history->checkpoint_interval = MAX(history->checkpoint_interval, clone_time / MAX_CLONE_TIME_FRACTION);
    history->time_since_checkpoint = 0;
    if (history->checkpoint_count == SIM_HISTORY_MAX_CHECKPOINTS || estimated_bytes > MAX_CHECKPOINT_BYTES)
        decimate_checkpoints(history);
}

/* Returns true if it replaced `history->sim` with a state from which `frame` is reached sooner. */
static bool restore_checkpoint(sim_history *history, const loaded_scenario *scenario, int frame) {
    const sim_state *checkpoint = nullptr;
    for (int i = 0; i < history->checkpoint_count && history->checkpoints[i]->frame <= frame; i++)
        checkpoint = history->checkpoints[i];
    const bool can_advance = history->sim && history->sim->frame <= frame;
    if (can_advance && (!checkpoint || checkpoint->frame <= history->sim->frame)) return false;
    sim_destroy(history->sim);
    history->sim = checkpoint ? sim_clone(checkpoint) : sim_create(scenario);
    return true;
}

bool sim_history_seek_frame(sim_history *history, const loaded_scenario *scenario, const frame_timeline *timeline,
                            int frame) {
    history->checkpoint_interval = MAX(history->checkpoint_interval, MIN_CHECKPOINT_INTERVAL);
    double start_time = system_info_get_thread_cpu_time();
    const bool is_replaced = restore_checkpoint(history, scenario, frame);
    timeline_seek_frame(timeline, history->sim, MIN(frame, history->furthest_frame));
    /* The cost of sim_create counts toward the first checkpoint. Repeated frames count toward none. */
    if (history->furthest_frame > 0) start_time = system_info_get_thread_cpu_time();
    while (history->sim->frame < frame) {
        history->furthest_frame = MIN(frame, history->furthest_frame + FRAMES_PER_CLOCK_READ);
        timeline_seek_frame(timeline, history->sim, history->furthest_frame);
        history->time_since_checkpoint += system_info_get_thread_cpu_time() - start_time;
        if (history->time_since_checkpoint >= history->checkpoint_interval) add_checkpoint(history);
        start_time = system_info_get_thread_cpu_time();
    }
    return is_replaced;
}

void sim_history_clear(sim_history *history) {
    sim_destroy(history->sim);
    for (int i = 0; i < history->checkpoint_count; i++) sim_destroy(history->checkpoints[i]);
    *history = (sim_history){};
}
