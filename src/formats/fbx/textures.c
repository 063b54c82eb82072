/* Textures: which picture each shows, and how it lies on the UVs. */
#include "base/base64.h"
#include "base/path.h"
#include "formats/fbx/reader.h"

static mr_bytes named_in(const mr_fbx *fbx, const mr_fbx_object *object)
{
    static const char *const records[] = {"RelativeFilename", "RelativeFileName", "FileName",
                                          "Filename"};
    mr_bytes name = {0};
    for (int at = 0; object && !name.size && at < MR_COUNT(records); at++)
        name = mr_fbx_text(&fbx->file, mr_fbx_child(object->record, records[at]));
    return name;
}

/* Text has it in base64, in pieces that are each decoded alone. */
static mr_bytes decode_content(const mr_fbx *fbx, const mr_fbx_record *record)
{
    mr_bytes values = record->values;
    uint8_t *bytes = mr_resize(fbx->import->arena, NULL, values.size + 1, 1), *end = bytes;
    for (mr_fbx_value piece;
         bytes && (piece = mr_fbx_take(&fbx->file, &values)).kind != MR_FBX_END;) {
        if (piece.kind == MR_FBX_TEXT && fbx->file.is_binary)
            end = mempcpy(end, piece.text.bytes, piece.text.size);
        else if (piece.kind == MR_FBX_TEXT)
            mr_base64_decode(&(mr_base64_state){0}, (const char *)piece.text.bytes, piece.text.size,
                             &end);
    }
    return (mr_bytes){bytes, bytes ? (size_t)(end - bytes) : 0};
}

static bool holds_a_file(const mr_fbx *fbx, const mr_fbx_object *video)
{
    return video && mr_fbx_text(&fbx->file, mr_fbx_child(video->record, "Content")).size;
}

/* Of the videos with one file name, only one holds the file. */
void mr_fbx_index_videos(mr_fbx_reader *reader)
{
    mr_fbx *fbx = reader->fbx;
    MR_FBX_OBJECTS(video, fbx) {
        mr_bytes name = video->kind == MR_FBX_VIDEO ? named_in(fbx, video) : (mr_bytes){0};
        if (name.size && holds_a_file(fbx, video))
            mr_map_put(reader->import->scratch, &reader->embedded_files, name.bytes, name.size,
                       (int)(video - fbx->objects));
    }
}

static mr_bytes embedded_file(const mr_fbx_reader *reader, mr_fbx_object *video, mr_bytes name)
{
    const mr_fbx *fbx = reader->fbx;
    for (int at = 0; at < 2 && !holds_a_file(fbx, video); at++) {
        mr_bytes sought = at ? name : named_in(fbx, video);
        int holder =
            sought.size ? mr_map_get(&reader->embedded_files, sought.bytes, sought.size) : MR_NONE;
        video = holder == MR_NONE ? video : &fbx->objects[holder];
    }
    if (!holds_a_file(fbx, video))
        return (mr_bytes){0};
    if (!video->made) {
        mr_bytes content = decode_content(fbx, mr_fbx_child(video->record, "Content"));
        video->made = mr_copy(reader->import->scratch, &content, 1, sizeof content);
    }
    return video->made ? *(const mr_bytes *)video->made : (mr_bytes){0};
}

/* A shader node of 3ds Max has it in a property. */
static mr_bytes name_in_properties(const mr_fbx *fbx, mr_fbx_object *texture)
{
    enum { LENGTH = sizeof "|filename" - 1 };
    for (const mr_fbx_record *item = texture->own.list ? texture->own.list->first_child : NULL;
         item; item = item->next) {
        mr_bytes name = mr_fbx_text(&fbx->file, item);
        if (name.size >= LENGTH &&
            mr_fbx_says_in_any_case((mr_bytes){name.bytes + name.size - LENGTH, LENGTH},
                                    "|filename") &&
            mr_fbx_get_named(fbx, texture, name).text.size)
            return mr_fbx_get_named(fbx, texture, name).text;
    }
    return (mr_bytes){0};
}

static mr_picture_source picture_of(const mr_fbx_reader *reader, mr_fbx_object *texture)
{
    const mr_fbx *fbx = reader->fbx;
    mr_fbx_object *video = mr_fbx_first_source(texture, MR_FBX_VIDEO, NULL);
    mr_bytes name = named_in(fbx, texture);
    name = name.size ? name : named_in(fbx, video);
    name = name.size ? name : name_in_properties(fbx, texture);
    return (mr_picture_source){name.size ? mr_fbx_string(&fbx->file, name) : NULL, NULL,
                               embedded_file(reader, video, name), texture->record->location};
}

