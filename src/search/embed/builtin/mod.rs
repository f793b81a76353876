//! The model that runs in process: all-MiniLM-L6-v2, or another BERT from a folder that the person names.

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
const FINGERPRINT: &str = "fc5b39510f8b";
/// The model was trained on no more.
const MAX_TOKENS: usize = 256;
/// Enough for a matrix product to run at full speed, and little enough to stay in the cache.
const TOKENS_AT_ONCE: usize = 512;

/// Why the model's files cannot be used.
type ModelError = Box<dyn std::error::Error + Send + Sync>;

pub struct Builtin {
    folder: PathBuf,
    /// By the person, so chime never writes there.
    is_named: bool,
    loaded: Option<Box<Loaded>>,
}

struct Loaded {
    vocabulary: WordPiece,
    bert: Bert,
}

impl Builtin {
    pub fn new(settings: &Settings) -> Result<Self> {
        let named_folder = settings.get(&INDEX_MODEL_DIR)?;
        let is_named = named_folder.is_some();
        let folder = match named_folder {
            Some(folder) => folder,
            None => settings.data_path("models")?.join(NAME),
        };
        Ok(Self { folder, is_named, loaded: None })
    }

    /// The same weights have the same name in any folder.
    pub fn name(&self) -> String {
        let fingerprint = self.is_named.then(|| weights::fingerprint(&self.folder).ok()).flatten();
        fingerprint.filter(|it| it != FINGERPRINT).map_or_else(|| NAME.to_owned(), |it| format!("bert-{it}"))
    }

    pub fn require_files(&self) -> Result<()> {
        match download::missing(&self.folder).next() {
            None => Ok(()),
            Some(file) if self.is_named => Err(self.unusable(&format!("it has no {}", file.name).into())),
            Some(_) => Err(Error::new(Code::NoModel, format!("{NAME} is not downloaded"), "run `chime index build`")),
        }
    }

    pub fn download_bytes(&self) -> u64 {
        download::missing(&self.folder).filter(|_| !self.is_named).map(|file| file.bytes).sum()
    }

    pub fn download(&self, work: TaskControl) -> Result<()> {
        if self.download_bytes() > 0 { download::fetch(&self.folder, work) } else { self.require_files() }
    }

    pub fn embed(&mut self, texts: &[String], cancel: &Cancel) -> Result<Vec<Vec<f32>>> {
        self.require_files()?;
        let loaded = self.loaded.take().map_or_else(|| Loaded::from(&self.folder).map(Box::new), Ok);
        let vectors = loaded.and_then(|loaded| self.loaded.insert(loaded).embed(texts, cancel));
        vectors.or_else(|fault| cancel.check().and(Err(self.unusable(&fault))))
    }

    fn unusable(&self, fault: &ModelError) -> Error {
        let hint = match self.is_named {
            true => "index.modelDir needs a BERT's config.json, vocab.txt and model.safetensors",
            false => "remove that folder, and `chime index build` downloads it again",
        };
        Error::new(Code::NoModel, format!("cannot use the model in {}: {fault}", self.folder.display()), hint)
    }
}

impl Loaded {
    fn from(folder: &Path) -> Result<Self, ModelError> {
        let read = |name| text::read(&folder.join(name)).map(Option::unwrap_or_default);
        let vocabulary = WordPiece::builder().vocab(WordPiece::read_bytes(read("vocab.txt")?.as_bytes())?).build()?;
        Ok(Self { vocabulary, bert: Bert::open(&read("config.json")?, folder)? })
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, ModelError> {
        let mut pieces = PreTokenizedString::from(text);
        pieces.normalize(|piece| BertNormalizer::default().normalize(piece))?;
        BertPreTokenizer.pre_tokenize(&mut pieces)?;
        let mark = |name| self.vocabulary.token_to_id(name).ok_or_else(|| format!("vocab.txt has no {name}"));
        let mut tokens = vec![mark("[CLS]")?];
        for (word, ..) in pieces.get_splits(OffsetReferential::Normalized, OffsetType::None) {
            tokens.extend(self.vocabulary.tokenize(word)?.iter().map(|token| token.id));
        }
        tokens.truncate(MAX_TOKENS.min(self.bert.most_tokens()).saturating_sub(1));
        tokens.push(mark("[SEP]")?);
        Ok(tokens)
    }

    /// Each core takes whole texts, which is faster than sharing each product among them.
    fn embed(&mut self, texts: &[String], cancel: &Cancel) -> Result<Vec<Vec<f32>>, ModelError> {
        if texts.len() > 1 {
            self.bert.keep_in_memory()?;
        }
        let (model, queue) = (&*self, Mutex::new(texts.iter().enumerate()));
        let next = || queue.lock().next();
        let work = || {
            let mut done = Vec::new();
            loop {
                cancel.check()?;
                let (mut places, mut group, mut total) = (Vec::new(), Vec::new(), 0);
                while let Some((place, text)) = (total < TOKENS_AT_ONCE).then(next).flatten() {
                    let tokens = model.tokens(text)?;
                    total += tokens.len();
                    places.push(place);
                    group.push(tokens);
                }
                if group.is_empty() {
                    return Ok::<_, ModelError>(done);
                }
                done.extend(places.into_iter().zip(model.bert.embed(&group)?));
            }
        };
        // candle hands its work to the pool that it runs in. One of a single thread keeps it on this core.
        let alone = || rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(work);
        let mut vectors = thread::scope(|scope| {
            let workers = Vec::from_iter((0..env::cores().min(texts.len())).map(|_| scope.spawn(alone)));
            let done = workers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            done.collect::<Result<Vec<_>, _>>().map(|done| done.concat())
        })?;
        vectors.sort_by_key(|(place, _)| *place);
        Ok(vectors.into_iter().map(|(_, vector)| vector).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::embed::Vector;

    #[test]
    #[ignore = "downloads the model"]
    fn the_vectors_are_those_of_llama_cpp() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/models").join(NAME);
        let mut builtin = Builtin { folder, is_named: false, loaded: None };
        builtin.download(TaskControl::unheard()).unwrap();
        assert_eq!(weights::fingerprint(&builtin.folder).unwrap(), FINGERPRINT);
        let rows = include_str!("../../../../tests/cli/data/minilm-llama-cpp.jsonl").lines();
        let (texts, expected): (Vec<String>, Vec<Vec<f32>>) =
            rows.map(|row| serde_json::from_str::<(_, _)>(row).unwrap()).unzip();
        let alone = builtin.embed(&texts[..1], &Cancel::default()).unwrap();
        let together = builtin.embed(&texts, &Cancel::default()).unwrap();
        assert_eq!(together.len(), 8);
        for (own, expected) in together.iter().zip(&expected).chain(alone.iter().zip(&expected)) {
            let cosine = Vector::new(own).cosine(Vector::new(expected).bytes()).unwrap();
            assert!(cosine > 0.999, "{cosine}");
        }
    }
}
