#include "image/webp.h"
#include "image/picture.h"

#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "base/library.h"
#include "image/raster.h"

/* The last two are libwebp's, which its demuxer brings with it. */
#define WEBP_FUNCTIONS(X)                                                                          \
    X(WebPDemuxInternal)                                                                           \
    X(WebPDemuxGetI)                                                                               \
    X(WebPDemuxGetFrame)                                                                           \
    X(WebPDemuxDelete)                                                                             \
    X(WebPInitDecoderConfigInternal)                                                               \
    X(WebPDecode)
#define SLOT(name) OS_FUNCTION_SLOT(webp_calls, name)

typedef struct {
    WEBP_FUNCTIONS(OS_FUNCTION_POINTER)
} webp_calls;

static const os_function_slot slots[] = {WEBP_FUNCTIONS(SLOT){0}};

#define DAMAGED "its data is damaged"

bool mr_need_webp(marrow_context *context)
{
    return mr_need_functions(context, WEBPDEMUX_SONAME, slots, &(webp_calls){0});
}

bool mr_is_webp(mr_bytes file)
{
    return mr_bytes_start_with(file, "RIFF") && mr_bytes_start_with(mr_bytes_from(file, 8), "WEBP");
}

/* The demuxer has made sure that the frame lies within the canvas. */
static const char *decode_frame(const webp_calls *webp, mr_raster *raster,
                                const WebPIterator *frame)
{
    mr_rows rows = raster->rows;
    WebPDecoderConfig config;
    /* The library keeps up to a word and a byte for each pixel in memory of its own. */
    if (!mr_has_room(raster->arena, (size_t)frame->width * (size_t)frame->height, 5))
        return MR_SHORT_OF_MEMORY;
    if (!webp->WebPInitDecoderConfigInternal(&config, WEBP_DECODER_ABI_VERSION))
        return "the installed libwebp is of another version";
    if (frame->width < rows.width || frame->height < rows.height)
        mr_clear_rows(rows);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){
        (uint8_t *)(mr_row_of(rows, frame->y_offset) + frame->x_offset), (int)rows.stride * 4,
        4 * ((size_t)llabs(rows.stride) * (size_t)(frame->height - 1) + (size_t)frame->width)};
    VP8StatusCode status = webp->WebPDecode(frame->fragment.bytes, frame->fragment.size, &config);
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        mr_arena_fail(raster->arena, MR_MEMORY_EXHAUSTED);
    if (frame->num_frames > 1)
        raster->remarks.left_out = MR_ONLY_FIRST_FRAME;
    return status == VP8_STATUS_OK ? NULL : DAMAGED;
}

static const char *decode(mr_raster *raster)
{
    mr_bytes file = raster->file;
    webp_calls webp;
    if (mr_little_endian(file, 4, 4) > file.size - 8)
        return MR_CUT_SHORT;
    if (os_load_functions(WEBPDEMUX_SONAME, slots, &webp))
        return "it is a WebP, and " WEBPDEMUX_SONAME " could not be loaded";
    WebPDemuxer *chunks = webp.WebPDemuxInternal(&(WebPData){file.bytes, file.size}, false, NULL,
                                                 WEBP_DEMUX_ABI_VERSION);
    WebPIterator frame;
    const char *fault = DAMAGED;
    if (chunks && webp.WebPDemuxGetFrame(chunks, 1, &frame)) {
        fault = mr_allocate_raster(raster, webp.WebPDemuxGetI(chunks, WEBP_FF_CANVAS_WIDTH),
                                   webp.WebPDemuxGetI(chunks, WEBP_FF_CANVAS_HEIGHT));
        fault = fault ? fault : decode_frame(&webp, raster, &frame);
    }
    webp.WebPDemuxDelete(chunks);
    return fault;
}

const mr_picture_kind mr_webp_kind = {mr_is_webp, NULL, decode, mr_need_webp};
