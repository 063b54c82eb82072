/* Reads a PNG through libpng, which is loaded when it is first needed. */
#include <png.h>
#include <setjmp.h>

#include "base/library.h"
#include "image/raster.h"

#define PNG_FUNCTIONS(X)                                                                           \
    X(png_create_info_struct)                                                                      \
    X(png_create_read_struct)                                                                      \
    X(png_destroy_read_struct)                                                                     \
    X(png_get_image_height)                                                                        \
    X(png_get_image_width)                                                                         \
    X(png_read_info)                                                                               \
    X(png_read_row)                                                                                \
    X(png_read_update_info)                                                                        \
    X(png_set_add_alpha)                                                                           \
    X(png_set_expand)                                                                              \
    X(png_set_gray_to_rgb)                                                                         \
    X(png_set_interlace_handling)                                                                  \
    X(png_set_read_fn)                                                                             \
    X(png_set_scale_16)                                                                            \
    X(png_set_user_limits)
#define SLOT(name) OS_FUNCTION_SLOT(png_calls, name)

typedef struct {
    PNG_FUNCTIONS(OS_FUNCTION_POINTER)
} png_calls;

static const os_function_slot slots[] = {PNG_FUNCTIONS(SLOT){0}};

typedef struct {
    png_calls calls;
    mr_raster *raster;
    mr_bytes rest;
    const char *fault;
    jmp_buf escape;
} png_reader;

/* A callback could ask libpng for its reader only through that same reader's calls. */
static _Thread_local png_reader *reading;

static bool recognise(mr_bytes file)
{
    return mr_bytes_start_with(file, "\x89PNG\r\n\x1A\n");
}

static bool need_library(marrow_context *context)
{
    return mr_need_functions(context, LIBPNG_SONAME, slots, &(png_calls){0});
}

static __attribute__((noreturn)) void give_up(const char *fault)
{
    const char *copy = mr_copy_string(reading->raster->arena, fault);
    reading->fault = copy ? copy : MR_SHORT_OF_MEMORY;
    longjmp(reading->escape, 1);
}

static void on_error(png_structp png, const char *message)
{
    (void)png;
    give_up(message);
}

static void on_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t count)
{
    (void)png;
    if (count > reading->rest.size)
        give_up(MR_CUT_SHORT);
    memcpy(bytes, reading->rest.bytes, count);
    reading->rest = mr_bytes_from(reading->rest, count);
}

/* The stored values are taken as they are: glTF says to ignore gamma, and normal maps need that. */
static void read_rows(const png_calls *calls, mr_raster *raster, png_structp png, png_infop info)
{
    calls->png_set_read_fn(png, NULL, read_bytes);
    /* Our own limit has the better message. */
    calls->png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    calls->png_read_info(png, info);
    const char *fault = mr_claim_raster(raster, calls->png_get_image_width(png, info),
                                        calls->png_get_image_height(png, info));
    if (fault)
        give_up(fault);
    calls->png_set_expand(png);
    calls->png_set_scale_16(png);
    calls->png_set_gray_to_rgb(png);
    calls->png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = calls->png_set_interlace_handling(png);
    calls->png_read_update_info(png, info);
    mr_rows rows = raster->rows;
    mr_take_pages_of(rows, 0, rows.height);
    for (int row = 0; row < rows.height * passes; row++)
        calls->png_read_row(png, (png_bytep)(rows.top + row % rows.height * rows.stride), NULL);
}

static void read_file(png_reader *state)
{
    png_structp png =
        state->calls.png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png ? state->calls.png_create_info_struct(png) : NULL;
    if (!info)
        mr_arena_fail(state->raster->arena, MR_MEMORY_EXHAUSTED);
    else if (setjmp(state->escape) == 0)
        read_rows(&state->calls, state->raster, png, info);
    state->calls.png_destroy_read_struct(&png, &info, NULL);
}

static const char *decode(mr_raster *raster)
{
    png_reader state = {.raster = raster, .rest = raster->file};
    if (os_load_functions(LIBPNG_SONAME, slots, &state.calls))
        return "it is a PNG, and " LIBPNG_SONAME " could not be loaded";
    reading = &state;
    read_file(&state);
    reading = NULL;
    return state.fault;
}

const mr_picture_kind mr_png_kind = {recognise, NULL, decode, need_library};
