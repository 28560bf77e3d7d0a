//! Answering a client's requests.

use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::time::Instant;

use super::catalog::{Catalog, Tool};
use super::guesses;
use super::jobs::{Job, Jobs};
use super::reply::{Replier, with_image};
use super::request::{self, Options};
use super::schema::Object;
use super::settings::Settings;
use super::waiting::{Caller, Waited};
use crate::model::{Code, Failure, Result};
use crate::verbs::{AnyReport, Invocation};

pub struct Server {
    catalog: Catalog,
    settings: Settings,
    jobs: Arc<Jobs>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let identity = Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity.with_title("git rebase-safe"))
            .with_instructions(self.settings.instructions())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            self.catalog.listing(self.settings.is_brief),
        ))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        request: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = self.catalog.tool(&call.name) else {
            let message = guesses::no_such_tool(&self.catalog, &call.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let answer = self
            .answer(
                tool,
                call.arguments.unwrap_or_default(),
                Caller::new(request),
            )
            .await;
        Ok(answer
            .unwrap_or_else(|failure| {
                self.replier(tool, &Options::fallback(), None)
                    .failure(&failure)
            })
            .into())
    }
}

impl Server {
    pub fn new(settings: Settings, jobs: Arc<Jobs>) -> Self {
        Self {
            catalog: Catalog::new(settings.tools),
            settings,
            jobs,
        }
    }

    /// Fails only when the verb could not be started, or nobody is listening any more.
    async fn answer(
        &self,
        tool: &Tool,
        arguments: Object,
        mut caller: Caller,
    ) -> Result<CallToolResult> {
        if tool.verb.name == "status" {
            return self.status(tool, arguments, caller).await;
        }
        let (options, invocation) = request::read(tool, arguments)?;
        let job = self.start(tool, invocation, &options)?;
        let outcome = self
            .outcome(
                &job,
                &mut caller,
                options.wait.map(|wait| Instant::now() + wait),
            )
            .await?;
        let replier = self.replier(tool, &options, Some(&job));
        Ok(match outcome {
            Some(Ok(report)) => with_image(replier.success(replier.report(&report)), &report),
            Some(Err(failure)) => replier.failure(&failure),
            None => replier.success(replier.running(&job)),
        })
    }

    /// The one tool that can wait for the work of another call, or of another process.
    async fn status(
        &self,
        tool: &Tool,
        arguments: Object,
        mut caller: Caller,
    ) -> Result<CallToolResult> {
        let began = Instant::now();
        loop {
            let (options, invocation) = request::read(tool, arguments.clone())?;
            let deadline = began + options.wait.unwrap_or_default();
            let writers = self.jobs.at_work();
            let look = self.start(tool, invocation, &options)?;
            let outcome = self
                .outcome(&look, &mut caller, None)
                .await?
                .ok_or_else(cancelled)?;
            let replier = self.replier(tool, &options, Some(&look));
            let writer = writers
                .into_iter()
                .find(|job| job.shares_worktree(&look.context));
            let mut status = match (outcome, &writer) {
                // What was read while the writer worked is out of date.
                (_, Some(writer)) if writer.has_ended() => continue,
                (_, Some(writer)) if Instant::now() < deadline => {
                    match caller.wait_for(writer, Some(deadline)).await {
                        Waited::Cancelled => return Err(cancelled()),
                        Waited::Ended | Waited::OutOfTime => continue,
                    }
                }
                (Ok(report), _) => replier.report(&report),
                (Err(failure), _) => return Ok(replier.failure(&failure)),
            };
            if let Some(writer) = writer {
                status.extend(replier.running(&writer));
            } else if status.get("state").is_some_and(|state| state == "running") {
                if Instant::now() < deadline {
                    caller.pause().await.ok_or_else(cancelled)?;
                    continue;
                }
                status.insert("next".into(), replier.waiting_steps());
            } else if let Some(finished) = self.jobs.claim(&look.context) {
                replier.add_finished(&mut status, &finished);
            }
            return Ok(replier.success(status));
        }
    }

    fn start(&self, tool: &Tool, invocation: Invocation, options: &Options) -> Result<Arc<Job>> {
        self.jobs.start(
            tool.verb,
            invocation,
            options.dir(self.settings.dir.as_deref()),
            self.settings.reader(),
            options.max_bytes,
        )
    }

    /// None when the job goes on past the deadline.
    async fn outcome(
        &self,
        job: &Arc<Job>,
        caller: &mut Caller,
        deadline: Option<Instant>,
    ) -> Result<Option<Result<AnyReport>>> {
        match caller.wait_for(job, deadline).await {
            Waited::Ended => Ok(job.take_outcome()),
            Waited::OutOfTime => {
                self.jobs.leave(job.clone());
                Ok(None)
            }
            Waited::Cancelled => {
                job.context.audience.cancel.request();
                self.jobs.leave(job.clone());
                Err(cancelled())
            }
        }
    }

    fn replier<'a>(
        &'a self,
        tool: &Tool,
        options: &'a Options,
        job: Option<&'a Job>,
    ) -> Replier<'a> {
        let root = job.and_then(|job| job.context.root());
        Replier {
            catalog: &self.catalog,
            options,
            reader: self.settings.reader(),
            effect: tool.verb.effect,
            root,
        }
    }
}

/// No client sees it: the answer to a cancelled request is dropped.
fn cancelled() -> Failure {
    Failure::new(Code::Internal, "The call was cancelled.")
}
