/* `fogsim run`: simulates a scenario and writes its frames. */
#include "cli/commands/commands.h"
#include "cli/run/run_executor.h"
#include "cli/run/sweep_sheet.h"

static bool execute_run(const parsed_arguments *args, error_info *error) {
    sweep_plan plan;
    if (sweep_plan_parse_arguments(&plan, args, error)) {
        if (plan.is_sheet) {
            sweep_sheet_write(&plan, error);
        } else {
            run_executor_execute(args, error);
        }
    }
    sweep_plan_free(&plan);
    return true;
}

const command_spec run_command = {
    .name = "run",
    .operands = "SCENARIO|LEVEL",
    .summary =
        "Simulate a scenario and write its frames as PNG files.\n"
        "The directory also gets trace.jsonl and run.json. A new run replaces an earlier one's files, and no others.\n"
        "With --at, --sweep or a --variant that selects several draws one labeled sheet.\n"
        "For a Tiled, LDtk or Moving AI file, draw one frame of the level from above.",
    .example = "fogsim run scenarios/dungeon.json --frames 300 --out out/dungeon",
    .min_operands = 1,
    .max_operands = 1,
    .flag_mask = FLAG_BIT(FRAMES) | FLAG_BIT(AT) | FLAG_BIT(OUT) | FLAG_BIT(DT) | FLAG_BIT(REPLAY) | FLAG_BIT(SIZE) |
                 FLAG_BIT(EVERY) | FLAG_BIT(RANGE) | FLAG_BIT(SHARD) | FLAG_BIT(LAYERS) | FLAG_BIT(VERSUS) |
                 FLAG_BIT(SEEN_FROM) | FLAG_BIT(SHEET) | FLAG_BIT(VIDEO) | FLAG_BIT(SWEEP) | FLAG_BIT(VARIANT) |
                 FLAG_BIT(SET) | FLAG_BIT(QUALITY) | FLAG_BIT(BACKEND) | FLAG_BIT(JOBS),
    .run = execute_run};
