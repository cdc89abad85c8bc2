pub(crate) mod apps;
mod limits;
mod people;
mod tokens;

const WORLD: &str = "
users: {alice: {name: Alice Ames, email: alice@example.com}, bob: {}, carol: {}, dave: {}}
orgs: {acme: {members: {alice: admin, bob: member}, teams: {core: [alice, bob]}}}
tokens:
  reader: {user: alice, permissions: {issues: read}}
  narrow: {user: alice, scopes: [public_repo]}
  reporter: {user: alice, scopes: ['repo:status', 'read:repo_hook']}
  ci: {app: github-actions, repos: [acme/app], permissions: {issues: write}}
repos:
  acme/app:
    collaborators: {carol: maintain}
    files: {README.md: hello}
    issues: [{title: Open secret}]
  acme/secret:
    private: true
    files: {README.md: hush}
    issues: [{title: Closed secret}]
";
