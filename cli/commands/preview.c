/* `fogsim preview`: serves a page on which a scenario is tuned. */
#include "cli/commands/commands.h"
#include "cli/preview/preview_server.h"

const command_spec preview_command = {
    .name = "preview",
    .operands = "SCENARIO|LEVEL",
    .summary = "Tune a scenario in a browser, with sliders and a timeline.\n"
               "The page is served on 127.0.0.1 only. It shows the frames that `run` "
               "writes, and reloads when a file is saved.\n"
               "It gives the changes as flags or JSON to copy, and writes no file.\n"
               "--at is the initial time. It rejects --dt real, --layers none, and a --variant that selects several.",
    .example = "fogsim preview scenarios/dungeon.json",
    .min_operands = 1,
    .max_operands = 1,
    .flag_mask = FLAG_BIT(AT) | FLAG_BIT(DT) | FLAG_BIT(SIZE) | FLAG_BIT(LAYERS) | FLAG_BIT(VERSUS) |
                 FLAG_BIT(VARIANT) | FLAG_BIT(PORT) | FLAG_BIT(SET) | FLAG_BIT(QUALITY) | FLAG_BIT(BACKEND) |
                 FLAG_BIT(JOBS),
    .run = preview_server_execute};
