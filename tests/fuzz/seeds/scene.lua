-- A little of each thing that a scene can hold.
scene.length = 0.1
local flag = model("flag"):gradient("white", "navy"):polygon{{0, 0}, {2, 0}, {1, 0.5}, {2, 1}, {0, 1}}
function flag.logic(_, draw, own)
  own.steps = (own.steps or 0) + 1
  draw:shear_y(own.steps / 10, 0)
end
local arm = world:joint("arm", {0, 1, 0})
arm:add(flag):color("red"):line({0, 0}, {0, -1})
arm:turn(30, "z", 0.1)
