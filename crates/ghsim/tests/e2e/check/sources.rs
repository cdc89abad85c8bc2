//! Each language's ways to spell a call or a document, and what only looks like one.

use super::*;

#[test]
fn shell_is_read_as_a_shell_reads_it() {
    Project::faulty(
        r#"=== a.sh
# gh pr nope, in a comment that's no command
echo "gh pr nope" gh pr nope
sudo apt install gh jq; tools=(gh jq); command -v gh >/dev/null 2>&1
[gh-unknown-flag] if ! GH_REPO=a/b timeout 5 gh pr ls --nope 2>/dev/null; then :; fi
[gh-unknown-flag] x="$(case $1 in a) gh -R a/b issue view 1 --nope ;; esac)"
[gh-unknown-flag] echo `gh pr view -cz`
gh pr create --title --nope -b"--nope" --body=--nope "--$flag" "${rest[@]}"
gh pr "$verb" --nope
gh repo clone a/b -- --nope
gh issue close 1 --reason "Not Planned"
gh extension install acme/gh-dash --help; gh dash --nope
[gh-unknown-command] gh prs list
[gh-unknown-json-field] FIELDS=title,nope
gh pr view --json "$FIELDS" --json "$OTHER,body"
cat <<'EOF'
gh pr nope
EOF
cat <<EOF
[gh-unknown-command]   It's $(gh pr nope)
EOF
[gh-unknown-command] bash -c 'gh run nope'
python3 - <<'EOF'
[gh-unknown-command] subprocess.run(["gh", "repo", "nope"])
EOF
echo $((1 << 2))
read -r -d '' QUERY <<EOF
[graphql-unknown-field] query(\$n: Int!) { viewer { issues(first: \$n, after: "$cursor") { nope } } }
EOF
[graphql-unknown-field] gh api graphql -f query="{ viewer { issues(first: $size) { nope } } }"
[graphql-invalid] gh api graphql -f query='{ viewer { login }'
[graphql-unknown-field] curl -d '{"query": "query { user(login: \"a\") { nope } }"}' "$URL"
jq '{ repository: .name, viewer: .login }'
gh api graphql -f query="$QUERY"
=== b.sh
[not-checked] gh api graphql -f query="$(build_query)"
=== c.sh
gh api graphql -f query="$(cat a.graphql)" -F query=@b.graphql
"#,
    )
    .gets_its_marks(1);
}

#[test]
fn a_path_is_matched_whatever_fills_it() {
    let report = Project::faulty(
        r#"=== a.sh
[gh-unknown-path] gh api "repos/$REPO/pulls/1/files" -f per_page=100
gh api -X GET "repos/$REPO/pulls/1/files" -f per_page=100
gh api "/repos/$OWNER/$REPO/issues?state=$state" --jq '.[] | .title'
gh api "repos/$ORG/docs"; gh api repos/:owner/:repo/labels
gh api "repos/$1/$2/issues/$3"; gh api "repos/$1/issues"
gh api "repos/$REPO/$kind/1/comments"; gh api "repos/$REPO/pulls$query"; gh api "$url"
gh api https://api.github.com/repos/a/b/contents/docs/a.md; gh api repositories/1/issues
gh api -X "$method" repos/a/b/pulls/1/merge; gh api repos/a/b/merges "${flags[@]}"
gh api --hostname ghe.example admin/users
[gh-unknown-path] gh api "repos/$GITHUB_REPOSITORY/isues"
[gh-unknown-path] gh api --method=DELETE repos/a/b/issues/1
"#,
    )
    .gets_its_marks(1);
    assert_eq!(report["findings"][0]["fix"], "fields make gh send POST; add `--method GET`");
}

