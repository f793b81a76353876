//! A direction, stored in one byte for each dimension.

/// A scale as a little-endian `f32`, and then the signed bytes that it brings to length one.
#[derive(Clone)]
pub struct Vector(Vec<u8>);

impl Vector {
    pub fn new(numbers: &[f32]) -> Self {
        let largest = numbers.iter().fold(f32::MIN_POSITIVE, |largest, number| largest.max(number.abs()));
        let steps = numbers.iter().map(|number| (number / largest * 127.0).round() as i8);
        let length = steps.clone().map(|step| f32::from(step).powi(2)).sum::<f32>().sqrt().max(1.0);
        Self(length.recip().to_le_bytes().into_iter().chain(steps.map(i8::cast_unsigned)).collect())
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// With a stored one, or `None` if that has other dimensions.
    pub fn cosine(&self, stored: &[u8]) -> Option<f32> {
        let ((own_scale, own), (scale, other)) = (self.0.split_first_chunk()?, stored.split_first_chunk()?);
        let products = own.iter().zip(other).map(|(a, b)| i32::from(a.cast_signed()) * i32::from(b.cast_signed()));
        let dot = products.fold(0, i32::wrapping_add) as f32;
        (own.len() == other.len()).then_some(dot * f32::from_le_bytes(*own_scale) * f32::from_le_bytes(*scale))
    }
}
