#include "formats/cmdl/writer.h"

#include <assert.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

static void print_attribute(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, " %s=\"", name);
    mr_print_xml(stream, value, true);
    fputc('"', stream);
}

static void new_line(FILE *stream, int depth)
{
    fputc('\n', stream);
    while (depth-- > 0)
        fputc('\t', stream);
}

bool mr_is_personal(const mr_markup *markup, int attribute)
{
    const char *name = markup->attributes[attribute].name;
    return mr_same(markup->name, "Create") &&
           (mr_same(name, "Author") || mr_same(name, "FullPathOfSource"));
}

/* Text is kept to the letter, so nothing is indented beside it. */
static void print_markup(FILE *stream, const mr_markup *markup, int depth)
{
    if (!markup->name) {
        mr_print_xml(stream, markup->text, false);
        return;
    }
    fprintf(stream, "<%s", markup->name);
    for (int at = 0; at < markup->attribute_count; at++)
        if (!mr_is_personal(markup, at))
            print_attribute(stream, markup->attributes[at].name, markup->attributes[at].value);
    fputs(markup->first_child ? ">" : " />", stream);
    bool indents = true;
    for (const mr_markup *child = markup->first_child; child; child = child->next)
        indents = indents && child->name;
    for (const mr_markup *child = markup->first_child; child; child = child->next) {
        if (indents)
            new_line(stream, depth + 1);
        print_markup(stream, child, depth + 1);
    }
    if (markup->first_child && indents)
        new_line(stream, depth);
    if (markup->first_child)
        fprintf(stream, "</%s>", markup->name);
}

static mr_open_element *innermost(mr_writer *writer)
{
    return &writer->open[writer->depth - 1];
}

static void end_start_tag(mr_writer *writer, const char *ending)
{
    const mr_open_element *element = innermost(writer);
    if (element->has_children || element->has_text)
        return;
    for (int at = 0; element->kept && at < element->kept->attribute_count; at++)
        print_attribute(writer->stream, element->kept->attributes[at].name,
                        element->kept->attributes[at].value);
    fputs(ending, writer->stream);
}

static void start_child(mr_writer *writer)
{
    if (writer->depth == 0)
        return;
    end_start_tag(writer, ">");
    innermost(writer)->has_children = true;
    new_line(writer->stream, writer->depth);
}

/* Children are usually asked for in the order that they were kept, so the search goes round. */
static const mr_markup *find_kept(mr_open_element *parent, const char *name)
{
    if (!parent->kept || !parent->kept->first_child)
        return NULL;
    int slot = 0;
    while (slot < MR_WRITER_NAMES - 1 && parent->child_names[slot] &&
           !mr_same(parent->child_names[slot], name))
        slot++;
    parent->child_names[slot] = name;
    int position = parent->child_counts[slot]++;

    const mr_markup *start = parent->search_from ? parent->search_from : parent->kept->first_child;
    const mr_markup *at = start;
    do {
        if (at->is_known && at->position == position && mr_same(at->name, name)) {
            parent->search_from = at;
            return at;
        }
        at = at->next ? at->next : parent->kept->first_child;
    } while (at != start);
    return NULL;
}

static void open_with(mr_writer *writer, const char *name, const mr_markup *kept)
{
    assert(writer->depth < MR_WRITER_DEPTH);
    start_child(writer);
    fprintf(writer->stream, "<%s", name);
    writer->open[writer->depth++] = (mr_open_element){.name = name, .kept = kept};
}

void mr_open(mr_writer *writer, const char *name)
{
    open_with(writer, name, writer->depth ? find_kept(innermost(writer), name) : NULL);
}

void mr_open_item(mr_writer *writer, const char *name, const mr_extras *extras)
{
    open_with(writer, name, extras->markup);
}

typedef enum { BEFORE_USER_DATA, AFTER_USER_DATA, AT_THE_END } placing;

static placing placing_of(const mr_markup *markup)
{
    if (markup->name && mr_same(markup->name, "EditData"))
        return BEFORE_USER_DATA;
    return markup->name && mr_starts_with(markup->name, "AnimationGroupDescription")
               ? AFTER_USER_DATA
               : AT_THE_END;
}

static void write_kept(mr_writer *writer, placing from, placing to)
{
    mr_open_element *element = innermost(writer);
    for (const mr_markup *child = element->kept ? element->kept->first_child : NULL; child;
         child = child->next) {
        if (child->is_known || placing_of(child) < from || placing_of(child) > to)
            continue;
        if (child->name && !element->has_text)
            start_child(writer);
        else
            mr_begin_text(writer);
        print_markup(writer->stream, child, writer->depth);
    }
    element->kept_written = (int)to + 1;
}

void mr_close(mr_writer *writer)
{
    mr_open_element *element = innermost(writer);
    write_kept(writer, (placing)element->kept_written, AT_THE_END);
    end_start_tag(writer, " />");
    writer->depth--;
    if (element->has_children && !element->has_text)
        new_line(writer->stream, writer->depth);
    if (element->has_children || element->has_text)
        fprintf(writer->stream, "</%s>", element->name);
}

void mr_write_kept_children(mr_writer *writer)
{
    write_kept(writer, BEFORE_USER_DATA, AT_THE_END);
}

void mr_begin_text(mr_writer *writer)
{
    end_start_tag(writer, ">");
    innermost(writer)->has_text = true;
}

static void write_text(mr_writer *writer, const char *text)
{
    if (*text)
        mr_begin_text(writer);
    mr_print_xml(writer->stream, text, false);
}

