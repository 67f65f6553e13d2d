//! Dispatches what a server sends on any transport: replies go to rmcp, the server's own requests
//! are answered here, and other text is counted as noise. It also enforces the size limits.
//!
//! Only replies that are awaited go on to rmcp. It would start a task for each request and
//! notification, which a flood turns into unbounded memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use rmcp::model::ErrorCode;
use serde_json::{Value, json};
use tokio::sync::{mpsc, watch};
use url::Url;

use super::Failure;
use super::limits::{Limit, MAX_BYTES, MAX_HANDSHAKE_MEMORY, MAX_MEMORY};
use super::message::{self, Message};
use super::runtime::lock;
use crate::base::redact::Excerpt;

/// Longer messages are parsed on another thread, so that other servers keep their deadlines.
const INLINE_BYTES: usize = 256 << 10;
/// Our answers to a server that asks faster than it reads are dropped beyond this many.
const QUEUED_ANSWERS: usize = 64;

pub struct Dispatcher {
    state: Mutex<State>,
    replies: mpsc::UnboundedSender<AwaitedReply>,
    answers: mpsc::Sender<Value>,
    end: watch::Sender<Option<Failure>>,
    root: Option<Url>,
}

/// The receiving ends of a [`Dispatcher`]'s two queues.
pub struct Queues {
    pub replies: mpsc::UnboundedReceiver<AwaitedReply>,
    /// Our answers to the server's requests, to be sent.
    pub answers: mpsc::Receiver<Value>,
}

pub struct AwaitedReply {
    pub id: i64,
    pub to_handshake: bool,
    pub json: Value,
}

#[derive(Default)]
struct State {
    /// Whether each unanswered request is a handshake, by its id.
    awaited: BTreeMap<i64, bool>,
    bytes: usize,
    memory: usize,
    handshake: Arc<Value>,
    list_changes: usize,
    noise_lines: usize,
    first_noise: Excerpt,
    /// The first lines of noise: one byte more than an excerpt holds, so that it can tell a cut.
    noise: Vec<u8>,
    has_open_message: bool,
}

impl Dispatcher {
    pub fn new(root: &Path) -> (Arc<Self>, Queues) {
        let (replies, reply_queue) = mpsc::unbounded_channel();
        let (answers, answer_queue) = mpsc::channel(QUEUED_ANSWERS);
        let root = Url::from_file_path(root).ok();
        let dispatcher =
            Self { state: Mutex::default(), replies, answers, end: Default::default(), root };
        (Arc::new(dispatcher), Queues { replies: reply_queue, answers: answer_queue })
    }

    /// Notes a message of ours, so that its reply is let through.
    pub fn sending(&self, message: &Value) {
        let awaited = &mut lock(&self.state).awaited;
        let method = message["method"].as_str().unwrap_or_default();
        if let Some(id) = message["id"].as_i64() {
            awaited.insert(id, matches!(method, "initialize" | "server/discover"));
        } else if let Some(id) = message["params"]["requestId"].as_i64() {
            awaited.remove(&id);
        }
    }

    pub fn awaits(&self, id: i64) -> bool {
        lock(&self.state).awaited.contains_key(&id)
    }

    pub fn stop_awaiting(&self, id: i64) {
        lock(&self.state).awaited.remove(&id);
    }

    /// Sets the bytes and memory that count towards the limits back to zero.
    pub fn reset_limits(&self) {
        let mut state = lock(&self.state);
        (state.bytes, state.memory) = (0, 0);
    }

    /// Counts a chunk towards the byte limit before it is kept, and yields to other servers' tasks.
    pub async fn count_bytes(&self, chunk: &[u8]) -> Result<(), Limit> {
        tokio::task::yield_now().await;
        let mut state = lock(&self.state);
        state.bytes = state.bytes.saturating_add(chunk.len());
        if state.bytes > MAX_BYTES { Err(Limit::Bytes) } else { Ok(()) }
    }

    /// Parses and dispatches one line, event or body.
    pub async fn deliver(&self, bytes: Vec<u8>) -> Result<(), Failure> {
        if bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let allowed = MAX_MEMORY.saturating_sub(lock(&self.state).memory);
        let (parsed, bytes) = if bytes.len() <= INLINE_BYTES {
            (message::parse(&bytes, allowed), bytes)
        } else {
            let parse = move || (message::parse(&bytes, allowed), bytes);
            let parsed = tokio::task::spawn_blocking(parse).await;
            parsed.map_err(|_| Failure::broken("sent a message that could not be read"))?
        };
        match parsed? {
            Some(message) if message.json.get("method").is_some() => self.handle(&message.json),
            Some(message) => self.pass_on(message)?,
            None => self.note_noise(&bytes),
        }
        Ok(())
    }

