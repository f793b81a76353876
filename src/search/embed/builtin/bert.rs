//! Runs BERT's forward pass, with mean pooling. Texts are concatenated in one matrix, so no work goes into padding.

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
    /// The cached layer weights. An uncached tensor is read, used and dropped, which for a single text is faster than
    /// allocating memory for all of them.
    cache: HashMap<String, Tensor>,
}

/// The names of the sublayers of each encoder layer, as the weights file has them.
const SUBLAYERS: [&str; 8] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
];

fn sublayers(layer: usize) -> [String; 8] {
    SUBLAYERS.map(|sublayer| format!("encoder.layer.{layer}.{sublayer}"))
}

impl Bert {
    pub fn open(config: &str, folder: &Path) -> Result<Self, ModelError> {
        let config: Config = serde_json::from_str(config).map_err(|cause| format!("config.json: {cause}"))?;
        if config.hidden_act != "gelu" {
            return Err("its activation is not gelu".into());
        }
        Ok(Self { config, weights: Weights::open(folder)?, cache: HashMap::new() })
    }

    pub fn max_tokens(&self) -> usize {
        self.config.max_position_embeddings
    }

    pub fn cache_weights(&mut self) -> Result<(), ModelError> {
        for sublayer in (0..self.config.num_hidden_layers).flat_map(sublayers) {
            let name = format!("{sublayer}.weight");
            self.cache.insert(name.clone(), self.tensor(&name)?);
        }
        Ok(())
    }

    fn tensor(&self, name: &str) -> Result<Tensor, ModelError> {
        self.cache.get(name).cloned().map_or_else(|| self.weights.tensor(name), Ok)
    }

    fn weight_and_bias(&self, sublayer: &str) -> Result<(Tensor, Tensor), ModelError> {
        Ok((self.tensor(&format!("{sublayer}.weight"))?, self.tensor(&format!("{sublayer}.bias"))?))
    }

    fn linear(&self, sublayer: &str, input: &Tensor) -> Result<Tensor, ModelError> {
        let (weight, bias) = self.weight_and_bias(sublayer)?;
        Ok(input.matmul(&weight.t()?)?.broadcast_add(&bias)?)
    }

    fn norm(&self, sublayer: &str, input: &Tensor) -> Result<Tensor, ModelError> {
        let (weight, bias) = self.weight_and_bias(sublayer)?;
        Ok(ops::layer_norm(input, &weight, &bias, self.config.layer_norm_eps)?)
    }

    /// Returns one vector for each text, given as token ids.
    pub fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let table = |name: &str, rows: &[u32]| self.weights.rows(&format!("embeddings.{name}_embeddings.weight"), rows);
        let positions: Vec<u32> = texts.iter().flat_map(|tokens| 0..tokens.len() as u32).collect();
        let sum = (table("word", &texts.concat())? + table("position", &positions)?)?;
        let mut state = self.norm("embeddings.LayerNorm", &sum.broadcast_add(&table("token_type", &[0])?)?)?;

        // Each span is the first row and the row count of one text.
        let mut spans = Vec::with_capacity(texts.len());
        let mut start = 0;
        for tokens in texts {
            spans.push((start, tokens.len()));
            start += tokens.len();
        }

        for layer in 0..self.config.num_hidden_layers {
            state = self.layer(layer, &state, &spans)?;
        }
        spans.iter().map(|(start, length)| Ok(state.narrow(0, *start, *length)?.mean(0)?.to_vec1()?)).collect()
    }

    fn layer(&self, layer: usize, state: &Tensor, spans: &[(usize, usize)]) -> Result<Tensor, ModelError> {
        let [query, key, value, attention_output, attention_norm, intermediate, output, output_norm] = sublayers(layer);
        let heads = self.config.num_attention_heads.get();
        let (tokens, width) = state.dims2()?;
        let by_head = |all: Tensor| all.reshape((tokens, heads, width / heads))?.transpose(0, 1);
        let query = by_head((self.linear(&query, state)? / ((width / heads) as f64).sqrt())?)?;
        let key = by_head(self.linear(&key, state)?)?;
        let value = by_head(self.linear(&value, state)?)?;

        // A token attends only to the tokens of its own text.
        let attend = |&(start, length): &(usize, usize)| {
            let of_text = |all: &Tensor| all.narrow(1, start, length);
            let attention = ops::softmax_last_dim(&of_text(&query)?.matmul(&of_text(&key)?.t()?)?)?;
            attention.matmul(&of_text(&value)?)?.transpose(0, 1)?.reshape((length, width))
        };
        let attended = Tensor::cat(&spans.iter().map(attend).collect::<Result<Vec<_>, _>>()?, 0)?;
        let state = self.norm(&attention_norm, &(self.linear(&attention_output, &attended)? + state)?)?;

        let hidden = self.linear(&intermediate, &state)?;
        hidden.inplace_op1(&Gelu)?;
        self.norm(&output_norm, &(self.linear(&output, &hidden)? + state)?)
    }
}

/// The GELU activation, in a form that the compiler vectorises. candle's own calls `erf` for one number at a time.
struct Gelu;

impl InplaceOp1 for Gelu {
    fn name(&self) -> &'static str {
        "gelu"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, _: &Layout) -> candle_core::Result<()> {
        // This approximation of `erf` is Abramowitz and Stegun 7.1.28, which is accurate to 3e-7.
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
