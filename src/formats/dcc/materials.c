/* assimp's materials and textures, as glTF's. */
#include <assimp/material.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "formats/dcc/importer.h"

static const struct aiMaterialProperty *property(const struct aiMaterial *material, const char *key,
                                                 unsigned texture_type)
{
    for (unsigned at = 0; at < material->mNumProperties; at++) {
        const struct aiMaterialProperty *found = material->mProperties[at];
        if (found->mSemantic == texture_type && found->mIndex == 0 &&
            mr_same(found->mKey.data, key))
            return found;
    }
    return NULL;
}

/* Strings are stored after their length. */
static const char *text_of(const struct aiMaterial *material, const char *key,
                           unsigned texture_type)
{
    const struct aiMaterialProperty *found = property(material, key, texture_type);
    return found && found->mType == aiPTI_String ? found->mData + sizeof(uint32_t) : NULL;
}

static void read_floats(const struct aiMaterial *material, const char *key, float *numbers,
                        size_t count)
{
    const struct aiMaterialProperty *found = property(material, key, 0);
    if (found && found->mData && found->mType == aiPTI_Float)
        memcpy(numbers, found->mData, MR_MIN(found->mDataLength, count * sizeof *numbers));
}

static int whole_number(const struct aiMaterial *material, const char *key, unsigned texture_type)
{
    const struct aiMaterialProperty *found = property(material, key, texture_type);
    int number = 0;
    if (found && found->mData && found->mType != aiPTI_Float)
        memcpy(&number, found->mData, MR_MIN(found->mDataLength, sizeof number));
    return number;
}

static const struct aiTexture *embedded(const struct aiScene *scene, const char *name)
{
    for (unsigned at = 0; at < scene->mNumTextures; at++) {
        const struct aiTexture *texture = scene->mTextures[at];
        bool matches = name[0] == '*'
                           ? strtoul(name + 1, NULL, 10) == at
                           : mr_same(mr_path_name(texture->mFilename.data), mr_path_name(name));
        if (matches && texture->mHeight == 0) /* then it is a whole file, of mWidth bytes */
            return texture;
    }
    return NULL;
}

static int put_image(mr_import *import, mr_map *images, const char *name)
{
    int index = mr_map_get_name(images, name);
    if (index != MR_NONE)
        return index;
    const struct aiTexture *inside = embedded(import->scene, name);
    json_t *image =
        json_pack("{so}", "name",
                  mr_json_text(mr_path_stem(
                      import->arena, inside && name[0] == '*' ? inside->mFilename.data : name)));
    if (inside)
        mr_put(
            &import->out, image, "bufferView",
            json_integer(mr_put_view(&import->out, inside->pcData, inside->mWidth, GL_NO_TARGET)));
    else
        mr_put(&import->out, image, "uri", mr_json_text(name));
    index = mr_put_item(&import->out, import->out.root, "images", image);
    mr_map_put_name(import->arena, images, name, index);
    return index;
}

static int wrap_of(const struct aiMaterial *material, const char *key, unsigned type)
{
    int mode = whole_number(material, key, type);
    return gl_wraps[mode == aiTextureMapMode_Wrap     ? MR_WRAP_REPEAT
                    : mode == aiTextureMapMode_Mirror ? MR_WRAP_MIRROR
                                                      : MR_WRAP_EDGE];
}

