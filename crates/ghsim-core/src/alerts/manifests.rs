//! The dependencies that a file declares.

use serde_json::Value;

use super::{Ecosystem, Scope};
use crate::{Error, Result};

/// The ends of the names of those that GitHub reads and the simulator does not.
const UNREAD: &str = "Cargo.toml Gemfile Gemfile.lock .gemspec Package.resolved Pipfile Pipfile.lock \
    composer.json composer.lock .csproj .fsproj .nuspec .vbproj .vcxproj packages.config pnpm-lock.yaml \
    poetry.lock pom.xml pubspec.lock pubspec.yaml pyproject.toml setup.py yarn.lock";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    pub ecosystem: Ecosystem,
    pub name: String,
    /// A version, or what the manifest requires.
    pub version: String,
    pub scope: Scope,
}

/// A file that is no manifest, or a broken one, has none.
pub(super) fn read(path: &str, content: &[u8]) -> Result<Vec<Dependency>> {
    let (name, text) = (path.rsplit('/').next().unwrap_or(path), String::from_utf8_lossy(content));
    let json = || serde_json::from_str::<Value>(&text).unwrap_or_default();
    let is_workflow = path.starts_with(".github/workflows/")
        && (name.ends_with(".yml") || name.ends_with(".yaml"));
    let mut all = match name {
        "package.json" => of_package(&json()),
        "package-lock.json" => of_package_lock(&json()),
        "Cargo.lock" => text.split("[[package]]").filter_map(of_locked_crate).collect(),
        "go.mod" => of_go_module(&text),
        "requirements.txt" => text.lines().filter_map(of_requirement).collect(),
        _ if is_workflow => text.lines().filter_map(of_workflow_line).collect(),
        _ if UNREAD.split_whitespace().any(|end| name.ends_with(end)) => {
            return Err(Error::unsupported(format_args!("the dependencies of `{path}`")));
        }
        _ => Vec::new(),
    };
    all.sort_by(|left, right| (&left.name, &left.version).cmp(&(&right.name, &right.version)));
    all.dedup();
    Ok(all)
}

fn at_runtime(ecosystem: Ecosystem, name: &str, version: &str) -> Dependency {
    Dependency { ecosystem, name: name.into(), version: version.into(), scope: Scope::Runtime }
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn of_package(package: &Value) -> Vec<Dependency> {
    let sections = [("dependencies", Scope::Runtime), ("devDependencies", Scope::Development)];
    let listed = sections.into_iter().flat_map(|(key, scope)| {
        entries(&package[key]).filter_map(move |(name, version)| {
            Some(Dependency { scope, ..at_runtime(Ecosystem::Npm, name, version.as_str()?) })
        })
    });
    listed.collect()
}

fn of_package_lock(lock: &Value) -> Vec<Dependency> {
    let by_path = entries(&lock["packages"])
        .filter_map(|(path, entry)| Some((path.rsplit_once("node_modules/")?.1, entry)));
    let by_name = entries(&lock["dependencies"]).map(|(name, entry)| (name.as_str(), entry));
    let locked = by_path.chain(by_name).filter_map(|(name, entry)| {
        let scope = if entry["dev"] == true { Scope::Development } else { Scope::Runtime };
        Some(Dependency { scope, ..at_runtime(Ecosystem::Npm, name, entry["version"].as_str()?) })
    });
    locked.collect()
}

/// A crate without a source is the project's own.
fn of_locked_crate(table: &str) -> Option<Dependency> {
    let value = |key: &str| {
        table
            .lines()
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(" = \"")?.strip_suffix('"'))
    };
    value("source").and(Some(at_runtime(Ecosystem::Rust, value("name")?, value("version")?)))
}

fn of_go_module(text: &str) -> Vec<Dependency> {
    let (mut all, mut in_block) = (Vec::new(), false);
    let required =
        |name, version: &str| at_runtime(Ecosystem::Go, name, version.trim_start_matches('v'));
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or(line);
        match code.split_whitespace().collect::<Vec<_>>()[..] {
            ["require", "("] => in_block = true,
            [")"] => in_block = false,
            ["require", name, version] => all.push(required(name, version)),
            [name, version] if in_block => all.push(required(name, version)),
            _ => {}
        }
    }
    all
}

fn of_requirement(line: &str) -> Option<Dependency> {
    let line = line.split(['#', ';', '\\']).next()?.trim();
    let (name, required) =
        line.split_at(line.find(['=', '<', '>', '~', '!']).unwrap_or(line.len()));
    let name = name.split('[').next()?.trim().to_lowercase();
    let version = required.trim_start_matches("==").trim();
    name.starts_with(char::is_alphanumeric).then(|| at_runtime(Ecosystem::Pip, &name, version))
}

fn of_workflow_line(line: &str) -> Option<Dependency> {
    let used = line.trim_start_matches([' ', '-']).strip_prefix("uses:")?;
    let (name, version) =
        used.split_whitespace().next()?.trim_matches(['"', '\'']).split_once('@')?;
    let is_action = !name.starts_with("docker:");
    is_action.then(|| at_runtime(Ecosystem::Actions, name, version.trim_start_matches('v')))
}
