/* Every hole is first capped. A shell keeps its caps if they enclose a volume and hide none of the original surface,
 * which axis-aligned rays test. */
#include "core/fracture/open_shells.h"

#include "core/fracture/hole_filler.h"
#include "core/fracture/mesh_query.h"
#include "core/fracture/sheet_extruder.h"
#include "core/fracture/shells.h"

static constexpr double DEFAULT_THICKNESS = 0.01;     /* Fraction of the mesh's diameter. */
static constexpr double MAX_DEFAULT_THICKNESS = 0.05; /* Fraction of the sheet's diameter. */
static constexpr double MASKED_THICKNESS = 0.001;     /* Fraction of the mesh's diameter. */
static constexpr double COINCIDENT_DISTANCE = 1e-4;   /* Fraction of the mesh's diameter. */
static constexpr double DECAL_DISTANCE = 0.005;       /* Fraction of the mesh's diameter. */
static constexpr double MIN_CAPPED_DEPTH = 0.1;       /* Volume per area, in multiples of the sheet thickness. */
static constexpr double MIN_HOLLOW_DEPTH = 1;         /* Likewise. */
static constexpr double MIN_PLANAR_AREA_RATIO = 0.95; /* Of a cap's area vector to its area. */
/* Fractions of a shell's area. */
static constexpr double SMALL_CAP_AREA = 0.25;
static constexpr double MAX_CURVED_CAP_AREA = 0.8;
static constexpr double MAX_MISPLACED_AREA = 0.02;
static constexpr double MIN_MASKED_AREA = 0.1;
static constexpr double MIN_DECAL_AREA = 0.9;

/* Barycentric coordinates of the samples on a triangle. They avoid the symmetries that would put a ray on an edge. */
static constexpr vec3d SAMPLE_WEIGHTS[] = {
    {0.31, 0.33, 0.36}, {0.68, 0.15, 0.17}, {0.17, 0.67, 0.16}, {0.15, 0.19, 0.66}};
/* For each of the two ray tests, in the work units of mesh_query. The triangles that it leaves fail the test. */
static constexpr int64_t RAY_BUDGET = 2'000'000'000;

typedef enum : unsigned char { SHELL_CLOSED, SHELL_CAPPED, SHELL_SHEET, SHELL_DECAL } shell_kind;

typedef struct {
    editable_mesh *mesh;
    open_shell_params params;
    int original_count; /* The triangles before the caps. */
    shell_measures *surfaces, *caps;
    shell_kind *kinds;
    closed_mesh original; /* The original triangles with a BVH; it is not closed. */
} shell_closer;

/* The original triangles on a line through a sample point. */
typedef struct {
    const shell_closer *closer;
    double sample_distance; /* From the ray's origin. */
    int front_sign;         /* 1 if the sampled triangle faces along the ray, and otherwise -1. */
    int shell;              /* Of the sampled triangle. */
    bool is_collapsed;      /* A triangle of that shell lies on the point and faces the other way. */
    bool is_covered;        /* A triangle lies in front of the point, or on it. */
    double back_distance;   /* To the nearest triangle behind the point. */
    bool is_back_visible;   /* That triangle faces the point. */
    bool is_near_solid;     /* A closed or capped shell is within DECAL_DISTANCE. */
} line_sample;

static void record_hit(void *context, mesh_query_hit hit) {
    line_sample *sample = context;
    const shell_closer *closer = sample->closer;
    const double height = sample->front_sign * (hit.distance - sample->sample_distance);
    const int shell = closer->original.triangles[hit.triangle].shell;
    const shell_kind kind = closer->kinds[shell];
    sample->is_near_solid |= kind <= SHELL_CAPPED && fabs(height) <= DECAL_DISTANCE * closer->params.diameter;
    const double epsilon = COINCIDENT_DISTANCE * closer->params.diameter;
    sample->is_collapsed |= shell == sample->shell && fabs(height) <= epsilon && hit.exit_sign != sample->front_sign;
    if (height >= -epsilon) {
        sample->is_covered = true;
    } else if (-height < sample->back_distance) {
        sample->back_distance = -height;
        sample->is_back_visible = hit.exit_sign == sample->front_sign;
    }
}

