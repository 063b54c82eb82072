#include "image/jpeg.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>
#include <string.h>

enum { QUALITY = 95, EXIF_MARKER = JPEG_APP0 + 1 };

static const char cut_short[] = "it is cut short";

bool mr_is_jpeg(mr_bytes file)
{
    return file.size >= 3 && memcmp(file.bytes, "\xFF\xD8\xFF", 3) == 0;
}

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    mr_arena *arena;
    mr_bytes exif;
    bool ran_out;
    const char *fault;
    jmp_buf escape;
} reader;

static __attribute__((noreturn)) void give_up(reader *self, const char *fault)
{
    const char *copy = mr_copy_string(self->arena, fault);
    self->fault = copy ? copy : "memory is short";
    longjmp(self->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    reader *self = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    give_up(self, self->ran_out ? cut_short : message);
}

/* libjpeg only warns of data that is missing or corrupt, and would go on to fill in grey. The end
 * of the file is no fault in itself: if bits are lacking, another warning follows. Arithmetic
 * coding gives none, so there only the end marker shows that a file is whole. */
static void on_message(j_common_ptr jpeg, int level)
{
    reader *self = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (level >= 0)
        return;
    self->ran_out |= code == JWRN_JPEG_EOF;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC ||
        (self->ran_out && self->jpeg.arith_code))
        on_error(jpeg);
}

static boolean on_exif_marker(j_decompress_ptr jpeg)
{
    static const char label[] = "Exif\0";
    reader *self = jpeg->client_data;
    const uint8_t *segment = jpeg->src->next_input_byte;
    size_t left = jpeg->src->bytes_in_buffer, heading = 2 + sizeof label;
    size_t size = left < 2 ? 2 : (size_t)MR_MAX(segment[0] << 8 | segment[1], 2);
    if (size > left)
        give_up(self, cut_short);
    if (!self->exif.bytes && size > heading && memcmp(segment + 2, label, sizeof label) == 0)
        self->exif = (mr_bytes){segment + heading, size - heading};
    jpeg->src->skip_input_data(jpeg, (long)size);
    return TRUE;
}

/* An unfinished download may be filled up with zeros, which would decode without a fault. */
static size_t size_without_filling(mr_bytes file)
{
    size_t size = file.size;
    while (size && file.bytes[size - 1] == 0)
        size--;
    /* In coded data, a zero follows each 0xFF. */
    return size + (size && size < file.size && file.bytes[size - 1] == 0xFF);
}

static void start_reading(reader *self, mr_bytes file)
{
    self->jpeg.err = jpeg_std_error(&self->errors);
    self->jpeg.client_data = self;
    self->errors.error_exit = on_error;
    self->errors.emit_message = on_message;
    jpeg_create_decompress(&self->jpeg);
    /* The library counts in a long. No picture within our limits needs 4 GiB. */
    jpeg_mem_src(&self->jpeg, file.bytes, (uint32_t)MR_MIN(size_without_filling(file), UINT32_MAX));
    jpeg_set_marker_processor(&self->jpeg, EXIF_MARKER, on_exif_marker);
    jpeg_read_header(&self->jpeg, TRUE);
}

static bool is_in_inks(const struct jpeg_decompress_struct *jpeg)
{
    return jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK;
}

static bool has_end_marker(const struct jpeg_source_mgr *rest)
{
    for (size_t end = rest->bytes_in_buffer; end >= 2; end--)
        if (rest->next_input_byte[end - 2] == 0xFF && rest->next_input_byte[end - 1] == JPEG_EOI)
            return true;
    return false;
}

static bool copy_table(const JHUFF_TBL *table, mr_jpeg_table *copy)
{
    if (table) {
        memcpy(copy->counts, table->bits, sizeof copy->counts);
        memcpy(copy->symbols, table->huffval, sizeof copy->symbols);
    }
    return table != NULL;
}

static bool describe_component(const struct jpeg_decompress_struct *jpeg, int at,
                               mr_jpeg_layout *layout)
{
    const jpeg_component_info *own = &jpeg->comp_info[at];
    if (jpeg->cur_comp_info[at] != own || (at && own->h_samp_factor * own->v_samp_factor != 1) ||
        own->quant_tbl_no >= NUM_QUANT_TBLS || !jpeg->quant_tbl_ptrs[own->quant_tbl_no] ||
        MR_MAX(own->dc_tbl_no, own->ac_tbl_no) >= NUM_HUFF_TBLS)
        return false;
    memcpy(layout->steps[at], jpeg->quant_tbl_ptrs[own->quant_tbl_no]->quantval,
           sizeof *layout->steps);
    return copy_table(jpeg->dc_huff_tbl_ptrs[own->dc_tbl_no], &layout->tables[at][0]) &&
           copy_table(jpeg->ac_huff_tbl_ptrs[own->ac_tbl_no], &layout->tables[at][1]);
}

