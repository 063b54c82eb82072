#include "cli/cli.h"

enum { RENDER = 1, TREE = 2, POSING = RENDER | TREE, EVERY = RENDER | TREE };

const command commands[] = {
    {"render", RENDER, "IN... [-o OUT]", "Draw models as PNG pictures",
     "  marrow render model.cmdl                      writes model.png\n"
     "  marrow render model.cmdl -o front.png --view front --size 800x600\n"
     "  marrow render model.cmdl --bend head=0,30,0 --hide hat --background '#ffffff'\n"
     "  marrow render *.cmdl -o pictures/\n",
     true, run_render},
    {"tree", TREE, "IN [--format text|json|dot]",
     "List a model's bones with their shapes, then its materials and textures",
     "  marrow tree model.cmdl\n"
     "  marrow tree model.cmdl --format json | jq .bounds\n"
     "  marrow tree model.cmdl --format dot | dot -Tsvg > model.svg\n",
     false, run_tree},
};

const size_t command_count = COUNT(commands);

const flag flags[FLAG_COUNT] = {
    [FLAG_OUTPUT] = {"--output", "OUT", EVERY, "Output",
                     "a file, - for standard output, or DIR/; {name} stands for the input's name",
                     "-o"},
    [FLAG_FORMAT] = {"--format", "text|json|dot", TREE, "Output",
                     "by default from OUT's extension, or else text"},
    [FLAG_FORCE] = {"--force", NULL, EVERY, "Output", "allow an output to replace an input"},

    [FLAG_MODEL] = {"--model", "NAME", EVERY, "Input", "one of several models in the file"},
    [FLAG_SEARCH] = {"--search", "DIR", EVERY, "Input",
                     "also look here for the files that a model names; repeatable"},
    [FLAG_MAX_MEMORY] = {"--max-memory", "SIZE", EVERY, "Input",
                         "the most that one model may take, such as 500M (default 4G)"},

    [FLAG_BEND] = {"--bend", "BONE=X,Y,Z", POSING, "Pose",
                   "turn a bone about its own axes, in degrees; repeatable"},
    [FLAG_HIDE] = {"--hide", "NAME", POSING, "Pose",
                   "hide a bone with all under it, a mesh node or a material; repeatable"},

    [FLAG_SIZE] = {"--size", "WxH", RENDER, "Picture", "in pixels (default 512x512)"},
    [FLAG_BACKGROUND] = {"--background", "transparent|#RRGGBB", RENDER, "Picture",
                         "transparent by default"},
    [FLAG_AA] = {"--aa", "1|4", RENDER, "Picture", "samples a pixel (default 4)"},
    [FLAG_LIGHTS] = {"--lights", "auto|default", RENDER, "Picture",
                     "auto uses the file's lights if it has any; default is fixed to the camera"},
    [FLAG_THREADS] = {"--threads", "N", RENDER, "Picture",
                      "all cores by default; it never changes a pixel"},

    [FLAG_VIEW] = {"--view", "iso|front|back|left|right|top|bottom|banner", RENDER, "Camera",
                   "framed on the model (default iso); banner is the HOME menu's camera"},
    [FLAG_ORBIT] = {"--orbit", "AZ,EL", RENDER, "Camera",
                    "framed from these angles; 0,0 is the front and iso is 35,20"},
    [FLAG_ZOOM] = {"--zoom", "K", RENDER, "Camera", "magnify the picture K times"},
    [FLAG_EYE] = {"--eye", "X,Y,Z", RENDER, "Camera", "where an exact camera stands"},
    [FLAG_TARGET] = {"--target", "X,Y,Z", RENDER, "Camera", "what it looks at"},
    [FLAG_UP] = {"--up", "X,Y,Z", RENDER, "Camera", "which way is up for it (default 0,1,0)"},
    [FLAG_FOV] = {"--fov", "DEG", RENDER, "Camera", "the vertical field of view (default 30)"},
    [FLAG_ORTHO] = {"--ortho", "HEIGHT", RENDER, "Camera",
                    "no perspective; the view is this high, in the model's units"},

    [FLAG_HELP] = {"--help", NULL, EVERY, "Help", "show this", "-h"},
};
