/* Skinning, projection, vertex lighting and texture coordinates, a vertex to a lane. */
#include <float.h>

#include "pose/skin.h"
#include "render/kernels/curves.h"
#include "render/kernels/stages.h"

typedef enum { AS_POINT, AS_DIRECTION, AS_NORMAL, AS_HIDING } transform_kind;

INLINE v3 transform(const mr_palette_entry *entry, v3 v, transform_kind kind)
{
    if (kind == AS_HIDING)
        return (v3){.x = splat(entry->hidden)};
    if (kind == AS_NORMAL)
        return (v3){row_times(entry->normal[0], v), row_times(entry->normal[1], v),
                    row_times(entry->normal[2], v)};
    const float(*rows)[4] = entry->position;
    v3 turned = {row_times(rows[0], v), row_times(rows[1], v), row_times(rows[2], v)};
    if (kind == AS_DIRECTION)
        return turned;
    return (v3){turned.x + rows[0][3], turned.y + rows[1][3], turned.z + rows[2][3]};
}

INLINE v3 skin(const mr_draw *draw, const mr_cluster *cluster, size_t vertex, v3 v,
               transform_kind kind)
{
    if (!cluster->first_influence)
        return transform(draw->palette, v, kind);
    const int *range = &cluster->first_influence[vertex / MR_BLOCK];
    const float *weights = cluster->influence_weights + vertex % MR_BLOCK;
    v3 sum = {0};
    for (ptrdiff_t at = range[0]; at < range[1]; at++) {
        v3 moved = transform(&draw->palette[cluster->influence_entries[at]], v, kind);
        sum = add3(sum, scale3(moved, load(weights + at * MR_BLOCK)));
    }
    return sum;
}

/* A component's array within a block of `components`, from this vertex on. */
INLINE const float *block_at(const float *blocks, int components, int component, size_t vertex)
{
    return blocks + (vertex / MR_BLOCK * (size_t)components + (size_t)component) * MR_BLOCK +
           vertex % MR_BLOCK;
}

/* NULL if the shape lacks it. */
INLINE const float *attribute_at(const mr_draw *draw, const mr_cluster *cluster, mr_usage usage,
                                 size_t vertex)
{
    int first = draw->geometry->first_component[usage];
    return first == MR_NONE
               ? NULL
               : block_at(cluster->attributes, draw->geometry->component_count, first, vertex);
}

/* The copies stay in registers, since no store can change them. */
static void skin_positions(cluster_state *state, const mr_draw *draw, const mr_cluster *cluster)
{
    const mr_draw own_draw = *draw;
    const mr_cluster own = *cluster;
    for (size_t vertex = 0; vertex < (size_t)own.block_count * MR_BLOCK; vertex += W) {
        v3 stored = load3(block_at(own.positions, 3, 0, vertex), MR_BLOCK);
        store3(&state->posed.view[0][vertex], MR_CLUSTER_VERTICES,
               skin(&own_draw, &own, vertex, stored, AS_POINT));
    }
}