/* False unless the file is plain. libjpeg widens a very narrow picture's chroma in another way. */
static bool describe(struct jpeg_decompress_struct *jpeg, mr_jpeg_layout *layout)
{
    const bool is_grey = jpeg->jpeg_color_space == JCS_GRAYSCALE;
    *layout = (mr_jpeg_layout){(int)jpeg->image_width,
                               (int)jpeg->image_height,
                               jpeg->num_components,
                               is_grey ? 1 : jpeg->max_h_samp_factor,
                               is_grey ? 1 : jpeg->max_v_samp_factor,
                               (int)jpeg->restart_interval,
                               .data = {jpeg->src->next_input_byte, jpeg->src->bytes_in_buffer}};
    bool is_plain = (is_grey || jpeg->jpeg_color_space == JCS_YCbCr) && !jpeg->arith_code &&
                    !jpeg_has_multiple_scans(jpeg) && jpeg->data_precision == 8 && jpeg->Ss == 0 &&
                    jpeg->Se == DCTSIZE2 - 1 && layout->across <= 2 &&
                    layout->down <= layout->across && layout->width >= DCTSIZE &&
                    layout->data.size < SIZE_MAX / 16; /* its bits are counted in a size_t */
    for (int at = 0; is_plain && at < jpeg->num_components; at++)
        is_plain = describe_component(jpeg, at, layout);
    return is_plain;
}

const char *mr_jpeg_read_header(mr_arena *arena, mr_bytes file, mr_jpeg_header *header)
{
    reader self = {.arena = arena};
    if (setjmp(self.escape) == 0) {
        start_reading(&self, file);
        *header = (mr_jpeg_header){
            (int)self.jpeg.image_width, (int)self.jpeg.image_height, mr_exif_orientation(self.exif),
            .is_portable = !is_in_inks(&self.jpeg) && has_end_marker(self.jpeg.src)};
        header->is_plain = describe(&self.jpeg, &header->layout) && !self.ran_out;
    }
    jpeg_destroy_decompress(&self.jpeg);
    return self.fault;
}

/* A file that is cut between two scans lacks a colour or the finer detail, with no warning. */
static bool lacks_a_scan(const reader *self)
{
    const struct jpeg_decompress_struct *jpeg = &self->jpeg;
    for (int component = 0; component < jpeg->num_components; component++) {
        if (!jpeg->comp_info[component].quant_table)
            return true;
        for (int at = 0; self->ran_out && jpeg->progressive_mode && at < DCTSIZE2; at++)
            if (jpeg->coef_bits[component][at] != 0)
                return true;
    }
    return false;
}

/* Adobe's programs store the light that each ink leaves, and not the ink. */
static void inks_to_light(uint32_t *pixels, int count, bool is_adobes)
{
    for (uint32_t *pixel = pixels; pixel < pixels + count; pixel++) {
        uint32_t light = is_adobes ? *pixel : ~*pixel;
        unsigned rgb[3];
        for (int at = 0; at < 3; at++)
            rgb[at] = (unsigned)(mr_channel(light, at) * mr_channel(light, 3) + 127) / 255;
        *pixel = mr_rgba(rgb[0], rgb[1], rgb[2], 255);
    }
}

static void read_rows(reader *self, const mr_jpeg_header *header, mr_rows upright)
{
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg->out_color_space = is_in_inks(jpeg) ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    if (lacks_a_scan(self))
        give_up(self, cut_short);

    const mr_orientation turn = header->orientation;
    const int width = header->width;
    ptrdiff_t across = turn.swaps_axes ? upright.stride : 1,
              down = turn.swaps_axes ? 1 : upright.stride;
    uint32_t *spare = NULL;
    if (turn.swaps_axes || turn.mirrors_x)
        spare = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_IMAGE, width * sizeof *spare);
    for (int y = 0; y < header->height; y++) {
        uint32_t *to = upright.top + (turn.mirrors_y ? header->height - 1 - y : y) * down;
        uint32_t *row = spare ? spare : to;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
        if (is_in_inks(jpeg))
            inks_to_light(row, width, jpeg->saw_Adobe_marker);
        for (int x = 0; spare && x < width; x++)
            to[x * across] = spare[turn.mirrors_x ? width - 1 - x : x];
    }
}

const char *mr_jpeg_read_rows(mr_arena *arena, mr_bytes file, const mr_jpeg_header *header,
                              mr_rows upright)
{
    reader self = {.arena = arena};
    if (setjmp(self.escape) == 0) {
        start_reading(&self, file);
        read_rows(&self, header, upright);
    }
    jpeg_destroy_decompress(&self.jpeg);
    return self.fault;
}

static void on_write_error(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static void write_rows(struct jpeg_compress_struct *jpeg, FILE *stream, const marrow_image *image)
{
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, stream);
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = (JSAMPROW)(image->pixels + (size_t)jpeg->next_scanline * jpeg->image_width);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

bool mr_jpeg_write(FILE *stream, const marrow_image *image)
{
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = on_write_error;
    if (setjmp(escape) != 0) {
        jpeg_destroy_compress(&jpeg);
        return ferror(stream); /* then it is the stream's to report */
    }
    write_rows(&jpeg, stream, image);
    jpeg_destroy_compress(&jpeg);
    return true;
}
