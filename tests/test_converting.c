/* The convert command, textures, and sequences. */
#include <gif_lib.h>

#include "support.h"

TEST(a_rewritten_cmdl_keeps_what_it_does_not_understand)
{
    char *text = replaced(lamp(), "<Shapes>",
                          "<UserData><StringArrayMetaData "
                          "Key=\"a&amp;b\"><Values><StringSet>x</StringSet></Values></"
                          "StringArrayMetaData></UserData><Novelty Size=\"3\" /><Shapes>");
    write_text("in.cmdl", replaced(text, "1.5 1 0", "1.5 0.100000024 1e-30"));
    ck_assert_int_eq(run("marrow convert in.cmdl -o a/m.cmdl && marrow convert a/m.cmdl -o "
                         "b/m.cmdl && diff -r a b")
                         .status,
                     0);
    assert_contains(read_file("a/m.cmdl", NULL), "Key=\"a&amp;b\"");
    assert_contains(read_file("a/m.cmdl", NULL), "<Novelty Size=\"3\"");
    vec3s point = mr_vertex_position(load("b/m.cmdl")->shapes->vertices, 2);
    ck_assert(point.y == 0.100000024F && point.z == 1e-30F);
}

TEST(quantizing_reports_its_error)
{
    marrow_pose *source = pose_of(load(source_path("samples/windmill.cmdl")));
    marrow_conversion *conversion = new_conversion();
    marrow_conversion_set_quantize(conversion, true);
    marrow_model *model = converted(source, conversion, "out.cmdl");
    ck_assert_int_eq(model->shapes->vertices->attributes[MR_POSITION].storage, MR_STORE_SHORT);
    ck_assert_double_le(gap_between(points_of(pose_of(model)), points_of(source)), 1.0 / 32767);
    assert_contains(all_messages(), "quantiz");
}

/* What each format can keep of (200, 200, 200, 100). */
static const struct {
    const char *name;
    int r, g, b, a, tolerance;
} formats[] = {{"RGBA8", 200, 200, 200, 100, 0},  {"RGB8", 200, 200, 200, 255, 0},
               {"RGBA5551", 200, 200, 200, 0, 4}, {"RGB565", 200, 200, 200, 255, 4},
               {"RGBA4", 204, 204, 204, 102, 0},  {"LA8", 200, 200, 200, 100, 0},
               {"HILO8", 200, 200, 0, 255, 0},    {"L8", 200, 200, 200, 255, 0},
               {"A8", 0, 0, 0, 100, 0},           {"LA4", 204, 204, 204, 102, 0},
               {"L4", 204, 204, 204, 255, 0},     {"A4", 0, 0, 0, 102, 0},
               {"ETC1", 200, 200, 200, 255, 2},   {"ETC1A4", 200, 200, 200, 102, 2}};

TEST_EACH(a_picture_goes_to_each_texel_format_and_back, MR_COUNT(formats))
{
    marrow_image picture = {16, 8, zeroed((size_t)16 * 8, sizeof(uint32_t))};
    for (int at = 0; at < 16 * 4; at++)
        picture.pixels[at] = mr_rgba(200, 200, 200, 100);
    ck_assert_int_eq(marrow_image_save(context, &picture, "in.png"), MARROW_OK);
    ck_assert_int_eq(run("marrow convert in.png -o t.ctex --texture-format %s && marrow convert "
                         "t.ctex -o out.png",
                         formats[_i].name)
                         .status,
                     0);
    ck_assert_int_eq(load("t.ctex")->textures->format, _i);
    marrow_image back = read_png("out.png");
    assert_color_near(pixel_at(&back, 9, 1), formats[_i].r, formats[_i].g, formats[_i].b,
                      formats[_i].a, formats[_i].tolerance);
    ck_assert_int_le(mr_channel(pixel_at(&back, 9, 6), 0), 2);
}

TEST(threads_and_vector_width_change_no_byte)
{
    ck_assert_int_eq(
        run("marrow render '%s' --size 200x100 -o in.png", source_path("samples/octopus.cmdl"))
            .status,
        0);
    ck_assert_int_eq(
        run("marrow convert in.png --texture-format ETC1A4 --threads 3 -o a/t.ctex && "
            "MARROW_SIMD=baseline "
            "marrow convert in.png --texture-format ETC1A4 --threads 1 -o b/t.ctex && diff -r a b")
            .status,
        0);
}

static const char *const misuses[][2] = {
    {"convert in.cmdl", "-o model.cmdl"},
    {"convert in.cmdl -o out.stl", ".glb"},
    {"convert in.cmdl -o in.cmdl", "--force"},
    {"convert in.cmdl -o out.cmdl --texture-format ETC2", "ETC1"},
    {"convert in.cmdl -o out.cmdl --scale 0", "scale"},
    {"convert in.cmdl -o out.cmdl --clip Walk", "--anim"},
    {"render in.cmdl -o out.gif", "--turntable"},
    {"render in.cmdl -o out.png --turntable 4", "{frame}"},
    {"render in.cmdl -o out.gif --turntable 4 --frames 3:1", "A:B"},
    {"render in.cmdl -o 'f{frame:x}.png' --turntable 4", "{frame:4}"},
    {"convert in.cmdl -o out.cgfx --turn 90", "--profile banner"},
#ifdef SDL2_SONAME
    {"view .", "name a file"},
#endif
};

