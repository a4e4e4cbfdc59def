/* The output layers. */
#pragma once

typedef enum { LAYER_COLOR, LAYER_FOG, LAYER_WET, LAYER_IDS, LAYER_COUNT } render_layer;
