/* Reads the first frame of a GIF, through giflib, a row at a time so that it allocates little.
 * The library is loaded when it is first needed. */
#include <gif_lib.h>

#include "base/library.h"
#include "image/raster.h"

#define GIF_FUNCTIONS(X)                                                                           \
    X(DGifCloseFile)                                                                               \
    X(DGifExtensionToGCB)                                                                          \
    X(DGifGetCode)                                                                                 \
    X(DGifGetCodeNext)                                                                             \
    X(DGifGetExtension)                                                                            \
    X(DGifGetExtensionNext)                                                                        \
    X(DGifGetImageHeader)                                                                          \
    X(DGifGetLine)                                                                                 \
    X(DGifGetRecordType)                                                                           \
    X(DGifOpen)
#define SLOT(name) OS_FUNCTION_SLOT(gif_calls, name)

typedef struct {
    GIF_FUNCTIONS(OS_FUNCTION_POINTER)
} gif_calls;

static const os_function_slot slots[] = {GIF_FUNCTIONS(SLOT){0}};

typedef struct {
    mr_raster *raster;
    mr_bytes rest;
    bool is_cut;
    GifFileType *file;
    int transparent, frames;
    const char *fault; /* one that giflib does not see */
    gif_calls calls;
} gif_reader;

static bool recognise(mr_bytes file)
{
    return mr_bytes_start_with(file, "GIF87a") || mr_bytes_start_with(file, "GIF89a");
}

static bool need_library(marrow_context *context)
{
    return mr_need_functions(context, LIBGIF_SONAME, slots, &(gif_calls){0});
}

static int read_bytes(GifFileType *file, GifByteType *to, int count)
{
    gif_reader *state = file->UserData;
    state->is_cut |= (size_t)count > state->rest.size;
    if (state->is_cut)
        return 0;
    memcpy(to, state->rest.bytes, (size_t)count);
    state->rest = mr_bytes_from(state->rest, (size_t)count);
    return count;
}

static bool read_extension(gif_reader *state)
{
    int code = 0;
    GifByteType *block = NULL;
    GraphicsControlBlock control;
    bool is_read = state->calls.DGifGetExtension(state->file, &code, &block);
    if (is_read && block && code == GRAPHICS_EXT_FUNC_CODE &&
        state->calls.DGifExtensionToGCB(block[0], block + 1, &control))
        state->transparent = control.TransparentColor;
    while (is_read && block)
        is_read = state->calls.DGifGetExtensionNext(state->file, &block);
    return is_read;
}

static bool read_row(gif_reader *state, const ColorMapObject *palette, int y)
{
    const GifImageDesc *frame = &state->file->Image;
    GifPixelType indices[MARROW_MAX_IMAGE_SIDE];
    uint32_t *to = mr_row_of(state->raster->rows, frame->Top + y) + frame->Left;
    if (!state->calls.DGifGetLine(state->file, indices, frame->Width))
        return false;
    for (int x = 0; x < frame->Width; x++) {
        bool is_clear = indices[x] == state->transparent;
        if (indices[x] < palette->ColorCount) {
            GifColorType color = palette->Colors[indices[x]];
            to[x] = mr_rgba(color.Red, color.Green, color.Blue, is_clear ? 0 : 255);
        } else if (!is_clear) {
            state->fault = "a pixel names a colour that its palette lacks";
        }
    }
    return !state->fault;
}

/* As in browsers, the screen grows to hold the frame, and what the frame leaves of it is clear. */
static bool read_first_frame(gif_reader *state)
{
    static const struct {
        int first, step;
    } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    const GifFileType *file = state->file;
    const GifImageDesc *frame = &file->Image;
    const ColorMapObject *palette = frame->ColorMap ? frame->ColorMap : file->SColorMap;
    state->fault = "its first frame has no palette or no pixels";
    if (!palette || !frame->Width || !frame->Height)
        return false;
    state->fault = mr_claim_raster(state->raster, MR_MAX(file->SWidth, frame->Left + frame->Width),
                                   MR_MAX(file->SHeight, frame->Top + frame->Height));
    if (state->fault)
        return false;
    mr_clear_rows(state->raster->rows);
    for (int pass = frame->Interlace; pass < (frame->Interlace ? MR_COUNT(passes) : 1); pass++)
        for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step)
            if (!read_row(state, palette, y))
                return false;
    return true;
}

static bool skip_frame(gif_reader *state)
{
    int code_size = 0;
    GifByteType *block = NULL;
    bool is_read = state->calls.DGifGetCode(state->file, &code_size, &block);
    while (is_read && block)
        is_read = state->calls.DGifGetCodeNext(state->file, &block);
    return is_read;
}

/* To the end, so that a cut file is known for one. */
static bool read_records(gif_reader *state)
{
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (state->calls.DGifGetRecordType(state->file, &type) && type != TERMINATE_RECORD_TYPE) {
        bool is_read = type == EXTENSION_RECORD_TYPE
                           ? read_extension(state)
                           : state->calls.DGifGetImageHeader(state->file) &&
                                 (state->frames++ ? skip_frame(state) : read_first_frame(state));
        if (!is_read)
            return false;
    }
    return type == TERMINATE_RECORD_TYPE;
}

static const char *decode(mr_raster *raster)
{
    gif_reader state = {raster, raster->file, .transparent = NO_TRANSPARENT_COLOR};
    if (os_load_functions(LIBGIF_SONAME, slots, &state.calls))
        return "it is a GIF, and " LIBGIF_SONAME " could not be loaded";
    int error = 0;
    state.file = state.calls.DGifOpen(&state, read_bytes, &error);
    bool is_read = state.file && read_records(&state);
    if (state.file) {
        error = state.file->Error;
        state.calls.DGifCloseFile(state.file, NULL);
    }
    if (state.frames > 1)
        raster->remarks.left_out = MR_ONLY_FIRST_FRAME;
    if (is_read)
        return state.frames ? NULL : "it has no frame";
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM)
        mr_arena_fail(raster->arena, MR_MEMORY_EXHAUSTED);
    return state.fault ? state.fault : state.is_cut ? MR_CUT_SHORT : "its data is damaged";
}

const mr_picture_kind mr_gif_kind = {recognise, NULL, decode, need_library};
