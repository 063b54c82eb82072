/* FBX's layer elements, materials and textures. */
#include "image/png.h"

#include "fbx_text.h"
#include "image/picture.h"
#include "model/pbr.h"

/* Two triangles that meet at a right angle along the Y axis: one faces +Z, and the other +X. */
#define FOLD                                                                                       \
    "Vertices: 0,0,0, 0,1,0, -1,0,0, 0,0,-1\nPolygonVertexIndex: 0,1,-3, 1,0,-4\nEdges: "          \
    "0,1,2,4,5\n"

static const mr_shape *load_fold(const char *elements)
{
    return load_fbx("", text_of(NODE(1, "a", "") GEOMETRY(2, FOLD "%s"), elements), JOIN(2, 1))
        ->shapes;
}

static vec4s at_corner(const mr_shape *shape, mr_usage usage, int corner)
{
    return mr_vertex_value(shape->vertices, usage, shape->sets->streams->indices[corner]);
}

static const struct {
    const char *element;
    float u[6];
    bool is_short;
} mappings[] = {
    {ELEMENT("UV", "ByPolygonVertex", "UV: 1,0,2,0,3,0,4,0,5,0,6,0\n"), {1, 2, 3, 4, 5, 6}},
    {ELEMENT("UV", "ByPolygonVertex", "UV: 1,0,2,0\nUVIndex: 1,0,-1,1,1,0\n"), {2, 1, 0, 2, 2, 1}},
    {ELEMENT("UV", "ByVertice", "UV: 1,0,2,0,3,0,4,0\n"), {1, 2, 3, 2, 1, 4}},
    {ELEMENT("UV", "ByControlPoint", "UV: 1,0,2,0\nUVIndex: 1,1,0,0\n"), {2, 2, 1, 2, 2, 1}},
    {ELEMENT("UV", "ByPolygon", "UV: 1,0,2,0\n"), {1, 1, 1, 2, 2, 2}},
    {ELEMENT("UV", "ByPolygon", "UV: 1,0,2,0,3,0,4,0,5,0,6,0\n"), {1, 2, 3, 4, 5, 6}},
    {ELEMENT("UV", "AllSame", "UV: 7,0\n"), {7, 7, 7, 7, 7, 7}},
    {ELEMENT("UV", "ByPolygonVertex", "UV: 1,0,2,0\n"), {1, 2, 2, 2, 2, 2}, true},
};

TEST_EACH(each_mapping_gives_corners_their_values, MR_COUNT(mappings))
{
    const mr_shape *shape = load_fold(mappings[_i].element);
    for (int corner = 0; corner < 6; corner++)
        ck_assert_float_eq(at_corner(shape, MR_UV0, corner).x, mappings[_i].u[corner]);
    ck_assert_int_eq(find_message("short-layer") != NULL, mappings[_i].is_short);
}

TEST_EACH(smoothing_gives_the_normals_that_a_mesh_lacks, 4)
{
    static const char *const elements[] = {
        ELEMENT("Smoothing", "ByPolygon", "Smoothing: 3,6\n"),
        ELEMENT("Smoothing", "ByEdge", "Smoothing: 1,0,0,0,0\n"),
        ELEMENT("Smoothing", "ByPolygon", "Smoothing: 1,2\n"),
        ELEMENT("Smoothing", "ByEdge", "Smoothing: 0,1,1,1,1\n")};
    const mr_shape *shape = load_fold(elements[_i]);
    assert_near(glms_vec3(at_corner(shape, MR_NORMAL, 0)), _i < 2 ? 0.707107F : 0, 0,
                _i < 2 ? 0.707107F : 1);
    assert_near(glms_vec3(at_corner(shape, MR_NORMAL, 5)), 1, 0, 0);
}

#define MATERIAL(id, name, records) "Material: " #id ",'Material::" name "','' {\n" records "}\n"

