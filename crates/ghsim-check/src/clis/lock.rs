//! A CLI that an npm lock file pins. Only these steps reach a registry, through the user's own npm.

use std::{ffi::OsStr, fs, io, path::Path, process::Command, time::Duration};

use ghsim_yaml::{FilePath, Node, Place};
use serde_json::Value;

use super::{
    Cli,
    room::{Ran, Room},
};
use crate::{Finding, Kind};

const PATIENCE: Duration = Duration::from_secs(900);
/// No script of a package runs before its signature has been looked at.
const INSTALL: [&str; 4] = ["ci", "--ignore-scripts", "--no-audit", "--no-fund"];

/// The package of a lock file that has the program.
struct Pinned<'a> {
    cli: &'a Cli<'a>,
    lock: &'a FilePath,
    room: &'a Room,
    document: Value,
    key: String,
    place: Place,
}

impl Cli<'_> {
    /// Whether the program can now be run.
    pub(super) fn install(
        &self,
        lock: &FilePath,
        program: &OsStr,
        room: &mut Room,
        findings: &mut Vec<Finding>,
    ) -> io::Result<bool> {
        let pinned = match Pinned::find(self, lock, room, &program.to_string_lossy()) {
            Ok(pinned) => pinned,
            Err(message) => {
                let fix = "name the package-lock.json of a folder that depends on the CLI";
                findings.push(self.finding(Kind::CliLockBroken, &lock.place, message, fix));
                return Ok(false);
            }
        };
        let installed = pinned.npm_ci(&room.packages(), &pinned.document)?;
        if !installed.exit.success() {
            findings.push(pinned.failure("npm ci", &installed));
            return Ok(false);
        }
        findings.extend(pinned.check_hash()?);
        let doubt = pinned.check_signatures()?;
        let is_forged = doubt.as_ref().is_some_and(|it| it.kind == Kind::CliBadSignature);
        findings.extend(doubt);
        if is_forged {
            return Ok(false);
        }
        let built = pinned.npm(&room.packages(), &["rebuild"])?;
        if !built.exit.success() {
            findings.push(pinned.failure("npm rebuild", &built));
            return Ok(false);
        }
        room.prefer_packages().map(|()| true)
    }
}

impl<'a> Pinned<'a> {
    fn find(
        cli: &'a Cli,
        lock: &'a FilePath,
        room: &'a Room,
        program: &str,
    ) -> Result<Self, String> {
        let node = lock.read_node().map_err(|error| error.message().to_owned())?;
        let mut packages = node.get("packages").into_iter().flat_map(Node::entries);
        let entry = packages.find(|entry| {
            entry.name().matches("node_modules/").count() == 1
                && entry.value.get("bin").is_some_and(|bin| bin.get(program).is_some())
        });
        let entry =
            entry.ok_or(format!("no package in this lock file has the program `{program}`"))?;
        let (key, place) = (entry.name().to_owned(), entry.key.place.clone());
        Ok(Self { cli, lock, room, document: node.to_json(), key, place })
    }

    fn entry(&self) -> &Value {
        &self.document["packages"][&self.key]
    }

    /// As `name@version`.
    fn package(&self) -> String {
        let name =
            self.entry()["name"].as_str().unwrap_or(self.key.trim_start_matches("node_modules/"));
        format!("{name}@{}", self.entry()["version"].as_str().unwrap_or_default())
    }

    fn finding(&self, kind: Kind, message: String, fix: &str) -> Finding {
        self.cli.finding(kind, &self.place, message, fix)
    }

    fn npm(&self, folder: &Path, arguments: &[&str]) -> io::Result<Ran> {
        let mut command = Command::new("npm");
        command
            .args(arguments)
            .args(["--no-update-notifier", "--loglevel=error"])
            .current_dir(folder);
        self.room.run_within(command, None, PATIENCE)
    }

    fn npm_ci(&self, folder: &Path, document: &Value) -> io::Result<Ran> {
        fs::create_dir(folder)?;
        fs::write(folder.join("package-lock.json"), document.to_string())?;
        for name in ["package.json", ".npmrc"] {
            let beside = self.lock.with_file_name(name);
            if beside.exists() {
                fs::copy(beside, folder.join(name))?;
            }
        }
        self.npm(folder, &INSTALL)
    }

