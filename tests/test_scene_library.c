/* The functions that stand in for Lua's own, with Lua's own as the judge. */
#include <lauxlib.h>
#include <lualib.h>

#include "support.h"

/* `note` writes down what a call returns or raises, and `pick` is the same in any Lua. */
static const char preamble[] =
    "local lines = {}\n"
    "local function pick(list)\n"
    "  state = state * 6364136223846793005 + 1442695040888963407\n"
    "  return list[(state >> 33) % #list + 1] end\n"
    "local function note(...)\n"
    "  local line, results = '', table.pack(pcall(...))\n"
    "  for i = 1, results.n do\n"
    "    line = line .. (type(results[i]) == 'table' and 'table' or tostring(results[i])) .. '|' "
    "end\n"
    "  lines[#lines + 1] = line end\n"
    "local function join(list, counts)\n"
    "  local text = '' for _ = 1, pick(counts) do text = text .. pick(list) end return text end\n";

static const char *const trials[] = {
    "local items = {'a', 'a', 'b', '.', '.', '%a', '%A', '%d', '%s', '%S', '%w', '%p', '%l', '%u', "
    "'%x',\n"
    "  '%c', '%g', '%z', '%.', '%', '[ab]', '[^a]', '[a-c]', '[%d-]', '[]]', '[^]]', '[a-]', '[', "
    "']',\n"
    "  '[%]]', '(', ')', '(.)', '(a*)', '()', '*', '*', '+', '-', '?', '^', '$', '%b()', '%baa', "
    "'%b',\n"
    "  '%f[%w]', '%f[^a]', '%f', '%1', '%2', '%0', '\\0', '\\xE9', '[\\x80-\\xFF]'}\n"
    "local letters = {'a', 'a', 'a', 'b', 'b', 'C', '1', ' ', '(', ')', ']', '-', '.', '\\0', "
    "'\\xE9'}\n"
    "local answers = {'', '<%0>', '%1%%', '%2', '%', 7, true, {a = 'A', b = false, C = {}, [1] = "
    "2},\n"
    "  function(a, b) return b or a end}\n"
    "for _ = 1, 3000 do\n"
    "  local text, pattern = join(letters, {0, 1, 3, 6, 12}), join(items, {0, 1, 2, 2, 3, 3, 4, "
    "6})\n"
    "  local from = pick{1, 1, 1, 0, 2, 4, 7, 13, 14, -1, -3, -99, math.mininteger}\n"
    "  note(string.find, text, pattern, from, pick{false, false, true})\n"
    "  note(string.match, text, pattern, from)\n"
    "  note(string.gsub, text, pattern, pick(answers), pick{99, 99, 2, 0, -1})\n"
    "  local each = string.gmatch(text, pattern, from)\n"
    "  for _ = 1, 4 do note(each) end\n"
    "end\n"
    "for n = 197, 202 do note(string.find, ('a'):rep(300), ('a?'):rep(n)) end\n"
    "for n = 31, 33 do note(string.match, ('a'):rep(40), ('(a)'):rep(n)) end\n"
    "note(string.rep, '', 3) note(string.rep, '', 3, '-') note(string.rep, 'a', -1)\n"
    "note(string.rep, '') note(string.find) note(string.gsub, 123, 4, 5)\n",

    "local places = {-1, 0, 1, 1, 2, 3, 4, 5, 6}\n"
    "for _ = 1, 2000 do\n"
    "  local list, other = {}, {}\n"
    "  for i = 1, pick{0, 1, 3, 4} do list[i] = pick{i, 'x', 1.5} end\n"
    "  local given = pick{list, list, setmetatable({}, {__index = list, __newindex = list,\n"
    "    __len = function() return 3 end})}\n"
    "  note(table.concat, given, ', ') note(table.concat, given, '', pick(places), pick(places))\n"
    "  note(table.unpack, given) note(table.unpack, given, pick(places), pick(places))\n"
    "  note(table.insert, given, pick(places), 'new') note(table.insert, given, 'last')\n"
    "  note(function() return (table.remove(given)) end)\n"
    "  note(function() return select(pcall(table.remove, given, pick(places)) and 1 or 2, 'y', "
    "'n') end)\n"
    "  note(table.move, given, pick(places), pick(places), pick(places), pick{given, other})\n"
    "  note(table.unpack, list, -1, 12) note(table.unpack, other, -1, 12)\n"
    "end\n"
    "note(table.insert, {}) note(table.insert, 'a', 1) note(table.concat, {{}}) "
    "note(table.remove)\n"
    "note(table.move, {}, 0, math.maxinteger, 0) note(table.move, {}, 1, 2, math.maxinteger)\n"
    "note(table.unpack, {}, 1, 1e8) note(table.unpack, {}, math.maxinteger, math.maxinteger)\n",

    "local function run(source) return assert(load(source, '=(load)'))() end\n"
    "local function reader(...)\n"
    "  local parts = {...} return function() return table.remove(parts, 1) end end\n"
    "local long = 'return 0' .. (' + 1'):rep(500)\n"
    "note(run, long) note(run, '') note(load, 'x x', '=(load)') note(load, 12, '=(load)')\n"
    "note(run, reader('return ', 1, 2)) note(run, reader(long, ' + 7', '', ' + 9'))\n"
    "note(function() return (load(reader({}))) end) note(function() return (load(error)) end)\n"
    "note(load('return x', 'n', 't', {x = 4}))\n",

    "local function digits(name, ...)\n"
    "  local value = math[name](...)\n"
    "  return value ~= value and 'nan' or ('%.11g'):format(value) end\n"
    "local values = {0, 1, -1, 2, 10, 0.3, -0.7, 1e-9, 0.99, 17.5, -40, 710, '3', math.huge}\n"
    "for name in ('sin cos tan asin acos atan atan2 exp log log10 pow sinh cosh tanh'):gmatch'%w+' "
    "do\n"
    "  for _, value in ipairs(values) do note(digits, name, value, pick(values)) end\n"
    "  note(digits, name, 0.5, name == 'pow' and 2 or nil)\n"
    "end\n"
    "note(math.sin) note(math.cos, {}) note(math.log, 1, {}) note(math.pow, 1)\n",
};

