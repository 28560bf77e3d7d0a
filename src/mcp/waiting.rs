//! Waiting for a job on a caller's behalf: progress, patience and cancellation.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::jobs::Job;

/// Progress is sent no more often than this, and no more rarely than the heartbeat.
const PAUSE: Duration = Duration::from_millis(100);
const HEARTBEAT: Duration = Duration::from_secs(5);

pub enum Waited {
    Ended,
    OutOfTime,
    Cancelled,
}

pub struct Caller {
    request: RequestContext<RoleServer>,
    /// The protocol wants a number that always rises, which the steps of several phases do not.
    notices: u32,
}

impl Caller {
    pub fn new(request: RequestContext<RoleServer>) -> Self {
        Self {
            request,
            notices: 0,
        }
    }

    pub async fn wait_for(&mut self, job: &Job, deadline: Option<Instant>) -> Waited {
        // So that `wait: 0` has one kind of answer, however quick the job.
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            return Waited::OutOfTime;
        }
        let cancelled = self.request.ct.clone();
        let out_of_time = async {
            match deadline {
                Some(deadline) => sleep_until(deadline).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            () = cancelled.cancelled() => Waited::Cancelled,
            () = job.ended() => Waited::Ended,
            () = out_of_time => Waited::OutOfTime,
            never = self.relay_progress(job) => match never {},
        }
    }

    /// Lets a moment pass. None when the caller has cancelled.
    pub async fn pause(&self) -> Option<()> {
        timeout(3 * PAUSE, self.request.ct.cancelled())
            .await
            .err()
            .map(drop)
    }

    async fn relay_progress(&mut self, job: &Job) -> std::convert::Infallible {
        let Some(token) = self.request.meta.get_progress_token() else {
            return std::future::pending().await;
        };
        let mut activity = job.activity.clone();
        loop {
            let _ = timeout(HEARTBEAT, activity.changed()).await;
            let message = activity
                .borrow_and_update()
                .progress
                .clone()
                .unwrap_or_else(|| job.verb.title.into());
            self.notices += 1;
            let notice = ProgressNotificationParam::new(token.clone(), self.notices.into())
                .with_message(message);
            let _ = self.request.peer.notify_progress(notice).await;
            sleep(PAUSE).await;
        }
    }
}
