/* A scenario with every kind of surface memory. */
#pragma once

/* The hero crosses snow past a roof that is holed twice, broken and restored. From 3 s the snow melts into puddles. */
static const char THAW_SCENARIO[] =
    "{'duration': 5, 'hud': false, 'ground': 'cobble', 'weather': {'schedule': [{'preset': 'snow'}, {'at': 3,"
    " 'preset': 'clear'}], 'settle_rate': 3, 'melt_rate': 0.8, 'dry_rate': 0.1, 'puddles': true}, 'hero': {'path':"
    " [[-4, 2], [0, 2], [4, 0]], 'route': 'straight', 'speed': 3, 'torch': false}, 'objects': [{'id': 'roof',"
    " 'shape': 'box', 'size': [3, 0.1, 2], 'position': [0, 1.5, -1], 'breakable': true, 'pieces': 24}], 'hits':"
    " [{'at': 1, 'point': [-1, 1.6, -1], 'radius': 0.5}, {'at': 1.5, 'point': [1, 1.6, -1], 'radius': 0.5}, {'at':"
    " 2, 'target': 'roof'}], 'events': [{'at': 2.6, 'do': 'restore'}], 'camera': {'position': [0, 1.2, 4],"
    " 'target': [0, 0, 1.5]}}";
