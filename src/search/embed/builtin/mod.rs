//! Runs an embedding model in process: all-MiniLM-L6-v2, or another BERT model from the folder in `index.modelDir`.

mod bert;
mod download;
mod weights;

use std::{
    path::{Path, PathBuf},
    thread,
};

use parking_lot::Mutex;
use tokenizers::{
    Model as _, Normalizer, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    models::wordpiece::WordPiece, normalizers::BertNormalizer, pre_tokenizers::bert::BertPreTokenizer,
};

use self::bert::Bert;
use crate::{
    config::{INDEX_MODEL_DIR, Settings},
    error::{Code, Error, Result},
    sys::{cancel::Cancel, env, task_control::TaskControl, text},
};

const NAME: &str = "all-MiniLM-L6-v2";
/// The fingerprint of the default model's weights.
const FINGERPRINT: &str = "fc5b39510f8b";
/// The longest input that the model was trained on.
const MAX_TOKENS: usize = 256;
/// The size of a batch, which is enough for a matrix product to run at full speed, and still fits in the cache.
const TOKENS_PER_BATCH: usize = 512;

/// The reason why the model's files cannot be used.
type ModelError = Box<dyn std::error::Error + Send + Sync>;

/// The in-process model, which is loaded on first use.
pub struct Builtin {
    folder: PathBuf,
    /// Whether the user chose the folder, in which case chime never writes to it.
    is_custom_folder: bool,
    loaded: Option<Box<LoadedModel>>,
}

struct LoadedModel {
    vocabulary: WordPiece,
    bert: Bert,
}

impl Builtin {
    pub fn new(settings: &Settings) -> Result<Self> {
        let custom_folder = settings.get(&INDEX_MODEL_DIR)?;
        let is_custom_folder = custom_folder.is_some();
        let folder = match custom_folder {
            Some(folder) => folder,
            None => settings.data_path("models")?.join(NAME),
        };
        Ok(Self { folder, is_custom_folder, loaded: None })
    }

    /// Returns the model's name, which depends on its weights and not on its folder.
    pub fn name(&self) -> String {
        if self.is_custom_folder
            && let Ok(fingerprint) = weights::fingerprint(&self.folder)
            && fingerprint != FINGERPRINT
        {
            return format!("bert-{fingerprint}");
        }
        NAME.to_owned()
    }

    pub fn require_files(&self) -> Result<()> {
        match download::missing_files(&self.folder).next() {
            None => Ok(()),
            Some(file) if self.is_custom_folder => Err(self.unusable(&format!("it has no {}", file.name).into())),
            Some(_) => Err(Error::new(Code::NoModel, format!("{NAME} is not downloaded"), "run `chime index build`")),
        }
    }

    pub fn download_bytes(&self) -> u64 {
        if self.is_custom_folder { 0 } else { download::bytes_to_download(&self.folder) }
    }

    pub fn lacks_model_files(&self) -> bool {
        !self.is_custom_folder && download::missing_files(&self.folder).next().is_some()
    }

    pub fn download(&self, control: TaskControl) -> Result<()> {
        if self.lacks_model_files() { download::fetch(&self.folder, control) } else { self.require_files() }
    }

    pub fn embed(&mut self, texts: &[String], cancel: &Cancel) -> Result<Vec<Vec<f32>>> {
        self.require_files()?;
        let model = match self.loaded.take() {
            Some(model) => model,
            None => Box::new(LoadedModel::load(&self.folder).map_err(|cause| self.failure(&cause, cancel))?),
        };
        let vectors = self.loaded.insert(model).embed(texts, cancel);
        vectors.map_err(|cause| self.failure(&cause, cancel))
    }

    /// Returns the cancellation error if the work was cancelled, and otherwise blames the model's files.
    fn failure(&self, cause: &ModelError, cancel: &Cancel) -> Error {
        cancel.check().err().unwrap_or_else(|| self.unusable(cause))
    }

    fn unusable(&self, cause: &ModelError) -> Error {
        let hint = if self.is_custom_folder {
            "index.modelDir needs a BERT's config.json, vocab.txt and model.safetensors"
        } else {
            "remove that folder, and `chime index build` downloads it again"
        };
        Error::new(Code::NoModel, format!("cannot use the model in {}: {cause}", self.folder.display()), hint)
    }
}

