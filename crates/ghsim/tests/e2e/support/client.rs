//! Plain HTTP, addressed to GitHub's hosts.

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request, Uri};

use super::assert_has;

/// One caller of the API.
#[derive(Clone)]
pub(crate) struct Client {
    agent: ureq::Agent,
    base: String,
    headers: Vec<(&'static str, String)>,
}

pub(crate) struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    /// Null where the body is not JSON.
    pub json: Value,
}

impl Client {
    pub(crate) fn new(base: &str) -> Self {
        let config =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config.allow_non_standard_methods(true).build().into();
        Self { agent, base: base.into(), headers: Vec::new() }
    }

    pub(crate) fn header(&self, name: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.retain(|(known, _)| *known != name);
        client.headers.push((name, value.into()));
        client
    }

    pub(crate) fn bearer(&self, secret: &str) -> Self {
        self.header("authorization", &format!("Bearer {secret}"))
    }

    pub(crate) fn get(&self, url: &str) -> Answer {
        self.send("GET", url, "")
    }

    pub(crate) fn post(&self, url: &str, body: Value) -> Answer {
        self.send("POST", url, body.to_string())
    }

    pub(crate) fn patch(&self, url: &str, body: Value) -> Answer {
        self.send("PATCH", url, body.to_string())
    }

    pub(crate) fn put(&self, url: &str, body: Value) -> Answer {
        self.send("PUT", url, body.to_string())
    }

    pub(crate) fn delete(&self, url: &str) -> Answer {
        self.send("DELETE", url, "")
    }

    /// The whole answer, with its `errors`.
    pub(crate) fn graphql(&self, query: &str, variables: Value) -> Answer {
        self.post("/graphql", json!({"query": query, "variables": variables}))
    }

    /// The `data` of a query or mutation that must succeed.
    #[track_caller]
    pub(crate) fn data(&self, query: &str, variables: Value) -> Value {
        let mut answer = self.graphql(query, variables).ok();
        assert!(answer.get("errors").is_none(), "{:#}", answer["errors"]);
        answer["data"].take()
    }

    /// `url` is a path on `api.github.com`, or a whole URL that an answer gave.
    pub(crate) fn send(&self, method: &str, url: &str, body: impl AsRef<[u8]>) -> Answer {
        let url: Uri = url
            .replace(' ', "%20")
            .replace('"', "%22")
            .replace('>', "%3E")
            .replace('<', "%3C")
            .parse()
            .unwrap();
        let host = url.authority().map_or("api.github.com", |host| host.as_str());
        let target = format!("{}{}", self.base, url.path_and_query().unwrap());
        let request = Request::builder().method(method).uri(target).header("host", host);
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        let (head, mut body) =
            self.agent.run(request.body(body.as_ref()).unwrap()).unwrap().into_parts();
        let bytes = body.with_config().limit(u64::MAX).read_to_vec().unwrap();
        let json = serde_json::from_slice(&bytes).unwrap_or_default();
        Answer { status: head.status.as_u16(), headers: head.headers, bytes, json }
    }
}

impl Answer {
    /// Asserts the status, and that the body has what `expected` has.
    #[track_caller]
    pub(crate) fn is(self, status: u16, expected: Value) -> Value {
        let body = self.status(status).json;
        assert_has(&body, &expected);
        body
    }

    #[track_caller]
    pub(crate) fn status(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    /// The body of any success.
    #[track_caller]
    pub(crate) fn ok(self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text());
        self.json
    }

    /// Asserts the status and the error's `message`.
    #[track_caller]
    pub(crate) fn refuses(self, status: u16, message: &str) {
        self.is(status, json!({"message": message}));
    }

    /// One key of each item of the list at `pointer`, such as `("", "login")` or `("/items", "number")`.
    #[track_caller]
    pub(crate) fn each(self, pointer: &str, key: &str) -> Value {
        self.ok()
            .pointer(pointer)
            .unwrap()
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item[key].clone())
            .collect()
    }

    /// Empty where there is none.
    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}
