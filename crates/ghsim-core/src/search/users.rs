use super::{
    Query,
    filter::{Meaning, Vocabulary, count, sort, test},
    values::Words,
};
use crate::{
    Result, Tx,
    identity::{Account, AccountKind},
};

impl Tx {
    pub fn search_users(&self, query: &Query) -> Result<Vec<&Account>> {
        let fields = ["login", "name", "email"].map(|field| query.looks_in(field, true));
        let vocabulary = Vocabulary::<&Account> {
            text: &|words| {
                Box::new(move |account| {
                    let texts = [
                        Some(&account.login),
                        account.profile.name.as_ref(),
                        account.profile.email.as_ref(),
                    ];
                    texts
                        .into_iter()
                        .zip(fields)
                        .any(|(text, counts)| counts && text.is_some_and(|text| words.are_in(text)))
                })
            },
            qualifier: &|key, value| self.user_qualifier(key, value),
            unbuilt: &["language", "is"],
        };
        let holds = vocabulary.compile(&query.expr)?;
        let people = self
            .world
            .identities
            .accounts
            .values()
            .filter(|account| account.kind != AccountKind::Bot);
        let mut found: Vec<_> = people.filter(|account| holds(account)).collect();
        match query.sort.as_deref() {
            Some("repositories") => {
                sort(query, &mut found, |account| self.public_repo_count(account))
            }
            Some("joined") => sort(query, &mut found, |account| (account.created, account.id)),
            _ => {}
        }
        Ok(found)
    }

    fn user_qualifier<'w>(&'w self, key: &str, value: &str) -> Meaning<'w, &'w Account> {
        let words = Words::new(value);
        match key {
            "type" => {
                let wanted = if value.starts_with("org") {
                    AccountKind::Organization
                } else {
                    AccountKind::User
                };
                test(move |account: &&Account| account.kind == wanted)
            }
            "user" | "org" => {
                let wanted = self.account_in_query(value);
                test(move |account: &&Account| Some(account.id) == wanted)
            }
            "fullname" => test(move |account: &&Account| {
                account.profile.name.as_ref().is_some_and(|name| words.are_in(name))
            }),
            "location" => test(move |account: &&Account| {
                account.profile.location.as_ref().is_some_and(|place| words.are_in(place))
            }),
            "repos" => count(value, |account: &&Account| self.public_repo_count(account)),
            "followers" => count(value, |_| 0),
            "created" => self.when(value, |account: &&Account| Some(account.created)),
            _ => Ok(None),
        }
    }

    fn public_repo_count(&self, owner: &Account) -> usize {
        self.world
            .repos
            .all()
            .filter(|repo| repo.owner == owner.id && !repo.settings.private)
            .count()
    }
}
