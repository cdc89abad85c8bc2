mod apps;
mod collaborators;
mod meta;
mod orgs;
mod teams;
mod users;

use super::{Operation, op};

const MEMBERS: &str = "members=read";

pub(super) const OPERATIONS: &[Operation] = &[
    op("meta/root", "", meta::root),
    op("meta/get", "", meta::get),
    op("meta/get-all-versions", "", meta::versions),
    op("meta/get-zen", "", meta::zen),
    op("rate-limit/get", "", meta::rate_limit),
    op("users/get-authenticated", "", users::get_authenticated),
    op("users/get-by-username", "", users::get_by_username),
    op("users/get-by-id", "", users::get_by_id),
    op("users/list-emails-for-authenticated-user", "emails=read", users::list_emails),
    op("orgs/get", "", orgs::get),
    op("orgs/list-for-authenticated-user", "", orgs::list_own),
    op("orgs/list-for-user", "", orgs::list_for_user),
    op("orgs/list-public-members", MEMBERS, orgs::list_public_members),
    op("orgs/list-members", MEMBERS, orgs::list_members),
    op("orgs/check-membership-for-user", MEMBERS, orgs::check_membership),
    op("orgs/check-public-membership-for-user", MEMBERS, orgs::check_public_membership),
    op("orgs/get-membership-for-user", MEMBERS, orgs::get_membership),
    op("teams/list", MEMBERS, teams::list),
    op("teams/list-for-authenticated-user", "", teams::list_own),
    op("teams/get-by-name", MEMBERS, teams::get),
    op("teams/list-members-in-org", MEMBERS, teams::list_members),
    op("teams/get-membership-for-user-in-org", MEMBERS, teams::get_membership),
    op("teams/list-repos-in-org", MEMBERS, teams::list_repos),
    op("repos/list-teams", "administration=read", collaborators::list_teams),
    op("repos/list-collaborators", "metadata=read", collaborators::list),
    op("repos/check-collaborator", "metadata=read", collaborators::check),
    op("repos/get-collaborator-permission-level", "metadata=read", collaborators::get_permission),
    op("apps/get-authenticated", "", apps::get_authenticated),
    op("apps/get-by-slug", "", apps::get_by_slug),
    op("apps/list-installations", "", apps::list_installations),
    op("apps/get-installation", "", apps::get_installation),
    op("apps/get-org-installation", "", apps::get_org_installation),
    op("apps/get-user-installation", "", apps::get_user_installation),
    op("apps/get-repo-installation", "", apps::get_repo_installation),
    op("apps/create-installation-access-token", "", apps::create_token),
    op("apps/revoke-installation-access-token", "", apps::revoke_token),
    op("apps/list-repos-accessible-to-installation", "", apps::list_repos),
    op("apps/list-installations-for-authenticated-user", "", apps::list_users_installations),
    op(
        "apps/list-installation-repos-for-authenticated-user",
        "metadata=read",
        apps::list_users_repos,
    ),
];