/* A value that the reader did not know is among the kept attributes, and prevails. */
void mr_write_string(mr_writer *writer, const char *attribute, const char *value)
{
    const mr_markup *kept = innermost(writer)->kept;
    if (!kept || !mr_markup_value(kept, attribute))
        print_attribute(writer->stream, attribute, value);
}

void mr_write_int(mr_writer *writer, const char *attribute, long long value)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", value);
    mr_write_string(writer, attribute, text);
}

static int int_at(const void *member)
{
    int value = 0;
    memcpy(&value, member, sizeof value);
    return value;
}

void mr_write_attributes(mr_writer *writer, const mr_field *fields, const void *base)
{
    for (const mr_field *field = fields; field->name && field->kind < MR_FIELD_ELEMENT; field++) {
        const void *member = (const char *)base + field->offset;
        if (field->kind == MR_FIELD_BOOL)
            mr_write_string(writer, field->name, mr_spell(field->words, *(const bool *)member));
        else if (field->kind == MR_FIELD_WORD)
            mr_write_string(writer, field->name, mr_spell(field->words, int_at(member)));
        else if (field->kind == MR_FIELD_INT)
            mr_write_int(writer, field->name, int_at(member));
        else if (field->kind == MR_FIELD_FLOAT)
            mr_write_string(writer, field->name, mr_format_float(*(const float *)member).text);
        else if (field->kind == MR_FIELD_FIXED)
            mr_write_string(writer, field->name, field->text);
        else if (*(const char *const *)member)
            mr_write_string(writer, field->name, *(const char *const *)member);
    }
}

void mr_write_reference(mr_writer *writer, const char *name, const char *collection,
                        const mr_reference *reference)
{
    mr_open(writer, name);
    if (reference->is_verbatim) {
        write_text(writer, reference->name);
    } else if (reference->name || reference->index != MR_NONE) {
        write_text(writer, collection);
        if (reference->name) {
            write_text(writer, "[\"");
            write_text(writer, reference->name);
            write_text(writer, "\"]");
        } else {
            fprintf(writer->stream, "[%d]", reference->index);
        }
        if (reference->file) {
            write_text(writer, "@file:");
            write_text(writer, reference->file);
        }
    }
    mr_close(writer);
}

static void write_list(mr_writer *writer, const mr_field *field, const char *base)
{
    int count = field->count_offset == MR_NONE ? field->most : int_at(base + field->count_offset);
    mr_open(writer, field->name);
    for (int at = 0; at < count; at++) {
        const void *item = base + field->offset + field->stride * (size_t)at;
        const char *placeholder =
            mr_same(field->name, "TextureMappers") ? ((const mr_mapper *)item)->placeholder : NULL;
        mr_write_element(writer, placeholder ? placeholder : field->text,
                         placeholder ? (const mr_field[]){{0}} : field->fields, item);
    }
    mr_close(writer);
}

void mr_write_children(mr_writer *writer, const mr_field *fields, const void *base)
{
    for (const mr_field *field = fields; field->name; field++) {
        const void *member = (const char *)base + field->offset;
        if (field->is_written && !field->is_written(base))
            continue;
        if (field->kind == MR_FIELD_ELEMENT)
            mr_write_element(writer, field->name, field->fields, member);
        else if (field->kind == MR_FIELD_LIST)
            write_list(writer, field, base);
        else if (field->kind == MR_FIELD_REFERENCE)
            mr_write_reference(writer, field->name, field->text, member);
    }
}

void mr_write_element(mr_writer *writer, const char *name, const mr_field *fields, const void *base)
{
    mr_open(writer, name);
    mr_write_attributes(writer, fields, base);
    mr_write_children(writer, fields, base);
    mr_close(writer);
}

static void write_text_element(mr_writer *writer, const char *name, const char *text)
{
    mr_open(writer, name);
    write_text(writer, text);
    mr_close(writer);
}

static void write_datum(mr_writer *writer, const mr_datum *datum)
{
    const mr_datum_layout *layout = &mr_datum_layouts[datum->kind];
    mr_open(writer, layout->element);
    mr_write_string(writer, "DataKind", layout->item);
    write_text_element(writer, "Key", datum->key);
    if (datum->encoding)
        write_text_element(writer, "BinarizeEncoding", datum->encoding);
    mr_open(writer, "Values");
    for (int at = 0; at < datum->value_count; at++) {
        mr_number_text number = {""};
        if (datum->kind == MR_DATUM_FLOATS)
            number = mr_format_float(datum->values[at].number);
        else if (datum->kind == MR_DATUM_INTEGERS)
            snprintf(number.text, sizeof number.text, "%d", datum->values[at].integer);
        write_text_element(writer, layout->item,
                           datum->kind == MR_DATUM_STRINGS ? datum->values[at].string
                                                           : number.text);
    }
    mr_close(writer);
    mr_close(writer);
}

void mr_write_extras(mr_writer *writer, const mr_extras *extras)
{
    write_kept(writer, BEFORE_USER_DATA, BEFORE_USER_DATA);
    const mr_markup *kept = find_kept(innermost(writer), "UserData");
    if (extras->user_data_count || kept) {
        open_with(writer, "UserData", kept);
        for (int at = 0; at < extras->user_data_count; at++)
            write_datum(writer, &extras->user_data[at]);
        mr_close(writer);
    }
    write_kept(writer, AFTER_USER_DATA, AFTER_USER_DATA);
}
