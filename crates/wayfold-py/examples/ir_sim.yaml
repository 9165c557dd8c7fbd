# The world of ir_sim.py: a wall, a bay that is a dead end, some posts, and a cart that crosses.
world: { width: 12, height: 10, step_time: 0.05, collision_mode: stop }

robot:
  kinematics: { name: diff }
  shape: { name: circle, radius: 0.25 }
  state: [1, 1, 0]
  goal: [50, 50, 0] # out of the way, since ir-sim stops a robot at its goal
  vel_min: [-1, -1.6]
  vel_max: [1, 1.6]
  sensors:
    - { name: lidar2d, range_min: 0, range_max: 8, angle_range: 6.2657, number: 360 }

obstacle:
  - { shape: { name: rectangle, length: 0.2, width: 5 }, state: [4, 2.5, 0] }
  - { shape: { name: rectangle, length: 3, width: 0.2 }, state: [7.5, 8, 0] }
  - { shape: { name: rectangle, length: 0.2, width: 3 }, state: [9, 6.5, 0] }
  - { shape: { name: circle, radius: 0.4 }, state: [2.5, 4, 0] }
  - { shape: { name: circle, radius: 0.4 }, state: [7, 4, 0] }
  - kinematics: { name: omni }
    shape: { name: circle, radius: 0.3 }
    state: [5.5, 9.5, 0]
    goal: [5.5, 0.5, 0]
    vel_min: [-0.4, -0.4]
    vel_max: [0.4, 0.4]
    behavior: { name: dash }
