#include "cli/cli.h"

enum {
    RENDER = 1,
    TREE = 2,
    CONVERT = 4,
    VALIDATE = 8,
    DIFF = 16,
    VIEW = 32,
    BANNERTOOL = 64,
    LIST = 128,
    EXTRACT = 256,
    SHOWING = RENDER | VIEW,
    DRAWING = SHOWING | CONVERT, /* which draws icons */
    POSING = SHOWING | TREE | CONVERT | DIFF,
    BATCH = RENDER | CONVERT | VALIDATE,
    WRITING = BATCH | TREE | DIFF | LIST,
    LOADING = POSING | VALIDATE,
    EVERY = LOADING | LIST | EXTRACT
};

const char purpose[] = "opens, checks, converts, poses and draws 3DS models";
const char exit_statuses[] = "0 fine, 1 a bad input or a failed check, 2 wrong usage or a bad path";

const command commands[] = {
    {"render", RENDER, "IN... [-o OUT]", "Draw models as pictures or animations",
     "  marrow render model.cmdl                      writes model.png\n"
     "  marrow render model.cmdl -o front.png --view front --size 800x600\n"
     "  marrow render model.cmdl --bend head=0,30,0 --hide hat --background \"#ffffff\"\n"
     "  marrow render model.glb --environment sunset.hdr --exposure 1.5 --shadow\n"
     "  marrow render model.glb --clip Walk --animate -o walk.gif\n"
     "  marrow render model.glb --shading weights:head --skeleton --sheet\n"
     "  marrow render model.cmdl --turntable 60 -o \"turn/{frame:3}.png\"\n"
     "  marrow render scene.lua --animate --stereo anaglyph -o scene.gif\n"
     "  marrow render models/ -o pictures/\n"
     "  marrow render game.cia -o pictures/           draws every model in an archive\n"
     "  marrow render models/ -o catalogue.html       one page of thumbnails, to search by name\n"
     "  marrow render models/ --reference approved/   fails if a picture has changed\n",
     0, run_render},
    {"convert", CONVERT, "IN... -o OUT",
     "Write models, textures, banners, icons and sounds in another format",
     "  marrow convert hero.fbx -o hero.cmdl          also writes its .ctex textures\n"
     "  marrow convert hero.cmdl --anim hero.fbx -o hero.glb\n"
     "  marrow convert hero.glb --clip Walk --time 0.5 -o posed.obj\n"
     "  marrow convert logo.glb --fit --sound chime.wav -o banner.bnr\n"
     "  marrow convert icon.png --title Demo --publisher Me -o icon.smdh\n"
     "  marrow convert kart.bcmdl --replace-texture body=mine.png -o mod/kart.bcmdl\n"
     "  marrow convert *.png -o \"{name}.ctex\" --texture-format ETC1A4\n",
     0, run_convert},
    {"tree", TREE, "IN [--format text|json|dot]",
     "List a model's bones with their shapes, then its materials and textures",
     "  marrow tree model.cmdl\n"
     "  marrow tree model.cmdl --format json | jq .bounds\n"
     "  marrow tree model.cmdl --format dot | dot -Tsvg > model.svg\n",
     1, run_tree},
    {"validate", VALIDATE, "PATH...",
     "Report all that is wrong with files, and what to do about it",
     "  marrow validate model.cmdl\n"
     "  marrow validate hero.glb --profile console    what convert would have to change\n"
     "  marrow validate assets/ --strict --ignore stale-box -o results.xml\n",
     0, run_validate},
    {"diff", DIFF, "A B",
     "Compare two models, in any two formats, or two pictures, sounds or icons",
     "  marrow diff before.cmdl after.glb\n"
     "  marrow diff old.png new.png -o where.png\n",
     2, run_diff},
    {"view", VIEW, "IN", "Show a model in a window, and reload it when its files change",
     "  marrow view model.cmdl\n"
     "  marrow view hero.glb --clip Walk --animate --shading bones --skeleton\n",
     1, run_view,
     "  drag               orbit; with Shift or another button, pan\n"
     "  wheel, + and -     zoom\n"
     "  f                  go back to the first camera, and frame the model again\n"
     "  space              play or pause\n"
     "  left, right, Home  step through the clip; or drag along the bar\n"
     "  up, down           change clips\n"
     "  1 to 8             material, clay, normals, uv, bones, weights, wire or console\n"
     "  , and .            change the bone whose weights are shown\n"
     "  b                  show or hide the skeleton\n"
     "  s                  save the picture as NAME-1.png, and so on\n"
     "  c                  print the flags that make render draw this picture\n"
     "  r                  reload now\n"
     "  o                  hide or show the text and the bar\n"
     "  h, ?               list these keys\n"
     "  q, Esc             quit\n"},
    {"list", LIST, "ARCHIVE [--format text|json]",
     "List the members of an archive or a title, with their kinds and sizes",
     "  marrow list course.szs\n"
     "  marrow list game.cia/romfs/Course --format json | jq -r \".members[].path\"\n",
     1, run_list},
    {"extract", EXTRACT, "ARCHIVE -o DIR",
     "Write an archive's members into a folder, as they are stored",
     "  marrow extract course.szs -o course/\n"
     "  marrow extract game.cia/romfs/Course/course.szs -o course/\n"
     "  marrow extract course.szs/course.bcmdl -o .   writes only that member\n",
     1, run_extract},
    {"bannertool", BANNERTOOL, "makebanner|makesmdh|makecwav|lz11 FLAGS",
     "Make banners, icons and sounds with bannertool's own flags, for Makefiles",
     "  marrow bannertool makebanner -i banner.png -a audio.wav -o banner.bnr\n"
     "  marrow bannertool makesmdh -s Demo -l \"A demo\" -p Me -i icon.png -o icon.icn\n"
     "  make BANNERTOOL='marrow bannertool'\n",
     0, run_bannertool, NULL, print_bannertool_flags, print_bannertool_words},
};

