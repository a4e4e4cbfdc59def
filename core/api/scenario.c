/* Implements fogsim/scenario.h: reference-counted scenarios, and simulations with their snapshots. */
#include "core/api/fog_handle.h"
#include "core/api/handle.h"
#include "core/api/validation.h"
#include "core/base/time_step.h"
#include "core/snapshot/snapshot.h"

#include <cjson/cJSON.h>
#include <fogsim/scenario.h>
#include <limits.h>
#include <locale.h>

struct fogsim_scenario {
    loaded_scenario *loaded;
    mem_arena source_strings; /* The loaded scenario refers to them. */
    _Atomic int reference_count;
};

struct fogsim_sim {
    fogsim_scenario *scenario;
    sim_state *state;
    fogsim_fog fog_view;
    char *json; /* The last string returned, allocated by cJSON. */
};

/* Makes strtod and printf use a decimal point on this thread, whatever locale the program has set. Returns the previous
 * locale, for restore_locale. */
static locale_t use_c_locale(void) {
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale) mem_fail();
    return uselocale(c_locale);
}

static void restore_locale(locale_t previous_locale) {
    freelocale(uselocale(previous_locale));
}

static bool check_source(const fogsim_scenario_source *source, fogsim_error *error) {
    if (!API_CHECK_POINTER(source, error) || !api_check_pointer("source.path", source->path, error) ||
        !api_check_array("source.overrides", source->overrides, source->override_count, INT_MAX, error))
        return false;
    for (int i = 0; i < source->override_count; i++)
        if (!api_check_pointer("", source->overrides[i], error))
            return api_prefix_array_index(error, "source.overrides", i);
    return true;
}

static scenario_source copy_source(mem_arena *arena, const fogsim_scenario_source *source) {
    const char **overrides = ARENA_NEW(arena, const char *, source->override_count);
    for (int i = 0; i < source->override_count; i++) overrides[i] = arena_copy_string(arena, source->overrides[i]);
    return (scenario_source){.path = arena_copy_string(arena, source->path),
                             .text = source->text ? arena_copy_string(arena, source->text) : nullptr,
                             .overrides = overrides,
                             .override_count = source->override_count};
}

fogsim_scenario *fogsim_scenario_load(const fogsim_scenario_source *source, fogsim_error *error) {
    if (!check_source(source, error)) return nullptr;
    fogsim_scenario *scenario = api_allocate_handle(sizeof *scenario);
    scenario->reference_count = 1;
    const scenario_source copy = copy_source(&scenario->source_strings, source);
    error_info cause = {};
    const locale_t previous_locale = use_c_locale();
    scenario->loaded = scenario_load_with_options(&copy, (scenario_options){.skips_art = true}, &cause);
    restore_locale(previous_locale);
    if (scenario->loaded) return scenario;
    api_set_error(error, cause.kind == ERROR_SYSTEM ? FOGSIM_ERROR_SYSTEM : FOGSIM_ERROR_INVALID_DATA, "%s",
                  cause.message);
    fogsim_scenario_destroy(scenario);
    return nullptr;
}

void fogsim_scenario_destroy(fogsim_scenario *scenario) {
    if (!scenario) return;
    const int remaining_count = --scenario->reference_count;
    if (remaining_count > 0) return;
    scenario_free(scenario->loaded);
    arena_free(&scenario->source_strings);
    api_free_handle(scenario);
}

fogsim_scenario_info fogsim_scenario_get_info(const fogsim_scenario *scenario) {
    if (!scenario) return (fogsim_scenario_info){};
    const scenario_spec *spec = &scenario->loaded->spec;
    return (fogsim_scenario_info){spec->duration, spec->dt, scenario_compute_frame(scenario->loaded, spec->duration)};
}

/* Takes ownership of `state`, and a reference to `scenario`. */
static fogsim_sim *wrap_state(fogsim_scenario *scenario, sim_state *state) {
    fogsim_sim *sim = api_allocate_handle(sizeof *sim);
    scenario->reference_count++;
    sim->scenario = scenario;
    sim->state = state;
    sim->fog_view = (fogsim_fog){.state = state->fog_of_war};
    return sim;
}

