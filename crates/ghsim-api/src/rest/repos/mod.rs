mod assets;
mod branches;
mod collaborators;
mod commit_comments;
mod commits;
mod contents;
mod creation;
mod deployments;
mod fittings;
mod lists;
mod markdown;
mod objects;
mod pages;
mod records;
mod redirect;
mod refs;
mod releases;
mod repository;
mod templates;

pub(super) use commits::{as_text, named_commit};
pub(super) use redirect::moved;

use super::{Operation, op};

const METADATA: &str = "metadata=read";
const READ: &str = "contents=read";
const WRITE: &str = "contents=write";
/// The second set is for a change of `.github/workflows`.
const WRITE_WORKFLOWS: &str = "contents=write; contents=write,workflows=write";
const ADMINISTER: &str = "administration=write";
const ADMIN_READ: &str = "administration=read";
const DEPLOY: &str = "deployments=write";
const DEPLOY_READ: &str = "deployments=read";
const ADMINISTER_PAGES: &str = "administration=write,pages=write";
const COPY: &str = "administration=write,contents=read";

pub(super) const OPERATIONS: &[Operation] = &[
    op("repos/get", METADATA, repository::get),
    op("repos/update", ADMINISTER, repository::update),
    op("repos/delete", ADMINISTER, repository::delete),
    op("repos/transfer", ADMINISTER, repository::transfer),
    op("repos/get-hash-algorithm", METADATA, repository::hash_algorithm),
    op("repos/list-languages", METADATA, repository::languages),
    op("repos/get-all-topics", METADATA, repository::topics),
    op("repos/replace-all-topics", ADMINISTER, repository::replace_topics),
    op("repos/create-for-authenticated-user", ADMINISTER, creation::for_user),
    op("repos/create-in-org", ADMINISTER, creation::in_org),
    op("repos/create-using-template", COPY, creation::from_template),
    op("repos/create-fork", COPY, creation::fork),
    op("repos/list-for-org", METADATA, lists::for_org),
    op("repos/list-for-user", METADATA, lists::for_user),
    op("repos/list-for-authenticated-user", METADATA, lists::own),
    op("repos/list-forks", METADATA, lists::forks),
    op("repos/list-branches", READ, branches::list),
    op("repos/get-branch", READ, branches::get),
    op("repos/rename-branch", WRITE, branches::rename),
    op("repos/list-branches-for-head-commit", READ, branches::with_head),
    op("repos/list-tags", METADATA, branches::tags),
    op("repos/merge", WRITE, branches::merge),
    op("repos/merge-upstream", WRITE, branches::merge_upstream),
    op("repos/list-commits", READ, commits::list),
    op("repos/get-commit", READ, commits::get),
    op("repos/compare-commits-with-basehead", READ, commits::compare),
    op("repos/compare-commits", READ, commits::compare),
    op("repos/list-activities", READ, records::list_activities),
    op("repos/list-contributors", METADATA, commits::contributors),
    op("repos/download-tarball-archive", READ, commits::tarball),
    op("repos/download-zipball-archive", READ, commits::zipball),
    op("repos/get-content", READ, contents::get),
    op("repos/get-readme", READ, contents::readme),
    op("repos/get-readme-in-directory", READ, contents::readme),
    op("licenses/get-for-repo", METADATA, contents::license),
    op("repos/create-or-update-file-contents", WRITE_WORKFLOWS, contents::write),
    op("repos/delete-file", WRITE_WORKFLOWS, contents::write),
    op("git/get-ref", READ, refs::get),
    op("git/get-all-refs", READ, refs::get_all),
    op("git/list-matching-refs", READ, refs::matching),
    op("git/create-ref", WRITE_WORKFLOWS, refs::create),
    op("git/update-ref", WRITE_WORKFLOWS, refs::update),
    op("git/delete-ref", WRITE, refs::delete),
    op("git/get-blob", READ, objects::get_blob),
    op("git/create-blob", WRITE, objects::create_blob),
    op("git/get-tree", READ, objects::get_tree),
    op("git/create-tree", WRITE, objects::create_tree),
    op("git/get-commit", READ, objects::get_commit),
    op("git/create-commit", WRITE, objects::create_commit),
    op("git/get-tag", READ, objects::get_tag),
    op("git/create-tag", WRITE, objects::create_tag),
    op("repos/list-releases", READ, releases::list),
    op("repos/get-release", READ, releases::get),
    op("repos/get-latest-release", READ, releases::latest),
    op("repos/get-release-by-tag", READ, releases::by_tag),
    op("repos/create-release", WRITE_WORKFLOWS, releases::create),
    op("repos/update-release", WRITE_WORKFLOWS, releases::update),
    op("repos/delete-release", WRITE, releases::delete),
    op("repos/generate-release-notes", WRITE, releases::notes),
    op("repos/list-release-assets", READ, assets::list),
    op("repos/get-release-asset", READ, assets::get),
    op("repos/upload-release-asset", WRITE, assets::upload),
    op("repos/upload-attachment", "", assets::attach),
    op("repos/update-release-asset", WRITE, assets::update),
    op("repos/delete-release-asset", WRITE, assets::delete),
    op("repos/list-commit-comments-for-repo", METADATA, commit_comments::list),
    op("repos/list-comments-for-commit", METADATA, commit_comments::of_commit),
    op("repos/get-commit-comment", METADATA, commit_comments::get),
    op("repos/create-commit-comment", READ, commit_comments::create),
    op("repos/update-commit-comment", WRITE, commit_comments::update),
    op("repos/delete-commit-comment", WRITE, commit_comments::delete),
    op("repos/list-deployments", DEPLOY_READ, deployments::list),
    op("repos/get-deployment", DEPLOY_READ, deployments::get),
    op("repos/create-deployment", DEPLOY, deployments::create),
    op("repos/delete-deployment", DEPLOY, deployments::delete),
    op("repos/list-deployment-statuses", DEPLOY_READ, deployments::list_statuses),
    op("repos/get-deployment-status", DEPLOY_READ, deployments::get_status),
    op("repos/create-deployment-status", DEPLOY, deployments::create_status),
    op("repos/list-deploy-keys", ADMIN_READ, fittings::list_keys),
    op("repos/get-deploy-key", ADMIN_READ, fittings::get_key),
    op("repos/create-deploy-key", ADMINISTER, fittings::create_key),
    op("repos/delete-deploy-key", ADMINISTER, fittings::delete_key),
    op("repos/list-autolinks", ADMIN_READ, fittings::list_links),
    op("repos/get-autolink", ADMIN_READ, fittings::get_link),
    op("repos/create-autolink", ADMINISTER, fittings::create_link),
    op("repos/delete-autolink", ADMINISTER, fittings::delete_link),
    op("repos/add-collaborator", ADMINISTER, collaborators::add),
    op("repos/remove-collaborator", ADMINISTER, collaborators::remove),
    op(
        "repos/list-invitations",
        "administration=read; private_repository_invitations=read",
        collaborators::list_invitations,
    ),
    op("repos/update-invitation", ADMINISTER, collaborators::update_invitation),
    op("repos/delete-invitation", ADMINISTER, collaborators::delete_invitation),
    op("repos/list-invitations-for-authenticated-user", ADMIN_READ, collaborators::list_own),
    op("repos/accept-invitation-for-authenticated-user", ADMINISTER, collaborators::accept),
    op("repos/decline-invitation-for-authenticated-user", ADMINISTER, collaborators::decline),
    op("repos/get-pages", "pages=read", pages::get),
    op("repos/create-pages-site", ADMINISTER_PAGES, pages::create),
    op("repos/update-information-about-pages-site", ADMINISTER_PAGES, pages::update),
    op("repos/delete-pages-site", ADMINISTER_PAGES, pages::delete),
    op("repos/create-pages-deployment", "pages=write", pages::deploy),
    op("repos/get-pages-deployment", "pages=read", pages::get_deployment),
    op("repos/create-attestation", "attestations=write", records::create_attestation),
    op("repos/list-attestations", "attestations=read", records::list_attestations),
    op("repos/custom-properties-for-repos-get-repository-values", METADATA, repository::properties),
    op("licenses/get-all-commonly-used", "", templates::list_licenses),
    op("licenses/get", "", templates::get_license),
    op("gitignore/get-all-templates", "", templates::list_ignores),
    op("gitignore/get-template", "", templates::get_ignore),
    op("markdown/render", READ, markdown::render),
    op("markdown/render-raw", "", markdown::render_raw),
];
