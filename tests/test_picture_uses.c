/* Pictures of every kind as inputs and as maps, and the file that serves for a missing one. */
#include "image/picture.h"
#include "support.h"

/* ImageMagick and Pillow wrote these, from 8 x 8 pixels in quarters: red and green over blue and
 * white. The array is bc1.dds twice, under a DX10 header. */
static const struct {
    const char *name;
    size_t spare; /* bytes at the end that a reader does without */
} quarters[] = {
    {"runs.tga"},      {"runs.bmp", 2},    {"bc1.dds"},     {"animated.gif"}, {"runs.psd"},
    {"lossless.webp"}, {"plain.tga"},      {"palette.tga"}, {"16-bit.tga"},   {"plain.bmp"},
    {"core.bmp"},      {"fields.bmp"},     {"alpha.bmp"},   {"bc3.dds"},      {"plain.dds"},
    {"array.dds"},     {"interlaced.gif"}, {"16-bit.psd"},  {"palette.psd"},  {"animated.webp"},
};
enum { KINDS = 6 }; /* the first are one of each */

static const char *fixture(const char *name)
{
    return source_path(text_of("tests/fixtures/pictures/%s", name));
}

static void copy_fixture(const char *name, const char *path)
{
    size_t size = 0;
    const char *content = read_file(fixture(name), &size);
    write_bytes(path, content, size);
}

static marrow_image texture_in(const char *path)
{
    const marrow_model *model = load(path);
    ck_assert_int_eq(model->texture_count, 1);
    return mr_image_of_texture(context->arena, model->textures);
}

static void assert_quarters(marrow_image image)
{
    static const uint32_t colors[] = {PURE_RED, 0xFF00FF00, PURE_BLUE, 0xFFFFFFFF};
    ck_assert(image.width == 8 && image.height == 8);
    for (int at = 0; at < 64; at++)
        ck_assert_uint_eq(image.pixels[at], colors[at % 8 / 4 + at / 32 * 2]);
}

TEST_EACH(a_picture_from_another_program_is_read_and_every_prefix_refused, MR_COUNT(quarters))
{
    size_t size = 0;
    read_file(fixture(quarters[_i].name), &size);
    copy_fixture(quarters[_i].name, "cut");
    assert_quarters(texture_in("cut"));
    for (size_t length = size - quarters[_i].spare; length-- > 0;) {
        set_size("cut", length);
        ck_assert_msg(try_loading("cut") == MARROW_BAD_INPUT, "%zu of %zu bytes are not refused",
                      length, size);
    }
}

/* The values are dwebp's. */
TEST(a_lossy_webp_has_its_alpha_and_an_animated_one_is_warned_of)
{
    marrow_image image = texture_in(fixture("lossy.webp"));
    assert_color_near(pixel_at(&image, 0, 0), 252, 3, 0, 128, 1);
    assert_color_near(pixel_at(&image, 0, 7), 2, 1, 255, 128, 1);
    assert_no_messages();
    load(fixture("animated.webp"));
    assert_message("partial-picture", 0);
}

/* The pixels alone take 2 MB, and stb_image's copy of them 1 MB more. */
TEST(a_decoder_keeps_to_the_memory_limit)
{
    enum { HEADER = 18, RUNS = 512 * 512 / 128 };
    uint8_t file[HEADER + 2 * RUNS] = {[2] = 11, [13] = 2, [15] = 2, [16] = 8};
    memset(file + HEADER, 0xFF, sizeof file - HEADER);
    write_bytes("white.tga", file, sizeof file);
    assert_runs(
        run("marrow convert white.tga -o white.png && marrow tree white.png --max-memory 2M"));
    assert_contains(run("marrow tree white.tga --max-memory 2M").err, "memory-limit");
    assert_runs(run("marrow tree white.tga --max-memory 3M"));
}

