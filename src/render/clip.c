#include "render/clip.h"

#include <string.h>

enum { PLANES = 5, ROUND_END = 9, MOST_CORNERS = 2 * ROUND_END + 2 * PLANES };

typedef struct {
    /* x / w and y / w are subpixels from the picture's centre. */
    double x, y, w, distance;
    bool placed; /* its fields already hold its place on the screen */
    float fields[MR_MAX_FIELDS];
} vertex;

typedef struct {
    vertex corners[MOST_CORNERS];
    int count;
} polygon;

static double picture_center(const mr_frame *frame, int axis)
{
    return (axis ? frame->height : frame->width) * (MR_SUBPIXELS / 2.0);
}

static vertex load_vertex(const mr_frame *frame, const mr_program *program,
                          const mr_posed_cluster *posed, uint32_t index)
{
    const mr_projection *lens = &frame->projection;
    vertex result = {.distance = -posed->view[2][index]};
    result.w = lens->perspective ? result.distance : 1;
    result.x = (double)lens->scale[0] * posed->view[0][index] +
               (lens->center[0] - picture_center(frame, 0)) * result.w;
    result.y = (double)lens->scale[1] * posed->view[1][index] +
               (lens->center[1] - picture_center(frame, 1)) * result.w;
    for (int field = 0; field < program->field_count; field++)
        memcpy(&result.fields[field], &posed->fields[field][index], sizeof(float));
    int32_t x = 0;
    memcpy(&x, &result.fields[MR_FIELD_X], sizeof x);
    result.placed = x < MR_VERTEX_OUTSIDE;
    return result;
}

static double distance_inside(const mr_frame *frame, const vertex *point, int plane)
{
    if (plane == 0)
        return point->distance - frame->projection.near;
    double along = plane <= 2 ? point->x : point->y;
    return MR_GUARD_BAND * point->w + (plane % 2 ? along : -along);
}

/* Always from the inside outward, whichever way a triangle walks the edge. */
static vertex cut_edge(const vertex *inside, double inside_by, const vertex *outside,
                       double outside_by)
{
    double t = inside_by / (inside_by - outside_by);
    vertex cut = {
        .x = inside->x + t * (outside->x - inside->x),
        .y = inside->y + t * (outside->y - inside->y),
        .w = inside->w + t * (outside->w - inside->w),
        .distance = inside->distance + t * (outside->distance - inside->distance),
    };
    for (int field = MR_FIRST_VARYING; field < MR_MAX_FIELDS; field++)
        cut.fields[field] = (float)(inside->fields[field] +
                                    t * ((double)outside->fields[field] - inside->fields[field]));
    return cut;
}

static void clip_to_plane(const mr_frame *frame, polygon *shape, int plane)
{
    double inside_by[MOST_CORNERS];
    bool crosses = false;
    for (int at = 0; at < shape->count; at++) {
        inside_by[at] = distance_inside(frame, &shape->corners[at], plane);
        crosses |= inside_by[at] < 0;
    }
    if (!crosses)
        return;
    polygon kept = {.count = 0};
    for (int at = 0; at < shape->count && kept.count < MOST_CORNERS - 1; at++) {
        int next = (at + 1) % shape->count;
        const vertex *a = &shape->corners[at], *b = &shape->corners[next];
        if (inside_by[at] >= 0)
            kept.corners[kept.count++] = *a;
        if (inside_by[at] >= 0 && inside_by[next] < 0)
            kept.corners[kept.count++] = cut_edge(a, inside_by[at], b, inside_by[next]);
        else if (inside_by[at] < 0 && inside_by[next] >= 0)
            kept.corners[kept.count++] = cut_edge(b, inside_by[next], a, inside_by[at]);
    }
    *shape = kept;
}

static void place_on_screen(const mr_frame *frame, vertex *point)
{
    int32_t place[2];
    for (int axis = 0; axis < 2; axis++) {
        double from_center = (axis ? point->y : point->x) / point->w;
        place[axis] = (int32_t)lrint(picture_center(frame, axis) +
                                     MR_CLAMP(from_center, -MR_GUARD_BAND, MR_GUARD_BAND));
    }
    memcpy(&point->fields[MR_FIELD_X], place, sizeof place);
    double distance = MR_MAX(point->distance, frame->projection.near);
    point->fields[MR_FIELD_Q] = (float)(frame->projection.perspective ? 1 / distance : distance);
}

