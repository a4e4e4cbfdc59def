"""Usage: ctypes_game.py LIBRARY. Steps a fog and a scenario through ctypes, and prints the results."""
import json
import sys
from ctypes import CDLL, Structure, byref, c_bool, c_char, c_char_p, c_double, c_int, c_void_p


def define_struct(**fields):
    return type("Struct", (Structure,), {"_fields_": list(fields.items())})


Error = define_struct(code=c_int, message=c_char * 1024)
Map = define_struct(bounds=c_int * 4, walls=c_char_p)
FogParams = define_struct(values=c_double * 6)
Viewer = define_struct(x=c_double, z=c_double, radius=c_double, facing=c_double, half_angle=c_double)
Counts = define_struct(visible=c_int, explored=c_int, explored_targets=c_int)
Source = define_struct(path=c_char_p, text=c_char_p, overrides=c_void_p, override_count=c_int)

library = CDLL(sys.argv[1])
library.fogsim_fog_get_default_params.restype = FogParams
library.fogsim_fog_get_counts.restype = Counts
library.fogsim_sim_read_snapshot.restype = c_char_p
for constructor in (library.fogsim_fog_create, library.fogsim_scenario_load, library.fogsim_sim_create):
    constructor.restype = c_void_p

error = Error()
params = library.fogsim_fog_get_default_params()
fog = c_void_p(library.fogsim_fog_create(byref(Map((0, 0, 7, 3), bytes(21))), None, byref(params), byref(error)))
library.fogsim_fog_step(fog, byref(Viewer(3, 1, 10)), 1, c_double(1), byref(error))
print("visible", library.fogsim_fog_get_counts(fog).visible)
print(library.fogsim_fog_step(fog, None, 0, c_double(-1), byref(error)), error.message.decode())
library.fogsim_fog_destroy(fog)

source = Source(b"inline.json", b'{"hero": {"path": [[0, 0], [9, 0]], "speed": 2}}')
scenario = c_void_p(library.fogsim_scenario_load(byref(source), byref(error)))
sim = c_void_p(library.fogsim_sim_create(scenario, byref(error)))
library.fogsim_sim_step(sim, c_double(0.25), byref(error))
print("hero", json.loads(library.fogsim_sim_read_snapshot(sim, c_bool(False), byref(error)))["hero"]["position"])
library.fogsim_sim_destroy(sim)
library.fogsim_scenario_destroy(scenario)
