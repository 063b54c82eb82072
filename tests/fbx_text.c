#include "fbx_text.h"

char *fbx_text(const char *header, const char *objects, const char *connections)
{
    return replaced_everywhere(
        text_of("; FBX 7.1.0 project file\n%sObjects: {\n%s}\nConnections: {\n%s}\n; 'end'\n",
                header, objects, connections),
        "'", "\"");
}

marrow_model *load_fbx(const char *header, const char *objects, const char *connections)
{
    write_text("model.fbx", fbx_text(header, objects, connections));
    return load("model.fbx");
}
