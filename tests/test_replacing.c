/* --replace-texture and --material change one thing and keep all else. */
#include "formats/cgfx/writer.h"
#include "image/picture.h"
#include "support.h"

#define SHEET source_path("tests/fuzz/seeds/everything.cgfx")

static void write_green_png(int side)
{
    marrow_image image = {side, side, zeroed((size_t)side * (size_t)side, sizeof(uint32_t))};
    for (size_t at = 0; at < mr_pixel_count(&image); at++)
        image.pixels[at] = mr_rgba(0, 255, 0, 255);
    ck_assert_int_eq(marrow_image_save(context, &image, "green.png"), MARROW_OK);
}

static uint32_t first_texel(const marrow_model *model, int texture)
{
    return mr_image_of_texture(context->arena, &model->textures[texture]).pixels[0];
}

static size_t count_differences(const char *a, const char *b, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < size; at++)
        count += a[at] != b[at];
    return count;
}

TEST(a_texture_of_the_same_size_changes_only_its_texels)
{
    write_green_png(8);
    outcome result = run("marrow convert '%s' --replace-texture blue=green.png -o a.cgfx", SHEET);
    assert_contains(result.err, "[patched]");
    size_t size = 0, new_size = 0;
    const char *before = read_file(SHEET, &size), *after = read_file("a.cgfx", &new_size);
    ck_assert_uint_eq(new_size, size);
    /* Green and blue trade places in each of 8 x 8 texels of RGBA8. */
    ck_assert_uint_eq(count_differences(before, after, size), 2 * 64);
    ck_assert_uint_eq(first_texel(load("a.cgfx"), 1), mr_rgba(0, 255, 0, 255));
}

TEST(a_larger_texture_goes_at_the_end)
{
    write_green_png(32);
    run("marrow convert '%s' --replace-texture red=green.png --texture-format RGB565 -o a.cgfx",
        SHEET);
    size_t size = 0;
    const char *file = read_file("a.cgfx", &size), *images = file + 0x14 + word_at(file + 0x18);
    ck_assert(word_at(file + 0xC) == size && images + word_at(images + 4) == file + size);
    const marrow_model *model = load("a.cgfx");
    ck_assert(model->textures[0].format == MR_RGB565 && model->textures[1].format == MR_RGBA8);
    ck_assert_uint_eq(model->textures->texels - model->origin.bytes.bytes,
                      size - (size_t)32 * 32 * 2);
    ck_assert_uint_eq((size - (size_t)32 * 32 * 2) % 0x80, 0);
    ck_assert_uint_eq(first_texel(model, 0), mr_rgba(0, 255, 0, 255));
    ck_assert_uint_eq(first_texel(model, 1), mr_rgba(0, 0, 255, 255));
}

static const char *first_material_in(const char *file)
{
    const char *model = follow(follow(file + 0x20) + 0x28);
    return follow(follow(model + 0xC0) + 0x28);
}

/* The lamp, with a shader in the file and a parameter for it in its first material. */
static void write_shaded_lamp(void)
{
    converted(pose_of(load_text(lamp())), NULL, "plain.cgfx");
    size_t size = 0;
    const char *file = read_file("plain.cgfx", &size);
    mr_cgfx_writer out = {context->arena};
    mr_set_bytes(&out, mr_new_block(&out, size), file, size);
    size_t material = (size_t)(first_material_in(file) - file);
    mr_set_bytes(&out, mr_new_child(&out, mr_new_array(&out, material + 0x290, 1, 4), 8), "setting",
                 8);
    size_t shaders = mr_new_dictionary(&out, 0x3C, (const char *[]){"toon"}, 0, 1);
    mr_set_bytes(&out, mr_new_child(&out, mr_dictionary_slot(shaders, 0), 8), "program", 8);
    mr_place_strings(&out);
    write_bytes("lamp.cgfx", out.bytes, out.size);
}

/* The lamp's first material, showing a texture that lies beside it. */
static void write_textured_material(const char *name)
{
    stage set = new_stage();
    mr_material *material = add_paint(&set, bytes(255, 255, 255, 255));
    material->name = name;
    add_flat_texture(&set, material, bytes(1, 2, 3, 255))->name = "dark";
    set.model->submodel_count = set.model->bone_count = 0;
    converted(pose_of(set.model), NULL, "new.cmat");
}

