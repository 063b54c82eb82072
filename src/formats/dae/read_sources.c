/* A <source>: an array, and the accessor that makes a table of it. */
#include "formats/dae/reader.h"

static bool holds_words(const mr_element *array)
{
    return mr_dae_is(array, "Name_array") || mr_dae_is(array, "IDREF_array") ||
           mr_dae_is(array, "SIDREF_array") || mr_dae_is(array, "token_array");
}

typedef struct {
    const char **items;
    int count;
} word_list;

/* Cuts the text up in place. */
static void *read_words(mr_dae_reader *self, mr_element *array)
{
    word_list *list = MR_NEW(self->scratch, word_list, 1);
    char *at = array->content.kind == MR_CONTENT_TEXT && array->content.count ? array->content.items
                                                                              : NULL;
    while (list && at && *(at += strspn(at, " \t\r\n"))) {
        if (!MR_APPEND(self->scratch, list->items, list->count))
            return NULL;
        list->items[list->count - 1] = at;
        at += strcspn(at, " \t\r\n");
        if (*at)
            *at++ = '\0';
    }
    return list;
}

typedef struct {
    size_t offset, stride;
    size_t *columns; /* NULL for all */
} layout;

/* A parameter without a name is skipped, unless none has one, as in some exporters' files. */
static void choose_columns(mr_dae_reader *self, mr_element *accessor, layout *how,
                           mr_dae_table *table)
{
    size_t named = 0, count = 0;
    bool has_matrix = false;
    MR_DAE_EACH(parameter, self, accessor, "param") {
        named += *mr_dae_attribute(parameter, "name") != '\0';
        has_matrix |= mr_same(mr_dae_attribute(parameter, "type"), "float4x4");
        count++;
    }
    how->stride = mr_dae_count(self, accessor, "stride", has_matrix ? 16 : count);
    table->width = how->stride = MR_MAX(how->stride, MR_MAX(count, 1));
    if (named == 0 || has_matrix || (named == count && (count == 1 || count == how->stride)))
        return;
    how->columns = MR_NEW(self->scratch, size_t, named);
    table->width = count = 0;
    MR_DAE_EACH(parameter, self, accessor, "param") {
        if (how->columns && *mr_dae_attribute(parameter, "name"))
            how->columns[table->width++] = count;
        count++;
    }
}

static const void *select_items(mr_dae_reader *self, const mr_dae_table *table, const layout *how,
                                const char *items, size_t size)
{
    if (table->count && !how->columns)
        return items + how->offset * size;
    char *chosen = mr_alloc(self->scratch, table->count * table->width, size), *next = chosen;
    for (size_t item = 0; chosen && item < table->count; item++)
        for (size_t at = 0; at < table->width; at++)
            next = mempcpy(
                next, items + (how->offset + item * how->stride + how->columns[at]) * size, size);
    return chosen;
}

static mr_element *array_of(mr_dae_reader *self, mr_element *source, mr_element *accessor)
{
    mr_element *array =
        mr_dae_resolve(self, accessor, mr_dae_attribute(accessor, "source"), MR_DAE_ANY_ID);
    if (array && mr_ends_with(array->name, "_array"))
        return array;
    for (array = source->first_child; array && !mr_ends_with(array->name, "_array");)
        array = array->next;
    return array;
}

static void *read_source(mr_dae_reader *self, mr_element *source)
{
    mr_element *accessor =
                   mr_dae_child(self, mr_dae_child(self, source, "technique_common"), "accessor"),
               *array = array_of(self, source, accessor);
    if (!accessor || !array || (!holds_words(array) && array->content.kind != MR_CONTENT_FLOATS)) {
        mr_dae_lacks(self, source, accessor ? "an array of numbers or names" : "an <accessor>");
        return NULL;
    }
    const word_list *words = holds_words(array) ? mr_dae_once(self, array, read_words) : NULL;
    mr_dae_table table = {source};
    layout how = {mr_dae_count(self, accessor, "offset", 0)};
    choose_columns(self, accessor, &how, &table);
    if (!mr_dae_goes_on(self))
        return NULL;
    size_t size = words ? (size_t)words->count : array->content.count,
           reach = how.offset + (how.columns ? how.columns[table.width - 1] + 1 : how.stride),
           most = size < reach ? 0 : (size - reach) / how.stride + 1;
    table.count = mr_dae_count(self, accessor, "count", most);
    if (table.count > most) {
        mr_error(self->context, mr_dae_at(self, accessor), "wrong-count",
                 "source \"%.200s\" counts %zu items, but its array holds %zu; export the file "
                 "again",
                 mr_dae_attribute(source, "id"), table.count, most);
        return NULL;
    }
    if (words)
        table.words = (const char *const *)select_items(
            self, &table, &how, (const char *)words->items, sizeof *words->items);
    else
        table.numbers = select_items(self, &table, &how, array->content.items, sizeof(float));
    return mr_copy(self->scratch, &table, 1, sizeof table);
}

static mr_dae_table *table_of(mr_dae_reader *self, mr_element *input, bool has_words)
{
    mr_dae_table *table =
        mr_dae_once(self, mr_dae_follow(self, input, "source", "source"), read_source);
    if (!table || (table->words != NULL) == has_words)
        return table;
    mr_dae_lacks(self, input, has_words ? "a source of names" : "a source of numbers");
    return NULL;
}

mr_dae_table *mr_dae_numbers_of(mr_dae_reader *self, mr_element *input)
{
    return table_of(self, input, false);
}

mr_dae_table *mr_dae_words_of(mr_dae_reader *self, mr_element *input)
{
    return table_of(self, input, true);
}

const float *mr_dae_fit(mr_dae_reader *self, mr_dae_table *table, size_t width)
{
    if (table->width == width || table->fitted[width])
        return table->width == width ? table->numbers : table->fitted[width];
    float *fitted = mr_alloc(self->scratch, table->count, width * sizeof(float));
    for (size_t at = 0; fitted && at < table->count; at++)
        memcpy(fitted + at * width, table->numbers + at * table->width,
               MR_MIN(width, table->width) * sizeof *fitted);
    return table->fitted[width] = fitted;
}