TEST(slots_count_among_each_instance_s_own_materials)
{
    marrow_model *model =
        load_fbx("",
                 NODE(1, "a", "") NODE(2, "b", "") MATERIAL(3, "first", "")
                     MATERIAL(4, "second", "") MATERIAL(5, "spare", "")
                         GEOMETRY(9, FOLD ELEMENT("Material", "ByPolygon", "Materials: 1,0\n")),
                 JOIN(9, 1) JOIN(9, 2) JOIN(3, 1) JOIN(4, 1) JOIN(3, 2));
    const char *const names[] = {"second", "first", "first"};
    ck_assert_int_eq(model->mesh_count, MR_COUNT(names));
    for (int at = 0; at < MR_COUNT(names); at++)
        ck_assert_str_eq(model->materials[model->meshes[at].material].name, names[at]);
    assert_contains(find_message("unused-materials")->text, "1 material that");
}

#define BLENDER "FBXHeaderExtension: {\nCreator: 'Blender (stable FBX IO) - 3.4.1'\n}\n"
#define UV_SET(number, name, uvs)                                                                  \
    "LayerElementUV: " #number " {\nName: '" name                                                  \
    "'\nMappingInformationType: 'ByVertice'\nUV: " uvs "\n}\n"

static marrow_model *load_material(const char *header, const char *properties, const char *objects,
                                   const char *links)
{
    return load_fbx(header,
                    text_of(NODE(1, "a", "") GEOMETRY(2, TRIANGLE UV_SET(1, "b", "0,0,2,0,0,2")
                                                             UV_SET(0, "a", "0,0,1,0,0,1"))
                                MATERIAL(3, "m", PROPERTIES("%s")) "%s",
                            properties, objects),
                    text_of(JOIN(2, 1) JOIN(3, 1) "%s", links));
}

#define TERMS                                                                                      \
    PROPERTY("DiffuseColor", "1,0.5,0")                                                            \
    PROPERTY("DiffuseFactor", "0.5")                                                               \
    PROPERTY("TransparentColor", "0.5,0.5,0.5")                                                    \
    PROPERTY("TransparencyFactor", "0.5")                                                          \
    PROPERTY("ShininessExponent", "25") PROPERTY("ReflectionFactor", "0.3")

TEST(a_phong_material_is_its_colours_times_their_factors)
{
    const mr_pbr *surface = load_material("", TERMS, "", "")->materials->pbr;
    ck_assert_uint_eq(mr_pack_color(surface->base), mr_rgba(128, 64, 0, 191));
    ck_assert(surface->reflectance == MR_PHONG && surface->alpha_mode == MR_ALPHA_BLEND);
    ck_assert(surface->shininess == 25 && surface->metallic == 0);
}

/* Linear 0.5 and 0.25 are 188 and 137 in sRGB. */
TEST(blender_s_phong_is_its_principled_shader_in_linear_light)
{
    const mr_pbr *surface =
        load_material(BLENDER, TERMS PROPERTY("Opacity", "1"), "", "")->materials->pbr;
    ck_assert_uint_eq(mr_pack_color(surface->base), mr_rgba(188, 137, 0, 255));
    ck_assert(surface->reflectance == MR_PHYSICAL && surface->roughness == 0.5F &&
              surface->metallic == 0.3F);
}

#define HUNDREDFOLD PROPERTY("Lcl Scaling", "100,100,100")
#define ATTRIBUTE(kind, properties)                                                                \
    "NodeAttribute: 2,'NodeAttribute::','" kind "' {\n" PROPERTIES(properties) "}\n"

/* 1,000 watts spread over 4 pi, in a file of centimetres. */
TEST_EACH(a_light_s_strength_is_in_its_program_s_units, 2)
{
    const char *settings =
        PROPERTY("Intensity", "100000") PROPERTY("DecayType", "2") PROPERTY("DecayStart", "3");
    const mr_lamp *lamp =
        load_fbx(_i ? BLENDER : "",
                 text_of(NODE(1, "a", HUNDREDFOLD) ATTRIBUTE("Light", "%s"), settings), JOIN(2, 1))
            ->lamps;
    ck_assert_float_eq_tol(mr_photometric_intensity(lamp), _i ? 795774.7F : 28274.33F, 1);
}

