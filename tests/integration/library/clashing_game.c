/* A game that uses both libfogsim and clashing_engine.c. With WITH_SCENARIO, it also loads the scenario in argv[1]. */
#include "clashing_engine.h"

#include <fogsim/fogsim.h>
#include <stdio.h>

int main([[maybe_unused]] int argc, [[maybe_unused]] char **argv) {
    static_assert(MIN == 7);
    const uint8_t walls[7 * 3] = {};
    const fogsim_fog_params params = fogsim_fog_get_default_params();
    fogsim_fog *fog = fogsim_fog_create(&(fogsim_map){{0, 0, 7, 3}, walls}, nullptr, &params, nullptr);
    fogsim_fog_step(fog, &(fogsim_viewer){.position = {3, 1}, .radius = 10}, 1, 1, nullptr);
    printf("%d visible; engine %d%d%d%d\n", fogsim_fog_get_counts(fog).visible, ray_locate(), raycast_make_coordinate(),
           mem_alloc(), fog_step());
    fogsim_fog_destroy(fog);
#ifdef WITH_SCENARIO
    fogsim_error error;
    fogsim_scenario *scenario = fogsim_scenario_load(&(fogsim_scenario_source){.path = argv[1]}, &error);
    puts(scenario ? "loaded" : error.message);
    fogsim_scenario_destroy(scenario);
#endif
    return 0;
}
