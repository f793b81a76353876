//! Reads tensors from `model.safetensors` as they are needed. A query needs only a few rows of the largest.

use std::{fs::File, io, os::unix::fs::FileExt, path::Path};

use candle_core::{Device, Tensor};
use safetensors::{Dtype, tensor::Metadata};
use sha2::{Digest, Sha256};

use super::ModelError;
use crate::sys::words;

const FILE: &str = "model.safetensors";
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub struct Weights {
    file: File,
    header: Metadata,
    data_start: u64,
}

/// Of sixteen samples, as all of it would take longer than a search.
pub fn fingerprint(folder: &Path) -> io::Result<String> {
    let (file, mut hash, mut sample) = (File::open(folder.join(FILE))?, Sha256::new(), [0; 1024]);
    let size = file.metadata()?.len();
    for at in 0..16 {
        let length = file.read_at(&mut sample, size / 16 * at)?;
        hash.update(&sample[..length]);
    }
    Ok(words::hex(&hash.finalize()[..6]))
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self, ModelError> {
        let (file, mut length) = (File::open(folder.join(FILE))?, [0; 8]);
        file.read_exact_at(&mut length, 0)?;
        let length = Some(u64::from_le_bytes(length)).filter(|length| *length <= MAX_HEADER_BYTES);
        let mut header = vec![0; length.ok_or("its weights are not in the safetensors format")? as usize];
        file.read_exact_at(&mut header, 8)?;
        let (data_start, header): (_, Metadata) = (8 + header.len() as u64, serde_json::from_slice(&header)?);
        if file.metadata()?.len().checked_sub(data_start) != Some(header.data_len() as u64) {
            return Err(format!("{FILE} is not whole").into());
        }
        Ok(Self { file, header, data_start })
    }

    /// Its shape, and where it starts.
    fn find(&self, name: &str) -> Result<(&[usize], u64), ModelError> {
        let found = self.header.info(name).filter(|it| it.dtype == Dtype::F32 && !it.shape.contains(&0));
        let found = found.ok_or_else(|| format!("it has no {name} of 32-bit floats"))?;
        Ok((&found.shape, self.data_start + found.data_offsets.0 as u64))
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor, ModelError> {
        let (shape, start) = self.find(name)?;
        let mut numbers = vec![0_f32; shape.iter().product()];
        self.file.read_exact_at(bytemuck::cast_slice_mut(&mut numbers), start)?;
        Ok(Tensor::from_vec(numbers, shape, &Device::Cpu)?)
    }

    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Tensor, ModelError> {
        let (&[height, width], start) = self.find(name)? else { return Err(format!("{name} is no table").into()) };
        if rows.iter().any(|row| *row as usize >= height) {
            return Err(format!("{name} has too few rows").into());
        }
        let mut numbers = vec![0_f32; rows.len() * width];
        for (row, numbers) in rows.iter().zip(numbers.chunks_mut(width)) {
            let offset = u64::from(*row) * size_of_val(numbers) as u64;
            self.file.read_exact_at(bytemuck::cast_slice_mut(numbers), start + offset)?;
        }
        Ok(Tensor::from_vec(numbers, (rows.len(), width), &Device::Cpu)?)
    }
}