    fn pass_on(&self, message: Message) -> Result<(), Failure> {
        let Message { json, memory, valid_utf8 } = message;
        let mut state = lock(&self.state);
        let id = match &json["id"] {
            // A server that cannot read a request cannot tell its id either.
            Value::Null if json.get("error").is_some() => state.awaited.keys().next().copied(),
            Value::String(id) => id.parse().ok(),
            id => id.as_i64(),
        };
        let Some((id, to_handshake)) = id.and_then(|id| state.awaited.remove_entry(&id)) else {
            return Ok(());
        };
        if !valid_utf8 {
            return Err(Failure::broken("sent a reply that is not valid UTF-8"));
        }
        state.memory += memory;
        if to_handshake {
            if memory > MAX_HANDSHAKE_MEMORY {
                return Err(Limit::HandshakeMemory.into());
            }
            state.handshake = Arc::new(json["result"].clone());
        }
        let _ = self.replies.send(AwaitedReply { id, to_handshake, json });
        Ok(())
    }

    fn handle(&self, message: &Value) {
        let method = message["method"].as_str().unwrap_or_default();
        if method == "notifications/tools/list_changed" {
            lock(&self.state).list_changes += 1;
        }
        let id = &message["id"];
        let echoable = id.is_number() || id.as_str().is_some_and(|id| id.len() <= 1024);
        if echoable && let Ok(slot) = self.answers.try_reserve() {
            let (key, answer) = self.answer(method);
            slot.send(json!({"jsonrpc": "2.0", "id": id, key: answer}));
        }
    }

    fn answer(&self, method: &str) -> (&'static str, Value) {
        match method {
            "ping" => ("result", json!({})),
            "roots/list" => {
                let roots = self.root.iter().map(|root| json!({"uri": root.as_str()}));
                ("result", json!({"roots": roots.collect::<Value>()}))
            }
            "elicitation/create" => ("result", json!({"action": "decline"})),
            _ => ("error", json!({"code": ErrorCode::METHOD_NOT_FOUND, "message": "Declined"})),
        }
    }

    pub fn note_noise(&self, line: &[u8]) {
        let mut state = lock(&self.state);
        if state.noise_lines == 0 {
            state.first_noise = Excerpt::start_of(line);
        }
        state.noise_lines += 1;
        let room = (Excerpt::MAX_BYTES + 1).saturating_sub(state.noise.len());
        state.noise.extend(line.iter().chain(b"\n").take(room));
    }

    /// Notes what the server has written since its last line break.
    pub fn note_open_line(&self, line: &[u8]) {
        lock(&self.state).has_open_message = line.starts_with(b"{") && line.ends_with(b"}");
    }

    pub fn has_open_message(&self) -> bool {
        lock(&self.state).has_open_message
    }

    pub fn noise(&self) -> Excerpt {
        Excerpt::start_of(&lock(&self.state).noise)
    }

    pub fn noise_lines(&self) -> usize {
        lock(&self.state).noise_lines
    }

    pub fn first_noise(&self) -> Excerpt {
        lock(&self.state).first_noise.clone()
    }

    /// How often the server has said that its tools changed.
    pub fn list_changes(&self) -> usize {
        lock(&self.state).list_changes
    }

    /// The result of `initialize` or `server/discover`, as sent.
    pub fn handshake(&self) -> Arc<Value> {
        Arc::clone(&lock(&self.state).handshake)
    }

    /// Ends the connection. If it has ended already, the earlier reason is kept.
    pub fn end(&self, reason: Failure) {
        self.end.send_modify(|end| _ = end.get_or_insert(reason));
    }

    pub fn end_reason(&self) -> Option<Failure> {
        self.end.borrow().clone()
    }

    pub async fn ended(&self) -> Failure {
        let _ = self.end.subscribe().wait_for(Option::is_some).await;
        self.end_reason().unwrap_or_else(|| Failure::ended("was closed"))
    }

    /// Runs `work` for as long as the connection lasts.
    pub async fn while_open<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        tokio::select! {
            biased;
            result = work => Ok(result),
            reason = self.ended() => Err(reason),
        }
    }
}
