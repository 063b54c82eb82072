/* Physically based materials and their variants, on their way into each format. */
#include "image/picture.h"
#include "model/pbr.h"
#include "support.h"

#define ATTRIBUTES "'attributes':{'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2,'TEXCOORD_2':3%s}"

static void save_picture(const char *name, uint32_t color)
{
    if (!exists(name))
        marrow_image_save(context, &(marrow_image){1, 1, &color}, name);
}

/* A triangle, and textures 0 to 2, whose pictures are "a", "b" and "c". */
static marrow_model *load_triangle(const char *materials, const char *primitive, const char *root)
{
    save_picture("a.png", mr_rgba(255, 0, 0, 255));
    save_picture("b.png", mr_rgba(10, 102, 204, 51));
    save_picture("c.png", mr_rgba(128, 128, 255, 255));
    return load_gltf(
        text_of("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{" ATTRIBUTES ",'material':0%s}]}],"
                "'textures':[{'source':0},{'source':1},{'source':2}],'images':[{'uri':'a.png'},{"
                "'uri':'b.png'},{'uri':'c.png'}],'materials':[%s]%s",
                strstr(materials, "'texCoord':3") ? ",'TEXCOORD_3':4" : "", primitive, materials,
                root),
        (const char *[]){"VEC3 0 0 0  1 0 0  0 1 0", "VEC2 0 0  1 0  0 1", "VEC2 1 1  2 1  1 2",
                         "VEC2 2 2  3 2  2 3", "VEC2 3 3  4 3  3 4", NULL});
}

static json_t *written_as_gltf(const marrow_model *model)
{
    converted(pose_of(model), NULL, "out/m.gltf");
    return parse_json(read_file("out/m.gltf", NULL));
}

static json_t *image_in(json_t *root, json_t *use)
{
    json_t *texture =
        json_at(root, text_of("textures.%d", (int)json_number_value(json_at(use, "index"))));
    return json_at(root, text_of("images.%d", (int)json_number_value(json_at(texture, "source"))));
}

static uint32_t texel_in(json_t *root, const char *slot)
{
    json_t *image = image_in(root, json_at(root, text_of("materials.0.%s", slot)));
    return *read_png(text_of("out/%s", json_string_value(json_at(image, "uri")))).pixels;
}

/* Every member of `given` is in `found`. A texture's index must lead to the same picture. */
static void assert_kept(json_t *given, json_t *found, json_t *root, const char *key)
{
    ck_assert_msg(found, "%s is lost", key);
    const char *name = NULL;
    json_t *member = NULL;
    size_t at = 0;
    if (json_is_number(given))
        ck_assert_double_eq_tol(json_number_value(found), json_number_value(given), 1e-5);
    json_array_foreach(given, at, member) {
        assert_kept(member, json_array_get(found, at), root, key);
    }
    json_object_foreach(given, name, member) {
        if (mr_same(name, "index"))
            ck_assert_str_eq(json_string_value(json_at(image_in(root, found), "name")),
                             text_of("%c", 'a' + (int)json_number_value(member)));
        else
            assert_kept(member, json_object_get(found, name), root, name);
    }
}

static const char *const whole_materials[] = {
    "{'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4],'metallicFactor':0.5,"
    "'roughnessFactor':0.6,'baseColorTexture':{'index':0,'extensions':{'KHR_texture_transform':{"
    "'offset':[0.25,0.5],'rotation':0.5,'scale':[2,3]}}},'metallicRoughnessTexture':{'index':1,"
    "'texCoord':1}},'normalTexture':{'index':2,'scale':-2},'occlusionTexture':{'index':1,"
    "'strength':0.7,'texCoord':2},'emissiveFactor':[0.3,0.2,0.1],'emissiveTexture':{'index':1},"
    "'alphaMode':'MASK','alphaCutoff':0.3,'extensions':{'KHR_materials_emissive_strength':{"
    "'emissiveStrength':8},'KHR_materials_ior':{'ior':1.25}}}",
    "{'extensions':{'KHR_materials_specular':{'specularFactor':0.5,'specularTexture':{'index':1},"
    "'specularColorFactor':[2,1,0.5],'specularColorTexture':{'index':0}},'KHR_materials_clearcoat':"
    "{'clearcoatFactor':0.9,'clearcoatTexture':{'index':0},'clearcoatRoughnessFactor':0.2,"
    "'clearcoatRoughnessTexture':{'index':1},'clearcoatNormalTexture':{'index':2,'scale':0.5}}}}",
    "{'extensions':{'KHR_materials_sheen':{'sheenColorFactor':[0.1,0.5,1],'sheenColorTexture':{"
    "'index':0},'sheenRoughnessFactor':0.4,'sheenRoughnessTexture':{'index':1}},"
    "'KHR_materials_transmission':{'transmissionFactor':0.8,'transmissionTexture':{'index':2}},"
    "'KHR_materials_volume':{'thicknessFactor':2,'thicknessTexture':{'index':1},"
    "'attenuationColor':[0.5,0.6,0.7],'attenuationDistance':3}}}",
    "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0.1,0.2,0.3,1],"
    "'diffuseTexture':{'index':0},'specularFactor':[0.4,0.5,0.6],'glossinessFactor':0.7,"
    "'specularGlossinessTexture':{'index':1}}}}",
};