#[test]
fn python_and_javascript_strings_are_joined_and_filled() {
    Project::faulty(
        r##"=== github.py
# query { nope { nope } }
TOOLS = ["gh", "git"]
log.info("query {name} failed: {error}", "mutation (rejected)")
[graphql-unknown-field] FIELDS = "login nope"
whole = "query { viewer { " + FIELDS + " } }"
parts = ("query { viewer {"
[graphql-unknown-field]          " nope } }")
[graphql-unknown-field] a = f'query {{ user(login: "{names["a"]}") {{ nope }} }}'
[graphql-unknown-field] b = "query {{ viewer {{ issues(first: {n}) {{ nope }} }} }}".format(n=1)
[graphql-unknown-field] c = "query { viewer { issues(first: %d) { nope } } }" % 1
d = Template("query { viewer { issues(first: $n) { totalCount } } }")
[not-checked] e = "query { viewer { issues(first: 1) {"
e += " totalCount } } }"
[gh-unknown-flag] gh("pr", "list", *extra, "--nope")
[gh-unknown-flag] os.system(f"gh pr view {number} --nope")
subprocess.run(["gh", "api", "repos/a/b/merges"] + flags)
=== github.ts
import { USER } from "./fragments";
const quote = /["'`]/g, half = total / 2; // it's `gh pr nope`
throw new Error(`gh pr nope failed: ${e.map((x) => `${x}'`)}`);
const PAGE = gql`fragment Page on PageInfo {
[graphql-unknown-field]   nope }`;
const a = `query { viewer { issues(first: 1) { pageInfo { ...Page } } } } ${PAGE}`;
const b = gql`${USER} query($size: Int) { viewer { ...User } }`;
[graphql-invalid] const c = `query { viewer { ...Nowhere } }`;
[graphql-unknown-field] const d = `mutation($id: ID!) { createNothing(id: $id) { id } }`;
[gh-unknown-command] execSync(`gh issue nope ${number}`);
[gh-unknown-flag] await $`gh issue list --nope`;
=== shop.js
[not-checked] const products = `query { products(first: 1) { id } }`;
=== schema.graphql
# Another API's.
type Query { products: Int }
=== dist/index.js
execSync("gh issue nope");
"##,
    )
    .gets_its_marks(1);
}

#[test]
fn markdown_may_have_placeholders_and_commands_for_people() {
    Project::faulty(
        r#"=== README.md
Use the `gh CLI`, `gh dash`, `gh pr` or `gh pr <command>`; gh pr nope is prose. Try `gh codespace list`.
`gh pr list --state STATE --json <fields>`, `gh api repos/.../pulls/{n}/merge`, `Bash(gh pr view:*)`

```console
$ gh issue list --limit <n> \
[gh-unknown-flag]     --nope
gh couldn't find it
```

1. Then:
   ```bash
   gh api repos/OWNER/REPO/issues/NUMBER
   gh api graphql -f query='{ viewer { issues(first: COUNT) { totalCount } } }'
[gh-unknown-command]    gh pr nope
   ```
=== .claude/skills/ship/SKILL.md
[unsupported] Run `gh codespace list`.
=== CHANGELOG.md
Dropped `gh pr merge --nope`.
"#,
    )
    .gets_its_marks(1);
}

#[test]
fn a_workflow_holds_scripts_in_every_style_of_scalar() {
    let project = Project::faulty(
        r#"=== .github/workflows/a.yml
on: push
jobs:
  a:
    runs-on: x
    steps:
[gh-unknown-flag]       - run: "echo \"é\"\ngh pr view ${{ github.event.number }} --nope"
      - run: >-
          gh pr list
[gh-unknown-flag]           --nope
      - shell: pwsh
        run: gh pr nope
      - shell: python
        run: |
[gh-unknown-command]           subprocess.run(["gh", "pr", "nope"])
[uses-unresolved]       - uses: actions/github-script@v8
        with:
          script: |
            await github.graphql(`query {
[graphql-unknown-field]               viewer { nope } }`)
=== .github/workflows/b.yml
on: push
jobs:
[cannot-check]   a: {runs-on: x, stepz: []}
"#,
    );
    let report = project.gets_its_marks(1);
    assert_eq!(finding(&report, "gh-unknown-flag")["column"], 65);
    let file = ".github/workflows/a.yml";
    project.folder.write(file, project.folder.read(file).replace('\n', "\r\n"));
    project.gets_its_marks(1);
}

#[test]
fn no_text_makes_a_reader_panic_or_hang() {
    let pieces: Vec<_> = r#"gh |gh api |pr |graphql |-f query=|query { |viewer |{|}|(|)|[|]|"|'|`|```|$(|${|$((|<<|EOF|\|#|/*|/|é|+|=|,|"gh", |const a = |f"|"""|$a|<|--json |repos/|:|..."#
        .split('|')
        .chain(["\n", "\r\n", " "])
        .collect();
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(8));
    for (index, ending) in ["sh", "py", "js", "md", "graphql"].iter().cycle().take(300).enumerate()
    {
        let text: String =
            (0..random.usize(..60)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        folder.write(&format!("{index}.{ending}"), text);
    }
    for (name, piece) in
        [("deep.sh", "$("), ("deep.js", "`${"), ("deep.py", "f'{"), ("list.py", "[")]
    {
        folder.write(name, piece.repeat(20_000));
    }
    folder.write("binary.sh", [0xff, 0, 0xfe, b'\n']);
    folder.sh("ghsim check --only graphql").exits(1).says("Checked");
}
