/* Shapes: their primitive sets and vertex attributes. */
#include "formats/cmdl/reader.h"
#include "model/builder.h"
#include "model/used_vertices.h"

/* The next child with that role, of any of `parent`'s children with the role `container`. */
static mr_element *next_item(mr_element *parent, mr_role container, mr_element *after)
{
    mr_element *list = after ? after->parent : NULL, *item = after ? after->next : NULL;
    for (;;) {
        while (item && !item->role)
            item = item->next;
        if (item)
            return item;
        list = list ? list->next : parent->first_child;
        while (list && list->role != (int)container)
            list = list->next;
        if (!list)
            return NULL;
        item = list->first_child;
    }
}

#define FOR_EACH_ITEM(item, parent, container)                                                     \
    for (mr_element *item = NULL; ((item) = next_item(parent, container, item));)

/* The count that an attribute claims; `actual` if it has none or it has been reported. */
static int64_t claimed_count(mr_reader *reader, mr_element *element, const char *name,
                             size_t actual)
{
    const char *text = mr_take_attribute(element, name);
    int claimed = 0;
    if (text && mr_parse_one_int(&reader->parser, element->line, name, text, &claimed))
        return claimed;
    return (int64_t)actual;
}

static void fit_index_width(mr_reader *reader, const mr_element *element, mr_stream *stream,
                            int vertex_count)
{
    stream->index_bytes = mr_starts_with(element->name, "Ubyte") ? 1 : 2;
    if (mr_indices_are_below(stream, 1U << 8 * stream->index_bytes))
        return;
    uint32_t largest = 0;
    for (int at = 0; at < stream->index_count; at++)
        largest = MR_MAX(largest, stream->indices[at]);
    int needed = mr_index_bytes_for((int)MR_MIN(largest, INT32_MAX - 1) + 1);
    if (needed > stream->index_bytes && largest < (uint32_t)vertex_count)
        mr_warn(reader->context, mr_at(reader, element), "index-width",
                "index %u does not fit a <%s>, so the console would draw another vertex; use a "
                "wider stream, or split the shape",
                largest, element->name);
    stream->index_bytes = MR_MAX(stream->index_bytes, needed);
}

static void read_stream(mr_reader *reader, mr_element *element, mr_stream *stream, int vertex_count)
{
    size_t count = element->content.count;
    mr_read_fields(reader, element, mr_stream_fields, stream);
    stream->location.line = element->line;
    stream->indices = mr_content_take(reader->arena, &element->content);
    stream->index_count = stream->indices ? (int)count : 0;
    fit_index_width(reader, element, stream, vertex_count);

    int64_t claimed = claimed_count(reader, element, "Size", count);
    if (claimed != (int64_t)count)
        mr_error(reader->context, mr_at(reader, element), "wrong-count",
                 "Size is %lld, but the list has %zu indices; make them agree", (long long)claimed,
                 count);
    else if (stream->topology == MR_TRIANGLES && count % 3)
        mr_error(reader->context, mr_at(reader, element), "partial-triangle",
                 "%zu indices do not make whole triangles; make their count a multiple of 3",
                 count);
}

static void read_bone_table(mr_reader *reader, mr_element *table, mr_set *set)
{
    int first = mr_open_submodel(reader)->bones.first;
    int *bones = mr_content_take(reader->arena, &table->content);
    set->table_location.line = table->line;
    set->bones = bones;
    set->bone_count = bones ? (int)table->content.count : 0;
    for (int entry = 0; entry < set->bone_count; entry++)
        bones[entry] = MR_MIN(bones[entry], INT32_MAX - first) + first;
}

static void read_set(mr_reader *reader, mr_element *element, mr_set *set, int vertex_count)
{
    mr_read_fields(reader, element, mr_set_fields, set);
    set->location.line = set->table_location.line = element->line;
    mr_element *table = mr_take_child(element, "BoneIndexTable");
    if (table)
        read_bone_table(reader, table, set);

    mr_stream *streams = NULL;
    int primitive_count = 0;
    FOR_EACH_ITEM(primitive, element, MR_ROLE_PRIMITIVES) {
        FOR_EACH_ITEM(item, primitive, MR_ROLE_INDEX_STREAMS) {
            mr_stream *stream = MR_APPEND(reader->arena, streams, set->stream_count);
            if (!stream)
                return;
            set->streams = streams;
            stream->primitive = primitive_count;
            read_stream(reader, item, stream, vertex_count);
        }
        primitive_count++;
    }
}

