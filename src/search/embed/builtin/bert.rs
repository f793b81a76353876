//! Runs BERT's forward pass, with mean pooling. Texts are concatenated in one matrix, so no work goes into padding.
//!
//! A matrix is a slice of numbers, with one row for each token.

use std::{collections::HashMap, num::NonZeroUsize, ops::Range, path::Path};

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::{Matrix, NdTensorView};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use serde::Deserialize;

use super::{ModelError, weights::Weights};

#[derive(Deserialize)]
struct Config {
    num_hidden_layers: usize,
    num_attention_heads: NonZeroUsize,
    max_position_embeddings: usize,
    layer_norm_eps: f32,
    hidden_act: String,
}

pub struct Bert {
    config: Config,
    weights: Weights,
    /// The length of a token's row between the layers.
    width: usize,
    /// The weights of the linear sublayers, arranged for multiplying. Without this, each is read, used and dropped,
    /// which is faster for a single text.
    packed: HashMap<String, PackedBMatrix<f32>>,
}

/// The names of the linear sublayers of each encoder layer, as the weights file has them.
const LINEAR_SUBLAYERS: [&str; 6] = [
    "attention.self.query",
    "attention.self.key",
    "attention.self.value",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
];

fn linear_sublayers(layer: usize) -> [String; 6] {
    LINEAR_SUBLAYERS.map(|sublayer| format!("encoder.layer.{layer}.{sublayer}"))
}

/// Views numbers as a matrix. The strides are the distances between its rows and between its columns.
fn matrix(numbers: &[f32], shape: [usize; 2], strides: [usize; 2]) -> Result<Matrix<'_>, ModelError> {
    Ok(NdTensorView::from_slice_with_strides(shape, numbers, strides)?)
}

fn add(mut sum: Vec<f32>, term: &[f32]) -> Vec<f32> {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += term;
    }
    sum
}

impl Bert {
    pub fn open(config: &str, folder: &Path) -> Result<Self, ModelError> {
        let config: Config = serde_json::from_str(config).map_err(|cause| format!("config.json: {cause}"))?;
        if config.hidden_act != "gelu" {
            return Err("its activation is not gelu".into());
        }
        let weights = Weights::open(folder)?;
        let [_, width] = weights.shape("embeddings.word_embeddings.weight")?;
        if width % config.num_attention_heads != 0 {
            return Err("its width is not a multiple of its number of attention heads".into());
        }
        Ok(Self { config, weights, width, packed: HashMap::new() })
    }

    pub fn max_tokens(&self) -> usize {
        self.config.max_position_embeddings
    }

    pub fn cache_weights(&mut self) -> Result<(), ModelError> {
        for sublayer in (0..self.config.num_hidden_layers).flat_map(linear_sublayers) {
            let name = format!("{sublayer}.weight");
            if !self.packed.contains_key(&name) {
                let [outputs, inputs] = self.weights.shape(&name)?;
                let weight = self.weights.numbers(&name, outputs * inputs)?;
                self.packed.insert(
                    name,
                    GemmExecutor::<f32>::new().prepack_b(matrix(&weight, [inputs, outputs], [1, inputs])?),
                );
            }
        }
        Ok(())
    }

