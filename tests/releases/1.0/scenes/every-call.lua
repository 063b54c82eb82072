-- Every call, setting and option of the script API, so that each leaves its mark on the result.
scene.length = 4
scene.speed = 2
scene.seed = 7
scene.size = {96, 64}
scene.background = "#203040"
scene.camera = {orbit = {10, 10}, ortho = 12, zoom = 1}
scene.camera = {eye = {1, 2, 16}, target = {0, 0, 0}, up = {0, 1, 0}, fov = 40}
scene.lights = {
  {direction = {-1, -2, -3}}, {position = {0, 4, 4}, color = "orange"}, {color = {0.2, 0.2, 0.3}},
}

local a, b = vec(3, 0, 4), vec(0, 1, 0)
assert(a:length() == 5 and a:unit().y == 0 and a:dot(b) == 0 and a:cross(b) == vec(-4, 0, 3))
assert((a + b - b) * 2 / 2 == a and (-a).x == -3 and a.z == 4 and scene.dt == 1 / 60)

sphere{position = {-7, 4, 0}, radius = 0.7, color = hsv(uniform(0, 360), 0.8, 1)}
ellipsoid{position = {-5, 4, 0}, size = {1, 2, 1}, color = {1, math.random(), 0}, alpha = 0.6}
local die = box{position = {-3, 4, 0}, color = "#40c080c0"}
cylinder{from = {-2, 3, 0}, to = {-1, 5, 0}, radius = 0.3}
cone{position = {0.5, 4}, radius = 0.6, height = 2}

local swatches = model("swatches"):lit(false):translate(-8, -5, 0)
for name in ([[black white gray silver red green lime blue yellow magenta cyan orange purple pink
  brown tan gold navy teal skyblue]]):gmatch("%a+") do
  swatches:color(name):polygon{{0, 0}, {0.8, 0}, {0.8, 0.8}, {0, 0.8}}:translate(0.8, 0, 0)
end
world:add(swatches)

local tile = model("tile"):polygon{{0, 0}, {1.6, 0}, {1, 0.8}, {1.6, 1.6}, {0, 1.6}}
local pens = model("pens"):lit(false):translate(-8, -3.5, 0)
for _, mode in ipairs{"clamped", "repeated", "mirrored", "radial"} do
  pens:gradient("red", "blue", {from = {0.3, 0.2}, to = {0.4, 0.3}, mode = mode})
  pens:add(tile, mode):translate(2, 0, 0)
end
pens:clear_gradient():pattern("spots.png", {size = {0.1, 0.1}}):pattern_origin(0.03, 0.02)
pens:add(tile):translate(2, 0, 0):disable_pattern():add(tile):translate(2, 0, 0)
pens:enable_pattern():alpha(0.5):add(tile):translate(2, 0, 0):clear_pattern():add(tile)
world:add(pens):image("spots.png", {width = 2, height = 1, position = {7, 4, 0}})

local marks = model("marks"):color("yellow"):width(2)
marks:point({4, 8, 0}, 2):line({3, 3}, {3, 5}):polyline{{3.5, 3}, {4, 5}, {4.5, 3}}
marks:outline{{5, 3}, {5.6, 3}, {5.3, 5}}
marks:save():scale(0.8, {1, 1, 0}):rotate(20, {1, 1, 0}, {0, 1, 0}):rotate_x(10):rotate_y(15)
marks:rotate_z(20, {1, 0, 0}):shear_x(0.2, 0):shear_y(0.1, 0):shear_z(0, 0.3):add(tile):restore()
marks:translate(50, 0, 0):identity():sphere{position = {-7, 1, 0}}:ellipsoid{position = {-7, 0, 0}}
marks:box{position = {-6, 1, 0}, size = 0.5}:cylinder{position = {-5, 1, 0}}
marks:cone{position = {-5, -0.5, 0}}
local spare = model("spare"):box{size = 30}
world:add(marks):add(spare):remove(spare):add(spare:clear())

local drifter = model("drifter"):box{size = 0.5}
function drifter.logic(self, draw, memory)
  assert(self == drifter)
  memory.steps = (memory.steps or 0) + 1
  draw:translate(memory.steps * memory.pace, 0, 0)
end
local convoy = model("convoy"):translate(-4, 2, 0):add(drifter, "first")
function convoy.logic(_, _, _, children)
  children.first.pace = 0.01
  assert(#children == 1 and children[1].pace == 0.01)
end
world:add(convoy)

local cloth = import("kick.cgfx")
cloth.position = {6, -1, 0}
world:add(cloth)
cloth:play("kick", {loop = false})

local arm = world:joint("arm", {3, -1, 0}):color("red"):box{size = 0.6}
local hand = arm:joint("hand", {0, 1.5, 0}):color("white"):box{size = 0.5}
assert(world:find("hand") == hand and hand.name == "hand" and hand:to_world() == vec(3, 0.5, 0))
start(function() die:turn(90, "-y", 3) end)
together(function() arm:move({0.5, 0, 0}, 0.5) end, function() arm:recolor("lime", 0.5) end)
bendjoint({arm, "hand"}, {30, -20}, "z", 0.5, {0, 0.5, 0})
hand:reparent(world)
hand.color = "cyan"
wait(0.25)
assert(scene.time == 1.25)
arm:turn(60, "z", 2)
