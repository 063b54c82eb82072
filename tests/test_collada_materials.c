/* COLLADA's effects, samplers and bindings. */
#include "collada.h"
#include "image/picture.h"

/* Two texels: opaque red, and blue with an alpha of 64. */
static char *picture(void)
{
    char *seed = read_file(source_path("tests/fuzz/seeds/everything.dae"), NULL),
         *hex = strstr(seed, "89504e47");
    return text_of("<library_images><image id='i' name='dots'><data>%.*s</data></image>"
                   "</library_images>",
                   (int)strcspn(hex, "<"), hex);
}

static char *material(const char *parameters, const char *technique)
{
    return text_of(
        "<library_effects><effect id='e'><profile_COMMON>%s<technique>%s</technique>"
        "</profile_COMMON></effect></library_effects><library_materials><material id='m'>"
        "<instance_effect url='#e'></instance_effect></material></library_materials>",
        parameters, technique);
}

static const mr_pbr *surface_of(const char *libraries)
{
    return load_collada(text_of("%s%s", picture(), libraries), "")->materials->pbr;
}

#define TEXTURE "<texture texture='i' texcoord='T'/>"
#define TOOL(name)                                                                                 \
    "<asset><contributor><authoring_tool>" name "</authoring_tool></contributor></asset>"
#define assert_rgb(color, red, green, blue)                                                        \
    assert_near(mr_vec3((color).r, (color).g, (color).b), red, green, blue)

TEST_EACH(each_collada_shading_keeps_its_colors, 4)
{
    const char *model = (const char *[]){"constant", "lambert", "phong", "blinn"}[_i];
    const mr_pbr *surface = surface_of(material(
        "", text_of("<%s><emission><color>0.5 0 0 1</color></emission><diffuse><color>0 0.25 0 1"
                    "</color></diffuse><specular><color>0 0 0.75</color></specular><shininess>"
                    "<float> 25 </float></shininess></%s>",
                    model, model)));
    ck_assert(surface->unlit == (_i == 0) && surface->alpha_mode == MR_ALPHA_OPAQUE);
    assert_rgb(surface->base, _i ? 0 : 0.5F, _i ? 0.25F : 0, 0);
    assert_rgb(surface->emission, _i ? 0.5F : 0, 0, 0);
    assert_rgb(surface->specular, 0, 0, _i > 1 ? 0.75F : 0);
    ck_assert(surface->shininess == (_i > 1 ? 25 : 0));
}

/* In sRGB, 0.2140411 is shown as a half. */
TEST(collada_colors_from_blender_are_linear)
{
    const mr_pbr *surface = surface_of(
        text_of(TOOL("Blender 3.4.1") "%s",
                material("", "<lambert><emission><color>0 0 0.2140411 1</color></emission><diffuse>"
                             "<color>0.2140411 1 0 1</color></diffuse></lambert>")));
    assert_rgb(surface->base, 0.5F, 1, 0);
    assert_rgb(surface->emission, 0, 0, 0.5F);
}

TEST(a_collada_material_may_set_its_effects_parameters)
{
    const char *text = material("<newparam sid='a'><float4>1 0 0 1</float4></newparam>"
                                "<newparam sid='b'><float3>0 1 0</float3></newparam>",
                                "<lambert><emission><param ref='b'/></emission><diffuse>"
                                "<param ref='a'/></diffuse></lambert>");
    const mr_pbr *surface = surface_of(
        replaced(text, "</instance_effect>",
                 "<setparam ref='a'><float4>0 0 1 1</float4></setparam></instance_effect>"));
    assert_rgb(surface->base, 0, 0, 1);
    assert_rgb(surface->emission, 0, 1, 0);
}

#define CLEAR(rule) "<transparent" rule "><color>0.5 0.5 0.5 0.2</color></transparent>"
#define AMOUNT(value) "<transparency><float>" value "</float></transparency>"

static const struct {
    const char *asset, *channels;
    float alpha;
} opacities[] = {
    {"", CLEAR("") AMOUNT("0.5"), 0.1F},
    {"", CLEAR(" opaque='A_ONE'"), 0.2F},
    {"", CLEAR(" opaque='A_ONE'") AMOUNT("0"), 0},
    {"", CLEAR(" opaque='A_ZERO'") AMOUNT("0.5"), 0.9F},
    {"", CLEAR(" opaque='RGB_ONE'") AMOUNT("0.5"), 0.25F},
    {"", CLEAR(" opaque='RGB_ZERO'") AMOUNT("0.5"), 0.75F},
    {"", AMOUNT("0.3"), 0.3F},
    {TOOL("FBX COLLADA exporter"), CLEAR("") AMOUNT("0"), 1},
    {TOOL("FBX COLLADA exporter"), CLEAR("") AMOUNT("0.4"), 0.8F},
    {TOOL("FBX COLLADA exporter"), "", 1},
};

