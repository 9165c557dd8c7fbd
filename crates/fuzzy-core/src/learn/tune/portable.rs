//! A number type for the optimiser whose mathematics is libm's. With `f64` it would call the platform's `exp` and `ln`,
//! whose last bits differ between CPUs, and a search makes much of a last bit.

use core::iter::Sum;
use core::num::FpCategory;
use core::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_traits::{Float, FromPrimitive, Num, NumCast, One, ToPrimitive, Zero};
use rand::Rng;
use rand_distr::{Distribution, StandardNormal};

use crate::learn::random::share_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Portable(pub f64);

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Portable {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div, Rem rem);

/// Methods that give a number, each as a function of `f64`s.
macro_rules! functions {
    ($($method:ident($($argument:ident),*) = $function:expr;)*) => {$(
        fn $method(self $(, $argument: Self)*) -> Self {
            Self(($function)(self.0 $(, $argument.0)*))
        }
    )*};
}

/// Methods that are the same as `f64`'s on every platform.
macro_rules! exact {
    ($($constant:ident)*; $($question:ident -> $answer:ty),*) => {
        $(fn $constant() -> Self { Self(Float::$constant()) })*
        $(fn $question(self) -> $answer { Float::$question(self.0) })*
    };
}

impl Float for Portable {
    exact! {
        nan infinity neg_infinity neg_zero min_value min_positive_value max_value epsilon;
        is_nan -> bool, is_infinite -> bool, is_finite -> bool, is_normal -> bool, is_sign_positive -> bool,
        is_sign_negative -> bool, classify -> FpCategory, integer_decode -> (u64, i16, i8)
    }

    functions! {
        floor() = libm::floor; ceil() = libm::ceil; round() = libm::round; trunc() = libm::trunc;
        fract() = Float::fract; abs() = f64::abs; signum() = f64::signum; recip() = f64::recip;
        max(other) = f64::max; min(other) = f64::min; abs_sub(other) = libm::fdim; mul_add(factor, addend) = libm::fma;
        sqrt() = libm::sqrt; cbrt() = libm::cbrt; hypot(other) = libm::hypot; powf(power) = libm::pow;
        exp() = libm::exp; exp2() = libm::exp2; exp_m1() = libm::expm1;
        ln() = libm::log; log2() = libm::log2; log10() = libm::log10; ln_1p() = libm::log1p;
        log(base) = |x, base| libm::log(x) / libm::log(base);
        sin() = libm::sin; cos() = libm::cos; tan() = libm::tan;
        asin() = libm::asin; acos() = libm::acos; atan() = libm::atan; atan2(x) = libm::atan2;
        sinh() = libm::sinh; cosh() = libm::cosh; tanh() = libm::tanh;
        asinh() = libm::asinh; acosh() = libm::acosh; atanh() = libm::atanh;
    }

    fn powi(self, power: i32) -> Self {
        self.powf(Self(power.into()))
    }

    fn sin_cos(self) -> (Self, Self) {
        (self.sin(), self.cos())
    }
}

/// By Box and Muller's method.
impl Distribution<Portable> for StandardNormal {
    fn sample<R: Rng + ?Sized>(&self, random: &mut R) -> Portable {
        let [length, turn] = [(); 2].map(|()| share_of(random.next_u64()));
        Portable(libm::sqrt(-2.0 * libm::log1p(-length)) * libm::cos(core::f64::consts::TAU * turn))
    }
}

impl Neg for Portable {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sum for Portable {
    fn sum<I: Iterator<Item = Self>>(numbers: I) -> Self {
        Self(numbers.map(|number| number.0).sum())
    }
}

impl Zero for Portable {
    fn zero() -> Self {
        Self(0.0)
    }

    fn is_zero(&self) -> bool {
        self.0 == 0.0
    }
}

impl One for Portable {
    fn one() -> Self {
        Self(1.0)
    }
}

impl Num for Portable {
    type FromStrRadixErr = <f64 as Num>::FromStrRadixErr;
    fn from_str_radix(text: &str, radix: u32) -> Result<Self, Self::FromStrRadixErr> {
        Num::from_str_radix(text, radix).map(Self)
    }
}

impl NumCast for Portable {
    fn from<T: ToPrimitive>(number: T) -> Option<Self> {
        number.to_f64().map(Self)
    }
}

impl ToPrimitive for Portable {
    fn to_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }

    fn to_u64(&self) -> Option<u64> {
        self.0.to_u64()
    }

    fn to_f64(&self) -> Option<f64> {
        Some(self.0)
    }
}

impl FromPrimitive for Portable {
    fn from_i64(number: i64) -> Option<Self> {
        NumCast::from(number)
    }

    fn from_u64(number: u64) -> Option<Self> {
        NumCast::from(number)
    }

    fn from_f64(number: f64) -> Option<Self> {
        Some(Self(number))
    }
}