TEST_EACH(a_gltf_keeps_every_value_and_map_of_a_material, MR_COUNT(whole_materials))
{
    json_t *root = written_as_gltf(load_triangle(whole_materials[_i], "", ""));
    assert_no_messages();
    json_t *given = parse_json(replaced_everywhere(whole_materials[_i], "'", "\"")),
           *ignored = NULL;
    assert_kept(given, json_at(root, "materials.0"), root, "the material");
    const char *used = free_later(json_dumps(json_at(root, "extensionsUsed"), 0), free),
               *name = NULL;
    json_object_foreach(json_at(given, "extensions"), name, ignored) {
        assert_contains(used, name);
    }
}

TEST(resizing_scales_the_lengths_of_glass)
{
    marrow_model *model = load_triangle(whole_materials[2], "", "");
    ck_assert_int_eq(marrow_model_resize(context, model, 10), MARROW_OK);
    json_t *volume = json_at(written_as_gltf(model), "materials.0.extensions.KHR_materials_volume");
    ck_assert_double_eq(json_number_value(json_at(volume, "thicknessFactor")), 20);
    ck_assert_double_eq(json_number_value(json_at(volume, "attenuationDistance")), 30);
}

TEST(a_coat_with_its_own_normal_map_is_given_tangents)
{
    json_t *root = written_as_gltf(load_triangle(whole_materials[1], "", ""));
    ck_assert(json_at(root, "meshes.0.primitives.0.attributes.TANGENT"));
    ck_assert(json_at(root, "meshes.0.primitives.0.attributes.NORMAL"));
}

/* Other formats have a grey picture for each. Glossiness is 128 times 1 - 0.25 in the second case.
 */
TEST_EACH(grey_maps_are_packed_into_green_and_blue, 2)
{
    marrow_model *model = load_triangle(
        "{'occlusionTexture':{'index':1},'normalTexture':{'index':2},'pbrMetallicRoughness':{"
        "'roughnessFactor':0.25}}",
        "", "");
    mr_pbr pbr = *model->materials->pbr;
    model->materials->pbr = &pbr;
    pbr.maps[MR_METALNESS_MAP] = pbr.maps[MR_OCCLUSION_MAP];
    pbr.maps[MR_ROUGHNESS_MAP] = pbr.maps[MR_NORMAL_MAP];
    pbr.maps[MR_ROUGHNESS_MAP].is_inverted = _i;
    json_t *root = written_as_gltf(model);
    uint32_t texel = texel_in(root, "pbrMetallicRoughness.metallicRoughnessTexture");
    ck_assert_int_eq(mr_channel(texel, 1), _i ? 255 - 96 : 128);
    ck_assert_int_eq(mr_channel(texel, 2), 10);
    ck_assert_double_eq(
        json_number_value(json_at(root, "materials.0.pbrMetallicRoughness.roughnessFactor")),
        _i ? 1 : 0.25);
}

