/* What SPICA, and so CTR-Studio, needs of a CGFX, checked in its bytes. */
#include "layout_audit.h"

static const char *converted_bytes(const char *input, const char *flags)
{
    assert_runs(run("marrow convert %s %s -o out.cgfx", input, flags));
    return read_file("out.cgfx", NULL);
}

static const char *plain_triangle(void)
{
    write_text("plain.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
    return "plain.obj";
}

TEST(a_sixteenth_dictionary_is_empty)
{
    ck_assert_mem_eq(converted_bytes(plain_triangle(), "") + 0x94, (char[8]){0}, 8);
}

TEST(a_banners_dictionaries_follow_its_fifteen_slots)
{
    const char *file = converted_bytes(source_path("samples/horse.lua"), "--profile banner"),
               *next = file + 0x94;
    ck_assert(mr_same_bytes(file + 0x94, "DICT", 4) && spica_survives(file));
    int found = 0;
    for (const char *slot = file + 0x1C; slot < file + 0x94; slot += 8) {
        if (word_at(slot) == 0)
            continue;
        ck_assert_ptr_eq(follow(slot + 4), next);
        next += word_at(next + 4);
        found++;
    }
    ck_assert_int_ge(found, 4); /* the model, its lights, their environment and its clip */
}

TEST(a_banner_with_only_a_model_has_a_second_dictionary)
{
    write_gltf("unlit.gltf",
               "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],"
               "'materials':[{'extensions':{'KHR_materials_unlit':{}}}],"
               "'nodes':[{'mesh':0}],'scenes':[{'nodes':[0]}]",
               (const char *[]){"VEC3 0 0 0 1 0 0 0 1 0", NULL});
    const char *file = converted_bytes("unlit.gltf", "--profile banner");
    ck_assert_mem_eq(file + 0x24, (char[0x70]){0}, 0x70);
    ck_assert(mr_same_bytes(file + 0x94, "DICT", 4) && spica_survives(file));
}

TEST(a_fitted_banners_matrices_follow_its_vectors)
{
    const char *model =
        follow(follow(converted_bytes(plain_triangle(), "--profile banner --fit") + 0x20) + 0x28);
    float vectors[3][3], matrices[2][3][4];
    memcpy(vectors, model + 0x30, sizeof vectors);
    memcpy(matrices, model + 0x54, sizeof matrices);
    ck_assert(vectors[0][0] > 2 && vectors[2][0] < -2);
    for (int at = 0; at < 6; at++) {
        ck_assert_float_eq(matrices[at / 3][at % 3][at % 3], vectors[0][at % 3]);
        ck_assert_float_eq(matrices[at / 3][at % 3][3], vectors[2][at % 3]);
    }
}
