//! Money, in whole billionths of a dollar, so that sums are exact.

use std::{fmt, iter::Sum, ops::Add};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A figure from a provider is cut to this, so that no sum overflows.
const MOST_DOLLARS: f64 = 1e6;

/// US dollars.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(inline)]
pub struct Usd(#[schemars(with = "f64")] pub(super) i64);

impl Usd {
    pub fn from_dollars(dollars: f64) -> Self {
        Self((dollars.clamp(0.0, MOST_DOLLARS) * 1e9).round() as i64)
    }

    /// Never below nothing.
    pub fn less(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / 1e9
    }
}

impl Add for Usd {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self(self.0.saturating_add(more.0))
    }
}

impl Sum for Usd {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self(0), Add::add)
    }
}

impl Serialize for Usd {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(self.dollars())
    }
}

impl<'de> Deserialize<'de> for Usd {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        f64::deserialize(from).map(Self::from_dollars)
    }
}

impl fmt::Display for Usd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = match self.0 {
            1..100_000 => 6,
            100_000..100_000_000 => 4,
            _ => 2,
        };
        write!(f, "${:.decimals$}", self.dollars())
    }
}
