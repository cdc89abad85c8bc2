//! The common programming languages, told by file name alone.

#[derive(Debug)]
pub struct Language {
    pub name: &'static str,
    pub color: &'static str,
    /// Extensions and whole file names.
    endings: &'static [&'static str],
}

const fn language(
    name: &'static str,
    color: &'static str,
    endings: &'static [&'static str],
) -> Language {
    Language { name, color, endings }
}

static LANGUAGES: [Language; 36] = [
    language("C", "#555555", &["c", "h"]),
    language("C#", "#178600", &["cs"]),
    language("C++", "#f34b7d", &["cc", "cpp", "cxx", "hh", "hpp"]),
    language("CSS", "#663399", &["css"]),
    language("Clojure", "#db5855", &["clj", "cljs"]),
    language("Dart", "#00B4AB", &["dart"]),
    language("Dockerfile", "#384d54", &["Dockerfile"]),
    language("Elixir", "#6e4a7e", &["ex", "exs"]),
    language("Go", "#00ADD8", &["go"]),
    language("HCL", "#844FBA", &["hcl", "tf"]),
    language("HTML", "#e34c26", &["htm", "html"]),
    language("Haskell", "#5e5086", &["hs"]),
    language("Java", "#b07219", &["java"]),
    language("JavaScript", "#f1e05a", &["cjs", "js", "jsx", "mjs"]),
    language("Julia", "#a270ba", &["jl"]),
    language("Jupyter Notebook", "#DA5B0B", &["ipynb"]),
    language("Kotlin", "#A97BFF", &["kt", "kts"]),
    language("Lua", "#000080", &["lua"]),
    language("Makefile", "#427819", &["Makefile", "mk"]),
    language("Nix", "#7e7eff", &["nix"]),
    language("PHP", "#4F5D95", &["php"]),
    language("Perl", "#0298c3", &["pl", "pm"]),
    language("PowerShell", "#012456", &["ps1"]),
    language("Python", "#3572A5", &["py", "pyi"]),
    language("R", "#198CE7", &["R", "r"]),
    language("Ruby", "#701516", &["Gemfile", "Rakefile", "rb"]),
    language("Rust", "#dea584", &["rs"]),
    language("SCSS", "#c6538c", &["scss"]),
    language("Scala", "#c22d40", &["scala"]),
    language("Shell", "#89e051", &["bash", "sh", "zsh"]),
    language("Svelte", "#ff3e00", &["svelte"]),
    language("Swift", "#F05138", &["swift"]),
    language("TeX", "#3D6117", &["tex"]),
    language("TypeScript", "#3178c6", &["cts", "mts", "ts", "tsx"]),
    language("Vue", "#41b883", &["vue"]),
    language("Zig", "#ec915c", &["zig"]),
];

impl Language {
    pub fn named(name: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.name == name)
    }

    pub fn of(path: &str) -> Option<&'static Self> {
        let name = path.rsplit('/').next()?;
        let ending =
            name.rsplit('.').next().filter(|ending| *ending != name || name.ends_with("file"))?;
        LANGUAGES.iter().find(|language| language.endings.contains(&ending))
    }
}

/// Vendored code, documentation and minified files say nothing of a repository's language.
pub(super) fn counts(path: &str) -> bool {
    let is_vendored =
        |folder| matches!(folder, ".github" | "dist" | "node_modules" | "third_party" | "vendor");
    let is_documentation = ["doc/", "docs/", "examples/"].iter().any(|top| path.starts_with(top));
    !(path.split('/').any(is_vendored) || is_documentation || path.contains(".min."))
}
