//! Anthropic's Messages API and OpenAI's chat completions, as far as a judge needs them.

use std::{env, time::Duration};

use ghsim_net::Outbound;
use http::{HeaderMap, Request, StatusCode};
use serde_json::{Value, json};

use super::blocked;
use crate::{
    Problem,
    scenario::{Judge, Provider},
};

const RETRIES: u32 = 3;
const PATIENCE: Duration = Duration::from_secs(300);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Endpoint {
    provider: Provider,
    url: String,
    key: Option<String>,
    pub model: String,
}

/// What went wrong, and whether and when to try again.
struct Trouble {
    why: String,
    is_passing: bool,
    wait: Option<Duration>,
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

impl Endpoint {
    pub(super) fn scripted(base: String) -> Self {
        Self {
            provider: Provider::OpenAi,
            url: base + "/v1/chat/completions",
            key: None,
            model: "scripted".to_owned(),
        }
    }

    pub(super) fn for_judge(judge: &Judge) -> Result<Self, Problem> {
        let settings = |provider| {
            let prefix = if provider == Provider::Anthropic { "ANTHROPIC" } else { "OPENAI" };
            let (key, url) =
                (variable(&format!("{prefix}_API_KEY")), variable(&format!("{prefix}_BASE_URL")));
            (key.is_some() || url.is_some()).then_some((provider, key, url))
        };
        let found = match judge.provider {
            Some(provider) => settings(provider),
            None => settings(Provider::Anthropic).or_else(|| settings(Provider::OpenAi)),
        };
        let (provider, key, url) = found.ok_or_else(|| {
            blocked("the judge has no provider").help("set ANTHROPIC_API_KEY or OPENAI_API_KEY, or for a server of your own OPENAI_BASE_URL")
        })?;
        let (base, path, model) = match provider {
            Provider::Anthropic => {
                ("https://api.anthropic.com", "/v1/messages", "claude-sonnet-4-5")
            }
            Provider::OpenAi => ("https://api.openai.com/v1", "/chat/completions", "gpt-4.1"),
        };
        Ok(Self {
            provider,
            url: format!("{}{path}", url.as_deref().unwrap_or(base).trim_end_matches('/')),
            key,
            model: judge
                .model
                .clone()
                .or_else(|| variable("GH_SIM_JUDGE_MODEL"))
                .unwrap_or_else(|| model.to_owned()),
        })
    }

    pub(super) async fn ask(&self, instructions: &str, material: &str) -> Result<String, Problem> {
        let user = json!({"role": "user", "content": material});
        let body = match self.provider {
            Provider::Anthropic => {
                json!({"model": self.model, "max_tokens": 8192, "system": instructions, "messages": [user]})
            }
            Provider::OpenAi => {
                json!({"model": self.model, "messages": [{"role": "system", "content": instructions}, user]})
            }
        };
        let (outbound, mut retries) = (Outbound::from_variables(variable), 0);
        loop {
            match self.post(&outbound, &body).await {
                Ok(answer) => return self.text_of(&answer),
                Err(trouble) if trouble.is_passing && retries < RETRIES => {
                    tokio::time::sleep(
                        trouble.wait.unwrap_or(Duration::from_millis(500 << retries)),
                    )
                    .await;
                    retries += 1;
                }
                Err(trouble) => {
                    let tries = if retries > 0 {
                        format!(" in {} tries", retries + 1)
                    } else {
                        String::new()
                    };
                    return Err(blocked(format!(
                        "the judge gave no answer{tries}: {}",
                        trouble.why
                    )));
                }
            }
        }
    }

    async fn post(&self, outbound: &Outbound, body: &Value) -> Result<Value, Trouble> {
        let trouble = |why: String, is_passing| Trouble { why, is_passing, wait: None };
        let mut request = Request::post(&self.url).header("content-type", "application/json");
        if self.provider == Provider::Anthropic {
            request = request.header("anthropic-version", "2023-06-01");
        }
        request = match (self.provider, &self.key) {
            (_, None) => request,
            (Provider::Anthropic, Some(key)) => request.header("x-api-key", key),
            (Provider::OpenAi, Some(key)) => {
                request.header("authorization", format!("Bearer {key}"))
            }
        };
        let request = request
            .body(body.to_string().into())
            .map_err(|error| trouble(format!("its URL or key is malformed: {error}"), false))?;
        let response = tokio::time::timeout(PATIENCE, outbound.send(request)).await;
        let response = response
            .map_err(|_| trouble("it timed out".to_owned(), true))?
            .map_err(|error| trouble(error.to_string(), true))?;

        let (status, answer) = (
            response.status(),
            serde_json::from_slice::<Value>(response.body()).unwrap_or_default(),
        );
        if status.is_success() {
            return Ok(answer);
        }
        let wait = asked_wait(response.headers());
        let said =
            answer["error"]["message"].as_str().or(status.canonical_reason()).unwrap_or_default();
        Err(Trouble {
            why: format!("{} {said}", status.as_u16()),
            is_passing: is_passing(status, response.headers(), &answer)
                && wait.is_none_or(|wait| wait <= LONGEST_WAIT),
            wait,
        })
    }

    fn text_of(&self, answer: &Value) -> Result<String, Problem> {
        let (text, stop) = match self.provider {
            Provider::Anthropic => {
                let blocks = answer["content"].as_array().into_iter().flatten();
                (
                    blocks.filter_map(|block| block["text"].as_str()).collect(),
                    &answer["stop_reason"],
                )
            }
            Provider::OpenAi => {
                let choice = &answer["choices"][0];
                (
                    choice["message"]["content"].as_str().unwrap_or_default().to_owned(),
                    &choice["finish_reason"],
                )
            }
        };
        match stop.as_str() {
            Some(why @ ("max_tokens" | "length" | "refusal" | "content_filter")) => {
                Err(blocked(format!("the judge's answer was cut short: {why}"))
                    .output("answer", text))
            }
            _ => Ok(text),
        }
    }
}

/// The rule of both makers' own clients. A spent quota is a 429 too, and no wait mends it.
fn is_passing(status: StatusCode, headers: &HeaderMap, answer: &Value) -> bool {
    match headers.get("x-should-retry") {
        _ if answer["error"]["code"] == "insufficient_quota" => false,
        Some(advice) => advice == "true",
        None => status.is_server_error() || matches!(status.as_u16(), 408 | 409 | 429),
    }
}

fn asked_wait(headers: &HeaderMap) -> Option<Duration> {
    let number = |name| headers.get(name)?.to_str().ok()?.parse::<f64>().ok();
    let seconds =
        number("retry-after-ms").map(|ms| ms / 1000.0).or_else(|| number("retry-after"))?;
    Duration::try_from_secs_f64(seconds).ok()
}
