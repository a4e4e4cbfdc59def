/* Usage: example_scenario SCENARIO [PATH=VALUE...]
 * Simulates a scenario and prints the snapshot of every frame, as `fogsim inspect` does. */
#include <fogsim/fogsim.h>

#include <locale.h>
#include <stdio.h>

int main(int argc, char **argv) {
    if (argc < 2) return 2;
    setlocale(LC_ALL, ""); /* The library reads and writes JSON correctly in any locale. */

    const fogsim_scenario_source source = {argv[1], NULL, (const char *const *)&argv[2], argc - 2};
    fogsim_error error;
    fogsim_scenario *scenario = fogsim_scenario_load(&source, &error);
    if (!scenario) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }

    const fogsim_scenario_info info = fogsim_scenario_get_info(scenario);
    fogsim_sim *sim = fogsim_sim_create(scenario, NULL);
    for (int frame = 1; frame <= info.frame_count; frame++) {
        fogsim_sim_step(sim, info.dt, NULL);
        puts(fogsim_sim_read_snapshot(sim, false, NULL));
    }
    fogsim_sim_destroy(sim);
    fogsim_scenario_destroy(scenario);
    return 0;
}