/* Where Blender's own unit is the file's centimetre, it scales nothing. An area spreads its 100
 * watts over pi, and fades though the file says that it does not. */
TEST(blender_s_area_light_fades_in_blender_s_own_unit)
{
    const mr_lamp *lamp =
        load_fbx(BLENDER,
                 NODE(1, "a", "")
                     ATTRIBUTE("Light", PROPERTY("LightType", "3") PROPERTY("Intensity", "10000")
                                            PROPERTY("DecayType", "0")),
                 JOIN(2, 1))
            ->lamps;
    ck_assert(lamp->decay == 2);
    ck_assert_float_eq_tol(mr_photometric_intensity(lamp), 31.83099F, 1e-3F);
}

/* It shines along its node's -Y, at a floor that is 2 below it. */
TEST_EACH(an_area_light_shines_to_its_front_only, 2)
{
    write_text("a.fbx", fbx_text("",
                                 text_of(NODE(1, "a",
                                              PROPERTY("Lcl Translation", "0,2,0")
                                                  PROPERTY("Lcl Rotation", "%d,0,0"))
                                             ATTRIBUTE("Light", PROPERTY("LightType", "3")) NODE(
                                                 3, "floor", PROPERTY("Lcl Rotation", "-90,0,0"))
                                                 GEOMETRY(4, TRIANGLE),
                                         180 * _i),
                                 JOIN(2, 1) JOIN(4, 3)));
    assert_runs(run("marrow convert a.fbx -o a.glb"));
    for (int at = 0; at < 2; at++) {
        assert_runs(run("marrow render a.%s --lights file --view top --size 16 -o a.png",
                        at ? "glb" : "fbx"));
        marrow_image image = read_png("a.png");
        uint32_t pixel = pixel_at(&image, 4, 11);
        ck_assert(mr_channel(pixel, 3) == 255 &&
                  (_i ? mr_channel(pixel, 0) == 0 : mr_channel(pixel, 0) > 128));
    }
}

/* A scale of 7 metres across a picture of 4 by 3, shifted by a quarter of its width. */
TEST(blender_s_orthographic_scale_is_in_metres)
{
    const mr_file_camera *camera =
        load_fbx(BLENDER,
                 NODE(1, "a", HUNDREDFOLD) ATTRIBUTE(
                     "Camera", PROPERTY("CameraProjectionType", "1") PROPERTY("OrthoZoom", "7")
                                   PROPERTY("GateFit", "2") PROPERTY("AspectWidth", "4")
                                       PROPERTY("AspectHeight", "3") PROPERTY("FilmWidth", "2")
                                           PROPERTY("FilmOffsetX", "0.5")),
                 JOIN(2, 1))
            ->cameras;
    assert_near(mr_vec3(camera->height, camera->center[0], camera->center[1]), 525, 175, 0);
}

TEST(a_shifted_lens_is_not_centred_in_silence)
{
    write_text("a.fbx",
               fbx_text("",
                        NODE(1, "a", "") ATTRIBUTE("Camera", PROPERTY("FilmOffsetY", "0.2"))
                            NODE(3, "b", "") GEOMETRY(4, TRIANGLE),
                        JOIN(2, 1) JOIN(4, 3)));
    assert_contains(run("marrow render a.fbx --camera a --size 8 -o a.png").err,
                    "[centred-camera]");
    assert_contains(run("marrow convert a.fbx -o a.glb").err, "[centred-camera]");
}

#define MAX(name, values) PROPERTY("3dsMax|Parameters|" name, values)

TEST(a_physical_material_prevails_over_its_phong_values)
{
    const mr_pbr *surface =
        load_material("",
                      TERMS PROPERTY("3dsMax|ClassIDa", "1030429932")
                          PROPERTY("3dsMax|ClassIDb", "-559038463") MAX("base_color", "0,1,0.5,1")
                              MAX("base_weight", "0.5") MAX("roughness", "0.25")
                                  MAX("roughness_inv", "1") MAX("emit_color", "1,0,0,1")
                                      MAX("emission", "8"),
                      "", "")
            ->materials->pbr;
    ck_assert_uint_eq(mr_pack_color(surface->base), mr_rgba(0, 188, 137, 255));
    ck_assert(surface->roughness == 0.75F && surface->emission_strength == 8);
}

