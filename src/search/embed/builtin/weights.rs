//! Reads tensors from `model.safetensors` on demand. A query needs only a few rows of the largest tensor.

use std::{fs::File, io, os::unix::fs::FileExt, path::Path};

use safetensors::{Dtype, tensor::Metadata};
use sha2::{Digest, Sha256};

use super::ModelError;
use crate::sys::words;

const WEIGHTS_FILE: &str = "model.safetensors";
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub struct Weights {
    file: File,
    header: Metadata,
    data_start: u64,
}

/// Identifies the weights by hashing sixteen samples, because hashing the whole file would take longer than a search.
pub fn fingerprint(folder: &Path) -> io::Result<String> {
    let file = File::open(folder.join(WEIGHTS_FILE))?;
    let mut hash = Sha256::new();
    let mut sample = [0; 1024];
    let size = file.metadata()?.len();
    for sample_index in 0..16 {
        let length = file.read_at(&mut sample, size / 16 * sample_index)?;
        hash.update(&sample[..length]);
    }
    Ok(words::hex(&hash.finalize()[..6]))
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self, ModelError> {
        // The file holds the header's length in eight bytes, then the header as JSON, and then the data.
        let file = File::open(folder.join(WEIGHTS_FILE))?;
        let mut length_bytes = [0; 8];
        file.read_exact_at(&mut length_bytes, 0)?;
        let header_length = u64::from_le_bytes(length_bytes);
        if header_length > MAX_HEADER_BYTES {
            return Err("its weights are not in the safetensors format".into());
        }

        let mut header_json = vec![0; header_length as usize];
        file.read_exact_at(&mut header_json, 8)?;
        let header: Metadata = serde_json::from_slice(&header_json)?;
        let data_start = 8 + header_length;
        if file.metadata()?.len().checked_sub(data_start) != Some(header.data_len() as u64) {
            return Err(format!("{WEIGHTS_FILE} is not whole").into());
        }
        Ok(Self { file, header, data_start })
    }

    /// Returns a tensor's shape and its offset in the file.
    fn find(&self, name: &str) -> Result<(&[usize], u64), ModelError> {
        let found = self.header.info(name).filter(|info| info.dtype == Dtype::F32 && !info.shape.contains(&0));
        let found = found.ok_or_else(|| format!("it has no {name} of 32-bit floats"))?;
        Ok((&found.shape, self.data_start + found.data_offsets.0 as u64))
    }

    /// Returns the number of rows and columns of a two-dimensional tensor.
    pub fn shape(&self, name: &str) -> Result<[usize; 2], ModelError> {
        Ok(self.find(name)?.0.try_into().map_err(|_| format!("{name} is no table"))?)
    }

    /// Reads a whole tensor, which must have `count` numbers.
    pub fn numbers(&self, name: &str, count: usize) -> Result<Vec<f32>, ModelError> {
        let (shape, start) = self.find(name)?;
        if shape.iter().product::<usize>() != count {
            return Err(format!("{name} has the wrong size").into());
        }
        let mut numbers = vec![0_f32; count];
        self.file.read_exact_at(bytemuck::cast_slice_mut(&mut numbers), start)?;
        Ok(numbers)
    }

    /// Reads only the given rows of a two-dimensional tensor.
    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Vec<f32>, ModelError> {
        let ([height, width], (_, start)) = (self.shape(name)?, self.find(name)?);
        if rows.iter().any(|row| *row as usize >= height) {
            return Err(format!("{name} has too few rows").into());
        }
        let mut numbers = vec![0_f32; rows.len() * width];
        for (row, numbers) in rows.iter().zip(numbers.chunks_mut(width)) {
            let offset = u64::from(*row) * size_of_val(numbers) as u64;
            self.file.read_exact_at(bytemuck::cast_slice_mut(numbers), start + offset)?;
        }
        Ok(numbers)
    }
}