TEST_EACH(the_library_answers_as_luas_own_does, 4 * MR_COUNT(trials))
{
    const char *trial =
        text_of("local state = %d %s%s", _i, preamble, trials[_i % MR_COUNT(trials)]);
    lua_State *lua = luaL_newstate();
    luaL_requiref(lua, LUA_GNAME, luaopen_base, true);
    luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, true);
    luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, true);
    luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, true);
    int failed = luaL_dostring(
        lua, text_of("%s local text = {}\n"
                     "for i, line in ipairs(lines) do text[i] = ('%%q'):format(line) end\n"
                     "return 'return {' .. table.concat(text, ',') .. '}'",
                     trial));
    ck_assert_msg(!failed, "%s", lua_tostring(lua, -1));
    write_text("expected.lua", lua_tostring(lua, -1));
    lua_close(lua);
    scene_at(text_of("%s box{} local expected = require('expected') assert(#lines == #expected)\n"
                     "for i, line in ipairs(lines) do\n"
                     "  if line ~= expected[i] then error(i .. ': ' .. line .. ' is not ' .. "
                     "expected[i]) end end",
                     trial),
             0);
}

TEST(built_in_functions_as_keys_come_in_the_order_of_their_names)
{
    scene_at("box{} local text = ''\n"
             "for _, name in pairs{[type] = 'type', [math.floor] = 'floor', [math.abs] = 'abs',\n"
             "    [string.upper] = 'upper', [error] = 'error'} do text = text .. name .. ' ' end\n"
             "assert(text == 'abs error floor type upper ', text)",
             0);
}

TEST(a_nan_is_printed_without_a_sign)
{
    scene_at("box{} for _, nan in ipairs{0 / 0, -(0 / 0)} do\n"
             "  assert(tostring(nan) == 'nan' and ('%s %.1f'):format(nan, nan) == 'nan nan') end",
             0);
}
