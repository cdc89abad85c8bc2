//! Writes the files of `ghsim-spec`. The same packages always give the same bytes.

mod graphql;
mod package;
mod records;
mod rest;
mod versions;
mod webhooks;

use std::{fs, path::PathBuf};

use anyhow::{Context, Result};
use package::Package;

const REST: Package = Package { name: "openapi", version: "24.0.0", licence: "LICENSE" };
const WEBHOOKS: Package =
    Package { name: "openapi-webhooks", version: "12.1.0", licence: "LICENSE" };
const GRAPHQL: Package =
    Package { name: "graphql-schema", version: "16.0.0", licence: "LICENSE.md" };

const DESCRIPTION: &str = "generated/api.github.com.json";

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Take the packages from this folder, unpacked as octokit-NAME-VERSION, and not from npm
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let downloads = tempfile::tempdir()?;
    let from = arguments.from.as_deref().unwrap_or(downloads.path());
    let mut notice = String::from(
        "`cargo xtask spec` writes the files in this folder. They are cut down from the packages \
         below.\nCorrections go in ../exceptions.txt.\n",
    );
    for package in [REST, WEBHOOKS, GRAPHQL] {
        if arguments.from.is_none() {
            package.download(from)?;
        }
        let licence = package.read(from, package.licence)?;
        notice += &format!("\n== {package} ==\n\n{}\n", licence.trim());
    }

    let rest = serde_json::from_str(&REST.read(from, DESCRIPTION)?)?;
    let webhooks = serde_json::from_str(&WEBHOOKS.read(from, DESCRIPTION)?)?;
    let files = [
        ("NOTICE", notice),
        ("routes.tsv", rest::routes(&rest)?),
        ("rest.tsv", rest::schemas(&rest)?),
        ("webhooks.tsv", webhooks::schemas(&webhooks)?),
        ("schema.graphql", graphql::without_descriptions(&GRAPHQL.read(from, "schema.graphql")?)?),
    ];

    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../crates/ghsim-spec/contracts");
    fs::create_dir_all(&folder)?;
    for (name, text) in files {
        fs::write(folder.join(name), text).with_context(|| format!("cannot write {name}"))?;
    }
    Ok(())
}
