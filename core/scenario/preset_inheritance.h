/* Single inheritance between weather presets: a value that a preset omits comes from its base. */
#pragma once

#include "core/scenario/spec.h"

/* Copies from `base` each value that `preset` does not have explicitly. */
void preset_inherit_values(preset_spec *preset, const preset_spec *base);

/* Resolves all `count` presets. `bases[i]` is the base of preset i, which is i for a root. There are no other cycles.
 */
void preset_inherit_all(preset_spec *presets, const int *bases, int count);