TEST(a_material_brings_its_texture_and_keeps_the_shader_data)
{
    write_shaded_lamp();
    write_textured_material(load("lamp.cgfx")->materials->name);
    outcome result = run("marrow convert lamp.cgfx --material new.cmat -o a.cgfx");
    ck_assert_msg(result.status == 0, "%s", result.err);
    const char *file = read_file("a.cgfx", NULL), *material = first_material_in(file);
    ck_assert_mem_eq(file + 0x94, (char[8]){0}, 8);
    ck_assert_mem_eq(file + 0x14 + word_at(file + 0x18), "IMAG", 4);
    ck_assert_str_eq(follow(follow(file + 0x40) + 0x28), "program");
    ck_assert_uint_eq(word_at(material + 0x290), 1);
    ck_assert_str_eq(follow(follow(material + 0x294)), "setting");
    const marrow_model *model = load("a.cgfx");
    ck_assert_int_eq(model->materials->mappers->texture.index, 0);
    ck_assert_uint_eq(first_texel(model, 0), mr_rgba(1, 2, 3, 255));
    assert_bounds(pose_of(model), 0, 2, 0, 1.5F, 4, 0);
}

TEST(a_billboard_is_patched_but_a_scale_needs_a_rewrite)
{
    write_shaded_lamp();
    run("marrow convert lamp.cgfx --billboard lantern=YAxial -o a.cgfx");
    size_t size = 0;
    const char *before = read_file("lamp.cgfx", &size);
    ck_assert_uint_eq(count_differences(before, read_file("a.cgfx", NULL), size), 1);
    outcome scaled = run("marrow convert lamp.cgfx --billboard lantern=YAxial --scale 2 -o a.cgfx");
    ck_assert(!strstr(scaled.err, "[patched]") && strstr(scaled.err, "[unread-content]"));
    assert_bounds(pose_of(load("a.cgfx")), 0, 4, 0, 3, 8, 0);
}

TEST(other_formats_take_replacements_too)
{
    write_green_png(8);
    run("marrow convert '%s' -o a.cmdl && marrow convert green.png -o g.ctex", SHEET);
    ck_assert_int_eq(
        run("marrow convert a.cmdl --replace-texture red=g.ctex -o b.cmdl --force").status, 0);
    ck_assert_uint_eq(first_texel(load("b.cmdl"), 0), first_texel(load("g.ctex"), 0));
    run("rm red.ctex; marrow convert a.cmdl --replace-texture red=green.png -o b.glb");
    ck_assert_uint_eq(first_texel(load("b.glb"), 0), mr_rgba(0, 255, 0, 255));
}

static const struct {
    const char *flags, *message;
} slips[] = {
    {"--replace-texture rde=green.png", "did you mean \"red\""},
    {"--replace-texture green.png", "[bad-value]"},
    {"--replace-texture red=absent.png", "absent.png"},
    {"--replace-texture red=lamp.cmdl", "[bad-replacement]"},
    {"--material new.cmat", "[no-such-material]"},
    {"--material lamp.cmdl", "[bad-replacement]"},
};

TEST_EACH(a_wrong_replacement_writes_nothing, MR_COUNT(slips))
{
    write_green_png(8);
    write_text("lamp.cmdl", lamp());
    write_textured_material("stranger");
    outcome result = run("marrow convert '%s' %s -o a.cgfx", SHEET, slips[_i].flags);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, slips[_i].message);
    ck_assert(!exists("a.cgfx"));
}

static const char *const real_files[] = {"fbi.cgfx", "bootntr.cgfx", "mgba.cgfx", "sliderpong.cgfx",
                                         "3dio-banner.bin"};

SHARED_TEST_EACH(a_real_file_patched_with_its_own_materials_looks_the_same, MR_COUNT(real_files))
{
    const char *path = shared_path(text_of("cgfx/%s", real_files[_i]));
    outcome result =
        run("marrow convert '%s' -o a.cmat && marrow convert '%s' --material a.cmat -o a.cgfx && "
            "marrow render '%s' --time 1 -o a.png && rm -f *.ctex *.clts && marrow render a.cgfx "
            "--time 1 -o b.png && cmp a.png b.png",
            path, path, path);
    ck_assert_msg(result.status == 0, "%s", result.err);
    assert_contains(result.err, "[patched]");
}