static bool put_texture(mr_import *import, mr_map *images, const struct aiMaterial *material,
                        unsigned type, json_t *owner, const char *key)
{
    const char *name = text_of(material, _AI_MATKEY_TEXTURE_BASE, type);
    if (!name || !*name)
        return false;
    mr_gltf_builder *out = &import->out;
    int sampler = mr_put_item(
        out, out->root, "samplers",
        json_pack("{sisi}", "wrapS", wrap_of(material, _AI_MATKEY_MAPPINGMODE_U_BASE, type),
                  "wrapT", wrap_of(material, _AI_MATKEY_MAPPINGMODE_V_BASE, type)));
    int texture = mr_put_item(
        out, out->root, "textures",
        json_pack("{sisi}", "source", put_image(import, images, name), "sampler", sampler));
    mr_put(out, owner, key,
           json_pack("{sisi}", "index", texture, "texCoord",
                     whole_number(material, _AI_MATKEY_UVWSRC_BASE, type)));
    const struct aiMaterialProperty *moved = property(material, _AI_MATKEY_UVTRANSFORM_BASE, type);
    struct aiUVTransform uv = {.mScaling = {1, 1}};
    if (moved && moved->mData)
        memcpy(&uv, moved->mData, MR_MIN(moved->mDataLength, sizeof uv));
    if (uv.mRotation != 0)
        mr_import_warn(
            import, "the rotation of a texture is left out; apply it to the UVs before exporting");
    /* V runs the other way in glTF. */
    mr_put(out, json_object_get(owner, key), "extensions",
           json_pack(
               "{s{soso}}", "KHR_texture_transform", "scale",
               mr_json_floats((const float[]){uv.mScaling.x, uv.mScaling.y}, 2), "offset",
               mr_json_floats(
                   (const float[]){uv.mTranslation.x, 1 - uv.mScaling.y - uv.mTranslation.y}, 2)));
    return true;
}

/* No output may replace a map, whether or not it is drawn. */
static void list_maps(mr_import *import, const struct aiMaterial *material)
{
    for (unsigned at = 0; at < material->mNumProperties; at++) {
        const struct aiMaterialProperty *found = material->mProperties[at];
        if (found->mType == aiPTI_String && mr_same(found->mKey.data, _AI_MATKEY_TEXTURE_BASE))
            mr_put_item(&import->out, import->extras, "files",
                        mr_json_text(found->mData + sizeof(uint32_t)));
    }
}

void mr_translate_materials(mr_import *import)
{
    mr_gltf_builder *out = &import->out;
    mr_map images = {0};
    for (unsigned at = 0; at < import->scene->mNumMaterials; at++) {
        const struct aiMaterial *material = import->scene->mMaterials[at];
        const char *name = text_of(material, "?mat.name", 0);
        json_t *surface = json_pack("{si}", "metallicFactor", 0);
        json_t *entry =
            json_pack("{sososb}", "name", mr_json_text(name ? name : ""), "pbrMetallicRoughness",
                      surface, "doubleSided", whole_number(material, "$mat.twosided", 0));
        float color[4] = {1, 1, 1, 1}, emission[3] = {0};
        /* In these programs a texture takes the colour's place. */
        if (!put_texture(import, &images, material, aiTextureType_DIFFUSE, surface,
                         "baseColorTexture"))
            read_floats(material, "$clr.diffuse", color, 3);
        read_floats(material, "$mat.opacity", &color[3], 1);
        read_floats(material, "$clr.emissive", emission, 3);
        if (put_texture(import, &images, material, aiTextureType_EMISSIVE, entry,
                        "emissiveTexture"))
            emission[0] = emission[1] = emission[2] = 1;
        put_texture(import, &images, material, aiTextureType_NORMALS, entry, "normalTexture");
        mr_put(out, surface, "baseColorFactor",
               mr_gltf_color((mr_color){color[0], color[1], color[2], color[3]}, 4));
        mr_put(out, entry, "emissiveFactor",
               mr_gltf_color((mr_color){emission[0], emission[1], emission[2], 1}, 3));
        if (color[3] < 1 || text_of(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_OPACITY))
            mr_put(out, entry, "alphaMode", json_string("BLEND"));
        if (text_of(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_SPECULAR) ||
            text_of(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_HEIGHT))
            mr_import_warn(
                import,
                "specular and height maps are left out; bake them into the colour or a normal map");
        list_maps(import, material);
        mr_put_item(out, out->root, "materials", entry);
    }
}
