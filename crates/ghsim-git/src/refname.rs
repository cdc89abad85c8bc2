/// The rules of `git check-ref-format`, for a full name such as `refs/heads/main`.
pub fn is_valid_ref_name(name: &str) -> bool {
    let is_valid_part =
        |part: &str| !part.is_empty() && !part.starts_with('.') && !part.ends_with(".lock");
    name.contains('/')
        && name.split('/').all(is_valid_part)
        && !name.ends_with('.')
        && !name.contains("..")
        && !name.contains("@{")
        && !name.contains(|c: char| c.is_ascii_control() || " ~^:?*[\\".contains(c))
}
