#include "formats/dae/writer.h"

#include "base/number.h"
#include "base/text.h"

void mr_dae_print_name(const mr_dae_writer *self, const char *name)
{
    fputs(" name=\"", self->stream);
    mr_print_xml(self->stream, name, true);
    fputc('"', self->stream);
}

void mr_dae_print_floats(const mr_dae_writer *self, const float *numbers, size_t count)
{
    for (size_t at = 0; at < count; at++) {
        if (at)
            putc_unlocked(at % 48 ? ' ' : '\n', self->stream);
        if (!isfinite(numbers[at]))
            mr_refuse_overflow(self->job->context, self->model);
        fputs_unlocked(mr_format_float(numbers[at] + 0).text, self->stream);
    }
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
