"""Turns what users pass into what the native part takes. It is imported on first use, so the command needs no NumPy."""

import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import Routes
from ._errors import Gap, InputError, NoRoute

DEEPEST = 32


def _array(name: str, value: Any) -> NDArray[Any]:
    if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
        raise InputError(f"{name} has masked values; fill them first")
    if hasattr(value, "__geo_interface__") and value.__geo_interface__["type"] in ("Point", "LineString"):
        value = np.asarray(value.__geo_interface__["coordinates"])[..., :2]
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, but is a {type(value).__name__} of dtype {array.dtype}")
    return array


def numbers(name: str, value: Any, dimensions: int, widths: Sequence[int], must_be_finite: bool) -> NDArray[np.float64]:
    array = _array(name, value)
    if array.shape == (0,) and dimensions == 2 and widths:
        array = array.reshape(0, widths[0])
    if array.ndim != dimensions or (widths and array.shape[-1] not in widths):
        shapes = " or ".join(f"(N, {it})" if dimensions == 2 else f"({it},)" for it in widths or "M")
        raise InputError(f"{name} must have the shape {shapes}, but has {array.shape}")
    if must_be_finite and not np.isfinite(array).all():
        index = np.argwhere(~np.isfinite(array))[0].tolist()
        raise InputError(f"{name}{index} is {array[tuple(index)]}; it must be finite")
    return np.require(array, np.float64, ["C", "A", "E"])


def as_rows(value: Any) -> NDArray[Any]:
    """A vector is a column."""
    array = _array("targets", value)
    return array[:, None] if array.ndim == 1 else array


def paired(starts: Any, goals: Any) -> tuple[Any, ...]:
    ends = [_array("starts", starts), _array("goals", goals)]
    counts = {len(end) for end in ends if end.ndim != 1 or end.size == 0} if all(end.ndim for end in ends) else set()
    if len(counts) > 1:
        raise InputError(f"there are {len(ends[0])} starts and {len(ends[1])} goals")
    count = max(counts, default=1)
    return tuple(np.tile(end, (count, 1)) if end.ndim == 1 and end.size else end for end in ends)


def by_name(rows: Any, names: Sequence[str]) -> Any:
    """The named columns of a dict, a DataFrame or a structured array. Anything else stays as it is."""
    has = rows.keys() if hasattr(rows, "keys") else getattr(getattr(rows, "dtype", None), "names", None)
    if has is None:
        return rows
    if missing := [name for name in names if name not in has]:
        raise InputError(f"there is no value for {missing[0]}; the inputs are {', '.join(names)}")
    return np.column_stack(np.broadcast_arrays(*(_array(name, rows[name]) for name in names)))


def with_target(inputs: Any, target: Any) -> tuple[list[str], NDArray[Any]]:
    """The names and the rows of a table whose last column is the target."""
    names = list(inputs.keys()) if hasattr(inputs, "keys") else None
    name = target if isinstance(target, str) else str(getattr(target, "name", None) or "y")
    if isinstance(target, str):
        if names is None or target not in names:
            raise InputError(f"the inputs have no column {target}; give its values, or a dict or DataFrame with it")
        names.remove(target)
        target = inputs[name]
    columns = list(as_rows(inputs).T) if names is None else [_array(str(key), inputs[key]) for key in names]
    columns.append(_array("target", target))
    labels = [*(map(str, names) if names else (f"x{number}" for number in range(len(columns) - 1))), name]
    for label, column in zip(labels, columns, strict=True):
        if column.shape != (columns[-1].size,):
            raise InputError(
                f"{label} has the shape {column.shape}, but must be a column of {columns[-1].size} numbers"
            )
    if name in labels[:-1]:
        raise InputError(f"{name} is both an input and the target")
    return labels, np.column_stack(columns)


def cells(blocked: Any) -> NDArray[np.uint8]:
    array = _array("blocked", blocked)
    if array.ndim != 2 or array.size == 0:
        raise InputError(f"blocked must have rows and columns, but has the shape {array.shape}")
    # Other values mean opposite things in an image, an occupancy grid and a table of costs.
    if array.dtype != bool and (others := array[(array != 0) & (array != 1)]).size:
        raise InputError(f"blocked holds {others[0]}; give booleans, as in `grid != 0` or `image < 250`")
    return np.ascontiguousarray(array, bool).view(np.uint8)