static void place(mr_fbx_reader *reader, mr_fbx_object *texture, mr_pbr_texture *map)
{
    const mr_fbx *fbx = reader->fbx;
    double move[3], degrees[3], scale[3], turn_pivot[3], scale_pivot[3];
    mr_fbx_vector(fbx, texture, "Translation", 0, move);
    mr_fbx_vector(fbx, texture, "Rotation", 0, degrees);
    mr_fbx_vector(fbx, texture, "Scaling", 1, scale);
    mr_fbx_vector(fbx, texture, "TextureRotationPivot", 0, turn_pivot);
    mr_fbx_vector(fbx, texture, "TextureScalingPivot", 0, scale_pivot);
    for (int axis = 0; fbx->exporter == MR_FBX_BY_BLENDER && axis < 3; axis++) {
        /* It writes the negative in radians, and the reciprocal. */
        degrees[axis] = -degrees[axis] / MR_RADIANS_PER_DEGREE;
        scale[axis] = scale[axis] != 0 ? 1 / scale[axis] : 1;
    }
    double columns[3][3] = {{scale[0]}, {0, scale[1]}};
    for (int axis = 0; axis < 3; axis++)
        columns[2][axis] = scale_pivot[axis] * (1 - scale[axis]) - turn_pivot[axis];
    float matrix[2][3];
    bool swaps = mr_fbx_whole(fbx, texture, "UVSwap", 0);
    for (int column = 0; column < 3; column++) {
        mr_fbx_turn_vector(mr_fbx_turn_from_euler(degrees, MR_FBX_XYZ), columns[column]);
        for (int row = 0; row < 2; row++)
            matrix[row][swaps && column < 2 ? 1 - column : column] =
                (float)(columns[column][row] + (column == 2 ? move[row] + turn_pivot[row] : 0));
    }
    mr_place_map(reader->import, map, matrix);
    for (int axis = 0; axis < 2; axis++)
        if (mr_fbx_whole(fbx, texture, axis ? "WrapModeV" : "WrapModeU", 0) == 1)
            map->mapper.wrap[axis] = MR_WRAP_EDGE;
}

/* The first that covers what lies under it, or else the first. */
static mr_fbx_object *main_layer(const mr_fbx *fbx, const mr_fbx_object *layered)
{
    enum { TRANSLUCENT = 0, OVER = 4, REPLACES = 5 };
    mr_fbx_array modes =
        mr_fbx_read_array(&fbx->file, mr_fbx_child(layered->record, "BlendModes"), MR_FBX_INTEGERS);
    mr_fbx_object *chosen = NULL;
    uint32_t count = 0;
    MR_FBX_SOURCES(link, layered, MR_FBX_TEXTURE, NULL) {
        int mode = count < modes.count ? modes.integers[count] : OVER;
        if (!chosen && (mode == TRANSLUCENT || mode == OVER || mode == REPLACES))
            chosen = link->source;
        count++;
    }
    if (count > 1)
        mr_fbx_leave_out(fbx, layered, "all but one layer of the texture",
                         "bake the layers into one picture");
    return chosen ? chosen : mr_fbx_first_source(layered, MR_FBX_TEXTURE, NULL);
}

/* Follows layers and shader nodes to a texture that has a picture, within so many steps. */
static mr_fbx_object *find_picture(mr_fbx_reader *reader, mr_fbx_object *texture, int *steps,
                                   mr_picture_source *source)
{
    if (!texture || --*steps < 0)
        return NULL;
    if (texture->kind == MR_FBX_LAYERED_TEXTURE)
        return find_picture(reader, main_layer(reader->fbx, texture), steps, source);
    *source = picture_of(reader, texture);
    mr_fbx_object *found = source->name || source->content.size ? texture : NULL;
    for (const mr_fbx_link *link = texture->sources; link && !found && *steps > 0;
         link = link->next_source)
        if (link->source->kind == MR_FBX_TEXTURE || link->source->kind == MR_FBX_LAYERED_TEXTURE)
            found = find_picture(reader, link->source, steps, source);
    return found;
}

void mr_fbx_read_map(mr_fbx_reader *reader, mr_fbx_object *texture, mr_map_role role,
                     mr_fbx_material *material)
{
    enum { MOST_STEPS = 64 };
    if (texture)
        texture->made = material; /* to tell it from those that nothing uses */
    mr_picture_source source = {0};
    mr_fbx_object *found = find_picture(reader, texture, &(int){MOST_STEPS}, &source);
    if (texture && texture->kind == MR_FBX_TEXTURE && found && found != texture)
        mr_import_leaves_out(reader->import, texture->record->location,
                             "the picture is used as it is, so bake the node if it changes that",
                             "the shader node around \"%.200s\"",
                             source.name ? mr_path_name(source.name) : "");
    else if (texture && !found)
        mr_fbx_leave_out(reader->fbx, texture, "the texture",
                         "it names no picture, so bake it into one");
    if (!found)
        return;
    material->surface.maps[role] = mr_map_of(source);
    material->uv_names[role] = mr_fbx_get(reader->fbx, found, "UVSet").text;
    place(reader, found, &material->surface.maps[role]);
}

mr_fbx_object *mr_fbx_texture_on(const mr_fbx_object *material, const char *property)
{
    for (const mr_fbx_link *link = material->sources; link; link = link->next_source)
        if ((link->source->kind == MR_FBX_TEXTURE ||
             link->source->kind == MR_FBX_LAYERED_TEXTURE) &&
            mr_fbx_says_in_any_case(link->property, property))
            return link->source;
    return NULL;
}
