//! A settings file that was edited by hand.

use std::fs;

use egui::ThemePreference;
use serde_json::{Value, json};

use super::{Window, fixture, test_machine};
use crate::gui::commands::Command;
use crate::gui::services::settings::Settings;

fn started_with(members: &str) -> Window {
    let folder = Window::new().folder;
    fs::create_dir_all(folder.path().join(".data")).unwrap();
    let text = format!("{{\"format\": \"clscope-settings\", \"version\": 1,\n{members}}}");
    fs::write(folder.path().join(".data/settings.json"), text).unwrap();
    Window::in_folder(folder, test_machine(), Vec::new())
}

fn saved(window: &Window) -> Value {
    window.app().save_settings_at_exit();
    serde_json::from_slice(&fs::read(window.path(".data/settings.json")).unwrap()).unwrap()
}

#[test]
fn other_spellings_read_like_the_usual_one() {
    let usual = fs::read_to_string(fixture("settings-v1.json")).unwrap();
    for (from, to) in [
        ("\"light\"", "\" Light\""),
        ("\"view\": \"compare\"", "\"View\": \"COMPARE\""),
        ("\"mode\": \"chart\"", "\"Mode\": \"Chart\""),
        ("\"window_size\": [1100, 700]", "\"Window size\": [\"1100\", 700.0]"),
        ("true", "\"Yes\""),
        ("\"device\"", "\"Device\""),
        ("\"Images\"", "\"images\""),
        ("CL_DEVICE_MAX_COMPUTE_UNITS", "max_compute_units"),
    ] {
        assert!(usual.contains(from));
        assert_eq!(Settings::from_json(&usual.replace(from, to)), Settings::from_json(&usual), "{to}");
    }
    let both =
        Settings::from_json(&usual.replace("\"x-later\": 2", "\"Theme\": \"Dark\"")).unwrap().to_json();
    assert!(both.contains("\"theme\": \"light\"") && both.contains("\"Theme\": \"Dark\""));
}

#[test]
fn a_theme_of_dark_with_a_capital_is_dark() {
    let window = started_with(r#""theme": "Dark""#);
    assert_eq!(window.harness.ctx.options(|options| options.theme_preference), ThemePreference::Dark);
    assert!(!window.says("is not known"));
}

#[test]
fn an_unknown_word_is_told_and_stays_until_its_setting_is_changed() {
    let mut window = started_with(r#""view": "Chekc", "compare": {"mode": "radar"}"#);
    assert!(window.says(r#"line 2, at view: "Chekc" is not known, so "inspect" is used"#));
    let words = |saved: Value| [&saved["view"], &saved["compare"]["mode"], &saved["theme"]].map(Value::clone);
    window.harness.state_mut().act(Command::Theme(ThemePreference::Light));
    window.settle();
    assert_eq!(words(saved(&window)), [json!("Chekc"), json!("radar"), json!("light")]);
    window.click("Check");
    assert_eq!(words(saved(&window)), [json!("check"), json!("radar"), json!("light")]);
}
