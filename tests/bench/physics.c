/* Times the rigid-body engine on piles of debris that grow tenfold. `make bench` runs it. */
#include "tests/bench/cpu_time.h"
#include "tests/core/physics/physics_fixture.h"

#include <stdio.h>
#include <sys/resource.h>

static void bench_pile(int body_count) {
    constexpr int LAYER_COUNT = 4;
    constexpr int MAX_STEP_COUNT = 600;
    constexpr int SLEEPING_STEP_COUNT = 1000;
    physics_world *world = create_world();
    const double setup_start = get_cpu_seconds();
    add_debris(world, 1, (vec3d){}, (int)ceil(sqrt((double)body_count / LAYER_COUNT)), body_count, nullptr);
    const double awake_start = get_cpu_seconds();
    int step_count = 0;
    for (; step_count < MAX_STEP_COUNT && count_awake_bodies(world) > 0; step_count++)
        physics_world_step(world, TIME_STEP);
    const double sleep_start = get_cpu_seconds();
    for (int i = 0; i < SLEEPING_STEP_COUNT; i++) physics_world_step(world, TIME_STEP);
    const double sleeping_step_time = (get_cpu_seconds() - sleep_start) / SLEEPING_STEP_COUNT;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%d rigid bodies: %.1f us each to create, and %.0f us each over %d steps until %d are awake; then %.2f us a "
           "step; peak %ld MB\n",
           body_count, (awake_start - setup_start) / body_count * 1e6, (sleep_start - awake_start) / body_count * 1e6,
           step_count, count_awake_bodies(world), sleeping_step_time * 1e6, usage.ru_maxrss / 1024);
    physics_world_free(world);
}

/* The optional argument is the greatest number of bodies. */
int main(int argc, char **argv) {
    const long max_body_count = argc > 1 ? strtol(argv[1], nullptr, 10) : 20000;
    for (int body_count = 200; body_count <= max_body_count; body_count *= 10) bench_pile(body_count);
    return 0;
}
