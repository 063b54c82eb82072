-- A puppet of ellipsoids. It faces +X, lengths are metres, and every limb swings about Z.
scene.size = {640, 400}
scene.background = "#cfe6f5"
scene.camera = {eye = {2.2, 3.2, 9}, target = {0.3, 0.9, -0.4}, fov = 28}
ellipsoid{position = {0, -0.01, -1}, size = {9, 0.02, 7}, color = "#79a85a"}

local DARK = "#2b1d14"

local function limb(joint, from, to, radius, color)
  return joint:ellipsoid{from = from, to = to, radius = radius, color = color}
end

-- ---- The horse ----

local horse = world:joint("horse", {-1.2, 0, 0}):color("#96582c")
local barrel = horse:joint("barrel", {0, 1.15, 0})

local hip = barrel:joint("point_of_hip", {-0.5, 0, 0})
  :ellipsoid{position = {0, 0.05, 0}, size = {0.72, 0.64, 0.58}}
local tail = hip:joint("point_of_tail", {-0.3, 0.22, 0})
limb(tail, {0.04, 0.03}, {-0.2, -0.24}, 0.05, DARK)
limb(tail:joint("point_of_tail2", {-0.13, -0.12, 0}), {0, 0.05}, {-0.08, -0.66}, 0.075, DARK)

local croup = barrel:joint("point_of_croup", {-0.5, 0, 0})
  :ellipsoid{position = {0.5, 0, 0}, size = {1.4, 0.64, 0.58}}
  :ellipsoid{position = {0.95, 0.04, 0}, size = {0.6, 0.68, 0.5}}
  :ellipsoid{position = {0.55, 0.2, 0}, size = {0.5, 0.3, 0.56}, color = "#8c1f28"}
local withers = croup:joint("withers", {1, 0.12, 0})
limb(withers, {-0.18, -0.25}, {0.42, 0.5}, 0.18)
limb(withers, {0.1, 0.15}, {0.55, 0.66}, 0.115)
limb(withers, {-0.2, 0.12}, {0.48, 0.74}, 0.065, DARK)
local poll = withers:joint("poll", {0.48, 0.6, 0})
limb(poll, {-0.06, 0.07}, {0.3, -0.26}, 0.115)
limb(poll, {0.1, -0.08}, {0.44, -0.38}, 0.078)
poll:sphere{position = {0.38, -0.325, 0}, radius = 0.062, color = DARK}
for side, z in pairs{right = 1, left = -1} do
  limb(poll:joint(side .. "_earframe", {0, 0.05, 0.055 * z}), {0, -0.03}, {0.02, 0.15}, 0.028)
  poll:sphere{position = {0.14, -0.04, 0.092 * z}, radius = 0.02, color = "black"}
end

-- `fold` is the way that the middle joint points, and `beat` when in a stride the hoof lands.
local function leg(parent, names, place, upper, girth, fold, beat)
  local top = limb(parent:joint(names[1], place), {0, 0.2}, {0, -upper * 0.75}, girth)
  limb(top, {0, -0.1}, {0, -upper - 0.06}, 0.062)
  local middle = top:joint(names[2], {0, -upper, 0}):sphere{radius = 0.052}
  limb(middle, {0, 0.08}, {0, -0.48}, 0.04)
  local pastern = middle:joint(names[3], {0, -0.4, 0}):sphere{radius = 0.045}
  limb(pastern, {0, 0.03}, {0.03, -0.14}, 0.042, "#eee6d8")
  pastern:joint(names[4], {0.02, -0.09, 0})
    :ellipsoid{position = {0.01, -0.025, 0}, size = {0.15, 0.09, 0.12}, color = DARK}
  return {names = names, upper = upper, fold = fold, beat = beat, height = 1.15 + place[2]}
end

local hind, fore = {}, {}
for side, z in pairs{off = 1, near = -1} do
  local s, beat = side .. "side", (z + 1) / 4
  hind[side] = leg(hip,
    {side .. "point_of_hip", s .. "_hock", s .. "back_pasternjoint", s .. "back_hoof"},
    {-0.05, -0.02, 0.16 * z}, 0.605, 0.15, -1, beat)
  fore[side] = leg(croup,
    {s .. "_elbow", s .. "_knee", s .. "fore_pasternjoint", s .. "fore_hoof"},
    {0.98, -0.05, 0.15 * z}, 0.57, 0.105, 1, beat + 0.25)
end

-- ---- The rider ----

