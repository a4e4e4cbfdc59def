/* The CPU bandwidth limit of this process's control groups, version 1 or 2. See cgroups(7) and proc(5). */
#pragma once

/* Returns the smallest quota, in cores, over the process's cgroup and its visible ancestors; INFINITY if there is none.
 * `root` is prepended to every path that is read: "" for the real file system. */
double cgroup_read_cpu_quota(const char *root);