/* Blue 204 times 0.5, and green 102 times 0.6. */
TEST(an_obj_gets_grey_maps_with_their_factors)
{
    converted(pose_of(load_triangle(whole_materials[0], "", "")), NULL, "out/m.obj");
    assert_contains(read_file("out/m.mtl", NULL), "map_Pm source_b_metalness.png");
    assert_color(*read_png("out/source_b_metalness.png").pixels, 102, 102, 102, 255);
    assert_color(*read_png("out/source_b_roughness.png").pixels, 61, 61, 61, 255);
}

static const char *const losses[][3] = {
    {"0", "m.obj", "occlusion, specular reflectance, emission strength and normal scale"},
    {"0", "m.obj", "the metalness map of material \"material0\" now lies as its first map does"},
    {"0", "m.dae", "metalness, roughness, occlusion"},
    {"1", "m.cgfx", "clear coat"},
    {"0", "m.cmdl", "emission strength"},
    {"2", "m.dae", "sheen"},
    {"2", "m.obj", "light no longer passes through 1 glass material"},
    {"2", "m.smd", "[dropped-transmission]"},
};

TEST_EACH(each_format_says_what_it_loses_of_a_material, MR_COUNT(losses))
{
    load_triangle(whole_materials[*losses[_i][0] - '0'], "", "");
    outcome result = run("marrow convert source.gltf -o out/%s", losses[_i][1]);
    ck_assert_int_eq(result.status, 0);
    assert_contains(result.err, losses[_i][2]);
}

TEST(the_console_gets_no_texture_that_it_does_not_use)
{
    marrow_model *fitted =
        converted(pose_of(load_triangle(
                      "{'occlusionTexture':{'index':1,'strength':0}},{'pbrMetallicRoughness':{"
                      "'baseColorTexture':{'index':0},'metallicRoughnessTexture':{'index':2},'"
                      "metallicFactor':0}}",
                      "", "")),
                  NULL, "out.cgfx");
    ck_assert_int_eq(fitted->texture_count, 1);
    ck_assert_str_eq(fitted->textures->name, "a");
    ck_assert_int_eq(fitted->materials[1].mappers[0].texture.index, 0);
}

/* With a quarter turn, glTF takes (u, v) to (0.25 + sv v, 0.5 - su u). Our v is 1 less that. */
TEST_EACH(a_texture_transform_lies_the_same_in_every_format, 8)
{
    static const char *const outputs[] = {"m.cgfx", "m.cmdl", "m.dae", "m.obj"};
    float su = 2, sv = _i % 2 ? 3 : 2;
    marrow_model *model = converted(
        pose_of(load_triangle(
            text_of(
                "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':{'KHR_"
                "texture_transform':{'offset':[0.25,0.5],'rotation':1.5707963,'scale':[2,%d]}}}}}",
                (int)sv),
            "", "")),
        NULL, text_of("out/%s", outputs[_i / 2]));
    const mr_coordinator *coordinator = model->materials[model->meshes->material].coordinators;
    const mr_vertices *vertices = model->shapes->vertices;
    float m[2][3];
    mr_texture_matrix(coordinator, m);
    ck_assert_int_eq(vertices->count, 3);
    for (uint32_t at = 0; at < 3; at++) {
        vec3s given = mr_vertex_position(vertices, at); /* the same as its UV */
        vec4s uv = mr_vertex_value(vertices, MR_UV0 + (mr_usage)coordinator->uv_set, at);
        assert_near(mr_vec3(m[0][0] * uv.x + m[0][1] * uv.y + m[0][2],
                            m[1][0] * uv.x + m[1][1] * uv.y + m[1][2], 0),
                    0.25F + sv * given.y, 0.5F + su * given.x, 0);
    }
}

/* The console turns before it scales, so a turn by another angle after an uneven scale shears. */
TEST(a_transform_that_the_console_lacks_is_baked)
{
    marrow_model *model = converted(
        pose_of(load_triangle("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0,'extensions':"
                              "{'KHR_texture_transform':{'rotation':0.6435011,'scale':[5,10]}}}}}",
                              "", "")),
        NULL, "out.cgfx");
    const mr_vertices *vertices = model->shapes->vertices;
    mr_usage set = MR_UV0 + (mr_usage)model->materials->coordinators->uv_set;
    for (uint32_t at = 0; at < 3; at++) { /* its cosine is 0.8, and its sine 0.6 */
        vec3s given = mr_vertex_position(vertices, at);
        vec4s uv = mr_vertex_value(vertices, set, at);
        assert_near(mr_vec3(uv.x, 1 - uv.y, 0), 4 * given.x + 6 * given.y,
                    8 * given.y - 3 * given.x, 0);
    }
}

