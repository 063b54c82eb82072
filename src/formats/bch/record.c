/* The kinds of field that only BCH has: idle ones, bits, name trees, bulk data and commands. */
#include "formats/bch/reader.h"

int mr_bch_choice_if(bool matters, mr_record record, size_t field, int count, const char *what)
{
    return matters || mr_u8(record, field) < count ? mr_bch_choice(record, field, count, what) : 0;
}

bool mr_bch_are_finite(mr_record record, size_t field, size_t count)
{
    const uint32_t exponent = 0x7F800000;
    bool are_finite = true;
    for (size_t at = 0; at < count; at++)
        are_finite &= (mr_u32(record, field + sizeof(float) * at) & exponent) != exponent;
    return are_finite;
}

float mr_bch_number_if(bool matters, mr_record record, size_t field)
{
    return matters || mr_bch_are_finite(record, field, 1) ? mr_f32(record, field) : 0;
}

mr_bch_bits mr_bch_read_bits(mr_record record, size_t field)
{
    uint32_t count = mr_u32(record, field + MR_BCH_ARRAY_COUNT);
    mr_one_of(record, field + MR_BCH_ARRAY_COUNT, count, INT32_MAX, "a count of bits of");
    const uint8_t *bytes =
        count ? mr_bch_bulk(record, field + MR_BCH_ARRAY_POINTER, ((uint64_t)count + 7) / 8, "bits")
              : NULL;
    return (mr_bch_bits){bytes, bytes ? (int)count : 0};
}

const char *mr_bch_key_at(mr_record tree, int index)
{
    return mr_string(tree, ((size_t)index + 1) * MR_BCH_TREE_NODE_SIZE + MR_BCH_TREE_KEY);
}

const uint8_t *mr_bch_bulk(mr_record record, size_t field, uint64_t size, const char *kind)
{
    mr_record target = mr_required(record, field, kind);
    if (!target.kind)
        return NULL;
    mr_bch_section section = mr_bch_section_of_kind(mr_bch_kind_at(record, field));
    uint32_t room = mr_bch_of(record)->sections[section].size, offset = mr_u32(record, field);
    if (offset + size > room)
        mr_record_fault(record, field, "bch-range",
                        "needs %llu bytes of %s at 0x%X in a section of 0x%X",
                        (unsigned long long)size, kind, offset, room);
    return mr_record_bytes(target, 0, size);
}

void mr_bch_run(mr_record record, size_t field, const char *kind, mr_bch_commands *commands)
{
    mr_records words = mr_array(record, field, sizeof(uint32_t), kind);
    size_t size = (size_t)words.count * sizeof(uint32_t);
    const uint8_t *list = mr_record_bytes(words.slots, 0, size);
    commands->list = words.count ? words.slots : mr_record_within(record, field, kind);
    if (!mr_pica_run_with_ports(list, list ? size : 0, &commands->state))
        mr_record_fault(words.slots, size - sizeof(uint32_t), "bch-structure",
                        "ends inside a command");
}

void mr_bch_expect_only(const mr_bch_commands *commands, int first, int end)
{
    for (int number = 1; number < MR_PICA_REGISTER_COUNT; number++) {
        bool sets_nothing = number == MR_PICA_RETURN || number == MR_PICA_FORGET_PICTURE ||
                            number == MR_PICA_FLUSH_PICTURE;
        if (commands->state.is_written[number] && !sets_nothing &&
            (number < first || number >= end)) {
            mr_record_unread(commands->list, commands->state.offsets[number],
                             "commands for another part of the GPU");
            return;
        }
    }
}

mr_record mr_bch_register(const mr_bch_commands *commands, int number)
{
    const mr_pica_state *state = &commands->state;
    return mr_record_within(commands->list, state->offsets[number],
                            state->is_written[number] ? commands->list.kind : NULL);
}

bool mr_bch_is_address(const mr_bch_commands *commands, int number)
{
    return mr_bch_kind_at(mr_bch_register(commands, number), 0) != MR_BCH_TO_NOTHING;
}

mr_record mr_bch_address(const mr_bch_commands *commands, int number, const char *kind)
{
    if (!mr_bch_is_address(commands, number))
        mr_record_fault(commands->list, commands->state.offsets[number], "bch-structure",
                        "has no pointer to its %s", kind);
    return mr_bch_register(commands, number);
}

void mr_bch_report(const mr_bch_commands *commands, mr_pica_fault fault)
{
    mr_record_report(commands->list, commands->state.offsets[fault.in_register], fault);
}
