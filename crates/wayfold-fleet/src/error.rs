//! Why there is no layout.

use crate::brief::Brief;

/// Why there is no layout.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// There are this many vehicle types.
    #[error("there are {0} vehicle types and load states; there must be from 1 to {most}", most = Brief::MOST_VEHICLES)]
    VehicleCount(usize),
    /// There are this many stations.
    #[error("there must be from 2 to {most} stations, not {0}", most = Brief::MOST_STATIONS)]
    StationCount(usize),
    /// The station of this name is not on the map, or one of its numbers is not finite.
    #[error("the station {0:?} is outside the map")]
    OutsideMap(String),
    /// A vehicle tows, and can reverse or turn on the spot.
    #[error(transparent)]
    Trailers(#[from] HasTrailers),
    /// The brief is sound, but these stations cannot be joined.
    #[error("{} stations cannot be joined", .0.len())]
    Unjoined(Vec<Unjoined>),
}

/// Trailers are proved clear only behind a car that goes forwards. In reverse, their path depends on all the lanes before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("on a layout, a vehicle with trailers must be a car with `reverse = false`")]
pub struct HasTrailers;

/// A station that a vehicle cannot serve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unjoined {
    /// Its place in the brief.
    pub station: usize,
    /// The vehicle's place in the brief.
    pub vehicle: usize,
    /// Why.
    pub cause: Cause,
}

/// Why a station cannot be joined. Other stations are named by their places in the brief.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// The body does not fit at the station with its margin.
    Blocked,
    /// The straight approach of this many metres is blocked or not allowed.
    Approach(f64),
    /// So is the straight departure.
    Departure(f64),
    /// No way was found from this other station.
    NoWayFrom(usize),
    /// No way was found to this other station.
    NoWayTo(usize),
}