INLINE void project_vertices(cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                             const mr_cluster *cluster, bool hides_some)
{
    const mr_projection lens = frame->projection;
    const float middle_x = (float)frame->width * MR_SUBPIXELS / 2;
    const float middle_y = (float)frame->height * MR_SUBPIXELS / 2;
    /* Well inside the planes that clip.c cuts at, so that the two never disagree. */
    const float safe = MR_GUARD_BAND * 0.9F;
    vi least[2] = {splat_int(INT32_MAX), splat_int(INT32_MAX)},
       greatest[2] = {~least[0], ~least[1]};

    for (size_t vertex = 0, end = (size_t)cluster->block_count * MR_BLOCK; vertex < end;
         vertex += W) {
        v3 view = load3(&state->posed.view[0][vertex], MR_CLUSTER_VERTICES);
        v3 screen = project(&lens, view);

        vi inside = (absolute(screen.x - middle_x) < safe) & (absolute(screen.y - middle_y) < safe);
        vi usable = absolute(view.x) + absolute(view.y) + absolute(view.z) <= FLT_MAX;
        if (hides_some)
            usable &= skin(draw, cluster, vertex, view, AS_HIDING).x <= MR_HIDING_WEIGHT;
        vi in_front = -view.z >= lens.near, x = round_to_int(screen.x), y = round_to_int(screen.y);
        if (mask_bits(inside & in_front & usable) != ALL_LANES) {
            x = pick_int(inside, x, splat_int(MR_VERTEX_OUTSIDE));
            x = pick_int(in_front, x, splat_int(MR_VERTEX_BEHIND));
            x = pick_int(usable, x, splat_int(MR_VERTEX_DROPPED));
        }
        store3(&state->posed.fields[MR_FIELD_X][vertex], MR_CLUSTER_VERTICES,
               (v3){(vf)x, (vf)y, screen.z});
        store_pairs(state->places[vertex], x, y);
        UNROLLED for (int axis = 0; axis < 2; axis++)
        {
            least[axis] = minimum_int(least[axis], axis ? y : x);
            greatest[axis] = maximum_int(greatest[axis], axis ? y : x);
        }
    }
    UNROLLED for (int axis = 0; axis < 2; axis++)
    {
        state->least[axis] = least_lane(least[axis]);
        state->greatest[axis] = ~least_lane(~greatest[axis]);
    }
}

/* Two short loops overlap better than one long one. */
void place_vertices(cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                    const mr_cluster *cluster)
{
    skin_positions(state, draw, cluster);
    if (draw->hides_some)
        project_vertices(state, frame, draw, cluster, true);
    else
        project_vertices(state, frame, draw, cluster, false);
}

/* These stand in for normals that the shape lacks, so they face whichever side is seen. */
static void compute_face_normals(cluster_state *state, const mr_projection *lens, int stride,
                                 float *normals)
{
    for (int triangle = 0; triangle < stride; triangle += W) {
        v3 corners[3];
        for (int at = 0; at < 3; at++)
            corners[at] = load3(&state->posed.view[0][at * stride + triangle], MR_CLUSTER_VERTICES);
        v3 normal = normalize3(cross3(normalize3(subtract3(corners[1], corners[0])),
                                      normalize3(subtract3(corners[2], corners[0]))));
        vi away = dot3(normal, toward_eye(lens, corners[0])) < 0;
        normal = scale3(normal, pick(away, splat(-1), splat(1)));
        for (int at = 0; at < 3; at++)
            store3(&normals[at * stride + triangle], MR_CLUSTER_VERTICES, normal);
    }
}

/* As in OpenGL, whose terms these are. */
INLINE vf cone_share(const mr_light_plan *light, vf cosine)
{
    return pick(cosine >= light->cone_cosine,
                power_of_two(light->cone_exponent * logarithm2(saturate(cosine))), splat(0));
}

INLINE v3 vertex_light(const mr_light_plan *light, v3 position, v3 normal)
{
    v3 toward = splat3(light->toward);
    vf strength = splat(1);
    if (light->positional) {
        v3 offset = subtract3(splat3(light->position), position);
        vf squared = dot3(offset, offset);
        const float *terms = light->falloff;
        toward = normalize3(offset);
        if (terms[0] != 0 || terms[1] != 0 || terms[2] != 0)
            strength = 1 / (terms[0] + terms[1] * square_root(squared) + terms[2] * squared);
        if (light->has_cone)
            strength *= cone_share(light, dot3(toward, splat3(light->toward)));
    }
    strength *= maximum(dot3(normal, toward), splat(0));
    return add3(splat3(light->ambient), scale3(splat3(light->diffuse), strength));
}

