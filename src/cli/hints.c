/* The library's messages give advice in words that suit any caller. This adds the way to follow it
 * on a command line. */
#include <string.h>

#include "cli/cli.h"

static const struct {
    const char *advice, *hint;
} hints[] = {
    {"allow replacing", "--force"},
    {"allow scripts", "leave out --no-scripts"},
    {"memory limit", "--max-memory SIZE"},
    {"search folder", "--search DIR"},
    {"give its encoding", "--encoding NAME"},
    {"give its true encoding", "--encoding NAME"},
    {"ask for one by its name", "--model NAME"},
    {"ask for none by name", "leave out --model"},
    {"those that it fills", "--model SLOT"},
    {"give it a sound", "--sound FILE"},
    {"replace its texture", "--replace-texture NAME=FILE"},
    {"a new banner's sound", "marrow convert --sound FILE"},
    {"give its titles", "--title, --description, --publisher"},
    {"choose a background", "--background NAME"},
    {"add that flag", "--flags +visible"},
    {"allows no region", "--regions WORDS"},
    {"give the output's format", "--output-format bnr or smdh"},
    {"the model that replaces its geometry", "--replace-model FILE"},
    {"choose one to have it", "--variant NAME"},
    {"no camera by name", "leave out --camera"},
    {"an eye and a target", "--eye X,Y,Z --target X,Y,Z"},
    {"insist on the file's fog", "--camera NAME, --eye X,Y,Z, or --lights file"},
    {"without the file's fog", "--lights default"},
    {"retarget them", "--retarget"},
    {"a bone map", "--bone-map FILE"},
    {"list its members", "marrow list"},
    {"extract an outer", "marrow extract"},
    {"tree lists", "marrow tree"},
    {"file's clips", "--anim FILE"},
    {"choose the clip", "--clip NAME"},
    {"choose its time", "--time SECONDS"},
    {"freezing a moment", "--time SECONDS"},
    {"leave it unposed", "no --time or --bend, but --turn DEG"},
    {"console's profile", "--profile console"},
    {"banner profile", "marrow convert --profile banner"},
    {"framing the banner", "marrow convert --profile banner --fit"},
    {"optimizing conversion", "marrow convert --optimize"},
    {"binding it rigidly", "marrow convert --rigid"},
    {"quantize it", "--quantize"},
    {"converting a model to .cmat", "marrow convert -o NAME.cmat"},
    {"convert it to a folder", "marrow render, or -o DIR/"},
    {"a folder of its own", "-o \"out/{name}/{name}.glb\""},
    {"rendered sequence", "marrow render --animate"},
    {"frame rate", "--fps N"},
    {"lower their size", "--size WxH"},
    {"renew the references", "--update"},
    {"; converting ", "marrow convert"},
};

const char *hint_for(const marrow_message *message)
{
    if (strcmp(message->code, "summary") == 0)
        return "--verbose";
    for (size_t at = 0; at < COUNT(hints); at++)
        if (strstr(message->text, hints[at].advice))
            return hints[at].hint;
    return NULL;
}
