use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tempfile::TempDir;

use crate::inherited::{self, Variables};
use crate::{Error, Isolation, Result, gh, git_config};

pub(crate) const LOOPBACK_NAMES: &str = "localhost,127.0.0.1,::1";
/// An address at which no keyring answers. Without any, clients look for the usual one.
pub(crate) const NO_SESSION_BUS: &str = "unix:path=/dev/null";

const PROXY_VARIABLES: [&str; 6] =
    ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];
const BUNDLE_VARIABLES: [&str; 6] = [
    "CURL_CA_BUNDLE",
    "GIT_SSL_CAINFO",
    "HTTPLIB2_CA_CERTS",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "SSL_CERT_FILE",
];

/// How clients reach one world.
#[derive(Clone, Debug, Default)]
pub struct Routing {
    /// The port on 127.0.0.1 that is proxy, TLS endpoint and plain URL.
    pub port: u16,
    pub ca_pem: String,
    /// Whether any outside host is allowed, for which clients need the system's roots too.
    pub outside_hosts: bool,
    /// A socket that takes plain HTTP, for a gh that cannot be given a CA. Only macOS needs it.
    pub gh_socket: Option<PathBuf>,
    /// Without it gh runs unwatched.
    pub wrapper: Option<gh::Wrapper>,
    /// The network that commands run in, if not this process's own.
    pub isolation: Option<Arc<Isolation>>,
}

/// Who a child acts as.
#[derive(Clone, Debug)]
pub struct Identity {
    pub token: String,
    pub name: String,
    pub email: String,
}

/// What an environment starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    /// This process's variables and home, without credentials and routes.
    Inherited,
    /// `PATH`, the locale and a fresh home.
    Clean,
}

/// The variables of a child, and the temporary folder that they point into, which goes on drop.
#[derive(Debug)]
pub struct Environment {
    folder: TempDir,
    variables: Variables,
    isolation: Option<Arc<Isolation>>,
}

/// The variable that holds the token of a user or token of the world.
pub fn token_variable(name: &str) -> String {
    let name = name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    format!("GH_SIM_TOKEN_{name}")
}

impl Environment {
    /// Without an identity the child has no token, no git name and no git login, as a job has none.
    pub fn new(routing: &Routing, base: Base, identity: Option<&Identity>) -> Result<Self> {
        Self::write(routing, base, identity).map_err(Error::folder)
    }

    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> &mut Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    pub fn remove(&mut self, name: impl AsRef<OsStr>) -> &mut Self {
        self.variables.remove(name.as_ref());
        self
    }

    pub fn get(&self, name: impl AsRef<OsStr>) -> Option<&OsStr> {
        self.variables.get(name.as_ref()).map(OsString::as_os_str)
    }

    /// What another process must lay over this one's variables to be routed alike: all that is not
    /// merely inherited, and an empty value for each variable that is withheld.
    pub fn overlay(&self) -> BTreeMap<String, String> {
        let text = |text: &OsStr| text.to_string_lossy().into_owned();
        let withheld = std::env::vars_os()
            .filter(|(name, _)| !self.variables.contains_key(name))
            .map(|(name, _)| (text(&name), String::new()));
        let ours = self.variables.iter().filter(|(name, value)| {
            let is_route = ["NODE_", "GH_", "GIT", "NO_PROXY", "no_proxy", "NETRC", "DBUS_"]
                .iter()
                .any(|prefix| name.as_encoded_bytes().starts_with(prefix.as_bytes()));
            is_route || std::env::var_os(name).as_ref() != Some(value)
        });
        withheld.chain(ours.map(|(name, value)| (text(name), text(value)))).collect()
    }

