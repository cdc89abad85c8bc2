//! Byte streams of any kind, and the two tricks that a port plays on them.

use std::io::{self, Cursor};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

pub(crate) trait Duplex: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Duplex for T {}

pub(crate) type Stream = Box<dyn Duplex>;

/// Puts bytes that were read back in front of the stream.
pub(crate) fn unread(bytes: Vec<u8>, stream: Stream) -> Stream {
    let (reader, writer) = tokio::io::split(stream);
    Box::new(tokio::io::join(Cursor::new(bytes).chain(reader), writer))
}

/// Makes a connection end with a reset, from under however many layers of tunnel and TLS.
#[derive(Clone, Default)]
pub(crate) struct ResetSwitch(Arc<AtomicBool>);

impl ResetSwitch {
    pub(crate) fn attach(&self, socket: TcpStream) -> Stream {
        Box::new(Resettable { socket, switch: self.clone() })
    }

    pub(crate) fn throw(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

struct Resettable {
    socket: TcpStream,
    switch: ResetSwitch,
}

impl Drop for Resettable {
    fn drop(&mut self) {
        if self.switch.0.load(Ordering::Relaxed) {
            // Should it fail, the client still sees the connection end without an answer.
            let _ = self.socket.set_zero_linger();
        }
    }
}

impl AsyncRead for Resettable {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Resettable {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}
