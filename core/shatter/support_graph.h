/* Support analysis: which props carry which, and so which can fall. */
#pragma once

#include "core/base/memory.h"
#include "core/shatter/prop.h"

/* On input, a `mobility` of PROP_SUPPORTED marks a prop that may fall. It becomes PROP_FIXED unless all the prop's
 * supports can break or fall. Sets `supports` and `dependents`, which are allocated in `arena`. Only the neighborhoods
 * of breakable and falling props are examined. Returns false, with incomplete results, if so many
 * triangles touch that it would take too long. */
[[nodiscard]] bool support_graph_build(shatter_prop *props, int prop_count, const scene_solid *solids,
                                       const scene_terrain *terrain, mem_arena *arena);
