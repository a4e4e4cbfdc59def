/* `fogsim schema`: prints the JSON Schema of a scenario. */
#include "cli/commands/commands.h"
#include "cli/serialize/scenario_schema.h"

#include <stdio.h>

static bool execute_schema(const parsed_arguments *, error_info *) {
    char *text = scenario_schema_generate_json();
    fputs(text, stdout);
    mem_free(text);
    return true;
}

const command_spec schema_command = {.name = "schema",
                                     .operands = "",
                                     .summary = "Print the JSON Schema of a scenario, for editors.",
                                     .example = "fogsim schema > fogsim.schema.json",
                                     .run = execute_schema};
