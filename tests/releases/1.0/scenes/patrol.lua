-- A formation of one starfighter circles a planet.
local fighter = require("parts.starfighter")
scene.size = {640, 400}
scene.background = "#070a16"
scene.camera = {eye = {0, 18, 46}, target = {0, -2, 0}, fov = 35}
world:add(require("parts.stars"))
sphere{radius = 4.5, color = "#3f7f8c"}

local formation = model("formation")
  :color("gold"):add(fighter, "leader")
  :color("#e0453a"):translate(5, 0, -4):add(fighter):translate(-10, 0, 0):add(fighter)

local orbit = world:joint("orbit")
orbit:rotate_z(-25):rotate_y(90):translate(0, 0, 13):add(formation)
orbit:turn(-35, "y")
orbit:turn(360, "y", 8)
