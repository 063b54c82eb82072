-- Fifty instances of one balloon. Each remembers its own look and course.
scene.length = 8
scene.size = {640, 400}
scene.seed = 3
scene.camera = {eye = {0, 0, 40}, target = {0, 0, 0}, fov = 35}

local sky = model("sky"):lit(false):gradient("#ffd9a8", "#3d7edb")
  :polygon{{-70, -40, -30}, {70, -40, -30}, {70, 40, -30}, {-70, 40, -30}}
world:add(sky)

local balloon = model("balloon")
  :ellipsoid{size = {2, 2.1, 2}}
  :cone{from = {0, -0.62, 0}, to = {0, -1.7, 0}, radius = 0.8}
  :alpha(1):color("#5c4023"):width(1)
  :polyline{{-0.17, -1.9, 0}, {-0.3, -1.3, 0}, {0.3, -1.3, 0}, {0.17, -1.9, 0}}
  :box{position = {0, -2.05, 0}, size = {0.4, 0.3, 0.4}, color = "#a9713a"}

function balloon.logic(_, draw, own)
  if not own.hue then
    own.hue, own.alpha, own.size = uniform(0, 360), uniform(0.6, 1), uniform(0.6, 1.5)
    own.x, own.y, own.z = uniform(-24, 24), uniform(-22, 9), uniform(-25, 10)
    own.drift, own.climb = uniform(-0.4, 0.6), uniform(0.8, 2)
  end
  draw:color(hsv(own.hue, 0.75, 1)):alpha(own.alpha):scale(own.size)
  draw:translate(own.x + own.drift * scene.time, own.y + own.climb * scene.time, own.z)
end

for _ = 1, 50 do
  world:add(balloon)
end
