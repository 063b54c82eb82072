/* The names that Windows keeps for devices, in any letter case and with any extension. */
#include <string.h>

#include "os/paths.h"
#include "os/text.h"

static size_t port_number_length(const char *text)
{
    const bool is_superscript = text[0] == '\xC2' && text[1] && strchr("\xB9\xB2\xB3", text[1]);
    return is_superscript ? 2 : *text >= '0' && *text <= '9';
}

size_t os_reserved_length(const char *name)
{
    static const struct {
        const char *word;
        bool is_numbered;
    } devices[] = {{"CON"},    {"PRN"},     {"AUX"},       {"NUL"},
                   {"CONIN$"}, {"CONOUT$"}, {"COM", true}, {"LPT", true}};
    for (size_t at = 0; at < sizeof devices / sizeof *devices; at++) {
        size_t length = strlen(devices[at].word);
        if (os_compare_beginnings(name, devices[at].word, length) != 0 ||
            (devices[at].is_numbered && !port_number_length(name + length)))
            continue;
        length += devices[at].is_numbered ? port_number_length(name + length) : 0;
        const char next = name[length + strspn(name + length, " ")];
        if (!next || next == '.')
            return length;
    }
    return 0;
}
