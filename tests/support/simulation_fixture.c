/* Scenario and simulation fixtures for cmocka tests. */
#include "tests/support/simulation_fixture.h"

#include "tests/support/assertions.h"

char *requote_json(const char *json) {
    char *text = strdup(json);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) *quote = '"';
    return text;
}

loaded_scenario *try_load_scenario(const char *json, const char *const *overrides, error_info *error) {
    char *text = requote_json(json);
    scenario_source source = {"test.json", text, overrides, 0};
    while (overrides && overrides[source.override_count]) source.override_count++;
    loaded_scenario *scenario = scenario_load(&source, error);
    free(text);
    return scenario;
}

loaded_scenario *load_scenario(const char *json) {
    error_info error = {};
    loaded_scenario *scenario = try_load_scenario(json, nullptr, &error);
    if (!scenario) fail_msg("%s", error.message);
    return scenario;
}

void advance_simulation(sim_state *sim, int frame_count) {
    for (int i = 0; i < frame_count; i++) sim_advance(sim, 1.0 / 60);
}

sim_state *run_simulation(const char *json, int frame_count) {
    sim_state *sim = sim_create(load_scenario(json));
    advance_simulation(sim, frame_count);
    return sim;
}

void free_simulation(sim_state *sim) {
    loaded_scenario *scenario = (loaded_scenario *)sim->scenario;
    sim_destroy(sim);
    scenario_free(scenario);
}
