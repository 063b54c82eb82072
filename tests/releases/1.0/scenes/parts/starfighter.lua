-- A four-winged starfighter of polygons, with its nose toward +Z. Its tips take the pen's colour.

-- Joins rings of {z, radius} into a tube with that many flat sides.
local function tube(part, sides, rings)
  local function corner(ring, side)
    local angle = 2 * math.pi * (side + 0.5) / sides
    return {ring[2] * math.sin(angle), ring[2] * math.cos(angle), ring[1]}
  end
  for at = 1, #rings - 1 do
    local a, b = rings[at], rings[at + 1]
    for side = 1, sides do
      part:polygon{corner(a, side), corner(a, side + 1), corner(b, side + 1), corner(b, side)}
    end
  end
  return part
end

local engine = model("engine")
tube(engine:color("#8b929e"), 8, {{0.5, 0}, {0.4, 0.26}, {-1.2, 0.26}, {-1.5, 0.18}})
tube(engine:color("#7fe3ff"):lit(false), 8, {{-1.5, 0.16}, {-2.2, 0}})

local wing = model("wing")
  :polygon{{2.1, 0, -0.9}, {2.1, 0, 0.05}, {2.7, 0, 0.9}, {2.7, 0, -0.5}}
  :color("#dfe3ea")
  :polygon{{0.3, 0, -1.4}, {0.3, 0, 0.4}, {1.4, 0, -0.2}, {2.1, 0, 0.05}, {2.1, 0, -0.9}}
  :translate(0.95, 0.12, 0):add(engine)

local fighter = model("starfighter")
tube(fighter, 6, {{3.2, 0}, {2.4, 0.24}})
for _, place in ipairs{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} do
  fighter:rotate_z(24):scale(place[1], place[2], 1):add(wing):identity()
end
tube(fighter:color("#c4cad4"), 6, {{2.4, 0.24}, {0.5, 0.55}, {-1.4, 0.55}, {-1.7, 0}})
fighter:color("#24466e"):translate(0, 0.36, 0)
tube(fighter, 6, {{1.7, 0}, {0.7, 0.32}, {0, 0.32}, {-0.6, 0}})
return fighter