    /// Returns one vector for each text, given as token ids.
    pub fn embed(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>, ModelError> {
        let table = |name: &str, rows: &[u32]| self.weights.rows(&format!("embeddings.{name}_embeddings.weight"), rows);
        let tokens = texts.concat();
        let positions: Vec<u32> = texts.iter().flat_map(|tokens| 0..tokens.len() as u32).collect();
        let sum = add(table("word", &tokens)?, &table("position", &positions)?);
        let sum = add(sum, &table("token_type", &[0])?.repeat(tokens.len()));
        let mut state = self.normalize("embeddings.LayerNorm", sum)?;

        // Each span is the part of a matrix that has the rows of one text.
        let mut spans = Vec::with_capacity(texts.len());
        let mut start = 0;
        for tokens in texts {
            spans.push(start..start + tokens.len() * self.width);
            start += tokens.len() * self.width;
        }

        for layer in 0..self.config.num_hidden_layers {
            state = self.layer(layer, &state, &spans)?;
        }
        // The sum of a text's rows has the direction of their mean, and only the direction is used.
        let pool = |span: Range<usize>| state[span].chunks(self.width).fold(vec![0.0; self.width], add);
        Ok(spans.into_iter().map(pool).collect())
    }

    fn layer(&self, layer: usize, state: &[f32], spans: &[Range<usize>]) -> Result<Vec<f32>, ModelError> {
        let [query, key, value, attention_output, intermediate, output] = linear_sublayers(layer);
        let width = self.width;
        let queries = self.linear(&query, state, [width, width])?;
        let keys = self.linear(&key, state, [width, width])?;
        let values = self.linear(&value, state, [width, width])?;

        // A token attends only to the tokens of its own text.
        let mut attended = Vec::with_capacity(state.len());
        for span in spans {
            attended.extend(self.attend(&queries[span.clone()], &keys[span.clone()], &values[span.clone()])?);
        }
        let sum = add(self.linear(&attention_output, &attended, [width, width])?, state);
        let state = self.normalize(&format!("encoder.layer.{layer}.attention.output.LayerNorm"), sum)?;

        let [hidden_width, _] = self.weights.shape(&format!("{intermediate}.weight"))?;
        let mut hidden = self.linear(&intermediate, &state, [width, hidden_width])?;
        Gelu {}.map_mut(&mut hidden);
        let sum = add(self.linear(&output, &hidden, [hidden_width, width])?, &state);
        self.normalize(&format!("encoder.layer.{layer}.output.LayerNorm"), sum)
    }

    /// Runs the attention of one text. Each head has its own columns of the three matrices, and of the result.
    fn attend(&self, queries: &[f32], keys: &[f32], values: &[f32]) -> Result<Vec<f32>, ModelError> {
        let (width, tokens) = (self.width, queries.len() / self.width);
        let head_width = width / self.config.num_attention_heads;
        let executor = GemmExecutor::<f32>::new();
        let mut attended = vec![0.0; queries.len()];
        let mut scores = vec![0.0; tokens * tokens];
        let mut head = vec![0.0; tokens * head_width];
        for column in (0..width).step_by(head_width) {
            let query = matrix(&queries[column..], [tokens, head_width], [width, 1])?;
            let key = matrix(&keys[column..], [head_width, tokens], [1, width])?;
            let scaled = GemmOptions { alpha: (head_width as f32).sqrt().recip(), ..GemmOptions::default() };
            executor.gemm(&mut scores, GemmInputA::Unpacked(query), GemmInputB::Unpacked(key), scaled)?;
            for row in scores.chunks_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }

            let attention = GemmInputA::Unpacked(matrix(&scores, [tokens, tokens], [tokens, 1])?);
            let value = GemmInputB::Unpacked(matrix(&values[column..], [tokens, head_width], [width, 1])?);
            executor.gemm(&mut head, attention, value, GemmOptions::default())?;
            for (row, part) in attended.chunks_mut(width).zip(head.chunks(head_width)) {
                row[column..column + head_width].copy_from_slice(part);
            }
        }
        Ok(attended)
    }

    fn linear(&self, sublayer: &str, input: &[f32], [inputs, outputs]: [usize; 2]) -> Result<Vec<f32>, ModelError> {
        let tokens = input.len() / inputs;
        let name = format!("{sublayer}.weight");
        let stored;
        let weight = match self.packed.get(&name) {
            Some(packed) => GemmInputB::Packed(packed),
            None => {
                stored = self.weights.numbers(&name, inputs * outputs)?;
                GemmInputB::Unpacked(matrix(&stored, [inputs, outputs], [1, inputs])?)
            }
        };
        let bias = self.weights.numbers(&format!("{sublayer}.bias"), outputs)?;
        let options = GemmOptions { bias: Some(BiasVector::Row(&bias)), ..GemmOptions::default() };

        let mut output = vec![0.0; tokens * outputs];
        let input = GemmInputA::Unpacked(matrix(input, [tokens, inputs], [inputs, 1])?);
        GemmExecutor::<f32>::new().gemm(&mut output, input, weight, options)?;
        Ok(output)
    }

    fn normalize(&self, sublayer: &str, mut state: Vec<f32>) -> Result<Vec<f32>, ModelError> {
        let weight = self.weights.numbers(&format!("{sublayer}.weight"), self.width)?;
        let bias = self.weights.numbers(&format!("{sublayer}.bias"), self.width)?;
        for row in state.chunks_exact_mut(self.width) {
            let mean = Sum::new(row).dispatch() / self.width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / self.width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.config.layer_norm_eps).sqrt().recip(),
                element_scale: Some(&weight),
                bias: 0.0,
                element_bias: Some(&bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
        Ok(state)
    }
}
