/* Shell containment, from the winding numbers at sampled triangle centroids. */
#include "core/fracture/cavities.h"

#include "core/fracture/mesh_query.h"
#include "core/fracture/shells.h"

static constexpr int NO_INDEX = -1;
static constexpr int MAX_SAMPLE_COUNT = 64;
/* In the work units of mesh_query. The shells that it leaves unsampled are solid. */
static constexpr int64_t BASE_BUDGET = 4'000'000'000;
static constexpr int64_t TRIANGLE_BUDGET = 10'000;
/* Of the volumes. It keeps the reversed copy of a two-sided solid from being its cavity. */
static constexpr double MIN_CONTAINER_RATIO = 1.0001;

typedef struct {
    double volume; /* Negative if the shell is wound inward. */
    aabb3d bounds;
    int triangle_count, visited_count;
    int container; /* The smallest enclosing shell, or NO_INDEX. */
    int winding;   /* Winding number about the current sample point. */
} shell_info;

typedef struct {
    const closed_mesh *surface;
    shell_info *shells;
    int64_t work;
    VEC(int) crossed; /* The shells that the current ray crosses. */
} containment_query;

static shell_info *measure_shells(const editable_mesh *mesh) {
    shell_measures *measures =
        shells_measure_all(mesh->triangles.items, mesh->triangles.count, mesh->vertices.items, mesh->shell_count);
    shell_info *shells = MEM_NEW(shell_info, mesh->shell_count);
    for (int i = 0; i < mesh->shell_count; i++)
        shells[i] = (shell_info){measures[i].volume, measures[i].bounds, .container = NO_INDEX};
    for (int i = 0; i < mesh->triangles.count; i++) shells[mesh->triangles.items[i].shell].triangle_count++;
    mem_free(measures);
    return shells;
}

static void accumulate_winding(void *context, mesh_query_hit hit) {
    containment_query *query = context;
    const int shell = query->surface->triangles[hit.triangle].shell;
    query->shells[shell].winding += hit.exit_sign;
    VEC_PUSH(query->crossed, shell);
}

static bool can_contain(const shell_info *outer, const shell_info *inner) {
    return outer->winding != 0 && fabs(outer->volume) > MIN_CONTAINER_RATIO * fabs(inner->volume) &&
           aabb3d_compute_squared_distance(&outer->bounds, inner->bounds.min) == 0 &&
           aabb3d_compute_squared_distance(&outer->bounds, inner->bounds.max) == 0;
}

/* The centroid of a shell's first triangle selects a candidate container, which up to MAX_SAMPLE_COUNT further
 * centroids must confirm. */
static void sample_containment(containment_query *query, int triangle) {
    const closed_mesh *surface = query->surface;
    shell_info *shell = &query->shells[surface->triangles[triangle].shell];
    const int ordinal = shell->visited_count;
    shell->visited_count++;
    if (ordinal > 0 && (shell->container == NO_INDEX || ordinal % (1 + shell->triangle_count / MAX_SAMPLE_COUNT) != 0))
        return;
    vec3d centroid = {};
    for (int i = 0; i < 3; i++)
        centroid = vec3d_add_scaled(centroid, closed_mesh_get_vertex(surface, triangle, i), 1.0 / 3);
    int work = 0;
    mesh_query_visit_hits(surface, centroid, 0, accumulate_winding, query, &work);
    query->work += work;
    if (ordinal > 0 && query->shells[shell->container].winding == 0) shell->container = NO_INDEX;
    for (int i = 0; i < query->crossed.count && ordinal == 0; i++) {
        const shell_info *other = &query->shells[query->crossed.items[i]];
        const bool is_smaller =
            shell->container == NO_INDEX || fabs(other->volume) < fabs(query->shells[shell->container].volume);
        if (is_smaller && can_contain(other, shell)) shell->container = query->crossed.items[i];
    }
    for (int i = 0; i < query->crossed.count; i++) query->shells[query->crossed.items[i]].winding = 0;
    query->crossed.count = 0;
}

/* Solid and cavity alternate along the chain of containers for as long as the winding alternates. */
static bool is_cavity(const shell_info *shells, const shell_info *shell) {
    bool is_hollow = false;
    for (; shell->container != NO_INDEX && (shell->volume < 0) != (shells[shell->container].volume < 0);
         shell = &shells[shell->container])
        is_hollow = !is_hollow;
    return is_hollow;
}

static void find_containers(const editable_mesh *mesh, shell_info *shells) {
    editable_mesh copy = editable_mesh_clone(mesh);
    closed_mesh surface = closed_mesh_create(&copy);
    containment_query query = {.surface = &surface, .shells = shells};
    const int64_t budget = BASE_BUDGET + TRIANGLE_BUDGET * surface.triangle_count;
    for (int i = 0; i < surface.triangle_count && query.work < budget; i++) sample_containment(&query, i);
    mem_free(query.crossed.items);
    closed_mesh_free(&surface);
}

void cavities_classify_shells(editable_mesh *mesh) {
    shell_info *shells = measure_shells(mesh);
    int inward_count = 0;
    for (int i = 0; i < mesh->shell_count; i++) inward_count += shells[i].volume < 0;
    if (inward_count > 0 && inward_count < mesh->shell_count) find_containers(mesh, shells);
    bool *cavities = MEM_NEW(bool, mesh->shell_count);
    for (int i = 0; i < mesh->shell_count; i++) cavities[i] = is_cavity(shells, &shells[i]);
    for (int i = 0; i < mesh->triangles.count; i++) {
        mesh_triangle *triangle = &mesh->triangles.items[i];
        const shell_info *shell = &shells[triangle->shell];
        if ((shell->volume < 0) != cavities[triangle->shell]) mesh_triangle_flip(triangle);
        if (cavities[triangle->shell]) triangle->shell = shell->container;
    }
    mem_free(cavities);
    mem_free(shells);
}