INLINE void store_primary_color(float *fields, const mr_vertex_light_plan *plan,
                                const float *colors, v3 position, v3 normal)
{
    v3 rgb = {0};
    vf alpha = splat(plan->alpha);
    if (colors) {
        rgb = scale3(load3(colors, MR_BLOCK), splat(plan->color_scale));
        alpha *= load(colors + (ptrdiff_t)3 * MR_BLOCK);
    }
    for (int at = 0; at < plan->light_count; at++)
        rgb = add3(rgb, vertex_light(&plan->lights[at], position, normal));
    if (plan->has_hemisphere) {
        vf skyward = plan->lerp * (1 + dot3(normal, splat3(plan->sky_direction)));
        v3 lit = add3(splat3(plan->ground), scale3(splat3(plan->sky_less_ground), skyward));
        rgb = add3(rgb, plan->occludes ? scale3(lit, alpha) : lit);
    }
    store3(fields, MR_CLUSTER_VERTICES,
           (v3){clamp(rgb.x, 0, 255), clamp(rgb.y, 0, 255), clamp(rgb.z, 0, 255)});
    store(fields + (ptrdiff_t)3 * MR_CLUSTER_VERTICES, clamp(alpha * 255, 0, 255));
}

INLINE void store_coordinates(float *fields, const mr_coordinates_plan *plan, const mr_frame *frame,
                              const float *uv, v3 position, v3 normal)
{
    vf u = splat(0), v = splat(0);
    if (plan->kind == MR_COORDINATES_CUBE) {
        v3 eye = toward_eye(&frame->projection, position);
        store3(fields, MR_CLUSTER_VERTICES, subtract3(scale3(normal, 2 * dot3(normal, eye)), eye));
        return;
    }
    if (plan->kind == MR_COORDINATES_SPHERE) {
        u = 0.5F * normal.x + 0.5F;
        v = 0.5F * normal.y + 0.5F;
    } else if (plan->kind == MR_COORDINATES_SCREEN_BY_VERTEX) {
        v3 screen = project(&frame->projection, position);
        u = screen.x / (float)(frame->width * MR_SUBPIXELS);
        v = 1 - screen.y / (float)(frame->height * MR_SUBPIXELS);
    } else if (uv) {
        u = load(uv);
        v = load(uv + MR_BLOCK);
    }
    store(fields, through_matrix(plan->matrix[0], u, v));
    store(fields + MR_CLUSTER_VERTICES, through_matrix(plan->matrix[1], u, v));
}

/* Meanwhile it fetches the memory that the records will go to. */
static void compute_normals(cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                            const mr_cluster *cluster, float *normals, const float *records)
{
    const mr_draw own_draw = *draw;
    const mr_cluster own = *cluster;
    const size_t end = (size_t)own.block_count * MR_BLOCK;
    const int first = draw->geometry->first_component[MR_NORMAL];
    const int components = draw->geometry->component_count;
    const size_t stride = (size_t)draw->program->stride;
    if (draw->geometry->faceted) {
        compute_face_normals(state, &frame->projection, own.corner_stride, normals);
        return;
    }
    if (first == MR_NONE) { /* a line has no face, so it faces the viewer */
        for (size_t vertex = 0; vertex < end; vertex += W)
            store3(normals + vertex, MR_CLUSTER_VERTICES, (v3){.z = splat(1)});
        return;
    }
    for (size_t vertex = 0; vertex < end; vertex += W) {
        v3 stored = load3(block_at(own.attributes, components, first, vertex), MR_BLOCK);
        for (size_t at = 0; records && at < W * stride; at += MR_CACHE_LINE / sizeof *records)
            __builtin_prefetch(records + vertex * stride + at, 1);
        store3(normals + vertex, MR_CLUSTER_VERTICES,
               skin(&own_draw, &own, vertex, stored, AS_NORMAL));
    }
    for (size_t vertex = 0; vertex < end; vertex += W)
        store3(normals + vertex, MR_CLUSTER_VERTICES,
               normalize3(load3(normals + vertex, MR_CLUSTER_VERTICES)));
}

INLINE v3 tangent_at(const mr_draw *draw, const mr_cluster *cluster, size_t vertex)
{
    const float *stored = attribute_at(draw, cluster, MR_TANGENT, vertex);
    v3 tangent = stored ? load3(stored, MR_BLOCK) : (v3){.x = splat(1)};
    return normalize3(skin(draw, cluster, vertex, tangent, AS_DIRECTION));
}