impl LoadedModel {
    fn load(folder: &Path) -> Result<Self, ModelError> {
        let read = |name| text::read(&folder.join(name)).map(Option::unwrap_or_default);
        let vocabulary = WordPiece::builder().vocab(WordPiece::read_bytes(read("vocab.txt")?.as_bytes())?).build()?;
        Ok(Self { vocabulary, bert: Bert::open(&read("config.json")?, folder)? })
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, ModelError> {
        let mut pieces = PreTokenizedString::from(text);
        pieces.normalize(|piece| BertNormalizer::default().normalize(piece))?;
        BertPreTokenizer.pre_tokenize(&mut pieces)?;
        let special_token = |name| self.vocabulary.token_to_id(name).ok_or_else(|| format!("vocab.txt has no {name}"));
        let mut tokens = vec![special_token("[CLS]")?];
        for (word, ..) in pieces.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            tokens.extend(self.vocabulary.tokenize(word)?.iter().map(|token| token.id));
        }
        tokens.truncate(MAX_TOKENS.min(self.bert.max_tokens()).saturating_sub(1));
        tokens.push(special_token("[SEP]")?);
        Ok(tokens)
    }

    /// Embeds the texts on all cores. Each core takes whole texts, which is faster than splitting each matrix product.
    fn embed(&mut self, texts: &[String], cancel: &Cancel) -> Result<Vec<Vec<f32>>, ModelError> {
        if texts.len() > 1 {
            self.bert.cache_weights()?;
        }

        let model = &*self;
        let queue = Mutex::new(texts.iter().enumerate());
        let next_text = || queue.lock().next();
        // A matrix product runs on the current rayon pool, so a pool of one thread keeps each worker on one core.
        let worker = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
            pool.install(|| model.embed_queue(next_text, cancel))
        };
        let mut vectors = thread::scope(|scope| {
            let workers: Vec<_> = (0..env::cpu_count().min(texts.len())).map(|_| scope.spawn(worker)).collect();
            let mut vectors = Vec::new();
            for worker in workers {
                vectors.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok::<_, ModelError>(vectors)
        })?;

        vectors.sort_by_key(|(position, _)| *position);
        Ok(vectors.into_iter().map(|(_, vector)| vector).collect())
    }

    /// Embeds batches of texts until `next_text` has no more. Returns each vector with its text's position.
    fn embed_queue<'a>(
        &self,
        next_text: impl Fn() -> Option<(usize, &'a String)>,
        cancel: &Cancel,
    ) -> Result<Vec<(usize, Vec<f32>)>, ModelError> {
        let mut vectors = Vec::new();
        loop {
            cancel.check()?;
            let mut positions = Vec::new();
            let mut batch = Vec::new();
            let mut token_count = 0;
            while token_count < TOKENS_PER_BATCH {
                let Some((position, text)) = next_text() else { break };
                let tokens = self.tokens(text)?;
                token_count += tokens.len();
                positions.push(position);
                batch.push(tokens);
            }
            if batch.is_empty() {
                return Ok(vectors);
            }
            vectors.extend(positions.into_iter().zip(self.bert.embed(&batch)?));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::embed::Vector;

    #[test]
    #[ignore = "downloads the model"]
    fn vectors_match_those_of_llama_cpp() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/models").join(NAME);
        let mut builtin = Builtin { folder, is_custom_folder: false, loaded: None };
        builtin.download(TaskControl::detached()).unwrap();
        assert_eq!(weights::fingerprint(&builtin.folder).unwrap(), FINGERPRINT);
        let rows = include_str!("../../../../tests/cli/data/minilm-llama-cpp.jsonl").lines();
        let (texts, expected): (Vec<String>, Vec<Vec<f32>>) =
            rows.map(|row| serde_json::from_str::<(_, _)>(row).unwrap()).unzip();
        let alone = builtin.embed(&texts[..1], &Cancel::default()).unwrap();
        let together = builtin.embed(&texts, &Cancel::default()).unwrap();
        assert_eq!(together.len(), 8);
        for (actual, expected) in together.iter().zip(&expected).chain(alone.iter().zip(&expected)) {
            let cosine = Vector::new(actual).cosine(Vector::new(expected).bytes()).unwrap();
            assert!(cosine > 0.999, "{cosine}");
        }
    }
}
