-- Points all around, far away.
local stars = model("stars")
for _ = 1, 500 do
  local direction = vec(uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)):unit()
  stars:width(math.random(2, 5) / 2):point(direction * 150)
end
return stars
