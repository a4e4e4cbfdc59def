/* The version of these headers. Before 1.0, each minor version may change the ABI, and has its own soname. */
#ifndef FOGSIM_VERSION_H
#define FOGSIM_VERSION_H

#define FOGSIM_VERSION_MAJOR 0
#define FOGSIM_VERSION_MINOR 2
#define FOGSIM_VERSION_PATCH 0
#define FOGSIM_VERSION "0.2.0"

#endif