/* The varyings that only a physically based material has. */
static void store_surface_fields(cluster_state *state, const mr_draw *draw,
                                 const mr_cluster *cluster, size_t vertex)
{
    const mr_program *program = draw->program;
    float(*fields)[MR_CLUSTER_VERTICES] = state->posed.fields;
    for (ptrdiff_t channel = 0; program->color_field != MR_NONE && channel < 4; channel++) {
        vf shown = load(attribute_at(draw, cluster, MR_VERTEX_COLOR, vertex) + channel * MR_BLOCK);
        store(&fields[program->color_field + channel][vertex],
              channel < 3 ? decode(shown) : saturate(shown));
    }
    if (program->handedness_field != MR_NONE) {
        vf sign = splat(draw->side);
        if (program->tangent_field != MR_NONE) {
            float *tangents = &fields[program->tangent_field][vertex];
            store3(tangents, MR_CLUSTER_VERTICES,
                   scale3(load3(tangents, MR_CLUSTER_VERTICES), sign));
            sign *= draw->handedness *
                    load(attribute_at(draw, cluster, MR_TANGENT, vertex) + (ptrdiff_t)3 * MR_BLOCK);
        }
        store(&fields[program->handedness_field][vertex], sign);
    }
    if (program->scale_field != MR_NONE) {
        v3 diagonal = skin(draw, cluster, vertex, all3(splat(0.57735F)), AS_DIRECTION);
        store(&fields[program->scale_field][vertex], square_root(dot3(diagonal, diagonal)));
    }
}

static void write_records(const mr_posed_cluster *posed, size_t end, ptrdiff_t stride,
                          float *records)
{
    for (size_t vertex = 0; vertex < end; vertex += W, records += W * stride) {
        for (ptrdiff_t first = 0; first < stride; first += 4) {
            vf fields[4];
            UNROLLED for (int at = 0; at < 4; at++) fields[at] =
                load(&posed->fields[first + at][vertex]);
            store_fields(records + first, stride, fields);
        }
    }
}

/* Each kind has a loop of its own, since short loops overlap better than one long one. */
void compute_varyings(cluster_state *state, const mr_frame *frame, const mr_draw *draw,
                      const mr_cluster *cluster, float *records)
{
    const mr_program *program = draw->program;
    const size_t end = (size_t)cluster->block_count * MR_BLOCK;
    float(*fields)[MR_CLUSTER_VERTICES] = state->posed.fields;
    const float *positions = state->posed.view[0];
    float *normals =
        program->normal_field == MR_NONE ? state->normals[0] : fields[program->normal_field];
    if (program->needs_normals)
        compute_normals(state, frame, draw, cluster, normals, records);

    for (size_t vertex = 0; program->tangent_field != MR_NONE && vertex < end; vertex += W)
        store3(&fields[program->tangent_field][vertex], MR_CLUSTER_VERTICES,
               tangent_at(draw, cluster, vertex));
    for (size_t vertex = 0; program->surface && vertex < end; vertex += W)
        store_surface_fields(state, draw, cluster, vertex);
    if (!program->surface && program->color_field != MR_NONE)
        for (size_t vertex = 0; vertex < end; vertex += W)
            store_primary_color(&fields[program->color_field][vertex], &program->vertex_lights,
                                attribute_at(draw, cluster, MR_VERTEX_COLOR, vertex),
                                load3(positions + vertex, MR_CLUSTER_VERTICES),
                                load3(normals + vertex, MR_CLUSTER_VERTICES));
    for (int at = 0; at < MR_TEXTURE_UNITS; at++) {
        const mr_coordinates_plan plan = program->coordinates[at];
        if (plan.kind == MR_COORDINATES_UNUSED || plan.kind == MR_COORDINATES_SCREEN_BY_PIXEL)
            continue;
        const float *uv = attribute_at(draw, cluster, MR_UV0 + (mr_usage)plan.uv_set, 0);
        const int components = draw->geometry->component_count;
        for (size_t vertex = 0; vertex < end; vertex += W)
            store_coordinates(&fields[plan.field][vertex], &plan, frame,
                              uv ? block_at(uv, components, 0, vertex) : NULL,
                              load3(positions + vertex, MR_CLUSTER_VERTICES),
                              load3(normals + vertex, MR_CLUSTER_VERTICES));
    }
    if (records)
        write_records(&state->posed, end, program->stride, records);
}
