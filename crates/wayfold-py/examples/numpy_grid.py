"""The shortest route across a NumPy grid, and why a wider robot has none."""

import numpy as np
import wayfold

blocked = np.zeros((100, 200), bool)  # 10 x 20 m; y grows with the row
blocked[:, 100] = True  # a wall
blocked[70:82, 100] = False  # with a door of 1.2 m
site = wayfold.Map.from_array(blocked, resolution=0.1)

route = wayfold.Planner(site, radius=0.3).plan((2, 2), (18, 2))
print(f"{route.length:.2f} m, by {len(route.points)} points")
route.save("route.png")

try:
    wayfold.Planner(site, radius=0.7).plan((2, 2), (18, 2))
except wayfold.NoRoute as error:
    print(error.gap)
