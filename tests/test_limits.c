/* The limits, in a process that may have only 1 GiB of address space. */
#include <libdeflate.h>

#include "image/png.h"
#include "support.h"

/* Sanitizers reserve terabytes, and Wine cannot start in so little either. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(EMULATOR) ||          \
    defined(_WIN32)
#define CAPPED "marrow"
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define CAPPED "marrow"
#endif
#endif
#ifndef CAPPED
#define CAPPED "ulimit -v 1048576 && marrow"
#endif

static void write_huge_file(void)
{
    write_text("in", lamp());
    set_size("in", (UINT64_C(2) << 30) + 1);
}

static void write_lamp(void)
{
    write_text("in", lamp());
}

static void write_boastful_count(void)
{
    write_text("in", replaced(lamp(), "VertexSize=\"4\"", "VertexSize=\"2000000000\""));
}

static void write_boastful_accessor(void)
{
    char *text = read_file(source_path("tests/fuzz/seeds/everything.gltf"), NULL);
    write_text("in", replaced(text, "{\"componentType\":5126,\"count\":4",
                              "{\"componentType\":5126,\"count\":2000000000"));
}

static void write_deep_xml(void)
{
    write_text("in", document(repeated("<a>", 100000)));
}

static void write_entity(void)
{
    write_text("in", text_of("<!DOCTYPE a [<!ENTITY e SYSTEM \"other\">]>%s", document("&e;")));
}

static void write_many_bones(void)
{
    char *text = lamp(), *end = strstr(text, "</Bones>");
    FILE *file = fopen("in", "wb");
    fwrite(text, 1, (size_t)(end - text), file);
    for (int bone = 2; bone < 65536; bone++)
        fprintf(file, "<Bone Name=\"%d\" ParentBoneName=\"post\" />", bone);
    fputs(end, file);
    fclose(file);
}

static void write_many_nodes(void)
{
    write_text("in", text_of("{\"asset\":{\"version\":\"2.0\"},\"nodes\":[%s{}]}",
                             repeated("{},", 65535)));
}

static void write_instances(int copies, int primitives, int triangles)
{
    const char *primitive = "{'attributes':{'POSITION':0},'indices':1}";
    write_gltf("in",
               text_of("'nodes':[%s{'mesh':0}],'meshes':[{'primitives':[%s%s]}]",
                       repeated("{'mesh':0},", copies - 1),
                       repeated(text_of("%s,", primitive), primitives - 1), primitive),
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0",
                                text_of("uSCALAR%s", repeated(" 0 1 2", triangles)), NULL});
}

static void write_many_triangles(void)
{
    write_instances(14000, 1, 14000);
}

static void write_many_meshes(void)
{
    write_instances(2000, 2000, 1);
}

static void write_wide_texture(void)
{
    char *text = read_file(source_path("tests/fuzz/seeds/everything.cmdl"), NULL);
    write_text("in", replaced(text, "Width=\"16\"", "Width=\"16392\""));
}

static void write_png_that_claims(uint32_t width)
{
    enum { HEADER = 12, WIDTH = 16, CHECKSUM = 29 };
    FILE *file = fopen("in", "wb");
    ck_assert(mr_png_write(file, &(marrow_image){1, 1, &(uint32_t){0}}, MR_PNG_FAST) &&
              fclose(file) == 0);
    size_t size = 0;
    char *png = read_file("in", &size);
    memcpy(png + WIDTH, &(uint32_t){__builtin_bswap32(width)}, 4);
    uint32_t checksum = __builtin_bswap32(libdeflate_crc32(0, png + HEADER, CHECKSUM - HEADER));
    memcpy(png + CHECKSUM, &checksum, 4);
    write_bytes("in", png, size);
}

static void write_wide_png(void)
{
    write_png_that_claims(16385);
}

static void write_vast_png(void)
{
    write_png_that_claims(INT32_MAX);
}

static const struct {
    void (*write)(void);
    const char *flags;
    int status;
    const char *said;
} excesses[] = {
    {write_huge_file, "", 1, "limit of 2 GiB"},
    {write_lamp, "--size 16384x16384 --max-memory 512M", 1, "raise that limit (--max-memory SIZE)"},
    {write_boastful_count, "", 1, "[wrong-count]"},
    {write_boastful_accessor, "", 1, "no longer than the file could hold"},
    {write_deep_xml, "", 1, "limit of 256"},
    {write_entity, "", 1, "[dtd-forbidden]"},
    {write_many_bones, "", 1, "limit of 65,535 bones"},
    {write_many_nodes, "", 1, "limit of 65,535 bones"},
    {write_many_triangles, "", 1, "limit of 50 million triangles"},
    {write_many_meshes, "", 1, "limit of 1 million meshes"},
    {write_wide_texture, "", 1, "limit of 16,384"},
    {write_wide_png, "", 1, "limit of 16,384"},
    {write_vast_png, "", 1, "limit of 16,384"},
    {write_lamp, "--size 1x16385", 2, "limit of 16,384"},
};

TEST_EACH(each_limit_is_named_in_a_small_address_space, MR_COUNT(excesses))
{
    excesses[_i].write();
    outcome result = run(CAPPED " render in -o out.png %s", excesses[_i].flags);
    assert_contains(result.err, excesses[_i].said);
    ck_assert_int_eq(result.status, excesses[_i].status);
    ck_assert(!exists("out.png"));
}

TEST(a_file_outside_the_models_folder_is_read_only_under_search)
{
    run("mkdir model && cp '%s' model/ && cp '%s'/*.ctex '%s'/*.clts .",
        source_path("samples/octopus.cmdl"), source_path("samples"), source_path("samples"));
    write_text("model/octopus.cmdl",
               replaced_everywhere(read_file("model/octopus.cmdl", NULL), "@file:", "@file:../"));
    assert_contains(run(CAPPED " tree model/octopus.cmdl").err, "[missing-texture]");
    ck_assert_str_eq(run(CAPPED " tree model/octopus.cmdl --search .").err, "");
}

static const char *const ordinary[] = {"samples/octopus.cmdl", "tests/fuzz/seeds/everything.gltf",
                                       "samples/balloons.lua", "lamp.dae"};

TEST_EACH(an_ordinary_file_is_drawn_by_many_threads_in_a_small_address_space, MR_COUNT(ordinary))
{
    const char *path = ordinary[_i];
    if (strchr(path, '/'))
        path = source_path(path);
    else
        ck_assert_int_eq(marrow_convert(context, pose_of(load_text(lamp())), NULL, path),
                         MARROW_OK);
    outcome result = run(CAPPED " render '%s' --threads 64 --size 1024x1024 -o many.png", path);
    ck_assert_msg(result.status == 0, "%s", result.err);
    ck_assert_int_eq(read_png("many.png").width, 1024);
}

SHARED_TEST(an_fbx_is_drawn_in_a_small_address_space)
{
    outcome result = run(CAPPED " render '%s' --threads 64 -o out.png",
                         shared_path("fbx/maya_transformed_skin_7700_binary.fbx"));
    ck_assert_msg(result.status == 0 && exists("out.png"), "%s", result.err);
}
