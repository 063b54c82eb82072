#include "model/banner_parts.h"

static const char *const names[MR_BANNER_SLOTS] = {"COMMON", "EUR_EN", "EUR_FR", "EUR_GE", "EUR_IT",
                                                   "EUR_SP", "EUR_DU", "EUR_PO", "EUR_RU", "JPN_JP",
                                                   "USA_EN", "USA_FR", "USA_SP", "USA_PO"};

const char *mr_slot_name(int slot)
{
    return names[slot];
}

int mr_slot_named(const char *name)
{
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++)
        if (mr_same_ignoring_case(names[slot], name))
            return slot;
    return MR_NONE;
}

mr_advice mr_list_slots(const mr_banner_parts *banner, int but)
{
    mr_advice list = {""};
    for (int slot = 0; slot < MR_BANNER_SLOTS; slot++)
        if (slot != but && (!banner || mr_is_filled(banner, slot)))
            mr_add_to_list(&list, names[slot]);
    return list;
}
