#include "formats/dae/writer.h"

#include "base/scan.h"
#include "base/text.h"

/* A name is an NCName of XML 1.0's second edition. These are the larger runs of its letters. */
static bool is_allowed(uint32_t c, bool is_first)
{
    static const uint16_t letters[][2] = {
        {'A', 'Z'},      {'_', '_'},     {'a', 'z'},       {0xC0, 0xD6},     {0xD8, 0xF6},
        {0xF8, 0x131},   {0x134, 0x13E}, {0x141, 0x148},   {0x14A, 0x17E},   {0x38E, 0x3A1},
        {0x3A3, 0x3CE},  {0x401, 0x40C}, {0x40E, 0x44F},   {0x451, 0x45C},   {0x5D0, 0x5EA},
        {0x621, 0x63A},  {0x641, 0x64A}, {0x3041, 0x3094}, {0x30A1, 0x30FA}, {0x4E00, 0x9FA5},
        {0xAC00, 0xD7A3}};
    for (int at = 0; at < MR_COUNT(letters); at++)
        if (c >= letters[at][0] && c <= letters[at][1])
            return true;
    return !is_first &&
           ((c >= '0' && c <= '9') || c == '.' || c == '-' || c == 0x3005 || c == 0x30FC);
}

/* With no stream it only tells whether the name stays as it is. */
static bool spell_name(FILE *stream, const char *name)
{
    bool stays = true;
    for (const char *at = name; *at;) {
        uint32_t c = 0;
        size_t size = (size_t)mr_decode_utf8(at, strnlen(at, 4), &c);
        bool fits = size && is_allowed(c, at == name);
        stays &= fits;
        if (stream && !fits)
            fputc('_', stream);
        if (stream && size && is_allowed(c, false))
            fwrite(at, 1, size, stream);
        at += MR_MAX(size, 1);
    }
    return stays;
}

void mr_dae_print_name(const mr_dae_writer *self, const char *name)
{
    if (!*name)
        return;
    fputs(" name=\"", self->stream);
    spell_name(self->stream, name);
    fputc('"', self->stream);
}

void mr_dae_print_original(const mr_dae_writer *self, const char *name)
{
    if (spell_name(NULL, name))
        return;
    fputs("<extra><technique profile=\"Marrow\"><original text=\"", self->stream);
    mr_print_xml(self->stream, name, true);
    fputs("\"/></technique></extra>", self->stream);
}

static char *put_floats(char *text, const void *list, size_t first, size_t end)
{
    for (size_t at = first; at < end;) {
        size_t count = MR_MIN(end - at, MR_DAE_NUMBERS_A_LINE - at % MR_DAE_NUMBERS_A_LINE);
        char *start = text;
        text = mr_put_floats(text, (const float *)list + at, count);
        if (at == 0)
            memmove(start, start + 1, (size_t)(--text - start));
        else if (at % MR_DAE_NUMBERS_A_LINE == 0)
            *start = '\n';
        at += count;
    }
    return text;
}

void mr_dae_print_floats(const mr_dae_writer *self, const float *numbers, size_t count)
{
    if (!mr_scan_finite(numbers, count))
        mr_refuse_overflow(self->job->context, self->model);
    mr_print_list(self->printer, put_floats, numbers, count, MR_NUMBER_ROOM);
}

/* `parameters` has a letter for each float; or is a word, for a matrix or a single number. */
void mr_dae_end_source(const mr_dae_writer *self, const char *id, size_t count, int stride,
                       const char *parameters, const char *type)
{
    fprintf(self->stream,
            "<technique_common><accessor source=\"#%s-array\" count=\"%zu\" stride=\"%d\">", id,
            count, stride);
    bool is_word = stride == 1 || stride == 16;
    for (int at = 0; at < (is_word ? 1 : stride); at++)
        fprintf(self->stream, "<param name=\"%.*s\" type=\"%s\"/>", is_word ? 20 : 1,
                parameters + at, type);
    fputs("</accessor></technique_common></source>\n", self->stream);
}

mr_dae_id mr_dae_id_of(const char *kind, int index, const char *part)
{
    mr_dae_id id;
    snprintf(id.text, sizeof id.text, "%s%d-%s", kind, index, part);
    return id;
}

void mr_dae_print_source(const mr_dae_writer *self, mr_dae_id id, const float *numbers,
                         size_t count, int stride, const char *parameters)
{
    fprintf(self->stream, "<source id=\"%s\"><float_array id=\"%s-array\" count=\"%zu\">", id.text,
            id.text, count * (size_t)stride);
    mr_dae_print_floats(self, numbers, count * (size_t)stride);
    fputs("</float_array>\n", self->stream);
    mr_dae_end_source(self, id.text, count, stride, parameters,
                      stride == 16 ? "float4x4" : "float");
}

void mr_dae_print_matrix(const mr_dae_writer *self, mat4s matrix)
{
    mat4s by_rows = glms_mat4_transpose(matrix);
    mr_dae_print_floats(self, (const float *)&by_rows, 16);
}
