#include "base/ledger.h"

#include "os/process.h"

enum { IDENTITIES_AT_ONCE = 32 };

int mr_file_number(const mr_file_set *set, os_identity file)
{
    return mr_map_get(&set->by_identity, &file, sizeof file);
}

bool mr_number_file(mr_arena *arena, mr_file_set *set, os_identity file, int number)
{
    if (mr_file_number(set, file) == number)
        return true;
    if (set->spare_count == 0) {
        set->spare = MR_NEW(arena, os_identity, IDENTITIES_AT_ONCE);
        if (!set->spare)
            return false;
        set->spare_count = IDENTITIES_AT_ONCE;
    }
    os_identity *key = &set->spare[--set->spare_count];
    *key = file;
    return mr_map_put(arena, &set->by_identity, key, sizeof *key, number);
}

mr_ledger *mr_ledger_new(mr_arena *arena)
{
    mr_ledger *ledger = MR_NEW(arena, mr_ledger, 1);
    if (!ledger)
        return NULL;
    *ledger = (mr_ledger){arena, .home = ledger, .is_held = ATOMIC_FLAG_INIT,
                          .process = os_process_number()};
    os_mutex_init(&ledger->lock);
    os_condition_init(&ledger->expected.survey_ended);
    return ledger;
}

int mr_ledger_number(mr_ledger *ledger, const mr_file_set *set, os_identity file)
{
    os_lock(&ledger->lock);
    int number = mr_file_number(set, file);
    os_unlock(&ledger->lock);
    return number;
}

bool mr_ledger_note(mr_ledger *ledger, mr_file_set *set, os_identity file, int number)
{
    os_lock(&ledger->lock);
    bool is_noted = mr_number_file(ledger->arena, set, file, number);
    os_unlock(&ledger->lock);
    return is_noted;
}