static void write_picture(const char *path, uint32_t left, uint32_t right)
{
    FILE *file = fopen(path, "wb");
    ck_assert(mr_png_write(file, &(marrow_image){2, 1, (uint32_t[]){left, right}}, MR_PNG_FAST) &&
              fclose(file) == 0);
}

#define TEXTURE(id, file, properties)                                                              \
    "Texture: " #id ",'Texture::t','' {\nRelativeFilename: '" file                                 \
    "'\n" PROPERTIES(properties) "}\n"

static uint32_t texel_of(const marrow_model *model, int x)
{
    return mr_image_of_texture(model->arena,
                               &model->textures[model->materials->mappers->texture.index])
        .pixels[x];
}

TEST(a_grey_opacity_map_becomes_the_colour_map_s_alpha)
{
    assert_runs(run("mkdir model.fbm"));
    write_picture("model.fbm/paint.png", PURE_RED, PURE_BLUE);
    write_picture("mask.png", 0xFFFFFFFF, 0xFF404040);
    marrow_model *model =
        load_material("", PROPERTY("DiffuseColor", "0,0,0"),
                      TEXTURE(4, "C:\\art\\PAINT.png", "") TEXTURE(5, "mask.png", ""),
                      DRIVE(4, 3, "DiffuseColor") DRIVE(5, 3, "TransparencyFactor"));
    assert_no_messages();
    ck_assert_int_eq(model->texture_count, 1);
    ck_assert(texel_of(model, 0) == PURE_RED && texel_of(model, 1) == mr_rgba(0, 0, 255, 64));
    ck_assert_uint_eq(mr_pack_color(model->materials->pbr->base), 0xFFFFFFFF);
    ck_assert_int_eq(model->materials->pbr->alpha_mode, MR_ALPHA_BLEND);
}

#define MAYA(name, values) PROPERTY("Maya|" name, values)
#define STANDARD_SURFACE MAYA("TypeId", "1398031443")

TEST(a_standard_surface_has_its_layers_and_their_maps)
{
    write_picture("rough.png", PURE_RED, PURE_BLUE);
    const char *terms =
        STANDARD_SURFACE MAYA("specularRoughness", "0") MAYA("specularIOR", "2") MAYA("coat", "0.5")
            MAYA("sheen", "0.5") MAYA("sheenColor", "1,0.5,0") MAYA("subsurface", "0.25");
    const mr_pbr *surface =
        load_material("", terms, TEXTURE(4, "rough.png", PROPERTY("UVSet", "'b'")),
                      DRIVE(4, 3, "Maya|specularRoughness"))
            ->materials->pbr;
    ck_assert(surface->roughness == 1 && surface->ior == 2 && surface->coat == 0.5F &&
              surface->sheen[1] == 0.25F);
    ck_assert_int_eq(surface->maps[MR_ROUGHNESS_MAP].mapper.texture.index, 0);
    ck_assert_int_eq(surface->maps[MR_ROUGHNESS_MAP].coordinator.uv_set, 1);
    assert_contains(find_message("unread-content")->text, "\"subsurface\" of material \"m\"");
    ck_assert(!find_message("undrawn-map"));
}

TEST(glass_takes_the_colour_of_its_transmission)
{
    const char *terms = STANDARD_SURFACE MAYA("base", "0") MAYA("baseColor", "1,1,1")
        MAYA("transmission", "1") MAYA("transmissionColor", "0,1,0.5");
    ck_assert_uint_eq(mr_pack_color(load_material("", terms, "", "")->materials->pbr->base),
                      mr_rgba(0, 255, 188, 255));
}

