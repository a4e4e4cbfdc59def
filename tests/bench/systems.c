/* Microbenchmarks of fog, fracture and rendering for docs/performance.md. `make bench` runs them. */
#include "cli/jobs/render_session.h"
#include "cli/platform/malloc_config.h"
#include "tests/bench/cpu_time.h"
#include "tests/support/testing.h"

static constexpr int REPEAT_COUNT = 5;

/* Loads a square maze in which the rooms and the hero's path do not depend on `map_size`. */
static loaded_scenario *load_maze(int map_size, const char *mode, int observer_count) {
    char *json = nullptr;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    fprintf(stream, "{'hero': {'path': [[28, 28], [36, 36]], 'loop': true}, 'fog': {'mode': '%s'}, 'observers': [",
            mode);
    for (int i = 0; i < observer_count; i++)
        fprintf(stream, "%s{'path': [[%d, %d], [%d, %d]], 'loop': true}", i ? "," : "", 28 + i % 10 * 24,
                28 + i / 10 * 24, 36 + i % 10 * 24, 36 + i / 10 * 24);
    fputs("], 'map': {'rooms': [[25, 25, 7, 7], [33, 33, 7, 7]], 'rows': [", stream);
    for (int z = 0; z < map_size; z++) {
        fputs(z ? ",'" : "'", stream);
        for (int x = 0; x < map_size; x++)
            fputc((x % 8 == 0 && z % 8 != 4) || (z % 8 == 0 && x % 8 != 4) ? '#' : '.', stream);
        fputc('\'', stream);
    }
    fputs("]}}", stream);
    fclose(stream);
    loaded_scenario *scenario = load_scenario(json);
    free(json);
    return scenario;
}

/* Returns the minimum time of one step and its fog hash, in microseconds. */
static double time_steps(const loaded_scenario *scenario) {
    constexpr int STEP_COUNT = 2000;
    double min_time = INFINITY;
    sim_state *sim = sim_create(scenario);
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        const double start_time = get_cpu_seconds();
        for (int i = 0; i < STEP_COUNT; i++) {
            advance_simulation(sim, 1);
            const volatile uint64_t hash = fog_of_war_compute_hash(sim->fog_of_war);
            (void)hash;
        }
        min_time = fmin(min_time, (get_cpu_seconds() - start_time) / STEP_COUNT * 1e6);
    }
    sim_destroy(sim);
    return min_time;
}

/* Returns the minimum time to render one frame at 1280 x 720, in milliseconds. */
static double time_frames(render_session *session, const loaded_scenario *scenario) {
    constexpr int FRAME_COUNT = 10;
    double min_time = INFINITY;
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        render_session_seek_frame(session, scenario, &(frame_timeline){.dt = 1.0 / 60}, 1);
        const double start_time = get_cpu_seconds();
        for (int i = 1; i <= FRAME_COUNT; i++) {
            render_session_seek_frame(session, scenario, &(frame_timeline){.dt = 1.0 / 60}, 40 * i);
            render_session_draw_layer(session, LAYER_COLOR, scenario->spec.size, &(error_info){});
        }
        min_time = fmin(min_time, (get_cpu_seconds() - start_time) / FRAME_COUNT * 1e3);
    }
    render_session_release_scenario(session);
    return min_time;
}

static void bench_map_size(render_session *session, const char *mode) {
    loaded_scenario *small = load_maze(64, mode, 0), *large = load_maze(4096, mode, 0);
    const double step_times[2] = {time_steps(small), time_steps(large)};
    const double frame_times[2] = {time_frames(session, small), time_frames(session, large)};
    printf("%-5s fog, 64 and 4096 square: step %.2f and %.2f us (%.2fx); frame %.1f and %.1f ms (%.2fx)\n", mode,
           step_times[0], step_times[1], step_times[1] / step_times[0], frame_times[0], frame_times[1],
           frame_times[1] / frame_times[0]);
    scenario_free(small);
    scenario_free(large);
}

static void bench_observers(void) {
    loaded_scenario *one_viewer = load_maze(288, "grid", 0), *hundred_viewers = load_maze(288, "grid", 99);
    const double times[2] = {time_steps(one_viewer), time_steps(hundred_viewers)};
    printf("1 and 100 viewers: step %.2f and %.0f us (%.0fx)\n", times[0], times[1], times[1] / times[0]);
    scenario_free(one_viewer);
    scenario_free(hundred_viewers);
}

