/* Reads /proc, getrusage, the CPU affinity mask and the clocks. */
#include "cli/platform/system_info.h"
#include "cli/platform/cgroup.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

/* Returns the value of the first line of `path` of the form "`key`: value", or an empty string. */
static string_buffer read_field(const char *path, const char *key) {
    FILE *file = fopen(path, "r");
    string_buffer value = {};
    constexpr int LINE_CAPACITY = 256;
    char line[LINE_CAPACITY];
    while (file && !*value.text && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) != 0) continue;
        const char *suffix = line + strlen(key);
        suffix += strspn(suffix, ": \t");
        value = string_buffer_format("%.*s", (int)strcspn(suffix, "\n"), suffix);
    }
    if (file) fclose(file);
    return value;
}

string_buffer system_info_get_cpu_model(void) {
    const string_buffer name = read_field("/proc/cpuinfo", "model name");
    if (*name.text) return name;
    return string_buffer_format("Arm, implementer %s, part %s", read_field("/proc/cpuinfo", "CPU implementer").text,
                                read_field("/proc/cpuinfo", "CPU part").text);
}

double system_info_get_peak_rss_mb(void) {
    constexpr int KIB_PER_MIB = 1024;
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    /* RUSAGE_SELF would include the parent's resident set at the time of the fork. */
    const double own_peak_kib = strtod(read_field("/proc/self/status", "VmHWM").text, nullptr);
    return fmax(own_peak_kib, (double)children.ru_maxrss) / KIB_PER_MIB;
}

int system_info_count_usable_cores(void) {
    cpu_set_t allowed;
    const int core_count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    /* A container sees all of its host's cores, but its CPU quota may be lower. */
    return (int)fmin(core_count, ceil(cgroup_read_cpu_quota("")));
}

static double read_clock_seconds(clockid_t clock) {
    constexpr double NANOSECONDS_PER_SECOND = 1e9;
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

double system_info_get_monotonic_time(void) {
    return read_clock_seconds(CLOCK_MONOTONIC);
}

double system_info_get_thread_cpu_time(void) {
    return read_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}