const size_t command_count = COUNT(commands);

const flag flags[FLAG_COUNT] = {
    [FLAG_OUTPUT] =
        {"--output", "OUT", WRITING, "Output",
         "a file, where {name} stands for the input's name; - for standard output; or DIR/, where "
         "convert puts the textures unless it is given a format",
         "-o"},
    [FLAG_FOLDER] = {"--output", "DIR", EXTRACT, "Output", "the folder that the members go into",
                     "-o"},
    [FLAG_OUTPUT_FORMAT] = {"--output-format", "EXT", WRITING, "Output",
                            "the kind of output, such as png or glb, in place of OUT's extension"},
    [FLAG_FORMAT] = {"--format", "text|json|dot", TREE, "Output",
                     "by default from OUT's extension, or else text"},
    [FLAG_FINDINGS_FORMAT] = {"--format", "text|json|junit", VALIDATE, "Output",
                              "by default from OUT's extension, or else text"},
    [FLAG_DIFF_FORMAT] = {"--format", "text|json", DIFF | LIST, "Output",
                          "by default from OUT's extension, or else text"},
    [FLAG_COMPRESSION] = {"--compression", "fast|best", RENDER | CONVERT | DIFF, "Output",
                          "of PNGs: best is slow, and about a quarter smaller (default fast)"},
    [FLAG_FORCE] =
        {"--force", NULL, WRITING | EXTRACT, "Output",
         "allow an output to replace an input, and a file beside it to replace any other"},
    [FLAG_QUIET] = {"--quiet", NULL, EVERY, "Output", "give only warnings and errors, and no notes",
                    "-q"},
    [FLAG_VERBOSE] = {"--verbose", NULL, CONVERT, "Output",
                      "give each of a banner's notes, in place of their summary"},

    [FLAG_FILES_FROM] =
        {"--files-from", "LIST", BATCH, "Input",
         "a file that names inputs, one a line or between NULs; - is standard input"},
    [FLAG_MODEL] = {"--model", "NAME", POSING, "Input",
                    "one of several models in the file, or a banner's slot such as EUR_FR"},
    [FLAG_SEARCH] = {"--search", "DIR", LOADING, "Input",
                     "also look here for the files that a model names; repeatable"},
    [FLAG_ENCODING] =
        {"--encoding", "NAME", EVERY, "Input",
         "of text files that declare none or a wrong one, and of old ZIP names, such as Shift_JIS"},
    [FLAG_MAX_MEMORY] =
        {"--max-memory", "SIZE", EVERY, "Input",
         "the most that a model may take, and each stage of drawing it, such as 500M (default 4G)"},
    [FLAG_NO_SCRIPTS] = {"--no-scripts", NULL, LOADING, "Input",
                         "refuse .lua scenes, and so run nothing"},

    [FLAG_VARIANT] = {"--variant", "NAME", POSING, "Input",
                      "take the materials of one of a glTF's variants"},
    [FLAG_SCALE] = {"--scale", "K", POSING, "Input", "multiply every length by K"},
    [FLAG_BILLBOARD] = {"--billboard", "BONE=MODE", POSING, "Input",
                        "turn a bone to the camera, as YAxial, Screen or World; repeatable"},
    [FLAG_REPLACE_TEXTURE] = {"--replace-texture", "NAME=FILE", POSING, "Input",
                              "put a picture or .ctex in a texture's place; repeatable"},
    [FLAG_MATERIAL] = {"--material", "FILE", POSING, "Input",
                       "put a .cmat's materials in place of those with their names; repeatable"},
    [FLAG_REPLACE_MODEL] = {"--replace-model", "FILE", POSING, "Input",
                            "put a file's geometry on this model's bones and materials, by name"},
    [FLAG_REPLACE_CLIP] = {"--replace-clip", "NAME=FILE", POSING, "Input",
                           "put a file's clip in the place of the one with that name; repeatable"},

    [FLAG_ANIM] = {"--anim", "FILE", POSING, "Pose",
                   "take clips from another file, matching bones by name; repeatable"},
    [FLAG_RETARGET] = {"--retarget", NULL, POSING, "Pose",
                       "allow for another file's bone axes, rest pose and proportions"},
    [FLAG_BONE_MAP] = {"--bone-map", "FILE", POSING, "Pose",
                       "pairs of names, one a line: another file's bone, and then this model's"},
    [FLAG_CLIP] = {"--clip", "NAME|N", POSING, "Pose", "the clip to play (default the first)"},
    [FLAG_TIME] = {"--time", "SECONDS", POSING, "Pose", "the moment of the clip (default 0)"},
    [FLAG_BEND] = {"--bend", "BONE=X,Y,Z", POSING, "Pose",
                   "turn a bone about its own axes, in degrees; repeatable"},
    [FLAG_HIDE] = {"--hide", "NAME", POSING, "Pose",
                   "hide a bone with all under it, a mesh node or a material; repeatable"},

    [FLAG_SIZE] =
        {"--size", "WxH", SHOWING, "Picture",
         "in pixels; one number is a square (default 512x512, and 128x128 in a catalogue)"},
    [FLAG_BACKGROUND] =
        {"--background", "transparent|NAME|#RRGGBB", DRAWING, "Picture",
         "transparent by default, or for an icon black; a name is one such as white or navy"},
    [FLAG_AA] = {"--aa", "1|4", SHOWING, "Picture", "samples a pixel (default 4)"},
    [FLAG_SHADING] = {"--shading", "material|clay|normals|uv|bones|weights:BONE|wire|console",
                      SHOWING, "Picture",
                      "the model's own materials by default; console is the look after conversion, "
                      "and the others show what is inside"},
    [FLAG_SKELETON] = {"--skeleton", NULL, SHOWING, "Picture", "draw the bones over the model"},
    [FLAG_SHEET] = {"--sheet", NULL, RENDER, "Picture",
                    "one picture of six views, of each --view given, or of a sequence's frames; "
                    "--size is that of each"},
    [FLAG_THREADS] = {"--threads", "N", BATCH | VIEW, "Work",
                      "all cores by default; it never changes the result"},

    [FLAG_LIGHTS] = {"--lights", "auto|default|file", DRAWING, "Light",
                     "auto uses a console file's or a scene's own lights; default is fixed to the "
                     "camera; file is only the file's own, in any format"},
    [FLAG_ENVIRONMENT] =
        {"--environment", "studio|FILE.hdr", SHOWING, "Light",
         "the light around physically based materials; a file is equirectangular (default studio)"},
    [FLAG_EXPOSURE] = {"--exposure", "K", DRAWING, "Light",
                       "multiply the light of physically based materials by K"},
    [FLAG_SHADOW] = {"--shadow", NULL, SHOWING, "Light",
                     "cast soft shadows, on the model and on an unseen ground"},

    [FLAG_VIEW] = {"--view", "iso|front|back|left|right|top|bottom|banner", DRAWING, "Camera",
                   "framed on the model (default iso); banner is the HOME menu's camera"},
    [FLAG_ORBIT] = {"--orbit", "AZ,EL", DRAWING, "Camera",
                    "framed from these angles; 0,0 is the front and iso is 35,20"},
    [FLAG_CAMERA] = {"--camera", "NAME|N", DRAWING, "Camera",
                     "one of the file's own cameras, which moves as the clip moves it"},
    [FLAG_ZOOM] = {"--zoom", "K", SHOWING, "Camera", "magnify the picture K times"},
    [FLAG_EYE] = {"--eye", "X,Y,Z", SHOWING, "Camera", "where an exact camera stands"},
    [FLAG_TARGET] = {"--target", "X,Y,Z", SHOWING, "Camera", "what it looks at"},
    [FLAG_UP] = {"--up", "X,Y,Z", SHOWING, "Camera", "which way is up for it (default 0,1,0)"},
    [FLAG_FOV] = {"--fov", "DEG", SHOWING, "Camera", "the vertical field of view (default 30)"},
    [FLAG_ORTHO] = {"--ortho", "HEIGHT", SHOWING, "Camera",
                    "no perspective; the view is this high, in the model's units"},

    [FLAG_STEREO] =
        {"--stereo", "side-by-side|anaglyph|pair", RENDER, "Displays",
         "a view for each eye; pair writes NAME-left and NAME-right, or fills in {eye}"},
    [FLAG_EYE_DISTANCE] =
        {"--eye-distance", "D", RENDER, "Displays",
         "between the eyes, in the model's units (default 1/30 of the way to the target)"},
    [FLAG_WALLS] =
        {"--walls", NULL, RENDER, "Displays",
         "the six faces of a cube around the eye, as NAME-front and so on, or in {wall}"},

    [FLAG_ANIMATE] =
        {"--animate", NULL, SHOWING, "Sequence",
         "play the clip; render writes .gif, .apng or PNGs numbered by {frame} or {frame:DIGITS}"},
    [FLAG_TURNTABLE] = {"--turntable", "N", RENDER, "Sequence",
                        "go once round the model in N frames"},
    [FLAG_SPIN] = {"--spin", NULL, RENDER, "Sequence",
                   "turn the model once in ten seconds under still lights, as the HOME menu does"},
    [FLAG_FPS] = {"--fps", "N", RENDER, "Sequence", "frames a second (default 30)"},
    [FLAG_FRAMES] = {"--frames", "A:B", RENDER, "Sequence",
                     "only frames A to B inclusive, counted from 0"},

    [FLAG_PROFILE] = {"--profile", "console|banner", CONVERT, "Fitting",
                      "keep any format to the console's limits; or make a HOME menu banner"},
    [FLAG_TURN] = {"--turn", "DEG", CONVERT, "Fitting",
                   "turn a banner's model about Y, to show its better side"},
    [FLAG_FIT] = {"--fit", NULL, CONVERT, "Fitting",
                  "scale and centre a banner for the HOME menu's camera"},
    [FLAG_MAX_BONES] = {"--max-bones", "N", CONVERT, "Fitting",
                        "in one primitive set (default 20)"},
    [FLAG_OPTIMIZE] = {"--optimize", NULL, CONVERT, "Fitting",
                       "weld and reorder vertices even where they already fit"},
    [FLAG_QUANTIZE] = {"--quantize", NULL, CONVERT, "Fitting",
                       "store positions, normals and UVs as integers, and report the error"},
    [FLAG_RIGID] =
        {"--rigid", NULL, CONVERT, "Fitting",
         "bind each triangle to one bone, as a smooth skin is said to hang the HOME menu"},
    [FLAG_TEXTURE_FORMAT] = {"--texture-format", "FORMAT", CONVERT, "Fitting",
                             "such as RGBA8 or ETC1A4; auto, the default, goes by content"},
    [FLAG_BAKE] = {"--bake", NULL, CONVERT, "Fitting",
                   "for glTF, COLLADA and OBJ: the console's whole look, as unlit materials"},

    [FLAG_SOUND] = {"--sound", "FILE", CONVERT, "Banner",
                    "a WAV, Ogg, FLAC or CWAV for a .bnr; by default its own, or a short silence"},
    [FLAG_LANGUAGE] = {"--language", "SLOT=FILE", CONVERT, "Banner",
                       "a model or a picture for one language, such as EUR_FR; repeatable"},

    [FLAG_TITLE] = {"--title", "TEXT", CONVERT, "Icon", "of a .smdh (default the input's name)"},
    [FLAG_DESCRIPTION] = {"--description", "TEXT", CONVERT, "Icon",
                          "the long title (default the title)"},
    [FLAG_PUBLISHER] = {"--publisher", "TEXT", CONVERT, "Icon", "who made it (default Homebrew)"},
    [FLAG_TITLE_IN] = {"--title-in", "LANGUAGE=TEXT", CONVERT, "Icon",
                       "the title in one language, such as french or fr; repeatable"},
    [FLAG_DESCRIPTION_IN] = {"--description-in", "LANGUAGE=TEXT", CONVERT, "Icon",
                             "likewise the description"},
    [FLAG_PUBLISHER_IN] = {"--publisher-in", "LANGUAGE=TEXT", CONVERT, "Icon",
                           "likewise the publisher"},
    [FLAG_REGIONS] = {"--regions", "WORDS", CONVERT, "Icon",
                      "where the title starts, such as japan,europe (default all)"},
    [FLAG_ICON_FLAGS] =
        {"--flags", "WORDS", CONVERT, "Icon",
         "in place of visible,allow-3d,record-usage; or +WORD and -WORD to change those"},
    [FLAG_RATINGS] = {"--ratings", "BOARD=AGE", CONVERT, "Icon",
                      "such as pegi=12,esrb=pending,usk=all (default none)"},

    [FLAG_RULES] = {"--profile", "format|console|banner", VALIDATE, "Rules",
                    "console adds the hardware's limits (default format)"},
    [FLAG_STRICT] = {"--strict", NULL, VALIDATE, "Rules", "make errors of warnings"},
    [FLAG_IGNORE] = {"--ignore", "CODE", VALIDATE, "Rules",
                     "leave out a rule, or several with commas between; repeatable"},
    [FLAG_LIST_RULES] = {"--list-rules", NULL, VALIDATE, "Rules",
                         "list the codes, and check nothing"},

    [FLAG_REFERENCE] = {"--reference", "DIR", RENDER, "Comparing",
                        "check the pictures against those kept here; only -o also writes them"},
    [FLAG_UPDATE] = {"--update", NULL, RENDER, "Comparing", "renew the kept pictures"},
    [FLAG_REPORT] = {"--report", "DIR", RENDER, "Comparing",
                     "where a failure leaves marrow-report.html and .xml (default OUT's folder)"},
    [FLAG_TOLERANCE] =
        {"--tolerance", "X", RENDER | DIFF, "Comparing",
         "for pictures and sounds, steps of a value (default 0); for models, a share of the "
         "diagonal (default 1e-4)"},

    [FLAG_HELP] = {"--help", NULL, EVERY, "Help", "show this", "-h"},
};
