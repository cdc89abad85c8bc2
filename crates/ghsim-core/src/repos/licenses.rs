//! The licences that GitHub offers, told by phrases that each must have.

use std::fmt::Display;

#[derive(Debug)]
pub struct License {
    pub spdx_id: &'static str,
    pub name: &'static str,
    pub nickname: Option<&'static str>,
    phrase: &'static str,
}

const fn license(spdx_id: &'static str, name: &'static str, phrase: &'static str) -> License {
    License { spdx_id, name, nickname: None, phrase }
}

static OTHER: License = license("NOASSERTION", "Other", "");

/// The first whose phrase occurs wins.
static LICENSES: [License; 14] = [
    license(
        "AGPL-3.0",
        "GNU Affero General Public License v3.0",
        "affero general public license version 3",
    )
    .called("GNU AGPLv3"),
    license(
        "LGPL-2.1",
        "GNU Lesser General Public License v2.1",
        "lesser general public license version 2.1",
    )
    .called("GNU LGPLv2.1"),
    license("GPL-3.0", "GNU General Public License v3.0", "gnu general public license version 3")
        .called("GNU GPLv3"),
    license("GPL-2.0", "GNU General Public License v2.0", "gnu general public license version 2")
        .called("GNU GPLv2"),
    license("Apache-2.0", "Apache License 2.0", "apache license version 2.0"),
    license("MPL-2.0", "Mozilla Public License 2.0", "mozilla public license version 2.0"),
    license("EPL-2.0", "Eclipse Public License 2.0", "eclipse public license - v 2.0"),
    license("BSL-1.0", "Boost Software License 1.0", "boost software license"),
    license("CC0-1.0", "Creative Commons Zero v1.0 Universal", "cc0 1.0 universal"),
    license("Unlicense", "The Unlicense", "free and unencumbered software"),
    license("MIT", "MIT License", "permission is hereby granted free of charge"),
    license("ISC", "ISC License", "with or without fee is hereby granted provided"),
    license(
        "BSD-3-Clause",
        "BSD 3-Clause \"New\" or \"Revised\" License",
        "may be used to endorse or promote",
    ),
    license(
        "BSD-2-Clause",
        "BSD 2-Clause \"Simplified\" License",
        "redistributions in binary form must",
    ),
];

impl License {
    const fn called(self, nickname: &'static str) -> Self {
        Self { nickname: Some(nickname), ..self }
    }

    /// A world's author may write just the name, as `MIT License`, in place of the whole text.
    pub(super) fn of(text: &str) -> &'static Self {
        let title = text.trim_start().lines().next().unwrap_or_default().trim();
        let words =
            text.to_lowercase().replace(',', "").split_whitespace().collect::<Vec<_>>().join(" ");
        let is_it = |license: &&Self| {
            [license.name, license.spdx_id].contains(&title) || words.contains(license.phrase)
        };
        LICENSES.iter().find(is_it).unwrap_or(&OTHER)
    }

    /// Those that GitHub lists, by key.
    pub fn offered() -> Vec<&'static Self> {
        let mut offered: Vec<_> =
            LICENSES.iter().filter(|license| license.spdx_id != "ISC").collect();
        offered.sort_by_key(|license| license.key());
        offered
    }

    pub fn named(key: &str) -> Option<&'static Self> {
        LICENSES.iter().find(|license| license.spdx_id.eq_ignore_ascii_case(key))
    }

    /// Unlike [`named`](Self::named), this also finds `other`.
    pub fn with_key(key: &str) -> Option<&'static Self> {
        LICENSES.iter().chain([&OTHER]).find(|license| license.key() == key)
    }

    pub fn is_featured(&self) -> bool {
        matches!(self.spdx_id, "Apache-2.0" | "GPL-3.0" | "MIT")
    }

    /// Stands in for the whole text, and is told for the same licence.
    pub fn notice(&self, year: impl Display, holder: &str) -> String {
        let Self { name, spdx_id, .. } = self;
        format!(
            "{name}\n\nCopyright (c) {year} {holder}\n\nThe terms are at https://spdx.org/licenses/{spdx_id}.html\n"
        )
    }

    /// Its permissions, conditions and limitations, each parted by spaces.
    pub fn terms(&self) -> [&'static str; 3] {
        const FREE: &str = "commercial-use modifications distribution private-use";
        const PATENTS: &str = "commercial-use modifications distribution patent-use private-use";
        const AS_IS: &str = "liability warranty";
        const NO_MARKS: &str = "trademark-use liability warranty";
        const COPYLEFT: &str = "include-copyright document-changes disclose-source same-license";
        match self.spdx_id {
            "AGPL-3.0" => [
                PATENTS,
                "include-copyright document-changes disclose-source network-use-disclose same-license",
                AS_IS,
            ],
            "GPL-3.0" => [PATENTS, COPYLEFT, AS_IS],
            "GPL-2.0" => [FREE, COPYLEFT, AS_IS],
            "LGPL-2.1" => [
                FREE,
                "include-copyright disclose-source document-changes same-license--library",
                AS_IS,
            ],
            "Apache-2.0" => [PATENTS, "include-copyright document-changes", NO_MARKS],
            "MPL-2.0" => {
                [PATENTS, "disclose-source include-copyright same-license--file", NO_MARKS]
            }
            "EPL-2.0" => [PATENTS, "disclose-source include-copyright same-license", AS_IS],
            "BSL-1.0" => [FREE, "include-copyright--source", AS_IS],
            "CC0-1.0" => [FREE, "", "liability trademark-use patent-use warranty"],
            "Unlicense" => [FREE, "", AS_IS],
            "NOASSERTION" => [""; 3],
            _ => [FREE, "include-copyright", AS_IS],
        }
    }

    pub fn is_known(&self) -> bool {
        !self.phrase.is_empty()
    }

    pub fn key(&self) -> String {
        if self.is_known() { self.spdx_id.to_lowercase() } else { "other".into() }
    }
}
