/* What diff and tree see of a modelling program's materials, corners, lights and cameras. */
#include "support.h"

static const char members[] =
    "'extensions':{'KHR_lights_punctual':{'lights':[{'name':'torch','type':'spot','intensity':40,"
    "'range':9,'spot':{'outerConeAngle':0.5}}]},"
    "'KHR_materials_variants':{'variants':[{'name':'day'},{'name':'night'}]}},"
    "'cameras':[{'name':'eye','type':'perspective','perspective':{'yfov':0.75,'znear':1}}],"
    "'images':[{'uri':'a.png'},{'uri':'b.png'}],'textures':[{'source':0},{'source':1}],"
    "'materials':[{'name':'m','pbrMetallicRoughness':{'metallicFactor':0.5,"
    "'metallicRoughnessTexture':{'index':0},'baseColorTexture':{'index':1,'extensions':{"
    "'KHR_texture_transform':{'offset':[0.25,0]}}}},'occlusionTexture':{'index':0,'strength':0.5},"
    "'extensions':{'KHR_materials_clearcoat':{'clearcoatFactor':0.75},'KHR_materials_ior':{"
    "'ior':1.25}}},{'name':'dark','emissiveFactor':[1,0,0],'emissiveTexture':{'index':1,"
    "'extensions':{'KHR_texture_transform':{'rotation':1}}}}],"
    "'meshes':[{'extras':{'targetNames':['smile']},'primitives':[{'attributes':{'POSITION':0,"
    "'NORMAL':1,'TEXCOORD_0':2,'COLOR_0':3},'indices':4,'material':0,'targets':[{'POSITION':1}],"
    "'extensions':{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[1]}]}}}]}],"
    "'nodes':[{'name':'sheet','mesh':0,'extensions':{'KHR_node_visibility':{'visible':true}}},"
    "{'name':'post','camera':0,'translation':[0,0,3],"
    "'extensions':{'KHR_lights_punctual':{'light':0}}}],"
    "'animations':[{'name':'go','samplers':[{'input':5,'output':6},{'input':5,'output':7}],"
    "'channels':[{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{"
    "'pointer':'/materials/0/pbrMetallicRoughness/roughnessFactor'}}}}]}]";

static void write_sample(const char *path, const char *text)
{
    for (int at = 0; at < 2; at++) {
        uint32_t pixels[] = {at ? PURE_RED : PURE_BLUE, mr_rgba(40, 80, 120, 255)};
        ck_assert_int_eq(
            marrow_image_save(context, &(marrow_image){2, 1, pixels}, at ? "b.png" : "a.png"),
            MARROW_OK);
    }
    write_gltf(
        path, text,
        (const char *[]){"VEC3 0 0 0  1 0 0  1 1 0  0 1 0", "VEC3 0 0 1  0 0 1  0 0 1  0 0 1",
                         "VEC2 0 0  1 0  1 1  0 1", "VEC3 1 1 1  1 0 0  0 1 0  0 0 1",
                         "uSCALAR 0 1 2  0 2 3", "SCALAR 0 1", "SCALAR 1 0.5", "SCALAR 1 0.25",
                         "uSCALAR 0 2 1  0 3 2", "uSCALAR 1 2 3  3 0 1",
                         "VEC3 0 0 1  0 0 1  0 0.6 0.8  0 0 1", "VEC2 0 0  1 0  1 1  0 0.9", NULL});
}

#define ROUGHNESS "/materials/0/pbrMetallicRoughness/roughnessFactor"

