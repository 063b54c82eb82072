#include "model/icon.h"

static char *put_utf8(char *end, uint32_t character)
{
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    *end++ = (char)(leads[more] | character >> 6 * more);
    while (more-- > 0)
        *end++ = (char)(0x80 | (character >> 6 * more & 0x3F));
    return end;
}

mr_title_text mr_title_of(const mr_icon *icon, int slot, marrow_title kind)
{
    const uint16_t *units = icon->titles[slot][kind];
    mr_title_text title = {""};
    char *end = title.text;
    for (int at = 0, room = mr_title_room(kind); at < room && units[at]; at++) {
        uint32_t character = units[at];
        if (character >> 10 == 0x36 && at + 1 < room && units[at + 1] >> 10 == 0x37)
            character = 0x10000 + ((character & 0x3FF) << 10 | (units[++at] & 0x3FFU));
        end = put_utf8(end, character >> 11 == 0x1B ? 0xFFFD : character);
    }
    return title;
}