TEST_EACH(each_way_of_writing_collada_transparency_is_read, MR_COUNT(opacities))
{
    const mr_pbr *surface =
        surface_of(text_of("%s%s", opacities[_i].asset,
                           material("", text_of("<phong>%s</phong>", opacities[_i].channels))));
    ck_assert_float_eq_tol(surface->base.a, opacities[_i].alpha, 1e-6F);
    ck_assert_int_eq(surface->alpha_mode,
                     opacities[_i].alpha < 1 ? MR_ALPHA_BLEND : MR_ALPHA_OPAQUE);
}

TEST(a_bare_collada_transparency_of_0_is_opaque_with_a_warning)
{
    ck_assert(
        open_collada(material("", "<phong>" AMOUNT("0") "</phong>"), "")->materials->pbr->base.a ==
        1);
    assert_message("assumed-opaque", 2);
}

TEST_EACH(a_collada_texture_gives_opacity, 2)
{
    marrow_model *model =
        load_collada(text_of("%s%s", picture(),
                             material("", text_of("<lambert><diffuse>" TEXTURE
                                                  "</diffuse><transparent opaque='%s'>" TEXTURE
                                                  "</transparent></lambert>",
                                                  _i ? "A_ZERO" : "A_ONE"))),
                     "");
    ck_assert(model->texture_count == 1 && model->materials->pbr->alpha_mode == MR_ALPHA_BLEND);
    ck_assert_str_eq(model->textures->name, "dots");
    marrow_image image = mr_image_of_texture(model->arena, model->textures);
    assert_color(image.pixels[1], 0, 0, 255, _i ? 191 : 64);
}

static const struct {
    const char *sampler, *extra;
    mr_wrap across, up;
} wraps[] = {
    {"", "", MR_WRAP_REPEAT, MR_WRAP_REPEAT},
    {"<wrap_s>MIRROR</wrap_s><wrap_t>CLAMP</wrap_t>", "", MR_WRAP_MIRROR, MR_WRAP_EDGE},
    {"<wrap_s>BORDER</wrap_s><wrap_t>NONE</wrap_t>", "", MR_WRAP_BORDER, MR_WRAP_BORDER},
    {"", "<wrapU>FALSE</wrapU><wrapV>TRUE</wrapV><mirrorV>1</mirrorV>", MR_WRAP_EDGE,
     MR_WRAP_MIRROR},
};

/* In the form of 1.4, and then of 1.5. */
TEST_EACH(a_collada_sampler_wraps, 2 * MR_COUNT(wraps))
{
    const mr_mapper *mapper =
        &surface_of(
             material(text_of("<newparam sid='f'><surface><init_from>i</init_from></surface>"
                              "</newparam><newparam sid='s'><sampler2D>%s%s</sampler2D></newparam>",
                              _i % 2 ? "<instance_image url='#i'/>" : "<source>f</source>",
                              wraps[_i / 2].sampler),
                      text_of("<lambert><diffuse><texture texture='s'><extra><technique "
                              "profile='MAYA'>%s</technique></extra></texture></diffuse></lambert>",
                              wraps[_i / 2].extra)))
             ->maps[MR_BASE_MAP]
             .mapper;
    ck_assert_int_eq(mapper->texture.index, 0);
    ck_assert(mapper->wrap[0] == wraps[_i / 2].across && mapper->wrap[1] == wraps[_i / 2].up);
}

TEST(collada_extras_give_two_sides_a_normal_map_and_repeats)
{
    const mr_pbr *surface = surface_of(material(
        "", "<lambert/><extra><technique profile='FCOLLADA'><bump><texture texture='i'><extra>"
            "<technique profile='MAYA'><repeatU>3</repeatU></technique></extra></texture></bump>"
            "<double_sided>1</double_sided></technique></extra>"));
    const mr_pbr_texture *map = &surface->maps[MR_NORMAL_MAP];
    ck_assert(surface->two_sided && map->present && map->coordinator.scale[0] == 3);
}