TEST(a_fourth_uv_set_takes_a_free_place_or_is_warned_of)
{
    marrow_model *model = load_triangle("{'occlusionTexture':{'index':1,'texCoord':3}}", "", "");
    assert_no_messages();
    int set = model->materials->pbr->maps[MR_OCCLUSION_MAP].coordinator.uv_set;
    ck_assert_float_eq(mr_vertex_value(model->shapes->vertices, MR_UV0 + (mr_usage)set, 0).x, 3);
    load_triangle("{'pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
                  "'metallicRoughnessTexture':{'index':1,'texCoord':1}},'normalTexture':{'index':2,"
                  "'texCoord':2},'occlusionTexture':{'index':1,'texCoord':3}}",
                  "", "");
    ck_assert(find_message("dropped-uv-set"));
}

TEST(morph_targets_keep_their_names)
{
    json_t *root = written_as_gltf(load_gltf(
        "'meshes':[{'extras':{'targetNames':['smile','frown']},'primitives':[{'attributes'"
        ":{'POSITION':0},'targets':[{'POSITION':0},{'POSITION':0}]}]}],'nodes':[{'mesh':0}]",
        (const char *[]){"VEC3 0 0 0  1 0 0  0 1 0", NULL}));
    ck_assert_str_eq(json_string_value(json_at(root, "meshes.0.extras.targetNames.0")), "smile");
    ck_assert_str_eq(json_string_value(json_at(root, "meshes.0.extras.targetNames.1")), "frown");
}

#define UNLIT(color)                                                                               \
    "{'pbrMetallicRoughness':{'baseColorFactor':[" color                                           \
    ",1]},'extensions':{'KHR_materials_unlit':{}}}"

/* It is red, but green at "sea" and blue at "night". "bare" has no mapping. */
static marrow_model *load_with_variants(void)
{
    return load_triangle(
        UNLIT("1,0,0") "," UNLIT("0,1,0") "," UNLIT("0,0,1"),
        ",'extensions':{'KHR_materials_variants':{'mappings':[{'material':2,'variants':[0]},"
        "{'material':1,'variants':[2]}]}}",
        ",'extensions':{'KHR_materials_variants':{'variants':[{'name':'night'},{'name':'bare'},{"
        "'name':'sea'}]}}");
}

static uint32_t color_drawn(const char *arguments)
{
    assert_runs(
        run("marrow render %s --eye 0.3,0.3,1 --target 0.3,0.3,0 --size 9 -o seen.png", arguments));
    marrow_image picture = read_png("seen.png");
    return pixel_at(&picture, 4, 4);
}

TEST_EACH(a_variant_is_drawn_by_its_name_also_after_converting, 2)
{
    converted(pose_of(load_with_variants()), NULL, "out.glb");
    assert_no_messages();
    const char *file = _i ? "out.glb" : "source.gltf";
    assert_color(color_drawn(file), 255, 0, 0, 255);
    assert_color(color_drawn(text_of("%s --variant sea", file)), 0, 255, 0, 255);
    assert_color(color_drawn(text_of("%s --variant night", file)), 0, 0, 255, 255);
    assert_color(color_drawn(text_of("%s --variant bare", file)), 255, 0, 0, 255);
}

TEST(other_formats_take_one_variant_and_say_so)
{
    load_with_variants();
    assert_contains(run("marrow convert source.gltf -o red.cgfx").err, "[dropped-variants]");
    assert_color(color_drawn("red.cgfx"), 255, 0, 0, 255);
    ck_assert(!strstr(run("marrow convert source.gltf --variant sea -o sea.cgfx").err, "variant"));
    assert_color(color_drawn("sea.cgfx"), 0, 255, 0, 255);
}

TEST(an_unknown_variant_is_refused_with_the_names)
{
    load_with_variants();
    outcome result = run("marrow render source.gltf --variant mountain -o seen.png");
    ck_assert(result.status == 2 && !exists("seen.png"));
    assert_contains(result.err, "\"night\", \"bare\", \"sea\"");
}
