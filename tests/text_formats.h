/* What the tests of OBJ, SMD, PLY and STL share. */
#ifndef TESTS_TEXT_FORMATS_H
#define TESTS_TEXT_FORMATS_H

#include "image/picture.h"
#include "model/pbr.h"
#include "support.h"

static inline marrow_model *load_as(const char *path, const char *text)
{
    write_text(path, text);
    return load(path);
}

/* Of the shape's nth corner, counted through its triangles, lines or points. */
static inline vec4s corner_value(const marrow_model *model, int shape, mr_usage usage, int corner)
{
    ck_assert_int_lt(shape, model->shape_count);
    const mr_shape *own = &model->shapes[shape];
    ck_assert(mr_has_attribute(own->vertices, usage));
    ck_assert_int_lt(corner, own->sets->streams->index_count);
    return mr_vertex_value(own->vertices, usage, own->sets->streams->indices[corner]);
}

#define assert_corner(model, shape, usage, corner, x, y, z)                                        \
    assert_near(glms_vec3(corner_value(model, shape, usage, corner)), x, y, z)
#define assert_rgb(color, red, green, blue)                                                        \
    assert_near(mr_vec3((color).r, (color).g, (color).b), red, green, blue)

/* Of the triangles that face +Z, less those that face away. */
static inline double area_of(const marrow_model *model, int shape)
{
    double area = 0;
    for (int at = 0; at < model->shapes[shape].sets->streams->index_count; at += 3) {
        vec4s a = corner_value(model, shape, MR_POSITION, at),
              b = corner_value(model, shape, MR_POSITION, at + 1),
              c = corner_value(model, shape, MR_POSITION, at + 2);
        area += ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    }
    return area;
}

static inline const char *bone_names(const marrow_model *model)
{
    const char *names = "";
    for (int at = 0; at < model->bone_count; at++)
        names = text_of("%s%s%s", names, at ? "," : "", model->bones[at].name);
    return names;
}

static inline const char *material_names(const marrow_model *model)
{
    const char *names = "";
    for (int at = 0; at < model->material_count; at++)
        names = text_of("%s%s%s", names, at ? "," : "", model->materials[at].name);
    return names;
}

/* A picture of two pixels, side by side. */
static inline void write_pair(const char *path, uint32_t left, uint32_t right)
{
    marrow_image image = {2, 1, (uint32_t[]){left, right}};
    ck_assert_int_eq(marrow_image_save(context, &image, path), MARROW_OK);
}

static inline uint32_t base_texel(const marrow_model *model, int material, int x)
{
    int index = model->materials[material].pbr->maps[MR_BASE_MAP].mapper.texture.index;
    ck_assert_int_ne(index, MR_NONE);
    return mr_image_of_texture(model->arena, &model->textures[index]).pixels[x];
}

typedef struct {
    const char *from, *to, *code;
    int line;
    marrow_status status;
} text_fault;

static inline void assert_fault(const char *path, const char *text, const text_fault *fault)
{
    write_text(path, replaced(text, fault->from, fault->to));
    ck_assert_msg(try_loading(path) == fault->status, "%s: %s", fault->to, all_messages());
    assert_message(fault->code, fault->line);
}

enum { SAVED_FORMS = 7 };

/* Saves an ASCII text as editors and other systems do, under a name that tells nothing. */
static inline marrow_model *load_saved_form(const char *text, int form)
{
    const char *forms[SAVED_FORMS] = {
        replaced_everywhere(text, "\n", "\r\n"), replaced_everywhere(text, "\n", "\r"),
        replaced_everywhere(replaced_everywhere(text, " ", " \t"), "\n",
                            strstr(text, "\\\n") ? " \n\t" : " \n\n\t"),
        text_of("\xEF\xBB\xBF%s", text), text_of("%.*s", (int)strlen(text) - 1, text)};
    if (forms[form])
        return load_as("saved", forms[form]);
    size_t length = strlen(text), low = form % 2;
    char *wide = zeroed(length + 1, 2);
    wide[low] = '\xFF';
    wide[!low] = '\xFE';
    for (size_t at = 0; at < length; at++)
        wide[2 * at + 2 + low] = text[at];
    write_bytes("saved", wide, 2 * length + 2);
    return load("saved");
}

#endif
