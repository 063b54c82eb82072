-- Two squadrons of one plane. The plane has no colour or place of its own: its parents give both.
scene.size = {640, 400}
scene.background = "#101828"
scene.camera = {orbit = {10, 35}}

local plane = model("plane")
  :outline{{0, 0, 2}, {0.25, 0, 1.1}, {0.15, 0, -1.6}, {-0.15, 0, -1.6}, {-0.25, 0, 1.1}}
  :outline{{0, 0, 2}, {0, 0.35, 0.9}, {0, 0.15, -0.9}, {0, 0.8, -1.5}, {0, 0.8, -1.8}, {0, 0, -1.6}}
for side = -1, 1, 2 do
  plane:identity():scale(side, 1, 1)
    :outline{{0.23, 0, 0.7}, {2, 0, -0.3}, {2, 0, -0.7}, {0.2, 0, -0.3}}
    :outline{{0.17, 0, -1.1}, {0.8, 0, -1.6}, {0.15, 0, -1.6}}
end

local squadron = model("squadron"):add(plane)
for rank = 1, 2 do
  squadron:identity():translate(3 * rank, 0, -3 * rank):add(plane)
  squadron:identity():translate(-3 * rank, 0, -3 * rank):add(plane)
end

world:width(2)
world:color("gold"):rotate_y(25):translate(-3, 0, 5):add(squadron, "gold_squadron")
world:identity()
world:color("skyblue"):rotate_z(15):rotate_y(-20):translate(3, 3, -5)
world:add(squadron, "blue_squadron")
