-- A little of each thing that a scene can hold.
scene.length = 0.1
local flag = model("flag"):gradient("white", "navy"):polygon{{0, 0}, {2, 0}, {1, 0.5}, {2, 1}, {0, 1}}
function flag.logic(_, draw, own)
  own.steps = (own.steps or 0) + 1
  draw:shear_y(own.steps / 10, 0)
end
local arm = world:joint("arm", {0, 1, 0})
arm:add(flag):color("red"):line({0, 0}, {0, -1})
scene.lights = {{position = {0, 2, 2}}}
start(function()
  scene.camera = {eye = {0, 0, 5}, target = {0, 0, 0}}
  box{}:recolor("blue", 0.05)
  scene.camera = {eye = {1, 0, 5}, target = {0, 0, 0}}
end)
arm:turn(30, "z", 0.1)
