/* The items that change the pen. */
#include "scene/instance.h"

enum { WIDEST_LINE = 256 };

#define PEN_ITEM(member, value)                                                                    \
    pen_item(offsetof(mr_pen, member), value, sizeof((mr_pen){0}.member))

static mr_item pen_item(size_t offset, const void *value, size_t size)
{
    mr_item item = {MR_ITEM_PEN, (uint8_t)offset, (uint8_t)size};
    memcpy(item.pen_bytes, value, size);
    return item;
}

mr_pen mr_first_pen(void)
{
    return (mr_pen){{1, 1, 1}, 1};
}

void marrow_group_color(marrow_group *group, const double color[3])
{
    if (group && mr_check_color(group->scene, color, 3))
        mr_add_item(group, PEN_ITEM(color, mr_narrow(color).raw));
}

unsigned char *mr_first_color(marrow_group *group)
{
    for (int at = 0; at < group->item_count; at++)
        if (group->items[at].kind == MR_ITEM_PEN &&
            group->items[at].pen_offset == offsetof(mr_pen, color))
            return group->items[at].pen_bytes;
    mr_settle(group->scene);
    const mr_pen inherited = group->instance ? group->instance->pen : mr_first_pen();
    const mr_item item = PEN_ITEM(color, inherited.color);
    mr_add_item(group, item);
    if (!mr_group_is_sound(group))
        return NULL;
    memmove(group->items + 1, group->items, (size_t)(group->item_count - 1) * sizeof item);
    group->items[0] = item;
    mr_note_reshuffle(group);
    return group->items[0].pen_bytes;
}

void marrow_group_alpha(marrow_group *group, double alpha)
{
    if (group && mr_check_color(group->scene, &alpha, 1))
        mr_add_item(group, PEN_ITEM(alpha, &(float){(float)alpha}));
}

void marrow_group_line_width(marrow_group *group, double pixels)
{
    if (group && mr_require(group->scene, pixels > 0 && pixels <= WIDEST_LINE,
                            "the width is out of range; give pixels above 0, up to 256"))
        mr_add_item(group, PEN_ITEM(line_width, &(float){(float)pixels}));
}

void marrow_group_lit(marrow_group *group, bool lit)
{
    mr_add_item(group, PEN_ITEM(unlit, &(int){!lit}));
}

static mr_color narrow_color(const double color[4])
{
    return (mr_color){(float)color[0], (float)color[1], (float)color[2], (float)color[3]};
}

static bool is_span(double length)
{
    return length >= 1e-6 && length <= 1e6;
}

void marrow_group_gradient(marrow_group *group, marrow_gradient mode, const double from[2],
                           const double to[2], const double from_color[4], const double to_color[4])
{
    struct mr_pen_gradient gradient = {0};
    if (group && mode != MARROW_NO_GRADIENT &&
        mr_require(group->scene, (unsigned)mode <= MARROW_GRADIENT_RADIAL,
                   "there is no such gradient; see marrow.h") &&
        mr_check_numbers(group->scene, from, 2) && mr_check_color(group->scene, from_color, 4) &&
        mr_check_color(group->scene, to_color, 4) &&
        mr_require(group->scene, is_span(hypot(to[0] - from[0], to[1] - from[1])),
                   "the gradient has no direction; give two different picture points, from 0 to 1"))
        gradient = (struct mr_pen_gradient){mode,
                                            {(float)from[0], (float)from[1]},
                                            {(float)to[0], (float)to[1]},
                                            {narrow_color(from_color), narrow_color(to_color)}};
    mr_add_item(group, PEN_ITEM(gradient, &gradient));
}

void marrow_group_pattern(marrow_group *group, const char *path, const double tile[2])
{
    struct mr_pen_pattern pattern = {
        mr_group_is_sound(group) && path ? mr_scene_picture(group->scene, path) : 0};
    if (pattern.file) {
        marrow_scene *scene = group->scene;
        const mr_texture *texture = scene->library->files[pattern.file - 1]->model->textures;
        double width = tile ? tile[0] : texture->width / (double)scene->view.width;
        double height = tile ? tile[1] : texture->height / (double)scene->view.height;
        if (mr_require(scene, is_span(width) && is_span(height),
                       "the pattern's size is out of range; give shares of the picture above 0"))
            pattern = (struct mr_pen_pattern){pattern.file, true, {(float)width, (float)height}};
    }
    mr_add_item(group, PEN_ITEM(pattern, &pattern));
}

void marrow_group_pattern_origin(marrow_group *group, const double origin[2])
{
    if (group && mr_check_numbers(group->scene, origin, 2))
        mr_add_item(group,
                    PEN_ITEM(pattern_origin, ((float[]){(float)origin[0], (float)origin[1]})));
}

void marrow_group_enable_pattern(marrow_group *group, bool enabled)
{
    mr_add_item(group, PEN_ITEM(pattern.enabled, &(int){enabled}));
}