static const struct {
    const char *from, *to, *says;
} changes[] = {
    {"'metallicFactor':0.5", "'metallicFactor':0.6", "\"m\" has another metalness"},
    {"'metallicRoughnessTexture':{'index':0},", "", "has its roughness map only in the first"},
    {"'occlusionTexture':{'index':0", "'occlusionTexture':{'index':1", "another occlusion map"},
    {"'strength':0.5", "'strength':1", "another occlusion strength"},
    {"'clearcoatFactor':0.75", "'clearcoatFactor':0", "\"m\" has another coat\n"},
    {"'ior':1.25", "'ior':1.3", "another index of refraction"},
    {"'offset':[0.25,0]", "'offset':[0.5,0]", "the transform of the base map differ"},
    {"'rotation':1", "'rotation':2", "\"dark\" places its emission map otherwise"},
    {"'night'", "'dusk'", "variant \"dusk\" is only in the second"},
    {"'variants':[1]", "'variants':[0]", "variants give other materials"},
    {"'smile'", "'frown'", "morph target \"0: smile\" is only in the first"},
    {"{'POSITION':1}", "{'POSITION':10}", "morph target 0 moves the vertices otherwise"},
    {"{'POSITION':1}", "{'POSITION':1,'NORMAL':3}", "under morph target 0, the normals differ"},
    {"'textures':[{'source':0}",
     "'samplers':[{'minFilter':9728}],'textures':[{'source':0,'sampler':0}",
     "filters its occlusion map otherwise"},
    {"'visible':true", "'visible':false", "only the first draws anything"},
    {"'indices':4", "'indices':8", "triangles face another way"},
    {"'NORMAL':1", "'NORMAL':10", "the normals differ, as at (1, 1, 0)"},
    {"'TEXCOORD_0':2", "'TEXCOORD_0':11", "base map differ, as at (0, 1, 0)"},
    {"'TEXCOORD_0':2", "'TEXCOORD_0':2,'TEXCOORD_1':2", "UV set 1 differs"},
    {",'COLOR_0':3", "", "the vertex colours differ"},
    {"'intensity':40", "'intensity':41", "lights: \"torch\" has another colour or intensity"},
    {"'range':9", "'range':8", "another falloff"},
    {"'outerConeAngle':0.5", "'outerConeAngle':0.6", "another cone"},
    {"'yfov':0.75", "'yfov':0.8", "cameras: \"eye\" has another lens"},
    {"'camera':0,", "", "cameras: \"eye\" is only in the first"},
    {"'sampler':0", "'sampler':1", " s, \"m\" has another roughness"},
};

TEST_EACH(a_change_in_a_gltf_s_look_is_named, MR_COUNT(changes))
{
    write_sample("a.gltf", members);
    write_sample("b.gltf", replaced(members, changes[_i].from, changes[_i].to));
    assert_contains(run("marrow diff a.gltf b.gltf").out, changes[_i].says);
    json_t *back = described_by("diff", run("marrow diff b.gltf a.gltf --format json").out);
    ck_assert(json_is_false(json_at(back, "same")));
}

static const struct {
    const char *pointer, *says;
} pointers[] = {
    {"/extensions/KHR_lights_punctual/lights/0/range", "light \"torch\" has another falloff"},
    {"/cameras/0/perspective/yfov", "camera \"eye\" has another lens"},
    {"/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform/rotation",
     "\"m\" places its base map otherwise"},
};

TEST_EACH(a_change_in_a_pointer_s_keys_is_named, MR_COUNT(pointers))
{
    const char *text = replaced(members, ROUGHNESS, pointers[_i].pointer);
    write_sample("a.gltf", text);
    write_sample("b.gltf", replaced(text, "'sampler':0", "'sampler':1"));
    assert_contains(run("marrow diff a.gltf b.gltf").out, pointers[_i].says);
    assert_runs(run("marrow convert a.gltf -o a.glb && marrow diff a.gltf a.glb"));
}

#define CLIP_THAT_SWITCHES_NODE_0                                                                  \
    "'animations':[{'name':'go','samplers':[{'input':1,'output':2,'interpolation':'STEP'}],"       \
    "'channels':[{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':"   \
    "{'pointer':'/nodes/0/extensions/KHR_node_visibility/visible'}}}}]}]"

TEST(a_node_that_a_clip_hides_is_named)
{
    const char *text =
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0,'extensions':"
        "{'KHR_node_visibility':{}}}]," CLIP_THAT_SWITCHES_NODE_0;
    const char *const accessors[] = {"VEC3 0 0 0  1 0 0  0 1 0", "SCALAR 0 0.25 0.3 1",
                                     "uSCALAR 1 1 1 1", "uSCALAR 1 0 1 1", NULL};
    write_gltf("a.gltf", text, accessors);
    write_gltf("b.gltf", replaced(text, "'output':2", "'output':3"), accessors);
    assert_contains(run("marrow diff a.gltf b.gltf").out, "at 0.254 s, other vertices are shown");
}

