"""Maps from arrays and shapes, and changes to them. Shapely judges the routes."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from shapely.geometry import shape
from wayfold import Map, Navigator, NoRoute, Planner, Robot


def test_an_array_is_placed_by_row_and_column_whatever_its_memory_layout() -> None:
    blocked = np.zeros((10, 20), bool)
    blocked[:8, 10] = True
    for same in [
        blocked,
        np.asfortranarray(blocked),
        blocked.astype(">f4"),
        blocked.tolist(),
        np.repeat(blocked, 2, 1)[:, ::2],
    ]:
        site = Map.from_array(same, resolution=0.5, origin=(100, 200))
        assert site.bounds == (100, 200, 110, 205)
        assert Planner(site, 0).plan((101, 201), (109.5, 201)).length == pytest.approx(10.5, abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_routes_among_shapely_polygons_keep_their_radius(seed: int) -> None:
    random = np.random.default_rng(seed)
    shapes = [
        shapely.MultiPoint(at + random.uniform(-2, 2, (5, 2))).convex_hull for at in random.uniform(3, 37, (30, 2))
    ]
    floor = shapely.box(0, 0, 40, 40)
    routes = Planner(Map.from_shapes(shapes, boundary=floor), 0.3).plan_many(*random.uniform(0, 40, (2, 50, 2)))
    assert routes.found.sum() > 10
    for route in filter(None, routes):
        line = shape(route)
        assert line.distance(shapely.union_all([*shapes, floor.exterior])) > 0.298
        assert line.length == pytest.approx(route.length, abs=0.01)


def test_every_way_of_giving_a_shape_is_the_same() -> None:
    box = shapely.box(3, -3, 5, 3)
    feature = {"type": "Feature", "geometry": box.__geo_interface__, "properties": {"height": math.nan}}
    corners = np.array(box.exterior.coords)[:-1]
    for same in [
        box,
        [box],
        corners,
        [corners.tolist()],
        shapely.MultiPolygon([box]),
        {"type": "FeatureCollection", "features": [feature]},
    ]:
        assert Planner(Map.from_shapes(same), 0).plan((0, 0), (8, 0)).length == pytest.approx(
            2 + 2 * math.sqrt(18), abs=1e-4
        )


def test_a_map_in_degrees_has_places_in_degrees_and_sizes_in_metres() -> None:
    site = Map.from_shapes(shapely.box(10, 50, 10.0001, 50.0001), unit="degrees")
    planner, ends = Planner(site, 0.5), [(10.001, 50.0), (10.001, 50.001)]
    route = planner.plan(*ends)
    assert route.length == pytest.approx(111.23, abs=0.01)
    assert route.points[[0, -1]] == pytest.approx(np.array(ends), abs=1e-8)
    site.add((10.001, 50.0005), radius=10)
    assert planner.plan(*ends).length > 113


def test_a_prepared_planner_follows_each_change(doors: Map) -> None:
    planner, ends = Planner(doors, 0.5).prepare(), [(5, 6), (15, 6)]
    first = planner.plan(*ends)
    pallet = doors.add(shapely.box(9, 5, 11, 7))
    assert planner.plan(*ends).length > 12
    with pytest.raises(ValueError, match="radius"):
        doors.replace(pallet, (10, 10), radius=-1)
    other = doors.add((10, 10), radius=0.5)
    with pytest.raises(NoRoute):
        planner.plan(*ends)
    doors.replace(pallet, (2, 2), radius=0.5)
    assert planner.plan(*ends).length == first.length == pytest.approx(10)
    doors.remove(other)
    with pytest.raises(KeyError):
        doors.remove(other)


def test_a_patch_overwrites_cells() -> None:
    site = Map.from_array(np.zeros((10, 10), bool))
    site.patch(2, 5, np.ones((1, 3), bool))
    assert site.clearance([(6.5, 2.5), (6.5, 4)]).tolist() == [-0.5, 1]


def test_zones_bind_a_robot(doors: Map, rover: Robot) -> None:
    planner = Planner(doors, robot=rover)
    doors.limit_speed(shapely.box(8, 0, 12, 12), 0.2)
    doors.make_one_way(shapely.box(9, 0, 11, 8), math.pi)
    rows = planner.plan((5, 6), (15, 6)).trajectory()
    inside = abs(rows["x"] - 10) < 0.5
    assert rows["speed"][inside].max() < 0.2001 < rows["speed"].max()
    assert rows["y"][inside].min() > 9


def test_a_frames_crs_gives_the_unit_and_shapely_gives_places(rover: Robot) -> None:
    post = shapely.box(10, 50, 10.0001, 50.0001).exterior
    frame = SimpleNamespace(
        __geo_interface__=post.__geo_interface__, crs=SimpleNamespace(to_string=lambda: "EPSG:4326")
    )
    site = Map.from_shapes(frame)
    assert Planner(site, 0.5).plan(shapely.Point(10.001, 50), (10.001, 50.001)).length == pytest.approx(
        111.23, abs=0.01
    )
    with pytest.raises(ValueError, match="metres"):
        Navigator(rover, map=site, sensor={"kind": "lidar", "beams": 360, "field_deg": 360, "range": 8})
