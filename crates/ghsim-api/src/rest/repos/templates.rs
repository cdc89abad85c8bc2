//! The licences and `.gitignore` files that a new repository can start with.

use ghsim_core::{
    Error,
    repos::{License, ignore_template, ignore_templates},
};
use http::StatusCode;
use serde_json::Value;

use crate::{
    exchange::{json_response, response},
    rest::{Call, Reply},
    views,
};

pub(super) fn list_licenses(call: &mut Call) -> Reply {
    let only_featured = call.query("featured") == Some("true");
    call.list(
        License::offered().into_iter().filter(|license| !only_featured || license.is_featured()),
        views::license_simple,
    )
}

pub(super) fn get_license(call: &mut Call) -> Reply {
    let license = License::named(call.param("license")).ok_or_else(Error::not_found)?;
    call.ok(|out| {
        views::license_simple(out, license);
        out.put("html_url", format_args!("http://choosealicense.com/licenses/{}/", license.key()));
        out.put("description", license.name);
        out.put(
            "implementation",
            "Put the text in a file named LICENSE at the top of the repository.",
        );
        for (key, terms) in
            ["permissions", "conditions", "limitations"].into_iter().zip(license.terms())
        {
            out.values(key, terms.split_whitespace());
        }
        out.put("body", license.notice("[year]", "[fullname]"));
        out.put("featured", license.is_featured());
    })
}

pub(super) fn list_ignores(_: &mut Call) -> Reply {
    Ok(json_response(StatusCode::OK, ignore_templates().collect::<Value>().to_string()))
}

pub(super) fn get_ignore(call: &mut Call) -> Reply {
    let (name, source) = (call.param("name"), ignore_template(call.param("name"))?);
    if call.accepts("raw") {
        return Ok(response(StatusCode::OK, "application/vnd.github.raw; charset=utf-8", source));
    }
    call.ok(|out| {
        out.put("name", name);
        out.put("source", source);
    })
}