/* Each is 0, or has every bit set. */
typedef struct {
    int fraction, out_of_range, overflow;
} oddities;

static inline void look_at(float number, mr_storage_facts facts, float scale, oddities *found)
{
    const float magnitude = fabsf(number), whole_from = 0x1p23F;
    found->fraction |=
        -((magnitude < whole_from) & (magnitude + whole_from - whole_from != magnitude));
    found->out_of_range |= -((number < facts.least) | (number > facts.most));
    found->overflow |= -(fabsf(number * scale) > FLT_MAX);
}

/* The inner loop's fixed length makes it vector code. */
static oddities oddities_of(const mr_attribute *attribute, size_t count)
{
    enum { STEP = 64 };
    const mr_storage_facts facts = mr_facts_of_storage(attribute->storage);
    const float *numbers = attribute->numbers;
    oddities found = {0};
    for (; count >= STEP; count -= STEP, numbers += STEP)
        for (int at = 0; at < STEP; at++)
            look_at(numbers[at], facts, attribute->scale, &found);
    while (count)
        look_at(numbers[--count], facts, attribute->scale, &found);
    return found;
}

static void check_numbers(mr_reader *reader, const mr_element *element, mr_attribute *attribute)
{
    const bool whole = attribute->storage != MR_STORE_FLOAT;
    if (!whole && attribute->scale == 1)
        return;
    const oddities found = oddities_of(attribute, element->content.count);
    const char *mode = mr_spell(mr_storage_words, (int)attribute->storage);
    if (whole && found.fraction) {
        mr_warn(reader->context, mr_at(reader, element), "quantized-fractions",
                "this %s stream has fractions, so its numbers were taken as already scaled; write "
                "whole numbers, or QuantizedMode=\"Float\"",
                mode);
        attribute->scale = 1;
        attribute->storage = MR_STORE_FLOAT;
    } else if (found.out_of_range) {
        mr_warn(reader->context, mr_at(reader, element), "quantized-range",
                "this stream has numbers that a %s cannot hold; use a wider QuantizedMode", mode);
        attribute->storage = MR_STORE_FLOAT;
    }
    if (found.overflow && attribute->scale != 1)
        mr_error(reader->context, mr_at(reader, element), "bad-number",
                 "this stream's numbers times its Scale are not finite; lower the Scale");
}

/* Returns how many vertices the attribute has: 0 for a constant, MR_NONE if it is broken. Then
 * `*reach` grows to the most that it may have meant. */
static int read_attribute(mr_reader *reader, mr_element *element, mr_usage usage,
                          mr_attribute *attribute, int *reach)
{
    size_t count = element->content.count, components = (size_t)(element->name[6] - '0');
    *attribute =
        (mr_attribute){.components = (int)components, .scale = 1, .location = {element->line}};
    mr_read_fields(reader, element, mr_vertex_stream_fields, attribute);
    attribute->numbers = mr_content_take(reader->arena, &element->content);
    int64_t claimed = claimed_count(reader, element, "VertexSize", count / components);
    if (!attribute->numbers)
        return MR_NONE;

    if (element->role == MR_ROLE_CONSTANT_ATTRIBUTE) {
        claimed = 1;
        attribute->constant = true;
        attribute->scale = 1;
        attribute->storage = MR_STORE_FLOAT;
    } else if (count == components && claimed > 1 && usage != MR_POSITION) {
        mr_warn(reader->context, mr_at(reader, element), "single-vector",
                "this stream has one vector for its %lld vertices, and all get it; list them all",
                (long long)claimed);
        claimed = 1;
        attribute->constant = true;
    }
    if (claimed * (int64_t)components != (int64_t)count) {
        mr_error(reader->context, mr_at(reader, element), "wrong-count",
                 "%s should have %lld x %zu numbers, but has %zu; make VertexSize and the list "
                 "agree",
                 mr_spell(mr_usage_words, (int)usage), (long long)claimed, components, count);
        *reach = MR_MAX(*reach, (int)MR_MAX(claimed, (int64_t)(count / components)));
        return MR_NONE;
    }
    check_numbers(reader, element, attribute);
    return attribute->constant ? 0 : (int)claimed;
}

