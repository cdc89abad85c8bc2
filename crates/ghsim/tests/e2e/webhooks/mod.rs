//! Webhooks, as a receiver on a loopback port gets them.

mod apps;
mod ci;
mod community;
mod deliveries;
mod hooks;
mod issues;
mod pulls;
mod receiver;
mod repos;

use std::ops::Deref;

use self::receiver::{Post, Receiver};
use crate::support::{Hub, Value, assert_has};

/// A world whose hooks lead to a receiver.
struct Watched {
    hub: Hub,
    receiver: Receiver,
}

impl Watched {
    /// `URL` in the world stands for the receiver's.
    #[track_caller]
    fn new(world: &str) -> Self {
        let receiver = Receiver::start();
        Self { hub: Hub::new(&world.replace("URL", &receiver.url)), receiver }
    }

    /// acme/app with these keys, which are indented by four, and a hook for all of acme.
    #[track_caller]
    fn repo(keys: &str) -> Self {
        Self::new(&format!(
            "users: {{alice: {{}}, bob: {{}}}}
orgs:
  acme: {{members: {{alice: admin, bob: admin}}, teams: {{core: [bob]}}, webhooks: [URL]}}
repos:
  acme/lib: {{}}
  acme/app:
    files: {{README.md: \"one\\n\", old.txt: old}}
{keys}"
        ))
    }

    /// What has come since this was last asked, once the world has settled.
    fn posts(&self) -> Vec<Post> {
        self.sim.settle();
        self.receiver.take()
    }

    /// Asserts that exactly these came, in this order, and gives their payloads.
    #[track_caller]
    fn got<const N: usize>(&self, names: [&str; N]) -> [Value; N] {
        let posts = self.posts();
        assert_eq!(posts.iter().map(Post::name).collect::<Vec<_>>(), names);
        std::array::from_fn(|index| posts[index].payload.clone())
    }

    /// Asserts that just this one came, and that its payload has what `expected` has.
    #[track_caller]
    fn got_one(&self, name: &str, expected: Value) -> Value {
        let [payload] = self.got([name]);
        assert_has(&payload, &expected);
        payload
    }
}

impl Deref for Watched {
    type Target = Hub;

    fn deref(&self) -> &Hub {
        &self.hub
    }
}