fogsim_sim *fogsim_sim_create(fogsim_scenario *scenario, fogsim_error *error) {
    return API_CHECK_POINTER(scenario, error) ? wrap_state(scenario, sim_create(scenario->loaded)) : nullptr;
}

fogsim_sim *fogsim_sim_clone(const fogsim_sim *sim, fogsim_error *error) {
    return API_CHECK_POINTER(sim, error) ? wrap_state(sim->scenario, sim_clone(sim->state)) : nullptr;
}

void fogsim_sim_destroy(fogsim_sim *sim) {
    if (!sim) return;
    cJSON_free(sim->json);
    sim_destroy(sim->state);
    fogsim_scenario_destroy(sim->scenario);
    api_free_handle(sim);
}

fogsim_result fogsim_sim_step(fogsim_sim *sim, double dt, fogsim_error *error) {
    if (!API_CHECK_POINTER(sim, error) || !API_CHECK_RANGE(dt, MIN_DT, MAX_DT, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    if (sim->state->frame >= MAX_FRAMES)
        return api_set_error(error, FOGSIM_ERROR_INVALID_STATE, "sim is at frame %d, the limit", sim->state->frame);
    sim_advance(sim->state, dt);
    return FOGSIM_OK;
}

int fogsim_sim_get_frame(const fogsim_sim *sim) {
    return sim ? sim->state->frame : 0;
}

double fogsim_sim_get_time(const fogsim_sim *sim) {
    return sim ? sim->state->seconds.total : 0;
}

const fogsim_fog *fogsim_sim_get_fog(const fogsim_sim *sim) {
    return sim && sim->state->fog ? &sim->fog_view : nullptr;
}

/* Returns `text`, which `sim` then owns. */
static const char *store_json(fogsim_sim *sim, char *text) {
    cJSON_free(sim->json);
    sim->json = text;
    if (!sim->json) mem_fail();
    return sim->json;
}

const char *fogsim_sim_read_snapshot(fogsim_sim *sim, bool include_grids, fogsim_error *error) {
    if (!API_CHECK_POINTER(sim, error)) return nullptr;
    const locale_t previous_locale = use_c_locale();
    const char *json = store_json(sim, snapshot_print(sim->state, include_grids));
    restore_locale(previous_locale);
    return json;
}

/* Returns null after storing FOGSIM_ERROR_NOT_FOUND in `error`. */
static cJSON *read_value(const fogsim_sim *sim, const char *path, fogsim_error *error) {
    const snapshot_filter filter = snapshot_make_filter(sim->scenario->loaded, path);
    cJSON *value = snapshot_read_value(sim->state, &filter);
    if (!value)
        api_set_error(error, FOGSIM_ERROR_NOT_FOUND, "path \"%s\" is not in the snapshot of frame %d", path,
                      sim->state->frame);
    return value;
}

const char *fogsim_sim_read_value(fogsim_sim *sim, const char *path, fogsim_error *error) {
    if (!API_CHECK_POINTER(sim, error) || !API_CHECK_POINTER(path, error)) return nullptr;
    const locale_t previous_locale = use_c_locale();
    cJSON *value = read_value(sim, path, error);
    const char *json = value ? store_json(sim, cJSON_PrintUnformatted(value)) : nullptr;
    cJSON_Delete(value);
    restore_locale(previous_locale);
    return json;
}

fogsim_result fogsim_sim_read_number(const fogsim_sim *sim, const char *path, double *number, fogsim_error *error) {
    if (!API_CHECK_POINTER(sim, error) || !API_CHECK_POINTER(path, error) || !API_CHECK_POINTER(number, error))
        return FOGSIM_ERROR_INVALID_ARGUMENT;
    const locale_t previous_locale = use_c_locale();
    cJSON *value = read_value(sim, path, error);
    restore_locale(previous_locale);
    if (!value) return FOGSIM_ERROR_NOT_FOUND;
    const bool is_number = cJSON_IsNumber(value);
    if (is_number) *number = value->valuedouble;
    cJSON_Delete(value);
    if (is_number) return FOGSIM_OK;
    return api_set_error(error, FOGSIM_ERROR_NOT_FOUND, "the value at path \"%s\" is not a number", path);
}