static line_sample sample_line(const shell_closer *closer, int triangle, vec3d weights, int64_t *budget) {
    vec3d vertices[3];
    for (int k = 0; k < 3; k++) vertices[k] = editable_mesh_get_side_point(closer->mesh, 3 * triangle, k);
    const mesh_query_axis axis = mesh_query_find_dominant_axis(editable_mesh_compute_normal(closer->mesh, triangle));
    line_sample sample = {closer, closer->params.diameter * 2, axis.sign, closer->mesh->triangles.items[triangle].shell,
                          .back_distance = INFINITY};
    const vec3d origin = vec3d_add_scaled(vec3d_from_basis(vertices, weights), axis.direction, -sample.sample_distance);
    int work = 0;
    mesh_query_visit_hits(&closer->original, origin, axis.index, record_hit, &sample, &work);
    *budget -= work;
    return sample;
}

static bool is_misplaced_cap(line_sample sample) {
    return sample.is_collapsed || (!sample.is_covered && sample.is_back_visible);
}

static bool lies_on_solid(line_sample sample) {
    return sample.is_near_solid;
}

/* Reclassifies each shell of kind `from` as `to` if `predicate` holds on more than `min_fraction` of its area. The
 * samples are on its triangles in [`first`, `end`). */
static void reclassify_shells(shell_closer *closer, int first, int end, bool (*predicate)(line_sample), shell_kind from,
                              shell_kind to, double min_fraction) {
    double *areas = MEM_NEW(double, closer->mesh->shell_count);
    int64_t budget = RAY_BUDGET;
    for (int i = first; i < end && budget > 0; i++) {
        const int shell = closer->mesh->triangles.items[i].shell;
        const double area = editable_mesh_compute_area(closer->mesh, i);
        for (int k = 0; k < COUNT_OF(SAMPLE_WEIGHTS) && closer->kinds[shell] == from; k++)
            if (predicate(sample_line(closer, i, SAMPLE_WEIGHTS[k], &budget)))
                areas[shell] += area / COUNT_OF(SAMPLE_WEIGHTS);
    }
    for (int i = 0; i < closer->mesh->shell_count; i++)
        if (areas[i] > min_fraction * closer->surfaces[i].area) closer->kinds[i] = to;
    mem_free(areas);
}

static bool is_masked(const shell_closer *closer, int shell) {
    return closer->surfaces[shell].masked_area > MIN_MASKED_AREA * closer->surfaces[shell].area;
}

static double compute_sheet_thickness(const shell_closer *closer, int shell) {
    if (closer->params.thickness > 0) return closer->params.thickness;
    return MIN((is_masked(closer, shell) ? MASKED_THICKNESS : DEFAULT_THICKNESS) * closer->params.diameter,
               MAX_DEFAULT_THICKNESS * aabb3d_compute_diagonal(&closer->surfaces[shell].bounds));
}

static double get_capped_volume(const shell_closer *closer, int shell) {
    return closer->surfaces[shell].volume + closer->caps[shell].volume;
}

static bool do_caps_enclose_volume(const shell_closer *closer, int shell) {
    const shell_measures *cap = &closer->caps[shell];
    const double area = closer->surfaces[shell].area, volume = get_capped_volume(closer, shell);
    if (cap->area < SMALL_CAP_AREA * area) return volume > COINCIDENT_DISTANCE * closer->params.diameter * area / 2;
    const bool is_planar = vec3d_length(cap->area_vector) > MIN_PLANAR_AREA_RATIO * cap->area;
    return volume > MIN_CAPPED_DEPTH * compute_sheet_thickness(closer, shell) * area &&
           (is_planar || cap->area < MAX_CURVED_CAP_AREA * area);
}

static void cap_and_measure_shells(shell_closer *closer) {
    editable_mesh *mesh = closer->mesh;
    if (closer->params.thickness == 0) hole_filler_fill_all(mesh);
    closer->surfaces =
        shells_measure_all(mesh->triangles.items, closer->original_count, mesh->vertices.items, mesh->shell_count);
    closer->caps =
        shells_measure_all(&mesh->triangles.items[closer->original_count],
                           mesh->triangles.count - closer->original_count, mesh->vertices.items, mesh->shell_count);
}

/* If the capped mesh is inside out, reverses all of it and caps it again. */
static void correct_inversion(shell_closer *closer) {
    editable_mesh *mesh = closer->mesh;
    double volume = 0, area = 0;
    for (int i = 0; i < mesh->shell_count; i++) {
        volume += get_capped_volume(closer, i);
        area += closer->surfaces[i].area;
    }
    if (closer->params.thickness > 0 || volume > -DEFAULT_THICKNESS * closer->params.diameter * area) return;
    mesh->triangles.count = closer->original_count;
    for (int i = 0; i < mesh->triangles.count; i++) mesh_triangle_flip(&mesh->triangles.items[i]);
    shells_label_components(mesh, WINDING_KEEP);
    mem_free(closer->surfaces);
    mem_free(closer->caps);
    cap_and_measure_shells(closer);
}

