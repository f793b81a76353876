//! BERT's forward pass, with mean pooling. Texts lie end to end in one matrix, so nothing is spent on padding.

use std::{collections::HashMap, path::Path};

use candle_core::{CpuStorage, InplaceOp1, Layout, Tensor};
use candle_nn::ops;
use serde::Deserialize;

use super::{ModelError, weights::Weights};

#[derive(Deserialize)]
struct Config {
    num_hidden_layers: usize,
    num_attention_heads: std::num::NonZeroUsize,
    max_position_embeddings: usize,
    layer_norm_eps: f32,
    hidden_act: String,
}

pub struct Bert {
    config: Config,
    weights: Weights,
    /// Without them each tensor is read, used and dropped, which for one text is faster than finding room for all.
    kept: HashMap<String, Tensor>,
}

const PARTS: [&str; 8] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
];

fn parts(layer: usize) -> [String; 8] {
    PARTS.map(|part| format!("encoder.layer.{layer}.{part}"))
}

impl Bert {
    pub fn open(config: &str, folder: &Path) -> Result<Self, ModelError> {
        let config: Config = serde_json::from_str(config).map_err(|cause| format!("config.json: {cause}"))?;
        if config.hidden_act != "gelu" {
            return Err("its activation is not gelu".into());
        }
        Ok(Self { config, weights: Weights::open(folder)?, kept: HashMap::new() })
    }

    pub fn most_tokens(&self) -> usize {
        self.config.max_position_embeddings
    }

    pub fn keep_in_memory(&mut self) -> Result<(), ModelError> {
        for part in (0..self.config.num_hidden_layers).flat_map(parts) {
            let name = format!("{part}.weight");
            self.kept.insert(name.clone(), self.tensor(&name)?);
        }
        Ok(())
    }

    fn tensor(&self, name: &str) -> Result<Tensor, ModelError> {
        self.kept.get(name).cloned().map_or_else(|| self.weights.tensor(name), Ok)
    }

    fn weight_and_bias(&self, part: &str) -> Result<(Tensor, Tensor), ModelError> {
        Ok((self.tensor(&format!("{part}.weight"))?, self.tensor(&format!("{part}.bias"))?))
    }

    fn linear(&self, part: &str, input: &Tensor) -> Result<Tensor, ModelError> {
        let (weight, bias) = self.weight_and_bias(part)?;
        Ok(input.matmul(&weight.t()?)?.broadcast_add(&bias)?)
    }

    fn norm(&self, part: &str, input: &Tensor) -> Result<Tensor, ModelError> {
        let (weight, bias) = self.weight_and_bias(part)?;
        Ok(ops::layer_norm(input, &weight, &bias, self.config.layer_norm_eps)?)
    }

    pub fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let table = |name: &str, rows: &[u32]| self.weights.rows(&format!("embeddings.{name}_embeddings.weight"), rows);
        let positions = Vec::from_iter(texts.iter().flat_map(|tokens| 0..tokens.len() as u32));
        let sum = (table("word", &texts.concat())? + table("position", &positions)?)?;
        let mut state = self.norm("embeddings.LayerNorm", &sum.broadcast_add(&table("token_type", &[0])?)?)?;
        let span =
            |end: &mut usize, tokens: &Vec<u32>| Some((std::mem::replace(end, *end + tokens.len()), tokens.len()));
        let spans = Vec::from_iter(texts.iter().scan(0, span));
        for layer in 0..self.config.num_hidden_layers {
            state = self.layer(layer, &state, &spans)?;
        }
        spans.iter().map(|(start, length)| Ok(state.narrow(0, *start, *length)?.mean(0)?.to_vec1()?)).collect()
    }

    fn layer(&self, layer: usize, state: &Tensor, spans: &[(usize, usize)]) -> Result<Tensor, ModelError> {
        let [query, key, value, mix, mix_norm, widen, narrow, out_norm] = parts(layer);
        let (heads, (tokens, width)) = (self.config.num_attention_heads.get(), state.dims2()?);
        let by_head = |all: Tensor| all.reshape((tokens, heads, width / heads))?.transpose(0, 1);
        let query = by_head((self.linear(&query, state)? / ((width / heads) as f64).sqrt())?)?;
        let (key, value) = (by_head(self.linear(&key, state)?)?, by_head(self.linear(&value, state)?)?);
        let attend = |&(start, length): &(usize, usize)| {
            let own = |all: &Tensor| all.narrow(1, start, length);
            let shares = ops::softmax_last_dim(&own(&query)?.matmul(&own(&key)?.t()?)?)?;
            shares.matmul(&own(&value)?)?.transpose(0, 1)?.reshape((length, width))
        };
        let attended = Tensor::cat(&spans.iter().map(attend).collect::<Result<Vec<_>, _>>()?, 0)?;
        let state = self.norm(&mix_norm, &(self.linear(&mix, &attended)? + state)?)?;
        let wide = self.linear(&widen, &state)?;
        wide.inplace_op1(&Gelu)?;
        self.norm(&out_norm, &(self.linear(&narrow, &wide)? + state)?)
    }
}

/// candle's own calls `erf` for one number at a time. This form is one that the compiler vectorises.
struct Gelu;

impl InplaceOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, _: &Layout) -> candle_core::Result<()> {
        // Abramowitz and Stegun 7.1.28, good to 3e-7.
        const ERF: [f32; 7] = [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
        let CpuStorage::F32(numbers) = storage else { candle_core::bail!("gelu takes 32-bit floats") };
        for number in numbers {
            let x = number.abs() * std::f32::consts::FRAC_1_SQRT_2;
            let sum = ERF.iter().fold(0.0, |sum, factor| sum * x + factor);
            let erf = 1.0 - (0..4).fold(sum, |power, _| power * power).recip();
            *number *= 0.5 + 0.5 * erf.copysign(*number);
        }
        Ok(())
    }
}
