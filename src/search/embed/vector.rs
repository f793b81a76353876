//! Quantises embedding vectors to one byte for each dimension, and compares them.

/// A vector in its stored form: a little-endian `f32` scale, then one signed byte for each dimension. The bytes times
/// the scale have length one.
#[derive(Clone)]
pub struct Vector(Vec<u8>);

impl Vector {
    pub fn new(numbers: &[f32]) -> Self {
        let largest = numbers.iter().fold(f32::MIN_POSITIVE, |largest, number| largest.max(number.abs()));
        let quantised = numbers.iter().map(|number| (number / largest * 127.0).round() as i8);
        let length = quantised.clone().map(|component| f32::from(component).powi(2)).sum::<f32>().sqrt().max(1.0);
        Self(length.recip().to_le_bytes().into_iter().chain(quantised.map(i8::cast_unsigned)).collect())
    }

    pub fn from_stored(bytes: Vec<u8>) -> Self {
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// Returns the cosine similarity with a stored vector, or `None` if that has a different number of dimensions.
    pub fn cosine(&self, stored: &[u8]) -> Option<f32> {
        let (own_scale, own) = self.0.split_first_chunk()?;
        let (other_scale, other) = stored.split_first_chunk()?;
        let products = own.iter().zip(other).map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()));
        let dot = products.fold(0, i32::wrapping_add) as f32;
        (own.len() == other.len()).then_some(dot * f32::from_le_bytes(*own_scale) * f32::from_le_bytes(*other_scale))
    }
}