/* A closed shell that is already about as thin as its sheet would be is left closed. */
static shell_kind choose_initial_kind(const shell_closer *closer, int shell, bool is_open) {
    const shell_measures *surface = &closer->surfaces[shell];
    if (!is_open) {
        const bool is_thick =
            fabs(surface->volume) > MIN_HOLLOW_DEPTH * compute_sheet_thickness(closer, shell) * surface->area;
        return is_masked(closer, shell) && is_thick ? SHELL_SHEET : SHELL_CLOSED;
    }
    const bool can_cap = closer->params.thickness == 0 && !is_masked(closer, shell);
    return can_cap && do_caps_enclose_volume(closer, shell) ? SHELL_CAPPED : SHELL_SHEET;
}

static void classify_shells(shell_closer *closer) {
    const editable_mesh *mesh = closer->mesh;
    bool *is_open = MEM_NEW(bool, mesh->shell_count);
    for (int side = 0; side < 3 * closer->original_count; side++)
        is_open[mesh->triangles.items[side / 3].shell] |= mesh->twins[side] == MESH_NO_TWIN;
    closer->kinds = MEM_NEW(shell_kind, mesh->shell_count);
    for (int i = 0; i < mesh->shell_count; i++) closer->kinds[i] = choose_initial_kind(closer, i, is_open[i]);
    mem_free(is_open);
    editable_mesh original = editable_mesh_clone(mesh);
    original.triangles.count = closer->original_count;
    closer->original = closed_mesh_create(&original);
    reclassify_shells(closer, closer->original_count, mesh->triangles.count, is_misplaced_cap, SHELL_CAPPED,
                      SHELL_SHEET, MAX_MISPLACED_AREA);
    reclassify_shells(closer, 0, closer->original_count, lies_on_solid, SHELL_SHEET, SHELL_DECAL, MIN_DECAL_AREA);
    closed_mesh_free(&closer->original);
}

static void keep_accepted_caps(const shell_closer *closer) {
    editable_mesh *mesh = closer->mesh;
    int count = closer->original_count;
    for (int i = count; i < mesh->triangles.count; i++) {
        mesh_triangle cap = mesh->triangles.items[i];
        cap.source_triangle = FACE_CUT;
        if (closer->kinds[cap.shell] == SHELL_CAPPED) mesh->triangles.items[count++] = cap;
    }
    mesh->triangles.count = count;
}

static void extrude_sheets(const shell_closer *closer) {
    double *thicknesses = MEM_NEW(double, closer->mesh->shell_count);
    for (int i = 0; i < closer->mesh->shell_count; i++)
        if (closer->kinds[i] == SHELL_SHEET) thicknesses[i] = compute_sheet_thickness(closer, i);
    sheet_extruder_extrude_all(closer->mesh, closer->original_count, thicknesses);
    mem_free(thicknesses);
}

/* Returns the number of triangles that it appended. */
static int move_decals_to_end(const shell_closer *closer) {
    editable_mesh *mesh = closer->mesh;
    const int count = mesh->triangles.count;
    for (int i = 0; i < closer->original_count; i++) {
        mesh_triangle triangle = mesh->triangles.items[i];
        if (closer->kinds[triangle.shell] != SHELL_DECAL) continue;
        VEC_PUSH(mesh->triangles, triangle);
        mesh_triangle_flip(&triangle);
        VEC_PUSH(mesh->triangles, triangle);
        mesh_triangle_collapse(&mesh->triangles.items[i]);
    }
    const int appended_count = mesh->triangles.count - count;
    editable_mesh_remove_collapsed_triangles(mesh);
    return appended_count;
}

static bool has_masked_triangles(const editable_mesh *mesh) {
    for (int i = 0; i < mesh->triangles.count; i++)
        if (mesh->triangles.items[i].masked_fraction > 0) return true;
    return false;
}

int open_shells_close_all(editable_mesh *mesh, const open_shell_params *params) {
    if (mesh->open_side_count == 0 && !has_masked_triangles(mesh)) return 0;
    shell_closer closer = {mesh, *params, .original_count = mesh->triangles.count};
    cap_and_measure_shells(&closer);
    correct_inversion(&closer);
    classify_shells(&closer);
    keep_accepted_caps(&closer);
    extrude_sheets(&closer);
    const int decal_triangle_count = move_decals_to_end(&closer);
    mem_free(closer.kinds);
    mem_free(closer.surfaces);
    mem_free(closer.caps);
    return decal_triangle_count;
}
