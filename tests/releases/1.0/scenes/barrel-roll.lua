-- A barrel roll is a corkscrew: the ship swings round a line above it while it flies along.
scene.size = {640, 400}
scene.background = "#070a16"
world:add(require("parts.stars"))

local course = world:joint("course", {0, 2, 0})
course:color("#e0453a"):translate(0, -2, 0):add(require("parts.starfighter"))

-- The camera flies alongside.
start(function()
  while true do
    scene.camera = {eye = course.position + {10, 3, 12}, target = course.position, fov = 35}
    wait()
  end
end)

scene.length = 4
for _, degrees in ipairs{15, 35, 55, 75, 75, 55, 35, 15} do
  bendjoint(course, degrees, "z", 0.5, {0, 0, 12})
end
