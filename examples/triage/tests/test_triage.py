import pytest
import triage

BOT = "github-actions[bot]"
VAGUE = {"title": "It crashes", "author": "carol"}
ANSWER = {"author": "carol", "body": "It happens when I press Save."}
ASKED = [
    {"event": "issues.labeled", "number": 1, "label": "needs-info"},
    {"event": "issue_comment.created", "number": 1, "marker": {"triage": "question"}},
]
CLOSED = [
    {"event": "issue_comment.created", "number": 1, "marker": {"triage": "farewell"}},
    {"event": "issues.closed", "number": 1},
]


def with_issues(*issues, **repo):
    return {"extends": "world.yaml", "repos": {"acme/app": {"issues": issues, **repo}}}


def waiting(days, *comments):
    """A report whose author was asked for more, this many days ago."""
    question = {"author": BOT, "body": triage.QUESTION_MARKER, "created": f"-{days}d"}
    return {**VAGUE, "labels": ["needs-info"], "comments": [question, *comments]}


def run(*flags):
    return triage.main(["acme/app", *flags])


@pytest.fixture(params=["graphql", "rest"])
def either_api(request, ghsim):
    """Runs a test twice: as usual, and while GraphQL is down."""

    def start(source, **options):
        world = ghsim(source, **options)
        if request.param == "rest":
            world.faults({"match": "query.repository", "status": 502})
        return world

    return start


def test_a_vague_report_is_asked_about_once(either_api):
    clear = {"title": "Save fails", "body": "Steps to reproduce: press Save.", "author": "dan"}
    world = either_api(with_issues(VAGUE, clear))
    assert run() == 0
    world.expect(effects=ASKED, ordered=True)
    assert run() == 0
    world.expect(effects=[])


def test_graphql_reads_everything_in_one_request(ghsim):
    world = ghsim(with_issues({**waiting(3), "repeat": 20}))
    assert run() == 0
    assert [call["op"] for call in world.calls()] == ["query.repository"]


def test_an_error_under_status_200_also_falls_back_to_rest(ghsim):
    world = ghsim(with_issues(VAGUE))
    world.faults({"match": "query.repository", "error": "FORBIDDEN"})
    assert run() == 0
    world.expect(effects=ASKED, calls=[{"op": "issues/list-for-repo", "count": 1}])


def test_an_answer_in_comment_140_is_seen(either_api):
    chatter = {"repeat": 138, "author": "dan", "body": "Same here ({{n}})"}
    world = either_api(with_issues(waiting(20, chatter, ANSWER)))
    assert world.get("/repos/acme/app/issues/1")["comments"] == 140
    assert run() == 0
    world.expect(effects=[{"event": "issues.unlabeled", "number": 1, "label": "needs-info"}])


def test_a_marker_from_somebody_else_does_not_count(either_api):
    quote = {"author": "dan", "body": triage.QUESTION_MARKER}
    world = either_api(with_issues({**VAGUE, "comments": [quote]}))
    assert run() == 0
    world.expect(effects=ASKED)


@pytest.mark.parametrize(
    ("language", "title"), [("en", "It crashes on start"), ("es", "La aplicación falla al iniciar")]
)
def test_the_reporter_is_addressed_in_their_language(ghsim, language, title):
    world = ghsim(with_issues({**VAGUE, "title": title}, {**waiting(15), "title": title}))
    assert run() == 0
    world.expect(
        effects=[
            {"number": 1, "body": {"golden": f"golden/question.{language}.md"}},
            {"number": 2, "body": {"golden": f"golden/farewell.{language}.md"}},
        ],
        allow=["issues.labeled", "issues.closed"],
    )


def test_a_dry_run_needs_only_a_token_that_reads(either_api, capsys):
    # A write would be refused and change nothing, but its `refused-write` finding would fail the test.
    world = either_api(with_issues(waiting(15), waiting(1, ANSWER), VAGUE), viewer="reader")
    assert run("--dry-run") == 0
    assert capsys.readouterr().out.splitlines() == [
        "#1: would comment",
        "#1: would close",
        "#2: would remove needs-info",
        "#3: would add needs-info",
        "#3: would comment",
    ]
    world.expect(effects=[])


def test_a_lost_answer_does_not_repeat_the_farewell(ghsim):
    world = ghsim(with_issues(waiting(15)))
    world.faults({"match": "issues/create-comment", "status": 502, "applied": True, "times": 1})
    assert (run(), run()) == (1, 0)
    world.expect(effects=CLOSED, ordered=True)


def test_the_scheduled_sweep_closes_only_after_two_weeks_of_silence(ghsim):
    files = {
        ".github/workflows/sweep.yml": {"from": "../sweep.yml"},
        "triage.py": {"from": "../triage.py"},
        "github_api.py": {"from": "../github_api.py"},
    }
    world = ghsim(with_issues(waiting(1), waiting(1), files=files))
    swept = [{"workflow": "sweep.yml", "conclusion": "success", "count": 1}]

    world.step(advance="12d")
    world.expect(effects=[], runs=swept)

    world.step(api="POST /repos/acme/app/issues/2/comments", body={"body": "Here"}, as_="carol")
    world.step(advance="2d")
    world.expect(effects=[*CLOSED, {"event": "issues.unlabeled", "number": 2}], runs=swept)
    assert world.get("/repos/acme/app/issues/1")["state_reason"] == "not_planned"
