/* --camera, and --shading console. */
#include "support.h"

/* A white square from -1 to 1 across and from 0 to 1 up. */
#define SHEET                                                                                      \
    "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':6,'material':0}]}],"             \
    "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,1],'roughnessFactor':0.3}}]"
#define CAMERAS                                                                                    \
    "'cameras':[{'name':'wide','type':'perspective','perspective':{'yfov':1.5707963,'znear':0.1}}" \
    ",{'name':'flat','type':'orthographic','orthographic':{'xmag':4,'ymag':4,'znear':0,"           \
    "'zfar':9}}],'nodes':[{'mesh':0},{'name':'tripod','camera':0,'translation':[0,0,2]},"          \
    "{'camera':1,'translation':[0,0,5],'rotation':[0,0,0.70710678,0.70710678]}]"
#define SLIDE                                                                                      \
    "'animations':[{'samplers':[{'input':1,'output':2}],'channels':[{'sampler':0,'target':"        \
    "{'node':1,'path':'translation'}}]}]"

static void write_stage(void)
{
    write_gltf("a.gltf", SHEET "," CAMERAS "," SLIDE,
               (const char *[]){"VEC3 -1 0 0  1 0 0  1 1 0  -1 1 0", "SCALAR 0 1",
                                "VEC3 0 0 2  1 0 2", NULL});
}

/* The first and last columns and rows that are covered. */
static char *covered_in(const char *path)
{
    marrow_image image = read_png(path);
    int left = image.width, right = -1, top = image.height, bottom = -1;
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            if (mr_channel(pixel_at(&image, x, y), 3) < 128)
                continue;
            left = MR_MIN(left, x);
            right = MR_MAX(right, x);
            top = MR_MIN(top, y);
            bottom = MR_MAX(bottom, y);
        }
    }
    return text_of("%d-%d %d-%d", left, right, top, bottom);
}

/* The wide one sees 4 units at the sheet, and the flat one 8, turned a quarter to the left. */
static const struct {
    const char *flags, *covers;
} shots[] = {
    {"--camera wide", "8-23 8-15"},
    {"--camera tripod", "8-23 8-15"},
    {"--camera 0 --time 0.5", "4-19 8-15"},
    {"--camera 1", "16-19 12-19"},
    {"--camera flat --zoom 2", "16-23 8-23"},
    {"--camera wide --ortho 8", "12-19 12-15"},
    {"--camera wide --shading console --time 0.5", "4-19 8-15"},
};

TEST_EACH(a_file_s_camera_sees_what_its_lens_takes_in, MR_COUNT(shots))
{
    write_stage();
    assert_runs(run("marrow render a.gltf --size 32 %s -o a.png", shots[_i].flags));
    ck_assert_str_eq(covered_in("a.png"), shots[_i].covers);
}

/* Each stands at z = 2, is rolled a quarter to the left, and sees 4 units at the sheet. */
TEST_EACH(each_kind_of_cgfx_camera_is_looked_through, 3)
{
    write_stage();
    marrow_model *model = converted(pose_of(load("a.gltf")), NULL, "a.cgfx");
    mr_file_camera cameras[] = {
        {.aiming = MR_CAMERA_AIM, .up = mr_vec3(GLM_PI_2f, 0, 0), .height = GLM_PI_2f},
        {.aiming = MR_CAMERA_LOOK_AT, .up = mr_vec3(-1, 0, 0), MR_LENS_FRUSTUM, .height = 2},
        {.aiming = MR_CAMERA_ROTATE,
         .aim = mr_vec3(0, 0, GLM_PI_2f),
         .lens = MR_LENS_ORTHOGRAPHIC,
         .height = 4}};
    mr_file_camera *camera = model->cameras = &cameras[_i];
    model->camera_count = 1;
    camera->name = "it";
    camera->transform = mr_identity_transform();
    camera->transform.translate.z = 2;
    camera->bone = camera->number = MR_NONE;
    camera->near = camera->aspect = 1;
    camera->far = 9;
    converted(pose_of(model), NULL, "b.cgfx");
    assert_runs(run("marrow render b.cgfx --size 32 --camera it -o a.png"));
    ck_assert_str_eq(covered_in("a.png"), "16-23 8-23");
}

TEST(a_file_s_camera_moves_through_a_sequence)
{
    write_stage();
    assert_runs(run("marrow render a.gltf --size 32 --camera 0 --animate --fps 4 -o {frame}.png"));
    ck_assert_str_eq(covered_in("0.png"), "8-23 8-15");
    ck_assert_str_eq(covered_in("3.png"), "2-17 8-15");
}

TEST(a_camera_that_is_not_there_is_refused_with_advice)
{
    write_stage();
    assert_contains(run("marrow render a.gltf --camera wid").err, "\"wide\"");
    assert_contains(run("marrow render a.gltf --camera 2").err, "[no-such-camera]");
    ck_assert_int_eq(run("marrow render a.gltf --camera 0 --view top").status, 2);
    ck_assert(!exists("a.png"));
}

TEST(the_tree_numbers_the_cameras_and_gives_their_lenses)
{
    write_stage();
    assert_contains(run("marrow tree a.gltf").out,
                    "  0 wide: perspective, at (0, 0, 2), 90° high\n");
    json_t *tree = described_by("tree", run("marrow tree a.gltf --format json").out);
    ck_assert(json_is_null(json_at(tree, "cameras.0.aspect")));
    ck_assert_double_eq(json_number_value(json_at(tree, "cameras.1.orthographic_size.1")), 8);
}

TEST_EACH(the_console_s_shading_is_that_of_the_converted_file, 2)
{
    write_stage();
    const char *path = _i ? source_path("samples/hourglass.gltf") : "a.gltf";
    assert_runs(run("f='%s' flags='--size 64 --eye 1,2,6 --target 0,0,0'; marrow convert \"$f\" -o "
                    "a.cgfx && marrow render a.cgfx $flags -o wanted.png && marrow render \"$f\" "
                    "$flags --shading console -o shown.png && marrow render \"$f\" $flags -o "
                    "own.png && cmp wanted.png shown.png && ! cmp own.png shown.png",
                    path));
}