static const struct {
    const char *from, *to, *says;
} hidden_changes[] = {
    {"'COLOR_0':0", "'COLOR_0':3", "at 0.504 s, the vertex colours differ"},
    {"'material':1", "'material':0", "at 0.504 s, \"b\" covers other vertices"},
};

TEST_EACH(a_mesh_that_only_a_clip_shows_is_compared, MR_COUNT(hidden_changes))
{
    const char *text =
        "'materials':[{'name':'a'},{'name':'b'}],'meshes':[{'primitives':[{'attributes':{"
        "'POSITION':0,'COLOR_0':0},'material':1}]},{'primitives':[{'attributes':{'POSITION':3},"
        "'material':0}]}],'nodes':[{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':false}}"
        "},{'mesh':1}]," CLIP_THAT_SWITCHES_NODE_0;
    const char *const accessors[] = {"VEC3 0 0 0  1 0 0  0 1 0", "SCALAR 0 0.5 1", "uSCALAR 0 1 1",
                                     "VEC3 0 0 1  1 0 1  0 1 1", NULL};
    write_gltf("a.gltf", text, accessors);
    write_gltf("b.gltf", replaced(text, hidden_changes[_i].from, hidden_changes[_i].to), accessors);
    assert_contains(run("marrow diff a.gltf b.gltf").out, hidden_changes[_i].says);
    assert_runs(run("marrow convert a.gltf -o a.glb && marrow diff a.gltf a.glb"));
}

TEST(a_blink_that_a_clip_has_lost_is_named)
{
    const char *text =
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}],"
        "'nodes':[{'mesh':0}],'animations':[{'name':'go','samplers':[{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'weights'}}]}]";
    const char *const accessors[] = {"VEC3 0 0 0  1 0 0  0 1 0", "SCALAR 0 3 3.1 3.2 10",
                                     "SCALAR 0 0 1 0 0", "SCALAR 0 0 0 0 0", NULL};
    write_gltf("a.gltf", text, accessors);
    write_gltf("b.gltf", replaced(text, "'output':2", "'output':3"), accessors);
    assert_contains(run("marrow diff a.gltf b.gltf").out, "s, the vertices move otherwise");
}

/* A strip of lines, beside points, separate lines and a loop. */
TEST_EACH(lines_that_join_the_same_vertices_otherwise_are_named, 3)
{
    const char *text = "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':3}]}],"
                       "'nodes':[{'mesh':0}]";
    const char *const accessors[] = {"VEC3 0 0 0  1 0 0  1 1 0  0 1 0", NULL};
    write_gltf("a.gltf", text, accessors);
    write_gltf("b.gltf", replaced(text, "'mode':3", text_of("'mode':%d", _i)), accessors);
    assert_contains(run("marrow diff a.gltf b.gltf").out, "lines or points join the vertices");
    assert_runs(run("marrow convert b.gltf -o b.glb && marrow diff b.gltf b.glb"));
}

TEST(a_round_trip_and_another_cut_of_a_polygon_are_the_same)
{
    write_sample("a.gltf", members);
    write_sample("b.gltf", replaced(members, "'indices':4", "'indices':9"));
    assert_runs(run("marrow convert a.gltf -o a.glb && marrow diff a.gltf a.glb"));
    assert_runs(run("marrow diff a.gltf b.gltf"));
}

TEST(the_tree_shows_the_whole_material_and_the_variants)
{
    write_sample("a.gltf", members);
    const char *text = run("marrow tree a.gltf").out;
    assert_contains(text, "    physical: metalness 0.5, roughness 1, occlusion strength 0.5, index "
                          "of refraction 1.25, coat 0.75, metalness map a, roughness map a, ");
    assert_contains(text, "Variants\n  day\n  night\n");
    assert_contains(text, "torch: spot light, intensity 40 candela");
    json_t *tree = described_by("tree", run("marrow tree a.gltf --format json").out);
    ck_assert_double_eq(json_number_value(json_at(tree, "materials.0.surface.coat")), 0.75);
    ck_assert_double_eq(json_number_value(json_at(tree, "lights.0.range")), 9);
    ck_assert_str_eq(json_string_value(json_at(tree, "meshes.0.variants.0.material")), "dark");
    ck_assert_str_eq(json_string_value(json_at(tree, "variants.1.name")), "night");
    ck_assert_str_eq(json_string_value(json_at(tree, "shapes.0.morph_targets.0")), "smile");
}
