//! Cancellation. Stopping a run stops its matrices, and stopping a matrix its jobs.

use std::{pin::Pin, sync::Arc};

use ghsim_core::actions::Cancel;
use tokio::sync::watch;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Request {
    pub how: Cancel,
    /// For the annotation of each job that it stops.
    pub why: String,
}

#[derive(Default)]
pub(crate) struct Stop {
    request: watch::Sender<Option<Request>>,
    parent: Option<Arc<Stop>>,
}

impl Stop {
    pub(crate) fn child(self: &Arc<Self>) -> Arc<Self> {
        Arc::new(Self { request: watch::Sender::default(), parent: Some(self.clone()) })
    }

    pub(crate) fn descends_from(&self, other: &Arc<Self>) -> bool {
        self.parent
            .as_ref()
            .is_some_and(|parent| Arc::ptr_eq(parent, other) || parent.descends_from(other))
    }

    pub(crate) fn request(&self, how: Cancel, why: impl Into<String>) {
        self.request.send_modify(|request| {
            if request.is_none() || how == Cancel::Forced {
                *request = Some(Request { how, why: why.into() });
            }
        });
    }

    /// The strongest request that applies.
    pub(crate) fn requested(&self) -> Option<Request> {
        let (own, inherited) = (
            self.request.borrow().clone(),
            self.parent.as_ref().and_then(|parent| parent.requested()),
        );
        own.into_iter().chain(inherited).max_by_key(|request| request.how == Cancel::Forced)
    }

    /// Waits for any request, or for a forced one only.
    pub(crate) fn wait(&self, only_forced: bool) -> Pin<Box<dyn Future<Output = ()> + Send + '_>> {
        Box::pin(async move {
            let mut own = self.request.subscribe();
            let counts = |request: &Option<Request>| {
                request.as_ref().is_some_and(|r| !only_forced || r.how == Cancel::Forced)
            };
            tokio::select! {
                () = async { drop(own.wait_for(counts).await) } => {}
                Some(()) = async { self.parent.as_ref()?.wait(only_forced).await; Some(()) } => {}
            }
        })
    }
}
