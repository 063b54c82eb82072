/* User data, and whatever else an item holds that the reader did not take. */
#include <string.h>

#include "formats/cmdl/reader.h"

static void read_datum_values(mr_reader *reader, mr_element *values, mr_datum *datum)
{
    /* Any name will do for a value: SPICA leaks its class names here. */
    for (mr_element *item = values ? values->first_child : NULL; item; item = item->next) {
        mr_datum_value *value = MR_APPEND(reader->arena, datum->values, datum->value_count);
        if (!value)
            return;
        item->handling = MR_UNDERSTOOD;
        const char *text = mr_take_text(item);
        if (datum->kind == MR_DATUM_STRINGS)
            value->string = mr_copy_string(reader->arena, text);
        else if (datum->kind == MR_DATUM_FLOATS)
            mr_parse_one_float(&reader->parser, item->line, "user data", text, &value->number);
        else
            mr_parse_one_int(&reader->parser, item->line, "user data", text, &value->integer);
    }
}

static const char *read_child_text(mr_reader *reader, mr_element *element, const char *name)
{
    mr_element *child = mr_take_child(element, name);
    return child ? mr_copy_string(reader->arena, mr_take_text(child)) : NULL;
}

static void read_user_data(mr_reader *reader, mr_element *user_data, mr_extras *extras)
{
    user_data->handling = MR_UNDERSTOOD;
    for (mr_element *entry = user_data->first_child; entry; entry = entry->next) {
        mr_datum_kind kind = 0;
        while (kind < MR_DATUM_KINDS && !mr_same(entry->name, mr_datum_layouts[kind].element))
            kind++;
        if (kind == MR_DATUM_KINDS)
            continue;
        mr_datum *datum = MR_APPEND(reader->arena, extras->user_data, extras->user_data_count);
        if (!datum)
            return;
        entry->handling = MR_UNDERSTOOD;
        mr_take_attribute(entry, "DataKind");
        const char *key = read_child_text(reader, entry, "Key");
        datum->key = key ? key : "";
        datum->kind = kind;
        datum->encoding = read_child_text(reader, entry, "BinarizeEncoding");
        read_datum_values(reader, mr_take_child(entry, "Values"), datum);
    }
}

/* Known to change nothing, and so kept without a warning. */
static bool is_bookkeeping(const mr_element *element)
{
    return mr_same(element->name, "EditData") || mr_same(element->name, "MetaData") ||
           mr_starts_with(element->name, "AnimationGroupDescription") ||
           (element->parent->role == MR_ROLE_INDEX_STREAM &&
            mr_same(element->name, "OrientedBoundingBox"));
}

static void warn_of_element(mr_reader *reader, const mr_element *element)
{
    bool repeated = element->previous && mr_same(element->previous->name, element->name) &&
                    element->previous->handling == MR_UNDERSTOOD;
    mr_warn(reader->context, mr_at(reader, element), "unknown-element",
            "%s<%s> is not known inside <%s>, and has no effect here; check its spelling and place",
            repeated ? "a second " : "", element->name, element->parent->name);
}

typedef struct {
    mr_reader *reader;
    mr_markup markup;
    mr_markup *last_child;
} keeper;

static void keep_child(keeper *parent, const mr_markup *child)
{
    mr_markup *copy = mr_copy(parent->reader->arena, child, 1, sizeof *child);
    if (!copy)
        return;
    *(parent->last_child ? &parent->last_child->next : &parent->markup.first_child) = copy;
    parent->last_child = copy;
}

void mr_warn_of_text(mr_reader *reader, const mr_element *element)
{
    mr_warn(reader->context, mr_at(reader, element), "unknown-text",
            "<%s> holds text where none is known, and it has no effect here; check the tags",
            element->name);
}

static void keep_text(keeper *self, const mr_element *element, const char *text)
{
    if (text && self->markup.is_known)
        mr_warn_of_text(self->reader, element);
    if (text)
        keep_child(self, &(mr_markup){.text = mr_copy_string(self->reader->arena, text)});
}

static void keep_attributes(keeper *self, const mr_element *element)
{
    mr_arena *arena = self->reader->arena;
    for (int at = 0; at < element->attribute_count; at++) {
        const mr_xml_attribute *attribute = &element->attributes[at];
        if (self->markup.is_known && attribute->handling == MR_UNDERSTOOD)
            continue;
        if (self->markup.is_known && attribute->handling == MR_UNKNOWN)
            mr_warn(self->reader->context, mr_at(self->reader, element), "unknown-attribute",
                    "the attribute %s is not known on <%s>, and has no effect here; check its "
                    "spelling",
                    attribute->name, element->name);
        mr_markup_attribute *kept =
            MR_APPEND(arena, self->markup.attributes, self->markup.attribute_count);
        if (kept)
            *kept = (mr_markup_attribute){mr_copy_string(arena, attribute->name),
                                          mr_copy_string(arena, attribute->value)};
    }
}

static const char *untaken_text(const mr_element *element, bool known)
{
    if (element->content.kind != MR_CONTENT_TEXT || element->content.count == 0)
        return NULL;
    const char *text = element->content.items;
    bool blank = text[strspn(text, " \t\r\n")] == '\0';
    return blank && (known || element->first_child) ? NULL : text;
}

/* Counts the known children of each name. There are few such names. */
typedef struct {
    const char *names[32];
    int counts[32];
} census;

static int next_position(census *seen, const char *name)
{
    int at = 0;
    while (at < MR_COUNT(seen->names) - 1 && seen->names[at] && seen->names[at] != name)
        at++;
    seen->names[at] = name;
    return seen->counts[at]++;
}

/* False if the element is known and holds nothing that is not. */
static bool keep_element(mr_reader *reader, const mr_element *element, bool known,
                         mr_markup *markup)
{
    keeper self = {.reader = reader, .markup = {.line = element->line, .is_known = known}};
    keep_attributes(&self, element);
    census seen = {0};
    for (const mr_element *child = element->first_child; child; child = child->next) {
        keep_text(&self, element, child->text_before);
        bool child_known = known && child->handling == MR_UNDERSTOOD;
        if (known && child->handling == MR_UNKNOWN && !is_bookkeeping(child))
            warn_of_element(reader, child);
        int position = child_known ? next_position(&seen, child->name) : 0;
        mr_markup kept;
        if (keep_element(reader, child, child_known, &kept)) {
            kept.position = position;
            keep_child(&self, &kept);
        }
    }
    keep_text(&self, element, untaken_text(element, known));

    if (known && !self.markup.first_child && self.markup.attribute_count == 0)
        return false;
    self.markup.name = mr_copy_string(reader->arena, element->name);
    *markup = self.markup;
    return true;
}

void mr_read_extras(mr_reader *reader, mr_element *element, mr_extras *extras)
{
    extras->location.line = element->line;
    extras->last_line = reader->parser.place.line;
    extras->file = reader->only ? reader->path : NULL;
    for (mr_element *child = element->first_child; child; child = child->next)
        if (mr_same(child->name, "UserData"))
            read_user_data(reader, child, extras);
    mr_markup markup;
    if (keep_element(reader, element, true, &markup))
        extras->markup = mr_copy(reader->arena, &markup, 1, sizeof markup);
}
