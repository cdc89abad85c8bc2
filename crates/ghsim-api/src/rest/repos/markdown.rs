use ghsim_core::{Error, ErrorKind, Result, repos::Repo};
use http::StatusCode;
use serde::Deserialize;

use crate::{
    exchange::response,
    markdown,
    rest::{Call, Reply},
};

const MAX_SIZE: usize = 400 << 10;

pub(super) fn render(call: &mut Call) -> Reply {
    #[derive(Deserialize)]
    struct Body {
        text: String,
        mode: Option<String>,
        context: Option<String>,
    }
    let Body { text, mode, context } = call.body()?;
    if mode.as_deref() != Some("gfm") {
        return html(markdown::document(within_limit(&text)?));
    }
    let home = context.and_then(|name| visible(call, &name));
    html(markdown::linked(&markdown::html(within_limit(&text)?), |word| link(call, home, word)))
}

pub(super) fn render_raw(call: &mut Call) -> Reply {
    html(markdown::document(within_limit(&String::from_utf8_lossy(&call.request.body))?))
}

/// The class and the URL of what `@login`, `#1` or `owner/name#1` names.
fn link(call: &Call, home: Option<&Repo>, word: &str) -> Option<(&'static str, String)> {
    let web = &call.site.web;
    if let Some(login) = word.strip_prefix('@') {
        return Some((
            "user-mention notranslate",
            format!("{web}/{}", call.tx.world.account_named(login)?.login),
        ));
    }
    let (name, number) = word.split_once('#')?;
    let repo = if name.is_empty() { home } else { visible(call, name) }?;
    let issue = repo.issue(number.parse().ok()?).ok()?;
    Some(("issue-link js-issue-link", format!("{web}{}", issue.web_path(repo))))
}

fn visible<'c>(call: &'c Call, name: &str) -> Option<&'c Repo> {
    call.tx.world.repo_named(name).filter(|repo| call.tx.can_see(repo))
}

fn within_limit(text: &str) -> Result<&str> {
    let message = "This API renders Markdown text up to 400 KB in size. The requested text is too large to render via the API.";
    if text.len() > MAX_SIZE { Err(Error::new(ErrorKind::Forbidden, message)) } else { Ok(text) }
}

fn html(html: String) -> Reply {
    Ok(response(StatusCode::OK, "text/html;charset=utf-8", html + "\n"))
}
