/* Hashes the state of each simulation system. Settings that affect only the drawing are not state. */
#pragma once

#include "cli/digest/system_hashes.h"
#include "core/sim/sim.h"

/* Sets the SYSTEM_STATE_MAP entry of `hashes`, which is the same in every frame. */
void state_hash_compute_map(const loaded_scenario *scenario, system_hashes *hashes);
/* Sets the other SYSTEM_STATE_ entries of `hashes`. */
void state_hash_compute_systems(const sim_state *sim, system_hashes *hashes);
