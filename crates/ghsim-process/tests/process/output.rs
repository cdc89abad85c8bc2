use std::sync::mpsc;

use ghsim_process::{Exit, Io, Stream, run};

use crate::support::shell;

#[tokio::test]
async fn input_and_output_larger_than_a_pipe_pass_whole() {
    let text = "0123456789\n".repeat(50_000);
    let io = Io::default().stdin(text.clone());
    let (exit, output) = run(shell("cat; echo done >&2; exit 3"), io, None).await.unwrap();
    assert_eq!((exit, output.stderr.as_str(), output.truncated), (Exit::Code(3), "done\n", false));
    assert!(output.stdout == text);
}

#[tokio::test]
async fn long_output_keeps_its_start_and_its_end() {
    let (_, output) = run(shell("seq 100000"), Io::default().limit(14), None).await.unwrap();
    assert_eq!(output.stdout, "1\n2\n3\n4\n[588881 bytes left out]\n100000\n");
    assert!(output.truncated);
}

#[tokio::test]
async fn merged_lines_are_told_in_order_whatever_the_limit() {
    let (sender, lines) = mpsc::channel();
    let io = Io::default().merged().limit(0).on_line(move |stream, line| {
        assert_eq!(stream, Stream::Stdout);
        sender.send(line.to_owned()).unwrap();
    });
    let script = r"printf 'a\r\n\n'; echo b >&2; printf '\xff'; printf c >&2";
    run(shell(script), io, None).await.unwrap();
    assert_eq!(lines.try_iter().collect::<Vec<_>>(), ["a", "", "b", "\u{fffd}c"]);
}

#[tokio::test]
async fn a_grandchild_that_writes_without_end_holds_nothing_up() {
    let (exit, output) = run(shell("yes >&2 & echo hi"), Io::default(), None).await.unwrap();
    assert_eq!((exit, output.stdout.as_str()), (Exit::Code(0), "hi\n"));
}
