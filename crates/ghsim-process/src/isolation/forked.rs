//! Work that only a process with one thread may do. A socket belongs to the network in which it was
//! made, so a short-lived fork makes it there and hands it back.
#![allow(unsafe_code)]

use std::io::{self, IoSlice, IoSliceMut};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::net::UnixStream;

use nix::errno::Errno;
use nix::sys::socket::{ControlMessage, ControlMessageOwned, MsgFlags, recvmsg, sendmsg};
use nix::sys::wait::waitpid;
use nix::unistd::{ForkResult, fork};

/// The most that the kernel passes in one message.
const MOST_DESCRIPTORS: usize = 253;

/// Runs `work` in a fork of this process, and returns the descriptors that it made.
///
/// `work` may allocate, which glibc and musl allow after a fork, but must take no other lock.
pub(super) fn descriptors(
    work: impl FnOnce() -> io::Result<Vec<OwnedFd>>,
) -> io::Result<Vec<OwnedFd>> {
    let (ours, theirs) = UnixStream::pair()?;
    // SAFETY: the child takes no lock that another thread may have held, and never returns.
    match unsafe { fork() }? {
        ForkResult::Child => {
            let _ = send(&theirs, work());
            // SAFETY: this ends the child without running the parent's exit handlers.
            unsafe { nix::libc::_exit(0) }
        }
        ForkResult::Parent { child } => {
            drop(theirs);
            while waitpid(child, None) == Err(Errno::EINTR) {}
            receive(&ours)
        }
    }
}

/// The message is an error number, which is 0 beside the descriptors.
fn send(socket: &UnixStream, made: io::Result<Vec<OwnedFd>>) -> nix::Result<usize> {
    let errno = made.as_ref().err().map_or(0, |e| e.raw_os_error().unwrap_or(Errno::EIO as i32));
    let descriptors: Vec<RawFd> = made.iter().flatten().map(AsRawFd::as_raw_fd).collect();
    let rights = [ControlMessage::ScmRights(&descriptors)];
    let message = errno.to_ne_bytes();
    sendmsg::<()>(socket.as_raw_fd(), &[IoSlice::new(&message)], &rights, MsgFlags::empty(), None)
}

fn receive(socket: &UnixStream) -> io::Result<Vec<OwnedFd>> {
    // A child that is killed sends nothing, and leaves this as it is.
    let mut errno = (Errno::EPERM as i32).to_ne_bytes();
    let mut space = nix::cmsg_space!([RawFd; MOST_DESCRIPTORS]);
    let mut buffers = [IoSliceMut::new(&mut errno)];
    let flags = MsgFlags::MSG_CMSG_CLOEXEC | MsgFlags::MSG_DONTWAIT;
    let message = recvmsg::<()>(socket.as_raw_fd(), &mut buffers, Some(&mut space), flags)?;
    let mut descriptors = Vec::new();
    for control in message.cmsgs()? {
        if let ControlMessageOwned::ScmRights(received) = control {
            // SAFETY: the kernel has just made these for us, and nothing else owns them.
            descriptors.extend(received.into_iter().map(|fd| unsafe { OwnedFd::from_raw_fd(fd) }));
        }
    }
    match i32::from_ne_bytes(errno) {
        0 => Ok(descriptors),
        errno => Err(io::Error::from_raw_os_error(errno)),
    }
}