TEST_EACH(a_misuse_says_what_to_do_and_writes_nothing, MR_COUNT(misuses))
{
    write_text("in.cmdl", lamp());
    outcome result = run("mkdir here && cd here && cp ../in.cmdl . && marrow %s", misuses[_i][0]);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, misuses[_i][1]);
    ck_assert_str_eq(run("cmp in.cmdl here/in.cmdl && ls -A here").out, "in.cmdl\n");
}

static const char *const placeholders[][2] = {
    {"render in.cmdl --size 4 --turntable 2 -o 'o/{frame:04}.png'", "o/0000.png\no/0001.png\n"},
    {"render in.cmdl --size 4 --stereo pair -o 'o/{eye}/{eye}.png'",
     "o/left/left.png\no/right/right.png\n"},
    {"render in.cmdl --size 4 --animate -o o/", "o/in.gif\n"},
    {"validate in.cmdl -o 'o/{name}.json'", "o/in.json\n"},
    {"validate in.cmdl --format junit -o o/", "o/in.xml\n"},
    {"diff in.cmdl in.cmdl -o o/", "o/in.txt\n"},
};

TEST_EACH(every_command_fills_in_its_outputs_names, MR_COUNT(placeholders))
{
    write_text("in.cmdl", lamp());
    outcome result = run("marrow %s && find o -type f | sort", placeholders[_i][0]);
    ck_assert_msg(mr_same(result.out, placeholders[_i][1]), "%s%s", result.out, result.err);
}

/* A triangle that slides 9 along x in one second. */
static void write_slide(void)
{
    write_gltf(
        "in.gltf",
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}],"
        "'animations':[{'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':{'"
        "node':0,'path':'translation'}}]}]",
        (const char *[]){"VEC3 0 0 0  1 0 0  0 1 0", "SCALAR 0 1", "VEC3 0 0 0  9 0 0", NULL});
}

static int leftmost(const char *path)
{
    marrow_image picture = read_png(path);
    for (int at = 0; at < picture.width * picture.height; at++)
        if (pixel_at(&picture, at / picture.height, at % picture.height))
            return at / picture.height;
    return -1;
}

TEST(one_steady_camera_holds_every_frame)
{
    write_slide();
    ck_assert_int_eq(run("marrow render in.gltf --animate --fps 4 --view front --size 200x50 -o "
                         "'f/{frame:2}.png'")
                         .status,
                     0);
    ck_assert_str_eq(run("ls f").out, "00.png\n01.png\n02.png\n03.png\n");
    int first = leftmost("f/00.png"), step = leftmost("f/01.png") - first;
    ck_assert(first > 0 && step > 30);
    ck_assert_int_le(abs(leftmost("f/03.png") - first - 3 * step), 3);
    ck_assert_int_eq(run("marrow render in.gltf --animate --fps 4 --view front --size 200x50 "
                         "--frames 2:2 -o 'g{frame}.png' && cmp g2.png f/02.png")
                         .status,
                     0);
}

TEST(a_gif_has_one_palette_and_lasts_as_long_as_the_clip)
{
    write_slide();
    ck_assert_int_eq(run("marrow render in.gltf --animate --size 64x64 -o out.gif").status, 0);
    GifFileType *gif = DGifOpenFileName("out.gif", NULL);
    ck_assert(gif && DGifSlurp(gif) == GIF_OK && gif->ImageCount == 30);
    int hundredths = 0;
    for (int at = 0; at < 30; at++) {
        GraphicsControlBlock control;
        ck_assert(DGifSavedExtensionToGCB(gif, at, &control) == GIF_OK &&
                  !gif->SavedImages[at].ImageDesc.ColorMap);
        hundredths += control.DelayTime;
    }
    DGifCloseFile(gif, NULL);
    ck_assert_int_eq(hundredths, 100);
}

TEST(an_apng_counts_its_frames_and_opens_on_the_first)
{
    write_slide();
    ck_assert_int_eq(run("for o in out.apng '{frame}.png'; do marrow render in.gltf --turntable 5 "
                         "--size 64x64 -o $o || exit; done")
                         .status,
                     0);
    size_t size = 0;
    const char *file = read_file("out.apng", &size);
    ck_assert(memmem(file, size, "acTL\0\0\0\5\0\0\0\0", 12));
    ck_assert_mem_eq(read_png("out.apng").pixels, read_png("0.png").pixels,
                     sizeof(uint32_t) * 64 * 64);
}

TEST(a_rewrite_keeps_placeholders_and_free_text_where_they_were)
{
    const char *mappers = "<ShaderReference>foo</ShaderReference><TextureMappers><Gap "
                          "/><PixelBasedTextureMapperCtr /></TextureMappers>";
    write_text("in.cmdl",
               replaced(lamp(), "<MaterialColor>", text_of("%s<MaterialColor>", mappers)));
    ck_assert_int_eq(run("marrow convert in.cmdl -o a/m.cmdl && marrow convert a/m.cmdl -o "
                         "b/m.cmdl && diff -r a b")
                         .status,
                     0);
    assert_contains(run("tr -d '\\t\\n' <b/m.cmdl").out,
                    "<TextureMappers><Gap /><PixelBasedTextureMapperCtr>");
    assert_contains(read_file("b/m.cmdl", NULL), ">foo</ShaderReference>");
    ck_assert_int_eq(load("b/m.cmdl")->materials->mapper_count, 2);
}

TEST(an_obj_of_vertices_alone_is_points)
{
    write_text("cloud.obj", "v 1 2 3\nv -1 0 5");
    assert_bounds(pose_of(load("cloud.obj")), -1, 0, 3, 1, 2, 5);
}
