//! An amount of money, stored in whole billionths of a dollar so that sums are exact.

use std::{fmt, iter::Sum, ops::Add};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The largest amount accepted from outside. Clamping to it stops an absurd figure from overflowing a sum.
const MAX_DOLLARS: f64 = 1e6;

/// US dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(inline)]
pub struct Usd(#[schemars(with = "f64")] pub(super) i64);

impl Usd {
    /// Converts from dollars, clamping the amount to between zero and a million.
    pub fn from_dollars(dollars: f64) -> Self {
        Self((dollars.clamp(0.0, MAX_DOLLARS) * 1e9).round() as i64)
    }

    /// Subtracts `other`, stopping at zero.
    pub fn saturating_sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl Add for Usd {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sum for Usd {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self(0), Add::add)
    }
}

impl Serialize for Usd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.dollars())
    }
}

impl<'de> Deserialize<'de> for Usd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self::from_dollars)
    }
}

impl fmt::Display for Usd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Amounts under $0.10 get four decimals, and those under $0.0001 get six.
        let decimals = match self.0 {
            1..100_000 => 6,
            100_000..100_000_000 => 4,
            _ => 2,
        };
        write!(f, "${:.decimals$}", self.dollars())
    }
}