static void write_model(const char *image, const char *texture)
{
    write_gltf("a.gltf",
               text_of("'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{"
                       "'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':0}]}],'materials':[{"
                       "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}],'textures':[%s],"
                       "'images':[{'uri':'%s'}]",
                       texture ? texture : "{'source':0}", image),
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", "VEC2 0 0 1 0 0 1", NULL});
}

static void write_obj(const char *image)
{
    write_text("a.obj",
               "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
               "f 1/1 2/2 3/3\n");
    write_text("a.mtl", text_of("newmtl m\nKd 1 1 1\nmap_Kd %s\n", image));
}

TEST_EACH(each_kind_of_picture_serves_every_command, KINDS)
{
    const char *name = quarters[_i].name;
    copy_fixture(name, name);
    assert_runs(run("marrow convert %s -o a.png && marrow diff %s a.png && marrow validate %s && "
                    "marrow tree %s",
                    name, name, name, name));
    assert_quarters(read_png("a.png"));
    assert_runs(run("mkdir in && cp %s in/b && marrow convert in -o 'out/{name}.ctex' "
                    "--texture-format RGBA8",
                    name));
    assert_quarters(texture_in("out/b.ctex"));
    write_flag("flag.glb", PURE_RED);
    assert_runs(run("marrow convert flag.glb --replace-texture cloth=%s -o new.glb", name));
    assert_quarters(texture_in("new.glb"));
    write_obj(name);
    assert_quarters(texture_in("a.obj"));
    write_model(name, NULL);
    assert_runs(run("marrow convert a.gltf -o gltf/a.gltf"));
    if (strstr(name, ".webp")) {
        assert_runs(run("cmp gltf/*.webp %s && grep -q EXT_texture_webp gltf/a.gltf", name));
    } else {
        assert_runs(run("mv gltf/*.png map.png"));
        assert_quarters(read_png("map.png"));
    }
    marrow_image scene = draw_script(text_of("world:image('%s', {height = 2})", name), 0);
    assert_color(pixel_at(&scene, 16, 16), 255, 0, 0, 255);
    assert_color(pixel_at(&scene, 16, 48), 0, 0, 255, 255);
}

TEST(a_gltf_texture_may_have_only_a_webp)
{
    copy_fixture("lossless.webp", "a.webp");
    write_model("a.webp", "{'extensions':{'EXT_texture_webp':{'source':0}}}");
    assert_quarters(texture_in("a.gltf"));
}

static const struct {
    const char *named, *content, *said, *otherwise;
} wanting[] = {
    {"wood.tif", NULL, "was not found", "missing-texture"},
    {"wood.tif", "II*", "it is not a PNG", "missing-texture"},
    {"wood.png", "", "it is not a PNG", "missing-texture"},
    {"wood.png", "\x89PNG\r\n\x1A\n", "cut short", "bad-image"},
    {"wood.dds", "DDS |", "cut short", "bad-image"},
};

TEST_EACH(a_picture_of_the_same_stem_serves_for_one_that_is_wanting, 2 * MR_COUNT(wanting))
{
    const char *named = wanting[_i / 2].named, *content = wanting[_i / 2].content;
    const char *model = _i % 2 ? "a.obj" : "a.gltf";
    write_obj(named);
    write_model(named, NULL);
    if (content)
        write_text(named, content);
    write_text("wood.bmp", "BM, but broken");
    try_loading(model);
    ck_assert_msg(find_message(wanting[_i / 2].otherwise), "%s", all_messages());

    copy_fixture("runs.psd", "Wood.PSD");
    marrow_context_clear_messages(context);
    assert_quarters(texture_in(model));
    const marrow_message *note = find_message("substitute-texture");
    ck_assert(note && note->severity == MARROW_NOTE && !find_message("missing-texture"));
    assert_contains(all_messages(), wanting[_i / 2].said);
    assert_contains(all_messages(), "Wood.PSD\" serves");
    for (int at = 0; at < (content ? 2 : 1); at++)
        assert_contains(
            run("marrow render %s --output-format png -o %s", model, at ? named : "Wood.PSD").err,
            "would-replace-input");
}

TEST_EACH(a_picture_that_serves_is_sought_where_the_named_one_is, 5)
{
    static const char *const places[][2] = {{"art/wood.tif", "m/Art/wood.tga"},
                                            {"C:\\\\art\\\\wood.tif", "m/Textures/wood.tga"},
                                            {"art/wood.tif", "m/wood.tga"},
                                            {"wood", "searched/wood.tga"},
                                            {"../wood.tif", "wood.tga"}};
    write_model(places[_i][0], NULL);
    assert_runs(run("mkdir -p m/Art m/Textures searched && mv a.gltf *.bin m"));
    copy_fixture("runs.tga", places[_i][1]);
    marrow_context_add_search_folder(context, "searched");
    /* The last lies outside the folders that may be read. */
    ck_assert_int_eq(load("m/a.gltf")->texture_count, _i < 4);
}
