//! A path of lines and arcs, before its steering transitions are added.

use smallvec::SmallVec;
use wayfold_geom::Pose;

/// In metres or radians. A smaller piece is rounding.
pub(super) const NOTHING: f64 = 1e-8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Piece {
    /// With the steering held at a notch. Notches to the left are positive, and `travel` is negative in reverse.
    Roll { notch: i32, travel: f64 },
    /// A turn on the spot.
    Spin(f64),
    /// A line at an angle to the body's heading.
    Slide { angle: f64, length: f64 },
}

impl Piece {
    pub fn line(travel: f64) -> Self {
        Self::Roll { notch: 0, travel }
    }

    pub fn notch(&self) -> i32 {
        if let Self::Roll { notch, .. } = self { *notch } else { 0 }
    }

    /// How far it goes or turns, with its sign.
    pub fn amount(&self) -> f64 {
        let (Self::Roll { travel: amount, .. } | Self::Spin(amount) | Self::Slide { length: amount, .. }) =
            self;
        *amount
    }

    pub fn with_amount(self, amount: f64) -> Self {
        match self {
            Self::Roll { notch, .. } => Self::Roll { notch, travel: amount },
            Self::Spin(_) => Self::Spin(amount),
            Self::Slide { angle, .. } => Self::Slide { angle, length: amount },
        }
    }

    pub fn scaled(self, share: f64) -> Self {
        self.with_amount(share * self.amount())
    }

    pub fn length(&self) -> f64 {
        if matches!(self, Self::Spin(_)) { 0.0 } else { self.amount().abs() }
    }

    /// Whether the reference point moves backwards, straight or aslant.
    pub fn is_reverse(&self) -> bool {
        match *self {
            Self::Roll { travel, .. } => travel < 0.0,
            Self::Spin(_) => false,
            Self::Slide { angle, .. } => angle.abs() > std::f64::consts::FRAC_PI_2 + 1e-9,
        }
    }

    /// The same piece, driven backwards from its end to its start.
    pub fn reversed(self) -> Self {
        match self {
            Self::Slide { angle, length } => {
                Self::Slide { angle: wayfold_geom::wrap(angle + std::f64::consts::PI), length }
            }
            _ => self.scaled(-1.0),
        }
    }

    /// Whether the robot can go on into `next` without a stop.
    #[inline]
    pub fn flows_into(&self, next: &Self) -> bool {
        match (*self, *next) {
            (Self::Roll { travel: a, .. }, Self::Roll { travel: b, .. }) | (Self::Spin(a), Self::Spin(b)) => {
                (a < 0.0) == (b < 0.0)
            }
            (Self::Slide { angle: a, .. }, Self::Slide { angle: b, .. }) => (a - b).abs() < 1e-10,
            _ => false,
        }
    }
}

/// Most lists of pieces are short, and very many are made.
pub(super) type Pieces = SmallVec<[Piece; 10]>;

/// Adds a piece. If it only continues the last one, and that is not among the first `fixed`, they become one.
#[inline]
pub(super) fn push(pieces: &mut Pieces, fixed: usize, piece: Piece) {
    match pieces[fixed..].last_mut() {
        _ if piece.amount().abs() < NOTHING => {}
        Some(last) if last.notch() == piece.notch() && last.flows_into(&piece) => {
            *last = last.with_amount(last.amount() + piece.amount());
        }
        _ => pieces.push(piece),
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub start: Pose,
    pub pieces: Pieces,
    /// The poses before these pieces may not move: via points, and the ends of a straight departure or approach.
    pub pins: SmallVec<[usize; 2]>,
}

impl Path {
    pub fn new(start: Pose) -> Self {
        Self { start, ..Self::default() }
    }

    pub fn push(&mut self, piece: Piece) {
        let fixed = self.pinned();
        push(&mut self.pieces, fixed, piece);
    }

    pub fn pin(&mut self) {
        self.pins.push(self.pieces.len());
    }

    /// How many pieces come before the last pin.
    pub fn pinned(&self) -> usize {
        self.pins.last().copied().unwrap_or(0)
    }
}
