#include "swatch.h"

#include <png.h>

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *after_comma(const char *text)
{
    return text ? text_of(",%s", text) : "";
}

static const char *textures_in_folder(void)
{
    if (!exists("first.png"))
        return "";
    return text_of(",'samplers':[{'wrapS':33071,'wrapT':33071}],"
                   "'textures':[{'source':0,'sampler':0},{'source':1,'sampler':0}],"
                   "'images':[{'uri':'first.png'},{'uri':'%s.png'}]",
                   exists("second.png") ? "second" : "first");
}

marrow_model *load_swatch(swatch square)
{
    const char *mesh = "{'primitives':[{'indices':0,'material':%d,'attributes':"
                       "{'POSITION':1,'NORMAL':2,'TEXCOORD_0':3%s}}]}";
    const char *own =
        replaced(replaced(mesh, "%d", "0"), "%s", square.tangent ? ",'TANGENT':4" : "");
    const char *behind = replaced(replaced(mesh, "%d", "1"), "%s", "");
    const double tilt = square.tilt * MR_RADIANS_PER_DEGREE;
    return load_gltf(
        text_of("'scenes':[{'nodes':[0,1,2]}],'nodes':[{'mesh':0%s},{'name':'lamp'%s%s},"
                "{'translation':[0,0,-4],'scale':[8,8,8]%s}],'meshes':[%s,%s],"
                "'materials':[{%s},{%s}]%s%s",
                after_comma(square.node),
                square.lamp ? ",'extensions':{'KHR_lights_punctual':{'light':0}}" : "",
                after_comma(square.lamp_node), square.backdrop ? ",'mesh':1" : "", own, behind,
                or_empty(square.material), or_empty(square.backdrop), textures_in_folder(),
                square.lamp ? text_of(",'extensions':{'KHR_lights_punctual':{'lights':[{%s}]}}",
                                      square.lamp)
                            : ""),
        (const char *[]){
            "uSCALAR 0 1 2 0 2 3", "VEC3 -1 -1 0 1 -1 0 1 1 0 -1 1 0",
            text_of("VEC3 %s", repeated(text_of("%.7f 0 %.7f ", sin(tilt), cos(tilt)), 4)),
            text_of("VEC2 %s", square.uvs ? square.uvs : "0 1 1 1 1 0 0 0"),
            text_of("VEC4 %s",
                    repeated(text_of("%s ", square.tangent ? square.tangent : "1 0 0 1"), 4)),
            NULL});
}

marrow_view *swatch_view(void)
{
    return new_stage().view;
}

marrow_view *lamplit_view(void)
{
    marrow_view *view = swatch_view();
    marrow_view_set_lights(view, MARROW_LIGHTS_FILE);
    return view;
}

marrow_image draw_swatch(swatch square, const marrow_view *view)
{
    return draw_pose(pose_of(load_swatch(square)), view);
}

uint32_t swatch_color(swatch square, const marrow_view *view)
{
    marrow_image picture = draw_swatch(square, view);
    return pixel_at(&picture, picture.width / 2, picture.height / 2);
}

void write_pixels(const char *path, int width, int height, const uint32_t *pixels)
{
    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    ck_assert(png_image_write_to_file(&png, path, 0, pixels, 0, NULL));
}

void write_environment(const char *path, bool (*is_lit)(vec3s direction, int channel))
{
    enum { WIDTH = 64, HEIGHT = 32, HALF = 128, TIMES_TWO = 129 };
    FILE *file = fopen(path, "wb");
    ck_assert(file);
    fprintf(file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", HEIGHT, WIDTH);
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            float around = (((float)column + 0.5F) / WIDTH - 0.5F) * 2 * GLM_PIf,
                  down = ((float)row + 0.5F) / HEIGHT * GLM_PIf;
            vec3s direction =
                mr_vec3(sinf(down) * cosf(around), cosf(down), sinf(down) * sinf(around));
            for (int channel = 0; channel < 3; channel++)
                fputc(is_lit(direction, channel) ? HALF : 0, file);
            fputc(TIMES_TWO, file);
        }
    }
    ck_assert_int_eq(fclose(file), 0);
}

static void free_environment(void *environment)
{
    marrow_environment_free(environment);
}

const marrow_environment *load_environment(const char *path)
{
    marrow_environment *environment = NULL;
    ck_assert_msg(marrow_environment_load(context, path, &environment) == MARROW_OK, "%s",
                  all_messages());
    return free_later(environment, free_environment);
}

static bool is_always_lit(vec3s direction, int channel)
{
    (void)direction;
    (void)channel;
    return true;
}

marrow_view *furnace_view(double radiance)
{
    marrow_view *view = swatch_view();
    write_environment("white.hdr", is_always_lit);
    marrow_view_set_environment(view, load_environment("white.hdr"));
    marrow_view_set_exposure(view, radiance);
    return view;
}
