//! Reads the dynamic linker's error messages, as glibc and musl word them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Complaint<'a> {
    /// glibc also says this of a file for another kind of processor.
    NotFound(&'a str),
    /// 32 bits where 64 are needed, or the reverse.
    WrongClass(&'a str),
}

impl<'a> Complaint<'a> {
    pub fn read(error: &'a str) -> Option<Self> {
        let error = error.strip_prefix("Error loading shared library ").unwrap_or(error);
        let before = |words: &str| Some(error.split_once(words)?.0);
        let missing =
            before(": cannot open shared object file: No").or_else(|| before(": No such file or directory"));
        missing.map(Self::NotFound).or_else(|| before(": wrong ELF class").map(Self::WrongClass))
    }

    pub fn library(self) -> &'a str {
        let (Self::NotFound(library) | Self::WrongClass(library)) = self;
        library
    }

    /// Whether it is about this library itself, not about one that it needs.
    pub fn is_about(self, library: &str) -> bool {
        file_name(self.library()) == file_name(library)
    }
}

/// The library and the symbol version that it lacks, if that is what glibc complains of.
pub fn lacking_version(error: &str) -> Option<(&str, &str)> {
    let (library, rest) = error.split_once(": version `")?;
    Some((library, rest.split_once("' not found")?.0))
}

/// The last part of a path from any system.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::Complaint::{self, *};

    #[test]
    fn both_linkers_name_the_library_at_fault() {
        for (error, expected) in [
            (
                "/a: b/x.so: cannot open shared object file: No such file or directory",
                Some(NotFound("/a: b/x.so")),
            ),
            (
                "Error loading shared library y.so: No such file or directory (needed by /x.so)",
                Some(NotFound("y.so")),
            ),
            ("x.so: wrong ELF class: ELFCLASS32", Some(WrongClass("x.so"))),
            ("x.so: cannot open shared object file: Permission denied", None),
            ("/x.so: undefined symbol: y", None),
        ] {
            assert_eq!(Complaint::read(error), expected);
        }
    }
}
