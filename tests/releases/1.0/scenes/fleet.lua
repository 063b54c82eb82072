-- Three starfighters, flown by logic functions alone.
scene.length = 10
scene.size = {640, 400}
scene.background = "#070a16"
scene.seed = 2
world:add(require("parts.stars"))

-- A memory holds numbers, so a vector takes three keys.
local function get(memory, name)
  return vec(memory[name .. "x"], memory[name .. "y"], memory[name .. "z"])
end

local function put(memory, name, v)
  memory[name .. "x"], memory[name .. "y"], memory[name .. "z"] = v.x, v.y, v.z
end

local ship = model("ship"):add(require("parts.starfighter"))

function ship.logic(_, draw, own)
  local place, velocity = get(own, "place"), get(own, "velocity")
  local push
  if own.leads then
    local whim = get(own, "whim") * 0.99 + vec(uniform(-1, 1), uniform(-0.4, 0.4), uniform(-1, 1))
    put(own, "whim", whim)
    push = whim + (velocity:unit() * 10 - velocity) * 2 - place * 0.15
  else
    push = (get(own, "goal") - place) * 4 + (get(own, "pace") - velocity) * 3
  end
  velocity = velocity + push * scene.dt
  put(own, "velocity", velocity)
  put(own, "place", place + velocity * scene.dt)

  local heading = velocity:unit()
  draw:rotate_x(-math.deg(math.asin(heading.y))):rotate_y(math.deg(math.atan(heading.x, heading.z)))
  draw:translate(place)
end

local fleet = model("fleet")
  :color("gold"):add(ship, "leader")
  :color("#e0453a"):add(ship, "left")
  :color("#3fa9f5"):add(ship, "right")

function fleet.logic(_, _, own, ships)
  if not own.ready then
    own.ready, ships.leader.leads = 1, 1
    for at, x in ipairs{0, 9, -11} do
      put(ships[at], "place", vec(x, at - 1, -math.abs(x)))
      put(ships[at], "velocity", vec(0, 0, 10))
    end
  end
  local place, velocity = get(ships.leader, "place"), get(ships.leader, "velocity")
  local ahead = velocity:unit()
  local aside = vec(0, 1, 0):cross(ahead):unit()
  for name, side in pairs{left = 1, right = -1} do
    put(ships[name], "goal", place - ahead * 6 + aside * (6 * side))
    put(ships[name], "pace", velocity)
  end
  local middle = place - ahead * 3
  scene.camera = {eye = middle + {14, 13, 24}, target = middle, fov = 35}
end

world:add(fleet)
