# What is kept of `marrow tree --format json`, for each kind of file:
#   console   all of it
#   scene     its names, triangles, textures and clips
#   open      the same, but of a texture only its size
#   imported  less again, since a reader makes up the root, helper nodes and the clip's name

def rounded: walk(if type == "number" then . * 1e5 | round / 1e5 + 0 else . end);
def at_most($count): [.[range(0; length; [length / $count | ceil, 1] | max)]];
def by_name(facts): map({key: .name, value: facts}) | from_entries;
def lines: split("\n") | map(select(. != ""));

def own_bones($kind):
    .bones | if $kind == "imported" then map(select(.parent and (.name | test("_mesh") | not)))
             else . end | at_most(24);

def outline($kind):
    if $kind == "console" then del(.bounds, .bones[].world)
    elif $kind == "imported" then
        {materials: (.meshes | map({name: .material}) | by_name({})),
         textures: (.textures | by_name({width, height})), clips: (.clips | map({seconds}))}
    else
        {bones: (own_bones($kind) | by_name({parent})), materials: (.materials | by_name({})),
         clips,
         textures: (.textures | by_name(if $kind == "scene" then . else {width, height} end))}
    end;

def moment($kind; $picture; $obj):
    {picture: (if $picture == "" then null else $picture end),
     triangles: ([.shapes[.meshes[] | select(.visible).shape].triangles] | add),
     tree: {bounds, bones: (own_bones($kind) | by_name({world}))},
     points: ($obj | lines | map(select(startswith("v ")) | split(" ")[1:4] | map(tonumber)) |
              unique | at_most(32))} | rounded;

# A line for each member, and for each moment.
def file($kind; $input; $clips; $messages; $textures; $moments):
    {input: $input, clips: (if $clips == "" then null else $clips end),
     warnings: ([$messages | lines[] | capture("warning: .*\\[(?<code>.*)\\]$").code] | unique),
     textures: ($textures | lines), tree: outline($kind)} |
    "{" + (to_entries | map("\"\(.key)\":\(.value | tojson),\n") | add) +
    "\"moments\":[" + ($moments | map("\n" + tojson) | join(",")) + "]}";

def fields:
    [paths as $path | ($path | map(if type == "number" then "[]" else "." + . end) | add) + " " +
                      (getpath($path) | type)] | unique;
