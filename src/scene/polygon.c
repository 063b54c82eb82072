/* A filled polygon's triangles and normals. */
#include "mesh/triangulate.h"
#include "scene/forms.h"

void mr_fill_polygon(mr_arena *arena, mr_form *form)
{
    mr_polygon polygon = {form->positions->raw, NULL, (uint32_t)form->vertices.count};
    double normal[3];
    mr_polygon_normal(&polygon, normal);
    double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = length > 0 ? normal[axis] / length : axis == 2;
    for (uint32_t at = 0; at < polygon.count; at++)
        form->normals[at] = mr_narrow(normal);
    /* The first ear is at the second corner. Scenes have always had theirs at the first. */
    uint32_t *points = MR_NEW(arena, uint32_t, polygon.count);
    for (uint32_t at = 0; points && at < polygon.count; at++)
        points[at] = (at + polygon.count - 1) % polygon.count;
    polygon.points = points;
    if (!points || !mr_triangulate(arena, &polygon, form->indices))
        return;
    for (const uint32_t *at = form->indices; at < form->indices + 3 * (size_t)(polygon.count - 2);
         at += 3) {
        const uint32_t corners[] = {points[at[0]], points[at[1]], points[at[2]]};
        double across[3];
        mr_polygon_normal(&(mr_polygon){polygon.positions, corners, 3}, across);
        if (across[0] == 0 && across[1] == 0 && across[2] == 0)
            continue;
        memcpy(form->indices + form->stream.index_count, corners, sizeof corners);
        form->stream.index_count += 3;
    }
    mr_release(arena, points);
}