def as_json(keys: Mapping[str, Any]) -> str:
    return json.dumps(_plain(keys, "", 0))


def _plain(value: Any, name: str, depth: int) -> Any:
    if depth > DEEPEST:
        raise InputError(f"{name} is nested over {DEEPEST} deep")
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(f"{name} holds {value}; it must be finite")
    if isinstance(value, Mapping):
        return {key: _plain(it, key, depth + 1) for key, it in value.items() if it is not None}
    if isinstance(value, list | tuple):
        return [_plain(it, name, depth + 1) for it in value]
    if isinstance(value, str | int | float | os.PathLike):
        return os.fspath(value) if isinstance(value, os.PathLike) else value
    raise TypeError(f"{name} cannot hold a {type(value).__name__}")


def as_geojson(name: str, shapes: Any) -> str:
    geometry = _geometry(name, shapes, 0)
    if crs := getattr(shapes, "crs", None):
        geometry = {**geometry, "crs": {"type": "name", "properties": {"name": crs.to_string()}}}
    try:
        return json.dumps(geometry, allow_nan=False, default=lambda it: _array(name, it).tolist())
    except ValueError as error:
        raise InputError(f"{name} must hold only finite coordinates") from error


def has_crs(shapes: Any) -> bool:
    return bool(shapes.get("crs") if isinstance(shapes, Mapping) else getattr(shapes, "crs", None))


def _geometry(name: str, shape: Any, depth: int) -> Any:
    shape = getattr(shape, "__geo_interface__", shape)
    if isinstance(shape, Mapping):
        return _without_properties(shape)
    if isinstance(shape, str | bytes) or not isinstance(shape, Iterable) or depth > DEEPEST:
        raise TypeError(f"{name} must be a shape, rows of a polygon's corners, or a list of those")
    parts = list(shape)
    if parts and isinstance(parts[0], Sequence | np.ndarray) and len(parts[0]) and np.isscalar(parts[0][0]):
        ring = numbers(name, parts, 2, [2], True).tolist()
        return {"type": "Polygon", "coordinates": [ring + ring[:1]]}
    return {"type": "GeometryCollection", "geometries": [_geometry(name, part, depth + 1) for part in parts]}


def _without_properties(shape: Mapping[str, Any]) -> Any:
    """A feature's properties may hold dates or NaN, which JSON cannot. Shapely's rings are not GeoJSON either."""
    if shape.get("type") == "FeatureCollection":
        parts = [_without_properties(feature) for feature in shape["features"]]
        return {"type": "GeometryCollection", "geometries": parts} | {key: shape[key] for key in {"crs"} & set(shape)}
    if shape.get("type") == "Feature":
        return _without_properties(shape["geometry"] or {"type": "GeometryCollection", "geometries": []})
    return {**shape, "type": "LineString"} if shape.get("type") == "LinearRing" else shape


def as_csv(route: Any, times: Any, speeds: Any) -> str:
    poses = numbers("route", route, 2, [2, 3], True)
    columns = dict(zip(("x", "y", "heading"), poses.T, strict=False))
    for name, values in [("time", times), ("speed", speeds)]:
        if values is not None:
            columns[name] = numbers(name + "s", values, 1, [len(poses)], True)
    rows = np.column_stack(list(columns.values())).tolist()
    return "\n".join(",".join(map(str, row)) for row in [columns, *rows])


def no_route(answer: dict[str, Any], picture: Routes) -> NoRoute:
    error = NoRoute(answer["reason"])
    error.status, error.stop, error.picture = answer["status"], answer["stop"], picture
    if gap := answer.get("gap"):
        error.gap = Gap(tuple(gap["at"]), gap["width"], gap["largest_radius"])
    if blocked := answer.get("blocked"):
        error.overlap = blocked["overlap"]
        error.nearest_free = blocked["nearest_free"] and tuple(blocked["nearest_free"])
    return error
