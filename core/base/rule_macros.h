/* X macros for parameter lists. A system lists its parameters once, as X(..., name, default, min, max, help). These
 * macros generate its struct, its defaults, and a copy from any struct with the same members. */
#pragma once

#define RULE_MEMBER(unused, name, ...) double name;
#define RULE_DEFAULT(unused, name, value, ...) .name = (value),
#define RULE_COPY_MEMBER(source, name, ...) .name = (source).name,
