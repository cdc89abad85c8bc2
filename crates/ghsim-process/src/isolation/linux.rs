use std::fs::{self, File};
use std::io;
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use nix::errno::Errno;
use nix::libc;
use nix::mount::{MsFlags, mount};
use nix::sched::{CloneFlags, setns, unshare};
use nix::sys::socket::{AddressFamily, SockFlag, SockType, socket};
use nix::unistd::{getegid, geteuid};
use tempfile::TempDir;
use tokio::net::TcpSocket;
use tokio::runtime::Handle;
use tokio::task::JoinSet;

use super::{dns, forked};
use crate::environment::private_folder;
use crate::{Error, Result};

const HOSTS: &str = "\
127.0.0.1 localhost
::1 localhost
127.0.0.1 github.com api.github.com uploads.github.com codeload.github.com raw.githubusercontent.com
";

/// A user and a network namespace, which all commands of one world share.
#[derive(Debug)]
pub struct Isolation {
    user: OwnedFd,
    network: OwnedFd,
    /// Each file or folder of ours, and the system's that it hides.
    covers: Vec<(PathBuf, &'static Path)>,
    _folder: TempDir,
    _name_server: JoinSet<()>,
}

impl Isolation {
    /// Tries all that a command will need, so that a system that forbids any of it is known now.
    pub fn new(runtime: &Handle) -> Result<Self> {
        let folder = private_folder().map_err(Error::folder)?;
        let covers = write_covers(folder.path()).map_err(Error::folder)?;
        Self::create(runtime, folder, covers).map_err(Error::NoIsolation)
    }

    /// Listeners on 127.0.0.1 inside.
    pub fn listen(&self, ports: &[u16]) -> Result<Vec<TcpListener>> {
        let bind = |&port| Ok(TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.into());
        let listeners = self.inside(|| ports.iter().map(bind).collect())?;
        Ok(listeners.into_iter().map(Into::into).collect())
    }

    /// A socket with which to reach a server that runs inside.
    pub fn socket(&self, ipv6: bool) -> Result<TcpSocket> {
        let family = if ipv6 { AddressFamily::Inet6 } else { AddressFamily::Inet };
        let make = || Ok(vec![socket(family, SockType::Stream, SockFlag::SOCK_NONBLOCK, None)?]);
        let made = self.inside(make)?.pop().ok_or(Error::Isolated(Errno::EBADF.into()))?;
        Ok(TcpSocket::from_std_stream(made.into()))
    }

    /// Makes the command start inside.
    #[allow(unsafe_code)]
    pub fn confine(self: Arc<Self>, command: &mut Command) {
        let enter = move || self.join().and_then(|()| cover(&self.covers));
        // SAFETY: the closure makes system calls on what was prepared before, and takes no lock.
        unsafe { command.pre_exec(enter) };
    }

    fn create(
        runtime: &Handle,
        folder: TempDir,
        covers: Vec<(PathBuf, &'static Path)>,
    ) -> io::Result<Self> {
        let (user, group) = (geteuid(), getegid());
        let made = forked::descriptors(|| {
            unshare(CloneFlags::CLONE_NEWUSER | CloneFlags::CLONE_NEWNET)?;
            // The user stays who they are.
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
            fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
            cover(&covers)?;
            raise_loopback()?;
            Ok(vec![
                File::open("/proc/self/ns/user")?.into(),
                File::open("/proc/self/ns/net")?.into(),
                UdpSocket::bind((Ipv4Addr::LOCALHOST, 53))?.into(),
            ])
        })?;
        let [user, network, dns] = <[OwnedFd; 3]>::try_from(made).map_err(|_| Errno::EBADF)?;
        let dns = UdpSocket::from(dns);
        dns.set_nonblocking(true)?;
        let _runtime = runtime.enter();
        let mut name_server = JoinSet::new();
        name_server.spawn(dns::serve(dns.try_into()?));
        Ok(Self { user, network, covers, _folder: folder, _name_server: name_server })
    }

    fn inside(&self, work: impl FnOnce() -> io::Result<Vec<OwnedFd>>) -> Result<Vec<OwnedFd>> {
        forked::descriptors(|| self.join().and_then(|()| work())).map_err(Error::Isolated)
    }

    fn join(&self) -> io::Result<()> {
        setns(&self.user, CloneFlags::CLONE_NEWUSER)?;
        Ok(setns(&self.network, CloneFlags::CLONE_NEWNET)?)
    }
}

/// Leaves name lookup to our hosts file and our name server. The system's resolver daemons are
/// reached through files, so they would still answer with real addresses.
fn write_covers(folder: &Path) -> io::Result<Vec<(PathBuf, &'static Path)>> {
    let switches = fs::read_to_string("/etc/nsswitch.conf").unwrap_or_default();
    let others = switches.lines().filter(|line| !line.trim_start().starts_with("hosts"));
    let switches = others.chain(["hosts: files dns\n"]).collect::<Vec<_>>().join("\n");
    let mut covers = Vec::new();
    for (name, system, content) in [
        ("hosts", "/etc/hosts", HOSTS),
        ("resolv.conf", "/etc/resolv.conf", "nameserver 127.0.0.1\n"),
        ("nsswitch.conf", "/etc/nsswitch.conf", &switches),
        ("nscd", "/var/run/nscd/socket", ""),
    ] {
        if Path::new(system).exists() {
            fs::write(folder.join(name), content)?;
            covers.push((folder.join(name), Path::new(system)));
        }
    }
    Ok(covers)
}

/// Each command gets a mount namespace of its own, since joining one would change its folder.
fn cover(covers: &[(PathBuf, &Path)]) -> io::Result<()> {
    const NONE: Option<&str> = None;
    unshare(CloneFlags::CLONE_NEWNS)?;
    mount(NONE, "/", NONE, MsFlags::MS_REC | MsFlags::MS_SLAVE, NONE)?;
    for (ours, system) in covers {
        mount(Some(ours.as_path()), *system, NONE, MsFlags::MS_BIND, NONE)?;
    }
    Ok(())
}

#[allow(unsafe_code)]
fn raise_loopback() -> io::Result<()> {
    let socket = socket(AddressFamily::Inet, SockType::Datagram, SockFlag::empty(), None)?;
    // SAFETY: `ifreq` is plain data, for which zeros are valid.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    request.ifr_name[..2].copy_from_slice(&b"lo".map(|byte| byte as libc::c_char));
    request.ifr_ifru.ifru_flags = libc::IFF_UP as libc::c_short;
    // SAFETY: this request reads one `ifreq`.
    Errno::result(unsafe { libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request) })?;
    Ok(())
}
