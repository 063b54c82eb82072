#include "io/rewriting/layers.h"

#include "io/archives/indexer.h"
#include "io/rewriting/replace.h"
#include "io/store.h"

/* The path of a layer is that of the next, a slash, and the member's own. */
static const char *path_of_member(mr_arena *arena, const char *outer, mr_seat seat)
{
    const mr_entry *entries = seat.mount->tree.entries;
    int entry = 0;
    while (entries[entry].member != seat.member)
        entry++;
    const char *name = entries[entry].name;
    while (name && (entry = entries[entry].parent) != MR_TOP_ENTRY)
        name = mr_format(arena, "%s/%s", entries[entry].name, name);
    return outer && name ? mr_format(arena, "%s/%s", outer, name) : NULL;
}

static void list_layers(mr_layers *self, const char *path, mr_destination where)
{
    mr_layer *layers = self->layers;
    layers[self->count++] = (mr_layer){path, .seat = {where.mount, where.member}};
    for (const mr_mount *mount = where.mount; mount; mount = mount->outer.mount)
        layers[self->count++] = (mr_layer){NULL, &mount->archive, mount->outer, mount->packing};
    for (int at = self->count - 1; at > 0; at--)
        layers[at].path = at == self->count - 1
                              ? mr_copy_text(self->arena, path, where.file_length)
                              : path_of_member(self->arena, layers[at + 1].path, layers[at].seat);
    self->writable = 1;
    while (self->writable < self->count && mr_is_rewritten(layers[self->writable].archive->kind))
        self->writable++;
}

static bool open_stored(const mr_layers *self, int index, mr_input *input)
{
    const mr_layer *layer = &self->layers[index];
    return layer->seat.mount ? mr_input_open_member(input, self->context, layer->path, layer->seat)
                             : mr_input_open_any(input, self->context, layer->path);
}

static bool goes_well(const mr_layers *self)
{
    return self->context->status == MARROW_OK && mr_arena_state(self->arena) == MR_MEMORY_FINE;
}

bool mr_open_layers(mr_layers *layers, marrow_context *context, mr_arena *arena, const char *path)
{
    *layers = (mr_layers){context, arena};
    mr_destination where = {0};
    if (!mr_locate(context, path, &where))
        return false;
    if (where.mount ? where.member == MR_NONE
                    : mr_store_of(context)->look(context, path) != OS_FILE) {
        mr_let_go(where.mount);
        return true;
    }
    list_layers(layers, path, where);
    mr_input input;
    if (goes_well(layers) && open_stored(layers, 0, &input)) {
        if (mr_unwrap_noting(&input, &layers->wrapping))
            layers->content = mr_input_read_all(&input, arena);
        if (layers->wrapping.count)
            layers->layers->packing = layers->wrapping.wrappers[0]->name;
        mr_input_close(&input);
    }
    return goes_well(layers);
}

void mr_close_layers(mr_layers *layers)
{
    mr_let_go(layers->layers->seat.mount);
}

/* ---- Writing ---- */

static void report(const mr_layers *self, int index, mr_archive_fault fault)
{
    mr_error(self->context, (mr_place){self->layers[index].path, .offset = fault.offset},
             fault.code, "it cannot be written back, since %s", fault.text);
}

/* A mount keeps only the name of the outermost. */
static mr_wrapping wrapping_of(const mr_layers *self, int index)
{
    mr_wrapping wrapping = index ? (mr_wrapping){0} : self->wrapping;
    mr_input input;
    if (index && self->layers[index].packing && open_stored(self, index, &input)) {
        mr_unwrap_noting(&input, &wrapping);
        mr_input_close(&input);
    }
    return wrapping;
}

static void wrap_again(const mr_layers *self, int index, mr_splice *file)
{
    const mr_wrapping wrapping = wrapping_of(self, index);
    if (!wrapping.count || !goes_well(self))
        return;
    mr_bytes bytes = mr_join_splice(file);
    if (!bytes.bytes && goes_well(self))
        report(self, index, (mr_archive_fault){MR_UNREADABLE});
    for (int at = wrapping.count - 1; at >= 0 && bytes.bytes; at--) {
        mr_bytes content = bytes;
        bytes =
            mr_pack_as(self->context, self->arena, wrapping.wrappers[at], content,
                       (mr_bytes){wrapping.heads[at], MR_WRAPPER_HEAD}, self->layers[index].path);
        mr_release_bytes(self->arena, content);
    }
    *file = mr_splice_of(self->arena, mr_extent_of(bytes));
}

static mr_splice rebuild(const mr_layers *self, int last, mr_bytes content)
{
    mr_splice file = mr_splice_of(self->arena, mr_extent_of(content));
    wrap_again(self, 0, &file);
    for (int at = 1; at <= last && goes_well(self); at++) {
        const mr_layer *layer = &self->layers[at];
        const bool is_padded = !layer->packing && layer->seat.mount &&
                               layer->seat.mount->archive.kind == &mr_pack_kind;
        mr_replaced result =
            mr_replace_member(layer->archive, self->layers[at - 1].seat.member, &file, is_padded);
        file = result.file;
        if (result.fault.code)
            report(self, at, result.fault);
        else
            wrap_again(self, at, &file);
    }
    return file;
}

static void write_out(const mr_layers *self, int index, mr_splice file, FILE *stream)
{
    if (goes_well(self) && !mr_write_splice(&file, stream))
        report(self, index, (mr_archive_fault){MR_UNREADABLE});
}

bool mr_write_layer(const mr_layers *layers, int index, mr_bytes content, FILE *stream)
{
    const mr_layer *layer = &layers->layers[index];
    mr_input stored;
    if (!mr_is_old_content(layers, content)) {
        write_out(layers, index, rebuild(layers, index, content), stream);
    } else if (layer->archive && !layer->packing) {
        write_out(layers, index, mr_splice_of(layers->arena, layer->archive->extent), stream);
    } else if (open_stored(layers, index, &stored)) {
        write_out(layers, index, mr_splice_of(layers->arena, mr_extent_of_input(&stored)), stream);
        mr_input_close(&stored);
    }
    return goes_well(layers);
}
