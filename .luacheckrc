std = "lua54"
max_line_length = 100
globals = {"scene", "world"}
read_globals = {
  "model", "import", "vec", "hsv", "uniform", "sphere", "ellipsoid", "box", "cylinder", "cone",
  "wait", "start", "together", "bendjoint",
}