/* An inverted map multiplies 1 - roughness, which must then be 1. */
TEST(a_map_of_glossiness_has_its_whole_range)
{
    write_picture("gloss.png", PURE_RED, PURE_BLUE);
    const char *terms =
        PROPERTY("3dsMax|ClassIDa", "-804315648") PROPERTY("3dsMax|ClassIDb", "31173939")
            PROPERTY("3dsMax|main|glossiness", "0.25") PROPERTY("3dsMax|main|useGlossiness", "1")
                PROPERTY("3dsMax|main|Specular", "0.5,0.25,0,1");
    const mr_pbr *surface = load_material("", terms, TEXTURE(4, "gloss.png", ""),
                                          DRIVE(4, 3, "3dsMax|main|glossiness_map"))
                                ->materials->pbr;
    ck_assert(surface->maps[MR_ROUGHNESS_MAP].is_inverted && surface->roughness == 0);
    ck_assert(surface->ior == 0 && surface->specular_tint[1] == 0.25F);
}

static const struct {
    const char *properties;
    float u, v;
} placements[] = {
    {PROPERTY("UVSet", "'b'"), 2, 0},
    {PROPERTY("Scaling", "3,1,1") PROPERTY("Translation", "0.5,0.25,0"), 3.5F, 0.25F},
    {PROPERTY("Rotation", "0,0,90") PROPERTY("TextureRotationPivot", "0.5,0.5,0"), 1, 1},
    /* No coordinator turns after it scales unevenly. */
    {PROPERTY("Scaling", "2,1,1") PROPERTY("Rotation", "0,0,30"), 1.73205F, 1},
    {PROPERTY("UVSwap", "1"), 0, 1},
};

TEST_EACH(a_map_lies_where_its_transform_puts_it, MR_COUNT(placements))
{
    write_picture("paint.png", PURE_RED, PURE_BLUE);
    marrow_model *model =
        load_material("", "", text_of(TEXTURE(4, "paint.png", "%s"), placements[_i].properties),
                      DRIVE(4, 3, "DiffuseColor"));
    assert_no_messages();
    float m[2][3];
    mr_texture_matrix(model->materials->coordinators, m);
    vec4s uv =
        at_corner(model->shapes, MR_UV0 + (mr_usage)model->materials->coordinators->uv_set, 1);
    ck_assert_double_eq_tol(m[0][0] * uv.x + m[0][1] * uv.y + m[0][2], placements[_i].u, 1e-5);
    ck_assert_double_eq_tol(m[1][0] * uv.x + m[1][1] * uv.y + m[1][2], placements[_i].v, 1e-5);
}

TEST(of_layers_the_first_that_covers_is_taken_and_the_rest_are_named)
{
    write_picture("shade.png", PURE_BLUE, PURE_BLUE);
    write_picture("paint.png", PURE_RED, PURE_RED);
    marrow_model *model = load_material(
        "", "",
        TEXTURE(4, "shade.png", "") TEXTURE(5, "paint.png", "")
            TEXTURE(7, "gloss.png",
                    "") "LayeredTexture: 6,'LayeredTexture::pile','' {\nBlendModes: 2,4\n}\n",
        JOIN(4, 6) JOIN(5, 6) DRIVE(6, 3, "DiffuseColor") DRIVE(7, 3, "ReflectionColor"));
    ck_assert_uint_eq(texel_of(model, 0), PURE_RED);
    assert_contains(all_messages(), "all but one layer of the texture \"pile\"");
    assert_contains(find_message("undrawn-map")->text, "(reflection)");
    assert_contains(run("marrow render model.fbx -o shade.png").err, "[would-replace-input]");
}

TEST(each_instance_s_material_finds_the_uv_set_that_it_names)
{
    write_picture("paint.png", PURE_RED, PURE_BLUE);
    marrow_model *model = load_material("", "",
                                        NODE(6, "b", "") MATERIAL(7, "n", "")
                                            TEXTURE(4, "paint.png", PROPERTY("UVSet", "'b'")),
                                        JOIN(2, 6) JOIN(7, 6) DRIVE(4, 7, "DiffuseColor"));
    ck_assert_float_eq(
        at_corner(&model->shapes[1], MR_UV0 + (mr_usage)model->materials[1].coordinators->uv_set, 1)
            .x,
        2);
}
