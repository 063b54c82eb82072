#include "looks.h"

void save_halves(const char *name, uint32_t left, uint32_t right)
{
    uint32_t pixels[16 * 16];
    for (int at = 0; at < MR_COUNT(pixels); at++)
        pixels[at] = at % 16 < 8 ? left : right;
    ck_assert_int_eq(marrow_image_save(context, &(marrow_image){16, 16, pixels}, name), MARROW_OK);
}

void write_square(const char *materials, const char *nodes, const char *root, const char *values)
{
    for (const char *name = "abc"; *name; name++)
        if (!exists(text_of("%c.png", *name)))
            save_halves(text_of("%c.png", *name), UINT32_MAX, UINT32_MAX);
    write_gltf(
        "source.gltf",
        text_of("'nodes':[{'mesh':0,'name':'square','extensions':{'KHR_node_visibility':{}}}%s],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'"
                "TEXCOORD_1':3%s},"
                "'indices':5,'material':0}]}],'textures':[{'source':0},{'source':1},{'source':2}],"
                "'images':[{'uri':'a.png'},{'uri':'b.png'},{'uri':'c.png'}],'materials':[%s]%s",
                nodes, strstr(materials, "'painted'") ? ",'COLOR_0':4" : "", materials, root),
        (const char *[]){"VEC3 -1 -1 0  1 -1 0  1 1 0  -1 1 0", "VEC3 0 0 1  0 0 1  0 0 1  0 0 1",
                         "VEC2 0.1 1  0.9 1  0.9 0  0.1 0", "VEC2 0.9 1  0.1 1  0.1 0  0.9 0",
                         "VEC3 1 1 0  1 1 0  1 1 0  1 1 0", "uSCALAR 0 1 2  0 2 3", "SCALAR 0 1",
                         values, NULL});
}

char *to_console(const char *words)
{
    outcome result = run("marrow convert %s -o out.cgfx", words);
    ck_assert_msg(result.status == 0, "%.2000s", result.err);
    return result.err;
}

char *to_banner(const char *words)
{
    return to_console(text_of("%s --profile banner --fit", words));
}

marrow_image picture_of(const char *words)
{
    assert_runs(run("marrow render %s -o picture.png", words));
    return read_png("picture.png");
}

uint32_t seen_at(int x, int y, const char *words)
{
    const marrow_image picture = picture_of(text_of("out.cgfx " FLAT_VIEW " %s", words));
    return pixel_at(&picture, x, y);
}