TEST(a_collada_geometry_may_ask_for_two_sides)
{
    const char *extra =
        "<extra><technique profile='MAYA'><double_sided>1</double_sided></technique>"
        "</extra></geometry>";
    ck_assert(load_collada(replaced(triangle(), "</geometry>", extra), "<node>" SHOWN "</node>")
                  ->materials->pbr->two_sided);
}

TEST(a_collada_specular_texture_tints_the_highlight)
{
    const mr_pbr *surface = open_collada(text_of("%s%s", picture(),
                                                 material("", "<blinn><specular>" TEXTURE
                                                              "</specular><shininess><float>"
                                                              "30</float></shininess></blinn>")),
                                         "")
                                ->materials->pbr;
    assert_no_messages();
    ck_assert_int_eq(surface->maps[MR_SPECULAR_MAP].mapper.texture.index, 0);
    ck_assert(surface->roughness == 0.5F && surface->specular_tint[0] == 2);
}

TEST(a_collada_texture_that_is_not_drawn_is_named)
{
    open_collada(text_of("%s%s", picture(),
                         material("", "<phong><reflective>" TEXTURE "</reflective></phong>\n<extra>"
                                      "<technique profile='MAX3D'><specularLevel>" TEXTURE
                                      "</specularLevel></technique></extra>")),
                 "");
    assert_message("undrawn-map", 3);
    assert_message("unread-content", 3);
    assert_contains(all_messages(), "<specularLevel>");
}

static char *bound_to(int set)
{
    return text_of("<node><instance_geometry url='#g'><bind_material><technique_common>"
                   "<instance_material symbol='skin' target='#m'><bind_vertex_input semantic='T' "
                   "input_semantic='TEXCOORD' input_set='%d'/></instance_material>"
                   "</technique_common></bind_material></instance_geometry></node>",
                   set);
}

TEST(each_collada_instance_binds_its_own_uvs)
{
    const char *parts = text_of("%s%s<triangles material='skin'>" VERTEX
                                "<input semantic='TEXCOORD' source='#a' offset='0' set='1'/>"
                                "<input semantic='TEXCOORD' source='#b' offset='0' set='7'/>"
                                "<p>0 1 2</p></triangles>",
                                source("a", 2, "1 0 1 0 1 0"), source("b", 2, "7 0 7 0 7 0"));
    const marrow_model *model =
        load_collada(text_of("%s%s%s", picture(),
                             material("", "<lambert><diffuse>" TEXTURE "</diffuse></lambert>"),
                             geometry("g", "0 0 0 1 0 0 0 1 0", parts)),
                     text_of("%s%s", bound_to(7), bound_to(1)));
    mr_usage drawn = MR_UV0 + (mr_usage)model->materials->coordinators->uv_set;
    ck_assert(mr_vertex_value(model->shapes[0].vertices, drawn, 0).x == 7);
    ck_assert(mr_vertex_value(model->shapes[1].vertices, drawn, 0).x == 1);
}

TEST(collada_materials_come_in_the_order_of_their_ids)
{
    const marrow_model *model = load_collada(
        replaced(material("", "<lambert/>"), "</material>",
                 "</material><material id='a' name='zinc'><instance_effect url='#e'/></material>"),
        "");
    ck_assert_str_eq(model->materials[0].name, "zinc");
    ck_assert_str_eq(model->materials[1].name, "m");
}

/* One is drawn, by a URL of another machine, and no effect uses the other. */
TEST_EACH(no_output_replaces_a_picture_that_a_collada_file_names, 2)
{
    write_text(
        "in.dae",
        collada(text_of("<library_images><image id='i'><init_from>file:///C:/art/a%%20b.png"
                        "</init_from></image><image><init_from><ref>spare.png</ref></init_from>"
                        "</image></library_images>%s%s",
                        material("", "<lambert><diffuse>" TEXTURE "</diffuse></lambert>"),
                        triangle()),
                "<node>" SHOWN "</node>"));
    assert_runs(run(
        "marrow render '%s' --size 8x8 -o spare.png && cp spare.png 'a b.png' && cp spare.png was",
        source_path("tests/fixtures/lamp.cmdl")));
    ck_assert_str_eq(load("in.dae")->textures->name, "a b");
    const char *output = _i ? "spare.png" : "a b.png";
    ck_assert_int_ne(run("marrow render in.dae -o '%s'", output).status, 0);
    assert_runs(run("cmp was '%s'", output));
}
