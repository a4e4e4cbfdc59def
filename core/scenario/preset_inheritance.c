/* Resolves each preset after its ancestors, recursively. */
#include "core/scenario/preset_inheritance.h"

void preset_inherit_values(preset_spec *preset, const preset_spec *base) {
#define INHERIT_VALUE(S, name, ...) \
    if (!preset->has.name) preset->name = base->name;
    PRESET_VALUES(INHERIT_VALUE, )
#undef INHERIT_VALUE
}

static void inherit_from_ancestors(preset_spec *presets, const int *bases, int index) {
    if (bases[index] == index) return;
    inherit_from_ancestors(presets, bases, bases[index]);
    preset_inherit_values(&presets[index], &presets[bases[index]]);
}

void preset_inherit_all(preset_spec *presets, const int *bases, int count) {
    for (int i = 0; i < count; i++) inherit_from_ancestors(presets, bases, i);
}