/* An attribute that cannot be used is kept as markup, for a rewrite. */
static const mr_word *read_usage(mr_reader *reader, mr_element *element,
                                 const mr_vertices *vertices)
{
    const mr_word *usage =
        mr_read_word(reader, element, "Usage", mr_usage_words, "the attribute is left out");
    if (!mr_find_attribute(element, "Usage"))
        mr_error(reader->context, mr_at(reader, element), "missing-usage",
                 "this vertex attribute has no Usage; say what it is, such as Usage=\"Position\"");
    if (usage && vertices->attributes[usage->value].location.line) {
        mr_warn(reader->context, mr_at(reader, element), "duplicate-usage",
                "the shape already has a %s on line %d, so this one is left out; remove one",
                usage->spelling, vertices->attributes[usage->value].location.line);
        usage = NULL;
    }
    if (!usage) {
        element->handling = MR_KEPT;
        mr_content_spell_floats(reader->arena, &element->content);
    }
    return usage;
}

static void check_lengths(mr_reader *reader, const int lengths[MR_CONSOLE_USAGES],
                          mr_vertices *vertices)
{
    mr_usage measured = MR_CONSOLE_USAGES;
    for (mr_usage usage = 0; usage < MR_CONSOLE_USAGES; usage++) {
        mr_attribute *attribute = &vertices->attributes[usage];
        if (!attribute->location.line || (attribute->constant && lengths[usage] == 0))
            continue;
        if (measured == MR_CONSOLE_USAGES && lengths[usage] != MR_NONE)
            measured = usage;
        if (lengths[usage] != MR_NONE && lengths[usage] != lengths[measured])
            mr_error(reader->context, (mr_place){reader->path, attribute->location.line},
                     "unequal-streams",
                     "%s has %d vertices, but %s has %d; give every stream of a shape the same "
                     "number",
                     mr_spell(mr_usage_words, (int)usage), lengths[usage],
                     mr_spell(mr_usage_words, (int)measured), lengths[measured]);
        /* What is broken is dropped, so that the shape's other faults can still be found. */
        if (lengths[usage] == MR_NONE || lengths[usage] != lengths[measured]) {
            attribute->numbers = NULL;
            vertices->is_broken |=
                usage == MR_POSITION || usage == MR_BONE_INDEX || usage == MR_BONE_WEIGHT;
        }
    }
    vertices->count =
        measured == MR_CONSOLE_USAGES ? MR_MAX(vertices->count, 1) : lengths[measured];
}

static mr_vertices *read_vertices(mr_reader *reader, mr_element *shape)
{
    mr_vertices *vertices = MR_NEW(reader->arena, mr_vertices, 1);
    if (!vertices)
        return NULL;
    mr_read_fields(reader, mr_take_child(shape, "PositionOffset"), mr_vector_fields,
                   &vertices->position_offset);
    int lengths[MR_CONSOLE_USAGES] = {0};
    FOR_EACH_ITEM(element, shape, MR_ROLE_ATTRIBUTES) {
        const mr_word *usage = read_usage(reader, element, vertices);
        if (usage)
            lengths[usage->value] =
                read_attribute(reader, element, (mr_usage)usage->value,
                               &vertices->attributes[usage->value], &vertices->count);
    }
    if (vertices->attributes[MR_POSITION].location.line) {
        check_lengths(reader, lengths, vertices);
        return vertices;
    }
    mr_error(reader->context, mr_at(reader, shape), "missing-position",
             "shape %d has no Position among its vertex attributes; add that stream",
             mr_open_submodel(reader)->shapes.count);
    return NULL;
}

void mr_read_shape(mr_reader *reader, mr_element *element)
{
    mr_shape *shape = mr_add_shape(reader->model, read_vertices(reader, element));
    if (!shape)
        return;
    mr_element *box = mr_take_child(element, "OrientedBoundingBox");
    shape->stored_box.present = box != NULL;
    mr_read_fields(reader, box, mr_box_fields, &shape->stored_box);
    FOR_EACH_ITEM(item, element, MR_ROLE_SETS) {
        mr_set *set = MR_APPEND(reader->arena, shape->sets, shape->set_count);
        if (!set)
            return;
        read_set(reader, item, set, shape->vertices ? shape->vertices->count : 0);
    }
    mr_read_extras(reader, element, &shape->extras);
}
