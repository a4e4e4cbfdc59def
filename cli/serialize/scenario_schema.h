/* The JSON Schema of a scenario, generated from the field tables. */
#pragma once

/* Returns the schema as text with a final newline. The caller frees it. */
char *scenario_schema_generate_json(void);
