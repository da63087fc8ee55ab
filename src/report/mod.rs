//! Profiles put into words, for the terminal and the window alike.

pub mod overview;
pub mod receipt;
pub mod sections;
pub mod text;
