-- Prints what C libraries like to do each in their own way.
local function show(form, ...)
    local texts = {}
    for at, value in ipairs{...} do texts[at] = form:format(value) end
    return table.concat(texts, " ")
end

local digest = 0
for name in ("sin cos tan asin acos atan exp log sinh cosh tanh"):gmatch("%a+") do
    for step = 1, 1000 do
        digest = digest * 31 + string.unpack("i8", string.pack("d", math[name](step / 1001)))
    end
end
print(digest, show("%.17g", math.pow(1.1, 0.7), math.log(7, 3), math.fmod(1e22, 0.3)))

local odd = {0.5, 2.5, -0.0, 1e-7, 1e21, 2.3e-308, 0.1, math.huge, -math.huge, 0 / 0, -(0 / 0)}
for _, form in ipairs{"%s", "%.0f", "%+10.3e", "%#.20g", "%a", "%q"} do
    print(show(form, table.unpack(odd)))
end
print(math.maxinteger, show("%x", -1), tonumber("0x1.8p-1074"), tonumber("2.2250738585072011e-308"),
    tonumber("1e400"), math.sqrt(-1), math.fmod(1, 0.0), "a" < "B", ("\xE9"):upper() == "\xE9")

box{}