    /// A private folder that lives as long as this environment.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A command with these variables and no others. `program` is looked up on the child's `PATH`.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables);
        if let Some(isolation) = &self.isolation {
            isolation.clone().confine(&mut command);
        }
        command
    }

    fn write(routing: &Routing, base: Base, identity: Option<&Identity>) -> io::Result<Self> {
        let folder = private_folder()?;
        let variables = match base {
            Base::Inherited => inherited::harmless(),
            Base::Clean => inherited::essential(),
        };
        let mut environment = Self { folder, variables, isolation: routing.isolation.clone() };
        if base == Base::Clean {
            let home = environment.path("home");
            fs::create_dir(&home)?;
            environment.set("HOME", home);
        }
        if let Some(Identity { token, .. }) = identity {
            environment.set("GH_TOKEN", token).set("GITHUB_TOKEN", token);
        }
        let url = format!("http://127.0.0.1:{}", routing.port);
        environment.set("GH_SIM_URL", &url);
        environment.route(routing, &url)?;
        environment.route_node(routing.port)?;
        environment.configure_git(&url, base, identity)?;
        environment.hide_logins()?;
        environment.configure_gh(routing)?;
        Ok(environment)
    }

    fn route(&mut self, routing: &Routing, url: &str) -> io::Result<()> {
        let mut bundle = routing.ca_pem.trim_end().to_owned() + "\n";
        if routing.outside_hosts {
            bundle += system_roots();
        }
        let bundle = self.file("ca.pem", &bundle)?;
        for name in BUNDLE_VARIABLES {
            self.set(name, &bundle);
        }
        // Go adds the system's folder of roots to the bundle, which costs each gh a quarter of its start.
        let no_roots = self.path("no-roots");
        fs::create_dir(&no_roots)?;
        self.set("SSL_CERT_DIR", no_roots);
        for name in PROXY_VARIABLES {
            self.set(name, url);
        }
        self.set("NO_PROXY", LOOPBACK_NAMES).set("no_proxy", LOOPBACK_NAMES);
        if cfg!(target_os = "macos") {
            self.extend("GODEBUG", "x509sslcertoverrideplatform=1", ",");
        }
        Ok(())
    }

    fn route_node(&mut self, port: u16) -> io::Result<()> {
        let source = include_str!("assets/preload.cjs").replace("{{port}}", &port.to_string());
        let preload = self.file("preload.cjs", &source)?;
        let quoted = preload.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
        self.extend("NODE_OPTIONS", format!("--require \"{quoted}\""), " ");
        self.set("NODE_USE_ENV_PROXY", "1");
        Ok(())
    }

    fn configure_git(&mut self, url: &str, base: Base, who: Option<&Identity>) -> io::Result<()> {
        let origins = who.map_or(Vec::new(), |_| vec!["https://github.com".into(), url.into()]);
        let mut config = git_config::global(who);
        match base {
            // A clean child works in repositories of its own making, and may log them in itself.
            Base::Clean => config += &git_config::login(&origins),
            Base::Inherited => {
                let overrides = git_config::overrides(&origins, url);
                self.set("GIT_CONFIG_COUNT", overrides.len().to_string());
                for (index, (key, value)) in overrides.into_iter().enumerate() {
                    self.set(format!("GIT_CONFIG_KEY_{index}"), key);
                    self.set(format!("GIT_CONFIG_VALUE_{index}"), value);
                }
            }
        }
        let config = self.file("gitconfig", &config)?;
        self.set("GIT_CONFIG_GLOBAL", config).set("GIT_CONFIG_NOSYSTEM", "1");
        self.set("GIT_TERMINAL_PROMPT", "0");
        Ok(())
    }

    /// Closes the ways to a real login that need no variable: keyring, netrc, curlrc and ssh keys.
    fn hide_logins(&mut self) -> io::Result<()> {
        self.set("DBUS_SESSION_BUS_ADDRESS", NO_SESSION_BUS).set("NETRC", "/dev/null");
        self.file(".curlrc", "")?;
        let folder = self.folder().to_owned();
        self.set("CURL_HOME", folder);

        let bin = self.path("bin");
        fs::create_dir(&bin)?;
        let ssh = bin.join("ssh");
        let mut script = OpenOptions::new().write(true).create_new(true).mode(0o700).open(&ssh)?;
        script.write_all(include_bytes!("assets/ssh.sh"))?;
        let ssh = ssh.to_string_lossy();
        self.set("GIT_SSH_COMMAND", &*shlex::try_quote(&ssh).map_err(io::Error::other)?);
        self.variables.entry("PATH".into()).or_insert_with(|| "/usr/bin:/bin".into());
        self.extend("PATH", bin, ":");
        Ok(())
    }

    fn configure_gh(&mut self, routing: &Routing) -> io::Result<()> {
        // gh makes both folders when it needs them. It caches run logs by id, which worlds share.
        let (config, cache) = (self.path("gh"), self.path("cache"));
        if let Some(socket) = &routing.gh_socket {
            fs::create_dir(&config)?;
            let socket = serde_json::to_string(socket)?;
            self.file("gh/config.yml", &format!("version: \"1\"\nhttp_unix_socket: {socket}\n"))?;
        }
        if let Some(wrapper) = &routing.wrapper {
            wrapper.install(&self.path("bin"), routing, &self.path("ca.pem"), &config)?;
        }
        self.set("GH_CONFIG_DIR", config).set("XDG_CACHE_HOME", cache);
        self.set("GH_TELEMETRY", "false").set("GH_NO_UPDATE_NOTIFIER", "1");
        self.set("GH_NO_EXTENSION_UPDATE_NOTIFIER", "1");
        Ok(())
    }

    /// Puts `item` first in a variable that is a list.
    fn extend(&mut self, name: &str, item: impl Into<OsString>, separator: &str) {
        let mut list = item.into();
        if let Some(rest) = self.get(name).filter(|rest| !rest.is_empty()) {
            list.extend([separator.as_ref(), rest]);
        }
        self.set(name, list);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    fn file(&self, name: &str, content: &str) -> io::Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, content)?;
        Ok(path)
    }
}

pub(crate) fn private_folder() -> io::Result<TempDir> {
    tempfile::Builder::new().prefix("ghsim-").permissions(Permissions::from_mode(0o700)).tempdir()
}

fn system_roots() -> &'static str {
    static ROOTS: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let mut pem = String::new();
        for certificate in rustls_native_certs::load_native_certs().certs {
            pem += "-----BEGIN CERTIFICATE-----\n";
            for line in certificate.chunks(48) {
                BASE64_STANDARD.encode_string(line, &mut pem);
                pem.push('\n');
            }
            pem += "-----END CERTIFICATE-----\n";
        }
        pem
    });
    &ROOTS
}
