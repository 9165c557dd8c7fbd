//! What the properties of an indoor plan's features say: each one's role and levels.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use wayfold_map::{Obstacle, Polygon};

use crate::error::{ParseError, quoted};
use crate::{Indoor, Role};

pub(in crate::read) type Properties = Map<String, Value>;

/// The keys whose values may name a role, the most telling first. They are those of OpenStreetMap's indoor tagging, of
/// IMDF, and of plans that are drawn by hand.
const KEYS: [&str; 7] = ["room", "category", "indoor", "feature_type", "type", "class", "kind"];

const WORDS: [(Role, &str); 5] = [
    (Role::Obstacle, "stairs steps escalator opentobelow shaft column fixture furniture"),
    (Role::Door, "door doorway opening entrance"),
    (Role::Wall, "wall"),
    (Role::Floor, "floor area corridor hallway walkway lobby unenclosedarea building_outline"),
    (Role::Room, "room unit"),
];

/// IMDF's types that name or group other features, whatever their category.
const ABSTRACT: &str =
    "address amenity anchor building footprint geofence occupant relationship section venue";

/// The keys and values of an outline round a whole place.
const OUTLINES: [(&str, &str); 7] = [
    ("indoor", "level"),
    ("feature_type", "level"),
    ("building", "*"),
    ("building:part", "*"),
    ("landuse", "*"),
    ("shop", "mall"),
    ("amenity", "hospital university college school"),
];

/// Of a range such as `0-3`.
const MOST_LEVELS: i32 = 500;

pub(super) fn text(properties: &Properties, key: &str) -> Option<String> {
    // Overpass puts OpenStreetMap's tags one level down.
    let mut members =
        properties.iter().chain(properties.get("tags").and_then(Value::as_object).into_iter().flatten());
    match members.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?.1 {
        Value::Null => None,
        Value::Array(items) => Some(Vec::from_iter(items.iter().map(plain)).join(";")),
        other => Some(plain(other)),
    }
    .filter(|text| !text.is_empty())
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        other => other.as_f64().map_or(other.to_string(), |number| number.to_string()),
    }
}

/// Lists such as `0;1` and ranges such as `-1-3` are spelt out.
pub(super) fn levels_of(properties: &Properties) -> Vec<String> {
    let spelt_out = |level: &str| {
        let range = level.match_indices('-').find_map(|(at, _)| {
            let [low, high] =
                [&level[..at], &level[at + 1..]].map(|it| it.trim().parse::<i16>().ok().map(i32::from));
            low.zip(high).filter(|(low, high)| (0..MOST_LEVELS).contains(&(high - low)))
        });
        range.map_or(vec![level.trim().to_owned()], |(low, high)| {
            (low..=high).map(|it| it.to_string()).collect()
        })
    };
    let lists = ["level", "level_id", "repeat_on"].into_iter().filter_map(|key| text(properties, key));
    lists.flat_map(|list| list.split([';', ',']).flat_map(spelt_out).collect::<Vec<_>>()).collect()
}

pub(super) fn check_level(chosen: Option<&String>, levels: &BTreeSet<String>) -> Result<(), ParseError> {
    let names = levels.iter().take(20).map(|level| quoted(level)).collect::<Vec<_>>().join(", ");
    match chosen {
        None if levels.len() > 1 => {
            Err(ParseError::new(format!("it has several levels, so choose one: {names}")))
        }
        Some(_) if levels.is_empty() => {
            Err(ParseError::new("a level was chosen, but no feature has a `level`"))
        }
        Some(level) if !levels.contains(level) => {
            Err(ParseError::new(format!("it has no level {}, but {names}", quoted(level))))
        }
        _ => Ok(()),
    }
}

/// What is not known is an obstacle.
pub(super) fn role(properties: &Properties, shape: &Obstacle, indoor: &Indoor) -> Role {
    let is = |key: &str, word: &str| {
        text(properties, key).is_some_and(|it| word == "*" || it.eq_ignore_ascii_case(word))
    };
    let is_set = |key: &str| is(key, "*") && !is(key, "no") && !is(key, "false");
    let is_among = |key: &str, words: &str| is_set(key) && words.split(' ').any(|word| is(key, word));
    let named = |key: &&str| WORDS.iter().find(|it| is_among(key, it.1)).map(|it| it.0);
    // OpenStreetMap draws the middle of a way as a line, and may mark a shop by a point.
    let is_mark = match shape {
        Obstacle::Polygon(_) => false,
        Obstacle::Line(line) if line.len() > 1 => is_set("highway") && as_area(shape).is_none(),
        _ => is_set("shop") || is_set("office"),
    };
    let by_rule = indoor.rules.iter().find(|rule| is(&rule.key, &rule.value)).map(|rule| rule.role);
    by_rule
        .or(is_among("feature_type", ABSTRACT).then_some(Role::Ignored))
        .or((is_set("stairs") || is("highway", "steps")).then_some(Role::Obstacle))
        .or_else(|| KEYS.iter().find_map(named))
        .or((is_set("door") || is_set("entrance")).then_some(Role::Door))
        .or((is_mark || OUTLINES.iter().any(|it| is_among(it.0, it.1))).then_some(Role::Ignored))
        .unwrap_or(Role::Obstacle)
}

/// Labels and other marks enclose nothing.
pub(in crate::read) fn as_area(shape: &Obstacle) -> Option<Polygon> {
    match shape {
        Obstacle::Polygon(polygon) => Some(polygon.clone()),
        Obstacle::Line(ring) if ring.len() > 3 && ring.first() == ring.last() => {
            Some(Polygon::new(ring.clone()))
        }
        _ => None,
    }
}
