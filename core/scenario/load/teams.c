/* Load stage: groups the hero and the observers into teams, by name. */
#include "core/scenario/load/stages.h"

#include <string.h>
#include <strings.h>

static constexpr int64_t MAX_TEAM_CELLS = (int64_t)4 * MAP_MAX_DIMENSION * MAP_MAX_DIMENSION;

static int find_team(const scenario_team *teams, int count, const char *name) {
    for (int i = 0; i < count; i++)
        if (strcmp(teams[i].name, name) == 0) return i;
    return -1;
}

int load_find_team(const scenario_teams *teams, const char *name) {
    return find_team(teams->items, teams->count, name);
}

int load_resolve_team(const load_context *context, const scenario_teams *teams, json_node_id name) {
    const int team = load_find_team(teams, load_get_string(context, name));
    if (team >= 0) return team;
    const char *names[MAX_TEAMS];
    for (int i = 0; i < teams->count; i++) names[i] = teams->items[i].name;
    load_report_unknown_name(context, name,
                             (unknown_name){"team", load_get_string(context, name), names, teams->count});
    return 0;
}

/* Two spellings would split one team, and an expectation on either would omit the members of the other. */
static void check_letter_case(const load_context *context, const observer_spec *observer, const scenario_team *teams,
                              int index) {
    for (int i = 0; i < index && load_should_continue(context); i++)
        if (strcasecmp(teams[i].name, teams[index].name) == 0)
            LOAD_FAIL(
                context, observer->has.team ? observer->node_ids.team : observer->node_id,
                "the teams \"%.60s\" and \"%.60s\" differ only in letter case; use one spelling, or distinct names",
                teams[index].name, teams[i].name);
}

/* Sets the `team` of each observer, and adds to `teams` and their `actor_count`. Returns the new `count`. */
static int assign_observers(const load_context *context, const scenario_spec *spec, scenario_observer_list *observers,
                            scenario_team *teams, int count) {
    bool has_reported_limit = false;
    for (int i = 0; i < observers->count; i++) {
        const observer_spec *observer = observers->items[i].spec;
        const char *name = observer->has.team ? observer->team : spec->hero.team;
        int team = find_team(teams, count, name);
        if (team < 0 && count < MAX_TEAMS) {
            team = count++;
            teams[team].name = name;
            check_letter_case(context, observer, teams, team);
        } else if (team < 0 && !has_reported_limit && load_should_continue(context)) {
            LOAD_FAIL(context, observer->node_id, "the team \"%.60s\" is over the limit of %d teams", name, MAX_TEAMS);
            has_reported_limit = true;
        }
        observers->items[i].team = MAX(team, 0);
        observers->items[i].is_guard =
            observer->half_angle < VIEWER_MAX_HALF_ANGLE || strcmp(name, spec->hero.team) != 0;
        teams[observers->items[i].team].actor_count++;
    }
    return count;
}

static void list_actors(mem_arena *arena, const scenario_observer_list *observers, bool has_hero, scenario_team *teams,
                        int count) {
    int *actors[MAX_TEAMS];
    for (int team = 0; team < count; team++) {
        actors[team] = ARENA_NEW(arena, int, teams[team].actor_count + 1);
        teams[team] = (scenario_team){teams[team].name, actors[team], 0};
    }
    for (int i = 0; i < observers->count; i++) {
        const int team = observers->items[i].team;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `team` is less than `count`. */
        actors[team][teams[team].actor_count++] = i;
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the hero's team is the first. */
    if (has_hero) actors[0][teams[0].actor_count++] = ACTOR_HERO;
}

scenario_teams load_teams(const load_context *context, const scenario_spec *spec, scenario_observer_list *observers) {
    scenario_team *items = ARENA_NEW(context->arena, scenario_team, MIN(observers->count + 1, MAX_TEAMS));
    const bool is_hero_team_first = spec->hero.is_present || observers->count == 0;
    if (is_hero_team_first) items[0].name = spec->hero.team;
    const int count = assign_observers(context, spec, observers, items, is_hero_team_first);
    list_actors(context->arena, observers, spec->hero.is_present, items, count);
    scenario_teams teams = {items, count, .hero_team = find_team(items, count, spec->hero.team)};
    teams.drawn_team = MAX(teams.hero_team, 0);
    if (spec->fog.has.team && load_should_continue(context))
        teams.drawn_team = load_resolve_team(context, &teams, spec->fog.node_ids.team);
    const bool has_allies = teams.hero_team >= 0 && items[teams.hero_team].actor_count > spec->hero.is_present;
    if (has_allies && spec->fog.mode == FOG_MODE_ROOMS && load_should_continue(context))
        LOAD_FAIL(context, spec->node_ids.observers,
                  "room fog has only the hero as a viewer; observers need the mode \"grid\", or another \"team\"");
    return teams;
}

void load_check_team_area(const load_context *context, const scenario_spec *spec, const scenario_teams *teams,
                          cell_rect bounds) {
    if (!spec->fog.is_present || (int64_t)teams->count * rect_get_area(bounds) <= MAX_TEAM_CELLS) return;
    LOAD_FAIL(context, spec->node_ids.observers,
              "%d teams, each with a fog of %d x %d cells, are over the limit of 67,108,864 cells in all", teams->count,
              bounds.width, bounds.height);
}