/* Snapping can dent the polygon. A fan from the dent has no triangle turned over. */
static int choose_apex(const polygon *shape)
{
    for (int apex = 0; apex < shape->count; apex++) {
        bool clockwise = false, anticlockwise = false;
        for (int at = 1; at + 1 < shape->count; at++) {
            int64_t area = mr_record_area(shape->corners[apex].fields,
                                          shape->corners[(apex + at) % shape->count].fields,
                                          shape->corners[(apex + at + 1) % shape->count].fields);
            clockwise |= area > 0;
            anticlockwise |= area < 0;
        }
        if (!clockwise || !anticlockwise)
            return apex;
    }
    return 0;
}

static void bin_polygon(mr_binner *binner, const mr_frame *frame, const mr_program *program,
                        mr_culling culling, polygon *shape)
{
    for (int plane = 0; plane < PLANES; plane++)
        clip_to_plane(frame, shape, plane);
    float *records = shape->count >= 3 ? mr_begin_batch(binner, program, shape->count) : NULL;
    if (!records)
        return;

    for (int at = 0; at < shape->count; at++)
        if (!shape->corners[at].placed)
            place_on_screen(frame, &shape->corners[at]);
    int apex = choose_apex(shape);
    for (int at = 0; at < shape->count; at++)
        memcpy(records + (ptrdiff_t)at * program->stride,
               shape->corners[(apex + at) % shape->count].fields,
               (size_t)program->stride * sizeof *records);
    for (uint32_t at = 1; at + 1 < (uint32_t)shape->count; at++)
        mr_bin_large_triangle(
            binner, frame, culling,
            (mr_binned){(uint32_t)binner->batch_count - 1, at << 8 | (at + 1) << 16});
}

void mr_clip_triangle(mr_binner *binner, const mr_frame *frame, const mr_draw *draw,
                      const mr_posed_cluster *posed, uint32_t corners)
{
    polygon shape;
    shape.count = 3;
    for (int at = 0; at < 3; at++)
        shape.corners[at] = load_vertex(frame, draw->program, posed, corners >> 8 * at & 255);
    bin_polygon(binner, frame, draw->program, draw->culling, &shape);
}

/* A line stands out as a tube would, or the surface that it outlines would hide half of it. Its
 * place on the screen stays. */
static double raised_distance(const mr_frame *frame, const vertex *point, double reach)
{
    return MR_MAX(point->distance - 2 * reach * point->w / frame->projection.scale[0],
                  frame->projection.near);
}

void mr_clip_line(mr_binner *binner, const mr_frame *frame, const mr_draw *draw,
                  const mr_posed_cluster *posed, uint32_t from, uint32_t to)
{
    vertex ends[2] = {load_vertex(frame, draw->program, posed, from),
                      load_vertex(frame, draw->program, posed, to)};
    const double inside_by[2] = {distance_inside(frame, &ends[0], 0),
                                 distance_inside(frame, &ends[1], 0)};
    if (inside_by[0] < 0 && inside_by[1] < 0)
        return;
    for (int at = 0; at < 2; at++)
        if (inside_by[at] < 0)
            ends[at] = cut_edge(&ends[!at], inside_by[!at], &ends[at], inside_by[at]);

    double dx = ends[1].x / ends[1].w - ends[0].x / ends[0].w,
           dy = ends[1].y / ends[1].w - ends[0].y / ends[0].w;
    double width = mr_line_width(draw->program->material, draw->geometry->corners);
    double length = hypot(dx, dy), reach = MR_SUBPIXELS * width / 2;
    dx = length > 0 ? reach * dx / length : reach;
    dy = length > 0 ? reach * dy / length : 0;
    /* Each end is a half circle, from one side round to the other. */
    static const double arc[ROUND_END] = {0,          0.38268343, 0.70710678, 0.92387953, 1,
                                          0.92387953, 0.70710678, 0.38268343, 0};
    polygon shape;
    shape.count = 0;
    for (int end = 0; end < 2; end++) {
        for (int at = 0; at<ROUND_END; at += width> 8 ? 1 : width > 2 ? 2 : 4) {
            vertex *corner = &shape.corners[shape.count++];
            double along = (end ? 1 : -1) * arc[at];
            double across = (end ? 1 : -1) * (at < 4 ? arc[at + 4] : -arc[at - 4]);
            *corner = ends[end];
            corner->x += (along * dx - across * dy) * corner->w;
            corner->y += (along * dy + across * dx) * corner->w;
            corner->distance = raised_distance(frame, corner, reach);
            corner->placed = false;
        }
    }
    bin_polygon(binner, frame, draw->program, MR_CULL_NONE, &shape);
}
