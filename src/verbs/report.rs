use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::drive;
use crate::git::Repo;
use crate::history::Image;
use crate::model::{Failure, Next, Result, Warning};
use crate::render::Render;
use crate::sequencer::Situation;

/// What a verb found or did.
pub struct Report<B> {
    pub body: B,
    /// A few plain sentences, the same for every front end.
    pub guidance: String,
    pub next: Vec<Next>,
    pub warnings: Vec<Warning>,
    /// Exit status 1.
    pub needs_attention: bool,
    /// The caller has asked to hear nothing of such a result but its warnings. JSON stays whole.
    pub is_quiet: bool,
    /// For a front end that can show one.
    pub image: Option<Image>,
}

impl<B> Report<B> {
    pub fn new(body: B, guidance: impl Into<String>) -> Self {
        Self {
            body,
            guidance: guidance.into(),
            next: Vec::new(),
            warnings: Vec::new(),
            needs_attention: false,
            is_quiet: false,
            image: None,
        }
    }

    pub fn next(mut self, step: impl Into<Next>) -> Self {
        self.next.push(step.into());
        self
    }

    pub fn warnings(mut self, warnings: impl IntoIterator<Item = Warning>) -> Self {
        self.warnings.extend(warnings);
        self
    }

    /// Ties the next steps to the stop that they are meant for.
    pub fn at_stop(mut self, repo: &Repo, situation: &Situation) -> Result<Self> {
        if self.next.iter().any(Next::moves_a_run) {
            Next::tie_to_stop(&mut self.next, drive::stop_id(repo, situation)?.as_deref());
        }
        Ok(self)
    }

    pub fn map<C>(self, change: impl FnOnce(B) -> C) -> Report<C> {
        let Self {
            body,
            guidance,
            next,
            warnings,
            needs_attention,
            is_quiet,
            image,
        } = self;
        Report {
            body: change(body),
            guidance,
            next,
            warnings,
            needs_attention,
            is_quiet,
            image,
        }
    }
}

pub trait AnyBody: Render + Send {
    fn fields(&self) -> Map<String, Value>;
}

impl<B: Serialize + Render + Send> AnyBody for B {
    fn fields(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(fields)) => fields,
            _ => Map::new(),
        }
    }
}

pub type AnyReport = Report<Box<dyn AnyBody>>;

impl<B: AnyBody + 'static> Report<B> {
    pub fn erase(self) -> AnyReport {
        self.map(|body| Box::new(body) as Box<dyn AnyBody>)
    }
}

impl AnyReport {
    /// The report as one object, with its next steps spelled by the front end.
    pub fn to_json(&self, spell: impl Fn(&Next) -> Value) -> Map<String, Value> {
        let mut object = self.body.fields();
        object.insert("guidance".into(), json!(self.guidance));
        object.insert("next".into(), self.next.iter().map(spell).collect());
        object.insert("warnings".into(), json!(self.warnings));
        object
    }
}

/// The object under `error`, with its next steps spelled by the front end.
pub fn failure_to_json(failure: &Failure, spell: impl Fn(&Next) -> Value) -> Map<String, Value> {
    let mut object = Map::new();
    object.insert("code".into(), json!(failure.code));
    object.insert("message".into(), json!(failure.message));
    object.insert("next".into(), failure.next.iter().map(spell).collect());
    for (name, value) in failure.facts.iter() {
        object.entry(name).or_insert_with(|| value.clone());
    }
    object
}
