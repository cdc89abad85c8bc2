//! A name server with one answer. Unlike a hosts file it knows every name, so wildcards work and
//! the simulator hears of the hosts that it refuses.

use tokio::net::UdpSocket;

const HEADER: usize = 12;
const TYPE_A: [u8; 2] = [0, 1];

pub(super) async fn serve(socket: UdpSocket) {
    let mut query = [0; 512];
    while let Ok((length, client)) = socket.recv_from(&mut query).await {
        if let Some(answer) = answer(&query[..length]) {
            let _ = socket.send_to(&answer, client).await;
        }
    }
}

/// 127.0.0.1 for an address, and no record for any other type. RFC 1035, section 4.1.
fn answer(query: &[u8]) -> Option<Vec<u8>> {
    let mut end_of_name = HEADER;
    while let length @ 1.. = *query.get(end_of_name)? {
        end_of_name += 1 + usize::from(length);
    }
    let question = query.get(HEADER..end_of_name + 5)?;
    let wants_address = query[end_of_name + 1..].starts_with(&TYPE_A);
    // The query's id; an authoritative answer with recursion available; the counts of four sections.
    let mut answer =
        vec![query[0], query[1], 0x85, 0x80, 0, 1, 0, wants_address.into(), 0, 0, 0, 0];
    answer.extend(question);
    if wants_address {
        // The question's name, type A, class IN, no caching, and four bytes of address.
        answer.extend([0xc0, HEADER as u8, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1]);
    }
    Some(answer)
}