/* Returns a "prefabs" JSON member with one concave shape, "ring", which has 20,000 triangles. */
static const char *make_ring_prefab(void) {
    constexpr int POINT_COUNT = 100;
    static char json[4096];
    int size =
        snprintf(json, sizeof json,
                 "'prefabs': {'ring': {'breakable': true, 'parts': [{'shape': 'lathe', 'sides': 100, 'profile': [");
    for (int i = 0; i <= POINT_COUNT; i++)
        size +=
            snprintf(json + size, sizeof json - (size_t)size, "[%.5f, %.5f]%s", 1 + 0.4 * cos(TAU * i / POINT_COUNT),
                     0.4 + 0.4 * sin(TAU * i / POINT_COUNT), i < POINT_COUNT ? "," : "]}]}}");
    return json;
}

static void bench_fracture(const char *shape, int piece_count) {
    char json[8192];
    snprintf(json, sizeof json, "{%s, 'objects': [{'shape': '%s', 'pieces': %d}]}", make_ring_prefab(), shape,
             piece_count);
    loaded_scenario *scenario = load_scenario(json);
    double min_time = INFINITY;
    for (int repeat = 0; repeat < 4 * REPEAT_COUNT; repeat++) {
        const double start_time = get_cpu_seconds();
        sim_destroy(sim_create(scenario));
        min_time = fmin(min_time, get_cpu_seconds() - start_time);
    }
    printf("fracturing a %s into %d: %.2f ms (%.1f us per piece)\n", shape, piece_count, min_time * 1e3,
           min_time / piece_count * 1e6);
    scenario_free(scenario);
}

/* Prints the slowest step of an incremental refracture. Each step's time is its minimum over the repeats, which removes
 * scheduling noise. */
static void bench_refracture(const char *first_shape, int old_piece_count, int new_piece_count) {
    constexpr int STEP_COUNT = 1000;
    char json[8192];
    snprintf(json, sizeof json,
             "{%s, 'objects': [{'shape': '%s'}, {'shape': 'crate'}, {'shape': 'pillar'}], 'shatter': {'pieces': %d},"
             " 'events': [{'at': 0, 'set': {'shatter.pieces': %d}}]}",
             make_ring_prefab(), first_shape, old_piece_count, new_piece_count);
    double min_time[STEP_COUNT] = {}, max_time = 0;
    int step_count = 0;
    for (int repeat = 0; repeat < REPEAT_COUNT; repeat++) {
        sim_state *sim = run_simulation(json, 0);
        for (step_count = 0;
             step_count < STEP_COUNT && (step_count == 0 || shatter_count_pending_pieces(sim->shatter) > 0);
             step_count++) {
            const double start_time = get_cpu_seconds();
            advance_simulation(sim, 1);
            min_time[step_count] = fmin(repeat ? min_time[step_count] : INFINITY, get_cpu_seconds() - start_time);
        }
        free_simulation(sim);
    }
    for (int i = 0; i < step_count; i++) max_time = fmax(max_time, min_time[i]);
    printf("refracturing a %s, a crate and a pillar from %d to %d pieces: %d steps, maximum %.2f ms\n", first_shape,
           old_piece_count, new_piece_count, step_count, max_time * 1e3);
}

int main(void) {
    malloc_config_retain_freed_memory();
    for (int piece_count = 30; piece_count <= 3000; piece_count *= 10) bench_fracture("crate", piece_count);
    for (int piece_count = 30; piece_count <= 3000; piece_count *= 10) bench_fracture("pot", piece_count);
    for (int piece_count = 30; piece_count <= 3000; piece_count *= 10) bench_fracture("ring", piece_count);
    bench_refracture("ring", 12, 300);
    bench_refracture("pot", 12, 300);
    bench_refracture("pot", 12, 5000);
    bench_refracture("pot", 5000, 2);
    bench_observers();
    error_info error = {};
    render_session session = {.renderer = renderer_create(BACKEND_AUTO, 1, &error)};
    if (!session.renderer) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    bench_map_size(&session, "grid");
    bench_map_size(&session, "rooms");
    render_session_free(&session);
    return 0;
}
