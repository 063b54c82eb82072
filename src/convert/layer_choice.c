/* Extensions mislead, and some archives have none. So an output stands for the layer whose own name
 * or kind it resembles most, and for the outermost of equals. */
#include "base/path.h"
#include "base/text.h"
#include "convert/put_back.h"
#include "io/rewriting/replace.h"

typedef enum { UNLIKE, USUAL_EXTENSION, SAME_EXTENSION, SAME_TWO_EXTENSIONS, SAME_NAME } likeness;

/* From the dot before the last, or NULL. */
static const char *two_extensions_of(const char *name)
{
    for (const char *at = mr_path_extension(name); at > name;)
        if (*--at == '.')
            return at;
    return NULL;
}

const mr_file_format *mr_format_within(const char *name)
{
    const char *both = two_extensions_of(name), *last = mr_path_extension(name);
    char extension[32];
    if (!both || !mr_is_packed_extension(last))
        return NULL;
    snprintf(extension, sizeof extension, "%.*s", (int)(last - both), both);
    return mr_format_with_extension(extension);
}

const char *marrow_container_extension_at(size_t index)
{
    size_t archives = 0;
    while (mr_archive_extension_at(archives))
        archives++;
    return index < archives ? mr_archive_extension_at(index)
                            : mr_packed_extension_at(index - archives);
}

static bool is_usual(const mr_layer *layer, const char *extension)
{
    return (layer->archive && mr_is_usual_extension(layer->archive->kind, extension)) ||
           (layer->packing && mr_is_extension_of(mr_wrapper_named(layer->packing), extension));
}

static likeness likeness_of(const mr_layer *layer, const char *name, const char *extension)
{
    const char *own = mr_path_name(layer->path), *both = name ? two_extensions_of(name) : NULL;
    if (!layer->archive && !layer->packing)
        return UNLIKE;
    if (name && mr_same_ignoring_case(own, name))
        return SAME_NAME;
    /* Such a name as a.bcres.lz is a packed model's, and no archive's. */
    if (name && layer->archive && mr_format_within(name))
        return UNLIKE;
    if (both && two_extensions_of(own) && mr_same_ignoring_case(two_extensions_of(own), both))
        return SAME_TWO_EXTENSIONS;
    /* A game's own GARCs have no extension, whatever this one has been given. */
    if (mr_same_ignoring_case(mr_path_extension(own), extension) ||
        (!*extension && layer->archive && layer->archive->kind == &mr_garc_kind))
        return SAME_EXTENSION;
    return is_usual(layer, extension) ? USUAL_EXTENSION : UNLIKE;
}

/* Of the layers from `first` up to `end`. */
static int most_alike(const mr_layers *layers, int first, int end, const char *name,
                      const char *extension)
{
    int best = MR_NONE;
    likeness most = USUAL_EXTENSION;
    for (int at = first; at < end; at++) {
        likeness found = likeness_of(&layers->layers[at], name, extension);
        if (found >= most) {
            most = found;
            best = at;
        }
    }
    return best;
}

mr_advice mr_describe_layer(const mr_layer *layer)
{
    mr_advice words;
    snprintf(words.text, sizeof words.text, "%s%s%s",
             layer->archive ? layer->archive->kind->name : "file", layer->packing ? " in " : "",
             layer->packing ? layer->packing : "");
    return words;
}

/* What can be written instead, and what to do with that. */
static void refuse_unwritten(const mr_layers *layers, const char *path, int asked)
{
    const mr_layer *inner = &layers->layers[layers->writable - 1];
    mr_fail(layers->context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
            "Marrow does not write the %s that the model lies in; write \"%s\" alone, %s, and then "
            "pack it with another tool, or put it in a folder that is laid over the game",
            layers->layers[asked].archive->kind->name, mr_path_name(inner->path),
            inner->archive || inner->packing ? "under that name" : "in its own format");
}

int mr_choose_layer(const mr_layers *layers, const char *path, const char *name,
                    const char *extension)
{
    const int chosen = most_alike(layers, 0, layers->writable, name, extension);
    if (chosen != MR_NONE)
        return chosen;
    const int beyond = most_alike(layers, layers->writable, layers->count, name, extension);
    const mr_layer *outer = &layers->layers[MR_MAX(layers->writable - 1, 0)];
    if (beyond != MR_NONE)
        refuse_unwritten(layers, path,
                         mr_is_rewritten(layers->layers[beyond].archive->kind) ? layers->writable
                                                                               : beyond);
    else if (outer->archive || outer->packing)
        mr_fail(layers->context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "that is neither a format nor what the model lies in; to write the %s again, end "
                "the name as \"%s\" ends, or else choose from %s",
                mr_describe_layer(outer).text, mr_path_name(outer->path),
                mr_list_extensions(~0U, true).text);
    else if (mr_is_archive_extension(extension) || mr_is_packed_extension(extension))
        mr_fail(layers->context, MARROW_BAD_ARGUMENT, (mr_place){path}, "bad-output",
                "only a model that is read from a %s file is written back as one; convert the "
                "game's own file, and give this one as the model that replaces its geometry",
                extension);
    return MR_NONE;
}