local rider = croup:joint("rider", {0.55, 0.38, 0}):color("#27498c")
limb(rider, {0, -0.08}, {0.02, 0.56}, 0.135)
rider:sphere{position = {0.03, 0.62, 0}, radius = 0.095, color = "#e8b78f"}
rider:ellipsoid{position = {0.035, 0.68, 0}, size = {0.24, 0.12, 0.2}, color = "black"}
for side, z in pairs{right = 1, left = -1} do
  limb(rider:joint(side .. "_arm", {0.02, 0.42, 0.13 * z}), {0, 0.04}, {0, -0.48, 0.03 * z}, 0.045)
  local thigh = rider:joint(side .. "_thigh", {0, 0.02, 0.06 * z})
  limb(thigh, {0, 0.04}, {0, -0.36, 0.29 * z}, 0.07, "#e9e2cf")
  local shin = thigh:joint(side .. "_shin", {0, -0.3, 0.25 * z})
  limb(shin, {0, 0.05}, {0, -0.42, 0.02 * z}, 0.055, "black")
end

-- ---- Poses: tables of angles by joint ----

local now = {}

local function go(pose, seconds, offset)
  local joints, angles = {}, {}
  for name, angle in pairs(pose) do
    joints[#joints + 1], angles[#angles + 1] = name, angle - (now[name] or 0)
    now[name] = angle
  end
  bendjoint(joints, angles, "z", seconds, offset)
end

-- Puts a hoof that far ahead and that far off the ground, by the law of cosines.
local function reach(pose, which, ahead, lift)
  local down, a, b = which.height - 0.16 - lift, which.upper, 0.4
  local span = math.min(math.sqrt(ahead ^ 2 + down ^ 2), a + b - 1e-6)
  local top = math.deg(math.atan(ahead, down)
    + which.fold * math.acos((a * a + span * span - b * b) / (2 * a * span)))
  local middle = -which.fold * math.deg(math.acos((span * span - a * a - b * b) / (2 * a * b)))
  pose[which.names[1]], pose[which.names[2]] = top, middle
  pose[which.names[3]] = -top - middle - 350 * lift
end

-- A walk has four beats, and each hoof is down for five eighths of a stride.
local STRIDE, DOWN, KEYS = 0.76, 5 / 8, 16

local function walking(phase)
  local sway = math.sin(2 * math.pi * phase)
  local pose = {withers = 3 * math.sin(4 * math.pi * phase) - 6, point_of_tail2 = 8 * sway - 8}
  for _, which in ipairs{hind.near, fore.near, hind.off, fore.off} do
    local own = (phase - which.beat) % 1
    local swing = math.max(own - DOWN, 0) / (1 - DOWN)
    local ahead = STRIDE * (DOWN / 2 - own + (1 - math.cos(math.pi * swing)) / 2)
    reach(pose, which, ahead, 0.1 * math.sin(math.pi * swing))
  end
  return pose
end

local heading = 0

local function stride(turn)
  start(function() horse:turn(turn, "y", 1) end)
  for key = 1, KEYS do
    heading = heading + math.rad(turn) / KEYS
    local forward = vec(math.cos(heading), 0, -math.sin(heading))
    go(walking(key / KEYS), 1 / KEYS, forward * (STRIDE / KEYS))
  end
end

local REAR = 50

local function rearing(paw)
  local pose = {point_of_croup = REAR, withers = -22, poll = -12, point_of_tail = -25,
    offside_elbow = 35 + paw, offside_knee = -95 + paw, offsidefore_pasternjoint = -35,
    nearside_elbow = 35 - paw, nearside_knee = -95 - paw, nearsidefore_pasternjoint = -35}
  reach(pose, hind.off, 0, 0)
  reach(pose, hind.near, 0.22, 0)
  return pose
end

-- He still hangs from the horse, so his way down is turned back by the angle of its back.
local function fall()
  local c, s = math.cos(math.rad(REAR)), math.sin(math.rad(REAR))
  local way = horse.position + {-1.1, 0.135, 1.1} - rider:to_world()
  start(function() rider:turn(90 - REAR, "z", 0.7) end)
  start(function() go({right_arm = 170, left_arm = 150, right_thigh = 0, left_thigh = 20,
    right_shin = -8, left_shin = -45}, 0.7) end)
  for step = 1, 7 do
    local x, y = way.x / 7, way.y * (2 * step - 1) / 49
    rider:move({c * x + s * y, c * y - s * x, way.z / 7}, 0.1)
  end
  rider:reparent(world)
end

-- ---- The story ----

go({right_arm = 50, left_arm = 50, right_thigh = 40, left_thigh = 40,
  right_shin = -50, left_shin = -50}, 0)
go(walking(0), 0)
stride(0)
stride(0)
go(rearing(20), 0.8)
together(fall, function()
  for paw = 1, 4 do
    go(rearing(paw % 2 == 1 and -20 or 20), 0.3)
  end
end)
local landed = walking(0)
landed.point_of_croup, landed.poll, landed.point_of_tail = 0, 0, 0
go(landed, 0.7)
for _, color in ipairs{"yellow", "magenta", "cyan"} do
  stride(0)
  start(function() horse:recolor(color, 0.5) end)
  stride(90)
end
stride(0)
