pub enum Input {
    Stdin,
    File(std::path::PathBuf),
}
pub fn run(_: Vec<Input>, _: std::time::Duration) -> Result<(), String> {
    Err("x".into())
}
