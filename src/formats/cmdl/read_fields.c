/* Reads elements into structs by the tables of layout.c. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "formats/cmdl/reader.h"

const char *mr_read_string(mr_reader *reader, mr_element *element, const char *attribute,
                           const char *otherwise)
{
    const char *value = mr_take_attribute(element, attribute);
    const char *copy = value ? mr_copy_string(reader->arena, value) : NULL;
    return copy ? copy : otherwise;
}

const mr_word *mr_read_word(mr_reader *reader, mr_element *element, const char *attribute,
                            const mr_word *words, const char *consequence)
{
    mr_xml_attribute *found = mr_find_attribute(element, attribute);
    if (!found)
        return NULL;
    const mr_word *word = mr_find_word(words, found->value);
    found->handling = word ? MR_UNDERSTOOD : MR_KEPT;
    if (!word) {
        mr_suggestion nearest = {.word = found->value};
        for (; words->spelling; words++)
            mr_suggest(&nearest, words->spelling);
        mr_warn(reader->context, mr_at(reader, element), "unknown-value",
                "%s=\"%.80s\" is not a known value, so %s; %s", attribute, found->value,
                consequence, mr_advise(&nearest, "check its spelling").text);
    }
    return word;
}

/* Collection[2], Collection["name"] or Collection["name"]@file:path. No escape for a quote in a
 * name is known, so the name runs to the last one that could end it. */
static bool parse_reference(mr_arena *arena, const char *text, size_t length,
                            const char *collection, mr_reference *reference)
{
    const char *end = text + length, *key = text + strlen(collection) + 1;
    if (!mr_starts_with(text, collection) || key[-1] != '[')
        return false;
    const char *file = strstr(key, "]@file:"), *bracket = file ? file : end - 1;
    if (bracket <= key || *bracket != ']')
        return false;
    if (file) {
        file += strlen("]@file:");
        reference->file = mr_copy_text(arena, file, (size_t)(end - file));
    }
    if (*key == '"' && bracket[-1] == '"' && bracket - key >= 2) {
        reference->name = mr_copy_text(arena, key + 1, (size_t)(bracket - key - 2));
        return true;
    }
    if (key + strspn(key, "0123456789") != bracket)
        return false;
    long long index = strtoll(key, NULL, 10);
    reference->index = (int)MR_MIN(index, INT_MAX);
    return true;
}

void mr_read_reference(mr_reader *reader, mr_element *element, const char *collection,
                       mr_reference *reference)
{
    *reference = (mr_reference){.index = MR_NONE, .location = {element ? element->line : 0}};
    size_t length = 0;
    const char *text = mr_trim(element ? mr_take_text(element) : "", &length);
    if (!element || length == 0 ||
        parse_reference(reader->arena, text, length, collection, reference))
        return;
    element->content.broken = true;
    reference->is_verbatim = mr_same(collection, "Shaders"); /* its form is unattested */
    if (reference->is_verbatim)
        reference->name = mr_copy_text(reader->arena, text, length);
    else
        mr_error(reader->context, mr_at(reader, element), "bad-reference",
                 "%.*s is not a reference; write %s[\"name\"] or %s[0]", (int)MR_MIN(length, 80),
                 text, collection, collection);
}

static void read_int(mr_reader *reader, mr_element *element, const mr_field *field,
                     const char *text, int *member)
{
    if (!mr_parse_one_int(&reader->parser, element->line, field->name, text, member))
        return;
    int allowed = MR_CLAMP(*member, field->least, field->most);
    if (allowed != *member)
        mr_warn(reader->context, mr_at(reader, element), "value-range",
                "%s=\"%d\" was read as %d; give a value from %d to %d", field->name, *member,
                allowed, field->least, field->most);
    *member = allowed;
}

static void read_attribute(mr_reader *reader, mr_element *element, const mr_field *field,
                           void *member)
{
    const mr_word only[] = {{field->text, 0}, {0}};
    const mr_word *words = field->kind == MR_FIELD_FIXED ? only : field->words;
    if (words) {
        const mr_word *word =
            mr_read_word(reader, element, field->name, words, "the default is used");
        if (word && field->kind == MR_FIELD_BOOL)
            *(bool *)member = word->value;
        else if (word && field->kind == MR_FIELD_WORD)
            memcpy(member, &word->value, sizeof word->value);
        return;
    }
    if (field->kind == MR_FIELD_STRING) {
        const char **string = member;
        *string = mr_read_string(reader, element, field->name, *string);
        return;
    }
    const char *text = mr_take_attribute(element, field->name);
    if (text && field->kind == MR_FIELD_INT)
        read_int(reader, element, field, text, member);
    else if (text)
        mr_parse_one_float(&reader->parser, element->line, field->name, text, member);
}

/* How an unused mapper is written is unknown, so a child of any name takes up a place. */
static void hold_place(mr_reader *reader, mr_element *item, mr_mapper *mapper)
{
    mr_warn(reader->context, mr_at(reader, item), "unknown-element",
            "<%s> is not a known mapper, and counts as an unused one; check its spelling",
            item->name);
    item->handling = MR_UNDERSTOOD;
    mapper->placeholder = mr_copy_string(reader->arena, item->name);
}

static void read_list(mr_reader *reader, mr_element *list, const mr_field *field, char *base)
{
    int count = 0;
    for (mr_element *item = list->first_child; item; item = item->next) {
        if (!mr_same(item->name, field->text)) {
            if (mr_same(field->name, "TextureMappers") && count < field->most)
                hold_place(reader, item, (mr_mapper *)(base + field->offset) + count++);
        } else if (count < field->most) {
            item->handling = MR_UNDERSTOOD;
            mr_read_fields(reader, item, field->fields,
                           base + field->offset + field->stride * (size_t)count++);
        } else {
            item->handling = MR_KEPT;
            mr_warn(reader->context, mr_at(reader, item), "too-many-items",
                    "this <%s> is ignored, since the GPU has only %d; remove it", item->name,
                    field->most);
        }
    }
    if (field->count_offset != MR_NONE)
        memcpy(base + field->count_offset, &count, sizeof count);
}

void mr_read_fields(mr_reader *reader, mr_element *element, const mr_field *fields, void *base)
{
    for (const mr_field *field = fields; element && field->name; field++) {
        void *member = (char *)base + field->offset;
        if (field->kind < MR_FIELD_ELEMENT) {
            read_attribute(reader, element, field, member);
            continue;
        }
        mr_element *child = mr_take_child(element, field->name);
        if (child && field->kind == MR_FIELD_LIST)
            read_list(reader, child, field, base);
        else if (child && field->kind == MR_FIELD_REFERENCE)
            mr_read_reference(reader, child, field->text, member);
        else
            mr_read_fields(reader, child, field->fields, member);
    }
}