    fn failure(&self, command: &str, ran: &Ran) -> Finding {
        let is_offline =
            pattern!(r"code (ENOTFOUND|EAI_AGAIN|ECONN|ETIMEDOUT|ENETUNREACH|ENOTCACHED|E5\d\d)");
        let (kind, fix) = match is_offline.is_match(&ran.text) {
            true => (Kind::CannotCheck, "run it again where the registry can be reached"),
            false => (Kind::CliLockBroken, "run `npm install` beside it, and read the difference"),
        };
        let message = format!("`{command}` {} on this lock file", ran.exit);
        self.finding(kind, message, fix).with_details(ran.gist())
    }

    /// Installs a copy of the lock whose hash is wrong, which npm must refuse.
    fn check_hash(&self) -> io::Result<Option<Finding>> {
        let fix = "delete the lock file, and make it again with `npm install`";
        let packages = self.document["packages"].as_object().into_iter().flatten();
        let unhashed = packages.filter(|(key, entry)| {
            let has_no_archive = entry["link"] == true || entry["inBundle"] == true;
            key.contains("node_modules/") && !has_no_archive && !entry["integrity"].is_string()
        });
        let unhashed: Vec<_> = unhashed.map(|(key, _)| key.as_str()).collect();
        if !unhashed.is_empty() {
            let message = format!("the lock file has no hash for {}", unhashed.join(", "));
            return Ok(Some(self.finding(Kind::CliLockNotEnforced, message, fix)));
        }
        let mut changed = self.document.clone();
        changed["packages"][&self.key]["integrity"] = format!("sha512-{}==", "A".repeat(86)).into();
        let ran = self.npm_ci(&self.room.path("changed"), &changed)?;
        Ok(match ran.exit.success() {
            false if ran.text.contains("EINTEGRITY") => None,
            false => Some(Finding { kind: Kind::CannotCheck, ..self.failure("npm ci", &ran) }),
            true => {
                let message =
                    format!("`npm ci` succeeded with a changed hash for {}", self.package());
                let fix = "make it a plain dependency, as npm skips an optional one that fails";
                Some(self.finding(Kind::CliLockNotEnforced, message, fix))
            }
        })
    }

    fn check_signatures(&self) -> io::Result<Option<Finding>> {
        let (folder, package) = (self.room.packages(), self.package());
        let fix = "install from a registry that passes signatures on, or waive this";
        let offered = self.npm(&folder, &["view", &package, "dist.signatures", "--json"])?;
        if !offered.stdout.contains("\"sig\"") {
            let message = format!("the registry offers no signature for {package}");
            return Ok(Some(self.finding(Kind::CliUnsigned, message, fix)));
        }
        let audit = self.npm(&folder, &["audit", "signatures", "--json", "--fetch-retries=0"])?;
        let report: Value = serde_json::from_str(&audit.stdout).unwrap_or_default();
        let names = |list: &str| {
            let packages = report[list].as_array().into_iter().flatten();
            packages.filter_map(|package| package["name"].as_str()).collect::<Vec<_>>().join(", ")
        };
        Ok(match (names("invalid"), names("missing")) {
            (invalid, _) if !invalid.is_empty() => {
                let message = format!("the registry's signature does not fit {invalid}");
                Some(self.finding(
                    Kind::CliBadSignature,
                    message,
                    "do not run it; tell the registry",
                ))
            }
            (_, missing) if !missing.is_empty() => {
                let message = format!("the registry offers no signature for {missing}");
                Some(self.finding(Kind::CliUnsigned, message, fix))
            }
            _ if audit.exit.success() => None,
            _ => {
                let cause = report["error"]["summary"].as_str().unwrap_or("npm gave no report");
                let message = format!("the signatures could not be verified: {cause}");
                Some(self.finding(Kind::CliUnsigned, message, "run `npm audit signatures` by hand"))
            }
        })
    }
}
