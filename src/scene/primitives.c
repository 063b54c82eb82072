/* The items that draw something. */
#include "scene/forms.h"

enum { MOST_CORNERS = 10000, MOST_POINTS = 1000000 };

static void add_points(marrow_group *group, mr_form_kind kind, const double *points, size_t count)
{
    if (!mr_group_is_sound(group))
        return;
    marrow_scene *scene = group->scene;
    size_t fewest = kind == MR_FORM_POINT ? 1 : kind == MR_FORM_POLYLINE ? 2 : 3;
    if (!mr_require(scene, count >= fewest,
                    "there are too few points; give a line 2 or more, and a polygon 3") ||
        !mr_require(scene, count <= (kind == MR_FORM_POLYGON ? MOST_CORNERS : MOST_POINTS),
                    "there are more points than the limit, 10,000 for a filled polygon and "
                    "1,000,000 for lines; split it") ||
        !mr_check_numbers(scene, points, 3 * count))
        return;
    mr_form *form = mr_form_of(scene, (int)kind, points, count);
    if (form && form->stream.index_count)
        mr_add_item(group, (mr_item){MR_ITEM_PRIMITIVE, .form = form});
}

void marrow_group_point(marrow_group *group, const double point[3], double w)
{
    if (group &&
        mr_require(group->scene, w != 0, "a point whose w is 0 lies at infinity; give another w"))
        add_points(group, MR_FORM_POINT, (const double[]){point[0] / w, point[1] / w, point[2] / w},
                   1);
}

void marrow_group_polyline(marrow_group *group, const double *points, size_t count)
{
    add_points(group, MR_FORM_POLYLINE, points, count);
}

void marrow_group_polygon(marrow_group *group, const double *points, size_t count, bool filled)
{
    add_points(group, filled ? MR_FORM_POLYGON : MR_FORM_OUTLINE, points, count);
}

static void add_unit_form(marrow_group *group, int kind, const double center[3], mat3s rotation,
                          const double size[3], int image)
{
    marrow_scene *scene = group->scene;
    if (mr_check_numbers(scene, center, 3) && mr_check_numbers(scene, size, 3) &&
        mr_require(scene, size[0] >= 0 && size[1] >= 0 && size[2] >= 0,
                   "a size or radius is negative; give one of 0 or more"))
        mr_add_item(group,
                    (mr_item){MR_ITEM_PRIMITIVE, .has_matrix = true, .image = image,
                              .matrix = mr_compose(mr_narrow(center), rotation, mr_narrow(size)),
                              .form = mr_form_of(scene, kind, NULL, 0)});
}

static bool takes_solid(const marrow_group *group, marrow_solid solid)
{
    return mr_group_is_sound(group) && mr_require(group->scene, (unsigned)solid <= MARROW_CONE,
                                                  "there is no such solid; see marrow.h");
}

void marrow_group_solid(marrow_group *group, marrow_solid solid, const double center[3],
                        const double size[3])
{
    if (takes_solid(group, solid))
        add_unit_form(group, (int)solid, center, glms_mat3_identity(), size, 0);
}

void marrow_group_solid_between(marrow_group *group, marrow_solid solid, const double from[3],
                                const double to[3], double radius)
{
    if (!takes_solid(group, solid))
        return;
    double center[3], along[3];
    for (int axis = 0; axis < 3; axis++) {
        center[axis] = (from[axis] + to[axis]) / 2;
        along[axis] = to[axis] - from[axis];
    }
    /* The shortest turn from +Y. */
    double level = hypot(along[0], along[2]);
    const double hinge[3] = {level > 0 ? along[2] / level : 1, 0,
                             level > 0 ? -along[0] / level : 0};
    add_unit_form(group, (int)solid, center, mr_rotation_about(hinge, atan2(level, along[1])),
                  (const double[]){2 * radius, hypot(level, along[1]), 2 * radius}, 0);
}

void marrow_group_image(marrow_group *group, const char *path, const double center[3], double width,
                        double height)
{
    int file = mr_group_is_sound(group) ? mr_scene_picture(group->scene, path) : 0;
    if (!file)
        return;
    const mr_texture *texture = group->scene->library->files[file - 1]->model->textures;
    add_unit_form(
        group, MR_FORM_SHEET, center, glms_mat3_identity(),
        (const double[]){width == 0 ? height * texture->width / texture->height : width, height, 1},
        file);
}
