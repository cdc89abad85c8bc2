use crate::support::{refusal, with_repo};

#[test]
fn a_bad_repository_is_refused_at_its_line_with_the_cure() {
    for (keys, expected) in [
        ("isues: []", "did you mean `issues`?"),
        ("issues: [{lables: [bug]}]", "did you mean `labels`?"),
        ("issues: [{state: opne}]", "did you mean `open`?"),
        ("issues: [{number: 3}], pulls: [{number: 3}]", "the number 3 is given twice"),
        ("issues: [{milestone: v1}]", "declare it under"),
        ("issues: [{markers: {lease: a}}]", "unknown marker `lease`"),
        ("issues: [{created: -1d, comments: [{body: a, at: -2d}]}]", "happens before"),
        ("issues: [{author: acme}]", "is an organization"),
        ("issues: [{body: '{{sha.nope}}'}]", "unknown placeholder `{{sha.nope}}`"),
        ("commits: [{id: a, message: '{{sha.a}}'}]", "cannot hold its own SHA"),
        ("collaborators: {alcie: write}", "did you mean `alice`?"),
        ("labels: [{name: a, color: red}]", "six hexadecimal digits"),
        ("pulls: [{base: mian}]", "did you mean `main`?"),
        ("pulls: [{files: {READMe.md: null}}]", "did you mean `README.md`?"),
        ("pulls: [{reviews: [approved]}]", "another `author`"),
        ("pulls: [{threads: [{path: a, comments: [b]}]}]", "does not change `a`"),
        ("files: {../a: b}", "not a path that git can store"),
        ("files: {a: b, a/c: d}", "both a file and a folder"),
        ("files: {a: {from: src, executable: true}}", "`executable` is for one file"),
        ("labels: [{from: labels.yml, color: d73a4a}]", "goes with no other key"),
        ("runs: [{sha: '{{nope}}'}]", "has no branch, tag or commit"),
        ("files: {from: nowhere}", "there is no folder nowhere"),
        ("secrets: {A: {token: alic}}", "did you mean `alice`?"),
        ("webhooks: [{url: 'http://localhost', events: [isues]}]", "did you mean `issues`?"),
    ] {
        let said = refusal(&with_repo(keys));
        assert!(said.starts_with("world.yaml:2: ") && said.contains(expected), "{keys}: {said}");
    }
}

#[test]
fn a_bad_world_is_refused_at_its_last_line_with_the_cure() {
    for (text, expected) in [
        ("users: [alice]\nviewer: alcie", "did you mean `alice`?"),
        ("users: [alice]\ntokens: {Alice: {}}", "share one namespace"),
        ("tokens: {a: {scopes: [rpeo]}}", "did you mean `repo`?"),
        ("tokens: {a: {permissions: {issue: read}}}", "did you mean `issues`?"),
        ("apps: {a: {private_key: nonsense}}", "openssl genrsa"),
        ("now: -900y", "before 1970"),
        ("repos: {app: {}}", "write `acme/app`"),
        ("novelty: 1\nversion: 2", "upgrade ghsim"),
        ("network: {allow: ['https://example.com/v1']}", "write just `example.com`"),
        ("actions: {uses: {'acme/{a@*': {stub: {}}}}", "is not a pattern"),
        ("actions: {run: ['[ci.yml']}", "is not a pattern"),
        ("projects: [{title: a, fields: [{name: b, days: 7}]}]", "only an iteration field"),
        ("rate_limits: {cor: 1}", "did you mean `core`?"),
        (
            "faults: [{match: git push, before: [{gh: pr list, as: nobody}]}]",
            "unknown user or token `nobody`",
        ),
        ("repos:\n  a/b:\n    issues:\n    - body: Fixes #1", "put the text in quotes"),
        (
            "repos:\n  a/b:\n    labels:\n    - name: a\n      color: #d73a4a",
            "`#` starts a comment",
        ),
    ] {
        let said = refusal(text);
        let place = format!("world.yaml:{}: ", text.lines().count());
        assert!(said.starts_with(&place) && said.contains(expected), "{text}: {said}");
    }
}
