//! What a request asks for and what is wrong with it, told without a world: for one that the real
//! GitHub is to answer. Whatever cannot be shown to be a read counts as a write.

use bytes::Bytes;
use ghsim_graphql::{Page, Prepared};
use http::Method;
use serde_json::Value;

use crate::{Api, Finding, Host, Request, Response, Site, Via, auth, graph, rest};

/// These take a POST only for the sake of its body.
const READS_BY_POST: [&str; 3] =
    ["markdown/render", "markdown/render-raw", "repos/generate-release-notes"];
const JSON: &str = "application/json";

pub struct Survey {
    pub via: Via,
    /// As in an [`Answer`](crate::Answer).
    pub op: Option<String>,
    /// The credential that came with the request.
    pub secret: Option<String>,
    pub intent: Intent,
    pub findings: Vec<Finding>,
    operation: Option<Prepared>,
    /// What the GraphQL schema has against the request. GitHub's own may be newer.
    doubts: Vec<Finding>,
}

pub enum Intent {
    Read(Read),
    Write,
    /// A GraphQL request that does not parse, with GitHub's answer to it.
    Malformed(Response),
}

/// A request made anew of the parts that were looked at, so that nothing else can hide a write.
pub struct Read {
    pub method: Method,
    /// Always on one of GitHub's hosts, by https.
    pub url: String,
    /// With its content type.
    pub body: Option<(&'static str, Bytes)>,
    /// The hosts of logs, artifacts and assets take signed URLs instead.
    pub takes_token: bool,
}

impl Api {
    pub fn survey(&self, request: &Request) -> Survey {
        let (_, host, path) = Site::locate(&request.origin, &request.path);
        let mut survey = Survey {
            via: Via::Rest,
            op: None,
            secret: auth::secret(request),
            intent: Intent::Write,
            findings: Vec::new(),
            operation: None,
            doubts: Vec::new(),
        };
        let address = format!("{}{path}", real_origin(host, &request.origin));
        let takes_token =
            matches!(host, Host::Api | Host::Uploads | Host::Web | Host::Raw | Host::Codeload);
        let posted = match (host, path) {
            (Host::Api, "/graphql") => self.survey_graphql(request, &mut survey),
            (Host::Api | Host::Uploads, _) => survey_rest(request, path, &mut survey),
            (Host::Web, _) => survey_git(request, path, &mut survey),
            _ => None,
        };
        let method = request.method.clone();
        if matches!(method, Method::GET | Method::HEAD) {
            let has_query = !request.query.is_empty() && survey.via != Via::Graphql;
            let url = if has_query { format!("{address}?{}", request.query) } else { address };
            survey.intent = Intent::Read(Read { method, url, body: None, takes_token });
        } else if method == Method::POST && posted.is_some() && is_plain(path) {
            survey.intent = Intent::Read(Read { method, url: address, body: posted, takes_token });
        }
        survey
    }

    /// Like the other two, gives the body to send if a POST of it only reads.
    fn survey_graphql(&self, request: &Request, survey: &mut Survey) -> Option<Body> {
        survey.via = Via::Graphql;
        if request.method != Method::POST {
            return None;
        }
        let read = graph::read_request(&request.body);
        let (parsed, only_reads) = match read.and_then(|it| it.only_reads().map(|is| (it, is))) {
            Ok(read) => read,
            Err(rejected) => {
                survey.findings = graph::objections(&rejected);
                survey.intent = Intent::Malformed(graph::rejection(rejected));
                return None;
            }
        };
        match ghsim_graphql::prepare(self.schema(), &parsed) {
            Ok(operation) => {
                survey.op = graph::name_of(&operation);
                survey.findings = graph::remarks(&operation).collect();
                survey.operation = Some(operation);
            }
            Err(rejected) if only_reads => survey.doubts = graph::objections(&rejected),
            Err(rejected) => survey.findings = graph::objections(&rejected),
        }
        only_reads.then(|| (JSON, parsed.to_json().into()))
    }
}

type Body = (&'static str, Bytes);

impl Survey {
    /// Adds the findings that GitHub's answer brings out, and gives the pages of connections in it.
    pub fn review(&mut self, response: &Response) -> Vec<Page> {
        if self.via != Via::Graphql {
            return Vec::new();
        }
        let body: Value = serde_json::from_slice(response.body()).unwrap_or_default();
        let errors = body["errors"].as_array().map_or(&[][..], Vec::as_slice);
        // An error with a type is about the data or the quota, and not about the document.
        if body["data"].is_null() && errors.iter().any(|error| error["type"].is_null()) {
            self.findings.append(&mut self.doubts);
        }
        let finding =
            |error: &Value| graph::finding_of(error["type"].as_str()?, error["message"].as_str()?);
        self.findings.extend(errors.iter().filter_map(finding));
        self.findings.dedup();
        self.operation.as_ref().map(|it| it.pages_in(&body["data"])).unwrap_or_default()
    }
}

fn survey_rest(request: &Request, path: &str, survey: &mut Survey) -> Option<Body> {
    // `Link` headers name a repository by its id. Any name finds the same operation.
    let named = path.strip_prefix("/repositories/").map(|rest| format!("/repos/by-id/{rest}"));
    let route = ghsim_spec::route(request.method.as_str(), named.as_deref().unwrap_or(path))?;
    let operation = route.operation;
    survey.op = Some(operation.id.into());
    survey.findings = rest::findings_of(operation, request);
    let content_type = if operation.takes_json_body() { JSON } else { "text/plain" };
    READS_BY_POST.contains(&operation.id).then(|| (content_type, request.body.clone()))
}

fn survey_git(request: &Request, path: &str, survey: &mut Survey) -> Option<Body> {
    let service = match path.splitn(4, '/').nth(3)? {
        "info/refs" => request.query.split('&').find_map(|pair| pair.strip_prefix("service="))?,
        service => service,
    };
    let op = match service {
        "git-upload-pack" => "git/fetch",
        "git-receive-pack" => "git/push",
        _ => return None,
    };
    (survey.via, survey.op) = (Via::Git, Some(op.into()));
    path.ends_with("/git-upload-pack")
        .then(|| ("application/x-git-upload-pack-request", request.body.clone()))
}

fn real_origin(host: Host, addressed: &str) -> String {
    let site = Site::github();
    let name = addressed.split_once("://").map_or(addressed, |(_, name)| name);
    match host {
        Host::Api => site.api,
        Host::Web => site.web,
        Host::Uploads => site.uploads,
        Host::Raw => site.raw,
        Host::Codeload => site.codeload,
        Host::Files if !name.ends_with(".githubusercontent.com") => site.files,
        Host::Files | Host::Gist | Host::GistFiles | Host::Other => format!("https://{name}"),
    }
}

/// Whether no server could take the path for another by decoding or shortening it.
fn is_plain(path: &str) -> bool {
    path.split('/').skip(1).all(|part| {
        !part.trim_matches('.').is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    })
}
