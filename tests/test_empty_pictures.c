/* A picture in which nothing shows is warned of, with its likeliest reason. */
#include "support.h"

static const struct {
    const char *node, *material, *flags, *reason;
} cases[] = {
    {"", "", "", NULL},
    {"", "", "--hide n", "every mesh is hidden"},
    {",'scale':[0,0,0]", "", "", "all its vertices are in one place"},
    {"", "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0]}", "",
     "every material is transparent"},
    {"", "", "--eye 0,0,5 --target 0,0,9", "the camera looks past"},
    {"", "", "--orbit 180,0", "seen from behind"},
};

TEST_EACH(an_empty_picture_suggests_why, MR_COUNT(cases))
{
    write_gltf("in.gltf",
               text_of("'nodes':[{'name':'n','mesh':0%s}],'materials':[{%s}],"
                       "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}]",
                       cases[_i].node, cases[_i].material),
               (const char *const[]){"VEC3 0 0 0 1 0 0 0 1 0", NULL});
    outcome result = run("marrow render in.gltf --size 16 -o out.png %s", cases[_i].flags);
    ck_assert_int_eq(result.status, 0);
    if (cases[_i].reason)
        assert_contains(result.err, cases[_i].reason);
    else
        ck_assert_str_eq(result.err, "");
}
