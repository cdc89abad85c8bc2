//! Writes the files of `ghsim-spec`. The same packages always give the same bytes.

mod changes;
mod graphql;
mod package;
mod records;
mod rest;
mod versions;
mod webhooks;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use package::Package;

const PINNED: [Package; 3] = [
    Package { name: "openapi", version: "24.0.0", licence: "LICENSE" },
    Package { name: "openapi-webhooks", version: "12.1.0", licence: "LICENSE" },
    Package { name: "graphql-schema", version: "16.0.0", licence: "LICENSE.md" },
];

const DESCRIPTION: &str = "generated/api.github.com.json";
const CONTRACTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/ghsim-spec/contracts");
const SERVED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/ghsim-api/coverage/served.tsv");

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Take the packages from this folder, unpacked as octokit-NAME-VERSION, and not from npm
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Write nothing: list how npm's newest packages differ, and fail if something served does
    #[arg(long, conflicts_with = "from")]
    newest: bool,
}

/// The text of each of [`Contracts::FILES`].
struct Contracts {
    routes: String,
    rest: String,
    webhooks: String,
    graphql: String,
}

impl Contracts {
    const FILES: [&str; 4] = ["routes.tsv", "rest.tsv", "webhooks.tsv", "schema.graphql"];

    fn cut([rest, webhooks, graphql]: [Package; 3], from: &Path) -> Result<Self> {
        let rest = serde_json::from_str(&rest.read(from, DESCRIPTION)?)?;
        let webhooks = serde_json::from_str(&webhooks.read(from, DESCRIPTION)?)?;
        Ok(Self {
            routes: rest::routes(&rest)?,
            rest: rest::schemas(&rest)?,
            webhooks: webhooks::schemas(&webhooks)?,
            graphql: graphql::without_descriptions(&graphql.read(from, "schema.graphql")?)?,
        })
    }

    fn committed() -> Result<Self> {
        let [routes, rest, webhooks, graphql] =
            Self::FILES.map(|name| read(&Path::new(CONTRACTS).join(name)));
        Ok(Self { routes: routes?, rest: rest?, webhooks: webhooks?, graphql: graphql? })
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let downloads = tempfile::tempdir()?;
    if arguments.newest {
        return compare_with_newest(downloads.path());
    } else if arguments.from.is_none() {
        PINNED.iter().try_for_each(|package| package.download(downloads.path()))?;
    }
    write_pinned(arguments.from.as_deref().unwrap_or(downloads.path()))
}

fn write_pinned(from: &Path) -> Result<()> {
    let mut notice = String::from(
        "`cargo xtask spec` writes the files in this folder. They are cut down from the packages \
         below.\nCorrections go in ../exceptions.txt.\n",
    );
    for package in PINNED {
        let licence = package.read(from, package.licence)?;
        notice += &format!("\n== {package} ==\n\n{}\n", licence.trim());
    }
    let Contracts { routes, rest, webhooks, graphql } = Contracts::cut(PINNED, from)?;
    let files = Contracts::FILES.into_iter().zip([routes, rest, webhooks, graphql]);
    fs::create_dir_all(CONTRACTS)?;
    for (name, text) in files.chain([("NOTICE", notice)]) {
        fs::write(Path::new(CONTRACTS).join(name), text)
            .with_context(|| format!("cannot write {name}"))?;
    }
    Ok(())
}

fn compare_with_newest(downloads: &Path) -> Result<()> {
    let mut out = io::stdout().lock();
    let versions = PINNED.iter().map(Package::newest_version).collect::<Result<Vec<_>>>()?;
    let mut newest = PINNED;
    for (package, version) in newest.iter_mut().zip(&versions) {
        writeln!(out, "{package} is pinned, and {version} is the newest")?;
        package.version = version;
        package.download(downloads)?;
    }
    let (old, new) = (Contracts::committed()?, Contracts::cut(newest, downloads)?);
    let changes = changes::between(&old, &new, &read(Path::new(SERVED))?)?;
    changes.iter().try_for_each(|change| writeln!(out, "{change}"))?;
    let served = changes.iter().filter(|change| change.is_served).count();
    writeln!(out, "Changes: {}. In what ghsim serves: {served}.", changes.len())?;
    ensure!(
        served == 0,
        "GitHub changed what ghsim serves: pin the new versions in xtask/src/spec.rs, run \
         `cargo xtask spec`, and mend what is marked `served` above"
    );
    Ok(())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
