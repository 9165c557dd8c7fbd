"""Nav2's actions, as its clients call them."""

import math

from action_msgs.msg import GoalStatus
from nav2_msgs.action import ComputePathToPose, FollowPath, NavigateThroughPoses, NavigateToPose
from nav_msgs.msg import OccupancyGrid, Path
from visualization_msgs.msg import MarkerArray

import world
from robot import LATCHED, Robot, grid, pose


def test_a_trip_across_the_map_with_feedback_and_all_outputs(robot: Robot) -> None:
    feedback, plans, grids, markers = [], [], [], []
    robot.subscribe(Path, "plan", plans.append)
    robot.subscribe(OccupancyGrid, "local_costmap/costmap", grids.append)
    robot.subscribe(MarkerArray, "movers", markers.append)
    answer = robot.result(robot.send(NavigateToPose, "navigate_to_pose", feedback.append, pose=pose(10, 6.5, 2.0)))
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_SUCCEEDED, 0)
    assert robot.distance_to(10, 6.5) < 0.25 and abs(math.remainder(robot.body.heading - 2.0, math.tau)) < 0.25
    assert abs(robot.body.speed) < 0.02
    distances = [each.distance_remaining for each in feedback]
    assert max(distances) > 9 and distances[-1] < 2 and feedback[-1].navigation_time.sec > 10
    assert len(feedback) > 2 * feedback[-1].navigation_time.sec, "feedback keeps pace with simulated time"
    assert max(len(plan.poses) for plan in plans) > 20 and {-1, 0, 100} == set(grids[-1].data) and markers
    sent = len(robot.commands)
    robot.wait(2)
    assert len(robot.commands) < sent + 15, "an idle node must leave cmd_vel to others"


def test_cancel_and_a_new_goal(robot: Robot) -> None:
    first = robot.send(NavigateToPose, "navigate_to_pose", pose=pose(10, 1))
    robot.until(lambda: robot.body.speed > 0.5)
    cancelled = first.cancel_goal_async()
    robot.until(cancelled.done)
    assert len(cancelled.result().goals_canceling) == 1 and robot.result(first).status == GoalStatus.STATUS_CANCELED
    robot.until(lambda: robot.body.speed < 0.01, 2)

    second = robot.send(NavigateToPose, "navigate_to_pose", pose=pose(10, 1))
    robot.until(lambda: robot.body.speed > 0.2)
    third = robot.send(NavigateToPose, "navigate_to_pose", pose=pose(2, 2))
    answer = robot.result(second)
    assert answer.status == GoalStatus.STATUS_ABORTED and "new goal" in answer.result.error_msg
    assert robot.result(third).status == GoalStatus.STATUS_SUCCEEDED and robot.distance_to(2, 2) < 0.25


def test_goals_that_cannot_be_reached_get_nav2s_codes(robot: Robot) -> None:
    for goal, code in [
        (pose(30, 1), 204),
        (pose(6, 4), 206),
        (pose(3, 0.2), 206),
        (pose(1, 1, frame="moon"), 202),
        (pose(math.nan, 1), 200),
    ]:
        for action, name, fields in [
            (NavigateToPose, "navigate_to_pose", {"pose": goal}),
            (ComputePathToPose, "compute_path_to_pose", {"goal": goal}),
        ]:
            answer = robot.result(robot.send(action, name, **fields))
            assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_ABORTED, code), answer
    assert robot.result(robot.send(FollowPath, "follow_path")).result.error_code == 103
    robot.publish("keepout_filter_mask", grid(world.cells([(5.5, 0, 6.5, 8)])), LATCHED)
    robot.until(lambda: "map, keepout_filter_mask" in robot.log.read_text(), 30)
    robot.wait(0.5)
    assert robot.result(robot.send(NavigateToPose, "navigate_to_pose", pose=pose(10, 1))).result.error_code == 208
    assert robot.body.x < 5.5


def test_through_poses(robot: Robot) -> None:
    feedback, nearest = [], [math.inf]
    robot.each_step.append(lambda: nearest.append(robot.distance_to(1.5, 5)))
    handle = robot.send(
        NavigateThroughPoses, "navigate_through_poses", feedback.append, poses=[pose(1.5, 5), pose(4.5, 6)]
    )
    assert robot.result(handle).status == GoalStatus.STATUS_SUCCEEDED
    assert min(nearest) < 0.75 and robot.distance_to(4.5, 6) < 0.25
    assert {each.number_of_poses_remaining for each in feedback} == {1, 2}


def test_a_computed_path_is_followed_and_so_is_a_staircase(robot: Robot) -> None:
    planned = robot.result(robot.send(ComputePathToPose, "compute_path_to_pose", goal=pose(7.5, 2.5, 1.5))).result
    assert planned.error_code == 0 and planned.path.header.frame_id == "map" and len(planned.path.poses) > 100
    stairs = Path(poses=[pose(7.5 + 0.05 * step, 2.5 + 0.05 * (step // 3)) for step in range(60)])
    for path in [planned.path, stairs]:
        places, track = ([(each.pose.position.x, each.pose.position.y) for each in path.poses], [])
        robot.each_step[:] = [
            lambda places=places, track=track: track.append(min(robot.distance_to(*at) for at in places))
        ]
        assert robot.result(robot.send(FollowPath, "follow_path", path=path)).status == GoalStatus.STATUS_SUCCEEDED
        assert max(track) < 0.15 and robot.distance_to(*places[-1]) < 0.25
