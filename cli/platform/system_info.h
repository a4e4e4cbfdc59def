/* CPU, memory and clock queries. */
#pragma once

#include "core/base/string_buffer.h"

string_buffer system_info_get_cpu_model(void);
/* Returns the peak resident set size, in MiB, of this process or of any child that it has waited for. */
double system_info_get_peak_rss_mb(void);
int system_info_count_usable_cores(void);

/* Returns CLOCK_MONOTONIC in seconds. */
double system_info_get_monotonic_time(void);
/* Returns the CPU time of the calling thread in seconds. */
double system_info_get_thread_cpu_time(void);
